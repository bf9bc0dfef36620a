/* union.c: the union of many geometries, and the polygons that many lines enclose. */
#include "graticule.h"

#include "base/settings.h"
#include "geometry/functions/library.h"
#include "geometry/functions/neighbours.h"
#include "geometry/geos/task.h"
#include "geometry/operations.h"

/* With more neighbours than this to a polygon, finding groups would cost more than it saves. */
#define MAX_MEAN_NEIGHBOURS 256

/* The points, lines and polygons of some geometries, without the empty ones. */
typedef struct Elements
{
    Shape *shapes;
    int count;
    bool all_polygons;
    int32 srid;
    Axes axes; /* of the result, which has no M */
} Elements;

static Elements
list_elements(Geometries list)
{
    Elements elements = {.all_polygons = true,
                         .srid = geometries_srid(list),
                         .axes = geometries_axes(list) & AXES_XYZ};
    size_t capacity = list.count;
    ShapeWalk walk;
    Shape element;

    elements.shapes = palloc_extended(capacity * sizeof(Shape), MCXT_ALLOC_HUGE);
    for (int i = 0; i < list.count; i++)
        for (walk_elements(&walk, geometry_shape(list.items[i])); walk_next(&walk, &element);)
        {
            if ((size_t) elements.count == capacity)
            {
                check_geometry_count(elements.count);
                capacity *= 2;
                elements.shapes = repalloc_huge(elements.shapes, capacity * sizeof(Shape));
            }
            elements.shapes[elements.count++] = element;
            elements.all_polygons &= element.type == GEOMETRY_POLYGON;
        }
    return elements;
}

/* The chosen elements, or all if chosen is NULL, as one GEOS collection. */
static GEOSGeometry *
geos_from_elements(GeosScope *scope, const Elements *elements, const int *chosen, int count)
{
    GEOSGeometry **members = palloc(count * sizeof(GEOSGeometry *));

    for (int i = 0; i < count; i++)
        members[i] = geos_from_shape(scope, elements->shapes[chosen ? chosen[i] : i], 0);

    GEOSGeometry *collection = geos_collect(scope, GEOMETRY_COLLECTION, members, count);

    pfree(members);
    return collection;
}

static Geometry *
finish_elements(GeosScope *scope, GEOSGeometry *result, const Elements *elements)
{
    return geos_finish(scope, result,
                       geometry_make_empty(GEOMETRY_POINT, elements->srid, elements->axes));
}

/*
 * Orders the elements so that each group whose boxes are connected is a run, and sets the size of
 * each run at its start. False if they are too crowded to be worth it.
 */
static bool
find_groups(const Elements *elements, int *order, int *run_sizes)
{
    Box *boxes = palloc_extended(elements->count * sizeof(Box), MCXT_ALLOC_HUGE);
    bool *is_placed = palloc0(elements->count);
    int64 budget = (int64) elements->count * MAX_MEAN_NEIGHBOURS;
    int placed = 0;
    Neighbours neighbours;

    for (int i = 0; i < elements->count; i++)
        boxes[i] = box_of_points(shape_all_points(elements->shapes[i]));
    neighbours_init(&neighbours, boxes, elements->count);
    for (int seed = 0; seed < elements->count; seed++)
    {
        int start = placed;
        int near;

        if (is_placed[seed])
            continue;
        is_placed[seed] = true;
        order[placed++] = seed;
        for (int next = start; next < placed && placed < elements->count; next++)
            for (neighbours_find(&neighbours, boxes[order[next]]);
                 neighbours_next(&neighbours, &near);)
            {
                if (--budget < 0)
                    return false;
                if (!is_placed[near])
                    order[placed++] = near;
                is_placed[near] = true;
            }
        run_sizes[start] = placed - start;
    }
    return true;
}

/* Polygons whose boxes are apart need no overlay with each other. NULL if that saves nothing. */
static const Geometry *
union_by_groups(const Elements *elements)
{
    int *order = palloc(elements->count * sizeof(int));
    int *run_sizes = palloc(elements->count * sizeof(int));
    GeometryBuilder builder;

    if (!find_groups(elements, order, run_sizes) || run_sizes[0] == elements->count)
        return NULL;
    builder_init(&builder, elements->srid, elements->axes);
    builder_open(&builder, GEOMETRY_MULTIPOLYGON);
    for (int start = 0; start < elements->count; start += run_sizes[start])
    {
        Shape first = elements->shapes[order[start]];

        if (run_sizes[start] == 1 && geometry_is_regular(first.geometry))
        {
            builder_add_shape(&builder, first);
            continue;
        }

        GeosScope *scope = geos_begin();
        GEOSGeometry *group = geos_from_elements(scope, elements, order + start, run_sizes[start]);
        GEOSGeometry *merged = geos_own(scope, GEOSUnaryUnion_r(geos, group));

        for (int i = 0; i < GEOSGetNumGeometries_r(geos, merged); i++)
        {
            const GEOSGeometry *part = GEOSGetGeometryN_r(geos, merged, i);

            if (GEOSGeomTypeId_r(geos, part) == GEOS_POLYGON && !GEOSisEmpty_r(geos, part))
                builder_add_geos(&builder, part);
        }
        geos_end(scope);
    }
    builder_close(&builder);
    return builder_finish(&builder);
}

const Geometry *
geometries_union(Geometries list, double grid_size)
{
    if (list.count == 0)
        return NULL;

    Elements elements = list_elements(list);
    const Geometry *result = NULL;

    if (elements.count == 0)
    {
        result = list.items[0];
        for (int i = 1; i < list.count; i++)
            if (geometry_type(list.items[i]) > geometry_type(result))
                result = list.items[i];
        return empty_like(geometry_type(result), result);
    }
    if (setting_fast_paths && elements.all_polygons && elements.count > 1 && grid_size < 0)
        result = union_by_groups(&elements);
    if (result != NULL)
        return result;

    GeosScope *scope = geos_begin();
    GEOSGeometry *all = geos_from_elements(scope, &elements, NULL, elements.count);

    return finish_elements(scope,
                           grid_size < 0 ? GEOSUnaryUnion_r(geos, all)
                                         : GEOSUnaryUnionPrec_r(geos, all, grid_size),
                           &elements);
}

SQL_FUNCTION(unary_union)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);

    if (geometry_is_empty(geometry))
        PG_RETURN_GEOMETRY(geometry);
    PG_RETURN_GEOMETRY(
        geometries_union((Geometries){&geometry, 1, 1}, check_grid_size(PG_GETARG_FLOAT8(1))));
}

static GEOSGeometry *
coverage_union_task(const GeosTask *task)
{
    return GEOSCoverageUnion_r(geos, task->input);
}

const Geometry *
geometries_coverage_union(Geometries list)
{
    Elements elements = list.count > 0 ? list_elements(list) : (Elements){0};

    if (elements.count == 0)
        return NULL;

    GeosScope *scope = geos_begin();
    GEOSGeometry *all = geos_from_elements(scope, &elements, NULL, elements.count);

    elements.axes = AXES_XY;
    return finish_elements(scope, geos_run((GeosTask){coverage_union_task, all}), &elements);
}

const Geometry *
geometries_polygonize(Geometries list)
{
    if (list.count == 0)
        return NULL;

    Elements elements = list_elements(list);
    GeosScope *scope = geos_begin();
    const GEOSGeometry *all = geos_from_elements(scope, &elements, NULL, elements.count);

    return finish_elements(scope, GEOSPolygonize_r(geos, &all, 1), &elements);
}
