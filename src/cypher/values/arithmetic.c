/* arithmetic.c: the operators on numbers, strings, lists, dates and durations. */
#include "graticule.h"

#include "common/int.h"

#include "base/memory_limit.h"
#include "cypher/errors.h"
#include "cypher/values/arithmetic.h"
#include "value/property/number.h"
#include "value/property/temporal.h"

static int64
calculate_integers(char symbol, int64 left, int64 right)
{
    int64 result;
    bool overflows = false;

    if ((symbol == '/' || symbol == '%') && right == 0)
        cypher_fail(DIVISION_BY_ZERO, "division by zero");
    if (symbol == '+')
        overflows = pg_add_s64_overflow(left, right, &result);
    else if (symbol == '-')
        overflows = pg_sub_s64_overflow(left, right, &result);
    else if (symbol == '*' || (symbol == '/' && right == -1))
        overflows = pg_mul_s64_overflow(left, right, &result);
    else
        result = symbol == '/' ? left / right : right == -1 ? 0 : left % right;
    if (overflows)
        cypher_fail(INTEGER_OVERFLOW, "%lld %c %lld does not fit in an integer", (long long) left,
                    symbol, (long long) right);
    return result;
}

static double
calculate_reals(char symbol, double left, double right)
{
    switch (symbol)
    {
        case '+':
            return left + right;
        case '-':
            return left - right;
        case '*':
            return left * right;
        case '/':
            return left / right;
        case '%':
            return fmod(left, right);
        default:
            return pow(left, right);
    }
}

/* What is no list joins as one item. */
static Value
join_lists(Value left, Value right)
{
    const ValueList *first = left.type == VALUE_LIST ? left.list : &(ValueList){1, 1, &left};
    const ValueList *second = right.type == VALUE_LIST ? right.list : &(ValueList){1, 1, &right};
    ValueList *both = value_list_create(first->count + second->count);

    value_list_add_all(both, first);
    value_list_add_all(both, second);
    return value_list(both);
}

static Value
join_strings(Value left, Value right)
{
    if (value_is_null(left) || value_is_null(right))
        return value_null();

    Size length = (Size) left.length + right.length;

    memory_limit_reserve(length);

    char *both = palloc(length);

    memcpy(both, left.string, left.length);
    memcpy(both + left.length, right.string, right.length);
    return value_string(both, length);
}

/* Null if the operator does not take these types. */
static Value
calculate_others(char symbol, Value left, Value right)
{
    if (symbol == '+' && (left.type == VALUE_LIST || right.type == VALUE_LIST))
        return join_lists(left, right);
    if (symbol == '+' && (left.type == VALUE_STRING || right.type == VALUE_STRING))
        return join_strings(cypher_to_string(left), cypher_to_string(right));
    if ((symbol == '+' || symbol == '-') && value_is_temporal(left) && right.type == VALUE_DURATION)
        return temporal_add(left, right, symbol == '+' ? 1 : -1);
    if (symbol == '+' && left.type == VALUE_DURATION && value_is_temporal(right))
        return temporal_add(right, left, 1);
    if ((symbol == '*' || symbol == '/') && left.type == VALUE_DURATION && value_is_number(right))
        return (symbol == '*' ? temporal_multiply : temporal_divide)(left, right);
    if (symbol == '*' && value_is_number(left) && right.type == VALUE_DURATION)
        return temporal_multiply(right, left);
    return value_null();
}

Value
cypher_calculate(char symbol, Value left, Value right)
{
    if (left.type == VALUE_LONG && right.type == VALUE_LONG && symbol != '^')
        return value_long(calculate_integers(symbol, left.integer, right.integer));
    if (value_is_number(left) && value_is_number(right))
        return value_double(
            calculate_reals(symbol, number_to_double(left), number_to_double(right)));
    if (value_is_null(left) || value_is_null(right))
        return value_null();

    Value result = calculate_others(symbol, left, right);

    if (value_is_null(result))
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "cannot work out %s %c %s",
                    cypher_type_name(left), symbol, cypher_type_name(right));
    return result;
}

Value
cypher_negate(Value value)
{
    if (value.type == VALUE_DOUBLE)
        return value_double(-value.real);
    if (!value_is_null(value) && (cypher_type(value) & (TYPE_NUMBER | TYPE_DURATION)) == 0)
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "cannot negate %s", cypher_type_name(value));
    return cypher_calculate('*', value, value_long(-1));
}
