/*
 * linework.c: nodes rings by snap rounding.
 *
 * A pixel is hot if it has a vertex or a crossing, and an edge is led through the centre of every
 * hot pixel that it passes. That moves no edge over a vertex, so it makes no new crossing.
 */
#include "graticule.h"

#include "common/hashfn.h"

#include "base/memory_limit.h"
#include "geometry/functions/arguments.h"
#include "geometry/tiles/linework.h"

#define RUN_EDGES 8

/* A hot pixel that an edge passes. */
typedef struct Stop
{
    int edge;
    bool is_on_edge;
    int64 along;
    Pixel pixel;
} Stop;

typedef struct Noder
{
    Linework *linework;
    Stop *stops;
    int64 stop_count, stop_capacity;
    PixelSet crossings;
} Noder;

#define ST_SORT sort_stops
#define ST_ELEMENT_TYPE Stop
#define ST_COMPARE(a, b)                                                                           \
    ((a)->edge != (b)->edge ? (a)->edge - (b)->edge                                                \
                            : ((a)->along > (b)->along) - ((a)->along < (b)->along))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static bool
is_pixel(const void *pixels, uint32 position, const void *pixel)
{
    return pixels_equal(((const Pixel *) pixels)[position], *(const Pixel *) pixel);
}

int
pixel_set_add(PixelSet *set, Pixel pixel)
{
    uint32 hash = murmurhash32((uint32) pixel.x * 0x9E3779B1U + (uint32) pixel.y);

    if (hash_index_is_full(&set->index))
        hash_index_grow(&set->index, CurrentMemoryContext);

    HashSlot *slot = hash_index_slot(&set->index, hash, is_pixel, set->pixels, &pixel);
    uint32 count = set->index.count;

    if (slot->number == 0)
    {
        if (count == set->capacity)
            set->pixels = array_grow(set->pixels, &set->capacity, count + 1, sizeof(Pixel));
        set->pixels[count] = pixel;
        hash_index_fill(&set->index, slot, hash, count);
    }
    return (int) slot->number - 1;
}

static inline Pixel
pixel_of(const double *point)
{
    return (Pixel){(int32) rint(point[0]), (int32) rint(point[1])};
}

void
linework_add_ring(Linework *linework, Points ring)
{
    int64 first = linework->edge_count;

    if (ring.count < 3)
        return;
    linework->edges =
        array_grow(linework->edges, &linework->edge_capacity, first + ring.count, sizeof(Edge));
    linework->run_ends = array_grow(linework->run_ends, &linework->run_capacity,
                                    linework->run_count + ring.count / RUN_EDGES + 1, sizeof(int));

    Pixel from = pixel_of(points_at(ring, ring.count - 1));

    for (int i = 0; i < ring.count; i++)
    {
        Pixel to = pixel_of(points_at(ring, i));

        if (!pixels_equal(from, to))
            linework->edges[linework->edge_count++] = (Edge){from, to};
        from = to;
    }
    for (int64 start = first; start < linework->edge_count; start += RUN_EDGES)
        linework->run_ends[linework->run_count++] =
            (int) Min(start + RUN_EDGES, linework->edge_count);
}

static inline Box
edge_box(Edge edge)
{
    return (Box){Min(edge.from.x, edge.to.x), Min(edge.from.y, edge.to.y),
                 Max(edge.from.x, edge.to.x), Max(edge.from.y, edge.to.y)};
}

static inline bool
spans_meet(int32 a, int32 b, int32 c, int32 d)
{
    return (Min(a, b) <= Max(c, d)) & (Min(c, d) <= Max(a, b));
}

static inline bool
edge_boxes_meet(Edge a, Edge b)
{
    return spans_meet(a.from.x, a.to.x, b.from.x, b.to.x) &&
           spans_meet(a.from.y, a.to.y, b.from.y, b.to.y);
}

/* Notes a stop if the edge passes the pixel. Of its corners, a pixel has only the least. */
static inline void
try_stop(Noder *noder, int number, Pixel pixel)
{
    Edge edge = noder->linework->edges[number];

    if (!edge_boxes_meet(edge, (Edge){pixel, pixel}) || pixels_equal(pixel, edge.from) ||
        pixels_equal(pixel, edge.to))
        return;

    int64 dx = edge.to.x - edge.from.x;
    int64 dy = edge.to.y - edge.from.y;
    int64 offset = 2 * pixel_turn(edge.from, edge.to, pixel);

    if (llabs(offset) >= llabs(dx) + llabs(dy) && offset != dx - dy)
        return;
    check_generated_points((double) noder->stop_count);
    noder->stops =
        array_grow(noder->stops, &noder->stop_capacity, noder->stop_count + 1, sizeof(Stop));
    noder->stops[noder->stop_count++] = (Stop){
        number, offset == 0, dx * (pixel.x - edge.from.x) + dy * (pixel.y - edge.from.y), pixel};
}

/* The whole number nearest to a share of the way between two others, halves going up. */
static int32
round_between(int32 from, int32 to, int64 part, int64 whole)
{
    __int128 dividend = (__int128) 2 * part * (to - from) + whole;
    __int128 divisor = (__int128) 2 * whole;

    return from + (int32) (dividend / divisor - (dividend % divisor < 0));
}

static inline bool
have_opposite_signs(int64 a, int64 b)
{
    return (a ^ b) < 0 && a != 0 && b != 0;
}

/* Every vertex starts an edge, so the ends of these two get their turn in other pairs. */
static inline void
compare_edges(Noder *noder, int first, int second)
{
    Edge a = noder->linework->edges[first];
    Edge b = noder->linework->edges[second];
    int64 before = pixel_turn(b.from, b.to, a.from);
    int64 after = pixel_turn(b.from, b.to, a.to);

    try_stop(noder, first, b.from);
    try_stop(noder, second, a.from);
    if (!have_opposite_signs(before, after) ||
        !have_opposite_signs(pixel_turn(a.from, a.to, b.from), pixel_turn(a.from, a.to, b.to)))
        return;

    int64 whole = llabs(before) + llabs(after);

    check_generated_points(noder->crossings.index.count);
    pixel_set_add(&noder->crossings,
                  (Pixel){round_between(a.from.x, a.to.x, llabs(before), whole),
                          round_between(a.from.y, a.to.y, llabs(before), whole)});
}

static void
compare_runs(Noder *noder, int run, int later)
{
    const Linework *linework = noder->linework;
    int later_start = linework_run_start(linework, later);

    for (int i = linework_run_start(linework, run); i < linework->run_ends[run]; i++)
    {
        Edge edge = linework->edges[i];

        if (run != later && !box_intersects(edge_box(edge), linework->runs.boxes[later]))
            continue;
        for (int j = Max(later_start, i + 1); j < linework->run_ends[later]; j++)
            if (edge_boxes_meet(edge, linework->edges[j]))
                compare_edges(noder, i, j);
    }
}

static void
index_runs(Linework *linework)
{
    Box *boxes = palloc(linework->run_count * sizeof(Box));

    for (int run = 0, edge = 0; run < linework->run_count; run++)
        for (boxes[run] = EMPTY_BOX; edge < linework->run_ends[run]; edge++)
            boxes[run] = box_union(boxes[run], edge_box(linework->edges[edge]));
    neighbours_init(&linework->runs, boxes, (int) linework->run_count);
}

static void
find_stops(Noder *noder)
{
    Linework *linework = noder->linework;
    Neighbours *runs = &linework->runs;
    int other;

    for (int run = 0; run < linework->run_count; run++)
        for (neighbours_find(runs, runs->boxes[run]); neighbours_next(runs, &other);)
            if (other >= run)
                compare_runs(noder, run, other);
    for (uint32 i = 0; i < noder->crossings.index.count; i++)
    {
        Pixel pixel = noder->crossings.pixels[i];

        for (neighbours_find(runs, edge_box((Edge){pixel, pixel})); neighbours_next(runs, &other);)
            for (int edge = linework_run_start(linework, other); edge < linework->run_ends[other];
                 edge++)
                try_stop(noder, edge, pixel);
    }
}

/* A stop lies in the box of its edge, so the boxes of the runs stay right. */
static void
split_edges(const Noder *noder)
{
    Linework *linework = noder->linework;
    Edge *pieces =
        palloc_extended((linework->edge_count + noder->stop_count) * sizeof(Edge), MCXT_ALLOC_HUGE);
    bool must_bend = noder->crossings.index.count > 0;
    int count = 0;

    for (int run = 0, edge = 0, next = 0; run < linework->run_count; run++)
    {
        for (; edge < linework->run_ends[run]; edge++)
        {
            Edge rest = linework->edges[edge];

            for (; next < noder->stop_count && noder->stops[next].edge == edge; next++)
            {
                const Stop *stop = &noder->stops[next];

                if ((must_bend || stop->is_on_edge) && !pixels_equal(stop->pixel, rest.from))
                {
                    pieces[count++] = (Edge){rest.from, stop->pixel};
                    rest.from = stop->pixel;
                }
            }
            pieces[count++] = rest;
        }
        linework->run_ends[run] = count;
    }
    linework->edges = pieces;
    linework->edge_count = linework->edge_capacity = count;
}

void
linework_node(Linework *linework)
{
    Noder noder = {linework};

    index_runs(linework);
    find_stops(&noder);
    if (noder.stop_count == 0)
        return;
    sort_stops(noder.stops, noder.stop_count);
    split_edges(&noder);
}
