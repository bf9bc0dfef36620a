/* wkb.c: reads and writes well-known binary, ISO and extended, as bytes or in hex. */
#include "graticule.h"

#include "port/pg_bswap.h"

#include "geometry/io/reader.h"

#define EWKB_Z 0x80000000U
#define EWKB_M 0x40000000U
#define EWKB_SRID 0x20000000U
#define ISO_AXES_STEP 1000

#ifdef WORDS_BIGENDIAN
#define HOST_IS_BIG_ENDIAN true
#else
#define HOST_IS_BIG_ENDIAN false
#endif

static void
swap_doubles(void *doubles, size_t count)
{
    for (char *next = doubles; count-- > 0; next += sizeof(double))
    {
        uint64 bits;

        memcpy(&bits, next, sizeof bits);
        bits = pg_bswap64(bits);
        memcpy(next, &bits, sizeof bits);
    }
}

static uint32
wkb_code(GeometryType type)
{
    static const uint32 surfaces[] = {15, 17, 16};

    return type < GEOMETRY_POLYHEDRALSURFACE ? type : surfaces[type - GEOMETRY_POLYHEDRALSURFACE];
}

typedef struct WkbReader
{
    Reader *reader;
    bool hex;
    bool admit_irregular;
    bool swap; /* for the shape being read; each has its own byte order */
} WkbReader;

static bool
require_bytes(WkbReader *wkb, uint64 size)
{
    return size <= (uint64) (wkb->reader->end - wkb->reader->next) >> wkb->hex ||
           reader_fail(wkb->reader, "the input ends too soon");
}

static inline int
hex_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return (digit | 32) >= 'a' && (digit | 32) <= 'f' ? (digit | 32) - 'a' + 10 : -1;
}

static bool
read_bytes(WkbReader *wkb, void *bytes, size_t size)
{
    Reader *reader = wkb->reader;

    if (!require_bytes(wkb, size))
        return false;
    if (!wkb->hex)
    {
        memcpy(bytes, reader->next, size);
        reader->next += size;
        return true;
    }
    for (size_t i = 0; i < size; i++, reader->next += 2)
    {
        int high = hex_value(reader->next[0]);
        int low = hex_value(reader->next[1]);

        if (high < 0 || low < 0)
            return reader_fail(reader, "expected two hexadecimal digits");
        ((uint8 *) bytes)[i] = high << 4 | low;
    }
    return true;
}

static bool
read_word(WkbReader *wkb, uint32 *word)
{
    if (!read_bytes(wkb, word, sizeof *word))
        return false;
    if (wkb->swap)
        *word = pg_bswap32(*word);
    return true;
}

static bool
read_ordinates(WkbReader *wkb, double *ordinates, size_t point_count)
{
    size_t count = point_count * axes_count(wkb->reader->builder.axes);

    if (!read_bytes(wkb, ordinates, count * sizeof(double)))
        return false;
    if (wkb->swap)
        swap_doubles(ordinates, count);
    return true;
}

static bool
read_path(WkbReader *wkb, GeometryType type, uint32 count)
{
    GeometryBuilder *builder = &wkb->reader->builder;

    builder_open(builder, type);
    if (!require_bytes(wkb, (uint64) count * axes_count(builder->axes) * sizeof(double)) ||
        !read_ordinates(wkb, builder_extend(builder, count), count))
        return false;
    if (!wkb->admit_irregular)
        return reader_close_path(wkb->reader);
    builder_close(builder);
    return true;
}

/* WKB has no count for a point, and spells an empty one with NaNs. */
static bool
read_point(WkbReader *wkb)
{
    GeometryBuilder *builder = &wkb->reader->builder;
    double ordinates[4];

    if (!read_ordinates(wkb, ordinates, 1))
        return false;
    builder_add_path(
        builder, GEOMETRY_POINT,
        (Points){ordinates, !(isnan(ordinates[0]) && isnan(ordinates[1])), builder->axes});
    return true;
}

/* Where irregular rings are admitted, empty ones are left out. */
static bool
read_rings(WkbReader *wkb, uint32 ring_count)
{
    bool has_shell = false;

    for (uint32 i = 0; i < ring_count; i++)
    {
        uint32 count;

        if (!read_word(wkb, &count))
            return false;
        if (count == 0 && wkb->admit_irregular)
            continue;
        if (i > 0 && !has_shell)
            return reader_fail(wkb->reader, "a polygon has a hole but no shell");
        if (!read_path(wkb, GEOMETRY_RING, count))
            return false;
        has_shell = true;
    }
    return true;
}

static bool
read_header(WkbReader *wkb, GeometryType *type)
{
    Reader *reader = wkb->reader;
    bool is_root = reader->builder.open < 0;
    uint8 little_endian;
    uint32 word, srid = SRID_UNKNOWN;

    if (!read_bytes(wkb, &little_endian, 1))
        return false;
    if (little_endian > 1)
        return reader_fail(reader, "the byte order must be 0 or 1");
    wkb->swap = little_endian == HOST_IS_BIG_ENDIAN;
    if (!read_word(wkb, &word) || ((word & EWKB_SRID) && !read_word(wkb, &srid)))
        return false;

    uint32 iso = word & ~(EWKB_Z | EWKB_M | EWKB_SRID);
    uint32 code = iso % ISO_AXES_STEP;
    Axes axes =
        iso / ISO_AXES_STEP | (word & EWKB_Z ? AXES_XYZ : 0) | (word & EWKB_M ? AXES_XYM : 0);

    for (*type = GEOMETRY_POINT; *type < GEOMETRY_LAST_TYPE && wkb_code(*type) != code;)
        ++*type;
    if (wkb_code(*type) != code || axes > AXES_XYZM)
        return reader_fail(reader, "unknown geometry type %u", iso);
    if (!is_root && axes != reader->builder.axes)
        return reader_fail(reader, "the parts of a geometry must have the same dimensions");
    reader->builder.axes = axes;
    return reader_admits(reader, *type) && (!is_root || reader_set_srid(reader, (int32) srid));
}

static bool
read_shape(WkbReader *wkb, GeometryType container)
{
    Reader *reader = wkb->reader;
    GeometryType type;
    uint32 count;

    if (!read_header(wkb, &type))
        return false;
    if (!type_holds(container, type))
        return reader_fail(reader, "a %s cannot hold a %s", geometry_type_name(container),
                           geometry_type_name(type));
    if (type == GEOMETRY_POINT)
        return read_point(wkb);
    if (!read_word(wkb, &count))
        return false;
    if (type_has_points(type))
        return read_path(wkb, type, count);

    bool has_rings = type_holds(type, GEOMETRY_RING);

    if (!reader_open(reader, type) || (has_rings && !read_rings(wkb, count)))
        return false;
    for (uint32 i = 0; i < count && !has_rings; i++)
        if (!read_shape(wkb, type))
            return false;
    builder_close(&reader->builder);
    return true;
}

bool
read_hex_wkb(Reader *reader)
{
    reader->format = "hex WKB";
    if (!read_shape(&(WkbReader){reader, .hex = true, .admit_irregular = true},
                    GEOMETRY_COLLECTION))
        return false;
    reader_peek(reader);
    return true;
}

static Geometry *
read_binary(const char *bytes, size_t length, char **problem, bool admit_irregular,
            bool takes_any_type)
{
    Reader reader;
    WkbReader wkb = {&reader, .admit_irregular = admit_irregular};

    reader_init(&reader, "WKB", bytes, length, problem);
    reader.takes_any_type = takes_any_type;
    return reader_finish(&reader, read_shape(&wkb, GEOMETRY_COLLECTION));
}

Geometry *
geometry_from_wkb(const char *bytes, size_t length, char **problem)
{
    return read_binary(bytes, length, problem, false, false);
}

Geometry *
geometry_from_any_wkb(const char *bytes, size_t length, char **problem)
{
    return read_binary(bytes, length, problem, true, false);
}

Geometry *
any_geometry_from_wkb(const char *bytes, size_t length, char **problem)
{
    return read_binary(bytes, length, problem, false, true);
}

Geometry *
any_geometry_from_any_wkb(const char *bytes, size_t length, char **problem)
{
    return read_binary(bytes, length, problem, true, true);
}

static bool
needs_swap(int options)
{
    return ((options & WKB_BIG_ENDIAN) != 0) != HOST_IS_BIG_ENDIAN;
}

static void
write_word(StringInfo out, uint32 word, int options)
{
    if (needs_swap(options))
        word = pg_bswap32(word);
    appendBinaryStringInfo(out, (const char *) &word, sizeof word);
}

static void
write_points(StringInfo out, Points points, int options)
{
    size_t count = (size_t) points.count * axes_count(points.axes);

    appendBinaryStringInfo(out, (const char *) points.ordinates, (int) (count * sizeof(double)));
    if (needs_swap(options))
        swap_doubles(out->data + out->len - count * sizeof(double), count);
}

static void
write_header(StringInfo out, uint32 type, Axes axes, int32 srid, int options)
{
    appendStringInfoCharMacro(out, !(options & WKB_BIG_ENDIAN));
    if (!(options & WKB_EXTENDED))
    {
        write_word(out, type + axes * ISO_AXES_STEP, options);
        return;
    }
    write_word(out,
               type | (axes_have_z(axes) ? EWKB_Z : 0) | (axes_have_m(axes) ? EWKB_M : 0) |
                   (srid != SRID_UNKNOWN ? EWKB_SRID : 0),
               options);
    if (srid != SRID_UNKNOWN)
        write_word(out, srid, options);
}

static void
write_shape(StringInfo out, Shape shape, int32 srid, int options)
{
    static const double no_point[] = {NAN, NAN, NAN, NAN};
    Axes axes = geometry_axes(shape.geometry);

    CHECK_FOR_INTERRUPTS();
    if (shape.type != GEOMETRY_RING)
        write_header(out, wkb_code(shape.type), axes, srid, options);
    if (shape.type == GEOMETRY_POINT)
    {
        write_points(out, shape.count > 0 ? shape_points(shape) : (Points){no_point, 1, axes},
                     options);
        return;
    }

    /* As in PostGIS, ISO's form gives no members to a collection that has only empty ones. */
    int count = !(options & WKB_EXTENDED) && shape_is_empty(shape) ? 0 : shape.count;

    write_word(out, count, options);
    if (type_has_points(shape.type))
        write_points(out, shape_points(shape), options);
    else
        for (int i = 0; i < count; i++)
            write_shape(out, shape_part(shape, i), SRID_UNKNOWN, options);
}

void
geometry_append_wkb(StringInfo out, const Geometry *geometry, int options)
{
    static const char hex_digits[] = "0123456789ABCDEF";
    int start = out->len;

    write_shape(out, geometry_shape(geometry), geometry_srid(geometry), options);
    if (!(options & WKB_HEX))
        return;

    int size = out->len - start;

    enlargeStringInfo(out, size);

    /* From the end, so that no byte is overwritten before it is read. */
    char *bytes = out->data + start;

    for (ptrdiff_t i = size - 1; i >= 0; i--)
    {
        uint8 byte = bytes[i];

        bytes[2 * i] = hex_digits[byte >> 4];
        bytes[2 * i + 1] = hex_digits[byte & 15];
    }
    out->len += size;
    out->data[out->len] = '\0';
}
