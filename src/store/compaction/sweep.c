/*
 * sweep.c: looks for a fact that holds each suspect term, and removes the terms that have none.
 * Their numbers are not used again.
 */
#include "graticule.h"

#include "utils/memutils.h"

#include "store/compaction/compaction.h"
#include "store/compaction/prefix_sweep.h"
#include "store/compaction/sweep.h"
#include "store/cursor.h"
#include "store/dictionary/lookup.h"
#include "store/dictionary/term_pages.h"
#include "store/load/key_sort.h"
#include "store/log/base_row.h"
#include "store/spatial/spatial_key.h"
#include "value/id_set.h"

/* The keys of so many terms are taken out of the dictionary's trees at a time. */
#define BATCH_TERMS (256 * 1024)

/* The tags under which a property graph holds the numbers of strings, the likeliest first. */
static const TermTag string_tags[] = {TAG_STRING,        TAG_KEY,          TAG_EDGE_LABEL,
                                      TAG_VERTEX_LABEL,  TAG_NAMED_VERTEX, TAG_NAMED_EDGE,
                                      TAG_NAMED_PROPERTY};

/* One for each column. */
static const FactOrder leading_orders[] = {ORDER_OPSX, ORDER_SPOX, ORDER_PSOX, ORDER_XSPO};

typedef struct Sweep
{
    Graph *graph;
    IdSet *nested; /* the numbers of the terms inside triple terms; NULL until needed */
    KeyArray hashes;
    KeyArray boxes;
    int64 page;
    uint64 unused; /* a bit for each term of that page */
    bool freed_iris;
} Sweep;

static bool
is_in_a_fact(Graph *graph, TermId id)
{
    Fact found;

    for (size_t i = 0; i < lengthof(leading_orders); i++)
        if (graph_first(graph, leading_orders[i], &(Fact){{id, id, id, id}}, 1, &found))
            return true;
    return false;
}

static void
mark_parts(Sweep *sweep, TermId triple)
{
    TermId parts[TRIPLE_PARTS];

    check_stack_depth();
    if (!triple_term_read(term_by_number(sweep->graph, term_payload(triple)), parts))
        return;
    for (int i = 0; i < TRIPLE_PARTS; i++)
        if (term_in_dictionary(parts[i]) && id_set_add(sweep->nested, term_payload(parts[i])) &&
            term_tag(parts[i]) == TAG_TRIPLE)
            mark_parts(sweep, parts[i]);
}

/* No order leads to a triple term from its parts, so all are read once. They are only objects. */
static bool
is_nested(Sweep *sweep, uint64 number)
{
    if (sweep->nested == NULL)
    {
        FactCursor *cursor = cursor_open(sweep->graph, ORDER_OPSX, 0);

        sweep->nested = id_set_create(CurrentMemoryContext);
        cursor_seek_range(cursor, &(Fact){0}, 0, term_tag_range(TAG_TRIPLE));
        for (Fact fact; cursor_next_fact(cursor, &fact); cursor_skip_to(cursor, fact.object + 1))
        {
            CHECK_FOR_INTERRUPTS();
            mark_parts(sweep, fact.object);
        }
    }
    return id_set_contains(sweep->nested, number);
}

static bool
is_used(Sweep *sweep, TermTag tag, uint64 number)
{
    Graph *graph = sweep->graph;
    TermId id = term_make(tag, number);

    if (tag != TAG_STRING || graph_model(graph) != MODEL_PROPERTY)
        return is_in_a_fact(graph, id) || is_nested(sweep, number);
    for (size_t i = 0; i < lengthof(string_tags); i++)
        if (is_in_a_fact(graph, term_retag(id, string_tags[i])))
            return true;
    return false;
}

static void
remove_keys(Graph *graph, TreeId tree, KeyArray *keys, MergeMode mode)
{
    keys_sort(keys);
    tree_merge_keys(graph, tree, keys->keys, keys->count, -1, mode);
    keys->count = 0;
}

static void
finish_batch(Sweep *sweep)
{
    remove_keys(sweep->graph, TREE_TERM_HASHES, &sweep->hashes, MERGE_PATCH);

    /* A box tells where a deleted geometry was, so it must not linger in a patch. */
    remove_keys(sweep->graph, TREE_SPATIAL, &sweep->boxes, MERGE_REWRITE);
    sweep->graph->version++;
    cache_generation++;
}

static void
finish_page(Sweep *sweep)
{
    if (sweep->unused != 0)
        term_page_remove(sweep->graph, sweep->page, sweep->unused);
    sweep->unused = 0;
    if (sweep->hashes.count >= BATCH_TERMS)
        finish_batch(sweep);
}

static void
check_suspect(Sweep *sweep, uint64 number)
{
    if (sweep->page != (int64) (number / PAGE_TERMS))
        finish_page(sweep);
    sweep->page = (int64) (number / PAGE_TERMS);

    TermTag tag = term_by_number(sweep->graph, number).tag;
    uint64 bit = UINT64CONST(1) << number % PAGE_TERMS;

    if (tag == TAG_RESERVED || (sweep->unused & bit) != 0 || is_used(sweep, tag, number))
        return;

    TermEntry term = term_by_number(sweep->graph, number);

    sweep->hashes.keys[sweep->hashes.count++] =
        (Key){{term_probe(tag, term.data, term.length).hash, number}};
    sweep->boxes.count += spatial_key(&term, number, &sweep->boxes.keys[sweep->boxes.count]);
    sweep->unused |= bit;
    sweep->freed_iris |= tag != TAG_STRING && tag != TAG_BLANK;
}

static KeyArray
room_for_keys(int64 count)
{
    Key *memory = palloc(2 * count * sizeof(Key));

    return (KeyArray){memory, memory + count};
}

static void
check_suspects(Sweep *sweep)
{
    FactCursor *cursor = cursor_open_tree(sweep->graph, TREE_SUSPECTS, 0);

    cursor_seek(cursor, &(Fact){0}, 0);
    for (Fact key; cursor_next_fact(cursor, &key);)
    {
        CHECK_FOR_INTERRUPTS();
        check_suspect(sweep, key.term[0]);
    }
    finish_page(sweep);
    finish_batch(sweep);
}

void
graph_sweep(Graph *graph)
{
    const Base *base = &graph->cache->base;
    int64 room = Min(base->roots[TREE_SUSPECTS].count, BATCH_TERMS) + PAGE_TERMS;

    if (base->roots[TREE_SUSPECTS].count == 0)
        return;

    MemoryContext memory =
        AllocSetContextCreate(graph->context, "graph sweep", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(memory);
    Sweep sweep = {graph, .hashes = room_for_keys(room), .boxes = room_for_keys(room)};

    base_begin(graph->cache);
    check_suspects(&sweep);
    tree_delete(graph, TREE_SUSPECTS);
    tables_advance(&graph->tables);
    if (sweep.freed_iris)
        prefixes_sweep(graph);
    compaction_store_base(graph, 0);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
}
