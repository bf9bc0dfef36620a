/* geo_measures.c: GeoSPARQL's distances, lengths, areas and buffers, and their units. */
#include "graticule.h"

#include "geometry/earth/geodesic.h"
#include "geometry/earth/projection.h"
#include "geometry/functions/library.h"
#include "geometry/operations.h"
#include "sparql/functions/geo_call.h"

#define OGC_UNITS "http://www.opengis.net/def/uom/OGC/1.0/"
#define QUDT_UNITS "http://qudt.org/vocab/unit/"
#define EPSG_UNITS "urn:ogc:def:uom:EPSG::"

typedef enum Quantity
{
    QUANTITY_LENGTH, /* in metres */
    QUANTITY_ANGLE,  /* in degrees */
    QUANTITY_AREA    /* in square metres */
} Quantity;

typedef struct Unit
{
    const char *iri;
    Quantity quantity;
    double size;
} Unit;

static const Unit units[] = {
    {OGC_UNITS "metre", QUANTITY_LENGTH, 1},
    {OGC_UNITS "meter", QUANTITY_LENGTH, 1},
    {OGC_UNITS "kilometre", QUANTITY_LENGTH, 1000},
    {OGC_UNITS "kilometer", QUANTITY_LENGTH, 1000},
    {OGC_UNITS "degree", QUANTITY_ANGLE, 1},
    {OGC_UNITS "radian", QUANTITY_ANGLE, 180 / M_PI},
    {QUDT_UNITS "M", QUANTITY_LENGTH, 1},
    {QUDT_UNITS "KiloM", QUANTITY_LENGTH, 1000},
    {QUDT_UNITS "FT", QUANTITY_LENGTH, 0.3048},
    {QUDT_UNITS "MI", QUANTITY_LENGTH, 1609.344},
    {QUDT_UNITS "MI_N", QUANTITY_LENGTH, 1852},
    {QUDT_UNITS "DEG", QUANTITY_ANGLE, 1},
    {QUDT_UNITS "RAD", QUANTITY_ANGLE, 180 / M_PI},
    {QUDT_UNITS "M2", QUANTITY_AREA, 1},
    {QUDT_UNITS "KiloM2", QUANTITY_AREA, 1e6},
    {QUDT_UNITS "HA", QUANTITY_AREA, 1e4},
    {EPSG_UNITS "9001", QUANTITY_LENGTH, 1},
    {EPSG_UNITS "9036", QUANTITY_LENGTH, 1000},
    {EPSG_UNITS "9102", QUANTITY_ANGLE, 1},
};

/* How to measure in some unit: on the ellipsoid in metres, or else on the plane of the CRS. */
typedef struct Ruler
{
    bool is_geodesic;
    double scale; /* from what is measured to the unit */
} Ruler;

static const Unit *
unit_named(RdfText iri)
{
    for (size_t i = 0; i < lengthof(units); i++)
        if (rdf_text_equal(iri, rdf_text(units[i].iri)))
            return &units[i];
    return NULL;
}

/* The metric functions have no unit, and mean metres. */
static const Unit *
find_unit(const GeoCall *call, int index)
{
    RdfText iri;

    if (index >= call->rest_count)
        return &units[0];
    return geo_name(&call->rest[index], &iri) ? unit_named(iri) : NULL;
}

/* For an area, a unit of length stands for its square. */
static bool
choose_ruler(const GeoCall *call, int unit_index, bool is_area, Ruler *ruler)
{
    const Unit *unit = find_unit(call, unit_index);
    ReferenceSystem system;

    if (unit == NULL || !reference_system_find(geometry_srid(call->first.geometry), &system) ||
        !system.is_measurable || (unit->quantity == QUANTITY_AREA && !is_area) ||
        (unit->quantity == QUANTITY_ANGLE && !system.is_lon_lat))
        return false;

    double step = system.is_lon_lat ? 1 : system.unit_metres;
    double size = is_area && unit->quantity != QUANTITY_AREA ? unit->size * unit->size : unit->size;

    ruler->is_geodesic = system.is_lon_lat && unit->quantity != QUANTITY_ANGLE;
    ruler->scale = (is_area ? step * step : step) / size;
    return !ruler->is_geodesic || (geometry_is_on_earth(call->first.geometry) &&
                                   (call->second == NULL || geometry_is_on_earth(call->second)));
}

static bool
return_measure(Operand *result, Ruler ruler, double measured)
{
    return operand_set_number(result, xsd_double(measured * ruler.scale));
}

GEO_FUNCTION(distance, 2)
{
    const Geometry *first = call->first.geometry;
    Nearest nearest;
    Ruler ruler;

    if (!choose_ruler(call, 0, false, &ruler) || geometry_is_empty(first) ||
        geometry_is_empty(call->second))
        return false;
    if (ruler.is_geodesic)
        return return_measure(result, ruler, lon_lat_distance(first, call->second));
    geometry_nearest(first, call->second, &nearest);
    return return_measure(result, ruler, nearest.distance);
}

GEO_FUNCTION(area, 1)
{
    const Geometry *geometry = call->first.geometry;
    Ruler ruler;

    return choose_ruler(call, 0, true, &ruler) &&
           return_measure(result, ruler,
                          ruler.is_geodesic ? lon_lat_area(geometry)
                                            : shape_area(geometry_shape(geometry)));
}

/* Both a length and a perimeter take in lines and rings alike. */
GEO_FUNCTION(length, 1)
{
    ShapeWalk walk;
    Shape path;
    Ruler ruler;
    double total = 0;

    if (!choose_ruler(call, 0, false, &ruler))
        return false;
    for (walk_paths(&walk, geometry_shape(call->first.geometry)); walk_next(&walk, &path);)
        total += ruler.is_geodesic ? lon_lat_length(path) : points_length(shape_points(path));
    return return_measure(result, ruler, total);
}

GEO_FUNCTION(buffer, 1)
{
    Ruler ruler;

    if (call->rest[0].type != OPERAND_NUMBER || !choose_ruler(call, 1, false, &ruler))
        return false;

    double radius = xsd_number_to_double(&call->rest[0].number) / ruler.scale;

    if (!isfinite(radius))
        return false;
    return geo_return(call,
                      ruler.is_geodesic ? lon_lat_buffer(call->first.geometry, radius)
                                        : geometry_buffer(call->first.geometry, radius, ""),
                      result);
}

const SparqlFunction geo_measure_functions[] = {
    GEO_FLAGGED_ROW("distance", 3, distance, 0, FUNCTION_IS_DISTANCE),
    GEO_FLAGGED_ROW("metricDistance", 2, distance, 0, FUNCTION_IS_DISTANCE),
    GEO_ROW("area", 2, area, 0),
    GEO_ROW("metricArea", 1, area, 0),
    GEO_ROW("length", 2, length, 0),
    GEO_ROW("metricLength", 1, length, 0),
    GEO_ROW("perimeter", 2, length, 0),
    GEO_ROW("metricPerimeter", 1, length, 0),
    GEO_ROW("buffer", 3, buffer, 0),
    GEO_ROW("metricBuffer", 2, buffer, 0),
    {0},
};

bool
geo_unit_size(RdfText iri, double *size, bool *is_angle)
{
    const Unit *unit = unit_named(iri);

    if (unit == NULL || unit->quantity == QUANTITY_AREA)
        return false;
    *size = unit->size;
    *is_angle = unit->quantity == QUANTITY_ANGLE;
    return true;
}
