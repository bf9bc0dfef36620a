/* svg_writer.c: ST_AsSVG. SVG's Y axis points down, so Y is negated. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/io/formats.h"

typedef struct SvgWriter
{
    StringInfoData out;
    bool is_relative;
    int decimals;
} SvgWriter;

static void
write_point(SvgWriter *writer, const double *point)
{
    const char *prefix = writer->is_relative ? "" : "c";

    appendStringInfo(&writer->out, "%sx=\"", prefix);
    append_ordinate(&writer->out, point[0], writer->decimals);
    appendStringInfo(&writer->out, "\" %sy=\"", prefix);
    append_ordinate(&writer->out, -point[1], writer->decimals);
    appendStringInfoChar(&writer->out, '"');
}

/* Relative moves are between rounded points, so that rounding errors do not add up. */
static void
write_path(SvgWriter *writer, Points points, bool is_ring)
{
    double scale = pow(10, writer->decimals);
    double pen[2] = {0, 0};

    appendStringInfoChar(&writer->out, 'M');
    for (int i = 0; i < Max(points.count - is_ring, 1); i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (i == 1)
            appendStringInfoString(&writer->out, writer->is_relative ? " l" : " L");
        for (int axis = 0; axis < 2; axis++)
        {
            double value = points_at(points, i)[axis];

            if (writer->is_relative)
            {
                value = round(value * scale) / scale - pen[axis];
                pen[axis] += value;
            }
            appendStringInfoChar(&writer->out, ' ');
            append_ordinate(&writer->out, axis == 0 ? value : -value, writer->decimals);
        }
    }
    if (is_ring)
        appendStringInfoString(&writer->out, writer->is_relative ? " z" : " Z");
}

static void
write_shape(SvgWriter *writer, Shape shape)
{
    char separator = shape.type == GEOMETRY_COLLECTION   ? ';'
                     : shape.type == GEOMETRY_MULTIPOINT ? ','
                                                         : ' ';
    int start = writer->out.len;

    if (shape.count == 0)
        return;
    if (shape.type == GEOMETRY_POINT)
        write_point(writer, shape_points(shape).ordinates);
    else if (type_has_points(shape.type))
        write_path(writer, shape_points(shape), shape.type == GEOMETRY_RING);
    else
        for (int i = 0; i < shape.count; i++)
        {
            CHECK_FOR_INTERRUPTS();
            if (writer->out.len > start && !shape_is_empty(shape_part(shape, i)))
                appendStringInfoChar(&writer->out, separator);
            write_shape(writer, shape_part(shape, i));
        }
}

SQL_FUNCTION(as_svg)
{
    SvgWriter writer = {.is_relative = PG_GETARG_INT32(1) != 0,
                        .decimals = Min(Max(PG_GETARG_INT32(2), 0), ALL_DECIMALS)};

    initStringInfo(&writer.out);
    write_shape(&writer, geometry_shape(PG_GETARG_GEOMETRY(0)));
    PG_RETURN_TEXT_P(cstring_to_text_with_len(writer.out.data, writer.out.len));
}
