/*
 * elements.h: a property graph's vertices, edges and properties as facts (see fact.h).
 *
 * Labels and keys are strings under TAG_VERTEX_LABEL, TAG_EDGE_LABEL and TAG_KEY, so in
 * ORDER_SPOX a vertex has its labels, then its properties, then its edges, each as one range.
 *
 * A vertex has a fact (vertex, TERM_LABEL, label) for each label, or else the one fact (vertex,
 * TERM_LABEL, TERM_NO_LABEL). Each label but the first also has a fact under TERM_LATER_LABEL. So
 * the vertices of a label are one range, but a scan of all TERM_LABEL meets a vertex once for each
 * of its labels. labels.h has the functions.
 *
 * An element is known by the text of its id, so 1, 1L and '1' name the same one. Its id reads back
 * as an Integer, or a Long if too large or a vertex property's, or a String if the element is a
 * named one. An element that was given an id of another type also has the fact (element,
 * TERM_SUPPLIED_ID, that value).
 */
#ifndef STORE_ELEMENTS_H
#define STORE_ELEMENTS_H

#include "store/handle.h"

static inline bool
term_is_vertex(TermId id)
{
    return term_tag(id) == TAG_VERTEX || term_tag(id) == TAG_NAMED_VERTEX;
}

static inline bool
term_is_edge(TermId id)
{
    return term_tag(id) == TAG_EDGE || term_tag(id) == TAG_NAMED_EDGE;
}

static inline bool
term_is_vertex_property(TermId id)
{
    return term_tag(id) == TAG_PROPERTY || term_tag(id) == TAG_NAMED_PROPERTY;
}

/* A label or key under tag. name_find gives TERM_NONE for one that the graph has never held. */
extern TermId name_find(Graph *graph, TermTag tag, const char *text, Size length);
extern TermId name_add(Graph *graph, TermTag tag, const char *text, Size length);

/*
 * The term for the element with this id text; kind is TAG_VERTEX, TAG_EDGE or TAG_PROPERTY. The
 * element need not exist. element_term_find may give TERM_NONE when it does not, and
 * element_term_add keeps element_term_new from ever giving the same term.
 */
extern TermId element_term_find(Graph *graph, TermTag kind, const char *text, Size length);
extern TermId element_term_add(Graph *graph, TermTag kind, const char *text, Size length);
extern TermId element_term_new(Graph *graph, TermTag kind);

/* Most graphs have no fact under TERM_SUPPLIED_ID, and then an id costs no look-up. */
extern bool graph_has_supplied_ids(Graph *graph);

/* The value term of an element's id, of the type it was given as. */
extern TermId element_id(Graph *graph, TermId element);

/* The fact that makes element_id give supplied, a value term. False when none is needed. */
extern bool element_id_fact(TermId element, TermId supplied, Fact *fact);

extern bool vertex_exists(Graph *graph, TermId vertex);

/* What Gremlin gives a vertex that is added without a label, and shows for one that has none. */
#define DEFAULT_VERTEX_LABEL "vertex"

/* The first label; TERM_NO_LABEL if it has none, and TERM_NONE if there is no such vertex. */
extern TermId vertex_label(Graph *graph, TermId vertex);

/* The fact of an edge or a vertex property. False if there is no such element. */
extern bool element_fact(Graph *graph, TermId element, Fact *fact);

extern bool element_exists(Graph *graph, TermId element);

/* Removes a vertex with its edges and properties. */
extern void vertex_remove(Graph *graph, TermId vertex);

/* Removes the fact of an edge or of any property, with the properties that it has itself. */
extern void element_remove(Graph *graph, const Fact *fact);

/* Removes the properties that owner has under key. */
extern void properties_remove(Graph *graph, TermId owner, TermId key);

#endif
