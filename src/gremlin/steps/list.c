/* list.c: steps that combine, test and number the items of collections. */
#include "graticule.h"

#include "base/text.h"
#include "gremlin/steps/steps.h"

static const ValueList *
incoming_items(Stage *stage, Value value)
{
    const char *name = stage->step->def->name;

    if (value_is_null(value))
        fail(ERRCODE_DATA_EXCEPTION, "Incoming traverser for %s step can't be null.", name);
    if (!value_is_sequence(value))
        fail(ERRCODE_DATA_EXCEPTION,
             "%s step can only take an array or an Iterable type for incoming traversers, "
             "encountered %s",
             name, value_type_name(value.type));
    return value.list;
}

static const ValueList *
operand_items(Stage *stage, Traverser *traverser)
{
    const char *name = stage->step->def->name;
    Value operand = child_require(stage->state, traverser);

    if (value_is_sequence(operand))
        return operand.list;
    if (value_is_traversal(stage_argument(stage, 0)))
        fail(ERRCODE_DATA_EXCEPTION,
             "Provided traversal argument for %s step must yield an iterable type, %s %s", name,
             value_is_null(operand) ? "not" : "encountered", value_type_name(operand.type));
    if (value_is_null(operand))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "Argument provided for %s step can't be null.", name);
    fail(ERRCODE_INVALID_PARAMETER_VALUE,
         "%s step can only take an array or an Iterable as an argument, encountered %s", name,
         value_type_name(operand.type));
}

typedef Value (*Combination)(const ValueList *left, const ValueList *right);

static bool
emit_combination(Stage *stage, Traverser *traverser, Combination combination)
{
    const ValueList *left = incoming_items(stage, traverser->value);

    return stage_emit(stage, traverser, combination(left, operand_items(stage, traverser)));
}

static Value
concatenation(const ValueList *left, const ValueList *right)
{
    ValueList *both = value_list_create(left->count + right->count);

    value_list_add_all(both, left);
    value_list_add_all(both, right);
    return value_list(both);
}

static Value
set_union(const ValueList *left, const ValueList *right)
{
    return value_set(set_from_list(concatenation(left, right).list));
}

/* Adds the items that are among others, or else those that are not. */
static ValueSet *
add_matching(ValueSet *result, const ValueList *items, const ValueList *others, bool among)
{
    const ValueSet *known = set_from_list(others);

    for (int i = 0; i < items->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if ((set_find(known, items->items[i]) >= 0) == among)
            set_add(result, items->items[i]);
    }
    return result;
}

static Value
intersection(const ValueList *left, const ValueList *right)
{
    return value_set(add_matching(set_create(0), left, right, true));
}

static Value
difference(const ValueList *left, const ValueList *right)
{
    return value_set(add_matching(set_create(0), left, right, false));
}

static Value
symmetric_difference(const ValueList *left, const ValueList *right)
{
    return value_set(add_matching(difference(left, right).set, right, left, false));
}

static Value
pair_of(Value first, Value second)
{
    ValueList *pair = value_list_create(2);

    query_tick();
    value_list_add(pair, first);
    value_list_add(pair, second);
    return value_list(pair);
}

static Value
cartesian_product(const ValueList *left, const ValueList *right)
{
    ValueList *pairs = value_list_create(0);

    for (int i = 0; i < left->count; i++)
    {
        for (int j = 0; j < right->count; j++)
            value_list_add(pairs, pair_of(left->items[i], right->items[j]));
    }
    return value_list(pairs);
}

static bool
combine_push(Stage *stage, Traverser *traverser)
{
    return emit_combination(stage, traverser, concatenation);
}

static bool
intersect_push(Stage *stage, Traverser *traverser)
{
    return emit_combination(stage, traverser, intersection);
}

static bool
difference_push(Stage *stage, Traverser *traverser)
{
    return emit_combination(stage, traverser, difference);
}

static bool
disjunct_push(Stage *stage, Traverser *traverser)
{
    return emit_combination(stage, traverser, symmetric_difference);
}

static bool
product_push(Stage *stage, Traverser *traverser)
{
    return emit_combination(stage, traverser, cartesian_product);
}

static bool
merge_push(Stage *stage, Traverser *traverser)
{
    if (value_is_sequence(traverser->value) && value_is_map(stage_argument(stage, 0)))
        fail(ERRCODE_DATA_EXCEPTION,
             "merge step type mismatch: expected argument to be Iterable but got Map");
    if (!value_is_map(traverser->value))
        return emit_combination(stage, traverser, set_union);

    Value operand = child_require(stage->state, traverser);
    ValueMap *merged = map_create(map_count(traverser->value.map));

    if (!value_is_map(operand))
        fail(ERRCODE_DATA_EXCEPTION,
             "merge step expected provided argument to evaluate to a Map, encountered %s",
             value_type_name(operand.type));
    map_put_all(merged, traverser->value.map);
    map_put_all(merged, operand.map);
    return stage_emit(stage, traverser, value_map(merged));
}

static Value
conjoin_map(Stage *stage, Value value)
{
    const ValueList *items = incoming_items(stage, value);
    Value delimiter = stage_argument(stage, 0);
    StringInfoData out;
    bool first = true;

    initStringInfo(&out);
    for (int i = 0; i < items->count; i++)
    {
        if (value_is_null(items->items[i]))
            continue;
        if (!first)
            text_append(&out, delimiter.string, delimiter.length);
        value_print(&out, items->items[i], &stage->run->terms);
        first = false;
    }
    return value_from_buffer(&out);
}

/* Whether the predicate gives this answer for some item. */
static bool
some_item(Stage *stage, Value sequence, bool answer)
{
    const Predicate *predicate = stage_argument(stage, 0).opaque;

    for (int i = 0; i < sequence.list->count; i++)
    {
        query_tick();
        if (predicate_test(predicate, sequence.list->items[i], &stage->run->terms) == answer)
            return true;
    }
    return false;
}

static bool
all_filter(Stage *stage, Traverser *traverser)
{
    return value_is_sequence(traverser->value) && !some_item(stage, traverser->value, false);
}

static bool
any_filter(Stage *stage, Traverser *traverser)
{
    return value_is_sequence(traverser->value) && some_item(stage, traverser->value, true);
}

static bool
none_filter(Stage *stage, Traverser *traverser)
{
    return value_is_sequence(traverser->value) && !some_item(stage, traverser->value, true);
}

static void
index_create(Stage *stage)
{
    STAGE_STATE(bool, as_map, stage);
    Value indexer;

    if (!step_option(stage->step, "~tinkerpop.index.indexer", &indexer))
        return;
    if (!value_is_integer(indexer) || (indexer.integer != 0 && indexer.integer != 1))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "WithOptions.indexer requires WithOptions.list or WithOptions.map");
    *as_map = indexer.integer == 1;
}

static Value
index_map(Stage *stage, Value value)
{
    const bool *as_map = stage->state;
    const ValueList *items = value_items(value);
    Value result =
        *as_map ? value_map(map_create(items->count)) : value_list(value_list_create(items->count));

    for (int i = 0; i < items->count; i++)
    {
        if (*as_map)
            map_put(result.map, value_int(i), items->items[i]);
        else
            value_list_add(result.list, pair_of(items->items[i], value_int(i)));
    }
    return result;
}

const StepDef list_steps[] = {
    {"all", "p", STEP_FILTER, .filter = all_filter},
    {"any", "p", STEP_FILTER, .filter = any_filter},
    {"combine", "v|t", .create = stage_create_child, .push = combine_push},
    {"conjoin", "s", .map = conjoin_map},
    {"difference", "v|t", .create = stage_create_child, .push = difference_push},
    {"disjunct", "v|t", .create = stage_create_child, .push = disjunct_push},
    {"index", "", 0, "with", index_create, .map = index_map},
    {"intersect", "v|t", .create = stage_create_child, .push = intersect_push},
    {"merge", "v|t", .create = stage_create_child, .push = merge_push},
    {"none", "p", STEP_FILTER, .filter = none_filter},
    {"product", "v|t", .create = stage_create_child, .push = product_push},
    {NULL},
};
