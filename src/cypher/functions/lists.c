/* lists.c: the functions of lists, and those that take any value. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "cypher/functions/function.h"
#include "cypher/functions/range.h"
#include "cypher/values/arithmetic.h"
#include "cypher/values/compare.h"

IntegerRange
cypher_range(const Value *arguments, int count)
{
    for (int i = 0; i < count; i++)
        if (arguments[i].type != VALUE_LONG)
            cypher_fail(ARGUMENT_ERROR(InvalidArgumentType), "range() takes INTEGER, not %s",
                        cypher_type_name(arguments[i]));

    int64 first = arguments[0].integer;
    int64 last = arguments[1].integer;
    int64 step = count > 2 ? arguments[2].integer : 1;

    if (step == 0)
        cypher_fail(ARGUMENT_ERROR(NumberOutOfRange), "the step of range() cannot be zero");
    if (step > 0 ? first > last : first < last)
        return (IntegerRange){first, step, 0};

    uint64 steps =
        step > 0 ? ((uint64) last - first) / step : ((uint64) first - last) / (0 - (uint64) step);

    return (IntegerRange){first, step, (int64) Min(steps, PG_INT64_MAX - 1) + 1};
}

static Value
range(const FunctionCall *call)
{
    IntegerRange integers = cypher_range(call->arguments, call->count);

    memory_limit_reserve(Min(integers.count, PG_INT32_MAX) * sizeof(Value));

    ValueList *list = value_list_create((int) integers.count);

    for (int64 i = 0; i < integers.count; i++)
        value_list_add(list, value_long(range_item(integers, i)));
    return value_list(list);
}

static Value
size(const FunctionCall *call)
{
    Value value = call->arguments[0];

    return value_long(value.type == VALUE_LIST ? value.list->count
                                               : (int64) utf8_count(value.string, value.length));
}

static Value
is_empty(const FunctionCall *call)
{
    Value value = call->arguments[0];

    return value_boolean(value.type == VALUE_STRING ? value.length == 0
                         : value.type == VALUE_MAP  ? map_count(value.map) == 0
                                                    : value.list->count == 0);
}

static Value
end_item(const FunctionCall *call)
{
    const ValueList *list = call->arguments[0].list;

    return list->count == 0 ? value_null()
                            : list->items[call->function->variant ? list->count - 1 : 0];
}

static Value
tail(const FunctionCall *call)
{
    const ValueList *list = call->arguments[0].list;
    ValueList *rest = palloc(sizeof(ValueList));

    *rest =
        list->count > 0 ? (ValueList){list->count - 1, list->count - 1, list->items + 1} : *list;
    return value_list(rest);
}

static Value
reverse(const FunctionCall *call)
{
    Value value = call->arguments[0];

    if (value.type == VALUE_LIST)
    {
        ValueList *reversed = value_list_create(value.list->count);

        for (int i = value.list->count - 1; i >= 0; i--)
            value_list_add(reversed, value.list->items[i]);
        return value_list(reversed);
    }

    char *text = palloc(value.length);

    for (Size start = 0, end = 0; start < value.length; start = end)
    {
        utf8_next(value.string, value.length, &end);
        memcpy(text + value.length - end, value.string + start, end - start);
    }
    return value_string(text, value.length);
}

static Value
concatenate(const FunctionCall *call)
{
    const Value *arguments = call->arguments;

    if (arguments[0].type != arguments[1].type)
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "cannot work out %s || %s",
                    cypher_type_name(arguments[0]), cypher_type_name(arguments[1]));
    return cypher_calculate('+', arguments[0], arguments[1]);
}

static Value
null_if(const FunctionCall *call)
{
    return cypher_equal(call->arguments[0], call->arguments[1]) == TRUTH_TRUE ? value_null()
                                                                              : call->arguments[0];
}

/* GQL's IS TRUE and IS FALSE, which are never null. */
static Value
is_truth(const FunctionCall *call)
{
    return value_boolean(value_same(call->arguments[0], call->arguments[1]));
}

static Value
first_argument(const FunctionCall *call)
{
    return call->arguments[0];
}

#define SEQUENCE (TYPE_LIST | TYPE_STRING)

const FunctionDef cypher_list_functions[] = {
    {"size", size, TYPE_INTEGER, 1, {SEQUENCE}},
    {"char_length", size, TYPE_INTEGER, 1, {TYPE_STRING}},
    {"character_length", size, TYPE_INTEGER, 1, {TYPE_STRING}},
    {"isEmpty", is_empty, TYPE_BOOLEAN, 1, {SEQUENCE | TYPE_MAP}},
    {"head", end_item, TYPE_ANY, 1, {TYPE_LIST}},
    {"last", end_item, TYPE_ANY, 1, {TYPE_LIST}, .variant = true},
    {"tail", tail, TYPE_LIST, 1, {TYPE_LIST}},
    {"reverse", reverse, SEQUENCE, 1, {SEQUENCE}},
    {"range", range, TYPE_LIST, 2, {TYPE_ANY, TYPE_ANY, TYPE_ANY}, .items = TYPE_INTEGER},
    {"coalesce", first_argument, TYPE_ANY, 1, {TYPE_ANY}, FUNCTION_COALESCES},
    {"nullIf", null_if, TYPE_ANY, 2, {TYPE_ANY, TYPE_ANY}, FUNCTION_TAKES_NULL},
    {"||", concatenate, SEQUENCE, 2, {SEQUENCE, SEQUENCE}},
    {"+", first_argument, TYPE_NUMBER | TYPE_DURATION, 1, {TYPE_NUMBER | TYPE_DURATION}},
    {"IS", is_truth, TYPE_BOOLEAN, 2, {TYPE_BOOLEAN, TYPE_BOOLEAN}, FUNCTION_TAKES_NULL},
    {NULL},
};
