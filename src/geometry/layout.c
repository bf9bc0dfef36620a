/* layout.c: verifies a stored geometry by retracing where builder.c would have put each part. */
#include "graticule.h"

#include <float.h>

#include "geometry/box_tree.h"
#include "geometry/layout.h"

/* Where the next node's parts, points and tree must start. */
typedef struct Layout
{
    const Geometry *geometry;
    size_t next_node;
    size_t next_point;
    size_t next_tree;
    uint32 types; /* seen so far */
} Layout;

static inline void
require(bool sound)
{
    if (unlikely(!sound))
        fail(ERRCODE_DATA_CORRUPTED, "stored geometry is damaged");
}

static size_t
point_size(const Geometry *geometry)
{
    return axes_count(geometry_axes(geometry)) * sizeof(double);
}

static size_t
trees_start(const Geometry *geometry)
{
    const GeometryBody *body = geometry_body(geometry);

    return sizeof(Geometry) + geometry_body_size(body->node_count) +
           body->point_count * point_size(geometry);
}

void
layout_check_head(const Geometry *head, size_t size)
{
    require(VARSIZE(head) >= sizeof(Geometry));
    if (likely(geometry_has_simple_types(head)))
        require(!(head->header & HEADER_HIGH_TYPE));
    else if ((head->header & HEADER_VERSION_MASK) == GEOMETRY_CURVED_VERSION)
        require(geometry_type(head) >= GEOMETRY_COLLECTION);
    else
        fail(ERRCODE_DATA_CORRUPTED,
             "stored geometry is damaged, or is not of format version %d or %d",
             GEOMETRY_FORMAT_VERSION, GEOMETRY_CURVED_VERSION);
    require(geometry_type(head) != GEOMETRY_RING && geometry_srid(head) <= SRID_MAX);
    if (geometry_type(head) == GEOMETRY_POINT)
        require(VARSIZE(head) == size &&
                (size == sizeof(Geometry) + point_size(head) || size == sizeof(Geometry)));
    else
        require(VARSIZE(head) >= sizeof(Geometry) + sizeof(GeometryBody) &&
                geometry_body(head)->node_count > 0 && trees_start(head) <= size);
}

/* A part that no leaf names is only missed, so the numbers need not be distinct. */
static void
check_part_numbers(Shape shape)
{
    BoxTree tree;
    bool in_range = true;

    box_tree_open(&tree, shape);
    for (int leaf = 0; leaf < shape.count; leaf++)
        in_range &= (uint32) box_tree_part(&tree, leaf) < (uint32) shape.count;
    require(in_range);
}

static inline void
check_tree(Layout *layout, Shape shape)
{
    if (!box_tree_is_due(shape.type, shape.count))
    {
        require(shape.tree == 0);
        return;
    }
    require(shape.tree == layout->next_tree);
    layout->next_tree += box_tree_size(shape.type, shape.count);
    require(layout->next_tree <= VARSIZE(layout->geometry));
    if (!type_has_points(shape.type))
        check_part_numbers(shape);
}

static inline void
check_path(Layout *layout, Shape path)
{
    require(path.first == layout->next_point);
    layout->next_point += path.count;
    if (path.type == GEOMETRY_POINT)
        require(path.count <= 1);
    else if (geometry_is_regular(path.geometry) && path.type != GEOMETRY_CIRCULARSTRING)
        require(path.type == GEOMETRY_RING ? path.count >= 4 : path.count != 1);
}

/* Depth counts the collections around the shape. */
static void
check_shape(Layout *layout, Shape shape, int depth)
{
    layout->types |= TYPE_BIT(shape.type);
    check_tree(layout, shape);
    if (type_has_points(shape.type))
    {
        check_path(layout, shape);
        return;
    }
    depth += type_is_collection(shape.type);
    require(depth <= GEOMETRY_MAX_DEPTH && shape.first == layout->next_node);
    layout->next_node += shape.count;
    require(layout->next_node <= geometry_body(shape.geometry)->node_count);
    for (int i = 0; i < shape.count; i++)
    {
        Shape part = shape_part(shape, i);

        require(shape.type < GEOMETRY_COLLECTION ? part.type == type_of_parts(shape.type)
                                                 : type_holds(shape.type, part.type));
        check_shape(layout, part, depth);
    }
}

void
layout_check_parts(const Geometry *geometry)
{
    if (geometry_type(geometry) == GEOMETRY_POINT)
        return;

    const GeometryBody *body = geometry_body(geometry);
    Layout layout = {geometry, 1, 0, trees_start(geometry)};
    Shape root = geometry_shape(geometry);

    require(root.type == geometry_type(geometry));
    check_shape(&layout, root, 0);
    require(geometry_has_simple_types(geometry) == !(layout.types & ~SIMPLE_TYPES));
    require(layout.next_node == body->node_count && layout.next_point == body->point_count &&
            layout.next_tree == VARSIZE(geometry));
}

void
layout_check_points(Shape path)
{
    Points points = shape_points(path);
    Box box = geometry_box(path.geometry);
    bool inside = box_covers(box_expand((Box){0}, DBL_MAX), box);

    for (int i = 0; i < points.count; i++)
    {
        const double *point = points_at(points, i);

        inside &= (point[0] >= box.xmin) & (point[0] <= box.xmax) & (point[1] >= box.ymin) &
                  (point[1] <= box.ymax);
    }
    require(inside || points.count == 0);
}

const Geometry *
any_geometry_from_datum(Datum datum)
{
    const Geometry *geometry = (const Geometry *) PG_DETOAST_DATUM(datum);

    layout_check_head(geometry, VARSIZE(geometry));
    if (PointerGetDatum(geometry) != datum || layout_may_be_in_page(geometry))
        layout_check_parts(geometry);
    return geometry;
}

const Geometry *
geometry_from_datum(Datum datum)
{
    const Geometry *geometry = any_geometry_from_datum(datum);

    return likely(geometry_has_simple_types(geometry))
               ? geometry
               : geometry_refuse_types(geometry, ~SIMPLE_TYPES);
}
