/* tile_geometry.c: ST_AsMVTGeom, which brings a geometry into the pixels of a tile. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"
#include "geometry/operand.h"
#include "geometry/operations.h"
#include "geometry/tiles/linework.h"

/* Beyond this, the products that clipping takes could overflow. */
#define MAX_UNCLIPPED_PIXEL 1e150

typedef struct Tile
{
    double scale[2], offset[2]; /* from the geometry's coordinates to pixels */
    Box window;                 /* the pixels that are kept */
    Box reach;                  /* covers the window, in the geometry's coordinates */
    PointList path, spare;
    Linework rings;
    GeometryBuilder builder; /* of points or lines */
} Tile;

static inline double
to_pixel(const Tile *tile, int axis, double ordinate)
{
    return rint(tile->scale[axis] * ordinate + tile->offset[axis]) + 0.0;
}

static Box
box_to_pixels(const Tile *tile, Box box)
{
    return (Box){to_pixel(tile, 0, box.xmin), to_pixel(tile, 1, box.ymax),
                 to_pixel(tile, 0, box.xmax), to_pixel(tile, 1, box.ymin)};
}

/* Leaves out repeated points, and those on a straight way between their neighbours. */
static inline void
extend_path(PointList *path, double x, double y)
{
    if (path->count > 0)
    {
        double *last = path->ordinates + 2 * (size_t) (path->count - 1);
        double dx = x - last[0];
        double dy = y - last[1];

        if (dx == 0 && dy == 0)
            return;
        if (path->count > 1 && dx * (last[1] - last[-1]) == dy * (last[0] - last[-2]) &&
            dx * (last[0] - last[-2]) + dy * (last[1] - last[-1]) > 0)
        {
            last[0] = x;
            last[1] = y;
            return;
        }
    }
    point_list_add(path, (double[]){x, y});
}

static void
project_points(Tile *tile, Points points)
{
    for (int i = 0; i < points.count; i++)
        extend_path(&tile->path, to_pixel(tile, 0, points_at(points, i)[0]),
                    to_pixel(tile, 1, points_at(points, i)[1]));
}

/* A stretch whose box is out of reach is replaced by its chord, which is out of reach too. */
static void
project_stretch(Tile *tile, Points points, const BoxTree *tree, int level, int index)
{
    if (!box_intersects(box_tree_box(tree, level, index), tile->reach))
    {
        int64 end = (int64) (index + 1) * RUN_SEGMENTS;

        for (int i = 0; i < level; i++)
            end *= TREE_FANOUT;
        project_points(tile, points_slice(points, (int) Min(end, points.count - 1), 1));
    }
    else if (level == 0)
        project_points(tile, path_run(points, index));
    else
        for (int i = index * TREE_FANOUT; i < box_tree_children_end(tree, level, index); i++)
            project_stretch(tile, points, tree, level - 1, i);
}

static void
project_path(Tile *tile, Shape path)
{
    Points points = shape_points(path);
    BoxTree tree;

    tile->path.count = 0;
    project_points(tile, path.tree == 0 ? points : points_slice(points, 0, 1));
    if (path.tree == 0)
        return;
    box_tree_open(&tree, path);
    project_stretch(tile, points, &tree, tree.level_count - 1, 0);
}

/* The sides of the window are numbered as the fields of a box are. */
static inline double
side_position(Box window, int side)
{
    return (double[]){window.xmin, window.ymin, window.xmax, window.ymax}[side];
}

static inline bool
is_beyond(Box window, int side, const double *point)
{
    return side < 2 ? point[side] < side_position(window, side)
                    : point[side - 2] > side_position(window, side);
}

/* Measured from the inner end, so that neighbours which share a segment cut it alike. */
static void
cut_at_side(Box window, int side, const double *inner, const double *outer, double *cut)
{
    int axis = side % 2;
    double position = side_position(window, side);
    double other = inner[!axis] + (outer[!axis] - inner[!axis]) * (position - inner[axis]) /
                                      (outer[axis] - inner[axis]);

    cut[!axis] =
        fmin(fmax(other, fmin(inner[!axis], outer[!axis])), fmax(inner[!axis], outer[!axis]));
    cut[axis] = position;
}

/* Sutherland and Hodgman's step. The edges that it lays twice along a side cancel later. */
static void
clip_ring_at_side(Tile *tile, int side)
{
    PointList whole = tile->path;
    Points ring = point_list_points(&whole);

    tile->path = tile->spare;
    tile->path.count = 0;
    tile->spare = whole;
    for (int i = 0; i < ring.count; i++)
    {
        const double *from = points_at(ring, i > 0 ? i - 1 : ring.count - 1);
        const double *to = points_at(ring, i);
        bool ends_beyond = is_beyond(tile->window, side, to);
        double cut[2];

        if (is_beyond(tile->window, side, from) != ends_beyond)
        {
            cut_at_side(tile->window, side, ends_beyond ? from : to, ends_beyond ? to : from, cut);
            point_list_add(&tile->path, cut);
        }
        if (!ends_beyond)
            point_list_add(&tile->path, to);
    }
}

static void
add_ring(Tile *tile)
{
    Box box = box_of_points(point_list_points(&tile->path));

    for (int side = 0; side < 4; side++)
        if (is_beyond(tile->window, side,
                      side < 2 ? (double[]){box.xmin, box.ymin} : (double[]){box.xmax, box.ymax}))
            clip_ring_at_side(tile, side);
    linework_add_ring(&tile->rings, point_list_points(&tile->path));
}

/* Moves the ends of a segment into the window. False if it misses the window. */
static bool
clip_segment(Box window, double *from, double *to)
{
    for (int side = 0; side < 4; side++)
    {
        bool starts_beyond = is_beyond(window, side, from);
        bool ends_beyond = is_beyond(window, side, to);

        if (starts_beyond && ends_beyond)
            return false;
        if (starts_beyond)
            cut_at_side(window, side, to, from, from);
        if (ends_beyond)
            cut_at_side(window, side, from, to, to);
    }
    return true;
}

static void
end_piece(Tile *tile)
{
    if (tile->spare.count > 1)
        builder_add_path(&tile->builder, GEOMETRY_LINESTRING, point_list_points(&tile->spare));
    tile->spare.count = 0;
}

static void
add_line(Tile *tile)
{
    Points line = point_list_points(&tile->path);

    for (int i = 1; i < line.count; i++)
    {
        double ends[4];

        memcpy(ends, points_at(line, i - 1), sizeof ends);
        if (clip_segment(tile->window, ends, ends + 2))
            for (int end = 0; end < 4; end += 2)
                extend_path(&tile->spare, rint(ends[end]) + 0.0, rint(ends[end + 1]) + 0.0);
        if (!box_covers(tile->window, box_of_point(points_at(line, i))))
            end_piece(tile);
    }
    end_piece(tile);
}

static int
compare_parts(const void *a, const void *b, void *unused)
{
    return *(const int *) a - *(const int *) b;
}

static void
add_shape(Tile *tile, Shape shape)
{
    CHECK_FOR_INTERRUPTS();
    if (shape.count == 0)
        return;
    if (type_has_points(shape.type))
    {
        project_path(tile, shape);
        if (shape.type == GEOMETRY_RING)
            add_ring(tile);
        else if (shape.type == GEOMETRY_LINESTRING)
            add_line(tile);
        else if (box_covers(tile->window, box_of_point(tile->path.ordinates)))
            builder_add_path(&tile->builder, GEOMETRY_POINT, point_list_points(&tile->path));
        return;
    }

    int *parts = palloc(shape.count * sizeof(int));
    int count = 0;
    BoxSearch search;

    box_search_begin(&search, shape, tile->reach);
    while (count < shape.count && box_search_next_part(&search, &parts[count]))
        count++;
    qsort_interruptible(parts, count, sizeof(int), compare_parts, NULL);
    for (int i = 0; i < count; i++)
        add_shape(tile, shape_part(shape, parts[i]));
    pfree(parts);
}

/* A feature has one dimension, the highest. Polygons of a collection may overlap. */
static const Geometry *
of_one_dimension(const Geometry *collection)
{
    const Geometry *members = NULL;

    for (int type = GEOMETRY_POLYGON;
         type >= GEOMETRY_POINT && (members == NULL || geometry_is_empty(members)); type--)
        members = geometry_extract(collection, type);
    if (geometry_type(members) != GEOMETRY_MULTIPOLYGON || geometry_member_count(members) < 2)
        return members;

    Geometries polygons = {0};

    for (int i = 1; i <= geometry_member_count(members); i++)
        geometries_append(
            &polygons,
            geometry_extract(geometry_make_valid(geometry_member(members, i)), GEOMETRY_POLYGON));
    return geometries_union(polygons, NO_GRID);
}

static const Geometry *
tile_geometry(Tile *tile, const Geometry *geometry)
{
    if (geometry_type(geometry) == GEOMETRY_COLLECTION)
        geometry = of_one_dimension(geometry);

    int dimension = shape_dimension(geometry_shape(geometry));

    builder_init(&tile->builder, geometry_srid(geometry), AXES_XY);
    builder_open(&tile->builder, type_multi(GEOMETRY_POINT + dimension));
    add_shape(tile, geometry_shape(geometry));
    builder_close(&tile->builder);
    if (tile->rings.edge_count == 0)
        return builder_finish(&tile->builder);
    linework_node(&tile->rings);
    return linework_fill(&tile->rings, geometry_srid(geometry));
}

static void
place_tile(Tile *tile, Box bounds, int extent, int buffer)
{
    if (extent <= 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the extent of a tile must be above zero");
    if (buffer < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the buffer of a tile cannot be negative");
    tile->scale[0] = extent / (bounds.xmax - bounds.xmin);
    tile->scale[1] = -extent / (bounds.ymax - bounds.ymin);
    tile->offset[0] = -bounds.xmin * tile->scale[0];
    tile->offset[1] = -bounds.ymax * tile->scale[1];
    if (!isnormal(tile->scale[0]) || !isnormal(tile->scale[1]))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the bounds of a tile must have a finite width and height above zero");

    double dx = (buffer + 2.0) / tile->scale[0];
    double dy = (buffer + 2.0) / -tile->scale[1];

    tile->window = box_expand((Box){0, 0, extent, extent}, buffer);
    tile->reach = (Box){bounds.xmin - dx, bounds.ymin - dy, bounds.xmax + dx, bounds.ymax + dy};
}

/* Rounding alone would keep such a speck or not, by how it lies to the pixels. */
static bool
is_under_half_a_pixel(const Tile *tile, const Operand *operand)
{
    GeometryType type = geometry_type(operand->head);

    return type != GEOMETRY_POINT && type != GEOMETRY_MULTIPOINT && type != GEOMETRY_COLLECTION &&
           (operand->box.xmax - operand->box.xmin) * tile->scale[0] < 0.5 &&
           (operand->box.ymin - operand->box.ymax) * tile->scale[1] < 0.5;
}

static void
check_pixels(const Tile *tile, const Geometry *geometry)
{
    Box pixels = box_to_pixels(tile, geometry_box(geometry));
    Box allowed = box_expand((Box){0}, MAX_PIXEL);

    check_finite(geometry);
    if (!box_covers(box_expand((Box){0}, MAX_UNCLIPPED_PIXEL), pixels) ||
        !(box_covers(allowed, pixels) || box_covers(allowed, tile->window)))
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "the geometry reaches more than %d pixels from the tile's corner", MAX_PIXEL);
}

SQL_FUNCTION(as_mvt_geom)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    if (PG_ARGISNULL(1))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the bounds of a tile cannot be null");

    Tile tile = {0};
    Operand operand;

    place_tile(&tile, *(const Box *) PG_GETARG_POINTER(1),
               PG_ARGISNULL(2) ? 4096 : PG_GETARG_INT32(2),
               PG_ARGISNULL(3) ? 256 : PG_GETARG_INT32(3));
    if (!PG_ARGISNULL(4) && !PG_GETARG_BOOL(4))
        tile.window = tile.reach = WHOLE_PLANE;
    operand_open(&operand, PG_GETARG_DATUM(0));
    if (box_is_empty(operand.box) || !box_intersects(operand.box, tile.reach) ||
        is_under_half_a_pixel(&tile, &operand))
        PG_RETURN_NULL();
    check_pixels(&tile, operand_geometry(&operand));

    const Geometry *result = tile_geometry(&tile, operand_geometry(&operand));

    return geometry_or_null(fcinfo, geometry_is_empty(result) ? NULL : geometry_unwrap(result));
}
