/*
 * shortest_path.c: shortestPath(), as Dijkstra's search from each incoming vertex.
 *
 * Paths come out nearest first, while the search runs, so a limit() ends it early.
 */
#include "graticule.h"

#include "lib/pairingheap.h"
#include "utils/memutils.h"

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

/* One last hop of a shortest path to a place. */
typedef struct Arrival
{
    struct Place *from;
    Value edge;
    struct Arrival *next;
} Arrival;

typedef struct Place
{
    pairingheap_node node; /* first, so that the two pointers are one */
    TermId vertex;
    Value distance;
    Arrival *arrivals;  /* none at the source */
    struct Place *next; /* in a Queue */

    /* While it is on the path that is being traced back from a target. */
    bool on_path;
    struct Place *onward; /* the next towards that target, or NULL */
    const Arrival *taken; /* the last one tried; NULL before the first */
} Place;

typedef struct Queue
{
    Place *first;
    Place *last;
} Queue;

typedef struct ShortestPaths
{
    Stage *stage;
    const ShortestPath *options;
    Traverser *traverser;
    MemoryContext memory;
    MemoryContext scratch;
    ValueMap *places; /* by vertex */
    Place *current;
    const ValueSet *candidates; /* if not NULL, every target is among these */
    int unreached;              /* how many of them */

    /* With distances, the frontier is a heap. Hops need only a queue. */
    pairingheap *heap;
    Queue queue;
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

static void
queue_add(Queue *queue, Place *place)
{
    place->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = place;
    queue->last = place;
}

static int
nearer_first(const pairingheap_node *left, const pairingheap_node *right, void *argument)
{
    return number_compare(((const Place *) right)->distance, ((const Place *) left)->distance);
}

static void
frontier_add(ShortestPaths *search, Place *place)
{
    if (search->heap != NULL)
        pairingheap_add(search->heap, &place->node);
    else
        queue_add(&search->queue, place);
}

/* The nearest place, or NULL if there is none or it is further than distance. */
static Place *
frontier_take(ShortestPaths *search, const Value *distance)
{
    Place *place = search->heap ? (Place *) search->heap->ph_root : search->queue.first;

    if (place == NULL || (distance != NULL && number_compare(place->distance, *distance) > 0))
        return NULL;
    if (search->heap != NULL)
        pairingheap_remove_first(search->heap);
    else
        search->queue.first = place->next;
    return place;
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

/* The place, if no shorter way to it is known. Runs in the search's memory. */
static Place *
reach(ShortestPaths *search, TermId vertex, Value distance)
{
    bool is_new;
    Value *slot = map_slot(search->places, value_vertex(vertex), &is_new);

    if (is_new)
        *slot = value_opaque(0, palloc0(sizeof(Place)));

    Place *place = slot->opaque;
    int order = is_new ? -1 : value_order(distance, place->distance, NULL);

    if (order < 0)
    {
        /* Rounding across number types can seem to shorten the way to a place already left. */
        if (!is_new && value_order(place->distance, search->current->distance, NULL) <= 0)
            return NULL;
        if (!is_new)
            pairingheap_remove(search->heap, &place->node);
        *place = (Place){.vertex = vertex, .distance = value_copy(distance)};
        frontier_add(search, place);
    }
    return order <= 0 ? place : NULL;
}

static void
follow_edge(void *context, TermId neighbour, Value edge)
{
    ShortestPaths *search = context;
    const ShortestPath *options = search->options;
    Place *from = search->current;
    Value distance =
        search->heap ? number_calculate(ARITHMETIC_ADD, from->distance, edge_length(options, edge))
                     : value_int(from->distance.integer + 1);

    if (neighbour == from->vertex || neighbour == search->traverser->value.vertex ||
        is_too_far(options, distance))
        return;

    MemoryContext outer = MemoryContextSwitchTo(search->memory);
    Place *place = reach(search, neighbour, distance);

    /* Parallel edges make one path, unless the edges are shown. */
    if (place != NULL &&
        (options->include_edges || place->arrivals == NULL || place->arrivals->from != from))
    {
        Arrival *arrival = palloc(sizeof(Arrival));

        *arrival = (Arrival){from, options->include_edges ? value_copy(edge) : value_null(),
                             place->arrivals};
        place->arrivals = arrival;
    }
    MemoryContextSwitchTo(outer);
}

static bool
emit_path(ShortestPaths *search, const Place *source)
{
    int count = 1;

    for (const Place *place = source->onward; place != NULL; place = place->onward)
        count += value_is_null(place->taken->edge) ? 1 : 2;

    Value path = value_path(count);
    Value *object = path.list->items;

    for (const Place *place = source; place != NULL; place = place->onward)
    {
        if (place != source && !value_is_null(place->taken->edge))
            *object++ = place->taken->edge;
        *object++ = value_vertex(place->vertex);
    }

    bool more = stage_emit(search->stage, search->traverser, path);

    MemoryContextReset(search->scratch);
    return more;
}

static Place *
step_back_to(Place *place, Place *onward)
{
    place->on_path = true;
    place->onward = onward;
    place->taken = NULL;
    return place;
}

/* Edges of no length can close a cycle, so a path skips the places that it already has. */
static bool
emit_paths_to(ShortestPaths *search, Place *target)
{
    for (Place *place = step_back_to(target, NULL); place != NULL;)
    {
        CHECK_FOR_INTERRUPTS();
        if (place->arrivals == NULL && !emit_path(search, place))
            return false;
        place->taken = place->taken == NULL ? place->arrivals : place->taken->next;
        if (place->taken == NULL)
        {
            place->on_path = false;
            place = place->onward;
        }
        else if (!place->taken->from->on_path)
            place = step_back_to(place->taken->from, place);
    }
    return true;
}

static void
expand(ShortestPaths *search, Place *place)
{
    const ShortestPath *options = search->options;

    query_tick();
    search->current = place;
    if (search->heap != NULL || !is_too_far(options, value_int(place->distance.integer + 1)))
        neighbours_each(options->neighbours, place->vertex,
                        options->include_edges || search->heap != NULL, follow_edge, search);
    MemoryContextReset(search->scratch);
}

static bool
emit_if_target(ShortestPaths *search, Place *place)
{
    if (search->candidates != NULL)
    {
        if (set_find(search->candidates, value_vertex(place->vertex)) < 0)
            return true;
        search->unreached--;
    }

    bool wanted = targets_include(&search->options->targets, place->vertex);

    MemoryContextReset(search->scratch);
    return !wanted || emit_paths_to(search, place);
}

static bool
has_all_targets(const ShortestPaths *search)
{
    return search->candidates != NULL && search->unreached == 0;
}

/*
 * Takes all the places at the next distance. With edges of no length, their arrivals are complete
 * only once all are expanded. With hops, expanding waits in case no more paths are wanted.
 */
static bool
search_level(ShortestPaths *search, Place *nearest)
{
    Queue level = {0};

    for (Place *place = nearest; place != NULL; place = frontier_take(search, &nearest->distance))
    {
        queue_add(&level, place);
        if (search->heap != NULL)
            expand(search, place);
    }
    for (Place *place = level.first; place != NULL; place = place->next)
    {
        if (!emit_if_target(search, place))
            return false;
    }
    if (search->heap != NULL || has_all_targets(search))
        return true;
    for (Place *place = level.first; place != NULL; place = place->next)
        expand(search, place);
    return true;
}

static bool
shortest_path_push(Stage *stage, Traverser *traverser)
{
    ShortestPaths search = {stage, stage->state, traverser};
    bool more = true;

    algorithm_check_vertex(stage, traverser->value);
    search.memory =
        AllocSetContextCreate(CurrentMemoryContext, "shortest paths", ALLOCSET_DEFAULT_SIZES);
    search.scratch = AllocSetContextCreate(search.memory, "shortest path", ALLOCSET_DEFAULT_SIZES);

    MemoryContext outer = MemoryContextSwitchTo(search.memory);

    search.places = map_create(0);
    search.candidates = targets_candidates(&search.options->targets);
    search.unreached = search.candidates ? search.candidates->members.count : 0;
    if (search.options->distance != NULL || search.options->weight != NULL)
        search.heap = pairingheap_allocate(nearer_first, NULL);
    reach(&search, traverser->value.vertex, value_int(0));

    MemoryContextSwitchTo(search.scratch);
    for (Place *nearest;
         more && !has_all_targets(&search) && (nearest = frontier_take(&search, NULL)) != NULL;)
        more = search_level(&search, nearest);
    MemoryContextSwitchTo(outer);
    MemoryContextDelete(search.memory);
    return more;
}

const StepDef shortest_path_steps[] = {
    {"shortestPath", "", 0, "with", shortest_path_create, shortest_path_push},
    {NULL},
};
