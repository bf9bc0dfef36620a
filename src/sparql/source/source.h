/*
 * source.h: where a query's triples come from.
 *
 * The planner and the operators read a graph through this interface alone. So a view of another
 * model, or entailment over another source, is one more implementation of it.
 */
#ifndef SPARQL_SOURCE_H
#define SPARQL_SOURCE_H

#include "store/cursor.h"

/* Names of graphs, ascending and distinct. */
typedef struct GraphNames
{
    int count;
    TermId *names;
} GraphNames;

typedef struct Dataset
{
    GraphNames merged; /* into the default graph; TERM_NONE names the store's own default one */
    bool all_named;    /* every named graph of the store is in the dataset */
    GraphNames named;  /* otherwise, these are */
} Dataset;

typedef struct ScanOptions
{
    bool named; /* reads the named graphs, with a graph's name as the extra column */
    int wanted; /* a set of WANT_ flags */

    /* FACT_SUBJECT or FACT_OBJECT: which to sort by where a pattern leaves both open. A hint. */
    FactColumn lead;
} ScanOptions;

typedef struct TripleSource TripleSource;
typedef struct TripleScan TripleScan;

/* A scan gives each triple of a graph once, in any order. It may be sought again at any time. */
struct TripleScan
{
    /*
     * Selects the triples that match pattern, in which TERM_NONE matches anything. objects, unless
     * NULL, limits an open object. Any id may stand in any column, local ones too.
     */
    void (*seek)(TripleScan *scan, const Fact *pattern, const TermRange *objects);

    /* As cursor_next. */
    bool (*next)(TripleScan *scan, FactBatch *batch);

    /* Straight after a seek: how many triples it selected, cheaply. Sets whether that is exact. */
    int64 (*estimate)(TripleScan *scan, bool *exact);
};

struct TripleSource
{
    /* The scan lives in the current memory context. Opening one reads nothing. */
    TripleScan *(*open)(TripleSource *source, ScanOptions options);

    /* The least name of a named graph that is at least from, or TERM_NONE. */
    TermId (*graph_from)(TripleSource *source, TermId from);

    /* Optional. False if reading all of a predicate's triples means working them out first. */
    bool (*is_stated)(TripleSource *source, TermId predicate);
};

/* The quads of an RDF graph. The dataset must outlive the source. */
extern TripleSource *stored_source_create(Graph *graph, const Dataset *dataset);

/* The same for a property graph, read as formats/rdf/property_view.h says. */
extern TripleSource *viewed_source_create(Graph *graph, const Dataset *dataset);

static inline FactColumn
other_end(FactColumn end)
{
    return end == FACT_SUBJECT ? FACT_OBJECT : FACT_SUBJECT;
}

static inline bool
source_is_stated(TripleSource *source, TermId predicate)
{
    return source->is_stated == NULL || source->is_stated(source, predicate);
}

static inline bool
source_has_graph(TripleSource *source, TermId name)
{
    return source->graph_from(source, name) == name;
}

/* Straight after a seek: exactly how many triples it selected. May use the selection up. */
extern int64 scan_count(TripleScan *scan);

/* The same, for whether there is one. */
static inline bool
scan_has_any(TripleScan *scan)
{
    FactBatch batch;

    return scan->next(scan, &batch);
}

/* The place of the first of count ascending ids that is at least id; count if there is none. */
static inline int64
ids_lower_bound(const TermId *ids, int64 count, TermId id)
{
    const TermId *base = ids;

    if (count == 0)
        return 0;
    for (; count > 1; count -= count / 2)
        base += base[count / 2 - 1] < id ? count / 2 : 0;
    return base - ids + (*base < id);
}

static inline bool
ids_contain(const TermId *ids, int64 count, TermId id)
{
    int64 place = ids_lower_bound(ids, count, id);

    return place < count && ids[place] == id;
}

#endif
