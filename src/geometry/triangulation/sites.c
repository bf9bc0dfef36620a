/* sites.c: sorts and thins the points that a triangulation is made of. */
#include "graticule.h"

#include "geometry/relate/planar.h"
#include "geometry/triangulation/sites.h"

/*
 * Sites are below 2^240 and multiples of 2^-250, so no product of four overflows or underflows.
 * That rounds only ordinates under 1e-130 of the largest.
 */
#define LARGEST_EXPONENT 240
#define FINEST_STEP 0x1p-250

#define ST_SORT sort_sites
#define ST_ELEMENT_TYPE Site
#define ST_COMPARE(a, b)                                                                           \
    ((a)->at[0] < (b)->at[0]   ? -1                                                                \
     : (a)->at[0] > (b)->at[0] ? 1                                                                 \
                               : ((a)->at[1] > (b)->at[1]) - ((a)->at[1] < (b)->at[1]))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void
sites_sort(Sites *sites)
{
    Site *items = sites->items;
    int kept = Min(sites->count, 1);

    sort_sites(items, sites->count);
    for (int i = 1; i < sites->count; i++)
        if (items[i].at[0] != items[kept - 1].at[0] || items[i].at[1] != items[kept - 1].at[1])
            items[kept++] = items[i];
    sites->count = kept;
}

static double
round_to_finest(double ordinate)
{
    return fabs(ordinate) > 1 ? ordinate : rint(ordinate / FINEST_STEP) * FINEST_STEP;
}

Sites
list_sites(const Geometry *geometry)
{
    Points points = geometry_points(geometry);
    Sites sites = {palloc_extended(points.count * sizeof(Site), MCXT_ALLOC_HUGE), points.count};
    int exponent = 0;

    if (points.count > 0)
        frexp(box_magnitude(geometry_box(geometry)), &exponent);

    /* The whole factor may be too large for a double. */
    double first = ldexp(1, -exponent / 2);
    double second = ldexp(1, LARGEST_EXPONENT - exponent + exponent / 2);

    for (int i = 0; i < points.count; i++)
    {
        const double *point = points_at(points, i);

        sites.items[i] = (Site){{round_to_finest(point[0] * first * second),
                                 round_to_finest(point[1] * first * second)},
                                point};
    }
    sites_sort(&sites);
    return sites;
}

static bool
is_near_any(const Site *earlier, int count, const double *point, double tolerance)
{
    for (int i = count - 1; i >= 0 && point[0] - earlier[i].point[0] < tolerance; i--)
        if (fabs(point[1] - earlier[i].point[1]) < tolerance &&
            hypot(point[0] - earlier[i].point[0], point[1] - earlier[i].point[1]) < tolerance)
            return true;
    return false;
}

void
sites_thin(Sites *sites, double tolerance)
{
    int kept = 0;

    for (int i = 0; i < sites->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (!is_near_any(sites->items, kept, sites->items[i].point, tolerance))
            sites->items[kept++] = sites->items[i];
    }
    sites->count = kept;
}

/* Andrew's monotone chain: along the top from the left, then back along the bottom. */
int
sites_hull(Sites sites, bool corners_only, int *ring)
{
    int count = 0;

    for (int back = 0; back < 2 && sites.count > 1; back++)
    {
        int start = count;

        for (int step = 0; step < sites.count; step++)
        {
            int next = back ? sites.count - 1 - step : step;

            CHECK_FOR_INTERRUPTS();
            while (count - start >= 2 &&
                   orientation(sites.items[ring[count - 2]].at, sites.items[ring[count - 1]].at,
                               sites.items[next].at) > (corners_only ? -1 : 0))
                count--;
            ring[count++] = next;
        }
        count--;
    }
    return count;
}
