/*
 * unary.c: the union of many geometries.
 *
 * This takes the steps of GEOS's own unary union, in its order. Taken one by one, each can be
 * checked, and only the long ones need a child process.
 */
#include "graticule.h"

#include "base/settings.h"
#include "geometry/functions/library.h"
#include "geometry/functions/neighbours.h"
#include "geometry/overlay/elements.h"
#include "geometry/overlay/pair.h"
#include "geometry/overlay/unary.h"
#include "geometry/relate/planar.h"

/* With more neighbours than this to a polygon, finding groups would cost more than it saves. */
#define MAX_MEAN_NEIGHBOURS 256

#define TREE_NODE_CAPACITY 10

/* A polygon, and where it goes in a sort-tile-recursive packing. */
typedef struct Tile
{
    double key;
    Shape polygon;
    double y;
} Tile;

#define ST_SORT sort_tiles
#define ST_ELEMENT_TYPE Tile
#define ST_COMPARE(a, b) (((a)->key > (b)->key) - ((a)->key < (b)->key))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static GEOSGeometry *
union_task(const GeosTask *task, GeosScope *scope)
{
    GEOSGeometry *all = geos_from_elements(scope, task->other);

    return task->number < 0 ? GEOSUnaryUnion_r(geos, all)
                            : GEOSUnaryUnionPrec_r(geos, all, task->number);
}

/* For points, lines or one polygon, where there is nothing to check. */
static Geometry *
union_in_geos(Elements elements, double grid_size)
{
    Work work = work_of_sorting(elements_bulk(elements));

    if (elements.shapes[0].type == GEOMETRY_LINESTRING && work_is_brief(work))
    {
        Geometry *lines = elements_collect(elements);

        work = work_of_noding(lines, grid_size, 1);
        pfree(lines);
    }
    return geos_try((GeosTask){union_task, elements.like, grid_size, .other = &elements}, work);
}

static Box
polygon_box(Shape polygon)
{
    return geometry_type(polygon.geometry) == GEOMETRY_POLYGON
               ? geometry_box(polygon.geometry)
               : box_of_points(shape_all_points(polygon));
}

/* Puts neighbours next to each other: in vertical slices, and each slice from the bottom up. */
static Tile *
order_as_tiles(Elements polygons)
{
    Tile *tiles = palloc_extended(polygons.count * sizeof(Tile), MCXT_ALLOC_HUGE);
    double slices = ceil(sqrt(ceil((double) polygons.count / TREE_NODE_CAPACITY)));
    int per_slice = (int) ceil(polygons.count / slices);

    for (int i = 0; i < polygons.count; i++)
    {
        Box box = polygon_box(polygons.shapes[i]);

        CHECK_FOR_INTERRUPTS();
        tiles[i] = (Tile){box.xmin + box.xmax, polygons.shapes[i], box.ymin + box.ymax};
    }
    sort_tiles(tiles, polygons.count);
    for (int i = 0; i < polygons.count; i++)
        tiles[i].key = tiles[i].y;
    for (int start = 0; start < polygons.count; start += per_slice)
        sort_tiles(tiles + start, Min(per_slice, polygons.count - start));
    return tiles;
}

static Geometry *merge_tiles(const Tile *tiles, int count, double grid_size);

static bool
is_lone_input(const Tile *tiles, int count)
{
    return count == 1 && geometry_type(tiles[0].polygon.geometry) == GEOMETRY_POLYGON;
}

/* The union of one or more tiles, which is the input itself if is_lone_input. */
static const Geometry *
merge_half(const Tile *tiles, int count, double grid_size)
{
    if (is_lone_input(tiles, count))
        return tiles[0].polygon.geometry;
    return count == 1 ? geometry_from_shape(tiles[0].polygon)
                      : merge_tiles(tiles, count, grid_size);
}

/* Of two or more. */
static Geometry *
merge_tiles(const Tile *tiles, int count, double grid_size)
{
    int half = count / 2;
    const Geometry *a = merge_half(tiles, half, grid_size);
    const Geometry *b = a != NULL ? merge_half(tiles + half, count - half, grid_size) : NULL;
    Geometry *merged = b != NULL ? try_overlay_pair(OVERLAY_UNION, a, b, grid_size) : NULL;

    if (merged == NULL)
        return NULL;
    if (!is_lone_input(tiles, half))
        pfree((void *) a);
    if (!is_lone_input(tiles + half, count - half))
        pfree((void *) b);
    if (geometry_type(merged) == GEOMETRY_POLYGON || geometry_type(merged) == GEOMETRY_MULTIPOLYGON)
        return merged;

    /* Rounding has collapsed some part to a line. */
    Geometry *polygons = geometry_extract(merged, GEOMETRY_POLYGON);

    pfree(merged);
    return polygons;
}

static Geometry *
union_of_polygons(Elements polygons, double grid_size)
{
    if (polygons.count == 1)
        return union_in_geos(polygons, grid_size);

    Tile *tiles = order_as_tiles(polygons);
    Geometry *merged = merge_tiles(tiles, polygons.count, grid_size);

    pfree(tiles);
    return merged;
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
        boxes[i] = polygon_box(elements->shapes[i]);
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

static void
add_elements(GeometryBuilder *builder, const Geometry *geometry)
{
    ShapeWalk walk;
    Shape element;

    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        builder_add_shape(builder, element);
}

/* Polygons whose boxes are apart need no overlay with each other. */
static Geometry *
union_by_groups(Elements polygons)
{
    int *order = palloc(polygons.count * sizeof(int));
    int *run_sizes = palloc(polygons.count * sizeof(int));
    GeometryBuilder builder;

    if (!find_groups(&polygons, order, run_sizes) || run_sizes[0] == polygons.count)
        return union_of_polygons(polygons, NO_GRID);

    Elements group = {palloc(polygons.count * sizeof(Shape)), .like = polygons.like};

    builder_init_like(&builder, polygons.like);
    builder_open(&builder, GEOMETRY_MULTIPOLYGON);
    for (int start = 0; start < polygons.count; start += run_sizes[start])
    {
        for (group.count = 0; group.count < run_sizes[start]; group.count++)
            group.shapes[group.count] = polygons.shapes[order[start + group.count]];
        if (group.count == 1 && geometry_is_regular(group.shapes[0].geometry))
        {
            builder_add_shape(&builder, group.shapes[0]);
            continue;
        }

        Geometry *merged = union_of_polygons(group, NO_GRID);

        if (merged == NULL)
            return NULL;
        add_elements(&builder, merged);
        pfree(merged);
    }
    builder_close(&builder);
    return builder_finish(&builder);
}

static bool
covers_point(const Geometry *geometry, const double *place)
{
    Geometry *point = geometry_make_point(SRID_UNKNOWN, AXES_XY, place);
    bool covers = find_path_inside(point, geometry) != NULL || paths_meet(point, geometry);

    pfree(point);
    return covers;
}

/* Adds the points that lines and polygons do not cover. */
static Geometry *
with_points(Geometry *others, const Geometry *multipoint)
{
    Points points = geometry_points(multipoint);
    bool adds_any = false;
    GeometryBuilder builder;

    if (geometry_is_empty(others))
        return geometry_copy(multipoint);
    builder_init(&builder, geometry_srid(others), geometry_axes(others) | points.axes);
    builder_open(&builder, GEOMETRY_COLLECTION);
    for (int i = 0; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (covers_point(others, points_at(points, i)))
            continue;
        builder_add_path(&builder, GEOMETRY_POINT, points_slice(points, i, 1));
        adds_any = true;
    }
    if (!adds_any)
        return others;
    add_elements(&builder, others);
    builder_close(&builder);
    return builder_finish(&builder);
}

Geometry *
try_unary_union(Geometries list, double grid_size)
{
    Elements points = list_elements(list, 0);
    Elements lines = list_elements(list, 1);
    Elements polygons = list_elements(list, 2);
    Geometry *result = NULL;
    Geometry *more;

    if (setting_fast_paths && points.count + lines.count == 0 && polygons.count > 1 &&
        grid_size < 0)
        return union_by_groups(polygons);
    if (polygons.count > 0 && (result = union_of_polygons(polygons, grid_size)) == NULL)
        return NULL;
    if (lines.count > 0)
    {
        more = union_in_geos(lines, grid_size);
        result = more != NULL && result != NULL
                     ? try_overlay_pair(OVERLAY_UNION, more, result, NO_GRID)
                     : more;
        if (result == NULL)
            return NULL;
    }
    if (points.count == 0)
        return result;
    more = union_in_geos(points, grid_size);
    return more != NULL && result != NULL ? with_points(result, more) : more;
}
