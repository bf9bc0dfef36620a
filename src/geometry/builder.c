/* builder.c: gathers parts and points, and lays them out as a stored geometry. */
#include "graticule.h"

#include "utils/memutils.h"

#include "geometry/box_tree.h"
#include "geometry/builder.h"
#include "geometry/curves/arc.h"

static void
check_size(size_t bytes)
{
    if (bytes > MaxAllocSize)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "geometry would be larger than the limit of 1 GB");
}

/* Moves an array that may still be in the builder's own space to one with room for needed. */
static void *
grow(void *array, const void *own_space, size_t *capacity, size_t needed, size_t item_size)
{
    size_t old_bytes = *capacity * item_size;

    check_size(needed * item_size);
    *capacity = Min(Max(needed, *capacity * 2), MaxAllocSize / item_size);
    if (array == own_space)
        return memcpy(palloc(*capacity * item_size), array, old_bytes);
    return repalloc(array, *capacity * item_size);
}

void
builder_init(GeometryBuilder *builder, int32 srid, Axes axes)
{
    builder->srid = srid;
    builder->axes = axes;
    builder->open = -1;
    builder->depth = 0;
    builder->nodes = builder->first_nodes;
    builder->node_count = 0;
    builder->node_capacity = lengthof(builder->first_nodes);
    builder->ordinates = builder->first_ordinates;
    builder->point_count = 0;
    builder->ordinate_capacity = lengthof(builder->first_ordinates);
}

void
builder_open(GeometryBuilder *builder, GeometryType type)
{
    CHECK_FOR_INTERRUPTS();
    if (type_is_collection(type) && ++builder->depth > GEOMETRY_MAX_DEPTH)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX,
             "geometry collections are nested deeper than the limit of %d", GEOMETRY_MAX_DEPTH);
    if (builder->node_count == builder->node_capacity)
        builder->nodes = grow(builder->nodes, builder->first_nodes, &builder->node_capacity,
                              builder->node_count + 1, sizeof(BuilderNode));
    if (builder->open >= 0)
        builder->nodes[builder->open].count++;
    builder->nodes[builder->node_count] =
        (BuilderNode){type, builder->open, 0, (int) builder->point_count};
    builder->open = (int) builder->node_count++;
}

void
builder_close(GeometryBuilder *builder)
{
    builder->depth -= type_is_collection(builder->nodes[builder->open].type);
    builder->open = builder->nodes[builder->open].parent;
}

double *
builder_extend(GeometryBuilder *builder, size_t count)
{
    size_t used = builder->point_count * axes_count(builder->axes);
    size_t needed = used + Min(count, MaxAllocSize) * axes_count(builder->axes);

    CHECK_FOR_INTERRUPTS();
    if (needed > builder->ordinate_capacity)
        builder->ordinates = grow(builder->ordinates, builder->first_ordinates,
                                  &builder->ordinate_capacity, needed, sizeof(double));
    builder->point_count += count;
    builder->nodes[builder->open].count += (int) count;
    return builder->ordinates + used;
}

void
builder_add_point(GeometryBuilder *builder, const double *ordinates)
{
    double *point = builder_extend(builder, 1);

    for (int i = 0; i < axes_count(builder->axes); i++)
        point[i] = ordinates[i];
}

void
builder_add_points(GeometryBuilder *builder, Points points)
{
    double *next = builder_extend(builder, points.count);

    if (points.axes == builder->axes && points.count > 0)
    {
        memcpy(next, points.ordinates, sizeof(double) * points.count * axes_count(points.axes));
        return;
    }
    for (int i = 0; i < points.count; i++)
    {
        *next++ = points_at(points, i)[0];
        *next++ = points_at(points, i)[1];
        if (axes_have_z(builder->axes))
            *next++ = points_z(points, i);
        if (axes_have_m(builder->axes))
            *next++ = points_m(points, i);
    }
}

void
builder_add_path(GeometryBuilder *builder, GeometryType type, Points points)
{
    builder_open(builder, type);
    builder_add_points(builder, points);
    builder_close(builder);
}

void
builder_add_shape(GeometryBuilder *builder, Shape shape)
{
    if (shape.type == GEOMETRY_POINT || shape.type == GEOMETRY_CIRCULARSTRING)
        builder_add_path(builder, shape.type, shape_points(shape));
    else if (type_has_points(shape.type))
    {
        bool ring =
            builder->open >= 0 && type_holds(builder->nodes[builder->open].type, GEOMETRY_RING);

        builder_add_path(builder, ring ? GEOMETRY_RING : GEOMETRY_LINESTRING, shape_points(shape));
    }
    else
    {
        builder_open(builder, shape.type);
        for (int i = 0; i < shape.count; i++)
            builder_add_shape(builder, shape_part(shape, i));
        builder_close(builder);
    }
}

void
builder_discard(GeometryBuilder *builder)
{
    if (builder->nodes != builder->first_nodes)
        pfree(builder->nodes);
    if (builder->ordinates != builder->first_ordinates)
        pfree(builder->ordinates);
}

static Geometry *
allocate_geometry(int version, GeometryType type, int32 srid, Axes axes, size_t size)
{
    check_size(size);

    Geometry *geometry = palloc(size);

    SET_VARSIZE(geometry, size);
    geometry->header = version | (type & 7) << HEADER_TYPE_SHIFT |
                       (type & 8 ? HEADER_HIGH_TYPE : 0) | axes << HEADER_AXES_SHIFT;
    return geometry_set_srid(geometry, srid);
}

/* The builder has its nodes in the order of opening; stored, the parts of each are consecutive. */
static void
lay_out_nodes(GeometryBuilder *builder, GeometryNode *nodes, size_t next_tree)
{
    int next_free = 1;

    for (size_t i = 0; i < builder->node_count; i++)
    {
        BuilderNode *node = &builder->nodes[i];
        size_t tree_size = box_tree_size(node->type, node->count);

        /* Once a parent is placed, its first is where its next part goes. */
        int place = node->parent < 0 ? 0 : builder->nodes[node->parent].first++;

        if (!type_has_points(node->type))
        {
            node->first = next_free;
            next_free += node->count;
        }
        nodes[place] = (GeometryNode){(node->type & 7) | (uint32) node->count << 3 |
                                          (uint32) node->type >> 3 << 31,
                                      node->first, tree_size > 0 ? next_tree : 0};
        next_tree += tree_size;
    }
}

Geometry *
builder_finish(GeometryBuilder *builder)
{
    GeometryType type = builder->nodes[0].type;
    size_t body_size = type == GEOMETRY_POINT ? 0 : geometry_body_size(builder->node_count);
    size_t ordinates_size = builder->point_count * axes_count(builder->axes) * sizeof(double);
    size_t trees_start = sizeof(Geometry) + body_size + ordinates_size;
    size_t size = trees_start;
    int version = GEOMETRY_FORMAT_VERSION;

    for (size_t i = 0; i < builder->node_count; i++)
    {
        size += box_tree_size(builder->nodes[i].type, builder->nodes[i].count);
        if (builder->nodes[i].type > GEOMETRY_COLLECTION)
            version = GEOMETRY_CURVED_VERSION;
    }

    Geometry *geometry = allocate_geometry(version, type, builder->srid, builder->axes, size);

    if (type != GEOMETRY_POINT)
    {
        GeometryBody *body = memset(geometry + 1, 0, body_size);

        body->node_count = builder->node_count;
        body->point_count = builder->point_count;
        lay_out_nodes(builder, body->nodes, trees_start);
    }
    memcpy(geometry_ordinates(geometry), builder->ordinates, ordinates_size);
    builder_discard(builder);
    return geometry_refresh(geometry);
}

double *
geometry_ordinates(Geometry *geometry)
{
    return (double *) geometry_points(geometry).ordinates;
}

static bool
points_are_finite(Points points)
{
    const double *end = points_at(points, points.count);
    int stride = axes_count(points.axes);
    double sum = 0;

    /* Zero times infinity or NaN is NaN, and this needs no branch. */
    for (const double *point = points.ordinates; point < end; point += stride)
        sum += 0 * point[0] * point[1];
    return sum == 0;
}

static bool
paths_are_regular(const Geometry *geometry)
{
    for (uint32 i = 0; i < geometry_body(geometry)->node_count; i++)
    {
        Shape shape = shape_of_node(geometry, i);

        if (shape.type == GEOMETRY_LINESTRING && shape.count == 1)
            return false;
        if (shape.type == GEOMETRY_RING &&
            (shape.count < 4 || !points_are_closed(shape_points(shape))))
            return false;
    }
    return true;
}

Geometry *
geometry_refresh(Geometry *geometry)
{
    bool regular = points_are_finite(geometry_points(geometry));

    if (geometry_type(geometry) != GEOMETRY_POINT)
    {
        Box box = box_tree_fill(geometry_shape(geometry));

        ((GeometryBody *) (geometry + 1))->box =
            geometry_has_simple_types(geometry) ? box : box_of_arcs(geometry);
        regular = regular && paths_are_regular(geometry);
    }
    geometry->header = (geometry->header & ~HEADER_IRREGULAR) | (regular ? 0 : HEADER_IRREGULAR);
    return geometry;
}

Geometry *
geometry_make_point(int32 srid, Axes axes, const double *ordinates)
{
    size_t size = axes_count(axes) * sizeof(double);
    Geometry *point = allocate_geometry(GEOMETRY_FORMAT_VERSION, GEOMETRY_POINT, srid, axes,
                                        sizeof(Geometry) + size);

    memcpy(point + 1, ordinates, size);
    return geometry_refresh(point);
}

Geometry *
geometry_make_empty(GeometryType type, int32 srid, Axes axes)
{
    GeometryBuilder builder;

    builder_init(&builder, srid, axes);
    builder_open(&builder, type);
    builder_close(&builder);
    return builder_finish(&builder);
}

Geometry *
geometry_make_rectangle(int32 srid, Box box)
{
    double corners[] = {box.xmin, box.ymin, box.xmin, box.ymax, box.xmax,
                        box.ymax, box.xmax, box.ymin, box.xmin, box.ymin};
    GeometryBuilder builder;

    builder_init(&builder, srid, AXES_XY);
    builder_open(&builder, GEOMETRY_POLYGON);
    builder_add_path(&builder, GEOMETRY_RING, (Points){corners, 5, AXES_XY});
    builder_close(&builder);
    return builder_finish(&builder);
}

Geometry *
geometry_from_shape(Shape shape)
{
    GeometryBuilder builder;

    builder_init(&builder, geometry_srid(shape.geometry), geometry_axes(shape.geometry));
    builder_add_shape(&builder, shape);
    return builder_finish(&builder);
}
