/*
 * matrix.c: the costs between many vertices, by one search from each of the fewer ends.
 *
 * When many searches remain, the part of the network that they are likely to need is contracted,
 * and they run on its core. One that would have to leave that part runs on the network instead.
 */
#include "graticule.h"

#include <math.h>

#include "utils/memutils.h"

#include "algorithms/contraction.h"
#include "algorithms/search.h"
#include "base/settings.h"

/* Contracting costs about as much as this many searches. */
#define SEARCHES_FOR_A_CORE 12

typedef struct Matrix
{
    CostSearch search;
    const List *starts;
    const List *ends;
    IdSet end_set;
    double *costs; /* from one start, by the place in ends */

    /* The core has every way from a start that costs no more than radius. */
    MemoryContext core_memory;
    double radius;    /* negative while there is none */
    CoreNetwork core; /* whose first vertices are the ends */
    double *core_costs;
} Matrix;

static List *
without_repeats(const List *numbers)
{
    IdSet listed = id_set_make(CurrentMemoryContext);
    List *distinct = NIL;
    ListCell *cell;

    foreach (cell, numbers)
        if (id_set_add(&listed, lfirst_int(cell)))
            distinct = lappend_int(distinct, lfirst_int(cell));
    return distinct;
}

/* Returns how far it had to go. */
static double
search_network(Matrix *matrix, uint32 start)
{
    CostSearch *search = &matrix->search;
    uint32 last = start;
    ListCell *cell;

    search_restart(search);
    search_add_start(search, start);
    for (uint32 left = list_length(matrix->ends), vertex;
         left > 0 && search_next(search, INFINITY, &vertex); last = vertex)
        left -= id_set_contains(&matrix->end_set, vertex);
    foreach (cell, matrix->ends)
    {
        const Visit *found = search_visit(search, lfirst_int(cell));

        matrix->costs[foreach_current_index(cell)] = found == NULL ? INFINITY : found->cost;
    }
    return search_visit(search, last)->cost;
}

/* False if an end may lie beyond the core. */
static bool
search_core(Matrix *matrix, uint32 start)
{
    const ArcLists *arcs = &matrix->core.arcs;
    CostQueue *queue = &matrix->search.queue;
    double *costs = matrix->core_costs;
    int left = list_length(matrix->ends);

    for (uint32 vertex = 0; vertex < matrix->core.count; vertex++)
        costs[vertex] = INFINITY;
    costs[start] = 0;
    queue->count = 0;
    queue_push(queue, 0, start);
    while (left > 0 && queue->count > 0 && queue->items[0].cost <= matrix->radius)
    {
        Queued next = queue_pop(queue);

        CHECK_FOR_INTERRUPTS();
        if (next.cost > costs[next.vertex])
            continue;
        left -= next.vertex < (uint32) list_length(matrix->ends);
        for (uint32 arc = arcs->starts[next.vertex]; arc < arcs->starts[next.vertex + 1]; arc++)
        {
            double cost = next.cost + arcs->weights[arc];

            if (cost < costs[arcs->ends[arc]])
                queue_push(queue, costs[arcs->ends[arc]] = cost, arcs->ends[arc]);
        }
    }
    memcpy(matrix->costs, costs, list_length(matrix->ends) * sizeof(double));
    return left == 0 || isinf(matrix->radius);
}

static uint32
place_in(IdMap *region, uint32 vertex)
{
    int64 *place = id_map_enter(region, vertex);

    if (*place == 0)
        *place = region->count;
    return *place - 1;
}

/*
 * The ends, the starts, and then the other vertices within radius of a start, in an order that
 * does not depend on what earlier calls have read.
 */
static void
find_region(Matrix *matrix, IdMap *region, IdSet *kept)
{
    CostSearch *search = &matrix->search;
    uint32 vertex;
    ListCell *cell;

    foreach (cell, matrix->ends)
        id_set_add(kept, place_in(region, lfirst_int(cell)));
    search_restart(search);
    foreach (cell, matrix->starts)
    {
        id_set_add(kept, place_in(region, lfirst_int(cell)));
        search_add_start(search, lfirst_int(cell));
    }
    while (search_next(search, matrix->radius, &vertex))
        (void) place_in(region, vertex);
    if (!search_settle(search, INFINITY, &vertex))
        matrix->radius = INFINITY;
}

/* Returns the core's numbers of the starts. */
static uint32 *
make_core(Matrix *matrix, double radius)
{
    Network *network = matrix->search.network;
    IdMap region = {matrix->core_memory};
    IdSet kept = id_set_make(matrix->core_memory);
    ListCell *cell;

    MemoryContextReset(matrix->core_memory);
    matrix->radius = radius;
    find_region(matrix, &region, &kept);

    MemoryContext caller = MemoryContextSwitchTo(matrix->core_memory);
    Contraction *contraction = contraction_create(region.count);
    uint32 *starts = array_of(list_length(matrix->starts), sizeof(uint32));

    for (uint32 from = 0; from < region.count; from++)
    {
        ArcSpan span = network_arcs(network, region.entries[from].term, matrix->search.heading);

        CHECK_FOR_INTERRUPTS();
        for (uint32 arc = span.first; arc < span.end; arc++)
        {
            int64 place = id_map_get(&region, network->arcs[arc].end);

            if (place != 0)
                contraction_add_arc(contraction, from, place - 1, network->arcs[arc].cost);
        }
    }
    matrix->core = contract(contraction, &kept);
    matrix->core_costs = array_of(matrix->core.count, sizeof(double));
    foreach (cell, matrix->starts)
        starts[foreach_current_index(cell)] =
            matrix->core.numbers[place_in(&region, lfirst_int(cell))];
    MemoryContextSwitchTo(caller);
    return starts;
}

static void
visit_costs(const Matrix *matrix, uint32 start, CostVisitor visit, void *context)
{
    const CostSearch *search = &matrix->search;
    ListCell *cell;

    foreach (cell, matrix->ends)
    {
        TermId pair[] = {network_vertex(search->network, start),
                         network_vertex(search->network, lfirst_int(cell))};
        double cost = matrix->costs[foreach_current_index(cell)];

        if (isfinite(cost))
            visit(context, pair[search->heading], pair[!search->heading], cost);
    }
}

void
cost_matrix(Network *network, const List *sources, const List *targets, CostVisitor visit,
            void *context)
{
    const List *lists[] = {without_repeats(sources), without_repeats(targets)};
    Heading heading = list_length(lists[0]) <= list_length(lists[1]) ? FORWARD : BACKWARD;
    Matrix matrix = {
        {network, heading},
        lists[heading],
        lists[!heading],
        id_set_make(CurrentMemoryContext),
        array_of(list_length(lists[!heading]), sizeof(double)),
        AllocSetContextCreate(CurrentMemoryContext, "core network", ALLOCSET_DEFAULT_SIZES),
        .radius = -1,
    };
    const uint32 *core_starts = NULL;
    ListCell *cell;

    foreach (cell, matrix.ends)
        id_set_add(&matrix.end_set, lfirst_int(cell));
    foreach (cell, matrix.starts)
    {
        int done = foreach_current_index(cell);

        if (core_starts == NULL || !search_core(&matrix, core_starts[done]))
        {
            double radius = search_network(&matrix, lfirst_int(cell));

            if (setting_optimize && radius > matrix.radius &&
                list_length(matrix.starts) - done > SEARCHES_FOR_A_CORE)
                core_starts = make_core(&matrix, 2 * radius);
        }
        visit_costs(&matrix, lfirst_int(cell), visit, context);
    }
    MemoryContextDelete(matrix.core_memory);
}
