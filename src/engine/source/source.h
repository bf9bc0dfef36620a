/*
 * source.h: where a query's facts come from.
 *
 * The planner and the operators read a graph through this interface alone. So the stored quads, a
 * property graph as triples or as elements, and entailment over another source are each one
 * implementation of it. The engine asks little of a source: facts may come in any order, counts
 * may be guesses, and ids need only be equal where terms are.
 */
#ifndef ENGINE_SOURCE_H
#define ENGINE_SOURCE_H

#include "store/cursor.h"

/* What the extra column of a scan's facts holds. */
typedef enum ScanExtra
{
    EXTRA_NONE,  /* nothing, and each triple comes once */
    EXTRA_GRAPH, /* a graph's name: the scan reads the named graphs */
    EXTRA_EDGE   /* an edge: a triple comes once for each edge that states it */
} ScanExtra;

#define SCAN_EXTRAS 3

typedef struct ScanOptions
{
    ScanExtra extra;
    int wanted; /* a set of WANT_ flags */

    /* FACT_SUBJECT or FACT_OBJECT: which to sort by where a pattern leaves both open. A hint. */
    FactColumn lead;
} ScanOptions;

typedef struct Source Source;
typedef struct SourceScan SourceScan;

/* A scan may be sought again at any time. */
struct SourceScan
{
    /*
     * Selects the facts that match pattern, in which TERM_NONE matches anything. objects, unless
     * NULL, limits an open object. Any id may stand in any column, local ones too.
     */
    void (*seek)(SourceScan *scan, const Fact *pattern, const TermRange *objects);

    /* As cursor_next. */
    bool (*next)(SourceScan *scan, FactBatch *batch);

    /* Straight after a seek: how many facts it selected, cheaply. Sets whether that is exact. */
    int64 (*estimate)(SourceScan *scan, bool *exact);
};

struct Source
{
    /* The scan lives in the current memory context. Opening one reads nothing. */
    SourceScan *(*open)(Source *source, ScanOptions options);

    /* For a source with named graphs: the least name that is at least from, or TERM_NONE. */
    TermId (*graph_from)(Source *source, TermId from);

    /* Optional. False if reading all of a predicate's facts is much dearer than copying them. */
    bool (*is_stated)(Source *source, TermId predicate);

    /* All that is read counts against concurrent writers, so read no more than the answer needs. */
    bool reads_sparingly;

    /* Its facts may hold local ids. */
    bool makes_terms;

    /* Its facts are rows of tables, whose number is a guess, so they are not sampled or copied. */
    bool is_mapped;

    /*
     * Optional, together. What is worked out from its facts may be left with this graph for later
     * calls. The name of a predicate means the same facts in any of those, though its id may not.
     */
    Graph *graph;
    const char *(*name_predicate)(Source *source, TermId predicate);
};

static inline FactColumn
other_end(FactColumn end)
{
    return end == FACT_SUBJECT ? FACT_OBJECT : FACT_SUBJECT;
}

static inline bool
source_is_stated(Source *source, TermId predicate)
{
    return !source->is_mapped &&
           (source->is_stated == NULL || source->is_stated(source, predicate));
}

static inline bool
source_has_graph(Source *source, TermId name)
{
    return source->graph_from(source, name) == name;
}

/* Straight after a seek: exactly how many facts it selected. May use the selection up. */
extern int64 scan_count(SourceScan *scan);

/* The same, for whether there is one. */
static inline bool
scan_has_any(SourceScan *scan)
{
    FactBatch batch;

    return scan->next(scan, &batch);
}

#endif
