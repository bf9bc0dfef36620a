/* packed_tree.c: sorts boxes along a Hilbert curve, and packs them into nodes. */
#include "graticule.h"

#include "geometry/join/packed_tree.h"

#define GRID_SIDE 65535.0
#define LEAST_FOR_RADIX_SORT 64

/* A key has a place on the curve above the number of its item. */
#define KEY_PLACE(key) ((key) >> 32)
#define KEY_ITEM(key) ((uint32) (key))

/* False for a box that has no place, being empty, endless or NaN. */
static inline bool
find_centre(const FloatBox *box, double *centre)
{
    centre[0] = (double) box->xmin + box->xmax;
    centre[1] = (double) box->ymin + box->ymax;
    return isfinite(centre[0] + centre[1]);
}

/* Lays the curve over the items of these keys. False if they all lie at one place. */
static bool
place_keys(void *const *items, uint64 *keys, uint32 count)
{
    Box extent = EMPTY_BOX;
    double centre[2];

    for (uint32 i = 0; i < count; i++)
        if (find_centre(items[KEY_ITEM(keys[i])], centre))
            extent = box_union(extent, box_of_point(centre));

    double side = Max(extent.xmax - extent.xmin, extent.ymax - extent.ymin);

    if (!(side > 0))
        return false;

    double scale = GRID_SIDE / side;

    for (uint32 i = 0; i < count; i++)
    {
        uint64 place = PG_UINT32_MAX;

        CHECK_FOR_INTERRUPTS();
        if (find_centre(items[KEY_ITEM(keys[i])], centre))
            place = KEY_PLACE(hilbert_key((uint32) ((centre[0] - extent.xmin) * scale) << 16,
                                          (uint32) ((centre[1] - extent.ymin) * scale) << 16));
        keys[i] = place << 32 | KEY_ITEM(keys[i]);
    }
    return true;
}

static void
insertion_sort(uint64 *keys, uint32 count)
{
    for (uint32 i = 1; i < count; i++)
    {
        uint64 key = keys[i];
        uint32 place = i;

        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

/* Four passes, and so the keys end where they began. */
static void
radix_sort(uint64 *keys, uint64 *spare, uint32 count)
{
    for (int shift = 32; shift < 64; shift += 8)
    {
        uint32 starts[257] = {0};
        uint64 *sorted = spare;

        CHECK_FOR_INTERRUPTS();
        for (uint32 i = 0; i < count; i++)
            starts[(keys[i] >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32 i = 0; i < count; i++)
            sorted[starts[keys[i] >> shift & 255]++] = keys[i];
        spare = keys;
        keys = sorted;
    }
}

/* One far item crowds the rest into a few cells, so a crowded cell gets a curve of its own. */
static void
sort_along_curve(void *const *items, uint64 *keys, uint64 *spare, uint32 count)
{
    check_stack_depth();
    if (count <= PACKED_FANOUT || !place_keys(items, keys, count))
        return;
    if (count < LEAST_FOR_RADIX_SORT)
        insertion_sort(keys, count);
    else
        radix_sort(keys, spare, count);
    for (uint32 start = 0, end; start < count; start = end)
    {
        for (end = start + 1; end < count && KEY_PLACE(keys[end]) == KEY_PLACE(keys[start]);)
            end++;
        if (end - start > PACKED_FANOUT)
            sort_along_curve(items, keys + start, spare, end - start);
    }
}

static void
sort_items(void **items, uint32 count)
{
    uint64 *keys = palloc_extended(count * sizeof(uint64), MCXT_ALLOC_HUGE);
    void *spare = palloc_extended(count * sizeof(uint64), MCXT_ALLOC_HUGE);
    void **sorted = spare;

    for (uint32 i = 0; i < count; i++)
        keys[i] = i;
    sort_along_curve(items, keys, spare, count);
    for (uint32 i = 0; i < count; i++)
        sorted[i] = items[KEY_ITEM(keys[i])];
    memcpy(items, sorted, count * sizeof(void *));
    pfree(keys);
    pfree(spare);
}

static FloatBox
node_box(const PackedNode *node)
{
    FloatBox box = {INFINITY, INFINITY, -INFINITY, -INFINITY};

    for (int i = 0; i < PACKED_FANOUT; i++)
        box = (FloatBox){Min(node->xmin[i], box.xmin), Min(node->ymin[i], box.ymin),
                         Max(node->xmax[i], box.xmax), Max(node->ymax[i], box.ymax)};
    return box;
}

static inline uint32
nodes_above(uint32 count)
{
    return (count + PACKED_FANOUT - 1) / PACKED_FANOUT;
}

static void
add_level(PackedTree *tree, void *const *items, uint32 count)
{
    char *memory = palloc_extended((nodes_above(count) + 1) * sizeof(PackedNode), MCXT_ALLOC_HUGE);
    PackedNode *nodes = (PackedNode *) (memory + (-(uintptr_t) memory & (sizeof(PackedNode) - 1)));
    int level = tree->level_count++;

    for (uint32 i = 0; i < nodes_above(count) * PACKED_FANOUT; i++)
    {
        PackedNode *node = &nodes[i / PACKED_FANOUT];
        FloatBox box = i >= count   ? NO_BOX
                       : level == 0 ? *(const FloatBox *) items[i]
                                    : node_box(&tree->levels[level - 1][i]);

        CHECK_FOR_INTERRUPTS();
        node->xmin[i % PACKED_FANOUT] = box.xmin;
        node->ymin[i % PACKED_FANOUT] = box.ymin;
        node->xmax[i % PACKED_FANOUT] = box.xmax;
        node->ymax[i % PACKED_FANOUT] = box.ymax;
    }
    tree->levels[level] = nodes;
}

void
packed_tree_build(PackedTree *tree, void **items, uint32 count)
{
    tree->level_count = 0;
    if (count == 0)
        return;
    sort_items(items, count);
    do
    {
        add_level(tree, items, count);
        count = nodes_above(count);
    } while (count > 1);
}
