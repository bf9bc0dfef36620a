/* read_set.c: collects ranges as they come, and sorts them only if another writer turns up. */
#include "graticule.h"

#include "store/write/read_set.h"

/* For each tree: 16 MB. */
#define MOST_RANGES (256 * 1024)

typedef struct KeyRange
{
    Key low;
    Key high;
} KeyRange;

typedef struct Ranges
{
    KeyRange *items;
    int count;
    int capacity;
    int sorted; /* if this is count, they are in order and apart */
} Ranges;

struct ReadSet
{
    MemoryContext memory;
    Ranges trees[TREE_COUNT];
};

#define ST_SORT sort_ranges
#define ST_ELEMENT_TYPE KeyRange
#define ST_COMPARE(left, right) key_compare(&(left)->low, &(right)->low)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

ReadSet *
read_set_create(MemoryContext memory)
{
    ReadSet *set = MemoryContextAllocZero(memory, sizeof(ReadSet));

    set->memory = memory;
    return set;
}

/* Extends a range by another that starts within it. */
static inline bool
absorb(KeyRange *range, const Key *low, const Key *high)
{
    if (key_compare(low, &range->high) > 0 || key_compare(low, &range->low) < 0)
        return false;
    if (key_compare(high, &range->high) > 0)
        range->high = *high;
    return true;
}

static void
put_in_order(Ranges *ranges)
{
    int kept = 0;

    if (ranges->sorted == ranges->count)
        return;
    sort_ranges(ranges->items, ranges->count);
    for (int i = 0; i < ranges->count; i++)
        if (kept == 0 ||
            !absorb(&ranges->items[kept - 1], &ranges->items[i].low, &ranges->items[i].high))
            ranges->items[kept++] = ranges->items[i];
    ranges->sorted = ranges->count = kept;
}

/* Covering more than was read can cause a needless conflict, but never hide one. */
static void
halve(Ranges *ranges)
{
    put_in_order(ranges);
    if (ranges->count <= MOST_RANGES / 2)
        return;
    for (int i = 0; i < ranges->count; i += 2)
        ranges->items[i / 2] =
            (KeyRange){ranges->items[i].low, ranges->items[Min(i + 1, ranges->count - 1)].high};
    ranges->count = (ranges->count + 1) / 2;
}

static void
make_room(ReadSet *set, Ranges *ranges)
{
    if (ranges->capacity == MOST_RANGES)
    {
        halve(ranges);
        return;
    }
    ranges->capacity = Max(2 * ranges->capacity, 16);
    ranges->items = ranges->items == NULL
                        ? MemoryContextAlloc(set->memory, ranges->capacity * sizeof(KeyRange))
                        : repalloc(ranges->items, ranges->capacity * sizeof(KeyRange));
}

void
read_set_add(ReadSet *set, TreeId tree, const Key *low, const Key *high)
{
    Ranges *ranges = &set->trees[tree];

    if (ranges->count == 0 || !absorb(&ranges->items[ranges->count - 1], low, high))
    {
        if (ranges->count == ranges->capacity)
            make_room(set, ranges);
        ranges->items[ranges->count++] = (KeyRange){*low, *high};
    }
    ranges->sorted = 0;
}

bool
read_set_has_tree(const ReadSet *set, TreeId tree)
{
    return set->trees[tree].count > 0;
}

bool
read_set_covers(ReadSet *set, TreeId tree, const Key *key)
{
    Ranges *ranges = &set->trees[tree];
    int after = 0;

    put_in_order(ranges);
    for (int end = ranges->count; after < end;)
    {
        int middle = (after + end) / 2;

        if (key_compare(&ranges->items[middle].low, key) <= 0)
            after = middle + 1;
        else
            end = middle;
    }
    return after > 0 && key_compare(key, &ranges->items[after - 1].high) <= 0;
}

bool
read_set_all(const ReadSet *set, RangeTest test, void *context)
{
    for (TreeId tree = 0; tree < TREE_COUNT; tree++)
        for (int i = 0; i < set->trees[tree].count; i++)
        {
            const KeyRange *range = &set->trees[tree].items[i];

            CHECK_FOR_INTERRUPTS();
            if (!test(context, tree, &range->low, &range->high))
                return false;
        }
    return true;
}
