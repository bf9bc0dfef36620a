/* combine.c: applies the Operator tokens. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "gremlin/exec/combine.h"
#include "gremlin/exec/values.h"
#include "value/property/number.h"

static void
add_all(Value total, Value more)
{
    if (value_is_map(total) && value_is_map(more))
        map_put_all(total.map, more.map);
    else if (total.type == VALUE_LIST && value_is_collection(more))
        value_list_add_all(total.list, more.list);
    else if (total.type == VALUE_SET && value_is_collection(more))
        for (int i = 0; i < more.list->count; i++)
            set_add(total.set, more.list->items[i]);
    else
        fail(ERRCODE_DATA_EXCEPTION, "Objects must be both of Map or Collection: a=%s b=%s",
             value_type_name(total.type), value_type_name(more.type));
}

static Value
apply_to_two(Token token, Value left, Value right)
{
    if (token == TOKEN_OPERATOR_ADD_ALL)
    {
        left = value_copy(left);
        add_all(left, right);
        return left;
    }
    if (left.type != VALUE_BOOLEAN || right.type != VALUE_BOOLEAN)
        fail(ERRCODE_DATA_EXCEPTION, "Operator.%s takes booleans, not %s and %s", token_name(token),
             value_type_name(left.type), value_type_name(right.type));
    return value_boolean(token == TOKEN_OPERATOR_AND ? left.boolean && right.boolean
                                                     : left.boolean || right.boolean);
}

Value
combine_values(Token token, Value left, Value right)
{
    switch (token)
    {
        case TOKEN_OPERATOR_SUM:
        case TOKEN_OPERATOR_SUM_LONG:
            return number_calculate(ARITHMETIC_ADD, left, right);
        case TOKEN_OPERATOR_MINUS:
            return number_calculate(ARITHMETIC_SUBTRACT, left, right);
        case TOKEN_OPERATOR_MULT:
            return number_calculate(ARITHMETIC_MULTIPLY, left, right);
        case TOKEN_OPERATOR_DIV:
            return number_calculate(ARITHMETIC_DIVIDE, left, right);
        case TOKEN_OPERATOR_MIN:
            return value_minimum(left, right);
        case TOKEN_OPERATOR_MAX:
            return value_maximum(left, right);
        case TOKEN_OPERATOR_ASSIGN:
            return right;
        default:
            if (value_is_null(left) || value_is_null(right))
                return value_is_null(left) ? right : left;
            return apply_to_two(token, left, right);
    }
}

void
combine_into(Token token, MemoryContext memory, Value *total, Value right)
{
    query_tick();
    if (token == TOKEN_OPERATOR_ADD_ALL && !value_is_null(*total) && !value_is_null(right))
        add_all(*total, value_copy_to(memory, right));
    else
        *total = value_copy_to(memory, combine_values(token, *total, right));
}
