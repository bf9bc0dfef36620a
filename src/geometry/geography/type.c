/* type.c: makes geographies from text, bytes and geometries, and fits them to a type modifier. */
#include "graticule.h"

#include "geometry/builder.h"
#include "geometry/earth/user_systems.h"
#include "geometry/geography/geography.h"
#include "geometry/io/formats.h"
#include "geometry/typmod.h"

/* Real data overshoots the poles and the antimeridian by rounding. */
#define OVERSHOOT_DEGREES 1e-10

#define WORLD ((Box){-180, -90, 180, 90})

static void
bring_into_range(double *point)
{
    if (!isfinite(point[0]) || !isfinite(point[1]))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "a geography cannot have the point (%g %g)", point[0],
             point[1]);
    if (fabs(point[1]) > 90 + OVERSHOOT_DEGREES)
        ereport(
            ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("the latitude of (%.15g %.15g) is not between -90 and 90", point[0], point[1]),
            errhint("Longitude comes first, and both are in degrees."));
    point[1] = fmax(fmin(point[1], 90), -90);
    if (fabs(point[0]) <= 180 + OVERSHOOT_DEGREES)
        point[0] = fmax(fmin(point[0], 180), -180);
    else
        point[0] = remainder(point[0], 360) == -180 ? 180 : remainder(point[0], 360);
}

static void
refuse_antipodal_edges(const Geometry *geometry)
{
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
    {
        Points points = shape_points(path);

        for (int i = 1; i < points.count; i++)
        {
            const double *from = points_at(points, i - 1);
            const double *to = points_at(points, i);

            if (edge_is_antipodal(from, to))
                ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("the edge from (%g %g) to (%g %g) joins opposite ends of the earth",
                               from[0], from[1], to[0], to[1]),
                        errhint("Add vertices along it, as ST_Segmentize(geom, 90) does."));
        }
    }
}

static bool
is_in_range(const Geometry *head)
{
    return geometry_is_regular(head) && box_covers(WORLD, geometry_box(head));
}

/* The result may be the argument. */
static const Geometry *
fit_to_earth(const Geometry *geometry)
{
    if (geometry_srid(geometry) == SRID_UNKNOWN)
        geometry = geometry_set_srid(geometry_copy(geometry), SRID_LON_LAT);
    if (!is_in_range(geometry))
    {
        Geometry *copy = geometry_copy(geometry);
        Points points = geometry_points(copy);

        for (size_t i = 0; i < (size_t) points.count; i++)
            bring_into_range(geometry_ordinates(copy) + i * axes_count(points.axes));
        geometry = geometry_refresh(copy);
    }
    if (box_spans_hemisphere(geometry_box(geometry)))
        refuse_antipodal_edges(geometry);
    return geometry;
}

static const Geometry *
make_geography(const Geometry *geometry)
{
    ellipsoid_of_srid(geometry_srid(geometry));
    return fit_to_earth(geometry);
}

/* Lets an SRID pass that nobody knows, since a dump may restore its row after its values. */
static void
check_srid_if_known(int32 srid)
{
    ReferenceSystem system;

    if (user_system_find(srid, &system) || reference_system_find(srid, &system))
        ellipsoid_of_srid(srid);
}

static Datum
take_input(const Geometry *geometry, int32 typmod)
{
    geometry = typmod_apply(geometry_refuse_types(geometry, ~SIMPLE_TYPES), typmod);
    check_srid_if_known(geometry_srid(geometry));
    PG_RETURN_GEOMETRY(fit_to_earth(geometry));
}

SQL_FUNCTION(geography_in)
{
    const char *input = PG_GETARG_CSTRING(0);

    return take_input(geometry_parse(input, strlen(input), NULL), PG_GETARG_INT32(2));
}

SQL_FUNCTION(geography_receive)
{
    StringInfo in = (StringInfo) PG_GETARG_POINTER(0);
    Geometry *geometry =
        any_geometry_from_any_wkb(in->data + in->cursor, in->len - in->cursor, NULL);

    in->cursor = in->len;
    return take_input(geometry, PG_GETARG_INT32(2));
}

SQL_FUNCTION(geography_typmod_in)
{
    int32 typmod = typmod_read(PG_GETARG_DATUM(0));

    if (typmod_srid(typmod) == SRID_UNKNOWN)
        PG_RETURN_INT32(typmod_with_srid(typmod, SRID_LON_LAT));
    check_srid_if_known(typmod_srid(typmod));
    PG_RETURN_INT32(typmod);
}

SQL_FUNCTION(geography_from_text)
{
    const text *input = PG_GETARG_TEXT_PP(0);

    PG_RETURN_GEOMETRY(
        make_geography(geometry_parse(VARDATA_ANY(input), VARSIZE_ANY_EXHDR(input), NULL)));
}

SQL_FUNCTION(geography_from_wkb)
{
    const bytea *input = PG_GETARG_BYTEA_PP(0);

    PG_RETURN_GEOMETRY(
        make_geography(geometry_from_wkb(VARDATA_ANY(input), VARSIZE_ANY_EXHDR(input), NULL)));
}

/* A value that needs no change passes as it is, so that the cache knows it by its TOAST pointer. */
SQL_FUNCTION(geography_from_geometry)
{
    Operand operand;

    operand_peek(&operand, PG_GETARG_DATUM(0));
    if (geometry_has_simple_types(operand.head) && geometry_srid(operand.head) == SRID_LON_LAT &&
        is_in_range(operand.head) && !box_spans_hemisphere(operand.box))
        return PG_GETARG_DATUM(0);

    const Geometry *geometry = geometry_refuse_types(operand_geometry(&operand), ~SIMPLE_TYPES);
    const Geometry *geography = make_geography(geometry);

    return geography == geometry ? PG_GETARG_DATUM(0) : PointerGetDatum(geography);
}

SQL_FUNCTION(geography_to_geometry)
{
    return PG_GETARG_DATUM(0);
}

SQL_FUNCTION(geography_set_srid)
{
    PG_RETURN_GEOMETRY(make_geography(
        geometry_set_srid(geometry_copy(PG_GETARG_GEOMETRY(0)), PG_GETARG_INT32(1))));
}
