/*
 * geo_bounds.c: bounds a box in longitude and latitude, from points along its outline.
 *
 * The outline is curved there, so the points' own box is too small. It is widened by the longest
 * step from one point to the next. An outline that crosses the antimeridian, as one around a pole
 * must, has a step of half a turn or more, and so its bounds take in the pole too.
 */
#include "graticule.h"

#include "geometry/builder.h"
#include "geometry/earth/projection.h"
#include "value/rdf/geo_bounds.h"

#define STEPS_PER_SIDE 8
#define WHOLE_EARTH ((Box){-180, -90, 180, 90})

/* The steps around a box larger than half the equator could pass over whole turns. */
#define MAX_SIDE_METRES 2e7

static const Geometry *
outline(Box box, int32 srid)
{
    const double corners[][2] = {
        {box.xmin, box.ymin}, {box.xmax, box.ymin}, {box.xmax, box.ymax}, {box.xmin, box.ymax}};
    double points[4 * STEPS_PER_SIDE + 1][2];
    GeometryBuilder builder;

    if (box.xmin == box.xmax && box.ymin == box.ymax)
        return geometry_make_point(srid, AXES_XY, corners[0]);
    for (size_t i = 0; i < lengthof(points); i++)
    {
        const double *from = corners[i / STEPS_PER_SIDE % 4];
        const double *to = corners[(i / STEPS_PER_SIDE + 1) % 4];
        double share = (double) (i % STEPS_PER_SIDE) / STEPS_PER_SIDE;

        for (int axis = 0; axis < 2; axis++)
            points[i][axis] = from[axis] + (to[axis] - from[axis]) * share;
    }
    builder_init(&builder, srid, AXES_XY);
    builder_add_path(&builder, GEOMETRY_LINESTRING,
                     (Points){(const double *) points, lengthof(points), AXES_XY});
    return builder_finish(&builder);
}

Box
geo_lon_lat_bounds(Box box, int32 srid)
{
    double side = Max(box.xmax - box.xmin, box.ymax - box.ymin);
    ReferenceSystem system;

    if (srid == SRID_LON_LAT || box_is_empty(box))
        return box;
    if (!reference_system_find(srid, &system) ||
        !(system.is_lon_lat ? side <= 720 : side * system.unit_metres <= MAX_SIDE_METRES))
        return WHOLE_EARTH;

    const Geometry *moved = geometry_try_reproject(outline(box, srid), SRID_LON_LAT);

    if (moved == NULL)
        return WHOLE_EARTH;

    Points points = geometry_points(moved);
    double longest = 0;

    for (int i = 1; i < points.count; i++)
        for (int axis = 0; axis < 2; axis++)
            longest =
                Max(longest, fabs(points_at(points, i)[axis] - points_at(points, i - 1)[axis]));
    return box_expand(geometry_box(moved), longest);
}
