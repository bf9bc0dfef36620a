/* kml_writer.c: ST_AsKML. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/earth/projection.h"
#include "geometry/encodings/kml.h"
#include "geometry/io/formats.h"
#include "geometry/io/xml_support.h"

typedef struct KmlWriter
{
    StringInfo out;
    const char *prefix;
    const char *attributes; /* of the next tag */
    int decimals;
} KmlWriter;

static void
write_tag(KmlWriter *writer, const char *opening, const char *name)
{
    appendStringInfo(writer->out, "%s%s%s%s>", opening, writer->prefix, name, writer->attributes);
    writer->attributes = "";
}

static void
write_coordinates(KmlWriter *writer, Points points)
{
    write_tag(writer, "<", "coordinates");
    for (int i = 0; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        for (int axis = 0; axis < 2 + axes_have_z(points.axes); axis++)
        {
            if (i > 0 || axis > 0)
                appendStringInfoChar(writer->out, axis > 0 ? ',' : ' ');
            append_ordinate(writer->out, points_at(points, i)[axis], writer->decimals);
        }
    }
    write_tag(writer, "</", "coordinates");
}

static void
write_shape(KmlWriter *writer, Shape shape)
{
    const char *name =
        type_is_collection(shape.type) ? "MultiGeometry" : geometry_type_name(shape.type);

    if (shape_is_empty(shape))
        return;
    write_tag(writer, "<", name);
    if (type_has_points(shape.type))
        write_coordinates(writer, shape_points(shape));
    else
        for (int i = 0; i < shape.count; i++)
        {
            const char *boundary = i == 0 ? "outerBoundaryIs" : "innerBoundaryIs";

            if (shape.type == GEOMETRY_POLYGON)
                write_tag(writer, "<", boundary);
            write_shape(writer, shape_part(shape, i));
            if (shape.type == GEOMETRY_POLYGON)
                write_tag(writer, "</", boundary);
        }
    write_tag(writer, "</", name);
}

void
geometry_append_kml(StringInfo out, const Geometry *geometry, int decimals, const char *prefix,
                    const char *attributes)
{
    write_shape(&(KmlWriter){out, prefix, attributes, decimals}, geometry_shape(geometry));
}

SQL_FUNCTION(as_kml)
{
    const Geometry *given = PG_GETARG_GEOMETRY(0);
    const char *prefix = xml_checked_prefix(text_to_cstring(PG_GETARG_TEXT_PP(2)));
    StringInfoData out;

    if (geometry_srid(given) == SRID_UNKNOWN)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("KML is in longitude and latitude, and the geometry has no SRID"),
                errhint("Label it with ST_SetSRID."));

    const Geometry *geometry = geometry_try_reproject(given, SRID_LON_LAT);

    if (geometry == NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "cannot transform the geometry from SRID %d to longitude and latitude",
             geometry_srid(given));
    if (geometry_is_empty(geometry))
        PG_RETURN_NULL();
    initStringInfo(&out);
    geometry_append_kml(&out, geometry, PG_GETARG_INT32(1), prefix, "");
    PG_RETURN_TEXT_P(cstring_to_text_with_len(out.data, out.len));
}
