/* viewed.c: the triples of a property graph, which are all in the default graph. */
#include "graticule.h"

#include "formats/rdf/property_view.h"
#include "sparql/source/sources.h"

typedef struct ViewedSource
{
    Source base;
    Graph *graph;
    const Dataset *dataset;
} ViewedSource;

typedef struct ViewedScan
{
    SourceScan base;
    ViewScan *view;
    bool selects; /* otherwise the view is never sought, and stays empty */
} ViewedScan;

static void
viewed_seek(SourceScan *scan, const Fact *pattern, const TermRange *objects)
{
    ViewedScan *viewed = (ViewedScan *) scan;

    if (viewed->selects)
        view_scan_seek(viewed->view, pattern, objects);
}

static bool
viewed_next(SourceScan *scan, FactBatch *batch)
{
    return view_scan_next(((ViewedScan *) scan)->view, batch);
}

static int64
viewed_estimate(SourceScan *scan, bool *exact)
{
    int64 count = view_scan_estimate(((ViewedScan *) scan)->view);

    *exact = count == 0;
    return count;
}

static SourceScan *
viewed_open(Source *source, ScanOptions options)
{
    const ViewedSource *viewed = (ViewedSource *) source;
    const GraphNames *merged = &viewed->dataset->merged;
    ViewedScan *scan = palloc(sizeof(ViewedScan));

    *scan = (ViewedScan){
        .base = {.seek = viewed_seek, .next = viewed_next, .estimate = viewed_estimate},
        .view = view_scan_open(viewed->graph, options.wanted, options.lead == FACT_OBJECT,
                               options.extra == EXTRA_EDGE),
        .selects =
            options.extra != EXTRA_GRAPH && ids_contain(merged->names, merged->count, TERM_NONE),
    };
    return &scan->base;
}

static TermId
viewed_graph_from(Source *source, TermId from)
{
    return TERM_NONE;
}

Source *
viewed_source_create(Graph *graph, const Dataset *dataset)
{
    ViewedSource *source = palloc(sizeof(ViewedSource));

    *source = (ViewedSource){{.open = viewed_open,
                              .graph_from = viewed_graph_from,
                              .makes_terms = true,
                              .is_mapped = graph_mapped(graph) != NULL},
                             graph,
                             dataset};
    return &source->base;
}
