/* conversions.c: the SQL functions that read and write geometries. */
#include "graticule.h"

#include "utils/builtins.h"
#include "utils/jsonb.h"

#include "geometry/io/formats.h"
#include "geometry/typmod.h"
#include "geometry/curves/linearize.h"

typedef Geometry *(*ReadFunction)(const char *input, size_t length, char **problem);

/* Reads the first argument, and gives it the SRID that may follow. */
static Geometry *
read_argument(FunctionCallInfo fcinfo, ReadFunction read)
{
    const struct varlena *input = PG_GETARG_VARLENA_PP(0);
    Geometry *geometry = read(VARDATA_ANY(input), VARSIZE_ANY_EXHDR(input), NULL);

    return PG_NARGS() > 1 ? geometry_set_srid(geometry, PG_GETARG_INT32(1)) : geometry;
}

/* Starts a buffer that will become a text or bytea value without a copy. */
static StringInfo
begin_value(StringInfo out)
{
    initStringInfo(out);
    out->len = VARHDRSZ;
    return out;
}

static Datum
finish_value(StringInfo out)
{
    SET_VARSIZE(out->data, out->len);
    return PointerGetDatum(out->data);
}

SQL_FUNCTION(geometry_in)
{
    const char *input = PG_GETARG_CSTRING(0);

    PG_RETURN_GEOMETRY(
        typmod_apply(any_geometry_parse(input, strlen(input), NULL), PG_GETARG_INT32(2)));
}

SQL_FUNCTION(geometry_out)
{
    StringInfoData out;

    initStringInfo(&out);
    geometry_append_wkb(&out, PG_GETARG_ANY_GEOMETRY(0), WKB_EXTENDED | WKB_HEX);
    PG_RETURN_CSTRING(out.data);
}

/* Like geometry_in, this must take back whatever a column can hold. */
SQL_FUNCTION(geometry_receive)
{
    StringInfo in = (StringInfo) PG_GETARG_POINTER(0);
    Geometry *geometry =
        any_geometry_from_any_wkb(in->data + in->cursor, in->len - in->cursor, NULL);

    in->cursor = in->len;
    PG_RETURN_GEOMETRY(typmod_apply(geometry, PG_GETARG_INT32(2)));
}

SQL_FUNCTION(geometry_from_text)
{
    PG_RETURN_GEOMETRY(read_argument(fcinfo, any_geometry_parse));
}

SQL_FUNCTION(geometry_from_wkt)
{
    PG_RETURN_GEOMETRY(read_argument(fcinfo, any_geometry_from_wkt));
}

SQL_FUNCTION(geometry_from_wkb)
{
    PG_RETURN_GEOMETRY(read_argument(fcinfo, any_geometry_from_wkb));
}

SQL_FUNCTION(geometry_from_geojson)
{
    PG_RETURN_GEOMETRY(read_argument(fcinfo, geometry_from_geojson));
}

SQL_FUNCTION(geometry_from_jsonb)
{
    Jsonb *input = PG_GETARG_JSONB_P(0);
    const char *json = JsonbToCString(NULL, &input->root, (int) VARSIZE(input));

    PG_RETURN_GEOMETRY(geometry_from_geojson(json, strlen(json), NULL));
}

SQL_FUNCTION(geometry_of_type)
{
    const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);

    if (strcmp(geometry_type_name(geometry_type(geometry)),
               text_to_cstring(PG_GETARG_TEXT_PP(1))) != 0)
        PG_RETURN_NULL();
    PG_RETURN_GEOMETRY(geometry);
}

static Datum
write_text(FunctionCallInfo fcinfo, void (*append)(StringInfo, const Geometry *, int))
{
    StringInfoData out;

    append(begin_value(&out), PG_GETARG_ANY_GEOMETRY(0),
           PG_NARGS() > 1 ? PG_GETARG_INT32(1) : WKT_DEFAULT_DECIMALS);
    return finish_value(&out);
}

SQL_FUNCTION(geometry_as_wkt)
{
    return write_text(fcinfo, geometry_append_wkt);
}

SQL_FUNCTION(geometry_as_ewkt)
{
    return write_text(fcinfo, geometry_append_ewkt);
}

static Datum
write_binary(FunctionCallInfo fcinfo, int options)
{
    StringInfoData out;

    if (PG_NARGS() > 1 && pg_strcasecmp(text_to_cstring(PG_GETARG_TEXT_PP(1)), "XDR") == 0)
        options |= WKB_BIG_ENDIAN;
    geometry_append_wkb(begin_value(&out), PG_GETARG_ANY_GEOMETRY(0), options);
    return finish_value(&out);
}

SQL_FUNCTION(geometry_as_wkb)
{
    return write_binary(fcinfo, WKB_ISO);
}

SQL_FUNCTION(geometry_as_ewkb)
{
    return write_binary(fcinfo, WKB_EXTENDED);
}

SQL_FUNCTION(geometry_as_hex)
{
    return write_binary(fcinfo, WKB_EXTENDED | WKB_HEX);
}

SQL_FUNCTION(geometry_as_geojson)
{
    StringInfoData out;

    geometry_append_geojson(begin_value(&out),
                            geometry_without_triangles(PG_GETARG_ANY_GEOMETRY(0)),
                            PG_GETARG_INT32(1), PG_GETARG_INT32(2));
    return finish_value(&out);
}

SQL_FUNCTION(geometry_to_json)
{
    StringInfoData out;

    geometry_append_geojson(begin_value(&out),
                            geometry_without_triangles(PG_GETARG_ANY_GEOMETRY(0)),
                            WKT_DEFAULT_DECIMALS, GEOJSON_SHORT_CRS);
    return finish_value(&out);
}

SQL_FUNCTION(geometry_to_jsonb)
{
    return DirectFunctionCall1(
        jsonb_in, CStringGetDatum(TextDatumGetCString(graticule_geometry_to_json(fcinfo))));
}
