/* geodesic.c: distances, lengths and areas on a sphere or an ellipsoid. */
#include "graticule.h"

#include <geodesic.h>

#include "utils/builtins.h"

#include "geometry/builder.h"
#include "geometry/earth/geodesic.h"
#include "geometry/earth/projection.h"
#include "geometry/earth/sphere.h"
#include "geometry/functions/library.h"

/* At mid latitudes, an edge of so many degrees strays 2.4 m from its great circle. */
#define SHORT_EDGE_DEGREES 0.1

/* A degree of latitude is no shorter than this, nor a degree of longitude at the equator. */
#define LEAST_METRES_PER_DEGREE 110574.0

static const struct geod_geodesic *
geodesic_of(Ellipsoid ellipsoid)
{
    static struct geod_geodesic latest;

    if (latest.a != ellipsoid.major_axis || latest.f != ellipsoid.flattening)
        geod_init(&latest, ellipsoid.major_axis, ellipsoid.flattening);
    return &latest;
}

static double
metres_between(const double *from, const double *to, Ellipsoid ellipsoid)
{
    double metres;

    geod_inverse(geodesic_of(ellipsoid), from[1], from[0], to[1], to[0], &metres, NULL, NULL);
    return metres;
}

/* The nearest places are found on a sphere, and then measured on the ellipsoid. */
static double
metres_between_edges(const Geometry *a, const Geometry *b, Ellipsoid ellipsoid)
{
    Points first = geometry_points(a);
    Points second = geometry_points(b);

    if (first.count == 1 && second.count == 1 && ellipsoid.flattening != 0 &&
        fabs(first.ordinates[1]) <= 90 && fabs(second.ordinates[1]) <= 90)
        return metres_between(first.ordinates, second.ordinates, ellipsoid);

    Nearest nearest = sphere_nearest(a, b);

    if (ellipsoid.flattening == 0)
        return nearest.distance * ellipsoid.major_axis;
    return metres_between(nearest.on_a, nearest.on_b, ellipsoid);
}

bool
geometry_is_on_earth(const Geometry *geometry)
{
    return geometry_is_empty(geometry) ||
           (geometry_is_regular(geometry) &&
            box_covers((Box){-360, -90, 360, 90}, geometry_box(geometry)));
}

const Geometry *
lon_lat_densify(const Geometry *geometry)
{
    return geometry_segmentize(geometry, SHORT_EDGE_DEGREES);
}

/* Longitudes that are a whole turn apart are one place. */
static bool
meet_after_turning(const Geometry *a, const Geometry *b, double degrees)
{
    Box box = geometry_box(b);

    if (!box_intersects(geometry_box(a),
                        (Box){box.xmin + degrees, box.ymin, box.xmax + degrees, box.ymax}))
        return false;
    if (degrees == 0)
        return geometry_within_distance(a, b, 0);

    Geometry *turned = geometry_copy(b);
    Points points = geometry_points(turned);

    for (size_t i = 0; i < (size_t) points.count; i++)
        geometry_ordinates(turned)[i * axes_count(points.axes)] += degrees;
    return geometry_within_distance(a, geometry_refresh(turned), 0);
}

double
lon_lat_distance(const Geometry *a, const Geometry *b)
{
    if (geometry_is_empty(a) || geometry_is_empty(b))
        return INFINITY;
    if (geometry_srid(a) != geometry_srid(b))
        b = geometry_set_srid(geometry_copy(b), geometry_srid(a));
    for (int turns = -2; turns <= 2; turns++)
        if (meet_after_turning(a, b, turns * 360.0))
            return 0;
    return metres_between_edges(lon_lat_densify(a), lon_lat_densify(b), WGS84_ELLIPSOID);
}

/* Where geodesics are ambiguous, edges are taken as the relations take them. */
static Points
unambiguous_points(Shape path)
{
    if (sphere_ambiguous_edge(path) == NULL)
        return shape_points(path);

    GeometryBuilder builder;

    builder_init(&builder, SRID_UNKNOWN, shape_points(path).axes);
    builder_add_path(&builder, GEOMETRY_LINESTRING, shape_points(path));
    return geometry_points(lon_lat_densify(builder_finish(&builder)));
}

double
lon_lat_length(Shape path)
{
    Points points = unambiguous_points(path);
    double length = 0;

    for (int i = 1; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        length += metres_between(points_at(points, i - 1), points_at(points, i), WGS84_ELLIPSOID);
    }
    return length;
}

static double
ellipsoid_area(Ellipsoid ellipsoid)
{
    double squared = ellipsoid.flattening * (2 - ellipsoid.flattening);
    double eccentricity = sqrt(squared);

    return 2 * M_PI * ellipsoid.major_axis * ellipsoid.major_axis *
           (1 + (1 - squared) * atanh(eccentricity) / eccentricity);
}

static double
ring_area(Points ring)
{
    const struct geod_geodesic *earth = geodesic_of(WGS84_ELLIPSOID);
    struct geod_polygon polygon;
    double area;

    geod_polygon_init(&polygon, false);
    for (int i = 1; i < ring.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        geod_polygon_addpoint(earth, &polygon, points_at(ring, i)[1], points_at(ring, i)[0]);
    }
    geod_polygon_compute(earth, &polygon, false, true, &area, NULL);
    return sphere_ring_holds_most(ring) ? ellipsoid_area(WGS84_ELLIPSOID) - fabs(area) : fabs(area);
}

double
lon_lat_area(const Geometry *geometry)
{
    ShapeWalk walk;
    Shape polygon;
    double area = 0;

    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &polygon);)
        for (int i = 0; polygon.type == GEOMETRY_POLYGON && i < polygon.count; i++)
            area += (i == 0 ? 1 : -1) * ring_area(unambiguous_points(shape_part(polygon, i)));
    return area;
}

Box
lon_lat_expand(Box box, double metres)
{
    double degrees = Max(metres, 0) / LEAST_METRES_PER_DEGREE;

    if (box_is_empty(box))
        return box;

    /* A great circle between the vertices of a short edge may stray outside their box. */
    Box wider = box_expand(box, degrees + SHORT_EDGE_DEGREES * SHORT_EDGE_DEGREES / 8);
    double latitude = Max(fabs(wider.ymin), fabs(wider.ymax));
    double margin = (wider.xmax - box.xmax) / cos(latitude * RADIANS_PER_DEGREE);

    if (latitude >= 90 || box.xmin - margin <= -180 || box.xmax + margin >= 180)
        return (Box){-360, wider.ymin, 360, wider.ymax};
    return (Box){box.xmin - margin, wider.ymin, box.xmax + margin, wider.ymax};
}

static Ellipsoid
ellipsoid_of_srid(int32 srid)
{
    ReferenceSystem system = reference_system_require(srid == SRID_UNKNOWN ? SRID_LON_LAT : srid);

    if (!system.is_lon_lat || !system.is_measurable)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("SRID %d is not in degrees of longitude and latitude", srid),
                errhint("Use ST_Distance, or ST_Transform to 4326 first."));
    return system.ellipsoid;
}

static Ellipsoid
parse_spheroid(const char *text)
{
    const char *name_end = strrchr(text, '"');
    Ellipsoid ellipsoid = {0};
    double inverse_flattening = -1;
    char *next = NULL;

    if (strncmp(text, "SPHEROID", strlen("SPHEROID")) == 0 && name_end && name_end[1] == ',')
        ellipsoid.major_axis = strtod(name_end + 2, &next);
    if (next != NULL && *next == ',')
        inverse_flattening = strtod(next + 1, &next);
    if (!(ellipsoid.major_axis > 0 && isfinite(ellipsoid.major_axis)) ||
        !(inverse_flattening > 1 || inverse_flattening == 0))
        fail(ERRCODE_INVALID_TEXT_REPRESENTATION,
             "a spheroid is written SPHEROID[\"name\",semi-major axis,inverse flattening]");
    ellipsoid.flattening = inverse_flattening == 0 ? 0 : 1 / inverse_flattening;
    return ellipsoid;
}

static void
require_clear_edges(const Geometry *geometry)
{
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
    {
        const double *from = sphere_ambiguous_edge(path);
        int next = axes_count(geometry_axes(geometry));

        if (from != NULL)
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("the edge from (%g %g) to (%g %g) could run either way round the earth",
                           from[0], from[1], from[next], from[next + 1]),
                    errhint("Add vertices along it, as ST_Segmentize(geom, 1) does. To cross the "
                            "antimeridian, count longitudes on past 180."));
    }
}

static Datum
earth_distance(FunctionCallInfo fcinfo, const Geometry *a, const Geometry *b, Ellipsoid ellipsoid)
{
    if (geometry_is_empty(a) || geometry_is_empty(b))
        PG_RETURN_NULL();
    if (!geometry_is_regular(a) || !geometry_is_regular(b))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "cannot measure a geometry with an unclosed ring, too few points or no finite place");
    require_clear_edges(a);
    require_clear_edges(b);
    if (sphere_encloses_any(a, b) || sphere_encloses_any(b, a))
        PG_RETURN_FLOAT8(0);
    PG_RETURN_FLOAT8(metres_between_edges(a, b, ellipsoid));
}

SQL_FUNCTION(distance_sphere)
{
    const Geometry *a;
    const Geometry *b;

    get_geometry_pair(fcinfo, &a, &b);
    if (PG_NARGS() > 2)
    {
        double radius = get_finite(fcinfo, 2, "radius");

        if (radius <= 0)
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "radius must be more than 0");
        return earth_distance(fcinfo, a, b, (Ellipsoid){radius, 0});
    }

    Ellipsoid ellipsoid = ellipsoid_of_srid(geometry_srid(a));
    double mean_radius = ellipsoid.major_axis * (3 - ellipsoid.flattening) / 3;

    return earth_distance(fcinfo, a, b, (Ellipsoid){mean_radius, 0});
}

SQL_FUNCTION(distance_spheroid)
{
    const Geometry *a;
    const Geometry *b;

    get_geometry_pair(fcinfo, &a, &b);
    return earth_distance(fcinfo, a, b,
                          PG_NARGS() > 2 ? parse_spheroid(text_to_cstring(PG_GETARG_TEXT_PP(2)))
                                         : ellipsoid_of_srid(geometry_srid(a)));
}
