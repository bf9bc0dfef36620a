/* geohash.c: places as GeoHash strings, which halve longitude and latitude in turn. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/functions/library.h"
#include "geometry/operand.h"

#define DIGIT_BITS 5
#define POINT_DIGITS 20
#define MAX_DIGITS 1000

static const char digits[] = "0123456789bcdefghjkmnpqrstuvwxyz";
static const Box world = {-180, -90, 180, 90};

static double
cell_middle(Box cell, int bit)
{
    return bit % 2 == 0 ? (cell.xmin + cell.xmax) / 2 : (cell.ymin + cell.ymax) / 2;
}

static Box
cell_half(Box cell, int bit, bool is_upper)
{
    double middle = cell_middle(cell, bit);

    if (bit % 2 == 0)
        *(is_upper ? &cell.xmin : &cell.xmax) = middle;
    else
        *(is_upper ? &cell.ymin : &cell.ymax) = middle;
    return cell;
}

/* Of the smallest cell that holds a box, with no side of the box on a line between cells. */
static int
digits_around(Box box)
{
    Box cell = world;
    int bit = 0;

    if (box.xmin == box.xmax && box.ymin == box.ymax)
        return POINT_DIGITS;
    for (; bit < POINT_DIGITS * DIGIT_BITS; bit++)
    {
        bool is_upper = (bit % 2 == 0 ? box.xmin : box.ymin) > cell_middle(cell, bit);

        if (!is_upper && (bit % 2 == 0 ? box.xmax : box.ymax) >= cell_middle(cell, bit))
            break;
        cell = cell_half(cell, bit, is_upper);
    }
    return bit / DIGIT_BITS;
}

SQL_FUNCTION(geohash)
{
    Box box = geometry_datum_box(PG_GETARG_DATUM(0));
    Box cell = world;

    if (box_is_empty(box))
        PG_RETURN_NULL();
    if (!box_covers(world, box))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "a GeoHash needs longitudes within 180 degrees and latitudes within 90");

    int length = PG_GETARG_INT32(1) > 0 ? PG_GETARG_INT32(1) : digits_around(box);

    if (length > MAX_DIGITS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a GeoHash is limited to %d characters", MAX_DIGITS);

    char *hash = palloc(length);

    for (int bit = 0, digit = 0; bit < length * DIGIT_BITS; bit++)
    {
        bool is_upper = cell_middle(box, bit) >= cell_middle(cell, bit);

        cell = cell_half(cell, bit, is_upper);
        digit = (digit << 1 | is_upper) & ((1 << DIGIT_BITS) - 1);
        hash[bit / DIGIT_BITS] = digits[digit];
    }
    PG_RETURN_TEXT_P(cstring_to_text_with_len(hash, length));
}

/* The cell of the first argument, or of as many of its characters as the second says. */
static Box
get_cell(FunctionCallInfo fcinfo)
{
    const char *hash = text_to_cstring(PG_GETARG_TEXT_PP(0));
    int most = PG_ARGISNULL(1) || PG_GETARG_INT32(1) < 0 ? MAX_DIGITS
                                                         : Min(PG_GETARG_INT32(1), MAX_DIGITS);
    Box cell = world;

    for (int i = 0; i < most && hash[i] != '\0'; i++)
    {
        const char *digit = strchr(digits, pg_ascii_tolower(hash[i]));

        if (digit == NULL)
            fail(ERRCODE_INVALID_TEXT_REPRESENTATION,
                 "invalid GeoHash at position %d: expected a digit, or a letter other than a, i, l "
                 "and o",
                 i + 1);
        for (int bit = 0; bit < DIGIT_BITS; bit++)
            cell = cell_half(cell, i * DIGIT_BITS + bit,
                             (digit - digits) >> (DIGIT_BITS - 1 - bit) & 1);
    }
    return cell;
}

SQL_FUNCTION(box_from_geohash)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    return box_datum(get_cell(fcinfo));
}

SQL_FUNCTION(point_from_geohash)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();

    Box cell = get_cell(fcinfo);

    PG_RETURN_GEOMETRY(geometry_make_point(SRID_UNKNOWN, AXES_XY,
                                           (double[]){cell_middle(cell, 0), cell_middle(cell, 1)}));
}
