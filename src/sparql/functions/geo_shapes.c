/* geo_shapes.c: GeoSPARQL's functions that describe a geometry, or make one from others. */
#include "graticule.h"

#include "geometry/earth/projection.h"
#include "geometry/functions/library.h"
#include "geometry/operations.h"
#include "sparql/functions/geo_call.h"

#define SF_NAMESPACE "http://www.opengis.net/ont/sf#"

/* GeoSPARQL leaves it open how tight a concave hull is. 0 is tightest, and 1 convex. */
#define DEFAULT_HULL_RATIO 0.5

/* A function of one geometry, from an expression of "geometry" that sets the result. */
#define OF_ONE(name, expression)                                                                   \
    GEO_FUNCTION(name, 1)                                                                          \
    {                                                                                              \
        const Geometry *geometry = call->first.geometry;                                           \
                                                                                                   \
        return expression;                                                                         \
    }

static bool
return_uri(Operand *result, RdfText uri)
{
    return operand_set_term(result, rdf_typed_literal(uri, RDF_TEXT(XSD_NAMESPACE "anyURI")));
}

static bool
return_integer(Operand *result, int value)
{
    return operand_set_number(result, xsd_integer(value));
}

OF_ONE(boundary, geo_return(call, geometry_boundary(geometry), result))
OF_ONE(envelope, geo_return(call, geometry_envelope(geometry), result))
OF_ONE(convex_hull, geo_return(call, geometry_convex_hull(geometry), result))
OF_ONE(bounding_circle, geo_return(call, geometry_bounding_circle(geometry), result))
OF_ONE(centroid, geo_return(call, geometry_centroid(geometry), result))
OF_ONE(dimension, return_integer(result, shape_dimension(geometry_shape(geometry))))
OF_ONE(count_axes, return_integer(result, axes_count(geometry_axes(geometry) & call->variant)))
OF_ONE(count_members, return_integer(result, geometry_member_count(geometry)))
OF_ONE(has_axis, operand_set_boolean(result, (geometry_axes(geometry) & call->variant) != 0))
OF_ONE(is_empty, operand_set_boolean(result, geometry_is_empty(geometry)))
OF_ONE(is_simple, operand_set_boolean(result, geometry_is_simple(geometry)))
OF_ONE(type_of, return_uri(result, rdf_text(psprintf(SF_NAMESPACE "%s",
                                                     geometry_type_name(geometry_type(geometry))))))

GEO_FUNCTION(crs_of, 1)
{
    return return_uri(result, rdf_text_copy(call->first.crs));
}

/* The variant is the axis, plus 3 for the greatest value. */
GEO_FUNCTION(extreme, 1)
{
    Points points = geometry_points(call->first.geometry);
    int axis = call->variant % 3;

    if (points.count == 0 || (axis == 2 && !axes_have_z(points.axes)))
        return false;

    OrdinateRange range = points_range(points, axis);

    return operand_set_number(result, xsd_double(call->variant < 3 ? range.least : range.greatest));
}

GEO_FUNCTION(member, 1)
{
    if (call->rest[0].type != OPERAND_NUMBER)
        return false;

    double number = xsd_number_to_double(&call->rest[0].number);

    return number >= 1 && number <= PG_INT32_MAX && number == floor(number) &&
           geo_return(call, geometry_member(call->first.geometry, (int) number), result);
}

bool
geo_concave_hull(const GeoCall *call, Operand *result)
{
    if (call->rest_count > 0 && call->rest[0].type != OPERAND_NUMBER)
        return false;

    double ratio =
        call->rest_count > 0 ? xsd_number_to_double(&call->rest[0].number) : DEFAULT_HULL_RATIO;

    return ratio >= 0 && ratio <= 1 &&
           geo_return(call, geometry_concave_hull(call->first.geometry, ratio), result);
}

static bool
concave_hull(const Call *call, Operand *result)
{
    return geo_call(call, 1, geo_concave_hull, result);
}

GEO_FUNCTION(overlay, 2)
{
    return geo_return(
        call, geometry_overlay(call->variant, call->first.geometry, call->second, NO_GRID), result);
}

GEO_FUNCTION(transform, 1)
{
    GeoCall moved = *call;
    GeoLiteral *literal = &moved.first;
    int32 srid;

    if (!geo_name(&call->rest[0], &literal->crs) ||
        !reference_system_from_name(literal->crs.data, literal->crs.length, &srid,
                                    &literal->is_north_first))
        return false;

    if (geo_datatype_is_lon_lat(literal->datatype) &&
        (srid != SRID_LON_LAT || literal->is_north_first))
        literal->datatype = GEO_WKT_LITERAL;
    return geo_return(&moved, geometry_try_reproject(literal->geometry, srid), result);
}

/* The variant is the datatype. */
GEO_FUNCTION(convert, 1)
{
    GeoCall converted = *call;
    const Geometry *geometry = call->first.geometry;

    converted.first.datatype = call->variant;
    if (geo_datatype_is_lon_lat(call->variant))
    {
        converted.first.is_north_first = false;
        geometry = geometry_try_reproject(geometry, SRID_LON_LAT);
    }
    return geo_return(&converted, geometry, result);
}

const SparqlFunction geo_shape_functions[] = {
    GEO_ROW("boundary", 1, boundary, 0),
    GEO_ROW("envelope", 1, envelope, 0),
    GEO_ROW("convexHull", 1, convex_hull, 0),
    {GEOF_NAMESPACE "concaveHull", 1, 2, concave_hull, 0, FUNCTION_TAKES_IDS},
    GEO_ROW("boundingCircle", 1, bounding_circle, 0),
    GEO_ROW("centroid", 1, centroid, 0),
    GEO_ROW("intersection", 2, overlay, OVERLAY_INTERSECTION),
    GEO_ROW("union", 2, overlay, OVERLAY_UNION),
    GEO_ROW("difference", 2, overlay, OVERLAY_DIFFERENCE),
    GEO_ROW("symDifference", 2, overlay, OVERLAY_SYMMETRIC_DIFFERENCE),
    GEO_ROW("getSRID", 1, crs_of, 0),
    GEO_ROW("geometryType", 1, type_of, 0),
    GEO_ROW("dimension", 1, dimension, 0),
    GEO_ROW("coordinateDimension", 1, count_axes, AXES_XYZM),
    GEO_ROW("spatialDimension", 1, count_axes, AXES_XYZ),
    GEO_ROW("is3D", 1, has_axis, AXES_XYZ),
    GEO_ROW("isMeasured", 1, has_axis, AXES_XYM),
    GEO_ROW("isEmpty", 1, is_empty, 0),
    GEO_ROW("isSimple", 1, is_simple, 0),
    GEO_ROW("numGeometries", 1, count_members, 0),
    GEO_ROW("geometryN", 2, member, 0),
    GEO_ROW("minX", 1, extreme, 0),
    GEO_ROW("minY", 1, extreme, 1),
    GEO_ROW("minZ", 1, extreme, 2),
    GEO_ROW("maxX", 1, extreme, 3),
    GEO_ROW("maxY", 1, extreme, 4),
    GEO_ROW("maxZ", 1, extreme, 5),
    GEO_ROW("transform", 2, transform, 0),
    GEO_ROW("asWKT", 1, convert, GEO_WKT_LITERAL),
    GEO_ROW("asGeoJSON", 1, convert, GEO_GEOJSON_LITERAL),
    GEO_ROW("asKML", 1, convert, GEO_KML_LITERAL),
    /* The second argument names a GML profile, and there is only one. */
    {GEOF_NAMESPACE "asGML", 1, 2, convert, GEO_GML_LITERAL, FUNCTION_TAKES_IDS},
    {0},
};
