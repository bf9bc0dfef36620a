/* twkb_reader.c: ST_GeomFromTWKB. Every problem is raised at once. */
#include "graticule.h"

#include "geometry/builder.h"
#include "geometry/encodings/twkb.h"

typedef struct TwkbReader
{
    const uint8 *start, *next, *end;
    GeometryBuilder builder;
    double scales[4];
    uint64 last[4];
} TwkbReader;

static void
require(const TwkbReader *reader, bool holds, const char *otherwise)
{
    if (!holds)
        fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "invalid TWKB at position %d: %s",
             (int) (reader->next - reader->start) + 1, otherwise);
}

static uint8
read_byte(TwkbReader *reader)
{
    require(reader, reader->next < reader->end, "the input ends too soon");
    return *reader->next++;
}

static uint64
read_varint(TwkbReader *reader)
{
    uint64 number = 0;

    for (int shift = 0, byte = 0x80; byte >= 0x80; shift += 7)
    {
        require(reader, shift < 64, "a number is too long");
        byte = read_byte(reader);
        number |= (uint64) (byte & 0x7F) << shift;
    }
    return number;
}

/* A ring need not repeat its first point. */
static void
read_path(TwkbReader *reader, GeometryType type)
{
    GeometryBuilder *builder = &reader->builder;
    uint64 count = type == GEOMETRY_POINT ? 1 : read_varint(reader);
    double first[4] = {0}, point[4] = {0};

    builder_open(builder, type);
    for (uint64 i = 0; i < count; i++)
    {
        for (int axis = 0; axis < axes_count(builder->axes); axis++)
        {
            reader->last[axis] += (uint64) unzigzag(read_varint(reader));
            point[axis] = (double) (int64) reader->last[axis] / reader->scales[axis];
        }
        builder_add_point(builder, point);
        if (i == 0)
            memcpy(first, point, sizeof first);
    }
    if (type == GEOMETRY_RING && (first[0] != point[0] || first[1] != point[1]))
    {
        builder_add_point(builder, first);
        count++;
    }
    require(reader, type != GEOMETRY_RING || count >= 4, "a ring needs at least four points");
    require(reader, type != GEOMETRY_LINESTRING || count != 1, "a line needs at least two points");
    builder_close(builder);
}

static void read_object(TwkbReader *reader);

static void
read_body(TwkbReader *reader, GeometryType type, bool has_ids)
{
    if (type_has_points(type))
    {
        read_path(reader, type);
        return;
    }

    uint64 count = read_varint(reader);

    builder_open(&reader->builder, type);
    for (uint64 i = 0; i < count && has_ids && type_is_collection(type); i++)
        read_varint(reader);
    for (uint64 i = 0; i < count; i++)
        if (type == GEOMETRY_COLLECTION)
            read_object(reader);
        else
            read_body(reader, type_of_parts(type), false);
    builder_close(&reader->builder);
}

static void
read_object(TwkbReader *reader)
{
    GeometryBuilder *builder = &reader->builder;
    uint8 head = read_byte(reader);
    uint8 flags = read_byte(reader);
    uint8 more = flags & TWKB_AXES ? read_byte(reader) : 0;
    GeometryType type = head & 15;
    TwkbPrecision precision = {(int) unzigzag(head >> 4), more >> 2 & 7, more >> 5};
    Axes axes = more & AXES_XYZM;

    require(reader, type >= GEOMETRY_POINT && type <= GEOMETRY_COLLECTION, "unknown geometry type");
    require(reader, builder->open < 0 || builder->axes == axes,
            "the parts of a geometry must have the same dimensions");
    builder->axes = axes;
    if (flags & TWKB_SIZE)
        read_varint(reader);
    for (int i = 0; i < 2 * axes_count(axes) && (flags & TWKB_BOX); i++)
        read_varint(reader);
    for (int axis = 0; axis < 4; axis++)
    {
        reader->scales[axis] = twkb_scale(precision, axes, axis);
        reader->last[axis] = 0;
    }
    if (flags & TWKB_EMPTY)
    {
        builder_open(builder, type);
        builder_close(builder);
    }
    else
        read_body(reader, type, flags & TWKB_IDS);
}

SQL_FUNCTION(from_twkb)
{
    const bytea *input = PG_GETARG_BYTEA_PP(0);
    const uint8 *start = (const uint8 *) VARDATA_ANY(input);
    TwkbReader reader = {start, start, start + VARSIZE_ANY_EXHDR(input)};

    builder_init(&reader.builder, SRID_UNKNOWN, AXES_XY);
    read_object(&reader);
    require(&reader, reader.next == reader.end, "there is more after the geometry");
    PG_RETURN_GEOMETRY(builder_finish(&reader.builder));
}
