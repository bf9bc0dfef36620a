/*
 * screen.c: keeps the facts of old holes in deltas, until the next base.
 *
 * The number of a term that is not packed lasts for one call only, so a hash stands for it here.
 */
#include "graticule.h"

#include "store/log/change_row.h"
#include "store/write/read_set.h"
#include "store/spatial/spatial_key.h"
#include "store/write/screen.h"

/* A transaction is long once so many that began after it have ended. */
#define LONG_TRANSACTION 64

/* About 100 MB. */
#define MOST_CHANGES 400000

#define FIRST_HASHED (UNKNOWN_TERM - PG_UINT32_MAX)

typedef struct Screen
{
    Delta deltas[FACT_ORDERS];
    int64 change_count;
    bool has_geometry;
    bool hides_changes;
} Screen;

/* The bytes of a triple term hold numbers, so all of those count as one. */
static uint64
hashed_number(TermEntry term)
{
    return FIRST_HASHED +
           (term.tag == TAG_TRIPLE ? 0 : term_probe(term.tag, term.data, term.length).hash);
}

static void
add_changes(Screen *screen, Graph *graph, ByteReader bytes)
{
    ChangeReader reader = change_reader_begin(graph, bytes, false);

    for (uint32 i = 0; i < reader.term_count; i++)
    {
        if (reader.numbers[i] < graph->cache->base.packed_terms)
            continue;
        reader.numbers[i] = hashed_number(reader.terms[i]);
        screen->has_geometry |= spatial_takes_term(&reader.terms[i]);
    }
    for (Change change; change_reader_next(&reader, &change); screen->change_count++)
        for (FactOrder order = 0; order < FACT_ORDERS; order++)
            if (order_holds(order, change.key.part))
                delta_apply(&screen->deltas[order],
                            &(Change){key_from_fact(order, change.key.part), 1},
                            graph->cache->recent_context);
    change_reader_end(&reader);
}

static void
add_hole(Screen *screen, Graph *graph, Hole *hole)
{
    RowScan scan =
        row_scan_all(&graph->tables, Max(hole->first, hole->screened + 1), ForwardScanDirection);

    for (RowOrigin origin; screen->change_count < MOST_CHANGES && row_scan_step(&scan, &origin) &&
                           origin.id <= hole->last && origin.writer == hole->writer;)
    {
        Row row = row_read(&scan);
        EntryHead head = entry_read_head(&row.bytes);

        screen->hides_changes |= (head.flags & ENTRY_HIDES_CHANGES) != 0;
        if (head.kind == ENTRY_CHANGES)
            add_changes(screen, graph, row.bytes);
        pfree(row.memory);
        hole->screened = origin.id;
    }
    row_scan_end(&scan);
}

static void
add_old_holes(Graph *graph)
{
    Recent *recent = &graph->cache->recent;

    for (int i = 0; i < recent->holes.count; i++)
    {
        Hole *hole = &recent->holes.items[i];

        if (!TransactionIdIsValid(hole->writer) || hole->screened == hole->last ||
            (int32) (graph->tables.age.xmax - hole->writer) < LONG_TRANSACTION)
            continue;
        if (recent->screen == NULL)
            recent->screen = MemoryContextAllocZero(graph->cache->recent_context, sizeof(Screen));
        if (recent->screen->change_count < MOST_CHANGES)
            add_hole(recent->screen, graph, hole);
    }
}

static bool
is_unpacked(const Graph *graph, uint64 id)
{
    return term_in_dictionary(id) && term_payload(id) >= graph->cache->base.packed_terms;
}

/* Hashes are in no order, so from the first column in which the ends differ, it takes in more. */
static bool
misses_range(void *context, TreeId tree, const Key *read_low, const Key *read_high)
{
    Graph *graph = context;
    const Recent *recent = &graph->cache->recent;
    Key low = {{0}};
    Key high = {{PG_UINT64_MAX, PG_UINT64_MAX, PG_UINT64_MAX, PG_UINT64_MAX}};

    if (tree >= FACT_ORDERS)
        return !recent->screen->has_geometry;
    for (int i = 0; i < FACT_COLUMNS && (i == 0 || low.part[i - 1] == high.part[i - 1]); i++)
    {
        uint64 first = read_low->part[i];
        uint64 last = read_high->part[i];
        uint64 position = term_payload(first) - graph->cache->base.packed_terms;

        low.part[i] = is_unpacked(graph, first) ? term_make(term_tag(first), FIRST_HASHED) : first;
        high.part[i] = is_unpacked(graph, last) ? term_make(term_tag(last), UNKNOWN_TERM) : last;
        if (first == last && is_unpacked(graph, first) && position < recent->terms.count)
            low.part[i] = high.part[i] =
                term_make(term_tag(first), hashed_number(recent->terms.entries[position]));
    }

    const Delta *delta = &recent->screen->deltas[tree];
    const Change *next = delta_at(delta, delta_seek(delta, &low));

    return next == NULL || key_compare(&next->key, &high) > 0;
}

bool
screen_clears(Graph *graph)
{
    add_old_holes(graph);

    const Screen *screen = graph->cache->recent.screen;

    return screen != NULL && !screen->hides_changes &&
           read_set_all(graph->writing.reads, misses_range, graph);
}
