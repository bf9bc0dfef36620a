/*
 * faces.c: traces the polygons that noded linework encloses.
 *
 * Edges that coincide cancel in pairs. Each edge that is left has the inside on one hand and the
 * outside on the other, so the faces of the graph alternate like the squares of a chessboard.
 */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "base/memory_limit.h"
#include "geometry/builder.h"
#include "geometry/tiles/linework.h"

#define NONE (-1)

/* One direction of an edge, with a face on its left. The other is at its number ^ 1. */
typedef struct HalfEdge
{
    int origin;
    int sibling; /* another from the same vertex */
    int next;    /* around the face */
    int cycle;
    bool is_cancelled;
} HalfEdge;

/* A closed walk along a face: around it if the area is positive, and otherwise around an island. */
typedef struct Cycle
{
    int start;
    bool is_island;
    Pixel leftmost;
    int face; /* the cycle around its face; NONE for the unbounded one */
    bool is_known, is_inside;
} Cycle;

typedef struct Ring
{
    int face;
    bool is_hole;
    int first, count; /* in Graph.corners */
} Ring;

typedef struct Graph
{
    Linework *linework;
    PixelSet vertices;
    int *first_out; /* by vertex */
    HalfEdge *halves;
    int half_count;
    int *half_of_edge; /* for each of the linework's edges, the half that points up */
    Cycle *cycles;
    int64 cycle_count, cycle_capacity;
    Ring *rings;
    int64 ring_count, ring_capacity;
    Pixel *corners;
    int corner_count;
} Graph;

static void *
allocate(int64 count, size_t size)
{
    return palloc_extended(count * size, MCXT_ALLOC_HUGE);
}

static inline Pixel
origin_of(const Graph *graph, int half)
{
    return graph->vertices.pixels[graph->halves[half].origin];
}

/* Adds the edge, or cancels or restores the one that is there. Returns its half from the first. */
static int
toggle_edge(Graph *graph, int from, int to)
{
    HalfEdge *halves = graph->halves;
    int half = graph->first_out[from];

    while (half != NONE && halves[half ^ 1].origin != to)
        half = halves[half].sibling;
    if (half != NONE)
    {
        halves[half].is_cancelled = halves[half ^ 1].is_cancelled = !halves[half].is_cancelled;
        return half;
    }
    half = graph->half_count;
    graph->half_count += 2;
    halves[half] = (HalfEdge){from, graph->first_out[from], NONE, NONE};
    halves[half + 1] = (HalfEdge){to, graph->first_out[to], NONE, NONE};
    graph->first_out[from] = half;
    graph->first_out[to] = half + 1;
    return half;
}

static void
add_edges(Graph *graph)
{
    const Edge *edges = graph->linework->edges;
    int64 count = graph->linework->edge_count;
    int to = NONE;

    hash_index_resize(&graph->vertices.index, CurrentMemoryContext,
                      pg_nextpower2_size_t(count + 1));
    graph->first_out = memset(allocate(count, sizeof(int)), NONE, count * sizeof(int));
    graph->halves = allocate(2 * count, sizeof(HalfEdge));
    graph->half_of_edge = allocate(count, sizeof(int));
    for (int i = 0; i < count; i++)
    {
        int from = i > 0 && pixels_equal(edges[i].from, edges[i - 1].to)
                       ? to
                       : pixel_set_add(&graph->vertices, edges[i].from);

        CHECK_FOR_INTERRUPTS();
        to = pixel_set_add(&graph->vertices, edges[i].to);
        graph->half_of_edge[i] = toggle_edge(graph, from, to) ^ (edges[i].from.y > edges[i].to.y);
    }
}

/* Anticlockwise from east, for two that leave one vertex. */
static int
compare_directions(const void *a, const void *b, void *graph)
{
    Pixel centre = origin_of(graph, *(const int *) a);
    Pixel p = origin_of(graph, *(const int *) a ^ 1);
    Pixel q = origin_of(graph, *(const int *) b ^ 1);
    bool p_is_below = p.y < centre.y || (p.y == centre.y && p.x < centre.x);
    bool q_is_below = q.y < centre.y || (q.y == centre.y && q.x < centre.x);
    int64 turn = pixel_turn(centre, p, q);

    return p_is_below != q_is_below ? p_is_below - q_is_below : (turn < 0) - (turn > 0);
}

/* What arrives at a vertex leaves it by the sharpest turn to the left. */
static void
link_halves(Graph *graph)
{
    int *out = allocate(graph->half_count / 2, sizeof(int));

    for (uint32 vertex = 0; vertex < graph->vertices.index.count; vertex++)
    {
        int count = 0;

        for (int half = graph->first_out[vertex]; half != NONE; half = graph->halves[half].sibling)
            if (!graph->halves[half].is_cancelled)
                out[count++] = half;
        if (count > 2)
            qsort_interruptible(out, count, sizeof(int), compare_directions, graph);
        for (int i = 0; i < count; i++)
            graph->halves[out[i] ^ 1].next = out[i > 0 ? i - 1 : count - 1];
    }
}

static void
trace_cycle(Graph *graph, int start)
{
    int number = (int) graph->cycle_count++;
    Pixel leftmost = origin_of(graph, start);
    uint64 area = 0; /* may wrap round on the way */

    CHECK_FOR_INTERRUPTS();
    for (int half = start; graph->halves[half].cycle == NONE; half = graph->halves[half].next)
    {
        Pixel from = origin_of(graph, half);

        graph->halves[half].cycle = number;
        area += (uint64) pixel_turn((Pixel){0, 0}, from, origin_of(graph, half ^ 1));
        if (from.x < leftmost.x)
            leftmost = from;
    }
    graph->cycles = array_grow(graph->cycles, &graph->cycle_capacity, number + 1, sizeof(Cycle));
    graph->cycles[number] = (Cycle){start, (int64) area < 0, leftmost, number};
}

/* For two halves that point up and do not cross: whether a is right of b where both are. */
static bool
is_right_of(const Graph *graph, int a, int b)
{
    if (origin_of(graph, a).y < origin_of(graph, b).y)
        return !is_right_of(graph, b, a);

    int64 turn = pixel_turn(origin_of(graph, b), origin_of(graph, b ^ 1), origin_of(graph, a));

    return (turn != 0 ? turn
                      : pixel_turn(origin_of(graph, b), origin_of(graph, b ^ 1),
                                   origin_of(graph, a ^ 1))) < 0;
}

/* The cycle that is met first on going left from just above a pixel, or NONE. */
static int
cycle_left_of(Graph *graph, Pixel pixel)
{
    Linework *linework = graph->linework;
    int nearest = NONE;
    int run;

    neighbours_find(&linework->runs, (Box){-INFINITY, pixel.y, pixel.x, pixel.y});
    while (neighbours_next(&linework->runs, &run))
        for (int edge = linework_run_start(linework, run); edge < linework->run_ends[run]; edge++)
        {
            Edge ends = linework->edges[edge];
            int half = graph->half_of_edge[edge];

            if ((ends.from.y <= pixel.y) != (ends.to.y <= pixel.y) &&
                !graph->halves[half].is_cancelled &&
                pixel_turn(origin_of(graph, half), origin_of(graph, half ^ 1), pixel) < 0 &&
                (nearest == NONE || is_right_of(graph, half, nearest)))
                nearest = half;
        }
    return nearest == NONE ? NONE : graph->halves[nearest ^ 1].cycle;
}

/* Spreads inside and outside from the cycle around an island to the faces of the island. */
static void
colour_island(Graph *graph, int island, int *pending)
{
    int count = 0;

    graph->cycles[island].is_known = true;
    for (pending[count++] = island; count > 0;)
    {
        const Cycle *cycle = &graph->cycles[pending[--count]];
        int half = cycle->start;

        do
        {
            int across = graph->halves[half ^ 1].cycle;

            if (!graph->cycles[across].is_known)
            {
                graph->cycles[across].is_known = true;
                graph->cycles[across].is_inside = !cycle->is_inside;
                pending[count++] = across;
            }
            half = graph->halves[half].next;
        } while (half != cycle->start);
    }
}

static int
compare_islands(const void *a, const void *b, void *cycles)
{
    return ((const Cycle *) cycles)[*(const int *) a].leftmost.x -
           ((const Cycle *) cycles)[*(const int *) b].leftmost.x;
}

/* From left to right, so that whatever lies left of an island is known before it. */
static void
colour_faces(Graph *graph)
{
    int *islands = allocate(graph->cycle_count, sizeof(int));
    int *pending = allocate(graph->cycle_count, sizeof(int));
    int count = 0;

    for (int i = 0; i < graph->cycle_count; i++)
        if (graph->cycles[i].is_island)
            islands[count++] = i;
    qsort_interruptible(islands, count, sizeof(int), compare_islands, graph->cycles);
    for (int i = 0; i < count; i++)
    {
        Cycle *island = &graph->cycles[islands[i]];
        int beside = i == 0 ? NONE : cycle_left_of(graph, island->leftmost);

        island->face = beside == NONE ? NONE : graph->cycles[beside].face;
        island->is_inside = beside != NONE && graph->cycles[beside].is_inside;
        colour_island(graph, islands[i], pending);
    }
}

/* Keeps the vertices at which the ring turns. */
static void
add_ring(Graph *graph, int face, const int *vertices, int count)
{
    const Pixel *pixels = graph->vertices.pixels;
    int first = graph->corner_count;
    uint64 area = 0;

    for (int i = 0; i < count; i++)
    {
        Pixel here = pixels[vertices[i]];
        Pixel after = pixels[vertices[i + 1 < count ? i + 1 : 0]];

        area += (uint64) pixel_turn((Pixel){0, 0}, here, after);
        if (pixel_turn(pixels[vertices[i > 0 ? i - 1 : count - 1]], here, after) != 0)
            graph->corners[graph->corner_count++] = here;
    }
    graph->rings =
        array_grow(graph->rings, &graph->ring_capacity, graph->ring_count + 1, sizeof(Ring));
    graph->rings[graph->ring_count++] =
        (Ring){face, (int64) area < 0, first, graph->corner_count - first};
}

/* A ring may not touch itself, so a cycle is cut wherever it comes back to a vertex. */
static void
find_rings(Graph *graph)
{
    int64 vertex_count = graph->vertices.index.count;
    int *path = allocate(vertex_count, sizeof(int));
    int *places = memset(allocate(vertex_count, sizeof(int)), 0, vertex_count * sizeof(int));

    graph->corners = allocate(graph->half_count / 2, sizeof(Pixel));
    for (int i = 0; i < graph->cycle_count; i++)
    {
        const Cycle *cycle = &graph->cycles[i];
        int length = 0;

        for (int half = cycle->start; cycle->is_inside; half = graph->halves[half].next)
        {
            int vertex = graph->halves[half].origin;
            int place = places[vertex];

            if (place < length && path[place] == vertex)
            {
                add_ring(graph, cycle->face, path + place, length - place);
                length = place;
                if (half == cycle->start)
                    break;
            }
            places[vertex] = length;
            path[length++] = vertex;
        }
    }
}

static int
compare_rings(const void *first, const void *second, void *unused)
{
    const Ring *a = first;
    const Ring *b = second;

    if (a->face != b->face)
        return a->face - b->face;
    return a->is_hole != b->is_hole ? a->is_hole - b->is_hole : a->first - b->first;
}

static Geometry *
build_polygons(Graph *graph, int32 srid)
{
    GeometryBuilder builder;

    qsort_interruptible(graph->rings, graph->ring_count, sizeof(Ring), compare_rings, NULL);
    builder_init(&builder, srid, AXES_XY);
    builder_open(&builder, GEOMETRY_MULTIPOLYGON);
    for (int i = 0; i < graph->ring_count; i++)
    {
        Ring ring = graph->rings[i];

        if (!ring.is_hole)
            builder_open(&builder, GEOMETRY_POLYGON);
        builder_open(&builder, GEOMETRY_RING);

        double *next = builder_extend(&builder, ring.count + 1);

        for (int j = 0; j <= ring.count; j++)
        {
            Pixel corner = graph->corners[ring.first + (j < ring.count ? j : 0)];

            *next++ = corner.x;
            *next++ = corner.y;
        }
        builder_close(&builder);
        if (i + 1 == graph->ring_count || !graph->rings[i + 1].is_hole)
            builder_close(&builder);
    }
    builder_close(&builder);
    return builder_finish(&builder);
}

Geometry *
linework_fill(Linework *linework, int32 srid)
{
    Graph graph = {linework};

    add_edges(&graph);
    link_halves(&graph);
    for (int half = 0; half < graph.half_count; half++)
        if (!graph.halves[half].is_cancelled && graph.halves[half].cycle == NONE)
            trace_cycle(&graph, half);
    colour_faces(&graph);
    find_rings(&graph);
    return build_polygons(&graph, srid);
}
