/* group.c: group(), which gathers traversers by key and reduces each group. */
#include "graticule.h"

#include "gremlin/exec/combine.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/grouping.h"
#include "gremlin/steps/steps.h"
#include "value/id_map.h"

/*
 * The second by() of group() is cut at its first barrier. The steps before that run for each
 * traverser as it comes, and their results wait as the members of its group. The rest runs once
 * for each group, when the map is wanted.
 */
typedef struct Members
{
    TraverserSet held;
    int64 *earlier; /* for each traverser, the position of the one before it in its group, or -1 */
    int64 capacity;
    Pipeline *reducer; /* NULL if the last member is the value */
    bool counts;       /* the barrier is count() */
    Value combiner;    /* the Operator that sum(), min() or max() applies, or null */
    bool adding;       /* these two keep a by() from re-entering its own side effect */
    bool reducing;
    bool found;
    Value result;
    MemoryContext result_memory;
} Members;

/* While members wait, the map has one of these for a value, with the last one's position. */
#define WAITING 100
#define waiting_at(position) VALUE_OF(VALUE_OPAQUE, WAITING, .integer = (position))

typedef struct Group
{
    Grouping grouping;
    Child *key;
    Child *member;
    bool all_results; /* of member, and not just its first */
    Members *members; /* shared by the steps that have one side effect */
    IdMap positions;  /* for keys that are terms, one more than their place in the map */
    int64 last;       /* of the group at hand */
} Group;

static bool
take_result(Stage *sink, Traverser *traverser)
{
    Members *members = sink->state;

    if (!members->found)
        members->result = value_copy_to(members->result_memory, traverser->value);
    members->found = true;
    return false;
}

/* False if the group has no value. */
static bool
reduce(Members *members, int64 last, Value *result)
{
    int64 first = -1;

    if (members->reducer == NULL)
    {
        *result = last < 0 ? value_null() : members->held.items[last].value;
        return last >= 0;
    }

    /* The chain is turned round to be read from its start, and turned back as it is read. */
    while (last >= 0)
    {
        int64 earlier = members->earlier[last];

        members->earlier[last] = first;
        first = last;
        last = earlier;
    }
    members->found = false;
    members->result_memory = CurrentMemoryContext;
    while (first >= 0)
    {
        int64 later = members->earlier[first];

        query_tick();
        pipeline_push(members->reducer, &members->held.items[first]);
        members->earlier[first] = last;
        last = first;
        first = later;
    }
    pipeline_finish(members->reducer);
    pipeline_reset(members->reducer);
    *result = members->result;
    return members->found;
}

static Value
reduce_all(Members *members, const ValueMap *groups)
{
    ValueMap *map = map_create(map_count(groups));

    if (members->reducing)
        fail(ERRCODE_DATA_EXCEPTION, "the by() of a group() reads that group's own side effect");
    members->reducing = true;
    for (int i = 0; i < map_count(groups); i++)
    {
        Value value = groups->values[i];

        if (!value_is_syntax(value, WAITING) || reduce(members, value.integer, &value))
            map_put(map, map_key(groups, i), value);
    }
    members->reducing = false;
    return value_map(map);
}

static Value
read_groups(SideEffect *side_effect)
{
    return reduce_all(side_effect->state, side_effect->value.map);
}

static int
first_barrier(List *steps)
{
    ListCell *cell;

    foreach (cell, steps)
    {
        const Step *step = lfirst(cell);

        if ((step_flags(step) & STEP_BARRIER) != 0 && !step_is(step, "barrier") &&
            ((step_flags(step) & STEP_SIDE_EFFECT) == 0 || step_is(step, "sample") ||
             step_is(step, "order")))
            return foreach_current_index(cell);
    }
    return list_length(steps);
}

static Members *
members_create(Stage *stage, List *reducer, int history)
{
    Members *members = palloc0(sizeof(Members));

    members->held = traverser_set_make(stage, false);
    members->held.arena->history = history;
    members->held.arena->lasting = grouping_is_side_effect(stage);
    members->earlier = array_grow(NULL, &members->capacity, 1, sizeof(int64));
    if (reducer != NIL)
    {
        const Step *barrier = linitial(reducer);

        members->counts = step_is(barrier, "count");
        if (step_is(barrier, "sum") || step_is(barrier, "min") || step_is(barrier, "max"))
            members->combiner = value_token(step_is(barrier, "sum")   ? TOKEN_OPERATOR_SUM
                                            : step_is(barrier, "min") ? TOKEN_OPERATOR_MIN
                                                                      : TOKEN_OPERATOR_MAX);
        members->reducer = pipeline_create(stage->run, stage, reducer, take_result, members);
    }
    return members;
}

static void
group_create(Stage *stage)
{
    STAGE_STATE(Group, group, stage);
    List *modulators = step_modulators(stage->step, "by");
    const Step *by = list_length(modulators) < 2 ? NULL : lsecond(modulators);
    List *reducer = list_make1(step_make("fold", 0));

    if (list_length(modulators) > 2)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "The key and value traversals for group()-step have already been set");
    grouping_start(stage, VALUE_MAP);
    group->positions.memory = stage->run->memory;
    group->key = child_from_by(stage, modulators == NIL ? NULL : linitial(modulators));
    if (by != NULL && by->count > 0 && value_is_traversal(by->arguments[0]))
    {
        List *steps = ((const Traversal *) by->arguments[0].opaque)->steps;
        int cut = first_barrier(steps);

        reducer = list_copy_tail(steps, cut);
        group->all_results = reducer != NIL;
        group->member = child_create(stage, traversal_make(list_truncate(list_copy(steps), cut)));
    }
    else
        group->member = child_from_by(stage, by);

    SideEffect *side_effect = group->grouping.effect.side_effect;
    bool reads_past =
        (traversal_flags(&(Traversal){reducer}) & (STEP_READS_LABELS | STEP_READS_PATH)) != 0 ||
        traversal_has_step(&(Traversal){reducer}, "otherV");

    group->members = side_effect != NULL && side_effect->read == read_groups
                         ? side_effect->state
                         : members_create(stage, reducer, reads_past ? HISTORY_PATH : 0);
    if (side_effect != NULL)
    {
        side_effect->read = read_groups;
        side_effect->state = group->members;
    }
}

/* Where the barrier cannot tell, a newcomer is merged into the last member to save memory. */
static bool
combine(const Members *members, Traverser *last, const Traverser *newcomer)
{
    if (members->counts)
    {
        last->bulk = bulk_add(last->bulk, newcomer->bulk);
        return true;
    }

    if (value_is_null(members->combiner) || last->bulk != 1 || newcomer->bulk != 1 ||
        !value_is_number(last->value) || !value_is_number(newcomer->value))
        return false;
    last->value = arena_value(
        members->held.arena, combine_values(members->combiner.token, last->value, newcomer->value));
    return true;
}

static bool
add_member(void *context, Traverser *traverser)
{
    Group *group = context;
    Members *members = group->members;

    if (group->last >= 0 && combine(members, &members->held.items[group->last], traverser))
        return true;
    traverser_set_add(&members->held, traverser);
    if (members->held.count > members->capacity)
        members->earlier =
            array_grow(members->earlier, &members->capacity, members->held.count, sizeof(int64));
    members->earlier[members->held.count - 1] = group->last;
    group->last = members->held.count - 1;
    return true;
}

static int
lasting_position(ValueMap *map, MemoryContext memory, Value key)
{
    const Value *slot = map_slot_in(map, memory, key);

    return slot - map->values;
}

/* The place in the map of the traverser's group, or -1 if it has no key. */
static int
find_group(Stage *stage, ValueMap *groups, Traverser *traverser)
{
    Group *group = stage->state;
    TermId term;
    Value key;

    if (!child_first_term(group->key, traverser->value, &term))
        return child_first(group->key, traverser, &key)
                   ? lasting_position(groups, grouping_memory(stage), key)
                   : -1;
    if (term == TERM_NONE)
        return -1;

    int64 *known = id_map_enter(&group->positions, term);
    if (*known == 0)
        *known = 1 + lasting_position(groups, grouping_memory(stage),
                                      value_read_term(&stage->run->terms, term));
    return *known - 1;
}

static bool
group_push(Stage *stage, Traverser *traverser)
{
    Group *group = stage->state;
    ValueMap *groups = grouping_map(stage);
    Traverser start = traverser_twin(traverser);

    if (group->members->reducing || group->members->adding)
        fail(ERRCODE_DATA_EXCEPTION, "the by() of a group() adds to that group's own side effect");

    int position = find_group(stage, groups, traverser);
    if (position < 0)
        return grouping_pass(stage, traverser);
    group->last =
        value_is_syntax(groups->values[position], WAITING) ? groups->values[position].integer : -1;
    group->members->adding = true;
    if (group->all_results)
        child_each_in_bulk(group->member, &start, add_member, group);
    else if (child_first(group->member, traverser, &start.value))
        add_member(group, &start);
    group->members->adding = false;
    groups->values[position] = waiting_at(group->last);
    return grouping_pass(stage, traverser);
}

static void
group_reset(Stage *stage)
{
    Group *group = stage->state;

    id_map_clear(&group->positions);
    if (!grouping_is_side_effect(stage))
        traverser_set_clear(&group->members->held);
    grouping_reset(stage);
}

static void
group_finish(Stage *stage)
{
    if (grouping_is_side_effect(stage))
        effect_finish(stage);
    else
        stage_emit_new(stage, reduce_all(((Group *) stage->state)->members, grouping_map(stage)));
    group_reset(stage);
}

const StepDef group_steps[] = {
    {"group", "s?", STEP_BARRIER | STEP_REDUCES | STEP_KEYED, "by", group_create, group_push,
     .finish = group_finish, .reset = group_reset},
    {0},
};
