/* wkt_writer.c: writes well-known text, in ISO's spelling and in PostGIS's. */
#include "graticule.h"

#include "geometry/io/formats.h"

typedef struct WktWriter
{
    StringInfo out;
    int decimals;
    bool extended;
} WktWriter;

static void
write_points(const WktWriter *writer, Points points)
{
    for (int i = 0; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        for (int axis = 0; axis < axes_count(points.axes); axis++)
        {
            if (i > 0 || axis > 0)
                appendStringInfoCharMacro(writer->out, axis > 0 ? ' ' : ',');
            append_ordinate(writer->out, points_at(points, i)[axis], writer->decimals);
        }
    }
}

static void write_tagged(const WktWriter *writer, Shape shape);

static void
write_body(const WktWriter *writer, Shape shape)
{
    CHECK_FOR_INTERRUPTS();
    if (shape.count == 0)
    {
        appendStringInfoString(writer->out, "EMPTY");
        return;
    }
    appendStringInfoChar(writer->out, '(');
    if (type_has_points(shape.type))
        write_points(writer, shape_points(shape));
    else
        for (int i = 0; i < shape.count; i++)
        {
            Shape part = shape_part(shape, i);

            if (i > 0)
                appendStringInfoChar(writer->out, ',');
            if (shape.type == GEOMETRY_COLLECTION || part.type != type_of_parts(shape.type))
                write_tagged(writer, part);
            else if (writer->extended && part.type == GEOMETRY_POINT && part.count > 0)
                write_points(writer, shape_points(part));
            else
                write_body(writer, part);
        }
    appendStringInfoChar(writer->out, ')');
}

static void
write_tagged(const WktWriter *writer, Shape shape)
{
    static const char *const iso_tags[] = {"", " Z ", " M ", " ZM "};
    StringInfo out = writer->out;
    Axes axes = geometry_axes(shape.geometry);

    appendStringInfoString(out, geometry_type_keyword(shape.type));
    if (!writer->extended)
        appendStringInfoString(out, iso_tags[axes]);
    else if (axes == AXES_XYM)
        appendStringInfoChar(out, 'M');
    if (shape.count == 0 && out->data[out->len - 1] != ' ')
        appendStringInfoChar(out, ' ');
    write_body(writer, shape);
}

void
geometry_append_wkt(StringInfo out, const Geometry *geometry, int decimals)
{
    write_tagged(&(WktWriter){out, decimals, false}, geometry_shape(geometry));
}

void
geometry_append_ewkt(StringInfo out, const Geometry *geometry, int decimals)
{
    if (geometry_srid(geometry) != SRID_UNKNOWN)
        appendStringInfo(out, "SRID=%d;", geometry_srid(geometry));
    write_tagged(&(WktWriter){out, decimals, true}, geometry_shape(geometry));
}
