/* join.c: answers V().where(predicate).by(key) from an index. */
#include "graticule.h"

#include "base/settings.h"
#include "gremlin/access/join.h"
#include "gremlin/exec/pipeline.h"

static bool
is_among(const List *labels, Value label)
{
    ListCell *cell;

    foreach (cell, labels)
    {
        if (value_same(*(const Value *) lfirst(cell), label))
            return true;
    }
    return false;
}

/* The by() for the start, which is side 0, or for the operand. They are used in turn. */
static const Step *
side_by(const Step *where, int side)
{
    return list_nth(where->modulators, side % list_length(where->modulators));
}

static bool
is_by_key_or_id(const Step *by)
{
    return by->count == 1 &&
           (by->arguments[0].type == VALUE_STRING || value_is_token(by->arguments[0], TOKEN_T_ID));
}

/* The where() runs its by() again, which nothing may be able to tell. */
static bool
is_repeatable(const Step *by)
{
    return (step_flags_within(by) & (STEP_SIDE_EFFECT | STEP_WRITES)) == 0;
}

/* own_labels are those that the scanned element has by the time it reaches the where(). */
static Join *
join_of_where(Stage *scan, ValueType type, const Step *where, const List *own_labels)
{
    const Predicate *predicate = where->arguments[where->count - 1].opaque;
    const List *leaves = predicate_leaves(predicate);
    Value operand = predicate_operand(linitial(leaves));
    bool conversely = where->count == 2 && !is_among(own_labels, where->arguments[0]);
    const Step *own_by = side_by(where, conversely);
    const Step *outer_by = side_by(where, !conversely);

    if (list_length(leaves) != 1 || is_among(own_labels, operand) != conversely ||
        !is_by_key_or_id(own_by) || !is_repeatable(outer_by))
        return NULL;

    const Symbol *names[] = {run_name(scan->run, operand),
                             where->count == 2 ? run_name(scan->run, where->arguments[0]) : NULL};
    Join *join = palloc(sizeof(Join));

    *join =
        (Join){type,
               condition_create(scan->run, step_make("has", 2, own_by->arguments[0], value_null())),
               predicate,
               conversely,
               names[conversely],
               names[!conversely],
               child_from_by(scan, outer_by)};
    return join;
}

Join *
join_create(Stage *scan, ValueType type)
{
    List *own_labels = list_copy(scan->step->labels);
    const Stage *next = scan->next;

    if (!setting_optimize || scan->run->productive_by ||
        (type == VALUE_EDGE && !view_is_plain(scan->run)) || scan->step->count > 0 ||
        scan->step->starts)
        return NULL;
    for (; stage_condition(next) != NULL || stage_is_labelling(next); next = next->next)
    {
        if (stage_condition(next) != NULL)
            own_labels = list_concat(own_labels, next->step->labels);
    }
    if (!stage_is(next, "where") || next->step->modulators == NIL ||
        step_modulator(next->step, "visible") != NULL ||
        !value_is_predicate(next->step->arguments[next->step->count - 1]))
        return NULL;
    return join_of_where(scan, type, next->step, own_labels);
}

static bool
add_partner(void *partners, TermId element, const ValueEdge *edge)
{
    id_map_enter(partners, element);
    return true;
}

/* An equal id finds its element, unless it is a number of a type that no id has. */
static bool
add_partner_by_id(const Join *join, Value id, IdMap *partners)
{
    Value element;

    if (predicate_alternatives(join->condition->predicate) == NULL ||
        (!value_is_integer(id) && id.type != VALUE_STRING && id.type != VALUE_UUID))
        return false;
    if (view_find(join->condition->run, join->type, id, &element))
        id_map_enter(partners, value_element_term(element));
    return true;
}

bool
join_partners(Join *join, const Traverser *traverser, int64 limit, IdMap *partners)
{
    const Traverser *outer = traverser_find_label(traverser, join->outer);
    Value operand;
    Lookup lookup;

    /* A side effect hides the label of its name. */
    if (outer == NULL || join->outer->side_effect != NULL ||
        (join->own != NULL && join->own->side_effect != NULL))
        return false;
    if (!child_first_of(join->outer_by, outer->value, &operand))
        return true;
    join->condition->predicate = predicate_with_operand(join->predicate, operand, join->conversely);
    if (join->condition->predicate == NULL)
        return false;
    if (join->condition->kind == CONDITION_ID)
        return add_partner_by_id(join, operand, partners);
    if (!lookup_prepare(join->condition, join->type, &lookup) || lookup.estimate >= limit)
        return false;
    lookup_each(&lookup, false, add_partner, partners);
    id_map_sort(partners);
    return true;
}
