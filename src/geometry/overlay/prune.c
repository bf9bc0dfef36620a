/*
 * prune.c: cuts a large operand down before an overlay with a small one.
 *
 * GEOS clips each ring to a window round the small operand before it nodes them, but only after
 * the ring has been copied and read several times. Here the box tree skips that work: a stretch of
 * ring whose box misses the window is replaced by the chord between its ends, which stays in that
 * box and so changes nothing that the window can see.
 */
#include "graticule.h"

#include "nodes/pg_list.h"

#include "geometry/box_tree.h"
#include "geometry/builder.h"
#include "geometry/overlay/prune.h"

/* GEOS adds a tenth of the shorter side, both before and after taking in crossing segments. */
#define WINDOW_MARGIN 0.125

typedef struct RingPruner
{
    GeometryBuilder *builder;
    Points ring;
    BoxTree tree;
    Box window;
    double top;
} RingPruner;

static Box
add_margin(Box box)
{
    return box_expand(box, WINDOW_MARGIN * Max(box.xmax - box.xmin, box.ymax - box.ymin));
}

/* Extends window over the segments of a shape that may meet box. */
static Box
cover_segments(Shape shape, Box box, Box window)
{
    BoxSearch search;
    Points run;
    int part;

    box_search_begin(&search, shape, box);
    if (!type_has_points(shape.type))
    {
        while (box_search_next_part(&search, &part))
            window = cover_segments(shape_part(shape, part), box, window);
        return window;
    }
    while (box_search_next_run(&search, &run))
        for (int i = 1; i < run.count; i++)
        {
            Box segment = box_of_segment(points_at(run, i - 1), points_at(run, i));

            if (box_intersects(segment, box))
                window = box_union(window, segment);
        }
    return window;
}

/* Adds the stretch under one box of the tree, all but its first point. */
static void
add_stretch(RingPruner *pruner, int level, int index, int64 segments_per_box)
{
    Box box = box_tree_box(&pruner->tree, level, index);
    int first = (int) (index * segments_per_box);
    int last = (int) Min(first + segments_per_box, pruner->ring.count - 1);

    /* GEOS finds which way a ring runs at its highest points, so those stay too. */
    if (!box_intersects(box, pruner->window) && box.ymax < pruner->top)
        builder_add_points(pruner->builder, points_slice(pruner->ring, last, 1));
    else if (level == 0)
        builder_add_points(pruner->builder, points_slice(pruner->ring, first + 1, last - first));
    else
        for (int i = index * TREE_FANOUT; i < box_tree_children_end(&pruner->tree, level, index);
             i++)
            add_stretch(pruner, level - 1, i, segments_per_box / TREE_FANOUT);
}

static void
add_ring(GeometryBuilder *builder, Shape ring, Box window)
{
    RingPruner pruner = {builder, shape_points(ring), .window = window};
    int64 segments_per_box = RUN_SEGMENTS;

    if (ring.tree == 0)
    {
        builder_add_shape(builder, ring);
        return;
    }
    pruner.top = shape_rough_box(ring).ymax;
    box_tree_open(&pruner.tree, ring);
    for (int level = 1; level < pruner.tree.level_count; level++)
        segments_per_box *= TREE_FANOUT;
    builder_open(builder, GEOMETRY_RING);
    builder_add_points(builder, points_slice(pruner.ring, 0, 1));
    add_stretch(&pruner, pruner.tree.level_count - 1, 0, segments_per_box);

    /* A last run of one segment can leave too few points for a ring. */
    while (builder->nodes[builder->open].count < 4)
        builder_add_points(builder, points_slice(pruner.ring, 0, 1));
    builder_close(builder);
}

/* Parts keep their order, on which the order of GEOS's result depends. */
static void
add_near_parts(GeometryBuilder *builder, Shape shape, Box box, Box window)
{
    List *parts = shape.type == GEOMETRY_POLYGON ? list_make1_int(0) : NIL;
    BoxSearch search;
    ListCell *cell;
    int part;

    for (box_search_begin(&search, shape, box); box_search_next_part(&search, &part);)
        if ((part > 0 || shape.type != GEOMETRY_POLYGON) &&
            box_intersects(shape_rough_box(shape_part(shape, part)), box))
            parts = lappend_int(parts, part);
    list_sort(parts, list_int_cmp);
    builder_open(builder, shape.type);
    foreach (cell, parts)
        if (shape.type == GEOMETRY_POLYGON)
            add_ring(builder, shape_part(shape, lfirst_int(cell)), window);
        else
            add_near_parts(builder, shape_part(shape, lfirst_int(cell)), box, window);
    builder_close(builder);
    list_free(parts);
}

Geometry *
prune_polygons(const Geometry *polygons, Box box)
{
    Shape shape = geometry_shape(polygons);
    Box window = add_margin(cover_segments(shape, add_margin(box), add_margin(box)));
    GeometryBuilder builder;

    builder_init(&builder, geometry_srid(polygons), AXES_XY);
    add_near_parts(&builder, shape, box, window);
    return builder_finish(&builder);
}
