/* reach.c: widens boxes in degrees by the bulge of arcs, and by distances on the earth. */
#include "graticule.h"

#include "geometry/box_tree.h"
#include "geometry/geography/geography.h"
#include "geometry/geography/reach.h"

/* A box that is wider bulges too much, and is worth finding again from its pieces. */
#define MOST_ROUGH_DEGREES 10

static Box
box_of_arcs(Shape path)
{
    Points points = shape_points(path);
    Box rough = shape_rough_box(path), box = EMPTY_BOX;

    if (rough.xmax - rough.xmin <= MOST_ROUGH_DEGREES || rough.xmax - rough.xmin >= 180)
        return box_with_bulge(rough);
    for (int run = 0; run * RUN_SEGMENTS < points.count; run++)
    {
        CHECK_FOR_INTERRUPTS();
        box = box_union(box, box_with_bulge(box_of_points(path_run(points, run))));
    }
    return box;
}

Box
geography_box(Operand *geography)
{
    Box box = EMPTY_BOX;
    ShapeWalk walk;
    Shape path;

    if (box_is_empty(geography->box))
        return EMPTY_BOX;
    if (geography->box.xmax - geography->box.xmin <= MOST_ROUGH_DEGREES ||
        !geometry_has_simple_types(geography->head))
        return box_with_bulge(geography->box);
    for (walk_paths(&walk, geometry_shape(operand_geometry(geography))); walk_next(&walk, &path);)
        box = box_union(box, box_of_arcs(path));
    return box;
}

/* A box that reaches a pole or the antimeridian takes in every longitude. */
Box
geography_box_reach(Box box, int32 srid, double metres)
{
    if (!(metres >= 0))
        return WHOLE_PLANE;
    if (box_is_empty(box))
        return EMPTY_BOX;

    double radians = metres > 0 ? angles_of_metres(metres, ellipsoid_of_srid(srid)).limit : 0;
    double north = (radians + 4 * TOUCHING_CHORD) / RADIANS_PER_DEGREE;
    double latitude = Max(box.ymax, -box.ymin) + north;
    double east = latitude < 90 ? north / cos(latitude * RADIANS_PER_DEGREE) : INFINITY;

    box = (Box){box.xmin - east, box.ymin - north, box.xmax + east, box.ymax + north};
    return box.xmin > -180 && box.xmax < 180 ? box : (Box){-180, box.ymin, 180, box.ymax};
}
