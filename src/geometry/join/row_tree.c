/* row_tree.c: gathers rows for a packed tree, and counts their memory. */
#include "graticule.h"

#include "geometry/join/row_tree.h"

#define MOST_BATCH_BYTES (256 * 1024)
#define MOST_ROWS (1U << 30)

Size
probe_batch_limit(void)
{
    return Min((Size) work_mem * 1024 / 8, MOST_BATCH_BYTES);
}

/* A batch may go past its limit by a row, and the tree by a block of its arena. */
Size
row_tree_limit(void)
{
    return (Size) work_mem * 1024 - 2 * probe_batch_limit();
}

double
row_tree_estimate(double rows, int width)
{
    return rows * (double) (sizeof(Row) + ROW_OVERHEAD + MAXALIGN(width) + sizeof(Datum));
}

void
row_tree_init(RowTree *tree)
{
    *tree = (RowTree){0};
    arena_init(&tree->arena, row_tree_limit());
}

Size
row_tree_peak(RowTree *tree)
{
    return tree->peak_bytes = Max(tree->peak_bytes, tree->arena.used);
}

void
row_tree_clear(RowTree *tree)
{
    row_tree_peak(tree);
    arena_reset(&tree->arena);
    tree->count = tree->capacity = 0;
    tree->tree.level_count = 0;
}

bool
row_tree_add(RowTree *tree, Row *row)
{
    if (tree->count == tree->capacity)
    {
        tree->capacity += Max(tree->capacity / 2, 16);
        tree->rows = tree->count > 0
                         ? repalloc_huge(tree->rows, tree->capacity * sizeof(Row *))
                         : MemoryContextAlloc(tree->arena.context, tree->capacity * sizeof(Row *));
    }
    tree->rows[tree->count++] = row;
    tree->arena.used += ROW_OVERHEAD;
    return arena_has_room(&tree->arena, 0) && tree->count < MOST_ROWS;
}

void
row_tree_build(RowTree *tree)
{
    MemoryContext outer = MemoryContextSwitchTo(tree->arena.context);

    packed_tree_build(&tree->tree, (void **) tree->rows, tree->count);
    MemoryContextSwitchTo(outer);
    row_tree_peak(tree);
    tree->arena.used -= (Size) tree->count * PACKED_SORT_BYTES_PER_ITEM;
}
