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

/* Before any scan is opened: has an undirected relation match a loop once, as Cypher does. */
extern void element_source_match_loops_once(Source *source);

/* Makes an array of the labels that edges have, and returns how many they are. */
extern int element_source_labels(Source *source, TermId **labels);

/*
 * The relation of the edges that have one of some distinct labels, or any label if count is
 * negative. If it is undirected, each edge matches in both directions, and so a loop twice.
 */
extern TermId element_source_relation(Source *base, const TermId *labels, int count,
                                      bool is_undirected);

#endif
