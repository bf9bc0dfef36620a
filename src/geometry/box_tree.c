/* box_tree.c: builds and searches the box trees of large shapes. */
#include "graticule.h"

#include "geometry/box_tree.h"

typedef struct SortedPart
{
    uint64 key;
    FloatBox box;
    int32 part;
} SortedPart;

#define ST_SORT sort_parts
#define ST_ELEMENT_TYPE SortedPart
#define ST_COMPARE(a, b)                                                                           \
    ((a)->key != (b)->key ? ((a)->key < (b)->key ? -1 : 1) : (a)->part - (b)->part)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static inline uint32
leaf_count(GeometryType type, int count)
{
    return type_has_points(type) ? (count + RUN_SEGMENTS - 2) / RUN_SEGMENTS : count;
}

static inline void
lay_out_levels(BoxTree *tree, uint32 leaves)
{
    tree->level_start[0] = 0;
    tree->level_start[1] = leaves;
    tree->level_count = 1;
    for (uint32 size = leaves; size > 1; tree->level_count++)
    {
        size = (size + TREE_FANOUT - 1) / TREE_FANOUT;
        tree->level_start[tree->level_count + 1] = tree->level_start[tree->level_count] + size;
    }
}

size_t
box_tree_size(GeometryType type, int count)
{
    BoxTree tree;

    if (!box_tree_is_due(type, count))
        return 0;
    lay_out_levels(&tree, leaf_count(type, count));
    return tree.level_start[tree.level_count] * sizeof(FloatBox) +
           (type_has_points(type) ? 0 : count * sizeof(int32));
}

void
box_tree_open(BoxTree *tree, Shape shape)
{
    tree->boxes = (const FloatBox *) ((const char *) shape.geometry + shape.tree);
    lay_out_levels(tree, leaf_count(shape.type, shape.count));
}

static Box
fill_runs(Shape shape, FloatBox *leaves)
{
    Box whole = EMPTY_BOX;

    for (uint32 leaf = 0; leaf < leaf_count(shape.type, shape.count); leaf++)
    {
        Box box = box_of_points(path_run(shape_points(shape), (int) leaf));

        leaves[leaf] = box_to_float(box);
        whole = box_union(whole, box);
    }
    return whole;
}

static Box
fill_parts(Shape shape, FloatBox *leaves, int32 *numbers)
{
    SortedPart *parts = palloc_extended(shape.count * sizeof(SortedPart), MCXT_ALLOC_HUGE);
    Box whole = EMPTY_BOX;

    for (int i = 0; i < shape.count; i++)
    {
        Box box = box_tree_fill(shape_part(shape, i));
        FloatBox rounded = box_to_float(box);

        parts[i] = (SortedPart){box_hilbert_key(rounded), rounded, i};
        whole = box_union(whole, box);
    }
    sort_parts(parts, shape.count);
    for (int i = 0; i < shape.count; i++)
    {
        leaves[i] = parts[i].box;
        numbers[i] = parts[i].part;
    }
    pfree(parts);
    return whole;
}

static void
fill_upper_levels(const BoxTree *tree, FloatBox *boxes)
{
    for (int level = 1; level < tree->level_count; level++)
    {
        uint32 below = tree->level_start[level - 1];

        for (uint32 i = tree->level_start[level]; i < tree->level_start[level + 1]; i++)
        {
            Box box = EMPTY_BOX;

            for (int n = 0; n < TREE_FANOUT && below < tree->level_start[level]; n++)
                box = box_union(box, box_from_float(boxes[below++]));
            boxes[i] = box_to_float(box);
        }
    }
}

Box
box_tree_fill(Shape shape)
{
    Box whole = EMPTY_BOX;

    CHECK_FOR_INTERRUPTS();
    if (shape.tree != 0)
    {
        BoxTree tree;

        box_tree_open(&tree, shape);

        FloatBox *boxes = (FloatBox *) tree.boxes;

        whole =
            type_has_points(shape.type)
                ? fill_runs(shape, boxes)
                : fill_parts(shape, boxes, (int32 *) &boxes[tree.level_start[tree.level_count]]);
        fill_upper_levels(&tree, boxes);
    }
    else if (type_has_points(shape.type))
        whole = box_of_points(shape_points(shape));
    else
        for (int i = 0; i < shape.count; i++)
            whole = box_union(whole, box_tree_fill(shape_part(shape, i)));
    return whole;
}

Box
shape_rough_box(Shape shape)
{
    Box box = EMPTY_BOX;

    if (shape.tree != 0)
    {
        BoxTree tree;

        box_tree_open(&tree, shape);
        return box_tree_box(&tree, tree.level_count - 1, 0);
    }
    if (type_has_points(shape.type))
        return box_of_points(shape_points(shape));
    for (int i = 0; i < shape.count; i++)
        box = box_union(box, shape_rough_box(shape_part(shape, i)));
    return box;
}

/* Queues the boxes from first to last of a level that meet the search's, the first on top. */
static inline void
queue_matches(BoxSearch *search, int level, int first, int last)
{
    const FloatBox *boxes = search->tree.boxes + search->tree.level_start[level];
    Box wanted = search->box;
    int count = search->pending_count;

    /* Without branches, which would be mispredicted: a miss is written and then overwritten. */
    for (int i = last; i >= first; i--)
    {
        search->pending[count].level = level;
        search->pending[count].index = i;
        count += (boxes[i].ymin <= wanted.ymax) & (wanted.ymin <= boxes[i].ymax) &
                 (boxes[i].xmin <= wanted.xmax) & (wanted.xmin <= boxes[i].xmax);
    }
    search->pending_count = count;
}

void
box_search_begin(BoxSearch *search, Shape shape, Box box)
{
    search->shape = shape;
    search->box = box;
    search->next = 0;
    search->pending_count = 0;
    if (shape.tree != 0)
    {
        box_tree_open(&search->tree, shape);
        queue_matches(search, search->tree.level_count - 1, 0, 0);
    }
}

/* Returns -1 at the end. */
static int
next_leaf(BoxSearch *search)
{
    while (search->pending_count > 0)
    {
        int level = search->pending[--search->pending_count].level;
        int index = search->pending[search->pending_count].index;

        if (level == 0)
            return index;
        CHECK_FOR_INTERRUPTS();
        queue_matches(search, level - 1, index * TREE_FANOUT,
                      box_tree_children_end(&search->tree, level, index) - 1);
    }
    return -1;
}

bool
box_search_next_run(BoxSearch *search, Points *run)
{
    if (search->shape.tree == 0)
    {
        *run = shape_points(search->shape);
        return run->count > 0 && search->next++ == 0;
    }

    int leaf = next_leaf(search);

    if (leaf >= 0)
        *run = path_run(shape_points(search->shape), leaf);
    return leaf >= 0;
}

bool
box_search_next_part(BoxSearch *search, int *part)
{
    if (search->shape.tree == 0)
    {
        CHECK_FOR_INTERRUPTS();
        *part = search->next++;
        return *part < search->shape.count;
    }

    int leaf = next_leaf(search);

    if (leaf >= 0)
        *part = box_tree_part(&search->tree, leaf);
    return leaf >= 0;
}
