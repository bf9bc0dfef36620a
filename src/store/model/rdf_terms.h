/*
 * rdf_terms.h: RDF terms to and from a graph's ids.
 *
 * Within one call, two ids are equal exactly when their terms are. A boolean or a number sits in
 * its id when it is spelt as we would print it (value/xsd/inline.h); "01" is in the dictionary.
 */
#ifndef RDF_TERMS_H
#define RDF_TERMS_H

#include "store/dictionary/dictionary.h"
#include "value/rdf/rdf_term.h"
#include "value/xsd/inline.h"

/* What to do about a term that the graph has never held. */
typedef enum MissingTerm
{
    MISSING_IS_NONE,   /* give TERM_NONE */
    MISSING_IS_LOCAL,  /* give an id that lasts for this call and matches no fact */
    MISSING_IS_ADDED,  /* add it; needs GRAPH_WRITE */
    MISSING_IS_BATCHED /* do not look yet, and give what term_batch_put does; not for a triple */
} MissingTerm;

/* A blank node is taken by its stored label, as rdf_term_read gave it. See also BlankNodes. */
extern TermId rdf_term_id(Graph *graph, const RdfTerm *term, MissingTerm missing);

/* The id that a fact may hold for id, which may be local. Needs GRAPH_WRITE. */
extern TermId rdf_term_keep(Graph *graph, TermId id);

/* The term, with its texts in the current memory context. */
extern RdfTerm rdf_term_read(Graph *graph, TermId id);

/*
 * The same without a copy: its texts lie in the store, until the next call into it, or in
 * spelling, which has room for XSD_INLINE_LENGTH bytes. Only a triple term allocates.
 */
extern void rdf_term_peek(Graph *graph, TermId id, char *spelling, RdfTerm *term);

/* Needs no look-up. */
static inline RdfKind
rdf_id_kind(TermId id)
{
    TermTag tag = term_tag(id);

    if (tag <= TAG_IRI)
        return RDF_IRI;
    if (tag == TAG_BLANK)
        return RDF_BLANK;
    return tag == TAG_TRIPLE ? RDF_TRIPLE : RDF_LITERAL;
}

/* Whether three ids make a triple: none missing, a resource first and an IRI second. */
static inline bool
rdf_ids_form_triple(const TermId parts[3])
{
    return parts[0] != TERM_NONE && parts[1] != TERM_NONE && parts[2] != TERM_NONE &&
           rdf_id_kind(parts[0]) <= RDF_IRI && rdf_id_kind(parts[1]) == RDF_IRI;
}

/* The triple term of three ids, or TERM_NONE if they do not form a triple. */
extern TermId rdf_triple_id(Graph *graph, const TermId parts[3], MissingTerm missing);

/* The subject, predicate and object of an id under TAG_TRIPLE. */
extern void rdf_triple_parts(Graph *graph, TermId triple, TermId parts[3]);

/* The blank nodes of one document, update or query, which differ from all that came before. */
typedef struct BlankNodes BlankNodes;

/* With GRAPH_READ the nodes are local to the call, and differ only from stored ones. */
extern BlankNodes *blank_nodes_begin(Graph *graph, GraphAccess access);

extern TermId blank_node_new(BlankNodes *nodes);

/* The same node for the same label. Takes no memory of its own. */
extern TermId blank_node_labelled(BlankNodes *nodes, RdfText label);

/* The same node for the same two numbers, and never one that the functions above give. */
extern TermId blank_node_keyed(BlankNodes *nodes, uint64 first, uint64 second);

#endif
