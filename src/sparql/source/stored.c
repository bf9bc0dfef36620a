/* stored.c: the quads of an RDF graph as a source of triples, cut down to a dataset. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/source/sources.h"

typedef struct StoredSource
{
    Source base;
    Graph *graph;
    const Dataset *dataset;
    bool has_named_quads;
    FactCursor *graph_cursor;
} StoredSource;

/* How to read a pattern: an order, how much of it a seek can use, and what is left to test. */
typedef struct Access
{
    FactOrder order;
    int bound;
    int tested; /* a set of columns */
} Access;

typedef struct StoredScan
{
    SourceScan base;
    StoredSource *source;
    ScanOptions options;
    MemoryContext context;

    /* By order, and by whether the facts need sifting, which reads every column. */
    FactCursor *cursors[FACT_ORDERS][2];

    FactCursor *cursor; /* NULL when nothing can match */
    bool sifts;
    int tested;
    Fact pattern;
    TermRange objects;
    Fact previous;
    TermId (*kept)[FACT_BATCH_SIZE];
} StoredScan;

#define S WANT_SUBJECT
#define P WANT_PREDICATE
#define O WANT_OBJECT

/* By which of subject, predicate and object are given. */
static const Access triple_access[8] = {
    [0] = {ORDER_SPOX, 0, 0},     [S] = {ORDER_SPOX, 1, 0},         [P] = {ORDER_PSOX, 1, 0},
    [S | P] = {ORDER_PSOX, 2, 0}, [O] = {ORDER_OPSX, 1, 0},         [S | O] = {ORDER_SPOX, 1, O},
    [P | O] = {ORDER_POSX, 2, 0}, [S | P | O] = {ORDER_PSOX, 3, 0},
};

/* The same within one named graph. */
static const Access graph_access[8] = {
    [0] = {ORDER_XSPO, 1, 0},         [S] = {ORDER_XSPO, 2, 0},
    [P] = {ORDER_XSPO, 1, P},         [S | P] = {ORDER_XSPO, 3, 0},
    [O] = {ORDER_XSPO, 1, O},         [S | O] = {ORDER_XSPO, 2, O},
    [P | O] = {ORDER_XSPO, 1, P | O}, [S | P | O] = {ORDER_XSPO, 4, 0},
};

static int64
access_size(const StoredScan *scan, Access access)
{
    return graph_estimate(scan->source->graph, access.order, &scan->pattern, access.bound);
}

static Access
choose_access(const StoredScan *scan, bool ranged)
{
    const Fact *pattern = &scan->pattern;
    int given =
        (pattern->subject ? S : 0) | (pattern->predicate ? P : 0) | (pattern->object ? O : 0);
    Access access = triple_access[given];

    if (!(given & (S | O)) && (ranged || scan->options.lead == FACT_OBJECT))
        access.order = given ? ORDER_POSX : ORDER_OPSX;
    if (pattern->extra == TERM_NONE)
        return given == 0 && scan->options.extra == EXTRA_GRAPH ? (Access){ORDER_XSPO, 0, 0}
                                                                : access;

    Access within = graph_access[given];

    if (given == 0 || (given & S) || access_size(scan, within) < access_size(scan, access))
        return within;
    access.tested |= WANT_EXTRA;
    return access;
}

/* Whether an access can meet facts of graphs that the scan does not read. */
static bool
meets_other_graphs(const StoredScan *scan, Access access)
{
    const Dataset *dataset = scan->source->dataset;

    if (scan->pattern.extra != TERM_NONE)
        return false;
    if (scan->options.extra == EXTRA_GRAPH)
        return access.order != ORDER_XSPO || !dataset->all_named;
    return scan->source->has_named_quads;
}

static bool
names_contain(GraphNames graphs, TermId name)
{
    return ids_contain(graphs.names, graphs.count, name);
}

static bool
reads_nothing(const StoredScan *scan)
{
    const StoredSource *source = scan->source;

    if (source->has_named_quads)
        return scan->options.extra != EXTRA_GRAPH && source->dataset->merged.count == 0;
    return scan->options.extra == EXTRA_GRAPH || !names_contain(source->dataset->merged, TERM_NONE);
}

static FactCursor *
cursor_for(StoredScan *scan, FactOrder order)
{
    FactCursor **cursor = &scan->cursors[order][scan->sifts];

    if (*cursor != NULL)
        return *cursor;

    MemoryContext outer = MemoryContextSwitchTo(scan->context);

    query_tick();
    *cursor = cursor_open(scan->source->graph, order,
                          scan->options.wanted | (scan->sifts ? WANT_ALL : 0));
    if (scan->sifts && scan->kept == NULL)
        scan->kept = palloc(FACT_COLUMNS * sizeof(*scan->kept));
    MemoryContextSwitchTo(outer);
    return *cursor;
}

static void
stored_seek(SourceScan *base, const Fact *pattern, const TermRange *objects)
{
    StoredScan *scan = (StoredScan *) base;
    const GraphNames *merged = &scan->source->dataset->merged;

    scan->cursor = NULL;
    if (reads_nothing(scan))
        return;
    scan->pattern = *pattern;
    if (scan->options.extra != EXTRA_GRAPH)
        scan->pattern.extra = merged->count == 1 ? merged->names[0] : TERM_NONE;

    Access access = choose_access(scan, objects != NULL);
    bool seeks_range = objects != NULL && access.bound < FACT_COLUMNS &&
                       fact_order_columns[access.order][access.bound] == FACT_OBJECT;

    scan->tested = access.tested;
    scan->objects = objects != NULL ? *objects : (TermRange){TERM_NONE, TERM_MAX};
    scan->previous.subject = TERM_NONE;
    scan->sifts =
        access.tested != 0 || (objects != NULL && !seeks_range) || meets_other_graphs(scan, access);
    scan->cursor = cursor_for(scan, access.order);
    if (seeks_range)
        cursor_seek_range(scan->cursor, &scan->pattern, access.bound, *objects);
    else
        cursor_seek(scan->cursor, &scan->pattern, access.bound);
}

static bool
passes(StoredScan *scan, const Fact *fact)
{
    const Dataset *dataset = scan->source->dataset;

    for (int column = 0; column < FACT_COLUMNS; column++)
        if ((scan->tested & 1 << column) && fact->term[column] != scan->pattern.term[column])
            return false;
    if (fact->object < scan->objects.first || fact->object > scan->objects.last)
        return false;
    if (scan->options.extra == EXTRA_GRAPH)
        return dataset->all_named ? fact->extra != TERM_NONE
                                  : names_contain(dataset->named, fact->extra);
    if (!dataset->merges_all && !names_contain(dataset->merged, fact->extra))
        return false;

    /* The graph comes last in the order, so a triple's copies in merged graphs are neighbours. */
    bool repeats = memcmp(fact, &scan->previous, 3 * sizeof(TermId)) == 0;

    scan->previous = *fact;
    return !repeats;
}

static bool
stored_next(SourceScan *base, FactBatch *batch)
{
    StoredScan *scan = (StoredScan *) base;

    if (scan->cursor == NULL)
        return false;
    if (!scan->sifts)
        return cursor_next(scan->cursor, batch);
    while (cursor_next(scan->cursor, batch))
    {
        int kept = 0;

        query_tick();
        for (int i = 0; i < batch->count; i++)
        {
            Fact fact;

            for (int column = 0; column < FACT_COLUMNS; column++)
                scan->kept[column][kept] = fact.term[column] = batch->column[column][i];
            kept += passes(scan, &fact);
        }
        batch->count = kept;
        for (int column = 0; column < FACT_COLUMNS; column++)
            batch->column[column] = scan->kept[column];
        if (kept > 0)
            return true;
    }
    return false;
}

static int64
stored_estimate(SourceScan *base, bool *exact)
{
    StoredScan *scan = (StoredScan *) base;
    int64 count = scan->cursor == NULL ? 0 : cursor_count(scan->cursor);

    *exact = count == 0 || !scan->sifts;
    return count;
}

static SourceScan *
stored_open(Source *source, ScanOptions options)
{
    StoredScan *scan = palloc(sizeof(StoredScan));

    *scan = (StoredScan){.base = {stored_seek, stored_next, stored_estimate},
                         .source = (StoredSource *) source,
                         .options = options,
                         .context = CurrentMemoryContext};
    return &scan->base;
}

static TermId
stored_graph_from(Source *base, TermId from)
{
    StoredSource *source = (StoredSource *) base;
    const GraphNames *named = &source->dataset->named;
    Fact fact = {0};

    if (!source->dataset->all_named)
    {
        int64 place = ids_lower_bound(named->names, named->count, from);

        return place < named->count ? named->names[place] : TERM_NONE;
    }
    if (!source->has_named_quads)
        return TERM_NONE;
    cursor_seek_range(source->graph_cursor, &fact, 0, (TermRange){from, TERM_MAX});
    return cursor_next_fact(source->graph_cursor, &fact) ? fact.extra : TERM_NONE;
}

Source *
stored_source_create(Graph *graph, const Dataset *dataset)
{
    StoredSource *source = palloc(sizeof(StoredSource));
    Fact any = {0};

    *source = (StoredSource){
        .base = {stored_open, stored_graph_from, .reads_sparingly = graph_tracks_reads(graph)},
        .graph = graph,
        .dataset = dataset,
        .has_named_quads =
            graph_tracks_reads(graph) || graph_count(graph, ORDER_XSPO, &any, 0) > 0};
    if (source->has_named_quads)
        source->graph_cursor = cursor_open(graph, ORDER_XSPO, WANT_EXTRA);
    return &source->base;
}
