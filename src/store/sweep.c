/* sweep.c: marks the terms of every fact, and removes the rest. Their numbers are not used again.
 */
#include "graticule.h"

#include "store/fold.h"
#include "store/history.h"
#include "store/rdf_terms.h"
#include "store/sweep.h"
#include "store/term_pages.h"
#include "store/tree.h"

#define CHURN_PER_FACT 8
#define LEAST_CHURN (1024 * 1024)

typedef struct PageMarks
{
    uint64 page;
    uint64 used; /* a bit for each term */
    char status;
} PageMarks;

#define SH_PREFIX marks
#define SH_ELEMENT_TYPE PageMarks
#define SH_KEY_TYPE uint64
#define SH_KEY page
#define SH_HASH_KEY(table, page) ((uint32) term_hash(page))
#define SH_EQUAL(table, left, right) ((left) == (right))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* The removal of every key of one of the dictionary's trees whose term is not marked. */
typedef struct UnusedKeys
{
    ChangeStream stream;
    FactCursor *cursor;
    int term_column;
    marks_hash *marks;
} UnusedKeys;

bool
sweep_is_due(const Graph *graph)
{
    const Base *base = &graph->replica->base;

    return base->churn >= (uint64) base->roots[ORDER_SPOX].count * CHURN_PER_FACT + LEAST_CHURN;
}

static uint64
used_terms(marks_hash *marks, uint64 page)
{
    const PageMarks *entry = marks_lookup(marks, page);

    return entry != NULL ? entry->used : 0;
}

static uint64
bit_of(TermId id)
{
    return UINT64CONST(1) << term_payload(id) % PAGE_TERMS;
}

static void
mark(Graph *graph, marks_hash *marks, TermId id)
{
    bool found;
    TermId parts[3];

    if (!term_in_dictionary(id))
        return;

    PageMarks *entry = marks_insert(marks, term_payload(id) / PAGE_TERMS, &found);
    uint64 before = found ? entry->used : 0;

    entry->used = before | bit_of(id);
    if (term_tag(id) != TAG_TRIPLE || entry->used == before)
        return;
    check_stack_depth();
    rdf_triple_parts(graph, id, parts);
    for (int i = 0; i < 3; i++)
        mark(graph, marks, parts[i]);
}

static marks_hash *
mark_used_terms(Graph *graph)
{
    marks_hash *marks = marks_create(CurrentMemoryContext, 256, NULL);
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
        if ((used_terms(keys->marks, term_payload(id) / PAGE_TERMS) & bit_of(id)) != 0)
            continue;
        *change = (Change){key_from_fact(ORDER_SPOX, key.term), -1};
        return true;
    }
    return false;
}

/* The cursor goes on seeing the old tree, since the merge shows its work only when it ends. */
static void
sweep_tree(Graph *graph, marks_hash *marks, TreeId tree, int term_column)
{
    UnusedKeys keys = {{next_unused}, cursor_open_tree(graph, tree, 0), term_column, marks};

    cursor_seek(keys.cursor, &(Fact){0}, 0);
    tree_merge(graph, tree, &keys.stream);
}

void
graph_sweep(Graph *graph)
{
    graph_fold(graph);
    if (graph->replica->base.churn == 0)
        return;

    marks_hash *marks = mark_used_terms(graph);
    RowScan pages = term_pages_scan(graph);

    history_begin_base(graph->replica);
    for (Row row; table_scan_next(&pages, &row); pfree(row.memory))
        term_page_keep(graph, row.id, used_terms(marks, row.id));
    table_scan_end(&pages);
    sweep_tree(graph, marks, TREE_TERM_HASHES, 1);
    sweep_tree(graph, marks, TREE_SPATIAL, 3);
    graph->replica->base.churn = 0;
    history_write_base(graph);
    marks_destroy(marks);
}
