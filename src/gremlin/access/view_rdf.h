/* view_rdf.h: the parts of view.h that differ for an RDF graph. */
#ifndef GREMLIN_VIEW_RDF_H
#define GREMLIN_VIEW_RDF_H

#include "gremlin/access/view_state.h"

/* A vertex is an IRI or a blank node. */
static inline bool
rdf_view_is_vertex(TermId term)
{
    return term_tag(term) == TAG_IRI || term_tag(term) == TAG_BLANK;
}

/* A TermReader's function, whose source is the Run. */
extern Value rdf_view_read(void *source, TermId id);

/* The term of an IRI given in full or as prefix:name, or of a blank node given as _:label. */
extern TermId rdf_view_term(Run *run, Value name);

/*
 * Reduces sorted quads to the edges or to the properties among them, each triple once and with
 * TERM_NONE for an id. Returns how many are left.
 */
extern int64 rdf_view_select(Fact *facts, int64 count, bool edges);

/* The id of such an edge or property: its triple term, which is made only when it is needed. */
extern TermId rdf_view_id(Run *run, const Fact *fact);

/* The subjects that reify an edge or a property. */
extern ValueList *rdf_view_reifiers(Run *run, Value element);

extern bool rdf_view_has_vertex(Run *run, TermId term);
extern bool rdf_view_each(Run *run, ValueType type, ValueVisitor visit, void *context);

/* Finds an edge by its id, which is its triple term as rdf_view_read prints it. */
extern bool rdf_view_find_edge(Run *run, TermId triple, Value *edge);

#endif
