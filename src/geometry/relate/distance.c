/* distance.c: planar distance and area. */
#include "graticule.h"

#include <float.h>

#include "port/pg_bitutils.h"

#include "geometry/operand.h"
#include "geometry/operations.h"
#include "geometry/relate/planar.h"
#include "geometry/curves/linearize.h"
#include "geometry/curves/nearest.h"

/* Distances to boxes and to segments round differently, and no tie may be cut off by that. */
#define REACH_SLACK (1 + 1e-9)

typedef struct NearestSearch
{
    PairSearch pairs;
    Nearest best;
    const double *best_a, *best_b; /* the segments, so that the first of a tie wins */
    double enough;                 /* a distance at which to stop looking */
} NearestSearch;

static void
offer(NearestSearch *search, const double *on_a, const double *on_b, const double *segment_a,
      const double *segment_b)
{
    double dx = on_a[0] - on_b[0];
    double dy = on_a[1] - on_b[1];
    double distance = sqrt(dx * dx + dy * dy);
    bool is_earlier = search->best_a == NULL || segment_a < search->best_a ||
                      (segment_a == search->best_a && segment_b < search->best_b);

    if (!(distance < search->best.distance || (distance == search->best.distance && is_earlier)))
        return;
    search->best = (Nearest){distance, {on_a[0], on_a[1]}, {on_b[0], on_b[1]}};
    search->best_a = segment_a;
    search->best_b = segment_b;
    search->pairs.reach_squared =
        distance <= search->enough
            ? -1
            : Min(search->pairs.reach_squared, distance * distance * REACH_SLACK);
}

/* The point of a segment that is nearest to another; it may be put in room. */
static const double *
project(const double *point, const double *from, const double *to, double *room)
{
    double dx = to[0] - from[0];
    double dy = to[1] - from[1];
    double along = ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy);

    if (!(along > 0))
        return from;
    if (along >= 1)
        return to;

    /* As PostGIS has it, a point is on the segment if rounded products say that it is. */
    if ((from[1] - point[1]) * dx == (from[0] - point[0]) * dy)
        return point;
    room[0] = from[0] + along * dx;
    room[1] = from[1] + along * dy;
    return room;
}

const double *
segments_meeting_point(const double *a, const double *b, const double *c, const double *d,
                       double *room)
{
    const double *ends[] = {a, b, c, d};

    for (int i = 0; i < 4; i++)
        if (segments_meet(ends[i], ends[i], i < 2 ? c : a, i < 2 ? d : b))
            return ends[i];

    double along = ((a[1] - c[1]) * (d[0] - c[0]) - (a[0] - c[0]) * (d[1] - c[1])) /
                   ((b[0] - a[0]) * (d[1] - c[1]) - (b[1] - a[1]) * (d[0] - c[0]));

    along = fmin(fmax(along, 0), 1);
    room[0] = a[0] + along * (b[0] - a[0]);
    room[1] = a[1] + along * (b[1] - a[1]);
    return room;
}

static void
compare_segments(NearestSearch *search, const double *a, const double *b, const double *c,
                 const double *d)
{
    double room[2];

    if (segments_meet(a, b, c, d))
    {
        const double *shared = segments_meeting_point(a, b, c, d, room);

        offer(search, shared, shared, a, c);
        return;
    }
    if (a == b || c != d)
        offer(search, a, project(a, c, d, room), a, c);
    if (a != b && c != d)
        offer(search, b, project(b, c, d, room), a, c);
    if (a != b)
        offer(search, project(c, a, b, room), c, a, c);
    if (a != b && c != d)
        offer(search, project(d, a, b, room), d, a, c);
}

/* The vertices bound the distance, which spares most of the segments a closer look. */
static void
compare_point_with_run(PairSearch *pairs, const double *point, Points run, bool point_is_a)
{
    Box at = box_of_point(point);
    double reach_squared = pairs->reach_squared;

    for (int i = 0; i < run.count; i++)
    {
        const double *vertex = points_at(run, i);
        double dx = vertex[0] - point[0], dy = vertex[1] - point[1];

        reach_squared = Min((dx * dx + dy * dy) * REACH_SLACK + DBL_MIN, reach_squared);
    }

    Box reach = box_expand(at, sqrt(reach_squared) * REACH_SLACK);

    for (uint64 near = segments_near(run, &reach); near != 0; near &= near - 1)
    {
        int i = pg_rightmost_one_pos64(near);
        const double *from = points_at(run, i), *to = segment_end(run, i);

        if (!(box_distance_squared(at, box_of_segment(from, to)) <=
              Min(reach_squared, pairs->reach_squared)))
            continue;
        if (point_is_a)
            compare_segments((NearestSearch *) pairs, point, point, from, to);
        else
            compare_segments((NearestSearch *) pairs, from, to, point, point);
    }
}

static void
compare_runs(PairSearch *pairs, Points a, Points b)
{
    if (a.count == 1 || b.count == 1)
    {
        compare_point_with_run(pairs, (a.count == 1 ? a : b).ordinates, a.count == 1 ? b : a,
                               a.count == 1);
        return;
    }

    Box box_b = box_of_points(b);

    for (int i = 0; i < segment_count(a); i++)
    {
        Box box = segment_box(a, i);

        if (box_distance_squared(box, box_b) > pairs->reach_squared)
            continue;
        for (int j = 0; j < segment_count(b); j++)
            if (box_distance_squared(box, segment_box(b, j)) <= pairs->reach_squared)
                compare_segments((NearestSearch *) pairs, points_at(a, i), segment_end(a, i),
                                 points_at(b, j), segment_end(b, j));
    }
}

/* Looks no farther than limit, and stops at enough. With nothing found, the distance is infinite.
 */
static Nearest
find_nearest(const Geometry *a, const Geometry *b, double limit, double enough)
{
    if (unlikely(!geometry_has_simple_types(a) || !geometry_has_simple_types(b)))
    {
        if (geometry_find_type(a, CURVED_TYPES) != GEOMETRY_RING ||
            geometry_find_type(b, CURVED_TYPES) != GEOMETRY_RING)
            return nearest_on_arcs(a, b, enough);
        a = geometry_simplest_types(a);
        b = geometry_simplest_types(b);
    }

    NearestSearch search = {
        {limit * limit * REACH_SLACK, compare_runs}, {INFINITY}, .enough = enough};
    const double *inside = find_path_inside(a, b);

    if (inside == NULL)
        inside = find_path_inside(b, a);
    if (inside != NULL)
        return (Nearest){0, {inside[0], inside[1]}, {inside[0], inside[1]}};
    search_pairs(&search.pairs, a, b);
    return search.best;
}

bool
geometry_nearest(const Geometry *a, const Geometry *b, Nearest *nearest)
{
    srid_require_same(geometry_srid(a), geometry_srid(b));
    *nearest = find_nearest(a, b, INFINITY, -1);
    return !geometry_is_empty(a) && !geometry_is_empty(b);
}

static double
operand_distance(Operand *a, Operand *b, double limit, double enough)
{
    double gap_squared = box_distance_squared(a->box, b->box);

    if (geometry_type(a->head) == GEOMETRY_POINT && geometry_type(b->head) == GEOMETRY_POINT)
        return sqrt(gap_squared);
    if (gap_squared > limit * limit * REACH_SLACK)
        return INFINITY;

    /* Rounding must not take it below the distance of the boxes, by which an index orders. */
    return fmax(sqrt(gap_squared),
                find_nearest(operand_geometry(a), operand_geometry(b), limit, enough).distance);
}

/* False for an empty operand, and for one that NaNs leave without a box for an index to find. */
static bool
have_distance(const Operand *a, const Operand *b)
{
    return !box_is_empty(a->box) && !box_is_empty(b->box);
}

static bool
datums_within_distance(Datum first, Datum second, double distance)
{
    Operand a, b;

    if (distance < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the distance cannot be less than zero");
    operands_peek(&a, &b, first, second);
    return have_distance(&a, &b) && !isnan(distance) &&
           operand_distance(&a, &b, distance, distance) <= distance;
}

bool
geometry_within_distance(const Geometry *a, const Geometry *b, double distance)
{
    return datums_within_distance(PointerGetDatum(a), PointerGetDatum(b), distance);
}

double
distance_up_to(Datum first, Datum second, double limit)
{
    Operand a, b;

    operands_peek(&a, &b, first, second);
    return operand_distance(&a, &b, limit, 0);
}

SQL_FUNCTION(within_distance)
{
    PG_RETURN_BOOL(
        datums_within_distance(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), PG_GETARG_FLOAT8(2)));
}

SQL_FUNCTION(distance)
{
    Operand a, b;

    operands_peek(&a, &b, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1));
    if (!have_distance(&a, &b))
        PG_RETURN_NULL();
    PG_RETURN_FLOAT8(operand_distance(&a, &b, INFINITY, 0));
}

SQL_FUNCTION(area)
{
    PG_RETURN_FLOAT8(
        shape_area(geometry_shape(geometry_simplest_types(PG_GETARG_ANY_GEOMETRY(0)))));
}
