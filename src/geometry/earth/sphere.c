/* sphere.c: which way the edges of a lon/lat path run, and which side of a ring is inside. */
#include "graticule.h"

#include "geometry/earth/sphere.h"

/* Ends nearer than this to being opposite leave the circle through them to rounding. */
#define ANTIPODAL_CHORD 1e-12

/* A ring this tall that jumps in longitude is as likely a map of the world as of the Pacific. */
#define TALL_RING_DEGREES 90

bool
edge_is_antipodal(const double *from, const double *to)
{
    return box_spans_hemisphere(box_of_segment(from, to)) &&
           vector_length(vector_add(vector_of(from), vector_of(to))) < ANTIPODAL_CHORD;
}

static bool
leaves_meridian(Points points, int index, double longitude)
{
    return index >= 0 && index < points.count &&
           remainder(points_at(points, index)[0] - longitude, 180) != 0;
}

static bool
edge_is_ambiguous(Points points, int index, bool is_ring, bool is_tall)
{
    const double *from = points_at(points, index);
    const double *to = points_at(points, index + 1);
    double jump = fabs(to[0] - from[0]);

    if (!box_spans_hemisphere(box_of_segment(from, to)))
        return false;
    if (edge_is_antipodal(from, to))
        return true;
    if (is_pole(from) || is_pole(to))
        return false;

    /* A path may step across the antimeridian or a pole on its way, but a box would collapse. */
    if (jump == 360 || (jump == 180 && is_ring && !is_tall))
        return !leaves_meridian(points, index - 1, from[0]) &&
               !leaves_meridian(points, index + 2, from[0]);
    return is_tall && jump >= 180;
}

const double *
sphere_ambiguous_edge(Shape path)
{
    Points points = shape_points(path);
    Box box = box_of_points(points);
    bool is_ring = path.type == GEOMETRY_RING;
    bool is_tall = is_ring && box.ymax - box.ymin >= TALL_RING_DEGREES;

    for (int i = 0; i + 1 < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (edge_is_ambiguous(points, i, is_ring, is_tall))
            return points_at(points, i);
    }
    return NULL;
}

/* How often it goes eastwards round the earth's axis: -1, 0 or 1. */
static int
ring_turns(Points ring)
{
    double degrees = 0;

    for (int i = 1; i < ring.count; i++)
        degrees += edge_sweep(points_at(ring, i - 1), points_at(ring, i));
    return (int) fmax(fmin(rint(degrees / 360), 1), -1);
}

/* Between the edges and the equator, and positive north of it going east. */
static double
area_to_equator(Points ring)
{
    double area = 0;

    for (int i = 1; i < ring.count; i++)
    {
        const double *from = points_at(ring, i - 1);
        const double *to = points_at(ring, i);
        double sweep = edge_sweep(from, to) * RADIANS_PER_DEGREE;
        double first = tan(from[1] * RADIANS_PER_DEGREE / 2);
        double second = tan(to[1] * RADIANS_PER_DEGREE / 2);

        CHECK_FOR_INTERRUPTS();
        if (is_pole(from) || is_pole(to))
            area += sweep * copysign(1, is_pole(from) ? from[1] : to[1]);
        else
            area += 2 * atan2(tan(sweep / 2) * (first + second), 1 + first * second);
    }
    return area;
}

bool
sphere_ring_holds_north_pole(Points ring)
{
    int turns = ring_turns(ring);

    return turns != 0 && turns * area_to_equator(ring) > 0;
}

bool
sphere_ring_holds_most(Points ring)
{
    Box box = box_of_points(ring);

    return box.xmax - box.xmin > 180 && ring_turns(ring) == 0 &&
           fabs(area_to_equator(ring)) > 2 * M_PI;
}

bool
sphere_ring_is_anticlockwise(Points ring)
{
    int turns = ring_turns(ring);

    return turns == 0 ? area_to_equator(ring) < 0
                      : sphere_ring_holds_north_pole(ring) == (turns > 0);
}
