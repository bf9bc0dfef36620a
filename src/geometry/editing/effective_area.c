/* effective_area.c: Visvalingam and Whyatt's simplification, which drops the least triangle first.
 */
#include "graticule.h"

#include <float.h>

#include "lib/pairingheap.h"
#include "utils/float.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"

/* The area of a vertex that must stay. */
#define INDISPENSABLE FLT_MAX

typedef struct Elimination
{
    double threshold;
    bool writes_areas; /* as M */
} Elimination;

typedef struct Corner
{
    pairingheap_node node;
    double area;
    int before, after;
} Corner;

/* The least area comes first, and of equal ones the earliest corner. */
static int
compare_corners(const pairingheap_node *a, const pairingheap_node *b, void *unused)
{
    int order = float8_cmp_internal(((const Corner *) b)->area, ((const Corner *) a)->area);

    return order != 0 ? order : (a < b) - (a > b);
}

/* In space, if there is a Z. */
static double
corner_area(Points points, const Corner *corners, int index)
{
    double sides[2][3];

    for (int i = 0; i < 2; i++)
    {
        int other = i == 0 ? corners[index].before : corners[index].after;

        sides[i][0] = points_at(points, other)[0] - points_at(points, index)[0];
        sides[i][1] = points_at(points, other)[1] - points_at(points, index)[1];
        sides[i][2] = points_z(points, other) - points_z(points, index);
    }

    double x = sides[0][1] * sides[1][2] - sides[0][2] * sides[1][1];
    double y = sides[0][2] * sides[1][0] - sides[0][0] * sides[1][2];
    double z = sides[0][0] * sides[1][1] - sides[0][1] * sides[1][0];

    return (axes_have_z(points.axes) ? sqrt(x * x + y * y + z * z) : fabs(z)) / 2;
}

/* No vertex gets a smaller area than one that went before it. */
static Corner *
effective_areas(Points points, int least_count)
{
    Corner *corners = palloc_extended(points.count * sizeof(Corner), MCXT_ALLOC_HUGE);
    pairingheap heap = {compare_corners};
    int last = points.count - 1;

    for (int i = 0; i <= last; i++)
    {
        corners[i] = (Corner){.area = INDISPENSABLE, .before = i - 1, .after = i + 1};
        if (i == 0 || i == last)
            continue;
        corners[i].area = corner_area(points, corners, i);
        pairingheap_add(&heap, &corners[i].node);
    }
    for (int left = points.count; !pairingheap_is_empty(&heap); left--)
    {
        Corner *least = (Corner *) pairingheap_remove_first(&heap);
        const int neighbours[] = {least->before, least->after};

        CHECK_FOR_INTERRUPTS();
        if (left <= least_count)
        {
            least->area = INDISPENSABLE;
            continue;
        }
        corners[least->before].after = least->after;
        corners[least->after].before = least->before;
        for (int i = 0; i < 2; i++)
            if (neighbours[i] != 0 && neighbours[i] != last)
            {
                Corner *corner = &corners[neighbours[i]];

                pairingheap_remove(&heap, &corner->node);
                corner->area = fmax(corner_area(points, corners, neighbours[i]), least->area);
                pairingheap_add(&heap, &corner->node);
            }
    }
    return corners;
}

static void
eliminate(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    const Elimination *settings = rewrite->settings;
    Points points = shape_points(path);
    Corner *corners = effective_areas(points, is_hole ? 0 : type_least_points(path.type));

    for (int i = 0; i < points.count; i++)
        if (corners[i].area == INDISPENSABLE || !(corners[i].area < settings->threshold))
        {
            point_list_add(result, points_at(points, i));
            if (settings->writes_areas)
                result->ordinates[(size_t) result->count * axes_count(points.axes) - 1] =
                    corners[i].area;
        }
    if (path.type == GEOMETRY_RING && result->count < 4)
        result->count = 0;
    pfree(corners);
}

SQL_FUNCTION(set_effective_area)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    Elimination settings = {PG_GETARG_FLOAT8(1), PG_NARGS() > 2 && PG_GETARG_INT32(2) != 0};

    if (geometry_type(geometry) == GEOMETRY_POINT || geometry_type(geometry) == GEOMETRY_MULTIPOINT)
        PG_RETURN_GEOMETRY(geometry);
    if (settings.writes_areas)
        geometry = geometry_with_axes(geometry, geometry_srid(geometry),
                                      geometry_axes(geometry) | AXES_XYM);
    PG_RETURN_GEOMETRY(geometry_rewrite(geometry, &(Rewrite){eliminate, &settings, false}));
}
