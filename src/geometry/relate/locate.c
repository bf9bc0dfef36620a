/* locate.c: finds whether points lie in polygons, reading only the runs that a ray meets. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "geometry/box_tree.h"
#include "geometry/relate/planar.h"

/* Counts crossings of the ray from a point towards greater x. False if the point is on the run. */
static inline bool
count_crossings(Points run, const double *point, int *crossings)
{
    double y = point[1];
    Box ray = {point[0], y, INFINITY, y};

    for (uint64 near = segments_near(run, &ray); near != 0; near &= near - 1)
    {
        const double *from = points_at(run, pg_rightmost_one_pos64(near));
        const double *to = from + axes_count(run.axes);

        /* An end that is level with the ray counts as below it. */
        bool spans = (from[1] > y) != (to[1] > y);

        if (from[0] > point[0] && to[0] > point[0])
        {
            *crossings += spans;
            continue;
        }

        int side = orientation(from, to, point);

        if (side == 0)
            return false;
        *crossings += spans && (side > 0) == (to[1] > from[1]);
    }
    return true;
}

static Location
locate_in_ring(Shape ring, const double *point)
{
    BoxSearch search;
    Points run;
    int crossings = 0;

    box_search_begin(&search, ring, (Box){point[0], point[1], INFINITY, point[1]});
    while (box_search_next_run(&search, &run))
        if (run.count > 1 && !count_crossings(run, point, &crossings))
            return LOCATION_BOUNDARY;
    return crossings % 2 == 1 ? LOCATION_INTERIOR : LOCATION_EXTERIOR;
}

static Location
locate_in_polygon(Shape polygon, const double *point)
{
    Location location = locate_in_ring(shape_part(polygon, 0), point);
    BoxSearch search;
    int ring;

    if (location != LOCATION_INTERIOR || polygon.count == 1)
        return location;
    box_search_begin(&search, polygon, box_of_point(point));
    while (box_search_next_part(&search, &ring))
    {
        Location in_hole =
            ring > 0 ? locate_in_ring(shape_part(polygon, ring), point) : LOCATION_EXTERIOR;

        if (in_hole != LOCATION_EXTERIOR)
            return in_hole == LOCATION_INTERIOR ? LOCATION_EXTERIOR : LOCATION_BOUNDARY;
    }
    return LOCATION_INTERIOR;
}

static bool
may_have_polygons(GeometryType type)
{
    return type == GEOMETRY_POLYGON || type >= GEOMETRY_MULTIPOLYGON;
}

Location
locate_point(Shape shape, const double *point)
{
    Location found = LOCATION_EXTERIOR;
    BoxSearch search;
    int part;

    if (!may_have_polygons(shape.type) || shape.count == 0)
        return LOCATION_EXTERIOR;
    if (shape.type == GEOMETRY_POLYGON)
        return locate_in_polygon(shape, point);
    box_search_begin(&search, shape, box_of_point(point));
    while (found != LOCATION_INTERIOR && box_search_next_part(&search, &part))
    {
        Location location = locate_point(shape_part(shape, part), point);

        found = Min(found, location);
    }
    return found;
}

static const double *
find_in_shape(Shape shape, const Geometry *area)
{
    Box box = geometry_box(area);
    const double *point = NULL;
    BoxSearch search;
    int part;

    if (type_has_points(shape.type))
    {
        point = shape_points(shape).ordinates;
        return shape.count > 0 && box_covers(box, box_of_point(point)) &&
                       locate_point(geometry_shape(area), point) != LOCATION_EXTERIOR
                   ? point
                   : NULL;
    }
    box_search_begin(&search, shape, box);
    while (point == NULL && box_search_next_part(&search, &part))
        point = find_in_shape(shape_part(shape, part), area);
    return point;
}

const double *
find_path_inside(const Geometry *geometry, const Geometry *area)
{
    return may_have_polygons(geometry_type(area)) ? find_in_shape(geometry_shape(geometry), area)
                                                  : NULL;
}

Placement
geometry_placement(const Geometry *geometry, const Geometry *other)
{
    ShapeWalk walk;
    Shape path;
    int locations = 0;

    if (paths_meet(geometry, other))
        return PLACEMENT_PATHS_MEET;
    if (find_path_inside(other, geometry) != NULL)
        return PLACEMENT_OTHER;
    if (!box_covers(geometry_box(other), geometry_box(geometry)))
        return find_path_inside(geometry, other) != NULL ? PLACEMENT_OTHER : PLACEMENT_APART;
    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
        locations |= locate_point(geometry_shape(other), shape_points(path).ordinates);
    return locations == LOCATION_INTERIOR   ? PLACEMENT_INSIDE
           : locations == LOCATION_EXTERIOR ? PLACEMENT_APART
                                            : PLACEMENT_OTHER;
}
