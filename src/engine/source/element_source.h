/*
 * element_source.h: a property graph's vertices and edges as a source, under their stored ids.
 *
 * With EXTRA_EDGE, a pattern's predicate is a relation, and it matches once for each edge. With
 * EXTRA_NONE, it is TERM_LABEL or a key. It is never a variable. TERM_LABEL matches once for each
 * vertex if its object is open and not wanted.
 */
#ifndef ENGINE_ELEMENT_SOURCE_H
#define ENGINE_ELEMENT_SOURCE_H

#include "engine/source/source.h"

extern Source *element_source_create(Graph *graph);

/*
 * One in which an undirected relation matches a loop only once. If it is changing, a relation of
 * any label also matches labels that come later.
 */
extern Source *element_source_for_cypher(Graph *graph, bool is_changing);

/*
 * The relation of the edges that have one of some distinct labels, or any label if count is
 * negative. If it is undirected, each edge matches in both directions, and so a loop twice.
 */
extern TermId element_source_relation(Source *base, const TermId *labels, int count,
                                      bool is_undirected);

#endif
