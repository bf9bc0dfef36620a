/* clearance.c: the least distance from a vertex to another vertex, or to a segment not its own. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/neighbours.h"
#include "geometry/geos/bridge.h"

/* GEOS cannot be cancelled in its search, which can take quadratic time. */
#define MAX_POINTS_FOR_GEOS 1000

typedef struct Gap
{
    double squared_width;
    Points vertex;
    Points other; /* a vertex or a segment */
} Gap;

/* A segment that ends at the vertex does not count.  Its length is the gap between two vertices
 * that follow each other, which is where the search starts from. */
static void
narrow_gap(Gap *gap, Points vertex, Points other)
{
    const double *last = points_at(other, other.count - 1);

    if (segment_length(vertex.ordinates, other.ordinates) == 0 ||
        segment_length(vertex.ordinates, last) == 0)
        return;

    double squared_width = squared_distance_to_segment(vertex.ordinates, other.ordinates, last);

    if (squared_width < gap->squared_width)
        *gap = (Gap){squared_width, vertex, other};
}

static Gap
find_narrowest_gap(const Geometry *geometry)
{
    Points points = geometry_points(geometry);
    Points *segments = palloc_extended(points.count * sizeof(Points), MCXT_ALLOC_HUGE);
    Box *boxes = palloc_extended(points.count * sizeof(Box), MCXT_ALLOC_HUGE);
    Gap gap = {INFINITY, points_slice(points, 0, 1), points_slice(points, 0, 1)};
    int count = 0;
    Neighbours neighbours;
    ShapeWalk walk;
    Shape path;

    /* Each vertex starts one segment. That of a path's last has no other end. */
    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
        for (int i = 0; i < path.count; i++, count++)
        {
            segments[count] = points_slice(shape_points(path), i, Min(2, path.count - i));
            boxes[count] = box_of_points(segments[count]);
            narrow_gap(&gap, points_slice(shape_points(path), i, 1),
                       points_slice(points, Max(count - 1, 0), 1));
        }
    neighbours_init(&neighbours, boxes, count);
    for (int i = 0; i < count && isnormal(gap.squared_width); i++)
    {
        Points vertex = points_slice(segments[i], 0, 1);
        int near;

        neighbours_find(&neighbours, box_expand(box_of_points(vertex), sqrt(gap.squared_width)));
        while (neighbours_next(&neighbours, &near))
            narrow_gap(&gap, vertex, segments[near]);
    }
    return gap;
}

/* A large geometry is cut down to the two pieces that decide the answer. */
static GEOSGeometry *
clearance_input(GeosScope *scope, const Geometry *geometry)
{
    if (geometry_points(check_magnitude(geometry)).count <= MAX_POINTS_FOR_GEOS ||
        !geometry_is_regular(geometry))
        return geos_from(scope, geometry);

    Gap gap = find_narrowest_gap(geometry);
    const Geometry *pieces[] = {
        path_like(GEOMETRY_POINT, gap.vertex, geometry),
        path_like(gap.other.count > 1 ? GEOMETRY_LINESTRING : GEOMETRY_POINT, gap.other, geometry)};

    return geos_from_array(scope, pieces, lengthof(pieces));
}

SQL_FUNCTION(minimum_clearance)
{
    GeosScope *scope = geos_begin();
    GEOSGeometry *input = clearance_input(scope, PG_GETARG_GEOMETRY(0));
    double clearance;

    geos_check(GEOSMinimumClearance_r(geos, input, &clearance) == 0);
    geos_end(scope);
    PG_RETURN_FLOAT8(clearance);
}

SQL_FUNCTION(minimum_clearance_line)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    GeosScope *scope = geos_begin();

    PG_RETURN_GEOMETRY(geos_finish(
        scope, GEOSMinimumClearanceLine_r(geos, clearance_input(scope, geometry)), geometry));
}
