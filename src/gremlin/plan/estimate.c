/* estimate.c: follows a statement's steps with a number of traversers, scaled by the graph's
 * counts. */
#include "graticule.h"

#include <math.h>

#include "gremlin/access/condition.h"
#include "gremlin/access/view_state.h"
#include "gremlin/plan/estimate.h"
#include "gremlin/steps/accessors.h"
#include "value/property/number.h"

/* Guesses for what no count tells. */
#define FILTER_SHARE 0.5
#define RANGE_SHARE 0.1
#define ITEMS_IN_A_LIST 10
#define LOOPS 3

#define MOST_LOOPS 8
#define ROWS_OVER_TABLES 100
#define MOST_STEPS 200
#define MOST_TRAVERSERS 1e12
#define MOST_KNOWN 8

typedef struct Estimator
{
    Run run;
    double vertices;
    double edges;
    int steps_left;
} Estimator;

/* The traversers between two steps. */
typedef struct Flow
{
    double count;
    ValueType type; /* VALUE_VERTEX, VALUE_EDGE, or VALUE_NULL for anything else */
    double share;   /* that the conditions just before have left */

    /* Vertices that stand for them all, since the degree of a few is far from any average. */
    int known_count;
    TermId known[MOST_KNOWN];
} Flow;

static void estimate_steps(Estimator *estimator, const Traversal *traversal, Flow *flow);

static void
flow_become(Flow *flow, double count, ValueType type)
{
    *flow = (Flow){count, type, .share = 1};
}

static double
population(const Estimator *estimator, ValueType type)
{
    return type == VALUE_EDGE ? estimator->edges : estimator->vertices;
}

/* The planner must not wait for a nested statement, or for a search of the spatial index. */
static bool
is_known(const Estimator *estimator, Value value)
{
    check_stack_depth();
    if (value_is_syntax(value, SYNTAX_VARIABLE))
        return map_find(estimator->run.parameters,
                        value_cstring(((const ParameterName *) value.opaque)->name)) != NULL;
    if (!value_is_syntax(value, SYNTAX_CALL))
        return !value_holds_syntax(value, SYNTAX_UNBOUND);

    const Call *call = value.opaque;

    for (int i = 0; i < call->count; i++)
        if (!is_known(estimator, call->arguments[i]))
            return false;
    return strncmp(call->name, "geo", 3) != 0;
}

/* The step with its parameters' values and no modulators; NULL if a value is not known. */
static const Step *
bind_known(Estimator *estimator, const Step *step)
{
    Step *bare = palloc(sizeof(Step));

    for (int i = 0; i < step->count; i++)
        if (!is_known(estimator, step->arguments[i]))
            return NULL;
    *bare = *step;
    bare->modulators = NIL;
    return run_bind_step(&estimator->run, bare);
}

/* How many facts have one of the step's arguments as their predicate; negative if it names none. */
static double
count_named(Estimator *estimator, const Step *step, TermTag tag)
{
    double count = -1;

    for (int i = 0; step != NULL && i < step->count; i++)
        if (step->arguments[i].type == VALUE_STRING)
        {
            Fact key = {.predicate = view_name_term(&estimator->run, tag, step->arguments[i])};

            count = Max(count, 0) + graph_count(estimator->run.graph, ORDER_PSOX, &key, 1);
        }
    return count;
}

/* How many facts agree with a typical one in the order's first columns, and then in one more. */
static double
typical_group(Graph *graph, FactOrder order, const Fact *key, int bound)
{
    FactCursor *cursor = cursor_open(graph, order, 0);
    double groups_per_fact = 0;
    int samples = 3;

    for (int i = 1; i <= samples; i++)
    {
        Fact fact;

        cursor_seek(cursor, key, bound);
        cursor_advance(cursor, cursor_count(cursor) * i / (samples + 1));
        if (!cursor_next_fact(cursor, &fact))
            return 1;
        groups_per_fact += 1.0 / Max(graph_count(graph, order, &fact, bound + 1), 1) / samples;
    }
    return 1 / groups_per_fact;
}

static bool
note_known(void *context, TermId vertex, const ValueEdge *edge)
{
    Flow *flow = context;

    if (flow->known_count < MOST_KNOWN)
        flow->known[flow->known_count++] = vertex;
    return flow->known_count < MOST_KNOWN;
}

static void
estimate_scan(Estimator *estimator, const Step *step, Flow *flow)
{
    ValueType type = step_is(step, "V") ? VALUE_VERTEX : VALUE_EDGE;
    const Step *bound = bind_known(estimator, step);
    int count = step->count;
    const Value *ids = bound != NULL ? bound->arguments : NULL;
    Value vertex;

    if (ids != NULL && count == 1 && (ids->type == VALUE_LIST || ids->type == VALUE_SET))
    {
        count = value_items(*ids)->count;
        ids = value_items(*ids)->items;
    }
    flow_become(flow, flow->count * (step->count == 0 ? population(estimator, type) : count), type);
    for (int i = 0; ids != NULL && type == VALUE_VERTEX && i < Min(count, MOST_KNOWN); i++)
        if (view_find(&estimator->run, type, ids[i], &vertex))
            note_known(flow, vertex.vertex, NULL);
}

/* Of the elements, the share that pass a condition whose value is not known. */
static double
unknown_share(Estimator *estimator, const Step *step, double elements)
{
    if (step_is(step, "hasId"))
        return step->count / elements;
    if (!step_is(step, "has") || step->arguments[0].type != VALUE_STRING)
        return FILTER_SHARE;
    if (value_is_any_predicate(step->arguments[1]))
        return RANGE_SHARE;

    Fact key = {.predicate = view_name_term(&estimator->run, TAG_KEY, step->arguments[0])};

    return typical_group(estimator->run.graph, ORDER_POSX, &key, 1) / elements;
}

static double
known_share(Estimator *estimator, const Step *bound, Flow *flow)
{
    Condition *condition = condition_create(&estimator->run, bound);
    double elements = population(estimator, flow->type);
    Lookup lookup;

    if (condition->kind == CONDITION_ID && condition->alternatives != NULL)
        return condition->alternatives->count / elements;
    if (!lookup_prepare(condition, flow->type, &lookup))
        return FILTER_SHARE;
    if (flow->type == VALUE_VERTEX && flow->known_count == 0 && lookup.estimate <= MOST_KNOWN)
        lookup_each(&lookup, false, note_known, flow);
    return lookup.estimate / elements;
}

/* Conditions in a row are seldom independent: a key often belongs to one label. */
static void
estimate_condition(Estimator *estimator, const Step *step, Flow *flow)
{
    const Step *bound = bind_known(estimator, step);
    double share = flow->type == VALUE_NULL ? FILTER_SHARE
                   : bound != NULL
                       ? known_share(estimator, bound, flow)
                       : unknown_share(estimator, step, population(estimator, flow->type));
    double together = Min(share, flow->share) * sqrt(Min(Max(share, flow->share), 1));

    if (flow->share > 0)
        flow->count *= together / flow->share;
    flow->share = together;
}

static double
degree(Estimator *estimator, const Step *step, const Flow *flow)
{
    const Step *bound = bind_known(estimator, step);

    if (bound != NULL && flow->known_count > 0)
    {
        Access *access = step_access(&estimator->run, bound);
        double sum = 0;

        for (int i = 0; i < flow->known_count; i++)
            sum += access_count(access, value_vertex(flow->known[i]));
        return sum / flow->known_count;
    }

    double named = count_named(estimator, bound, TAG_EDGE_LABEL);
    int directions = step_is(step, "both") || step_is(step, "bothE") ? 2 : 1;

    return directions * (named < 0 ? estimator->edges : named) / estimator->vertices;
}

static void
estimate_hop(Estimator *estimator, const Step *step, Flow *flow)
{
    flow_become(flow, flow->count * degree(estimator, step, flow),
                step_is_vertex_hop(step) ? VALUE_VERTEX : VALUE_EDGE);
}

static void
estimate_ends(Estimator *estimator, const Step *step, Flow *flow)
{
    flow_become(flow, flow->count * (step_is(step, "bothV") ? 2 : 1), VALUE_VERTEX);
}

/* An element that a query has come to is likely to have the keys that it is asked for, once each.
 */
static void
estimate_properties(Estimator *estimator, const Step *step, Flow *flow)
{
    double named = count_named(estimator, bind_known(estimator, step), TAG_KEY);
    double count = flow->count * (step->count > 0 ? step->count : ITEMS_IN_A_LIST);

    if (named >= 0 && flow->type != VALUE_NULL)
        count = Min(count, named * Max(flow->count / population(estimator, flow->type), 1));
    flow_become(flow, count, VALUE_NULL);
}

static void
estimate_range(Estimator *estimator, const Step *step, Flow *flow)
{
    const Step *bound = bind_known(estimator, step);
    bool skips = step_is(step, "skip") || step_is(step, "range");

    if (bound == NULL)
    {
        flow->count = step_is(step, "skip") ? flow->count : Min(flow->count, ITEMS_IN_A_LIST);
        return;
    }

    double high = step->count == 0 ? 1 : number_to_double(bound->arguments[step->count - 1]);

    if (!step_is(step, "skip") && high >= 0)
        flow->count = Min(flow->count, high);
    if (skips)
        flow->count = Max(flow->count - number_to_double(bound->arguments[0]), 0);
}

/* So many draws from the population hit this many different members. */
static void
estimate_dedup(Estimator *estimator, const Step *step, Flow *flow)
{
    double members = population(estimator, flow->type);

    flow->count = flow->type == VALUE_NULL || step->count > 0 || step->modulators != NIL
                      ? flow->count * FILTER_SHARE
                      : members * -expm1(-flow->count / members);
}

/* union() gives what all its children do, and the others about what one does. */
static void
estimate_branches(Estimator *estimator, const Step *step, Flow *flow)
{
    const Flow input = *flow;
    double count = step_is(step, "optional") ? input.count : 0;
    ListCell *cell;

    foreach (cell, step_children(step))
    {
        *flow = input;
        estimate_steps(estimator, lfirst(cell), flow);
        count = step_is(step, "union") ? count + flow->count : Max(count, flow->count);
    }
    flow_become(flow, count, flow->type);
}

/* A child that runs for each traverser alone, and so is limited or reduced for each. */
static void
estimate_local(Estimator *estimator, const Step *step, Flow *flow)
{
    double input = flow->count;

    flow->count = 1;
    estimate_branches(estimator, step, flow);
    flow->count *= input;
}

static void
estimate_repeat(Estimator *estimator, const Step *step, Flow *flow)
{
    const Step *times = step_modulator(step, "times");
    const Step *bound = times != NULL ? bind_known(estimator, times) : NULL;
    double loops = bound != NULL ? Min(number_to_double(bound->arguments[0]), MOST_LOOPS) : LOOPS;
    double emitted = 0;

    for (int i = 0; i < loops; i++)
    {
        estimate_steps(estimator, step->arguments[step->count - 1].opaque, flow);
        emitted += flow->count;
    }
    if (step_modulator(step, "emit") != NULL)
        flow->count = emitted;
}

static void
estimate_inject(Estimator *estimator, const Step *step, Flow *flow)
{
    flow_become(flow, (step->starts ? 0 : flow->count) + step->count, VALUE_NULL);
}

static void
estimate_unfold(Estimator *estimator, const Step *step, Flow *flow)
{
    flow_become(flow, flow->count * ITEMS_IN_A_LIST, VALUE_NULL);
}

static void
estimate_none(Estimator *estimator, const Step *step, Flow *flow)
{
    flow->count = 0;
}

static void
estimate_same(Estimator *estimator, const Step *step, Flow *flow)
{
}

/* For a step that has no rule of its own. */
static void
estimate_by_flags(Estimator *estimator, const Step *step, Flow *flow)
{
    int flags = step_flags(step);

    if ((flags & STEP_REDUCES) != 0)
        flow_become(flow, 1, VALUE_NULL);
    else if ((flags & STEP_FILTER) != 0)
        flow->count *= FILTER_SHARE;
    else if (step->local || (flags & (STEP_BARRIER | STEP_SIDE_EFFECT | STEP_WRITES)) == 0)
        flow_become(flow, flow->count, VALUE_NULL);
}

typedef void (*Rule)(Estimator *estimator, const Step *step, Flow *flow);

static const struct
{
    Rule rule;
    const char *names[8];
} rules[] = {
    {estimate_scan, {"V", "E"}},
    {estimate_condition, {"has", "hasLabel", "hasId"}},
    {estimate_ends, {"inV", "outV", "otherV", "toV", "bothV"}},
    {estimate_properties, {"values", "properties"}},
    {estimate_range, {"limit", "range", "skip", "tail", "sample"}},
    {estimate_dedup, {"dedup"}},
    {estimate_branches, {"union"}},
    {estimate_local, {"local", "flatMap", "optional", "coalesce", "choose"}},
    {estimate_repeat, {"repeat"}},
    {estimate_inject, {"inject"}},
    {estimate_unfold, {"unfold"}},
    {estimate_none, {"discard", "drop"}},
    {estimate_same, {"identity", "start", "gather", "simplePath"}},
};

static Rule
rule_for(const Step *step)
{
    if (step_is_hop(step))
        return estimate_hop;
    for (size_t i = 0; i < lengthof(rules) && !step->local; i++)
        for (const char *const *name = rules[i].names; *name != NULL; name++)
            if (step_is(step, *name))
                return rules[i].rule;
    return estimate_by_flags;
}

/* Loops within loops multiply the steps to follow, so only so many are. */
static void
estimate_steps(Estimator *estimator, const Traversal *traversal, Flow *flow)
{
    ListCell *cell;

    check_stack_depth();
    foreach (cell, traversal->steps)
    {
        if (estimator->steps_left-- <= 0)
            return;
        rule_for(lfirst(cell))(estimator, lfirst(cell), flow);
        flow->count = Min(flow->count, MOST_TRAVERSERS);
    }
}

/* An RDF graph has no count of its vertices, nor of the triples that are edges. */
static void
count_elements(Estimator *estimator)
{
    Run *run = &estimator->run;

    if (run->view->is_rdf)
    {
        estimator->edges = graph_count(run->graph, ORDER_SPOX, &(Fact){0}, 0);
        estimator->vertices =
            estimator->edges / typical_group(run->graph, ORDER_SPOX, &(Fact){0}, 0);
    }
    else
    {
        estimator->vertices = view_count(run, VALUE_VERTEX);
        estimator->edges = view_count(run, VALUE_EDGE);
    }
    estimator->vertices = Max(estimator->vertices, 1);
    estimator->edges = Max(estimator->edges, 1);
}

double
statement_estimate(const Session *session, const Statement *statement)
{
    Estimator estimator = {.run = {session->graph, .memory = CurrentMemoryContext,
                                   .statement = statement, .parameters = session->parameters,
                                   .only_plans = true},
                           .steps_left = MOST_STEPS};
    Flow flow;

    if (statement->to_string || step_is(statement->terminal, "explain"))
        return 1;

    /* The rules below read samples, which here would run queries. */
    if (graph_mapped(session->graph) != NULL)
        return ROWS_OVER_TABLES;
    view_open(&estimator.run);
    count_elements(&estimator);
    flow_become(&flow, 1, VALUE_NULL);
    estimate_steps(&estimator, statement->traversal, &flow);
    return flow.count;
}
