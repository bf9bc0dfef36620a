/* orientation.c: which side of a line a point is on, exactly, and what follows from that. */
#include "graticule.h"

#include <float.h>

#include "base/settings.h"
#include "geometry/relate/planar.h"

/* Within this, no product of ordinates overflows. */
#define MAX_EXACT_ORDINATE 1e150

/* Below this, the low bits of a product may underflow. */
#define MIN_EXACT_ORDINATE 1e-130
#define STRETCHED_EXPONENT 500

#define AREA_PARTS 12

bool
fast_paths_apply(const Geometry *geometry)
{
    return setting_fast_paths && geometry_is_regular(geometry) &&
           box_covers(box_expand((Box){0}, MAX_EXACT_ORDINATE), geometry_box(geometry));
}

/*
 * Adds a term to a sum that is kept without error, as doubles of rising size whose bits do not
 * overlap (an expansion, in Shewchuk's word).
 */
static void
add_exactly(double *parts, int *count, double term)
{
    int kept = 0;

    for (int i = 0; i < *count; i++)
    {
        double sum = term + parts[i];
        double taken = sum - term;

        parts[kept] = (term - (sum - taken)) + (parts[i] - taken);
        kept += parts[kept] != 0;
        term = sum;
    }
    parts[kept] = term;
    *count = kept + (term != 0);
}

/* Adds up to two parts. */
static void
add_product(double *parts, int *count, double a, double b)
{
    double product = a * b;

    add_exactly(parts, count, product);
    add_exactly(parts, count, fma(a, b, -product));
}

static int
sign_of_sum(const double *parts, int count)
{
    return count == 0 ? 0 : (parts[count - 1] > 0) - (parts[count - 1] < 0);
}

/* Twice the signed area of a triangle, in up to AREA_PARTS parts. Returns their count. */
static int
exact_area(const double *a, const double *b, const double *c, double *parts)
{
    const double factors[6][2] = {{a[0], b[1]},  {-a[1], b[0]}, {b[0], c[1]},
                                  {-b[1], c[0]}, {c[0], a[1]},  {-c[1], a[0]}};
    int count = 0;

    for (int i = 0; i < 6; i++)
        add_product(parts, &count, factors[i][0], factors[i][1]);
    return count;
}

/* Stretching an axis turns no triangle over, and keeps the products of tiny ordinates. */
static void
stretch_if_tiny(double corners[3][2], int axis)
{
    double largest = 0;
    bool has_tiny = false;
    int exponent;

    for (int i = 0; i < 3; i++)
    {
        largest = Max(largest, fabs(corners[i][axis]));
        has_tiny |= corners[i][axis] != 0 && fabs(corners[i][axis]) < MIN_EXACT_ORDINATE;
    }
    if (likely(!has_tiny) || !isfinite(largest))
        return;
    frexp(largest, &exponent);
    for (int i = 0; i < 3; i++)
        corners[i][axis] = ldexp(corners[i][axis], STRETCHED_EXPONENT - exponent);
}

static pg_noinline int
exact_orientation(const double *a, const double *b, const double *c)
{
    double corners[3][2] = {{a[0], a[1]}, {b[0], b[1]}, {c[0], c[1]}};
    double parts[AREA_PARTS];

    stretch_if_tiny(corners, 0);
    stretch_if_tiny(corners, 1);

    int count = exact_area(corners[0], corners[1], corners[2], parts);

    return sign_of_sum(parts, count);
}

int
orientation(const double *a, const double *b, const double *c)
{
    double left = (a[0] - c[0]) * (b[1] - c[1]);
    double right = (a[1] - c[1]) * (b[0] - c[0]);
    double error_bound = 2 * DBL_EPSILON * (fabs(left) + fabs(right)) + DBL_MIN;

    if (left - right > error_bound)
        return 1;
    if (right - left > error_bound)
        return -1;
    if (((a[0] == c[0] || b[1] == c[1]) && (a[1] == c[1] || b[0] == c[0])) ||
        (a[0] == b[0] && a[1] == b[1]))
        return 0;
    return exact_orientation(a, b, c);
}

/* Each point's squared distance from the origin, times the area of the other three. */
static pg_noinline bool
exactly_in_circle(const double *a, const double *b, const double *c, const double *d)
{
    const double *terms[4][4] = {{a, b, c, d}, {b, c, a, d}, {c, a, b, d}, {d, a, c, b}};
    double parts[4 * 4 * AREA_PARTS * 2];
    int count = 0;

    for (int term = 0; term < 4; term++)
    {
        const double *point = terms[term][0];
        double area[AREA_PARTS], square[4];
        int area_count = exact_area(terms[term][1], terms[term][2], terms[term][3], area);
        int square_count = 0;

        add_product(square, &square_count, point[0], point[0]);
        add_product(square, &square_count, point[1], point[1]);
        for (int i = 0; i < square_count; i++)
            for (int j = 0; j < area_count; j++)
                add_product(parts, &count, square[i], area[j]);
    }
    return sign_of_sum(parts, count) > 0;
}

bool
in_circle(const double *a, const double *b, const double *c, const double *d)
{
    const double x[] = {a[0] - d[0], b[0] - d[0], c[0] - d[0]};
    const double y[] = {a[1] - d[1], b[1] - d[1], c[1] - d[1]};
    double determinant = 0, size = 0;

    for (int i = 0; i < 3; i++)
    {
        double square = x[i] * x[i] + y[i] * y[i];
        double left = x[(i + 1) % 3] * y[(i + 2) % 3];
        double right = y[(i + 1) % 3] * x[(i + 2) % 3];

        determinant += square * (left - right);
        size += square * (fabs(left) + fabs(right));
    }
    if (fabs(determinant) >= 8 * DBL_EPSILON * size)
        return determinant > 0;
    return exactly_in_circle(a, b, c, d);
}

bool
segments_meet(const double *a, const double *b, const double *c, const double *d)
{
    return box_intersects(box_of_segment(a, b), box_of_segment(c, d)) &&
           orientation(a, b, c) * orientation(a, b, d) <= 0 &&
           orientation(c, d, a) * orientation(c, d, b) <= 0;
}

int
convex_ring_orientation(Points ring)
{
    int turn = 0;
    int summits = 0;

    for (int i = 0; i < ring.count - 1; i++)
    {
        const double *before = points_at(ring, i > 0 ? i - 1 : ring.count - 2);
        const double *corner = points_at(ring, i);
        const double *after = points_at(ring, i + 1);
        int this_turn = orientation(before, corner, after);

        if (this_turn == 0 || this_turn == -turn)
            return 0;
        turn = this_turn;
        summits += corner[1] > before[1] && corner[1] >= after[1];
    }
    return summits == 1 ? turn : 0;
}
