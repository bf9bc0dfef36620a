/* ordinates.c: changes to each point by itself: swapped axes, longitudes and spare digits. */
#include "graticule.h"

#include <float.h>

#include "geometry/functions/arguments.h"

static int
position_of_axis(char name, Axes axes)
{
    int letter = pg_ascii_toupper(name);

    if (letter == 'X' || letter == 'Y')
        return letter - 'X';
    if (!(letter == 'Z' ? axes_have_z(axes) : axes_have_m(axes)))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the geometry has no %c", letter);
    return letter == 'Z' ? 2 : axes_count(axes) - 1;
}

SQL_FUNCTION(swap_ordinates)
{
    Geometry *result = geometry_copy(PG_GETARG_ANY_GEOMETRY(0));
    const char *names = PG_GETARG_CSTRING(1);
    Points points = geometry_points(result);

    if (strlen(names) != 2 || strspn(names, "xyzmXYZM") != 2)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "name two axes out of x, y, z and m, as in 'xy'");

    int first = position_of_axis(names[0], points.axes);
    int second = position_of_axis(names[1], points.axes);
    double *point = geometry_ordinates(result);

    for (int i = 0; i < points.count; i++, point += axes_count(points.axes))
    {
        double kept = point[first];

        point[first] = point[second];
        point[second] = kept;
    }
    PG_RETURN_GEOMETRY(geometry_refresh(result));
}

SQL_FUNCTION(shift_longitude)
{
    Geometry *result = geometry_copy(PG_GETARG_GEOMETRY(0));
    Points points = geometry_points(result);
    double *x = geometry_ordinates(result);

    for (int i = 0; i < points.count; i++, x += axes_count(points.axes))
        *x += *x < 0 ? 360 : *x > 180 ? -360 : 0;
    PG_RETURN_GEOMETRY(geometry_refresh(result));
}

/* Zeroes the bits that are worth less than half of the last decimal. */
static double
quantize(double value, int decimals)
{
    const int fraction_bits = DBL_MANT_DIG - 1;
    uint64 bits;

    if (!isnormal(value))
        return value;

    double needed = 1 + ilogb(value) + ceil(decimals * (M_LN10 / M_LN2));

    memcpy(&bits, &value, sizeof bits);
    bits &= PG_UINT64_MAX << (fraction_bits - (int) Min(Max(needed, 1), fraction_bits));
    memcpy(&value, &bits, sizeof bits);
    return value;
}

SQL_FUNCTION(quantize_coordinates)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    if (PG_ARGISNULL(1))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the precision of X cannot be null");

    Geometry *result = geometry_copy(PG_GETARG_ANY_GEOMETRY(0));
    Points points = geometry_points(result);
    int width = axes_count(points.axes);

    for (int axis = 0; axis < width; axis++)
    {
        int argument = axis == 2 && points.axes == AXES_XYM ? 4 : axis + 1;
        int decimals = PG_GETARG_INT32(PG_ARGISNULL(argument) ? 1 : argument);
        double *ordinate = geometry_ordinates(result) + axis;

        for (int i = 0; i < points.count; i++, ordinate += width)
            *ordinate = quantize(*ordinate, decimals);
    }
    PG_RETURN_GEOMETRY(geometry_refresh(result));
}
