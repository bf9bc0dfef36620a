/* trajectory.c: lines whose M is a time, and when two of them come closest. */
#include "graticule.h"

#include "geometry/functions/arguments.h"
#include "geometry/space/vector.h"

typedef struct Approach
{
    double time, distance;
} Approach;

/* Moves forwards along a trajectory. */
typedef struct Mover
{
    Points track;
    int vertex; /* the last that it has reached */
} Mover;

static bool
is_trajectory(const Geometry *geometry)
{
    Points points = geometry_points(geometry);

    if (geometry_type(geometry) != GEOMETRY_LINESTRING || !axes_have_m(points.axes))
        return false;
    for (int i = 1; i < points.count; i++)
        if (!(points_m(points, i) > points_m(points, i - 1)))
            return false;
    return true;
}

SQL_FUNCTION(is_valid_trajectory)
{
    PG_RETURN_BOOL(is_trajectory(PG_GETARG_ANY_GEOMETRY(0)));
}

static Vector
position_at(Mover *mover, double time)
{
    Points track = mover->track;

    while (mover->vertex + 1 < track.count && points_m(track, mover->vertex + 1) <= time)
        mover->vertex++;

    int i = mover->vertex;

    if (i + 1 == track.count)
        return vector_at(track, i);
    return vector_between(vector_at(track, i), vector_at(track, i + 1),
                          (time - points_m(track, i)) /
                              (points_m(track, i + 1) - points_m(track, i)));
}

static double
next_turn(const Mover *mover)
{
    return mover->vertex + 1 < mover->track.count ? points_m(mover->track, mover->vertex + 1)
                                                  : INFINITY;
}

static Vector
gap_at(Mover *a, Mover *b, double time)
{
    Vector gap = vector_subtract(position_at(a, time), position_at(b, time));

    if (!axes_have_z(a->track.axes & b->track.axes))
        gap.z = 0;
    return gap;
}

static Mover
get_mover(FunctionCallInfo fcinfo, int index)
{
    const Geometry *line =
        check_axis(get_geometry_of_type(fcinfo, index, GEOMETRY_LINESTRING), AXES_XYM);

    if (geometry_points(line).count < 2 || !is_trajectory(line))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "a trajectory needs two or more points, and an M that rises from each to the next");
    srid_require_same(geometry_srid(PG_GETARG_GEOMETRY(0)), geometry_srid(line));
    return (Mover){geometry_points(line)};
}

/* False if they share no moment. Between turns, the gap changes along a straight line. */
static bool
closest_approach(FunctionCallInfo fcinfo, Approach *best)
{
    Mover a = get_mover(fcinfo, 0);
    Mover b = get_mover(fcinfo, 1);
    double time = Max(points_m(a.track, 0), points_m(b.track, 0));
    double end = Min(points_m(a.track, a.track.count - 1), points_m(b.track, b.track.count - 1));

    if (time > end)
        return false;

    Vector gap = gap_at(&a, &b, time);

    *best = (Approach){time, vector_length(gap)};
    while (time < end)
    {
        double later = Min(next_turn(&a), next_turn(&b));
        Vector later_gap = gap_at(&a, &b, later);
        double share = vector_share_nearest((Vector){0}, gap, later_gap);
        double distance = vector_length(vector_between(gap, later_gap, share));

        CHECK_FOR_INTERRUPTS();
        if (distance < best->distance)
            *best = (Approach){time + (later - time) * share, distance};
        time = later;
        gap = later_gap;
    }
    return true;
}

SQL_FUNCTION(approach_time)
{
    Approach approach;

    if (!closest_approach(fcinfo, &approach))
        PG_RETURN_NULL();
    PG_RETURN_FLOAT8(approach.time);
}

SQL_FUNCTION(approach_distance)
{
    Approach approach;

    if (!closest_approach(fcinfo, &approach))
        PG_RETURN_NULL();
    PG_RETURN_FLOAT8(approach.distance);
}

SQL_FUNCTION(approach_within)
{
    Approach approach;

    PG_RETURN_BOOL(closest_approach(fcinfo, &approach) && approach.distance <= PG_GETARG_FLOAT8(2));
}
