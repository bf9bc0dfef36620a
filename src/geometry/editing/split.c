/* split.c: cuts a geometry with another: ST_Split, and ST_WrapX, which moves one side of the cut.
 */
#include "graticule.h"

#include "geometry/box_tree.h"
#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"
#include "geometry/operations.h"
#include "geometry/relate/planar.h"
#include "base/memory_limit.h"

/* A place on a line: a share of the way along a segment. */
typedef struct Cut
{
    int segment;
    double share;
    const double *point;
} Cut;

typedef struct Cuts
{
    Cut *items;
    int64 count, capacity;
} Cuts;

static int
compare_cuts(const void *first, const void *second, void *unused)
{
    const Cut *a = first;
    const Cut *b = second;

    return a->segment != b->segment ? a->segment - b->segment
                                    : (a->share > b->share) - (a->share < b->share);
}

/* Each place where the line passes the point. One at a vertex belongs to the segment after it. */
static void
find_cuts(Shape line, const double *point, Cuts *cuts)
{
    const double *start = shape_points(line).ordinates;
    BoxSearch search;
    Points run;

    CHECK_FOR_INTERRUPTS();
    for (box_search_begin(&search, line, box_of_point(point)); box_search_next_run(&search, &run);)
        for (int i = 0; i + 1 < run.count; i++)
        {
            const double *from = points_at(run, i);
            const double *to = points_at(run, i + 1);

            if (squared_distance_to_segment(point, from, to) != 0 || segment_length(point, to) == 0)
                continue;
            check_generated_points((double) cuts->count);
            cuts->items = array_grow(cuts->items, &cuts->capacity, cuts->count + 1, sizeof(Cut));
            cuts->items[cuts->count++] =
                (Cut){(int) ((from - start) / axes_count(run.axes)),
                      segment_length(from, point) / segment_length(from, to), point};
        }
}

static void
end_piece(Geometries *pieces, PointList *piece, const Geometry *line)
{
    if (points_length(point_list_points(piece)) > 0)
        geometries_append(pieces, path_like(GEOMETRY_LINESTRING, point_list_points(piece), line));
    piece->count = 0;
}

static void
split_line_at_points(const Geometry *line, Points blades, Geometries *pieces)
{
    Points points = geometry_points(line);
    PointList piece = {.axes = points.axes};
    Cuts cuts = {0};
    int before = pieces->count;

    for (int i = 0; i < blades.count; i++)
        find_cuts(geometry_shape(line), points_at(blades, i), &cuts);
    qsort_interruptible(cuts.items, cuts.count, sizeof(Cut), compare_cuts, NULL);
    for (int i = 0, next = 0; i < points.count; i++)
    {
        point_list_add(&piece, points_at(points, i));
        for (; next < cuts.count && cuts.items[next].segment == i; next++)
        {
            double point[4];

            points_interpolate(points, i, cuts.items[next].share, point);
            memcpy(point, cuts.items[next].point, 2 * sizeof(double));
            if (!point_list_ends_with(&piece, point))
                point_list_add(&piece, point);
            end_piece(pieces, &piece, line);
            point_list_add(&piece, point);
        }
    }
    end_piece(pieces, &piece, line);
    if (pieces->count == before)
        geometries_append(pieces, line);
}

static void
append_members(Geometries *list, const Geometry *geometry)
{
    for (int i = 1; i <= geometry_member_count(geometry); i++)
        geometries_append(list, geometry_member(geometry, i));
}

static void
split_line(const Geometry *line, const Geometry *blade, Geometries *pieces)
{
    int dimension = shape_dimension(geometry_shape(blade));

    if (dimension == 0)
    {
        split_line_at_points(line, geometry_points(blade), pieces);
        return;
    }
    if (dimension == 2)
        blade = geometry_boundary(blade);
    if (geometry_relate_matrix(line, blade)[0] == '1')
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the blade runs along the line, so there is no one place to split it");
    append_members(pieces, geometry_overlay(OVERLAY_DIFFERENCE, line, blade, NO_GRID));
}

static void
split_polygon(const Geometry *polygon, const Geometry *blade, Geometries *pieces)
{
    const Geometry *noded =
        geometry_overlay(OVERLAY_UNION, geometry_boundary(polygon), blade, NO_GRID);
    const Geometry *faces = geometries_polygonize((Geometries){&noded, 1, 1});

    for (int i = 1; i <= geometry_member_count(faces); i++)
    {
        const Geometry *face = geometry_member(faces, i);
        Points inner = geometry_points(geometry_point_on_surface(face));

        if (inner.count > 0 &&
            locate_point(geometry_shape(polygon), inner.ordinates) == LOCATION_INTERIOR)
            geometries_append(pieces, face);
    }
}

static void
split_element(const Geometry *element, const Geometry *blade, Geometries *pieces)
{
    GeometryType type = geometry_type(element);

    if (type == GEOMETRY_POINT || geometry_type(blade) == GEOMETRY_COLLECTION ||
        (type == GEOMETRY_POLYGON && shape_dimension(geometry_shape(blade)) != 1))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "a %s cannot be split by a %s",
             geometry_type_name(type), geometry_type_name(geometry_type(blade)));
    (type == GEOMETRY_POLYGON ? split_polygon : split_line)(element, blade, pieces);
}

SQL_FUNCTION(split)
{
    const Geometry *geometry;
    const Geometry *blade;
    Geometries pieces = {0};
    ShapeWalk walk;
    Shape element;

    get_geometry_pair(fcinfo, &geometry, &blade);
    check_magnitude(check_finite(geometry));
    check_magnitude(check_finite(blade));
    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        split_element(geometry_from_shape(element), blade, &pieces);
    PG_RETURN_GEOMETRY(geometries_gather(pieces, GEOMETRY_COLLECTION, geometry));
}

/* What lies on the side of the cut that the move points away from. */
static const Geometry *
move_if_behind(const Geometry *geometry, double cut, double move)
{
    Box box = geometry_box(geometry);
    double middle = box.xmin / 2 + box.xmax / 2;
    Geometry *moved = geometry_copy(geometry);
    Points points = geometry_points(moved);

    for (int i = 0; i < points.count && (move > 0 ? middle < cut : middle > cut); i++)
        geometry_ordinates(moved)[(size_t) i * axes_count(points.axes)] += move;
    return geometry_refresh(moved);
}

static const Geometry *
wrap_shape(Shape shape, double cut, double move)
{
    Geometries pieces = {0};

    if (type_is_collection(shape.type))
    {
        GeometryType type = shape.type;

        for (int i = 0; i < shape.count; i++)
        {
            geometries_append(&pieces, wrap_shape(shape_part(shape, i), cut, move));
            if (!type_holds(type, geometry_type(pieces.items[i])))
                type = GEOMETRY_COLLECTION;
        }
        return geometries_gather(pieces, type, shape.geometry);
    }

    const Geometry *element = geometry_from_shape(shape);
    Box box = geometry_box(element);

    if (!(box.xmin < cut && cut < box.xmax))
        return move_if_behind(element, cut, move);

    double margin = 1 + box_magnitude(box);
    const double ends[] = {cut, box.ymin - margin, cut, box.ymax + margin};
    const Geometry *blade = path_like(GEOMETRY_LINESTRING, (Points){ends, 2, AXES_XY}, element);

    if (shape.type == GEOMETRY_POLYGON)
        split_polygon(element, blade, &pieces);
    else
    {
        const Geometry *along = geometry_overlay(OVERLAY_INTERSECTION, element, blade, NO_GRID);

        append_members(&pieces, geometry_overlay(OVERLAY_DIFFERENCE, element, blade, NO_GRID));
        append_members(&pieces, geometry_extract(along, GEOMETRY_LINESTRING));
    }
    for (int i = 0; i < pieces.count; i++)
        pieces.items[i] = move_if_behind(pieces.items[i], cut, move);
    return pieces.count > 0 ? geometries_union(pieces, NO_GRID) : empty_like(shape.type, element);
}

SQL_FUNCTION(wrap_x)
{
    const Geometry *geometry = check_magnitude(check_finite(PG_GETARG_GEOMETRY(0)));
    double cut = get_finite(fcinfo, 1, "place of the cut");
    double move = check_distance(get_finite(fcinfo, 2, "move"));

    PG_RETURN_GEOMETRY(move == 0 ? geometry : wrap_shape(geometry_shape(geometry), cut, move));
}
