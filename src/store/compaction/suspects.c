/* suspects.c: gathers the numbers of terms from the recent changes. */
#include "graticule.h"

#include "store/btree/tree.h"
#include "store/compaction/suspects.h"
#include "store/cursor.h"
#include "store/dictionary/lookup.h"
#include "value/id_set.h"

typedef struct Suspects
{
    ChangeStream stream;
    Graph *graph;
    IdSet *listed;
    uint64 *numbers;
    int64 count;
    int64 capacity;
    int64 next;
} Suspects;

static bool
add_number(Suspects *suspects, uint64 number)
{
    CHECK_FOR_INTERRUPTS();
    if (!id_set_add(suspects->listed, number))
        return false;
    if (suspects->count == suspects->capacity)
    {
        suspects->capacity *= 2;
        suspects->numbers = repalloc_huge(suspects->numbers, suspects->capacity * sizeof(uint64));
    }
    suspects->numbers[suspects->count++] = number;
    return true;
}

static void
add_term(Suspects *suspects, TermId id)
{
    TermId parts[TRIPLE_PARTS];

    if (!term_in_dictionary(id) || !add_number(suspects, term_payload(id)) ||
        term_tag(id) != TAG_TRIPLE ||
        !triple_term_read(term_by_number(suspects->graph, term_payload(id)), parts))
        return;
    check_stack_depth();
    for (int i = 0; i < TRIPLE_PARTS; i++)
        add_term(suspects, parts[i]);
}

static void
add_all_packed(Suspects *suspects)
{
    FactCursor *cursor = cursor_open_tree(suspects->graph, TREE_TERM_HASHES, 0);

    cursor_seek(cursor, &(Fact){0}, 0);
    for (Fact key; cursor_next_fact(cursor, &key);)
        add_number(suspects, term_payload(key.term[1]));
    cursor_close(cursor);
}

static bool
next_suspect(ChangeStream *stream, Change *change)
{
    Suspects *suspects = (Suspects *) stream;

    if (suspects->next == suspects->count)
        return false;
    *change = (Change){{{suspects->numbers[suspects->next++]}}, 1};
    return true;
}

void
suspects_add(Graph *graph, const TermId *others, int64 count)
{
    const GraphCache *cache = graph->cache;
    const Recent *recent = &cache->recent;
    Suspects suspects = {{next_suspect},
                         graph,
                         id_set_create(CurrentMemoryContext),
                         palloc(64 * sizeof(uint64)),
                         .capacity = 64};

    for (int64 i = 0; i < recent->change_count; i++)
        for (int column = 0; recent->changes[i].weight < 0 && column < FACT_COLUMNS; column++)
            add_term(&suspects, recent->changes[i].key.part[column]);
    for (int64 i = 0; i < count; i++)
        add_term(&suspects, others[i]);
    for (uint32 i = 0; i < recent->doubtful_terms; i++)
        add_number(&suspects, cache->base.packed_terms + i);
    if (cache->base.suspects_all_terms)
        add_all_packed(&suspects);
    ids_sort(suspects.numbers, suspects.count);
    tree_merge(graph, TREE_SUSPECTS, &suspects.stream, MERGE_REWRITE);
    id_set_free(suspects.listed);
    pfree(suspects.numbers);
}
