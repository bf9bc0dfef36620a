/* betweenness.c: Brandes' method, which shares out each source's shortest paths from the far end.
 */
#include "graticule.h"

#include <math.h>

#include "algorithms/analytics.h"
#include "algorithms/queue.h"

/* Sums of weights that differ by less are one length, as 0.1 + 0.2 and 0.3 should be. */
#define TOLERANCE 1e-10

/* 2^32 over the golden ratio, whose multiples fall into no period that ids might have. */
#define GOLDEN_STEP 2654435769U

typedef struct Paths
{
    double length; /* INFINITY if there is none */
    double count;  /* and on the way back, what each of them passes on */
} Paths;

typedef struct Brandes
{
    const ArcLists *out;
    Paths *paths;
    uint32 *order;
    uint32 reached;
    CostQueue queue;
} Brandes;

static inline bool
is_shortest(double length, double shortest)
{
    return fabs(length - shortest) <= TOLERANCE * length;
}

static void
search_by_hops(Brandes *search, uint32 source)
{
    const ArcLists *out = search->out;

    search->order[search->reached++] = source;
    for (uint32 next = 0; next < search->reached; next++)
    {
        uint32 vertex = search->order[next];
        Paths from = search->paths[vertex];

        CHECK_FOR_INTERRUPTS();
        for (uint32 arc = out->starts[vertex]; arc < out->starts[vertex + 1]; arc++)
        {
            Paths *to = &search->paths[out->ends[arc]];

            if (isinf(to->length))
            {
                *to = (Paths){from.length + 1, from.count};
                search->order[search->reached++] = out->ends[arc];
            }
            else if (to->length == from.length + 1)
                to->count += from.count;
        }
    }
}

static void
search_by_weight(Brandes *search, uint32 source)
{
    const ArcLists *out = search->out;

    for (queue_push(&search->queue, 0, source); search->queue.count > 0;)
    {
        Queued next = queue_pop(&search->queue);
        Paths from = search->paths[next.vertex];

        CHECK_FOR_INTERRUPTS();
        if (next.cost > from.length)
            continue;
        search->order[search->reached++] = next.vertex;
        for (uint32 arc = out->starts[next.vertex]; arc < out->starts[next.vertex + 1]; arc++)
        {
            Paths *to = &search->paths[out->ends[arc]];
            double length = from.length + out->weights[arc];

            if (is_shortest(length, to->length))
                to->count += to->length > from.length ? from.count : 0;
            else if (length < to->length)
            {
                *to = (Paths){length, from.count};
                queue_push(&search->queue, length, out->ends[arc]);
            }
        }
    }
}

static void
share_out(Brandes *search, double *scores, double scale)
{
    const ArcLists *out = search->out;

    for (uint32 i = search->reached - 1; i > 0; i--)
    {
        uint32 vertex = search->order[i];
        Paths *own = &search->paths[vertex];
        double beyond = 0;

        CHECK_FOR_INTERRUPTS();
        for (uint32 arc = out->starts[vertex]; arc < out->starts[vertex + 1]; arc++)
        {
            const Paths *to = &search->paths[out->ends[arc]];

            if (to->length > own->length &&
                is_shortest(own->length + arc_weight(out, arc), to->length))
                beyond += to->count;
        }
        if (isinf(own->count))
            fail(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE,
                 "two vertices have too many shortest paths to count");
        scores[vertex] += scale * beyond * own->count;
        own->count = beyond + 1 / own->count;
    }
    while (search->reached > 0)
        search->paths[search->order[--search->reached]].length = INFINITY;
}

/* A sample has one source from each of as many equal runs of vertices, and it stands for its run.
 */
double *
betweenness(const Digraph *digraph, int64 samples)
{
    uint32 count = digraph->count;
    double *scores = array_of(count, sizeof(double));
    Brandes search = {&digraph->out, array_of(count, sizeof(Paths)),
                      array_of(count, sizeof(uint32))};
    int64 wanted = Min(samples, count);

    for (uint32 arc = 0; digraph->out.weights != NULL && arc < digraph->out.starts[count]; arc++)
        if (digraph->out.weights[arc] == 0)
            fail(ERRCODE_DATA_EXCEPTION, "betweenness needs weights above 0, and an edge has 0");
    for (uint32 vertex = 0; vertex < count; vertex++)
        search.paths[vertex].length = INFINITY;
    for (int64 run = 0; run < wanted; run++)
    {
        uint64 first = run * count / wanted;
        uint64 length = (run + 1) * count / wanted - first;
        uint32 source = first + ((uint32) ((run + 1) * GOLDEN_STEP) * length >> 32);

        search.paths[source] = (Paths){0, 1};
        (digraph->out.weights == NULL ? search_by_hops : search_by_weight)(&search, source);
        share_out(&search, scores, (double) length);
    }
    return scores;
}
