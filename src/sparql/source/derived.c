/* derived.c: scans over triples that are worked out at each seek, or else passed through. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/source/entailment.h"
#include "store/model/rdf_terms.h"

typedef struct DerivedScan
{
    SourceScan base;
    SourceScan *inner;
    bool passes_through;
    Derivation derivation;
    int64 place; /* in derivation.found; -1 until that is filled */
    TermId (*columns)[FACT_BATCH_SIZE];
} DerivedScan;

static void
derived_seek(SourceScan *base, const Fact *pattern, const TermRange *objects)
{
    DerivedScan *scan = (DerivedScan *) base;
    DerivedSource *source = scan->derivation.source;
    MemoryContext outer = MemoryContextSwitchTo(source->context);

    scan->passes_through = !source->adds_to(source, pattern->predicate);
    MemoryContextSwitchTo(outer);
    if (scan->passes_through)
        scan->inner->seek(scan->inner, pattern, objects);
    scan->derivation.pattern = *pattern;
    scan->derivation.objects = objects != NULL ? *objects : (TermRange){TERM_NONE, TERM_MAX};
    scan->place = -1;
}

static void
derive(DerivedScan *scan)
{
    DerivedSource *source = scan->derivation.source;
    MemoryContext outer = MemoryContextSwitchTo(source->context);

    if (scan->columns == NULL)
        scan->columns = palloc(FACT_COLUMNS * sizeof(*scan->columns));
    row_set_clear(&scan->derivation.found);
    source->derive(&scan->derivation);
    scan->place = 0;
    MemoryContextSwitchTo(outer);
}

static bool
derived_next(SourceScan *base, FactBatch *batch)
{
    DerivedScan *scan = (DerivedScan *) base;
    const RowSet *found = &scan->derivation.found;

    if (scan->passes_through)
        return scan->inner->next(scan->inner, batch);
    if (scan->place < 0)
        derive(scan);
    batch->count = Min(found->count - scan->place, FACT_BATCH_SIZE);
    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        for (int i = 0; i < batch->count; i++)
            scan->columns[column][i] = row_set_row(found, scan->place + i)[column];
        batch->column[column] = scan->columns[column];
    }
    scan->place += batch->count;
    return batch->count > 0;
}

static int64
derived_estimate(SourceScan *base, bool *exact)
{
    DerivedScan *scan = (DerivedScan *) base;

    if (scan->passes_through)
        return scan->inner->estimate(scan->inner, exact);

    MemoryContext outer = MemoryContextSwitchTo(scan->derivation.source->context);
    int64 estimate = scan->derivation.source->estimate(&scan->derivation);

    MemoryContextSwitchTo(outer);
    *exact = false;
    return estimate;
}

static bool
derived_is_stated(Source *base, TermId predicate)
{
    DerivedSource *source = (DerivedSource *) base;

    return !source->adds_to(source, predicate) && source_is_stated(source->inner, predicate);
}

static SourceScan *
derived_open(Source *base, ScanOptions options)
{
    DerivedSource *source = (DerivedSource *) base;
    DerivedScan *scan = palloc(sizeof(DerivedScan));

    *scan = (DerivedScan){.base = {derived_seek, derived_next, derived_estimate},
                          .inner = source->inner->open(source->inner, options),
                          .derivation = {.source = source,
                                         .named = options.extra == EXTRA_GRAPH,
                                         .found = row_set_make(FACT_COLUMNS)}};
    return &scan->base;
}

static TermId
derived_graph_from(Source *base, TermId from)
{
    Source *inner = ((DerivedSource *) base)->inner;

    return inner->graph_from(inner, from);
}

void
derived_source_init(DerivedSource *source, Graph *graph, Source *inner)
{
    source->base = (Source){derived_open,        derived_graph_from,
                            derived_is_stated,   .reads_sparingly = inner->reads_sparingly,
                            .makes_terms = true, .is_mapped = inner->is_mapped};
    source->graph = graph;
    source->inner = inner;
    source->context = CurrentMemoryContext;
}

void
derivation_add(Derivation *derivation, Fact fact)
{
    query_tick();
    if (fact_matches(&fact, &derivation->pattern) && rdf_ids_form_triple(fact.term) &&
        fact.object >= derivation->objects.first && fact.object <= derivation->objects.last)
        row_set_add(&derivation->found, fact.term);
}

TripleReader
triples_begin(DerivedSource *source, bool named, Fact pattern)
{
    List **idle = &source->idle_scans[named];
    TripleReader reader = {.source = source, .named = named};

    /* The list keeps a first cell, so that it is not freed and made again for every reader. */
    if (*idle == NIL)
        *idle = list_make1(NULL);
    reader.scan = llast(*idle);
    if (reader.scan != NULL)
        *idle = list_delete_last(*idle);
    else
        reader.scan = source->inner->open(
            source->inner, (ScanOptions){named ? EXTRA_GRAPH : EXTRA_NONE, WANT_ALL});
    query_tick();
    reader.scan->seek(reader.scan, &pattern, NULL);
    return reader;
}

static void
triples_end(const TripleReader *reader)
{
    List **idle = &reader->source->idle_scans[reader->named];

    *idle = lappend(*idle, reader->scan);
}

bool
triples_next(TripleReader *reader, Fact *fact)
{
    if (reader->place == reader->batch.count)
    {
        query_tick();
        reader->place = 0;
        if (!reader->scan->next(reader->scan, &reader->batch))
        {
            triples_end(reader);
            return false;
        }
    }
    for (int column = 0; column < FACT_COLUMNS; column++)
        fact->term[column] = column == FACT_EXTRA && !reader->named
                                 ? TERM_NONE
                                 : reader->batch.column[column][reader->place];
    reader->place++;
    return true;
}

int64
triples_estimate(DerivedSource *source, bool named, Fact pattern)
{
    TripleReader reader = triples_begin(source, named, pattern);
    bool exact;
    int64 estimate = reader.scan->estimate(reader.scan, &exact);

    triples_end(&reader);
    return estimate;
}

TermId
vocabulary_id(Graph *graph, const char *namespace, const char *name)
{
    char text[128];

    strlcpy(text, namespace, sizeof text);
    strlcat(text, name, sizeof text);

    RdfTerm iri = rdf_iri(rdf_text(text));

    return rdf_term_id(graph, &iri, MISSING_IS_LOCAL);
}
