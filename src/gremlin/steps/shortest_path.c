/* shortest_path.c: shortestPath(), which gives a search its edges and their lengths. */
#include "graticule.h"

#include "utils/memutils.h"

#include "algorithms/all_paths.h"
#include "gremlin/algorithms/neighbours.h"
#include "gremlin/algorithms/targets.h"
#include "gremlin/steps/steps.h"
#include "value/property/number.h"

typedef struct ShortestPath
{
    Neighbours neighbours;
    Targets targets;
    Child *distance; /* NULL to count hops */
    Access *weight;  /* instead, the property that holds the distance */
    Value weight_key;
    Value max_distance;
    bool include_edges;
} ShortestPath;

/* Distances are added in their own types, and only the sums are compared as doubles. */
typedef struct Hop
{
    Arrival arrival;
    Value edge;
    Value distance;
} Hop;

typedef struct ShortestPaths
{
    Stage *stage;
    const ShortestPath *options;
    Traverser *traverser;
    MemoryContext memory;
    MemoryContext scratch;
    AllPaths *paths;
    Value distance; /* of the vertex that is being expanded */
} ShortestPaths;

static void
shortest_path_create(Stage *stage)
{
    STAGE_STATE(ShortestPath, options, stage);
    Value option;

    options->neighbours = neighbours_create(stage);
    if (algorithm_option(stage, "target", &option))
        algorithm_check_option(stage, "target", value_is_traversal(option), "a traversal");
    else
        option = value_null();
    options->targets = targets_create(stage, option);
    if (algorithm_option(stage, "distance", &option))
    {
        algorithm_check_option(stage, "distance",
                               value_is_traversal(option) || option.type == VALUE_STRING,
                               "a traversal or a property key");
        options->weight_key = option;
        if (value_is_traversal(option))
            options->distance = child_create(stage, option);
        else
            options->weight = access_properties(stage->run, &options->weight_key, 1);
    }
    if (algorithm_option(stage, "maxDistance", &option))
    {
        algorithm_check_option(stage, "maxDistance", value_is_number(option), "a number");
        options->max_distance = option;
    }
    if (algorithm_option(stage, "includeEdges", &option))
    {
        algorithm_check_option(stage, "includeEdges", option.type == VALUE_BOOLEAN, "a boolean");
        options->include_edges = option.boolean;
    }
}

static bool
counts_hops(const ShortestPath *options)
{
    return options->distance == NULL && options->weight == NULL;
}

static bool
keep_first(void *kept, Value value)
{
    *(Value *) kept = value_copy(value);
    return false;
}

/* An edge without a distance has none to cover. */
static Value
edge_length(const ShortestPath *options, Value edge)
{
    Value length = value_int(0);

    if (edge.type != VALUE_EDGE)
        fail(ERRCODE_DATA_EXCEPTION,
             "with a distance, the \"edges\" of shortestPath() must give edges");
    if (options->weight != NULL)
        access_each_end(options->weight, edge, keep_first, &length);
    else if (!child_first_of(options->distance, edge, &length))
        length = value_int(0);
    if (!value_is_number(length) || value_is_nan(length))
        fail(ERRCODE_DATA_EXCEPTION, "a distance in shortestPath() must be a number, not %s",
             value_is_nan(length) ? "NaN" : value_type_name(length.type));
    if (number_compare(length, value_int(0)) < 0)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "shortestPath() does not support negative distances");
    return length;
}

static bool
is_too_far(const ShortestPath *options, Value distance)
{
    return !value_is_null(options->max_distance) &&
           number_compare(distance, options->max_distance) > 0;
}

static void
follow_edge(void *context, TermId neighbour, Value edge)
{
    ShortestPaths *search = context;
    const ShortestPath *options = search->options;
    Value distance = counts_hops(options) ? value_int(search->distance.integer + 1)
                                          : number_calculate(ARITHMETIC_ADD, search->distance,
                                                             edge_length(options, edge));

    if (is_too_far(options, distance))
        return;

    Hop *hop = (Hop *) all_paths_offer(search->paths, neighbour, number_to_double(distance));

    if (hop == NULL)
        return;

    MemoryContext outer = MemoryContextSwitchTo(search->memory);

    hop->edge = options->include_edges ? value_copy(edge) : value_null();
    hop->distance = value_copy(distance);
    MemoryContextSwitchTo(outer);
}

static void
expand(void *context, TermId vertex, const Arrival *arrival)
{
    ShortestPaths *search = context;
    const ShortestPath *options = search->options;

    search->distance = arrival == NULL ? value_int(0) : ((const Hop *) arrival)->distance;
    if (!counts_hops(options) || !is_too_far(options, value_int(search->distance.integer + 1)))
        neighbours_each(options->neighbours, vertex,
                        options->include_edges || !counts_hops(options), follow_edge, search);
    MemoryContextReset(search->scratch);
}

static bool
emit_path(void *context, const Arrival *const *hops, int count)
{
    ShortestPaths *search = context;
    int length = 1;

    for (int i = 0; i < count; i++)
        length += value_is_null(((const Hop *) hops[i])->edge) ? 1 : 2;

    Value path = value_path(length);
    Value *object = path.list->items;

    *object++ = search->traverser->value;
    while (count-- > 0)
    {
        const Hop *hop = (const Hop *) hops[count];

        if (!value_is_null(hop->edge))
            *object++ = hop->edge;
        *object++ = value_vertex(hop->arrival.vertex);
    }

    bool more = stage_emit(search->stage, search->traverser, path);

    MemoryContextReset(search->scratch);
    return more;
}

/* If there are candidates, every target is among them, and the search ends with the last. */
static bool
emit_paths(ShortestPaths *search, const ValueSet *candidates)
{
    int64 unreached = candidates != NULL ? candidates->members.count : PG_INT64_MAX;

    for (TermId vertex; unreached > 0 && all_paths_next(search->paths, &vertex);)
    {
        if (candidates != NULL && set_find(candidates, value_vertex(vertex)) < 0)
            continue;
        unreached--;

        bool wanted = targets_include(&search->options->targets, vertex);

        MemoryContextReset(search->scratch);
        if (wanted && !all_paths_each(search->paths, emit_path, search))
            return false;
    }
    return true;
}

static bool
shortest_path_push(Stage *stage, Traverser *traverser)
{
    const ShortestPath *options = stage->state;
    ShortestPaths search = {stage, options, traverser};

    algorithm_check_vertex(stage, traverser->value);
    search.memory =
        AllocSetContextCreate(CurrentMemoryContext, "shortest paths", ALLOCSET_DEFAULT_SIZES);
    search.scratch = AllocSetContextCreate(search.memory, "shortest path", ALLOCSET_DEFAULT_SIZES);

    MemoryContext outer = MemoryContextSwitchTo(search.memory);
    const ValueSet *candidates = targets_candidates(&options->targets);

    search.paths = all_paths_start(traverser->value.vertex,
                                   (PathRules){expand, &search, sizeof(Hop),
                                               .has_free_edges = !counts_hops(options),
                                               .merges_parallel = !options->include_edges});
    MemoryContextSwitchTo(search.scratch);

    bool more = emit_paths(&search, candidates);

    MemoryContextSwitchTo(outer);
    MemoryContextDelete(search.memory);
    return more;
}

const StepDef shortest_path_steps[] = {
    {"shortestPath", "", 0, "with", shortest_path_create, shortest_path_push},
    {NULL},
};
