/* check.c: graph_check, which reads every stored byte of a graph and reports what disagrees. */
#include "graticule.h"

#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/tuplestore.h"

#include "store/btree/patch.h"
#include "store/btree/tree.h"
#include "store/cache.h"
#include "store/cursor.h"
#include "store/dictionary/dictionary.h"
#include "store/dictionary/term_pages.h"
#include "store/graph.h"
#include "store/model/labels.h"
#include "store/log/replay.h"

#define MAX_LINES 1000

typedef struct Check
{
    Graph *graph;
    ReturnSetInfo *result;
    int lines;
    int64 blocks; /* that some tree refers to */
    Key last_key; /* of the tree being walked, if has_last_key */
    bool has_last_key;
} Check;

/* Equal for equal sets of facts, in whatever order they are read. */
typedef struct Digest
{
    int64 count;
    uint64 sum;
} Digest;

static const char *const order_names[FACT_ORDERS] = {"SPOX", "PSOX", "POSX", "OPSX", "XSPO"};

static void
report(Check *check, char *line)
{
    if (++check->lines <= MAX_LINES)
    {
        Datum value = CStringGetTextDatum(line);

        tuplestore_putvalues(check->result->setResult, check->result->setDesc, &value,
                             &(bool){false});
    }
    pfree(line);
}

static void
report_fact(Check *check, const Fact *fact, const char *problem)
{
    report(check, psprintf("fact (%llx, %llx, %llx, %llx) %s", (unsigned long long) fact->subject,
                           (unsigned long long) fact->predicate, (unsigned long long) fact->object,
                           (unsigned long long) fact->extra, problem));
}

/* floor is the key that the parent has for the node, which must part it from the keys before. */
static void
check_floor(Check *check, int64 id, const Key *floor, const Key *first)
{
    if (check->has_last_key &&
        (key_compare(floor, first) > 0 || key_compare(floor, &check->last_key) <= 0))
        report(check, psprintf("block %lld does not start where its parent says", (long long) id));
}

static void
check_leaf(Check *check, int64 id, const TreeNode *leaf, const Key *floor)
{
    Key first = block_key(leaf_block(leaf), 0);
    bool ordered = true;

    check->blocks++;
    if (floor != NULL)
        check_floor(check, id, floor, &first);
    for (int row = 0; row < leaf->count; row++)
    {
        Key key = block_key(leaf_block(leaf), row);

        ordered &= !check->has_last_key || key_compare(&check->last_key, &key) < 0;
        check->last_key = key;
        check->has_last_key = true;
    }
    if (!ordered)
        report(check, psprintf("block %lld is out of order", (long long) id));
}

/* The depth is bounded by MAX_TREE_HEIGHT. */
static void
check_node(Check *check, int64 id, int height, int64 count, const Key *floor)
{
    Graph *graph = check->graph;
    TreeNode *node = node_read(tables_get(&graph->tables, TABLE_BLOCKS, id), height, count,
                               CurrentMemoryContext);

    if (height == 0)
        check_leaf(check, id, node, floor);
    else if (floor != NULL)
        check_floor(check, id, floor, &node->firsts[0]);
    check->blocks += height == 0 ? 0 : 1 + node->patch_count;
    for (int i = 0; height > 0 && i < node->count; i++)
    {
        const Child *child = &node->children[i];

        if (height == 1 && child_is_patched(child))
        {
            TreeNode *leaf = patched_leaf(graph, node, i, CurrentMemoryContext);

            check_leaf(check, child->block, leaf, &node->firsts[i]);
            pfree(leaf);
        }
        else
            check_node(check, child->block, height - 1, child_key_count(child), &node->firsts[i]);
    }
    pfree(node);
    cache_trim();
}

static int64
count_rows(Check *check, TableKind kind)
{
    RowScan scan = row_scan_begin(&check->graph->tables, kind, PG_INT64_MIN, PG_INT64_MAX,
                                  ForwardScanDirection);
    int64 count = 0;

    for (Row row; row_scan_next(&scan, &row); count++)
        pfree(row.memory);
    row_scan_end(&scan);
    return count;
}

static void
check_rows(Check *check)
{
    const GraphCache *cache = check->graph->cache;

    for (TreeId tree = 0; tree < TREE_COUNT; tree++)
    {
        const TreeRoot *root = &cache->base.roots[tree];

        check->has_last_key = false;
        if (root->block != 0)
            check_node(check, root->block, root->height, root->count, NULL);
    }
    if (count_rows(check, TABLE_BLOCKS) != check->blocks)
        report(check, pstrdup("table \"blocks\" has rows that no tree refers to"));
    if (cache->base.version == STORE_FORMAT_VERSION &&
        count_rows(check, TABLE_RECENT) != cache->recent.mark_count - (cache->base.row == 0))
        report(check, pstrdup("table \"recent\" has rows from before the last compaction"));
}

static void
digest_add(Digest *digest, const Fact *fact)
{
    uint64 hash = 0;

    for (int i = 0; i < FACT_COLUMNS; i++)
        hash = term_hash(hash + fact->term[i]);
    digest->count++;
    digest->sum += hash;
}

static const char *
property_graph_problem(Graph *graph, const Fact *fact)
{
    bool of_vertex = term_is_vertex(fact->subject);

    if (fact->predicate == TERM_CONSTRAINT)
        return graph_count(graph, ORDER_PSOX, fact, 2) > 1 ? "is one of several" : NULL;
    if (!element_exists(graph, fact->subject))
        return "belongs to an element that does not exist";
    if (fact->extra != TERM_NONE && graph_count(graph, ORDER_XSPO, fact, 1) > 1)
        return "shares its id with another element";
    if (fact->predicate == TERM_LABEL || fact->predicate == TERM_LATER_LABEL)
        return label_fact_problem(graph, fact);
    if (fact->predicate == TERM_SUPPLIED_ID)
        return graph_count(graph, ORDER_SPOX, fact, 2) > 1 ? "is one of several" : NULL;
    if (term_tag(fact->predicate) == TAG_KEY)
        return of_vertex == term_is_vertex_property(fact->extra) ? NULL : "is a malformed property";
    if (term_tag(fact->predicate) != TAG_EDGE_LABEL || !of_vertex || !term_is_edge(fact->extra))
        return "is neither a label, a property nor an edge";
    return vertex_label(graph, fact->object) == TERM_NONE ? "is an edge to no vertex" : NULL;
}

static bool
is_resource(TermId term)
{
    return term_tag(term) == TAG_IRI || term_tag(term) == TAG_BLANK;
}

static void
check_fact(Check *check, const Fact *fact)
{
    Graph *graph = check->graph;
    const char *problem = NULL;

    for (int i = 0; i < FACT_COLUMNS; i++)
        if (term_in_dictionary(fact->term[i]))
            (void) dictionary_peek(graph, fact->term[i]);
    if (graph_model(graph) == MODEL_PROPERTY)
        problem = property_graph_problem(graph, fact);
    else if (!is_resource(fact->subject) || term_tag(fact->predicate) != TAG_IRI ||
             fact->object == TERM_NONE || (fact->extra != TERM_NONE && !is_resource(fact->extra)))
        problem = "is not an RDF quad";
    if (problem != NULL)
        report_fact(check, fact, problem);
}

/* Digests the facts of one order, and apart from that those which ORDER_XSPO must hold. */
static Digest
read_order(Check *check, FactOrder order, Digest *with_extra)
{
    FactCursor *cursor = cursor_open(check->graph, order, WANT_ALL);
    Digest digest = {0};
    FactBatch batch;

    cursor_seek(cursor, &(Fact){0}, 0);

    int64 counted = cursor_count(cursor);

    while (cursor_next(cursor, &batch))
        for (int i = 0; i < batch.count; i++)
        {
            Fact fact = {.term = {batch.column[0][i], batch.column[1][i], batch.column[2][i],
                                  batch.column[3][i]}};

            CHECK_FOR_INTERRUPTS();
            digest_add(&digest, &fact);
            if (order == ORDER_SPOX)
                check_fact(check, &fact);
            if (order == ORDER_SPOX && fact.extra != TERM_NONE)
                digest_add(with_extra, &fact);
        }
    if (counted != digest.count)
        report(check, psprintf("order %s counts %lld facts and holds %lld", order_names[order],
                               (long long) counted, (long long) digest.count));
    return digest;
}

static void
check_orders(Check *check)
{
    Digest with_extra = {0};
    Digest all = read_order(check, ORDER_SPOX, &with_extra);

    for (FactOrder order = ORDER_SPOX + 1; order < FACT_ORDERS; order++)
    {
        Digest digest = read_order(check, order, NULL);
        const Digest *expected = order == ORDER_XSPO ? &with_extra : &all;

        if (digest.count != expected->count || digest.sum != expected->sum)
            report(check, psprintf("orders SPOX and %s hold different facts", order_names[order]));
    }
}

/* A term must be found by its bytes, under its own number. Returns whether there is one. */
static bool
check_term(Check *check, uint64 number, TermEntry term)
{
    CHECK_FOR_INTERRUPTS();
    if (term.tag == TAG_RESERVED)
        return false;
    if (dictionary_find(check->graph, term.tag, term.data, term.length) !=
        term_make(term.tag, number))
        report(check, psprintf("term %llu is not found by its text", (unsigned long long) number));
    return true;
}

static void
check_terms(Check *check)
{
    const GraphCache *cache = check->graph->cache;
    RowScan pages = term_pages_scan(check->graph, 0);
    int64 packed = 0;

    for (Row row; row_scan_next(&pages, &row); pfree(row.memory))
        for (uint64 number = row.id * PAGE_TERMS; number < (row.id + 1) * PAGE_TERMS; number++)
            packed += check_term(check, number, term_pages_get(check->graph, number));
    row_scan_end(&pages);
    if (packed != cache->base.roots[TREE_TERM_HASHES].count)
        report(check, pstrdup("the dictionary and its index hold different terms"));
    for (uint32 i = 0; i < cache->recent.terms.count; i++)
        check_term(check, cache->base.packed_terms + i, cache->recent.terms.entries[i]);
}

SQL_FUNCTION(graph_inconsistencies)
{
    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);

    Graph *graph = graph_open(text_to_cstring(PG_GETARG_TEXT_PP(0)), GRAPH_READ);
    Check check = {.graph = graph, .result = (ReturnSetInfo *) fcinfo->resultinfo};

    /* It has no facts of its own, and opening it has checked its mappings. */
    if (graph_mapped(graph) != NULL)
    {
        graph_close(graph);
        return (Datum) 0;
    }

    /* What counts is the tables, not this backend's memory of them. */
    cache_clear(graph->cache);
    graph->cache->recent.is_torn = true;
    log_replay(graph);

    check_rows(&check);
    check_orders(&check);
    check_terms(&check);
    graph_close(graph);
    return (Datum) 0;
}
