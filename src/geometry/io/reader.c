/* reader.c: errors, checks and numbers for the readers of geometry formats. */
#include "graticule.h"

#include "base/powers_of_ten.h"
#include "geometry/io/reader.h"

void
reader_init(Reader *reader, const char *format, const char *input, size_t length, char **problem)
{
    reader->format = format;
    reader->start = reader->next = input;
    reader->end = input + length;
    reader->problem = problem;
    reader->takes_any_type = reader->has_crs = false;
    builder_init(&reader->builder, SRID_UNKNOWN, AXES_XY);
}

void
reader_report(Reader *reader, int sqlstate, const char *format, ...)
{
    char reason[200];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);

    char *message = psprintf("invalid %s at position %zu: %s", reader->format,
                             (size_t) (reader->next - reader->start) + 1, reason);

    if (reader->problem == NULL)
        fail(sqlstate, "%s", sqlstate == ERRCODE_FEATURE_NOT_SUPPORTED ? reason : message);
    *reader->problem = message;
}

bool
reader_open(Reader *reader, GeometryType type)
{
    if (type_is_collection(type) && reader->builder.depth == GEOMETRY_MAX_DEPTH)
    {
        reader_report(reader, ERRCODE_STATEMENT_TOO_COMPLEX,
                      "collections are nested deeper than the limit of %d", GEOMETRY_MAX_DEPTH);
        return false;
    }
    builder_open(&reader->builder, type);
    return true;
}

static bool
are_same_place(const double *a, const double *b)
{
    for (int i = 0; i < 2; i++)
        if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i])))
            return false;
    return true;
}

bool
reader_close_path(Reader *reader)
{
    GeometryBuilder *builder = &reader->builder;
    const BuilderNode *path = &builder->nodes[builder->open];
    const BuilderNode *whole = path->parent < 0 ? path : &builder->nodes[path->parent];
    Points all = {builder->ordinates, (int) builder->point_count, builder->axes};
    int count = all.count - path->first;
    bool is_ring =
        path->type == GEOMETRY_RING || (whole != path && whole->type == GEOMETRY_CURVEPOLYGON);

    if (path->type == GEOMETRY_LINESTRING && count == 1)
        return reader_fail(reader, "a line needs at least two points");
    if (path->type == GEOMETRY_CIRCULARSTRING && count > 0 && (count < 3 || count % 2 == 0))
        return reader_fail(reader,
                           "a circular string needs an odd number of points, and at least three");
    if (is_ring &&
        count < (path->type == GEOMETRY_RING || path->type == GEOMETRY_LINESTRING ? 4 : 3))
        return reader_fail(reader, "a ring needs at least four points");
    if (is_ring && !are_same_place(points_at(all, path->first), points_at(all, all.count - 1)))
        return reader_fail(reader, "a ring must end where it starts");
    if (is_ring && whole->type == GEOMETRY_TRIANGLE && (count != 4 || whole->count > 1))
        return reader_fail(reader, "a triangle is one ring of four points");
    if (whole != path && whole->type == GEOMETRY_COMPOUNDCURVE &&
        (count == 0 ||
         (path->first > whole->first &&
          !are_same_place(points_at(all, path->first - 1), points_at(all, path->first)))))
        return reader_fail(reader,
                           "each piece of a compound curve must start where the last one ends");
    builder_close(builder);
    return true;
}

bool
reader_admits(Reader *reader, GeometryType type)
{
    if (reader->takes_any_type || type <= GEOMETRY_COLLECTION)
        return true;
    reader_report(reader, ERRCODE_FEATURE_NOT_SUPPORTED, "geometry type %s is not supported here",
                  geometry_type_name(type));
    return false;
}

bool
reader_set_srid(Reader *reader, int64 srid)
{
    if (srid > SRID_MAX)
        return reader_fail(reader, "the SRID is above the limit of %d", SRID_MAX);
    reader->builder.srid = (int32) Max(srid, SRID_UNKNOWN);
    return true;
}

Geometry *
reader_finish(Reader *reader, bool succeeded)
{
    if (succeeded && reader->next < reader->end)
        succeeded = reader_fail(reader, "there is more after the geometry");
    if (succeeded)
        return builder_finish(&reader->builder);
    builder_discard(&reader->builder);
    return NULL;
}

/* They fit in 64 bits. One counts as before the point, so the divisor is in powers_of_ten. */
#define MAX_QUICK_DIGITS 19

/*
 * Divides by a power of ten with one rounding. Up to 2^53 both are exact doubles. Above it, an
 * integer quotient of over 54 bits, made odd if it is inexact, rounds as the true one does.
 */
static inline double
scale_down(uint64 digits, int decimals)
{
    uint64 divisor = powers_of_ten[decimals];

    if (digits <= UINT64CONST(1) << 53 || decimals == 0)
        return (double) digits / (double) divisor;

    int shift = Max(0, 62 + __builtin_clzll(digits) - __builtin_clzll(divisor));
    unsigned __int128 dividend = (unsigned __int128) digits << shift;
    uint64 quotient = (uint64) (dividend / divisor);

    quotient |= (unsigned __int128) quotient * divisor != dividend;
    return (double) (int64) quotient / (double) (UINT64CONST(1) << shift / 2) /
           (double) (UINT64CONST(1) << (shift - shift / 2));
}

static inline const char *
scan_digits(const char *next, const char *end, uint64 *value)
{
    for (; next < end && *next >= '0' && *next <= '9'; next++)
        *value = *value * 10 + (*next - '0');
    return next;
}

static const char *
scan_exponent(const char *next, const char *end)
{
    if (next + 1 >= end || (*next != 'e' && *next != 'E'))
        return next;

    const char *digits = next + 1 + (next[1] == '+' || next[1] == '-');
    uint64 ignored = 0;
    const char *after = scan_digits(digits, end, &ignored);

    return after > digits ? after : next;
}

bool
reader_number(Reader *reader, double *number)
{
    char sign = reader_peek(reader);
    const char *whole = reader->next + (sign == '-' || sign == '+');
    uint64 digits = 0;
    const char *next = scan_digits(whole, reader->end, &digits);
    ptrdiff_t count = next - whole;
    ptrdiff_t decimals = 0;

    if (next < reader->end && *next == '.')
    {
        const char *fraction = next + 1;

        next = scan_digits(fraction, reader->end, &digits);
        decimals = next - fraction;
    }
    if (count + decimals == 0)
        return false;

    const char *after = scan_exponent(next, reader->end);

    if (after == next && Max(count, 1) + decimals <= MAX_QUICK_DIGITS)
        *number = scale_down(digits, (int) decimals) * (sign == '-' ? -1 : 1);
    else
    {
        char *copy = pnstrdup(reader->next, after - reader->next);

        *number = strtod(copy, NULL);
        pfree(copy);
    }
    reader->next = after;
    return true;
}

static bool
read_srid_prefix(Reader *reader)
{
    double srid;

    if (!reader_accept_word(reader, "SRID"))
        return true;
    if (!reader_expect(reader, '='))
        return false;
    if (!reader_number(reader, &srid) || srid != rint(srid) || fabs(srid) > PG_INT32_MAX)
        return reader_fail(reader, "expected an SRID");
    return reader_set_srid(reader, (int64) srid) && reader_expect(reader, ';');
}

static Geometry *
parse_wkt(const char *text, size_t length, char **problem, bool takes_any_type)
{
    Reader reader;

    reader_init(&reader, "WKT", text, length, problem);
    reader.takes_any_type = takes_any_type;
    return reader_finish(&reader, read_srid_prefix(&reader) && read_wkt(&reader));
}

static Geometry *
parse_text(const char *text, size_t length, char **problem, bool takes_any_type)
{
    Reader reader;

    reader_init(&reader, "WKT", text, length, problem);
    reader.takes_any_type = takes_any_type;
    if (!read_srid_prefix(&reader))
        return NULL;

    int32 prefixed_srid = reader.builder.srid;
    char first = reader_peek(&reader);
    bool succeeded = first == '0'   ? read_hex_wkb(&reader)
                     : first == '{' ? read_geojson(&reader)
                                    : read_wkt(&reader);

    if (prefixed_srid != SRID_UNKNOWN)
        reader.builder.srid = prefixed_srid;
    return reader_finish(&reader, succeeded);
}

Geometry *
geometry_from_wkt(const char *text, size_t length, char **problem)
{
    return parse_wkt(text, length, problem, false);
}

Geometry *
any_geometry_from_wkt(const char *text, size_t length, char **problem)
{
    return parse_wkt(text, length, problem, true);
}

Geometry *
geometry_parse(const char *text, size_t length, char **problem)
{
    return parse_text(text, length, problem, false);
}

Geometry *
any_geometry_parse(const char *text, size_t length, char **problem)
{
    return parse_text(text, length, problem, true);
}
