/* term_batch.c: finds a batch's terms among the recent ones, then in the tree, then in pages. */
#include "graticule.h"

#include "store/btree/tree.h"
#include "store/cache.h"
#include "store/dictionary/term_batch.h"
#include "store/dictionary/term_pages.h"
#include "store/load/key_sort.h"
#include "store/compaction/compaction.h"

/* A smaller dictionary stays in the processor's caches. */
#define LEAST_PACKED_TERMS 100000

#define LONGEST_TERM 256
#define PREFETCH_DISTANCE 32

/* The columns of a key that stands for a term still to be found. */
#define SOUGHT 0   /* its hash, and later the number of the packed term that has that hash */
#define POSITION 1 /* among the local terms */

typedef struct PendingTerms
{
    Graph *graph;
    const TermTable *terms;
    uint32 *hashes;
    TermId *ids; /* TERM_NONE until found */
    KeyArray sought;
} PendingTerms;

bool
term_batch_may_start(const Graph *graph)
{
    return graph->local_terms.count == 0 && graph->cache->base.packed_terms >= LEAST_PACKED_TERMS;
}

TermId
term_batch_put(Graph *graph, TermTag tag, const char *data, Size length)
{
    if (length > LONGEST_TERM || graph->local_terms.count == TERM_BATCH_SIZE)
        return dictionary_add(graph, tag, data, length);

    TermProbe probe = term_probe(tag, data, length);
    int64 position = term_table_find(&graph->local_terms, &probe);

    if (position < 0)
        position = term_table_add(&graph->local_terms, &probe);
    return term_make(tag, LOCAL_TERM_FLAG | position);
}

static TermProbe
probe_at(const PendingTerms *batch, uint32 position)
{
    return (TermProbe){batch->terms->entries[position], batch->hashes[position]};
}

static void
find_recent(PendingTerms *batch)
{
    const GraphCache *cache = batch->graph->cache;

    for (uint32 i = 0; i < batch->terms->count; i++)
    {
        TermProbe probe = probe_at(batch, i);

        if (i + PREFETCH_DISTANCE < batch->terms->count)
            term_table_prefetch(&cache->recent.terms, batch->hashes[i + PREFETCH_DISTANCE]);

        int64 found = term_table_find(&cache->recent.terms, &probe);

        if (found >= 0)
            batch->ids[i] = term_make(probe.entry.tag, cache->base.packed_terms + found);
        else
            batch->sought.keys[batch->sought.count++] = (Key){{probe.hash, i}};
    }
}

/* Keeps the keys whose hash one packed term has. The few that several may have are found singly. */
static void
find_hashes(PendingTerms *batch)
{
    Walker walker = {.graph = batch->graph, .tree = TREE_TERM_HASHES};
    KeyArray *sought = &batch->sought;
    int64 kept = 0;

    keys_sort_by(sought, SOUGHT);
    for (int64 i = 0; i < sought->count; i++)
    {
        Key hash = {{sought->keys[i].part[SOUGHT]}};
        uint64 position = sought->keys[i].part[POSITION];
        const TermEntry *term = &batch->terms->entries[position];

        CHECK_FOR_INTERRUPTS();
        cache_trim();
        walker_find(&walker, &hash);
        if (walker.leaf == NULL)
            break;

        RowSpan span = block_find(walker.leaf, &hash, &hash, 0);

        if (span.end - span.start > 1 || (walker.next && walker.next->part[0] == hash.part[0]))
            batch->ids[position] =
                dictionary_find(batch->graph, term->tag, term->data, term->length);
        else if (span.end > span.start)
            sought->keys[kept++] =
                (Key){{term_payload(column_get(&walker.leaf->column[1], span.start)), position}};
    }
    sought->count = kept;
}

static void
confirm_in_pages(PendingTerms *batch)
{
    keys_sort_by(&batch->sought, SOUGHT);
    for (int64 i = 0; i < batch->sought.count; i++)
    {
        const uint64 *key = batch->sought.keys[i].part;

        CHECK_FOR_INTERRUPTS();
        cache_trim();

        TermEntry packed = term_pages_get(batch->graph, key[SOUGHT]);

        if (term_entry_equal(&packed, &batch->terms->entries[key[POSITION]]))
            batch->ids[key[POSITION]] = term_make(packed.tag, key[SOUGHT]);
    }
}

/* In the order of the document, in which neighbours share their starts and their facts. */
static void
add_missing(PendingTerms *batch)
{
    GraphCache *cache = batch->graph->cache;

    graph_require_write(batch->graph);
    for (uint32 i = 0; i < batch->terms->count; i++)
    {
        if (batch->ids[i] != TERM_NONE)
            continue;

        TermProbe probe = probe_at(batch, i);
        int64 position = term_table_add(&cache->recent.terms, &probe);

        batch->ids[i] = term_make(probe.entry.tag, cache->base.packed_terms + position);
        batch->graph->version++;
    }
    compact_if_full(batch->graph);
}

void
term_batch_resolve(Graph *graph, Fact *facts, int count)
{
    const TermTable *terms = &graph->local_terms;
    Key *keys = palloc(2 * sizeof(Key) * terms->count);
    PendingTerms batch = {graph,
                          terms,
                          palloc(terms->count * sizeof(uint32)),
                          palloc0(terms->count * sizeof(TermId)),
                          {keys, keys + terms->count}};

    for (uint32 i = 0; i < terms->index.size; i++)
        if (terms->index.slots[i].number != 0)
            batch.hashes[terms->index.slots[i].number - 1] = terms->index.slots[i].hash;
    find_recent(&batch);
    find_hashes(&batch);
    confirm_in_pages(&batch);
    add_missing(&batch);

    for (int i = 0; i < count; i++)
        for (TermId *id = facts[i].term; id < facts[i].term + FACT_COLUMNS; id++)
            if (term_is_local(*id))
                *id = batch.ids[term_payload(*id) & ~LOCAL_TERM_FLAG];
    pfree(keys);
    pfree(batch.hashes);
    pfree(batch.ids);
}
