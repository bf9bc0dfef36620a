/* collections.c: evaluates what makes a list, a map or a path, or looks inside one. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "cypher/exec/elements.h"
#include "cypher/exec/forms.h"
#include "value/property/number.h"

/* A list is indexed when it is this long, and has been searched so often. */
#define LEAST_INDEXED_ITEMS 8
#define SEARCHES_BEFORE_INDEXING 4

static Value
make_list(Execution *execution, const Expression *expression, const TermId *row)
{
    ValueList *list = value_list_create(list_length(expression->operands));

    for (int i = 0; i < list_length(expression->operands); i++)
        value_list_add(list, cypher_evaluate(execution, operand_of(expression, i), row));
    return value_list(list);
}

static Value
fill_map(Execution *execution, ValueMap *map, const Expression *entries, const TermId *row)
{
    for (int i = 0; i < list_length(entries->operands); i++)
        map_put(map, value_cstring(list_nth(entries->keys, i)),
                cypher_evaluate(execution, operand_of(entries, i), row));
    return value_map(map);
}

static Value
project_map(Execution *execution, const Expression *projection, const TermId *row)
{
    Value subject =
        cypher_evaluate_as(execution, operand_of(projection, 0), row, TYPE_MAP | TYPE_ELEMENT);

    if (value_is_null(subject))
        return subject;

    const ValueMap *given = cypher_evaluate(execution, operand_of(projection, 1), row).map;

    if (!projection->has_star)
        return value_map(unconstify(ValueMap *, given));

    const ValueMap *parts[] = {cypher_members(execution, subject), given};
    ValueMap *map = map_create(map_count(parts[0]) + map_count(given));

    for (size_t i = 0; i < lengthof(parts); i++)
        for (int j = 0; j < map_count(parts[i]); j++)
            map_put(map, map_key(parts[i], j), parts[i]->values[j]);
    return value_map(map);
}

/* A part that is a path runs from the node before it to the node after it. */
static Value
make_path(Execution *execution, const Expression *expression, const TermId *row)
{
    ValueList *objects = value_list_create(list_length(expression->operands));

    for (int i = 0; i < list_length(expression->operands); i++)
    {
        Value part = cypher_evaluate(execution, operand_of(expression, i), row);

        if (value_is_null(part) ||
            (part.type == VALUE_PATH && list_length(expression->operands) == 3))
            return part;
        if (part.type != VALUE_PATH)
            value_list_add(objects, part);
        for (int j = 1; part.type == VALUE_PATH && j < part.list->count; j++)
            value_list_add(objects, part.list->items[j]);
        i += part.type == VALUE_PATH;
    }

    Value path = value_path(objects->count);

    memcpy(path.list->items, objects->items, objects->count * sizeof(Value));
    return path;
}

static Value
take_item(Execution *execution, const Expression *subscript, const TermId *row)
{
    Value owner = cypher_evaluate(execution, operand_of(subscript, 0), row);
    Value index = cypher_evaluate(execution, operand_of(subscript, 1), row);

    execution->offset = subscript->span.start;
    if (value_is_null(owner) || value_is_null(index))
        return value_null();
    if (owner.type == VALUE_LIST && index.type == VALUE_LONG)
    {
        int64 position = index.integer + (index.integer < 0 ? owner.list->count : 0);

        return position >= 0 && position < owner.list->count ? owner.list->items[position]
                                                             : value_null();
    }
    if (owner.type != VALUE_LIST && index.type == VALUE_STRING)
        return cypher_member(execution, owner, index, TERM_NONE);
    cypher_fail(cypher_type(owner) & (TYPE_MAP | TYPE_ELEMENT)
                    ? TYPE_ERROR(MapElementAccessByNonString)
                    : TYPE_ERROR(InvalidArgumentType),
                "%s cannot be indexed by %s", cypher_type_name(owner), cypher_type_name(index));
}

static int
clamp_position(int64 index, int count)
{
    return (int) (index < 0 ? Max(index + count, 0) : Min(index, count));
}

static Value
take_slice(Execution *execution, const Expression *slice, const TermId *row)
{
    Value list = cypher_evaluate_as(execution, operand_of(slice, 0), row, TYPE_LIST);
    Value from = cypher_evaluate_as(execution, operand_of(slice, 1), row, TYPE_INTEGER);
    Value to = cypher_evaluate_as(execution, operand_of(slice, 2), row, TYPE_INTEGER);

    if (value_is_null(list) || value_is_null(from) || value_is_null(to))
        return value_null();

    int first = clamp_position(from.integer, list.list->count);
    int count = Max(clamp_position(to.integer, list.list->count) - first, 0);
    ValueList *part = palloc(sizeof(ValueList));

    *part = (ValueList){count, count, list.list->items + first};
    return value_list(part);
}

Value
evaluate_collection(Execution *execution, const Expression *expression, const TermId *row)
{
    query_tick();
    switch (expression->kind)
    {
        case EXPRESSION_LIST:
            return make_list(execution, expression, row);
        case EXPRESSION_MAP:
            return fill_map(execution, map_create(list_length(expression->keys)), expression, row);
        case EXPRESSION_MAP_PROJECTION:
            return project_map(execution, expression, row);
        case EXPRESSION_PATH:
            return make_path(execution, expression, row);
        case EXPRESSION_SUBSCRIPT:
            return take_item(execution, expression, row);
        default:
            return take_slice(execution, expression, row);
    }
}

/* Whether the list keeps its address from one row to the next. */
static bool
is_lasting(const Expression *list, const TermId *row)
{
    return list->kind == EXPRESSION_CONSTANT || list->kind == EXPRESSION_ONCE ||
           (list->kind == EXPRESSION_VARIABLE && term_is_held(row[list->variable]));
}

static bool
use_index(Execution *execution, ListIndex *index, const ValueList *list)
{
    MemoryContext memory = index->members.memory;

    if (index->list != list)
        *index = (ListIndex){list, .members = {memory}};
    if (++index->uses != SEARCHES_BEFORE_INDEXING)
        return index->uses > SEARCHES_BEFORE_INDEXING;
    if (memory == NULL)
        memory = AllocSetContextCreate(execution->memory, "Cypher IN", ALLOCSET_DEFAULT_SIZES);
    MemoryContextReset(memory);
    index->members.memory = memory;
    for (int i = 0; i < list->count; i++)
    {
        index->has_null |= value_is_null(list->items[i]);
        equivalence_add(&index->members, list->items[i]);
    }
    return true;
}

Truth
decide_membership(Execution *execution, const Expression *test, const TermId *row)
{
    Value sought = cypher_evaluate(execution, operand_of(test, 0), row);
    Value list = cypher_evaluate_as(execution, operand_of(test, 1), row, TYPE_LIST);
    ListIndex *index = test->state;
    Truth result = TRUTH_FALSE;

    if (value_is_null(list))
        return TRUTH_UNKNOWN;

    /* For all else, to be equivalent is to be equal. */
    if ((cypher_type(sought) & ~(TYPE_LIST | TYPE_MAP | TYPE_GEOMETRY)) && !value_is_nan(sought) &&
        index != NULL && list.list->count >= LEAST_INDEXED_ITEMS &&
        is_lasting(operand_of(test, 1), row) && use_index(execution, index, list.list))
        return equivalence_find(&index->members, sought) >= 0 ? TRUTH_TRUE
               : index->has_null                              ? TRUTH_UNKNOWN
                                                              : TRUTH_FALSE;
    for (int i = 0; i < list.list->count && result != TRUTH_TRUE; i++)
    {
        Truth same = cypher_equal(sought, list.list->items[i]);

        CHECK_FOR_INTERRUPTS();
        result = Max(result, same);
    }
    return result;
}
