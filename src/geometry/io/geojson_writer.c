/* geojson_writer.c: writes GeoJSON geometry objects. */
#include "graticule.h"

#include "geometry/earth/projection.h"
#include "geometry/io/formats.h"

/* A box is padded to its decimals, so their number needs a bound. */
#define MAX_BOX_DECIMALS 100

/* JSON has no NaN or infinity, so they are written as strings. */
static void
write_number(StringInfo out, double value, int decimals)
{
    if (!isfinite(value))
        appendStringInfoChar(out, '"');
    append_ordinate(out, value, decimals);
    if (!isfinite(value))
        appendStringInfoChar(out, '"');
}

static void
write_positions(StringInfo out, Points points, int decimals)
{
    for (int i = 0; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (i > 0)
            appendStringInfoCharMacro(out, ',');
        for (int axis = 0; axis < 2 + axes_have_z(points.axes); axis++)
        {
            appendStringInfoCharMacro(out, axis > 0 ? ',' : '[');
            write_number(out, points_at(points, i)[axis], decimals);
        }
        appendStringInfoCharMacro(out, ']');
    }
}

static void write_object(StringInfo out, Shape shape, int decimals, int options);

static void
write_array(StringInfo out, Shape shape, int decimals)
{
    CHECK_FOR_INTERRUPTS();
    if (shape.type == GEOMETRY_POINT && shape.count > 0)
    {
        write_positions(out, shape_points(shape), decimals);
        return;
    }
    appendStringInfoChar(out, '[');
    if (type_has_points(shape.type))
        write_positions(out, shape_points(shape), decimals);
    else if (!shape_is_empty(shape))
        for (int i = 0; i < shape.count; i++)
        {
            if (i > 0)
                appendStringInfoChar(out, ',');
            if (shape.type == GEOMETRY_COLLECTION)
                write_object(out, shape_part(shape, i), decimals, GEOJSON_PLAIN);
            else
                write_array(out, shape_part(shape, i), decimals);
        }
    appendStringInfoChar(out, ']');
}

static void
write_crs(StringInfo out, int32 srid, int options)
{
    bool wanted = (options & (GEOJSON_SHORT_CRS | GEOJSON_LONG_CRS)) ||
                  ((options & GEOJSON_CRS_UNLESS_LON_LAT) && srid != SRID_LON_LAT);
    SystemNameForm form = options & GEOJSON_LONG_CRS ? SYSTEM_NAME_URN : SYSTEM_NAME_SHORT;
    const char *name = wanted ? srid_name(srid, form) : NULL;

    if (name != NULL)
        appendStringInfo(out, "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":\"%s\"}},",
                         name);
}

static void
write_box(StringInfo out, Points points, int decimals)
{
    int count = 2 + axes_have_z(points.axes);

    appendStringInfoString(out, "\"bbox\":");
    for (int corner = 0; corner < 2 * count; corner++)
    {
        int axis = corner % count;
        double bound = points.count > 0 ? points.ordinates[axis] : 0;

        for (int i = 1; i < points.count; i++)
            bound = (corner < count ? fmin : fmax)(bound, points_at(points, i)[axis]);
        appendStringInfoChar(out, corner > 0 ? ',' : '[');
        if (isfinite(bound))
            appendStringInfo(out, "%.*f", Min(Max(decimals, 0), MAX_BOX_DECIMALS), bound);
        else
            write_number(out, bound, decimals);
    }
    appendStringInfoString(out, "],");
}

static void
write_object(StringInfo out, Shape shape, int decimals, int options)
{
    appendStringInfoString(out, "{\"type\":\"");
    appendStringInfoString(out, geometry_type_name(shape.type));
    appendStringInfoString(out, "\",");
    write_crs(out, geometry_srid(shape.geometry), options);
    if ((options & GEOJSON_BOX) && !(shape.type == GEOMETRY_COLLECTION && shape_is_empty(shape)))
        write_box(out, geometry_points(shape.geometry), decimals);
    appendStringInfoString(out, shape.type == GEOMETRY_COLLECTION ? "\"geometries\":"
                                                                  : "\"coordinates\":");
    write_array(out, shape, decimals);
    appendStringInfoChar(out, '}');
}

void
geometry_append_geojson(StringInfo out, const Geometry *geometry, int decimals, int options)
{
    write_object(out, geometry_shape(geometry), decimals, options);
}
