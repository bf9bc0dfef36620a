/* cursor.c: merges the packed blocks of one order with its recent changes. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "store/btree/tree.h"
#include "store/cache.h"
#include "store/cursor.h"
#include "store/mapped.h"
#include "store/write/read_set.h"

struct FactCursor
{
    Walker walker;
    bool is_tracked;
    MappedScan *mapped; /* takes the place of blocks and changes, for a graph over tables */

    /* What is left of the selection. The keys are equal in their first bound columns. */
    Key low;
    Key high;
    int bound;
    uint64 range_start; /* of the column after those, for skipping back */
    bool resumed;       /* low is a whole key, just after the last fact returned */
    bool finished;
    bool seeks_kind; /* it is a range of one predicate's objects, which have one tag */

    /* Where low is. Worked out on the first read, and again if the graph or the cache changes. */
    bool placed;
    uint64 version;
    RowSpan span;   /* in the walker's leaf */
    bool last_leaf; /* of the selection */
    const Delta *delta;
    uint64 edition; /* of the delta, as of position */
    DeltaPosition position;
    const Change *change; /* at position; NULL once past high */

    uint64 *buffers[FACT_COLUMNS]; /* by the key's columns; NULL where not wanted */
    FactBatch batch;
    uint64 storage[FLEXIBLE_ARRAY_MEMBER];
};

FactCursor *
cursor_open_tree(Graph *graph, TreeId tree, int wanted)
{
    Size storage = pg_popcount32(wanted & WANT_ALL) * FACT_BATCH_SIZE * sizeof(uint64);
    FactCursor *cursor = palloc(sizeof(FactCursor) + storage);
    uint64 *buffer = cursor->storage;

    *cursor =
        (FactCursor){.walker = {.graph = graph, .tree = tree},
                     .finished = true,
                     .is_tracked = graph_tracks_reads(graph) && (wanted & WANT_ESTIMATES) == 0};
    cursor->low.part[0] = cursor->range_start = 1; /* above high, so that a skip finds nothing */
    for (int i = 0; i < FACT_COLUMNS; i++)
    {
        FactColumn column = fact_order_columns[tree][i];

        if ((wanted & 1 << column) == 0)
            continue;
        cursor->batch.column[column] = cursor->buffers[i] = buffer;
        buffer += FACT_BATCH_SIZE;
    }
    return cursor;
}

FactCursor *
cursor_open(Graph *graph, FactOrder order, int wanted)
{
    FactCursor *cursor = cursor_open_tree(graph, order, wanted);

    if (unlikely(graph->mapped != NULL))
        cursor->mapped = mapped_methods->scan_open(graph->mapped, order, wanted);
    return cursor;
}

void
cursor_close(FactCursor *cursor)
{
    if (cursor->mapped != NULL)
        mapped_methods->scan_close(cursor->mapped);
    pfree(cursor);
}

void
cursor_seek_range(FactCursor *cursor, const Fact *key, int bound, TermRange range)
{
    const uint8 *columns = fact_order_columns[cursor->walker.tree];

    cursor->low = (Key){{0}};
    cursor->high = (Key){{PG_UINT64_MAX, PG_UINT64_MAX, PG_UINT64_MAX, PG_UINT64_MAX}};
    for (int i = 0; i < bound; i++)
        cursor->low.part[i] = cursor->high.part[i] = key->term[columns[i]];
    if (bound < FACT_COLUMNS)
    {
        cursor->low.part[bound] = range.first;
        cursor->high.part[bound] = range.last;
    }
    cursor->bound = bound;
    cursor->range_start = range.first;
    cursor->finished = range.first > range.last;
    cursor->placed = cursor->resumed = false;
    cursor->seeks_kind = bound == 1 && cursor->walker.tree == ORDER_POSX &&
                         range.first < range.last && range.last <= TERM_MAX &&
                         term_tag(range.first) == term_tag(range.last);
}

void
cursor_seek(FactCursor *cursor, const Fact *key, int bound)
{
    cursor_seek_range(cursor, key, bound, (TermRange){0, PG_UINT64_MAX});
}

void
cursor_skip_to(FactCursor *cursor, TermId term)
{
    int bound = cursor->bound;

    Assert(bound < FACT_COLUMNS);
    cursor->low.part[bound] = Max(term, cursor->range_start);
    for (int i = bound + 1; i < FACT_COLUMNS; i++)
        cursor->low.part[i] = 0;
    cursor->finished = cursor->low.part[bound] > cursor->high.part[bound];
    cursor->placed = cursor->resumed = false;
}

static inline void
enter_leaf(FactCursor *cursor)
{
    const Walker *walker = &cursor->walker;

    cursor->span = walker->leaf == NULL
                       ? (RowSpan){0, 0}
                       : block_find(walker->leaf, &cursor->low, &cursor->high, cursor->bound);
    cursor->last_leaf = walker->next == NULL || cursor->span.end < walker->leaf->count ||
                        key_compare(walker->next, &cursor->high) > 0;
}

static inline void
look_at_change(FactCursor *cursor)
{
    const Change *change = delta_at(cursor->delta, cursor->position);

    cursor->change = change && key_compare(&change->key, &cursor->high) <= 0 ? change : NULL;
}

static inline RowSpan
find_key(const PackedBlock *leaf, const Key *key)
{
    return block_find(leaf, key, key, FACT_COLUMNS);
}

static inline void
find_first_change(FactCursor *cursor)
{
    int bound = cursor->bound;

    /* A range of one term narrows the search as much as one more bound column. */
    bound += bound < FACT_COLUMNS && cursor->low.part[bound] == cursor->high.part[bound];
    if (!delta_may_hold(cursor->delta, &cursor->low, bound))
        return;
    recent_settle(cursor->walker.graph, cursor->walker.tree, &cursor->low, bound);
    cursor->edition = cursor->delta->edition;
    cursor->position = delta_seek(cursor->delta, &cursor->low);
    look_at_change(cursor);
}

static inline void
ensure_placed(FactCursor *cursor)
{
    Walker *walker = &cursor->walker;
    Graph *graph = walker->graph;

    cache_trim();
    if (cursor->placed && cursor->version == graph->version &&
        walker->generation == cache_generation &&
        (cursor->change == NULL || cursor->edition == cursor->delta->edition))
        return;

    walker_find(walker, &cursor->low);
    enter_leaf(cursor);
    if (cursor->resumed && walker->leaf != NULL)
    {
        int start = find_key(walker->leaf, &cursor->low).start;

        cursor->span.start = Min(start, cursor->span.end);
    }
    cursor->delta = recent_delta(graph, walker->tree);
    cursor->change = NULL;
    if (unlikely(cursor->delta->filter != NULL))
        find_first_change(cursor);
    cursor->version = graph->version;
    cursor->placed = true;
}

static inline bool
is_exhausted(const FactCursor *cursor)
{
    return cursor->span.start == cursor->span.end && cursor->last_leaf && cursor->change == NULL;
}

/* Whether the next change comes before the next leaf; if so, where it is in this one. */
static inline bool
find_change(const FactCursor *cursor, RowSpan *place)
{
    const Change *change = cursor->change;
    RowSpan span = cursor->span;

    if (change == NULL ||
        (!cursor->last_leaf && key_compare(&change->key, cursor->walker.next) >= 0))
        return false;
    *place = span.start == span.end ? span : find_key(cursor->walker.leaf, &change->key);
    place->start = Min(Max(place->start, span.start), span.end);
    place->end = Min(Max(place->end, place->start), span.end);
    return true;
}

/* Callers seek on from the last fact read, and would go in circles after one out of its range. */
static inline void
check_in_range(const FactCursor *cursor, int row)
{
    int ranged = Min(cursor->bound, FACT_COLUMNS - 1);
    uint64 term = column_get(&cursor->walker.leaf->column[ranged], row);

    if (unlikely(term < cursor->low.part[ranged] || term > cursor->high.part[ranged]))
        fail_damaged("a block is out of order");
}

/* Copies the leaf's rows before stop, as far as there is room, and returns the new count. */
static pg_attribute_always_inline int
copy_rows(FactCursor *cursor, uint64 *const *out, int count, int room, int stop)
{
    int rows = Min(stop - cursor->span.start, room - count);

    if (rows == 0)
        return count;
    check_in_range(cursor, cursor->span.start + rows - 1);
    for (int i = 0; i < FACT_COLUMNS; i++)
    {
        const PackedColumn *column = &cursor->walker.leaf->column[i];

        if (out[i] != NULL && rows == 1)
            out[i][count] = column_get(column, cursor->span.start);
        else if (out[i] != NULL)
            column_unpack(column, cursor->span.start, rows, out[i] + count);
    }
    cursor->span.start += rows;
    return count + rows;
}

static inline void
resume_after(FactCursor *cursor, const Key *last)
{
    if (key_compare(last, &cursor->low) < 0 || key_compare(last, &cursor->high) > 0)
        fail_damaged("a block is out of order");
    cursor->low = *last;
    cursor->resumed = true;
    for (int i = FACT_COLUMNS - 1; i >= 0 && ++cursor->low.part[i] == 0;)
        i--;
    cursor->finished = key_compare(&cursor->low, &cursor->high) > 0;
}

/* Remembers where to go on from, should the graph or the cache change before the next read. */
static inline void
note_progress(FactCursor *cursor, const Change *last_change)
{
    cursor->finished = is_exhausted(cursor);
    if (cursor->finished)
        return;

    Key last =
        last_change ? last_change->key : block_key(cursor->walker.leaf, cursor->span.start - 1);

    resume_after(cursor, &last);
}

static pg_noinline void
note_read(const FactCursor *cursor, const Key *low, const Key *high)
{
    ReadSet *reads = cursor->walker.graph->writing.reads;

    if (reads != NULL)
        read_set_add(reads, cursor->walker.tree, low, high);
}

static pg_noinline MappedScan *
placed_scan(FactCursor *cursor)
{
    Key start = cursor->low;

    if (cursor->placed)
        return cursor->mapped;
    if (cursor->bound < FACT_COLUMNS)
        start.part[cursor->bound] = cursor->range_start;
    mapped_methods->scan_place(cursor->mapped, &start, &cursor->high, &cursor->low);
    cursor->placed = true;
    return cursor->mapped;
}

/*
 * A number is sought under each type that it might have, of which most keys use one. False if
 * there is no telling without a search.
 */
static pg_noinline bool
kind_is_absent(const FactCursor *cursor)
{
    Graph *graph = cursor->walker.graph;
    Fact fact = {.predicate = cursor->high.part[0]};
    ObjectKinds *kinds = recent_object_kinds(&graph->cache->recent, fact.predicate);
    uint64 kind = object_kind(cursor->range_start);

    if (graph->cache->recent.is_torn)
        return false;
    if (kinds->predicate != fact.predicate)
        *kinds = (ObjectKinds){fact.predicate};
    if ((kinds->known & kind) == 0)
    {
        FactCursor all = {.walker = cursor->walker};

        cursor_seek_range(&all, &fact, 1, term_tag_range(term_tag(cursor->range_start)));
        all.seeks_kind = false;
        kinds->absent |= cursor_estimate(&all) == 0 ? kind : 0;
        kinds->known |= kind;
    }
    return (kinds->absent & kind) != 0;
}

static inline bool
is_known_empty(const FactCursor *cursor)
{
    return cursor->seeks_kind && !cursor->placed && kind_is_absent(cursor);
}

/* Reads up to room facts into the columns of out that are not NULL. */
static pg_attribute_always_inline int
read_facts(FactCursor *cursor, uint64 *const *out, int room)
{
    const Change *last_change = NULL;
    int count = 0;

    if (cursor->finished)
        return 0;
    if (unlikely(cursor->mapped != NULL))
        return mapped_methods->scan_read(placed_scan(cursor), out, room);
    if (is_known_empty(cursor))
    {
        if (cursor->is_tracked)
            note_read(cursor, &cursor->low, &cursor->high);
        cursor->finished = true;
        return 0;
    }
    ensure_placed(cursor);

    Key start = cursor->low;

    while (count < room && !is_exhausted(cursor))
    {
        RowSpan place;
        bool at_change = find_change(cursor, &place);

        count = copy_rows(cursor, out, count, room, at_change ? place.start : cursor->span.end);
        if (count == room)
            break;
        if (at_change)
        {
            const Change *change = cursor->change;

            for (int i = 0; i < FACT_COLUMNS && change->weight > 0; i++)
                if (out[i] != NULL)
                    out[i][count] = change->key.part[i];
            count += change->weight > 0;
            last_change = count == room ? change : NULL;
            cursor->span.start = place.end;
            delta_advance(cursor->delta, &cursor->position);
            look_at_change(cursor);
        }
        else if (!cursor->last_leaf)
        {
            CHECK_FOR_INTERRUPTS();
            walker_advance(&cursor->walker);
            enter_leaf(cursor);
        }
    }
    note_progress(cursor, last_change);
    if (unlikely(cursor->is_tracked))
        note_read(cursor, &start, cursor->finished ? &cursor->high : &cursor->low);
    return count;
}

bool
cursor_next(FactCursor *cursor, FactBatch *batch)
{
    int count = read_facts(cursor, cursor->buffers, FACT_BATCH_SIZE);

    *batch = cursor->batch;
    batch->count = count;
    return count > 0;
}

bool
cursor_next_fact(FactCursor *cursor, Fact *fact)
{
    const uint8 *columns = fact_order_columns[cursor->walker.tree];
    uint64 *out[FACT_COLUMNS];

    for (int i = 0; i < FACT_COLUMNS; i++)
        out[i] = &fact->term[columns[i]];
    return read_facts(cursor, out, 1) > 0;
}

int64
cursor_estimate(FactCursor *cursor)
{
    if (cursor->finished)
        return 0;
    if (unlikely(cursor->mapped != NULL))
        return mapped_methods->scan_estimate(placed_scan(cursor));
    if (is_known_empty(cursor))
        return 0;
    ensure_placed(cursor);

    int64 count = cursor->span.end - cursor->span.start;

    if (!cursor->last_leaf)
    {
        Walker end = cursor->walker;

        walker_find(&end, &cursor->high);
        count = end.keys_before + find_key(end.leaf, &cursor->high).end -
                (cursor->walker.keys_before + cursor->span.start);
    }
    if (cursor->change != NULL)
        count += delta_weight(cursor->delta, cursor->position, &cursor->high);
    if (count < 0)
        fail_damaged("more facts are removed than there are");
    return count;
}

int64
cursor_count(FactCursor *cursor)
{
    if (unlikely(cursor->mapped != NULL) && !cursor->finished)
        return mapped_methods->scan_count(placed_scan(cursor));
    if (unlikely(cursor->is_tracked) && !cursor->finished)
        note_read(cursor, &cursor->low, &cursor->high);
    return cursor_estimate(cursor);
}

int64
cursor_size(FactCursor *cursor)
{
    return cursor->mapped != NULL ? cursor_estimate(cursor) : cursor_count(cursor);
}

/* How many unread facts there are up to the packed key that has rank unread ones before it. */
static int64
count_through(const FactCursor *cursor, int64 rank, Key *key)
{
    const Walker *walker = &cursor->walker;

    if (!tree_key_at(walker->graph, walker->tree, walker->keys_before + cursor->span.start + rank,
                     key) ||
        key_compare(key, &cursor->high) > 0)
        return PG_INT64_MAX;
    return rank + 1 + (cursor->change ? delta_weight(cursor->delta, cursor->position, key) : 0);
}

void
cursor_advance(FactCursor *cursor, int64 count)
{
    Key last;
    Key key;
    int64 passed = 0;

    cursor->finished = count >= cursor_count(cursor);
    if (cursor->finished)
        return;

    /* The furthest packed key to pass is at count - 1, give or take the recent changes. */
    int64 slack = cursor->change ? cursor->delta->chunk_count * DELTA_CHUNK_SIZE : 0;

    for (int64 low = Max(count - 1 - slack, 0), high = count - 1 + slack;
         low <= high && cursor->mapped == NULL;)
    {
        int64 middle = (low + high) / 2;
        int64 through = count_through(cursor, middle, &key);

        if (through > count)
            high = middle - 1;
        else
        {
            low = middle + 1;
            last = key;
            passed = through;
        }
    }
    if (passed > 0)
    {
        resume_after(cursor, &last);
        cursor->placed = false;
    }
    for (Fact skipped; passed < count && cursor_next_fact(cursor, &skipped);)
        passed++;
}

static FactCursor *
seek_shared(Graph *graph, FactOrder order, const Fact *key, int bound)
{
    if (unlikely(graph->cursors[order] == NULL))
    {
        MemoryContext caller = MemoryContextSwitchTo(graph->context);

        graph->cursors[order] = cursor_open(graph, order, 0);
        MemoryContextSwitchTo(caller);
    }
    cursor_seek(graph->cursors[order], key, bound);
    return graph->cursors[order];
}

int64
graph_count(Graph *graph, FactOrder order, const Fact *key, int bound)
{
    return cursor_count(seek_shared(graph, order, key, bound));
}

int64
graph_estimate(Graph *graph, FactOrder order, const Fact *key, int bound)
{
    return cursor_estimate(seek_shared(graph, order, key, bound));
}

bool
graph_first(Graph *graph, FactOrder order, const Fact *key, int bound, Fact *found)
{
    return cursor_next_fact(seek_shared(graph, order, key, bound), found);
}

void
graph_assume_none(Graph *graph, FactOrder order, const Fact *key, int bound)
{
    if (!graph_tracks_reads(graph))
        return;

    const FactCursor *cursor = seek_shared(graph, order, key, bound);

    note_read(cursor, &cursor->low, &cursor->high);
}
