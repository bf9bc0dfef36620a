/* twkb_writer.c: ST_AsTWKB. */
#include "graticule.h"

#include "lib/stringinfo.h"
#include "utils/builtins.h"

#include "geometry/curves/linearize.h"
#include "geometry/earth/projection.h"
#include "geometry/encodings/twkb.h"
#include "geometry/functions/library.h"

/* About a metre, in degrees. */
#define LON_LAT_DECIMALS 5

typedef struct TwkbStyle
{
    TwkbPrecision precision;
    int flags;
    double scales[4]; /* by position in a point */
} TwkbStyle;

/* What follows a header. Each member of a GeometryCollection has its own. */
typedef struct Body
{
    StringInfoData bytes;
    int64 last[4];
} Body;

static void
write_varint(StringInfo out, uint64 number)
{
    for (; number >= 0x80; number >>= 7)
        appendStringInfoCharMacro(out, (char) (number | 0x80));
    appendStringInfoCharMacro(out, (char) number);
}

/* A point that rounds to the one before is left out, as long as the path can spare it. */
static int
write_steps(const TwkbStyle *style, Shape path, int64 *last, StringInfo out)
{
    Points points = shape_points(path);
    int width = axes_count(points.axes);
    int count = points.count;

    for (int i = 0; i < points.count; i++)
    {
        int64 units[4];

        CHECK_FOR_INTERRUPTS();
        for (int axis = 0; axis < width; axis++)
            units[axis] = to_units(points_at(points, i)[axis], style->scales[axis]);
        if (i > 0 && count > type_least_points(path.type) &&
            memcmp(units, last, width * sizeof(int64)) == 0)
        {
            count--;
            continue;
        }
        for (int axis = 0; axis < width && out != NULL; axis++)
            write_varint(out, zigzag(units[axis] - last[axis]));
        memcpy(last, units, width * sizeof(int64));
    }
    return count;
}

static void write_object(const TwkbStyle *style, Shape shape, const int64 *ids, StringInfo out);

/* The format has no empty point inside a multipoint. */
static bool
is_written(Shape whole, int part)
{
    return whole.type != GEOMETRY_MULTIPOINT || shape_part(whole, part).count > 0;
}

static void
write_body(const TwkbStyle *style, Shape shape, const int64 *ids, Body *body)
{
    int count = 0;

    if (type_has_points(shape.type))
    {
        if (shape.type != GEOMETRY_POINT)
            write_varint(&body->bytes, write_steps(style, shape, (int64[4]){0}, NULL));
        write_steps(style, shape, body->last, &body->bytes);
        return;
    }
    for (int i = 0; i < shape.count; i++)
        count += is_written(shape, i);
    write_varint(&body->bytes, count);
    for (int i = 0; i < shape.count && ids != NULL; i++)
        if (is_written(shape, i))
            write_varint(&body->bytes, zigzag(ids[i]));
    for (int i = 0; i < shape.count; i++)
        if (shape.type == GEOMETRY_COLLECTION)
            write_object(style, shape_part(shape, i), NULL, &body->bytes);
        else
            write_body(style, shape_part(shape, i), NULL, body);
}

static void
write_box(const TwkbStyle *style, Points points, StringInfo out)
{
    for (int axis = 0; axis < axes_count(points.axes); axis++)
    {
        OrdinateRange range = points_range(points, axis);
        int64 least = to_units(range.least, style->scales[axis]);

        write_varint(out, zigzag(least));
        write_varint(out, zigzag(to_units(range.greatest, style->scales[axis]) - least));
    }
}

static void
write_object(const TwkbStyle *style, Shape shape, const int64 *ids, StringInfo out)
{
    Axes axes = geometry_axes(shape.geometry);
    int flags = shape_is_empty(shape) ? TWKB_EMPTY | (style->flags & TWKB_SIZE)
                                      : style->flags | (ids != NULL ? TWKB_IDS : 0);
    Body body = {0};

    appendStringInfoChar(out, (char) (shape.type | zigzag(style->precision.xy) << 4));
    appendStringInfoChar(out, (char) (flags | (axes != AXES_XY ? TWKB_AXES : 0)));
    if (axes != AXES_XY)
        appendStringInfoChar(out,
                             (char) (axes | style->precision.z << 2 | style->precision.m << 5));
    initStringInfo(&body.bytes);
    if (flags & TWKB_BOX)
        write_box(style, shape_all_points(shape), &body.bytes);
    if (!(flags & TWKB_EMPTY))
        write_body(style, shape, ids, &body);
    if (flags & TWKB_SIZE)
        write_varint(out, body.bytes.len);
    appendBinaryStringInfo(out, body.bytes.data, body.bytes.len);
    pfree(body.bytes.data);
}

static int
get_decimals(FunctionCallInfo fcinfo, int index, int otherwise, int least)
{
    int decimals = PG_ARGISNULL(index) ? otherwise : PG_GETARG_INT32(index);

    if (decimals < least || decimals > TWKB_MAX_DECIMALS)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the precision must be between %d and %d, not %d",
             least, TWKB_MAX_DECIMALS, decimals);
    return decimals;
}

/* The options are the arguments from first on. */
static Datum
write_twkb(FunctionCallInfo fcinfo, int first, const Geometry *geometry, const int64 *ids)
{
    ReferenceSystem system;
    bool is_in_degrees = PG_ARGISNULL(first) &&
                         reference_system_find(geometry_srid(geometry), &system) &&
                         system.is_lon_lat;
    TwkbStyle style = {
        {get_decimals(fcinfo, first, is_in_degrees ? LON_LAT_DECIMALS : 0, -TWKB_MAX_DECIMALS),
         get_decimals(fcinfo, first + 1, 0, 0), get_decimals(fcinfo, first + 2, 0, 0)}};
    StringInfoData out;

    if (!PG_ARGISNULL(first + 3) && PG_GETARG_BOOL(first + 3))
        style.flags |= TWKB_SIZE;
    if (!PG_ARGISNULL(first + 4) && PG_GETARG_BOOL(first + 4))
        style.flags |= TWKB_BOX;
    for (int axis = 0; axis < 4; axis++)
        style.scales[axis] = twkb_scale(style.precision, geometry_axes(geometry), axis);
    initStringInfo(&out);
    write_object(&style, geometry_shape(geometry), ids, &out);
    PG_RETURN_BYTEA_P((bytea *) cstring_to_text_with_len(out.data, out.len));
}

SQL_FUNCTION(as_twkb)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    return write_twkb(fcinfo, 1, geometry_without_triangles(PG_GETARG_ANY_GEOMETRY(0)), NULL);
}

/* A member is left out if it or its id is NULL. */
SQL_FUNCTION(array_as_twkb)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        PG_RETURN_NULL();

    ArrayType *given = PG_GETARG_ARRAYTYPE_P(0);
    ArrayType *numbers = PG_GETARG_ARRAYTYPE_P(1);
    int count = ArrayGetNItems(ARR_NDIM(given), ARR_DIMS(given));
    Geometries present = any_geometries_from_array(given);
    ArrayIterator geometries = array_create_iterator(given, 0, NULL);
    ArrayIterator next_id = array_create_iterator(numbers, 0, NULL);
    int64 *ids = palloc(present.count * sizeof(int64));
    Geometries members = {0};
    Datum element, id;
    bool lacks_geometry, lacks_id;

    if (count != ArrayGetNItems(ARR_NDIM(numbers), ARR_DIMS(numbers)))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "there must be as many ids as geometries");
    for (int i = 0; array_iterate(geometries, &element, &lacks_geometry) &&
                    array_iterate(next_id, &id, &lacks_id);
         i += !lacks_geometry)
        if (!lacks_geometry && !lacks_id)
        {
            ids[members.count] = DatumGetInt64(id);
            geometries_append(&members, geometry_without_triangles(present.items[i]));
        }
    if (members.count == 0)
        PG_RETURN_NULL();
    return write_twkb(fcinfo, 2, geometries_collect(members), ids);
}
