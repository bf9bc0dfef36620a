/* twins.c: finds and merges vertices that nearly coincide. */
#include "graticule.h"

#include <float.h>

#include "port/pg_bitutils.h"

#include "geometry/overlay/check.h"
#include "geometry/overlay/twins.h"

/* As a fraction of the largest ordinate. GEOS rounds differences, which are up to twice as large.
 */
#define TWIN_DISTANCE (8 * DBL_EPSILON)

/* The cells that may_have_twins sorts vertices into, from the origin to the largest ordinate. */
#define CELLS 0x1p26

typedef struct Vertex
{
    double key;
    double *point;
    size_t number;
} Vertex;

#define ST_SORT sort_vertices
#define ST_ELEMENT_TYPE Vertex
#define ST_COMPARE(a, b) (((a)->key > (b)->key) - ((a)->key < (b)->key))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* The odd offset keeps round numbers, which twins are often near, off the sides of the cells. */
static inline uint64
cell_of(const double *point, double scale)
{
    return (uint64) (int64) (point[0] * scale + (CELLS + M_SQRT2)) << 32 |
           (uint64) (int64) (point[1] * scale + (CELLS + M_SQRT2));
}

bool
may_have_twins(const Geometry *geometry)
{
    Points points = geometry_points(geometry);
    double scale = CELLS / box_magnitude(geometry_box(geometry));

    if (points.count < 2 || !geometry_is_regular(geometry) || !isfinite(scale))
        return false;

    int bits = pg_leftmost_one_pos32(points.count) + 2;
    size_t mask = ((size_t) 1 << bits) - 1;
    const double **slots =
        palloc_extended((mask + 1) * sizeof(double *), MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
    bool found = false;

    for (int i = 0; i < points.count && !found; i++)
    {
        const double *point = points_at(points, i);
        uint64 cell = cell_of(point, scale);
        size_t slot = cell * UINT64CONST(0x9E3779B97F4A7C15) >> (64 - bits);

        CHECK_FOR_INTERRUPTS();
        while (slots[slot] != NULL && cell_of(slots[slot], scale) != cell)
            slot = (slot + 1) & mask;
        found = slots[slot] != NULL && (slots[slot][0] != point[0] || slots[slot][1] != point[1]);
        slots[slot] = point;
    }
    pfree(slots);
    return found;
}

static bool
move_to_first(const Vertex *twins, size_t count)
{
    const Vertex *first = twins;
    bool moved = false;

    for (size_t i = 1; i < count; i++)
        if (twins[i].number < first->number)
            first = &twins[i];
    for (size_t i = 0; i < count; i++)
    {
        moved |= twins[i].point[0] != first->point[0] || twins[i].point[1] != first->point[1];
        twins[i].point[0] = first->point[0];
        twins[i].point[1] = first->point[1];
    }
    return moved;
}

/* Splits the vertices into groups wherever there is a gap along the axis. */
static bool
merge_along(Vertex *vertices, size_t count, int axis, double distance)
{
    bool moved = false;

    for (size_t i = 0; i < count; i++)
        vertices[i].key = vertices[i].point[axis];
    sort_vertices(vertices, count);
    for (size_t start = 0, end = 1; start < count; start = end++)
    {
        CHECK_FOR_INTERRUPTS();
        while (end < count && vertices[end].key - vertices[end - 1].key <= distance)
            end++;
        if (end - start > 1)
            moved |= axis == 0 ? merge_along(vertices + start, end - start, 1, distance)
                               : move_to_first(vertices + start, end - start);
    }
    return moved;
}

bool
merge_twins(Geometry **geometries, int count)
{
    Box box = EMPTY_BOX;
    size_t total = 0;

    for (int i = 0; i < count; i++)
    {
        box = box_union(box, geometry_box(geometries[i]));
        total += geometry_points(geometries[i]).count;
    }

    Vertex *vertices = palloc_extended(total * sizeof(Vertex), MCXT_ALLOC_HUGE);
    size_t number = 0;

    for (int i = 0; i < count; i++)
    {
        Points points = geometry_points(geometries[i]);

        for (int j = 0; j < points.count; j++, number++)
            vertices[number] = (Vertex){0, (double *) points_at(points, j), number};
    }

    bool moved = merge_along(vertices, total, 0, TWIN_DISTANCE * box_magnitude(box));

    pfree(vertices);
    for (int i = 0; i < count && moved; i++)
        geometry_refresh(geometries[i]);
    return moved;
}

static bool
have_same_area(const Geometry *a, const Geometry *b)
{
    Box box = geometry_box(b);
    double slack = overlay_tolerance(b, b) * (box.xmax - box.xmin + box.ymax - box.ymin);

    return fabs(shape_area(geometry_shape(a)) - shape_area(geometry_shape(b))) <= slack;
}

Geometry *
geos_run_minding_twins(GeosTask task, Work work)
{
    Geometry *merged = may_have_twins(task.geometry) ? geometry_copy(task.geometry) : NULL;

    if (merged == NULL || !merge_twins(&merged, 1))
        return geos_run(task, work);

    Geometry *first = geos_try(task, work);

    task.geometry = merged;

    Geometry *second = geos_run(task, work);

    if (first != NULL &&
        (geometry_is_empty(second) || (have_same_area(first, second) && geometry_is_valid(first))))
        return first;
    return second;
}
