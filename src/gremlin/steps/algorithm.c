/* algorithm.c: steps that compute a property for every vertex, then pass their traversers on. */
#include "graticule.h"

#include "utils/memutils.h"

#include "algorithms/analytics.h"
#include "base/settings.h"
#include "gremlin/algorithms/programs.h"
#include "gremlin/exec/traverser_set.h"
#include "gremlin/steps/steps.h"
#include "value/property/number.h"

/* In the order of the step table. */
static const struct Program
{
    void (*compute)(const ProgramInput *input, Value *results);
    const char *property;
    int times;
} programs[] = {
    {connected_components, "gremlin.connectedComponentVertexProgram.component", 0},
    {page_rank, "gremlin.pageRankVertexProgram.pageRank", USUAL_RANK_ITERATIONS},
    {peer_pressure, "gremlin.peerPressureVertexProgram.cluster", 30},
};

typedef struct Algorithm
{
    const struct Program *program;
    Neighbours neighbours;
    Value property;
    int64 times;
    bool weighted;
    TraverserSet held;
} Algorithm;

static bool
is_algorithm(const Step *step)
{
    return step->def >= algorithm_steps && step->def < algorithm_steps + lengthof(programs);
}

/* Straight after g.V(), all vertices start alike. After other steps, the traversers are weights. */
static bool
follows_other_steps(const Stage *stage)
{
    const List *steps = stage->run->statement->traversal->steps;

    for (int i = 0; i < list_length(steps); i++)
    {
        const Step *step = list_nth(steps, i);

        if (step->offset == stage->step->offset && is_algorithm(step))
            return false;
        if (i == 0 ? !step_is(step, "V") : !is_algorithm(step))
            break;
    }
    return true;
}

static void
algorithm_create(Stage *stage)
{
    STAGE_STATE(Algorithm, algorithm, stage);
    const struct Program *program = &programs[stage->step->def - algorithm_steps];
    const List *times_modulators = step_modulators(stage->step, "times");
    Value times;

    algorithm->program = program;
    algorithm->neighbours = neighbours_create(stage);
    algorithm->weighted = follows_other_steps(stage);
    algorithm->held = traverser_set_make(stage, true);

    if (!algorithm_option(stage, "propertyName", &algorithm->property))
        algorithm->property = value_cstring(program->property);
    algorithm_check_option(stage, "propertyName", algorithm->property.type == VALUE_STRING,
                           "a string");
    if (!algorithm_option(stage, "times", &times))
        times = times_modulators ? ((const Step *) llast(times_modulators))->arguments[0]
                                 : value_int(program->times);
    algorithm_check_option(stage, "times", value_is_integer(times), "an integer");
    algorithm->times = times.integer;
}

static bool
algorithm_push(Stage *stage, Traverser *traverser)
{
    Algorithm *algorithm = stage->state;

    traverser_set_add(&algorithm->held, traverser);
    return true;
}

static double *
count_traversers(const TraverserSet *held, const Digraph *digraph)
{
    double *weights = array_of(digraph->count, sizeof(double));

    for (int64 i = 0; i < held->count; i++)
    {
        Value value = held->items[i].value;
        int64 number = value.type == VALUE_VERTEX ? digraph_find(digraph, value.vertex) : -1;

        CHECK_FOR_INTERRUPTS();
        if (number >= 0)
            weights[number] += (double) held->items[i].bulk;
    }
    return weights;
}

static ValueMap *
run_program(Stage *stage, const Digraph *digraph, bool is_undirected)
{
    const Algorithm *algorithm = stage->state;
    ProgramInput input = {stage->run, digraph,          is_undirected,
                          NULL,       algorithm->times, USUAL_DAMPING};
    Value *results = array_of(digraph->count, sizeof(Value));
    ValueMap *by_vertex = map_create((int) digraph->count);

    if (stage->step->count > 0)
        input.damping = number_to_double(stage_argument(stage, 0));
    if (algorithm->weighted)
        input.weights = count_traversers(&algorithm->held, digraph);
    algorithm->program->compute(&input, results);
    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
        map_put(by_vertex, value_vertex(digraph->vertices[vertex]), results[vertex]);
    return by_vertex;
}

/* The usual edges are those of the arrays that the connection keeps. Others are gathered. */
static ValueMap *
compute(Stage *stage)
{
    const Algorithm *algorithm = stage->state;
    Neighbours neighbours = algorithm->neighbours;
    bool is_undirected = algorithm->program->compute == connected_components;

    if (!setting_optimize || !view_is_plain(stage->run) || neighbours.child != NULL ||
        neighbours.direction != (is_undirected ? TOKEN_DIRECTION_BOTH : TOKEN_DIRECTION_OUT))
        return run_program(stage, neighbours_digraph(stage->run, neighbours), false);

    EdgeChoice all = {0};
    Digraph *digraph = digraph_open(stage->run->graph, &all);
    ValueMap *results = run_program(stage, digraph, is_undirected);

    digraph_close(digraph, stage->run->graph, &all);
    return results;
}

static void
algorithm_finish(Stage *stage)
{
    Algorithm *algorithm = stage->state;

    if (algorithm->held.count == 0)
        return;

    MemoryContext work =
        AllocSetContextCreate(stage->run->memory, "Gremlin algorithm", ALLOCSET_DEFAULT_SIZES);
    MemoryContext outer = MemoryContextSwitchTo(work);

    view_overlay(stage->run, algorithm->property, compute(stage));
    MemoryContextSwitchTo(outer);
    MemoryContextDelete(work);
    traverser_set_release(&algorithm->held);
}

static void
algorithm_reset(Stage *stage)
{
    Algorithm *algorithm = stage->state;

    traverser_set_clear(&algorithm->held);
}

#define RUNS_PROGRAM                                                                               \
    algorithm_create, algorithm_push, .finish = algorithm_finish, .reset = algorithm_reset

const StepDef algorithm_steps[] = {
    {"connectedComponent", "", STEP_BARRIER | STEP_SIDE_EFFECT, "with", RUNS_PROGRAM},
    {"pageRank", "d?", STEP_BARRIER | STEP_SIDE_EFFECT, "with times", RUNS_PROGRAM},
    {"peerPressure", "", STEP_BARRIER | STEP_SIDE_EFFECT, "with times", RUNS_PROGRAM},
    {NULL},
};
