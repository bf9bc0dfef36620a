/* entailment.h: sources that add to another source's triples those that follow from them. */
#ifndef SPARQL_ENTAILMENT_H
#define SPARQL_ENTAILMENT_H

#include "engine/row_set.h"
#include "sparql/source/sources.h"
#include "value/rdf/rdf_term.h"

/*
 * rdfs.c: subclasses, subproperties, domains and ranges. A schema triple in any graph of the
 * dataset applies to all of them. axioms, unless NULL, is a set of Facts that are taken to be in
 * the default graph.
 */
extern Source *rdfs_source_create(Graph *graph, Source *stated, const RowSet *axioms);

/* owl.c: RDFS with equivalences, and with inverse, symmetric and transitive properties. */
extern Source *owl_source_create(Graph *graph, Source *stated);

/* geosparql.c: RDFS with GeoSPARQL's ontology, and relations that hold between geometries. */
extern Source *geosparql_source_create(Graph *graph, Source *stated, bool use_index);

/* ontology.c: GeoSPARQL's classes and properties, as a set of Facts. */
extern RowSet *geosparql_axioms(Graph *graph);

/* derived.c: what such sources share. */

typedef struct DerivedSource DerivedSource;

/* One seek's search for triples. */
typedef struct Derivation
{
    DerivedSource *source;
    bool named;
    Fact pattern;
    TermRange objects;
    RowSet found; /* of Facts */
} Derivation;

struct DerivedSource
{
    Source base;
    Graph *graph;
    Source *inner;
    MemoryContext context;
    List *idle_scans[2]; /* of inner, by whether they read named graphs */

    /* False if a pattern with this predicate, or TERM_NONE, matches just what it does in inner. */
    bool (*adds_to)(DerivedSource *source, TermId predicate);

    /* A rough count of what derive would find. */
    int64 (*estimate)(const Derivation *derivation);

    /* Calls derivation_add for every triple that matches, those of inner too. */
    void (*derive)(Derivation *derivation);
};

/* Fills all but the three functions. */
extern void derived_source_init(DerivedSource *source, Graph *graph, Source *inner);

/* Keeps the triple if it is new, is legal RDF and matches the pattern. */
extern void derivation_add(Derivation *derivation, Fact fact);

/* Reads inner's triples one at a time. Readers nest, and each must be read to its end. */
typedef struct TripleReader
{
    DerivedSource *source;
    bool named;
    SourceScan *scan;
    FactBatch batch;
    int place;
} TripleReader;

extern TripleReader triples_begin(DerivedSource *source, bool named, Fact pattern);
extern bool triples_next(TripleReader *reader, Fact *fact);
extern int64 triples_estimate(DerivedSource *source, bool named, Fact pattern);

/* The id of an IRI, perhaps a local one. */
extern TermId vocabulary_id(Graph *graph, const char *namespace, const char *name);

static inline bool
fact_matches(const Fact *fact, const Fact *pattern)
{
    for (int column = 0; column < FACT_COLUMNS; column++)
        if (pattern->term[column] != TERM_NONE && pattern->term[column] != fact->term[column])
            return false;
    return true;
}

#endif
