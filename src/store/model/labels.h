/* labels.h: the labels of vertices, which elements.h describes as facts. editor.h changes them. */
#ifndef STORE_LABELS_H
#define STORE_LABELS_H

#include "store/model/elements.h"
#include "value/property/value.h"

/* label is a term under TAG_VERTEX_LABEL. No vertex has TERM_NONE. */
extern bool vertex_has_label(Graph *graph, TermId vertex, TermId label);

/* As strings: the first label, and then the others in alphabetical order. */
extern ValueList *vertex_labels(Graph *graph, TermId vertex);

/* If this is false, each vertex has exactly one fact under TERM_LABEL. */
extern bool graph_has_later_labels(Graph *graph);

extern int64 graph_count_vertices(Graph *graph);

/*
 * The vertex must exist. Each returns whether it changed. When the first label goes, the next that
 * vertex_labels gives takes its place.
 */
extern bool vertex_add_label(Graph *graph, TermId vertex, TermId label);
extern bool vertex_remove_label(Graph *graph, TermId vertex, TermId label);

/* What is wrong with a fact under TERM_LABEL or TERM_LATER_LABEL, or NULL. */
extern const char *label_fact_problem(Graph *graph, const Fact *fact);

#endif
