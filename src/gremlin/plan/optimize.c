/* optimize.c: the rewrites that change a traversal's speed and not its results. */
#include "graticule.h"

#include "gremlin/exec/stage.h"
#include "gremlin/plan/plan.h"
#include "gremlin/steps/accessors.h"

#define MOST_UNROLLED_STEPS 64

static Step *
step_at(List *steps, int position)
{
    return position < list_length(steps) ? list_nth(steps, position) : NULL;
}

static bool
is_has(const Step *step)
{
    return strncmp(step->def->name, "has", 3) == 0;
}

/* The has() steps that say the same as a filter's traversal; NIL if there are none such. */
static List *
as_conditions(const Traversal *traversal)
{
    const Step *first = step_at(traversal->steps, 0);
    const Step *second = step_at(traversal->steps, 1);
    bool all_conditions = true;
    ListCell *cell;

    foreach (cell, traversal->steps)
    {
        const Step *step = lfirst(cell);

        if (step->labels != NIL || step->modulators != NIL)
            return NIL;
        all_conditions &= is_has(step);
    }
    if (all_conditions)
        return traversal->steps;
    if (!step_is(first, "values") || first->count != 1 || first->arguments[0].type != VALUE_STRING)
        return NIL;
    if (second == NULL)
        return list_make1(step_make("has", 1, first->arguments[0]));
    if (list_length(traversal->steps) == 2 && step_is(second, "is"))
        return list_make1(step_make("has", 2, first->arguments[0], second->arguments[0]));
    return NIL;
}

static List *
inline_filter(const Step *filter)
{
    List *conditions = NIL;

    if (!step_is(filter, "filter") && !step_is(filter, "and"))
        return NIL;
    for (int i = 0; i < filter->count; i++)
    {
        List *more = value_is_traversal(filter->arguments[i])
                         ? as_conditions(filter->arguments[i].opaque)
                         : NIL;

        if (more == NIL)
            return NIL;
        conditions = list_concat(conditions, more);
    }
    return conditions;
}

/* The body's steps, times over; NIL if the loop must stay one. */
static List *
unroll(const Step *repeat)
{
    if (!step_is(repeat, "repeat") || list_length(repeat->modulators) != 1)
        return NIL;

    const Step *times = linitial(repeat->modulators);
    const Traversal *body = repeat->arguments[repeat->count - 1].opaque;
    if (!step_is(times, "times") || times->arguments[0].type != VALUE_INT ||
        times->arguments[0].integer * list_length(body->steps) > MOST_UNROLLED_STEPS ||
        (traversal_flags(body) & (STEP_BARRIER | STEP_SIDE_EFFECT | STEP_WRITES)) != 0 ||
        traversal_has_step(body, "loops"))
        return NIL;

    /* Only a loop merges traversers that have labels, and only hops get a gather() of their own. */
    if (repeat->drained && repeat->history == HISTORY_LABELS)
        return NIL;

    List *steps = NIL;
    ListCell *cell;
    foreach (cell, body->steps)
        if (step_children(lfirst(cell)) != NIL)
            return NIL;
    if (repeat->drained && repeat->history == 0 && !step_is_vertex_hop(linitial(body->steps)))
        return NIL;
    for (int i = 0; i < times->arguments[0].integer; i++)
        steps = list_concat(steps, traversal_copy(body)->steps);
    return steps;
}

/* outE().inV() is out(), where nothing looks at the edge. */
static Step *
join_hop(const Step *edges, const Step *ends)
{
    static const char *const pairs[][3] = {
        {"outE", "inV", "out"},  {"outE", "otherV", "out"},   {"inE", "outV", "in"},
        {"inE", "otherV", "in"}, {"bothE", "otherV", "both"},
    };

    for (size_t i = 0; i < lengthof(pairs); i++)
        if (step_is(edges, pairs[i][0]) && step_is(ends, pairs[i][1]) && edges->labels == NIL &&
            (ends->history & HISTORY_PATH) == 0)
        {
            Step *hop = step_make(pairs[i][2], 0);

            hop->count = edges->count;
            hop->arguments = edges->arguments;
            hop->labels = ends->labels;
            return hop;
        }
    return NULL;
}

static void
simplify(Traversal *traversal, void *context)
{
    bool merges = *(const bool *) context;
    List *steps = NIL;

    for (int i = 0; i < list_length(traversal->steps); i++)
    {
        Step *step = list_nth(traversal->steps, i);
        Step *hop = join_hop(step, step_at(traversal->steps, i + 1));
        List *replacement = inline_filter(step);

        if (replacement == NIL && merges)
            replacement = unroll(step);
        if (replacement != NIL)
        {
            Step *last = llast(replacement);

            last->labels = list_concat_copy(last->labels, step->labels);
            steps = list_concat(steps, replacement);
            continue;
        }
        steps = lappend(steps, hop != NULL ? hop : step);
        i += hop != NULL;
    }
    traversal->steps = steps;
}

/*
 * V().outE() gives each edge once, as E() does. Where only their properties are read, and in any
 * order, E() finds those in the order in which they are stored.
 */
static void
scan_edges_directly(Traversal *traversal)
{
    const Step *scan = step_at(traversal->steps, 0);
    const Step *hop = step_at(traversal->steps, 1);
    int position = 2;

    if (!step_is(scan, "V") || scan->count > 0 || scan->history != 0 ||
        (!step_is(hop, "outE") && !step_is(hop, "inE")) || hop->count > 1 || !hop->unordered ||
        hop->history != 0)
        return;
    while (step_is(step_at(traversal->steps, position), "has"))
        position++;
    if (!step_is(step_at(traversal->steps, position), "values") &&
        !step_is(step_at(traversal->steps, position), "groupCount"))
        return;

    Step *edges = step_make("E", 0);
    edges->starts = true;
    traversal->steps = list_delete_first_n(traversal->steps, 2);
    if (hop->count == 1)
        traversal->steps = lcons(step_make("hasLabel", 1, hop->arguments[0]), traversal->steps);
    traversal->steps = lcons(edges, traversal->steps);
}

/* Whether a step does enough for each traverser that merging them first pays. */
static bool
is_costly(const Step *step)
{
    if (step == NULL || step_is(step, "count") || step_is(step, "id") || step_is(step, "limit"))
        return false;
    return (step_flags(step) & STEP_BARRIER) == 0 || step->modulators != NIL;
}

/* Whether the steps from position on are hops and conditions, up to a plain dedup(). */
static bool
leads_to_dedup(List *steps, int position)
{
    const Step *step = step_at(steps, position);

    if (step == NULL || !step_is_vertex_hop(step))
        return false;
    for (int ahead = 0; step != NULL && (step_is_vertex_hop(step) || is_has(step)); ahead++)
        step = ahead < MOST_UNROLLED_STEPS ? step_at(steps, ++position) : NULL;
    return step_is(step, "dedup") && !step->local && step->count == 0 && step->modulators == NIL;
}

/* After a hop that may reach a vertex many times, lets each go on only once. */
static void
insert_merges(Traversal *traversal, void *context)
{
    bool may_be_labelled = traversal != context;
    int spread = 0; /* hops since the traversers were few or distinct */
    List *steps = NIL;

    for (int i = 0; i < list_length(traversal->steps); i++)
    {
        Step *step = list_nth(traversal->steps, i);
        const Step *next = step_at(traversal->steps, i + 1);

        steps = lappend(steps, step);
        may_be_labelled |=
            step_is(step, "solve") || step->labels != NIL || step_children(step) != NIL;
        if (step_is_hop(step) || ((step_is(step, "V") || step_is(step, "E")) && step->count == 0))
            spread++;
        if (!step_is_vertex_hop(step) || spread < 2 || !is_costly(next) ||
            (step->history & ~(may_be_labelled ? 0 : HISTORY_LABELS)) != 0)
            continue;
        if (leads_to_dedup(traversal->steps, i + 1))
            steps = lappend(steps, step_make("dedup", 0));
        else if (step->drained)
            steps = lappend(steps, step_make("gather", 0));
    }
    traversal->steps = steps;
}

/* Merging changes how often steps run, which writes, lazy side effects and sacks can tell. */
static bool
may_merge(const Statement *statement)
{
    ListCell *cell;
    ListCell *child;

    foreach (cell, statement->configuration)
        if (step_is(lfirst(cell), "withSack") || step_is(lfirst(cell), "withBulk"))
            return false;
    foreach (cell, statement->traversal->steps)
    {
        const Step *step = lfirst(cell);
        int flags = step_flags(step);

        if ((flags & (STEP_BARRIER | STEP_START)) != 0)
            flags &= ~STEP_SIDE_EFFECT;
        foreach (child, step_children(step))
            flags |= traversal_flags(lfirst(child));
        if ((flags & (STEP_SIDE_EFFECT | STEP_WRITES)) != 0)
            return false;
    }
    return !traversal_has_step(statement->traversal, "sack");
}

void
statement_optimize(Statement *statement)
{
    bool merges = may_merge(statement);

    traversal_walk(statement->traversal, simplify, &merges);
    statement_annotate(statement);
    if (!merges)
        return;
    scan_edges_directly(statement->traversal);
    traversal_walk(statement->traversal, insert_merges, statement->traversal);
    statement_annotate(statement);
}
