/* typmod.c: parses, prints and enforces the type modifier of geometry. */
#include "graticule.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "geometry/functions/library.h"
#include "geometry/typmod.h"

#define ANY_TYPE GEOMETRY_RING

typedef struct Modifier
{
    GeometryType type;
    Axes axes;
    int32 srid;
} Modifier;

/* The bits are PostGIS's, since clients such as GDAL and QGIS decode them by hand. */
#define TYPMOD_M 1
#define TYPMOD_Z 2
#define TYPMOD_TYPE_SHIFT 2
#define TYPMOD_SRID_SHIFT 8

static int32
encode(Modifier modifier)
{
    return modifier.srid << TYPMOD_SRID_SHIFT | modifier.type << TYPMOD_TYPE_SHIFT |
           (axes_have_z(modifier.axes) ? TYPMOD_Z : 0) |
           (axes_have_m(modifier.axes) ? TYPMOD_M : 0);
}

static Modifier
decode(int32 typmod)
{
    if (typmod < 0)
        return (Modifier){ANY_TYPE, AXES_XY, SRID_UNKNOWN};
    return (Modifier){(GeometryType) (typmod >> TYPMOD_TYPE_SHIFT & 15),
                      (typmod & TYPMOD_Z ? AXES_XYZ : 0) | (typmod & TYPMOD_M ? AXES_XYM : 0),
                      typmod >> TYPMOD_SRID_SHIFT};
}

static char *
modifier_type_name(GeometryType type, Axes axes)
{
    static const char *const suffixes[] = {"", "Z", "M", "ZM"};

    return psprintf("%s%s", type == ANY_TYPE ? "Geometry" : geometry_type_name(type),
                    suffixes[axes]);
}

static Modifier
parse_type_name(const char *name)
{
    for (int type = ANY_TYPE; type <= GEOMETRY_LAST_TYPE; type++)
        for (int axes = AXES_XY; axes <= AXES_XYZM; axes++)
            if (pg_strcasecmp(name, modifier_type_name(type, axes)) == 0)
                return (Modifier){type, axes, SRID_UNKNOWN};
    fail(ERRCODE_INVALID_PARAMETER_VALUE, "invalid geometry type modifier: %s", name);
}

int32
typmod_srid(int32 typmod)
{
    return decode(typmod).srid;
}

int32
typmod_with_srid(int32 typmod, int32 srid)
{
    return typmod | srid << TYPMOD_SRID_SHIFT;
}

int32
typmod_read(Datum modifiers)
{
    Datum *words;
    int count;

    deconstruct_array(DatumGetArrayTypeP(modifiers), CSTRINGOID, -2, false, TYPALIGN_CHAR, &words,
                      NULL, &count);
    if (count < 1 || count > 2)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the modifier of geometry is a type and then perhaps an SRID");

    Modifier modifier = parse_type_name(DatumGetCString(words[0]));

    if (count == 2)
        modifier.srid = srid_check(pg_strtoint32(DatumGetCString(words[1])));
    return encode(modifier);
}

SQL_FUNCTION(geometry_typmod_in)
{
    PG_RETURN_INT32(typmod_read(PG_GETARG_DATUM(0)));
}

SQL_FUNCTION(geometry_typmod_out)
{
    Modifier modifier = decode(PG_GETARG_INT32(0));
    const char *name = modifier_type_name(modifier.type, modifier.axes);

    if (PG_GETARG_INT32(0) < 0)
        PG_RETURN_CSTRING(pstrdup(""));
    PG_RETURN_CSTRING(modifier.srid == SRID_UNKNOWN ? psprintf("(%s)", name)
                                                    : psprintf("(%s,%d)", name, modifier.srid));
}

static void
require_axis(char axis, bool in_geometry, bool in_column)
{
    if (in_geometry && !in_column)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "Geometry has %c dimension but column does not",
             axis);
    if (in_column && !in_geometry)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "Column has %c dimension but geometry does not",
             axis);
}

static const Geometry *
convert_type(const Geometry *geometry, GeometryType wanted)
{
    GeometryType type = geometry_type(geometry);

    /* Some writers of WKB spell an empty point as an empty multipoint. */
    bool is_empty_point =
        wanted == GEOMETRY_POINT && type == GEOMETRY_MULTIPOINT && geometry_is_empty(geometry);

    if (!is_empty_point && (wanted == GEOMETRY_COLLECTION || type_multi(type) != wanted))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "Geometry type (%s) does not match column type (%s)",
             geometry_type_name(type), geometry_type_name(wanted));
    return is_empty_point ? empty_like(wanted, geometry) : geometry_multi(geometry);
}

const Geometry *
typmod_apply(const Geometry *geometry, int32 typmod)
{
    Modifier column = decode(typmod);
    int32 srid = geometry_srid(geometry);

    if (typmod < 0)
        return geometry;
    if (column.srid != SRID_UNKNOWN && srid == SRID_UNKNOWN)
        geometry = geometry_set_srid(geometry_copy(geometry), column.srid);
    else if (column.srid != SRID_UNKNOWN && srid != column.srid)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "Geometry SRID (%d) does not match column SRID (%d)",
             srid, column.srid);
    if (column.type != ANY_TYPE && column.type != geometry_type(geometry))
        geometry = convert_type(geometry, column.type);
    require_axis('Z', axes_have_z(geometry_axes(geometry)), axes_have_z(column.axes));
    require_axis('M', axes_have_m(geometry_axes(geometry)), axes_have_m(column.axes));
    return geometry;
}

SQL_FUNCTION(geometry_enforce_typmod)
{
    PG_RETURN_GEOMETRY(typmod_apply(PG_GETARG_ANY_GEOMETRY(0), PG_GETARG_INT32(1)));
}

SQL_FUNCTION(geometry_typmod_srid)
{
    PG_RETURN_INT32(typmod_srid(PG_GETARG_INT32(0)));
}

SQL_FUNCTION(geometry_typmod_type)
{
    Modifier modifier = decode(PG_GETARG_INT32(0));

    PG_RETURN_TEXT_P(cstring_to_text(modifier_type_name(modifier.type, modifier.axes)));
}

SQL_FUNCTION(geometry_typmod_dims)
{
    if (PG_GETARG_INT32(0) < 0)
        PG_RETURN_NULL();
    PG_RETURN_INT32(axes_count(decode(PG_GETARG_INT32(0)).axes));
}
