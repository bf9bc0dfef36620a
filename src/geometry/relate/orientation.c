/* orientation.c: which side of a line a point is on, exactly, and what follows from that. */
#include "graticule.h"

#include <float.h>

#include "base/settings.h"
#include "geometry/relate/planar.h"

/* Within this, no product of ordinates overflows. */
#define MAX_EXACT_ORDINATE 1e150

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
    for (int i = 0; i < *count; i++)
    {
        double sum = term + parts[i];
        double taken = sum - term;

        parts[i] = (term - (sum - taken)) + (parts[i] - taken);
        term = sum;
    }
    parts[(*count)++] = term;
}

static pg_noinline int
exact_orientation(const double *a, const double *b, const double *c)
{
    const double factors[6][2] = {{a[0], b[1]},  {-a[1], b[0]}, {b[0], c[1]},
                                  {-b[1], c[0]}, {c[0], a[1]},  {-c[1], a[0]}};
    double parts[12];
    int count = 0;

    for (int i = 0; i < 6; i++)
    {
        double product = factors[i][0] * factors[i][1];

        add_exactly(parts, &count, product);
        add_exactly(parts, &count, fma(factors[i][0], factors[i][1], -product));
    }
    while (count > 1 && parts[count - 1] == 0)
        count--;
    return (parts[count - 1] > 0) - (parts[count - 1] < 0);
}

int
orientation(const double *a, const double *b, const double *c)
{
    double left = (a[0] - c[0]) * (b[1] - c[1]);
    double right = (a[1] - c[1]) * (b[0] - c[0]);
    double error_bound = 2 * DBL_EPSILON * (fabs(left) + fabs(right));

    if (left - right > error_bound)
        return 1;
    if (right - left > error_bound)
        return -1;
    return error_bound == 0 ? 0 : exact_orientation(a, b, c);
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
