/*
 * crossings.c: the area that polygons share, and the length of the lines inside them.
 *
 * By Green's theorem, an area is a sum along its outline, and the outline of what two operands
 * share is the part of each one's rings that is inside the other. A path is inside from its start
 * or not, and each crossing adds or takes away the rest of it. So the crossings need no order.
 */
#include "graticule.h"

#include "geometry/box_tree.h"
#include "geometry/overlay/crossings.h"
#include "geometry/relate/planar.h"

/* Which operand a point belongs to. The second is moved by (e, e²), for an infinitely small e. */
#define STILL (-1)
#define MOVED 1

typedef struct CrossingSearch
{
    PairSearch pairs;
    void (*visit)(const Crossing *crossing, void *state);
    void *state;
} CrossingSearch;

/* Running totals along the paths of an operand. */
typedef struct Totals
{
    Points points;
    double *rest; /* for each point, the area or length from there to the end of its path */
    int8 *inward; /* for each point, 1 if the interior is on the left of its ring, or -1 */
    double whole;
} Totals;

typedef struct Tally
{
    bool of_lines;
    double origin; /* an x near the crossings, since products of far coordinates lose digits */
    Totals first, second;
    double shared;
    double linework;
} Tally;

/* As orientation, for a point of one operand and a segment of the other, but never 0. */
static inline int
side_of(const double *from, const double *to, const double *point, int motion)
{
    int side = orientation(from, to, point);

    if (likely(side != 0))
        return side;
    if (to[1] != from[1])
        return to[1] > from[1] ? -motion : motion;
    return to[0] > from[0] ? motion : -motion;
}

/* Where the segments are nearly parallel this may be far off, but is still close to both lines. */
static double
crossing_fraction(const double *a, const double *b, const double *c, const double *d)
{
    double before = fabs((d[0] - c[0]) * (a[1] - c[1]) - (d[1] - c[1]) * (a[0] - c[0]));
    double after = fabs((d[0] - c[0]) * (b[1] - c[1]) - (d[1] - c[1]) * (b[0] - c[0]));

    return before > 0 ? before / (before + after) : 0;
}

static void
cross_segments(const CrossingSearch *search, const double *a, const double *b, const double *c,
               const double *d)
{
    int turn = side_of(c, d, b, STILL);

    if (side_of(c, d, a, STILL) != turn && side_of(a, b, c, MOVED) != side_of(a, b, d, MOVED))
        search->visit(&(Crossing){a, b, crossing_fraction(a, b, c, d), c, d, turn}, search->state);
}

/* The starts of the segments of a run whose boxes meet a box. Returns their count. */
static inline int
select_segments(Points run, Box box, const double **starts)
{
    int stride = axes_count(run.axes);
    const double *last = points_at(run, run.count - 1);
    int count = 0;

    for (const double *from = run.ordinates; from < last; from += stride)
        if (segment_nears_box(from, from + stride, box))
            starts[count++] = from;
    return count;
}

static void
cross_runs(PairSearch *pairs, Points a, Points b)
{
    const double *of_a[MIN_INDEXED_POINTS], *of_b[MIN_INDEXED_POINTS];
    int stride_a = axes_count(a.axes), stride_b = axes_count(b.axes);
    int count_b = select_segments(b, pairs->around_a, of_b);
    Box around_b = EMPTY_BOX;

    if (count_b == 0)
        return;
    for (int j = 0; j < count_b; j++)
        around_b = box_union(around_b, box_of_segment(of_b[j], of_b[j] + stride_b));
    for (int i = select_segments(a, around_b, of_a) - 1; i >= 0; i--)
    {
        Box box = box_of_segment(of_a[i], of_a[i] + stride_a);

        for (int j = 0; j < count_b; j++)
            if (segment_nears_box(of_b[j], of_b[j] + stride_b, box))
                cross_segments((CrossingSearch *) pairs, of_a[i], of_a[i] + stride_a, of_b[j],
                               of_b[j] + stride_b);
    }
}

void
find_crossings(const Geometry *geometry, const Geometry *polygons,
               void (*visit)(const Crossing *crossing, void *state), void *state)
{
    CrossingSearch search = {{0, cross_runs}, visit, state};

    search_pairs(&search.pairs, geometry, polygons);
}

static bool
is_above(const double *vertex, const double *point, int motion)
{
    return motion == MOVED ? vertex[1] > point[1] : vertex[1] >= point[1];
}

/* Whether a ray from a point of the other operand crosses a shape's rings an odd number of times.
 */
static bool
encloses(Shape shape, const double *point, int motion)
{
    bool is_odd = false;
    BoxSearch search;
    Points run;
    int part;

    if (!type_has_points(shape.type))
    {
        for (box_search_begin(&search, shape, box_of_point(point));
             box_search_next_part(&search, &part);)
            is_odd ^= encloses(shape_part(shape, part), point, motion);
        return is_odd;
    }
    box_search_begin(&search, shape, (Box){point[0], point[1], INFINITY, point[1]});
    while (box_search_next_run(&search, &run))
        for (int i = 1; i < run.count; i++)
        {
            const double *from = points_at(run, i - 1), *to = points_at(run, i);
            bool rises = is_above(to, point, motion);

            if (is_above(from, point, motion) != rises)
                is_odd ^= (side_of(from, to, point, motion) > 0) == rises;
        }
    return is_odd;
}

/* A segment's length, or the signed area between it and the vertical through the origin. */
static inline double
segment_share(bool is_line, double origin, const double *from, const double *to)
{
    double dx = to[0] - from[0];
    double dy = to[1] - from[1];

    return is_line ? sqrt(dx * dx + dy * dy) : (from[0] - origin + dx / 2) * dy;
}

/* Judged at the top corner, which is exact, and which holds for a pruned ring too. */
static int
ring_orientation(Points ring, int top)
{
    const double *corner = points_at(ring, top);
    const double *neighbours[2];
    int corners = ring.count - 1;

    for (int side = 0; side < 2; side++)
        for (int step = 1; step <= corners; step++)
        {
            neighbours[side] = points_at(ring, (top + (side ? step : corners - step)) % corners);
            if (neighbours[side][0] != corner[0] || neighbours[side][1] != corner[1])
                break;
        }
    return orientation(neighbours[0], corner, neighbours[1]) < 0 ? -1 : 1;
}

/* Fills in rest for a path, adds to length, and returns the number of its highest point. */
static pg_attribute_always_inline int
total_segments(bool is_line, double origin, Points path, double *rest, double *length)
{
    int stride = axes_count(path.axes);
    const double *last = points_at(path, path.count - 1);
    const double *top = last;
    double later[] = {last[0], last[1]};
    double total = 0, height = last[1], walked = 0;

    rest[path.count - 1] = 0;
    for (ssize_t i = path.count - 2; i >= 0; i--)
    {
        const double *from = path.ordinates + i * stride;
        double point[] = {from[0], from[1]};

        total += segment_share(is_line, origin, point, later);
        walked += fabs(later[0] - point[0]) + fabs(later[1] - point[1]);
        if (unlikely(point[1] >= height) && (point[1] > height || point[0] > top[0]))
        {
            top = from;
            height = point[1];
        }
        memcpy(later, point, sizeof later);
        rest[i] = total;
    }
    *length += walked;
    return (int) (top - path.ordinates) / stride;
}

/* Fills in the totals of a path, and returns its own, which for a hole is negative. */
static double
total_path(Tally *tally, Totals *totals, Shape path, bool is_hole)
{
    Points points = shape_points(path);
    double *rest = totals->rest + path.first;
    int inward = is_hole ? -1 : 1;

    if (path.type == GEOMETRY_RING)
        inward *= ring_orientation(
            points, total_segments(false, tally->origin, points, rest, &tally->linework));
    else
        total_segments(true, 0, points, rest, &tally->linework);
    memset(totals->inward + path.first, inward, path.count);
    return inward * rest[0];
}

/* other is NULL where it is lines, which have no inside. */
static void
total_shape(Tally *tally, Totals *totals, Shape shape, bool is_hole, const Geometry *other)
{
    CHECK_FOR_INTERRUPTS();
    if (!type_has_points(shape.type))
    {
        for (int i = 0; i < shape.count; i++)
            total_shape(tally, totals, shape_part(shape, i),
                        shape.type == GEOMETRY_POLYGON && i > 0, other);
        return;
    }
    if (shape.count == 0)
        return;

    const double *start = shape_points(shape).ordinates;
    double total = total_path(tally, totals, shape, is_hole);

    totals->whole += total;
    if (other != NULL && box_covers(geometry_box(other), box_of_point(start)) &&
        encloses(geometry_shape(other), start, totals == &tally->first ? STILL : MOVED))
        tally->shared += total;
}

static void
total_operand(Tally *tally, Totals *totals, const Geometry *geometry, const Geometry *other)
{
    size_t count = geometry_points(geometry).count;

    totals->points = geometry_points(geometry);
    totals->rest = palloc(count * (sizeof(double) + sizeof(int8)));
    totals->inward = (int8 *) (totals->rest + count);
    total_shape(tally, totals, geometry_shape(geometry), false, other);
}

static int
point_index(const Totals *totals, const double *point)
{
    return (int) (point - totals->points.ordinates) / axes_count(totals->points.axes);
}

/* Where one outline enters the other operand, the other's outline leaves this one. */
static void
add_crossing(const Crossing *crossing, void *state)
{
    Tally *tally = state;
    const double *from = crossing->from, *to = crossing->to;
    double place[] = {from[0] + crossing->along * (to[0] - from[0]),
                      from[1] + crossing->along * (to[1] - from[1])};
    int first = point_index(&tally->first, to);
    int second = point_index(&tally->second, crossing->ring_to);
    double change =
        segment_share(tally->of_lines, tally->origin, place, to) + tally->first.rest[first];

    if (!tally->of_lines)
        change -= segment_share(false, tally->origin, place, crossing->ring_to) +
                  tally->second.rest[second];
    tally->shared +=
        crossing->turn * tally->first.inward[first] * tally->second.inward[second] * change;
}

Measures
measure_overlap(const Geometry *geometry, const Geometry *polygons)
{
    bool of_lines = shape_dimension(geometry_shape(geometry)) == 1;
    Tally tally = {of_lines, Max(geometry_box(geometry).xmin, geometry_box(polygons).xmin)};

    total_operand(&tally, &tally.second, polygons, of_lines ? NULL : geometry);
    total_operand(&tally, &tally.first, geometry, polygons);
    find_crossings(geometry, polygons, add_crossing, &tally);
    pfree(tally.first.rest);
    pfree(tally.second.rest);
    return (Measures){tally.first.whole, tally.second.whole, tally.shared, tally.linework};
}
