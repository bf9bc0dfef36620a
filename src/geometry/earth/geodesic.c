/* geodesic.c: distances, lengths and areas of lon/lat geometries, in metres. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/builder.h"
#include "geometry/earth/geodesic.h"
#include "geometry/earth/ellipsoid.h"
#include "geometry/functions/library.h"
#include "geometry/operations.h"

/* At mid latitudes, an edge of so many degrees strays 2.4 m from its great circle. */
#define SHORT_EDGE_DEGREES 0.1

/* A degree of latitude is no shorter than this, nor a degree of longitude at the equator. */
#define LEAST_METRES_PER_DEGREE 110574.0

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
    if (geometry_points(a).count == 1 && geometry_points(b).count == 1)
        return metres_between(geometry_points(a).ordinates, geometry_points(b).ordinates,
                              WGS84_ELLIPSOID);

    ArcTree first, second;
    Approach approach;

    arc_tree_build(&first, lon_lat_densify(a));
    arc_tree_build(&second, lon_lat_densify(b));
    find_path_approach(&first, &second, ANY_CHORD, &approach);
    return approach_metres(&first, &second, &approach, WGS84_ELLIPSOID);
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

double
lon_lat_area(const Geometry *geometry)
{
    ShapeWalk walk;
    Shape polygon;
    double area = 0;

    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &polygon);)
        for (int i = 0; polygon.type == GEOMETRY_POLYGON && i < polygon.count; i++)
            area += (i == 0 ? 1 : -1) *
                    ring_square_metres(unambiguous_points(shape_part(polygon, i)), WGS84_ELLIPSOID);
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

static void
open_tree(ArcTree *tree, Operand *operand)
{
    if (!geometry_is_regular(operand->head))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "cannot measure a geometry with an unclosed ring, too few points or no finite place");
    arc_tree_open(tree, operand);
    if (tree->has_ambiguous_edge)
        require_clear_edges(tree->geometry);
}

static Datum
earth_distance(FunctionCallInfo fcinfo, Operand *a, Operand *b, Ellipsoid ellipsoid)
{
    ArcTree first, second;
    Approach approach;

    if (operand_is_empty(a) || operand_is_empty(b))
        PG_RETURN_NULL();
    open_tree(&first, a);
    open_tree(&second, b);
    find_approach(&first, &second, ANY_CHORD, &approach);
    PG_RETURN_FLOAT8(approach_metres(&first, &second, &approach, ellipsoid));
}

SQL_FUNCTION(distance_sphere)
{
    Operand a, b;

    operands_open(&a, &b, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1));

    Ellipsoid sphere = PG_NARGS() > 2 ? (Ellipsoid){get_finite(fcinfo, 2, "radius"), 0}
                                      : mean_sphere(ellipsoid_of_srid(geometry_srid(a.head)));

    if (sphere.major_axis <= 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "radius must be more than 0");
    return earth_distance(fcinfo, &a, &b, sphere);
}

SQL_FUNCTION(distance_spheroid)
{
    Operand a, b;

    operands_open(&a, &b, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1));
    return earth_distance(fcinfo, &a, &b,
                          PG_NARGS() > 2 ? parse_spheroid(text_to_cstring(PG_GETARG_TEXT_PP(2)))
                                         : ellipsoid_of_srid(geometry_srid(a.head)));
}

/* Of lines and rings alike. Z is in metres. */
static Datum
length_on_spheroid(FunctionCallInfo fcinfo, bool heeds_z)
{
    Ellipsoid ellipsoid = parse_spheroid(text_to_cstring(PG_GETARG_TEXT_PP(1)));
    double length = 0;
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, geometry_shape(PG_GETARG_GEOMETRY(0))); walk_next(&walk, &path);)
        for (int i = 1; i < path.count; i++)
        {
            Points points = shape_points(path);

            CHECK_FOR_INTERRUPTS();
            length +=
                hypot(metres_between(points_at(points, i - 1), points_at(points, i), ellipsoid),
                      heeds_z ? points_z(points, i) - points_z(points, i - 1) : 0);
        }
    PG_RETURN_FLOAT8(length);
}

SQL_FUNCTION(length_spheroid)
{
    return length_on_spheroid(fcinfo, true);
}

SQL_FUNCTION(length_2d_spheroid)
{
    return length_on_spheroid(fcinfo, false);
}
