/* load.h: what the readers of RDF documents share: where their triples and prefixes go. */
#ifndef RDF_LOAD_H
#define RDF_LOAD_H

#include "formats/request.h"
#include "store/load/loader.h"
#include "store/model/rdf_terms.h"

typedef struct RdfLoad
{
    Graph *graph;
    MemoryContext memory; /* for what the reader holds, which graticule.memory_limit bounds */
    BlankNodes *blank_nodes;
    RdfText base_iri;     /* the caller's, or empty */
    TermId default_graph; /* what the document's default graph is loaded into */
    TermId current_graph; /* where triples go; the reader may change it */

    bool replaces; /* the stored objects of each subject and predicate that the document has */
    Fact replaced; /* the last of those */
    FactLoader *loader;
    Fact *waiting; /* for the ids of a batch of terms; NULL while terms are added singly */
    int waiting_count;
} RdfLoad;

extern RdfLoad rdf_load_begin(const LoadRequest *request);

/* Deletes load->memory, and returns how many quads were new. */
extern int64 rdf_load_finish(RdfLoad *load);

static inline TermId
rdf_load_term(RdfLoad *load, RdfTerm term)
{
    return rdf_term_id(load->graph, &term,
                       load->waiting != NULL ? MISSING_IS_BATCHED : MISSING_IS_ADDED);
}

/* The id of a name in the rdf: namespace, given as a string literal. */
#define rdf_load_name(load, name) rdf_load_term(load, rdf_iri(RDF_TEXT(RDF_NAMESPACE name)))

extern void rdf_load_triple(RdfLoad *load, TermId subject, TermId predicate, TermId object);

/*
 * Says that the reader holds no ids, other than those from rdf_term_keep. A reader that says so
 * often gets its terms looked up in batches, and then the ids that it is given may be local.
 */
extern void rdf_load_between_statements(RdfLoad *load);

/* States that reifier reifies the triple, without asserting the triple. */
extern void rdf_load_reifier(RdfLoad *load, TermId reifier, const TermId triple[3]);

/* An RDF list that is being read. It starts as all zeros. */
typedef struct RdfList
{
    TermId first_cell;
    TermId last_cell;
} RdfList;

extern void rdf_load_list_item(RdfLoad *load, RdfList *list, TermId item);

/* Ends a list, and returns the term that stands for it. */
extern TermId rdf_load_list_end(RdfLoad *load, RdfList *list);

/* Keeps a prefix with the graph, if Turtle could write it. */
extern void rdf_load_prefix(RdfLoad *load, RdfText name, RdfText iri);

/* Why a reference cannot be resolved against a base, for a message; NULL if it can. */
extern const char *rdf_reference_problem(RdfText base, RdfText reference);

#endif
