/* gml_writer.c: writes GML 2.1 and 3.1, and ST_AsGML. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/earth/projection.h"
#include "geometry/functions/library.h"
#include "geometry/io/formats.h"
#include "geometry/io/gml.h"
#include "geometry/io/xml_support.h"

typedef struct GmlWriter
{
    StringInfo out;
    GmlStyle style;
} GmlWriter;

/* By type, then for GML 2 and GML 3. */
static const struct
{
    const char *name;
    const char *part; /* what wraps each member, or each hole */
} elements[][2] = {
    [GEOMETRY_RING] = {{"LinearRing"}, {"LinearRing"}},
    [GEOMETRY_POINT] = {{"Point"}, {"Point"}},
    [GEOMETRY_LINESTRING] = {{"LineString"}, {"LineString"}},
    [GEOMETRY_POLYGON] = {{"Polygon", "innerBoundaryIs"}, {"Polygon", "interior"}},
    [GEOMETRY_MULTIPOINT] = {{"MultiPoint", "pointMember"}, {"MultiPoint", "pointMember"}},
    [GEOMETRY_MULTILINESTRING] = {{"MultiLineString", "lineStringMember"},
                                  {"MultiCurve", "curveMember"}},
    [GEOMETRY_MULTIPOLYGON] = {{"MultiPolygon", "polygonMember"},
                               {"MultiSurface", "surfaceMember"}},
    [GEOMETRY_COLLECTION] = {{"MultiGeometry", "geometryMember"},
                             {"MultiGeometry", "geometryMember"}},
};

static void
open_element(GmlWriter *writer, const char *name, const char *attributes)
{
    appendStringInfo(writer->out, "<%s%s%s>", writer->style.prefix, name, attributes);
}

static void
close_element(GmlWriter *writer, const char *name)
{
    appendStringInfo(writer->out, "</%s%s>", writer->style.prefix, name);
}

static const char *
dimension_attribute(const GmlWriter *writer, Axes axes)
{
    if (writer->style.version == 2 || (writer->style.options & GML_NO_DIMENSION))
        return "";
    return axes_have_z(axes) ? " srsDimension=\"3\"" : " srsDimension=\"2\"";
}

static void
write_points(GmlWriter *writer, const char *name, const char *attributes, Points points)
{
    bool is_version_2 = writer->style.version == 2;
    bool is_swapped = !is_version_2 && (writer->style.options & GML_LATITUDE_FIRST);

    open_element(writer, name, attributes);
    for (int i = 0; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        for (int axis = 0; axis < 2 + axes_have_z(points.axes); axis++)
        {
            if (i > 0 || axis > 0)
                appendStringInfoChar(writer->out, is_version_2 && axis > 0 ? ',' : ' ');
            append_ordinate(writer->out,
                            points_at(points, i)[is_swapped && axis < 2 ? 1 - axis : axis],
                            writer->style.decimals);
        }
    }
    close_element(writer, name);
}

static void
write_path(GmlWriter *writer, Shape path)
{
    const char *name = writer->style.version == 2    ? "coordinates"
                       : path.type == GEOMETRY_POINT ? "pos"
                                                     : "posList";
    Points points = shape_points(path);

    write_points(writer, name, dimension_attribute(writer, points.axes), points);
}

static void
write_shape(GmlWriter *writer, Shape shape, const char *attributes)
{
    bool is_version_3 = writer->style.version == 3;
    bool is_curve = is_version_3 && shape.type == GEOMETRY_LINESTRING &&
                    !(writer->style.options & GML_LINE_STRINGS);
    const char *name = is_curve ? "Curve" : elements[shape.type][is_version_3].name;

    if (shape.count == 0)
    {
        appendStringInfo(writer->out, "<%s%s%s/>", writer->style.prefix, name, attributes);
        return;
    }
    open_element(writer, name, attributes);
    if (is_curve)
    {
        open_element(writer, "segments", "");
        open_element(writer, "LineStringSegment", "");
        write_path(writer, shape);
        close_element(writer, "LineStringSegment");
        close_element(writer, "segments");
    }
    else if (type_has_points(shape.type))
        write_path(writer, shape);
    else
        for (int i = 0; i < shape.count; i++)
        {
            const char *wrapper = elements[shape.type][is_version_3].part;

            if (shape.type == GEOMETRY_POLYGON && i == 0)
                wrapper = is_version_3 ? "exterior" : "outerBoundaryIs";
            open_element(writer, wrapper, "");
            write_shape(writer, shape_part(shape, i), "");
            close_element(writer, wrapper);
        }
    close_element(writer, name);
}

static void
write_box(GmlWriter *writer, Points points)
{
    Axes axes = points.axes & AXES_XYZ;
    int width = axes_count(axes);
    double ordinates[6];
    Points corners = {ordinates, 2, axes};
    const char *name = writer->style.version == 2 ? "Box" : "Envelope";

    if (points.count == 0)
    {
        appendStringInfo(writer->out, "<%s%s%s/>", writer->style.prefix, name,
                         writer->style.attributes);
        return;
    }
    for (int axis = 0; axis < width; axis++)
    {
        ordinates[axis] = points_range(points, axis).least;
        ordinates[width + axis] = points_range(points, axis).greatest;
    }
    open_element(writer, name,
                 psprintf("%s%s", writer->style.attributes, dimension_attribute(writer, axes)));
    if (writer->style.version == 2)
        write_points(writer, "coordinates", "", corners);
    else
    {
        write_points(writer, "lowerCorner", "", points_slice(corners, 0, 1));
        write_points(writer, "upperCorner", "", points_slice(corners, 1, 1));
    }
    close_element(writer, name);
}

void
geometry_append_gml(StringInfo out, const Geometry *geometry, const GmlStyle *style)
{
    GmlWriter writer = {out, *style};

    if (style->options & GML_BOX_ONLY)
        write_box(&writer, geometry_points(geometry));
    else
        write_shape(&writer, geometry_shape(geometry), style->attributes);
}

SQL_FUNCTION(as_gml)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        PG_RETURN_NULL();

    const Geometry *geometry = PG_GETARG_GEOMETRY(1);
    GmlStyle style = {
        .version = PG_GETARG_INT32(0),
        .decimals = PG_ARGISNULL(2) ? WKT_DEFAULT_DECIMALS : Max(PG_GETARG_INT32(2), 0),
        .options = PG_ARGISNULL(3) ? 0 : PG_GETARG_INT32(3),
        .prefix =
            xml_checked_prefix(PG_ARGISNULL(4) ? "gml" : text_to_cstring(PG_GETARG_TEXT_PP(4))),
    };
    char *id = PG_ARGISNULL(5) ? "" : text_to_cstring(PG_GETARG_TEXT_PP(5));
    StringInfoData attributes;
    StringInfoData out;

    if (style.version != 2 && style.version != 3)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the GML version must be 2 or 3, not %d",
             style.version);
    if (geometry_is_empty(geometry) && !(style.options & GML_BOX_ONLY))
        PG_RETURN_NULL();

    const char *system =
        srid_name(geometry_srid(geometry),
                  style.options & GML_LONG_CRS ? SYSTEM_NAME_URN : SYSTEM_NAME_SHORT);

    initStringInfo(&attributes);
    if (system != NULL)
        xml_append_attribute(&attributes, "srsName", system, strlen(system));
    if (*id != '\0' && style.version == 3)
        xml_append_attribute(&attributes, psprintf("%sid", style.prefix), id, strlen(id));
    style.attributes = attributes.data;
    initStringInfo(&out);
    geometry_append_gml(&out, geometry, &style);
    PG_RETURN_TEXT_P(cstring_to_text_with_len(out.data, out.len));
}
