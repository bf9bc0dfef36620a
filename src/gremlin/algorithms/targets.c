/* targets.c: the vertices at which a search is to end. */
#include "graticule.h"

#include "base/settings.h"
#include "gremlin/access/condition.h"
#include "gremlin/algorithms/targets.h"

/* With more, listing them might cost more than a short search does. */
#define FEW_CANDIDATES 1000

Targets
targets_create(Stage *stage, Value filter)
{
    Targets targets = {stage->run};
    ListCell *cell;

    if (value_is_null(filter))
        return targets;
    targets.filter = child_create(stage, filter);
    foreach (cell, ((const Traversal *) filter.opaque)->steps)
    {
        const Step *step = lfirst(cell);

        if (!step_is(step, "has") && !step_is(step, "hasId") && !step_is(step, "hasLabel"))
            break;
        targets.conditions = lappend(targets.conditions,
                                     condition_create(stage->run, run_bind_step(stage->run, step)));
    }
    return targets;
}

bool
targets_include(const Targets *targets, TermId vertex)
{
    Traverser start = traverser_start(value_vertex(vertex));

    return targets->filter == NULL || child_test(targets->filter, &start);
}

static bool
add_candidate(void *candidates, TermId vertex, const ValueEdge *edge)
{
    if (vertex != TERM_NONE)
        set_add(candidates, value_vertex(vertex));
    return true;
}

static bool
list_candidates(Condition *condition, ValueSet *candidates)
{
    const ValueList *ids = condition->kind == CONDITION_ID ? condition->alternatives : NULL;
    Lookup lookup;

    if (ids == NULL)
        return lookup_prepare(condition, VALUE_VERTEX, &lookup) &&
               lookup.estimate <= FEW_CANDIDATES &&
               lookup_each(&lookup, false, add_candidate, candidates);
    for (int i = 0; i < ids->count && ids->count <= FEW_CANDIDATES; i++)
        add_candidate(candidates, view_id_term(condition->run, VALUE_VERTEX, ids->items[i]), NULL);
    return ids->count <= FEW_CANDIDATES;
}

ValueSet *
targets_candidates(const Targets *targets)
{
    ValueSet *fewest = NULL;
    ListCell *cell;

    /* A write might make a new target while the search runs. */
    if (!setting_optimize || targets->run->writes)
        return NULL;
    foreach (cell, targets->conditions)
    {
        ValueSet *candidates = set_create(1);

        if (list_candidates(lfirst(cell), candidates) &&
            (fewest == NULL || candidates->members.count < fewest->members.count))
            fewest = candidates;
    }
    return fewest;
}
