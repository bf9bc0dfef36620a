/* bounds.c: the range of a geometry on all four axes, and ST_BoundingDiagonal. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/operand.h"
#include "geometry/space/bounds.h"

Bounds
geometry_datum_bounds(Datum datum)
{
    Operand operand;

    operand_peek(&operand, datum);

    Axes axes = geometry_axes(operand.head);
    Box box = box_is_empty(operand.box) ? EMPTY_BOX : operand.box;
    Bounds bounds = {{box.xmin, box.ymin, -INFINITY, -INFINITY},
                     {box.xmax, box.ymax, INFINITY, INFINITY}};

    for (int position = 2; position < axes_count(axes); position++)
    {
        int axis = axes == AXES_XYM ? AXIS_M : position;
        OrdinateRange range = points_range(geometry_points(operand_geometry(&operand)), position);

        if (range.least <= range.greatest)
        {
            bounds.low[axis] = range.least;
            bounds.high[axis] = range.greatest;
        }
    }
    return bounds;
}

SQL_FUNCTION(bounding_diagonal)
{
    const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);
    Bounds bounds = geometry_datum_bounds(PointerGetDatum(geometry));
    GeometryBuilder builder;

    builder_init_like(&builder, geometry);
    builder_open(&builder, GEOMETRY_LINESTRING);
    if (!bounds_are_empty(&bounds))
    {
        builder_add_points(&builder, (Points){bounds.low, 1, AXES_XYZM});
        builder_add_points(&builder, (Points){bounds.high, 1, AXES_XYZM});
    }
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}
