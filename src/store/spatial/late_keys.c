/* late_keys.c: looks through the dictionary for literals that belong in the spatial tree. */
#include "graticule.h"

#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "store/cursor.h"
#include "store/dictionary/term_pages.h"
#include "store/spatial/late_keys.h"
#include "store/spatial/spatial_key.h"
#include "value/id_set.h"

static IdSet *
indexed_terms(Graph *graph)
{
    IdSet *numbers = id_set_create(CurrentMemoryContext);
    FactCursor *cursor = cursor_open_tree(graph, TREE_SPATIAL, WANT_ESTIMATES);

    cursor_seek(cursor, &(Fact){0}, 0);
    for (Fact key; cursor_next_fact(cursor, &key);)
    {
        CHECK_FOR_INTERRUPTS();
        id_set_add(numbers, term_payload(key.term[3]));
    }
    return numbers;
}

static Key *
missing_keys(Graph *graph, int64 *count)
{
    IdSet *indexed = indexed_terms(graph);
    RowScan pages = term_pages_scan(graph, 0);
    int64 capacity = 0;
    Key *keys = array_grow(NULL, &capacity, 1, sizeof(Key));

    for (Row row; row_scan_next(&pages, &row); pfree(row.memory))
        for (uint64 left = (term_page_tagged(graph, row.id, TAG_GEOMETRY_LITERAL) |
                            term_page_tagged(graph, row.id, TAG_LITERAL)) &
                           ~id_set_word(indexed, row.id);
             left != 0; left &= left - 1)
        {
            uint64 number = row.id * PAGE_TERMS + pg_rightmost_one_pos64(left);
            TermEntry term = term_pages_get(graph, number);

            CHECK_FOR_INTERRUPTS();
            keys = array_grow(keys, &capacity, *count + 1, sizeof(Key));
            *count += spatial_key(&term, number, &keys[*count]);
        }
    row_scan_end(&pages);
    id_set_free(indexed);
    return keys;
}

void
late_keys_find(Graph *graph)
{
    GraphCache *cache = graph->cache;
    Recent *recent = &cache->recent;

    if (!base_may_lack_keys(&cache->base))
        return;
    if (recent->late_keys == NULL)
    {
        int64 count = 0;
        Key *keys = missing_keys(graph, &count);

        recent->late_keys =
            memcpy(MemoryContextAllocHuge(cache->recent_context, count * sizeof(Key)), keys,
                   count * sizeof(Key));
        recent->late_count = count;
        pfree(keys);
    }
    for (; recent->late_applied < recent->late_count; recent->late_applied++)
    {
        CHECK_FOR_INTERRUPTS();
        delta_apply(&recent->deltas[TREE_SPATIAL],
                    &(Change){recent->late_keys[recent->late_applied], 1}, cache->recent_context);
    }
}
