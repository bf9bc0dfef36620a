/* base_row.c: reads and writes the roots of the trees, and which rows they do not cover. */
#include "graticule.h"

#include "common/pg_prng.h"
#include "libpq/pqformat.h"
#include "utils/timestamp.h"

#include "store/cache.h"
#include "store/log/base_row.h"

void
base_adopt(GraphCache *cache, const Base *base)
{
    bool descends = false;

    /* On another branch of history, such as a rolled-back one, numbers meant other things. */
    for (int i = 0; i < LINEAGE_LENGTH; i++)
        descends |= base->lineage[i] == cache->base.lineage[0];
    if (!descends)
        cache_clear(cache);
    cache->base = *base;
    recent_clear(cache);
    cache->recent.is_torn = true;
    cache->recent.holes.last_known = base->row;
    cache_generation++;
}

void
base_read_lineage(ByteReader *bytes, Base *base, int first)
{
    for (int i = first; i < LINEAGE_LENGTH; i++)
        base->lineage[i] = bytes_number(bytes, 8);
    base->next_block = entry_read_counter(bytes);
    base->packed_terms = entry_read_counter(bytes);
}

TreeRoot
base_read_root(ByteReader *bytes)
{
    TreeRoot root = {.block = entry_read_counter(bytes)};

    root.count = (int64) entry_read_counter(bytes);
    root.height = (int) bytes_number(bytes, 1);
    if (root.height >= MAX_TREE_HEIGHT)
        fail_damaged("a tree is too high");
    return root;
}

static void
read_holes(ByteReader *bytes, Holes *holes, int64 base_row)
{
    int64 previous = 0;

    for (uint32 count = bytes_number(bytes, 4); count > 0; count--)
    {
        Hole hole = {(int64) entry_read_counter(bytes)};

        hole.last = (int64) entry_read_counter(bytes);
        if (hole.first <= previous || hole.first > hole.last)
            fail_damaged("a base lists rows out of order");
        previous = hole.last;
        hole.last = Min(hole.last, base_row - 1);
        holes_add(holes, hole);
    }
}

void
base_row_read(GraphCache *cache, Row *row, const EntryHead *head)
{
    ByteReader *bytes = &row->bytes;
    Base base = {.row = row->id, .version = head->version, .model = head->model};

    base_read_lineage(bytes, &base, 0);
    base.written_at = (TimestampTz) bytes_number(bytes, 8);
    if (!IS_VALID_TIMESTAMP(base.written_at))
        fail_damaged("a base has an impossible date");
    for (TreeId tree = 0; tree < TREE_COUNT; tree++)
    {
        base.roots[tree] = base_read_root(bytes);
        base.roots[tree].has_patches = bytes_number(bytes, 1) != 0;
    }
    base_adopt(cache, &base);
    read_holes(bytes, &cache->recent.holes, base.row);
    while (bytes->next < bytes->end)
        entry_read_prefix(cache, bytes, entry_read_counter(bytes));
}

void
base_begin(GraphCache *cache)
{
    uint64 *lineage = cache->base.lineage;

    cache->recent.is_torn = true;
    memmove(lineage + 1, lineage, (LINEAGE_LENGTH - 1) * sizeof(uint64));
    lineage[0] = pg_prng_uint64(&pg_global_prng_state);
}

/* An id without a row can be taken only while no row stands above it. */
static void
write_holes(const Recent *recent, StringInfo row)
{
    Holes open = {CurrentMemoryContext};
    int64 last_applied = 0;

    for (int64 i = 0; i < recent->mark_count; i++)
        last_applied = Max(last_applied, recent->marks[i].row);
    for (int i = 0; i < recent->holes.count; i++)
    {
        const Hole *hole = &recent->holes.items[i];

        if (TransactionIdIsValid(hole->writer) || hole->last > last_applied)
            holes_add(&open, (Hole){hole->first, hole->last});
    }
    holes_add(&open, (Hole){recent->holes.last_known + 1, TERM_INTEGER_MAX});
    pq_sendint32(row, open.count);
    for (int i = 0; i < open.count; i++)
    {
        pq_sendint64(row, open.items[i].first);
        pq_sendint64(row, open.items[i].last);
    }
}

void
base_row_write(const GraphCache *cache, StringInfo row)
{
    const Base *base = &cache->base;
    ListCell *cell;

    entry_begin(row);
    for (int i = 0; i < LINEAGE_LENGTH; i++)
        pq_sendint64(row, base->lineage[i]);
    pq_sendint64(row, base->next_block);
    pq_sendint64(row, base->packed_terms);
    pq_sendint64(row, GetCurrentTimestamp());
    for (TreeId tree = 0; tree < TREE_COUNT; tree++)
    {
        pq_sendint64(row, base->roots[tree].block);
        pq_sendint64(row, base->roots[tree].count);
        pq_sendint8(row, base->roots[tree].height);
        pq_sendint8(row, base->roots[tree].has_patches);
    }
    write_holes(&cache->recent, row);
    foreach (cell, cache->recent.prefixes.prefixes)
    {
        pq_sendint64(row, ((const Prefix *) lfirst(cell))->first_use);
        entry_write_prefix(row, lfirst(cell));
    }
}
