/* sweep.c: marks the terms of every fact, and removes the rest. Their numbers are not used again.
 */
#include "graticule.h"

#include "store/btree/tree.h"
#include "store/cursor.h"
#include "store/dictionary/sweep.h"
#include "store/dictionary/term_pages.h"
#include "store/log/compaction.h"
#include "store/log/history.h"
#include "store/model/rdf_terms.h"
#include "value/id_set.h"

#define CHURN_PER_FACT 8
#define LEAST_CHURN (1024 * 1024)

StaticAssertDecl(PAGE_TERMS == ID_WORD_BITS, "a word of the marks stands for a page of terms");

/* The removal of every key of one of the dictionary's trees whose term is not marked. */
typedef struct UnusedKeys
{
    ChangeStream stream;
    FactCursor *cursor;
    int term_column;
    IdSet *marks;
} UnusedKeys;

bool
sweep_is_due(const Graph *graph)
{
    const Base *base = &graph->cache->base;

    return base->churn >= (uint64) base->roots[ORDER_SPOX].count * CHURN_PER_FACT + LEAST_CHURN;
}

static void
mark(Graph *graph, IdSet *marks, TermId id)
{
    TermId parts[3];

    if (!term_in_dictionary(id) || !id_set_add(marks, term_payload(id)) ||
        term_tag(id) != TAG_TRIPLE)
        return;
    check_stack_depth();
    rdf_triple_parts(graph, id, parts);
    for (int i = 0; i < 3; i++)
        mark(graph, marks, parts[i]);
}

static IdSet *
mark_used_terms(Graph *graph)
{
    IdSet *marks = id_set_create(CurrentMemoryContext);
    FactCursor *cursor = cursor_open(graph, ORDER_POSX, WANT_ALL);
    FactBatch batch;

    cursor_seek(cursor, &(Fact){0}, 0);
    while (cursor_next(cursor, &batch))
        for (int column = 0; column < FACT_COLUMNS; column++)
            for (int i = 0; i < batch.count; i++)
                if (i == 0 || batch.column[column][i] != batch.column[column][i - 1])
                    mark(graph, marks, batch.column[column][i]);
    return marks;
}

static bool
next_unused(ChangeStream *stream, Change *change)
{
    UnusedKeys *keys = (UnusedKeys *) stream;
    Fact key;

    while (cursor_next_fact(keys->cursor, &key))
    {
        TermId id = key.term[keys->term_column];

        CHECK_FOR_INTERRUPTS();
        if (id_set_contains(keys->marks, term_payload(id)))
            continue;
        *change = (Change){key_from_fact(ORDER_SPOX, key.term), -1};
        return true;
    }
    return false;
}

/* The cursor goes on seeing the old tree, since the merge shows its work only when it ends. */
static void
sweep_tree(Graph *graph, IdSet *marks, TreeId tree, int term_column)
{
    UnusedKeys keys = {{next_unused}, cursor_open_tree(graph, tree, 0), term_column, marks};

    cursor_seek(keys.cursor, &(Fact){0}, 0);
    tree_merge(graph, tree, &keys.stream);
}

void
graph_sweep(Graph *graph)
{
    graph_compact(graph);
    if (graph->cache->base.churn == 0)
        return;

    IdSet *marks = mark_used_terms(graph);
    RowScan pages = term_pages_scan(graph);

    history_begin_base(graph->cache);
    for (Row row; row_scan_next(&pages, &row); pfree(row.memory))
        term_page_keep(graph, row.id, id_set_word(marks, row.id));
    row_scan_end(&pages);
    sweep_tree(graph, marks, TREE_TERM_HASHES, 1);
    sweep_tree(graph, marks, TREE_SPATIAL, 3);
    graph->cache->base.churn = 0;
    history_write_base(graph);
    id_set_free(marks);
}
