/*
 * view.h: a graph as vertices, edges and properties, whichever model it is stored in.
 *
 * Steps read the graph through this alone. A visitor returns false to stop a walk, which then
 * returns false too. What it is given lasts only until it returns. It may change the graph: a walk
 * yields what was there when it began.
 */
#ifndef GREMLIN_VIEW_H
#define GREMLIN_VIEW_H

#include "formats/element_view.h"
#include "gremlin/exec/run.h"

/* A way to read the edges of a vertex or the properties of an element. Not re-entrant. */
typedef struct Access Access;

/* Sets a run's view and its terms. */
extern void view_open(Run *run);

/* How results show their elements. */
extern ElementView view_of_elements(Run *run);

/* What reads the properties that results show. */
extern Access *view_shown_properties(Run *run);

/* With no names, every label or key is read. These allocate in the run's memory. */
extern Access *access_edges(Run *run, Token direction, const Value *labels, int count);
extern Access *access_properties(Run *run, const Value *keys, int count);

/* Makes a few edges of one label come in the order of their ids, as TinkerPop's examples show. */
extern void access_keep_order(Access *access);

/* Looking for one edge costs about as much as listing this many. */
#define EDGES_FOR_A_PROBE 16

/*
 * For a vertex with many edges, lets a walk leave out those that lead to none of some vertices.
 * The function gives these, ascending, and returns how many: -1 if more than most, or any will do.
 */
typedef int64 (*FarEndsFunction)(void *context, int64 most, const TermId **ends);
extern void access_aim(Access *access, FarEndsFunction far_ends, void *context);

/* Leaves out the vertex properties for which shows is false. */
extern void access_restrict(Access *access, ValueVisitor shows, void *context);

/* Visits the edges or properties of an element. */
extern bool access_each(Access *access, Value element, ValueVisitor visit, void *context);

/* Visits the vertices at the far ends of those edges, or the values of those properties. */
extern bool access_each_end(Access *access, Value element, ValueVisitor visit, void *context);

extern int64 access_count(Access *access, Value element);

/* How many of the edges lead from one vertex to another, in a plain view. */
extern int64 access_count_between(Access *access, TermId vertex, TermId far_end);

/* The values of those properties, in the order they were added. Valid until the next call. */
extern int access_terms(Access *access, Value element, const TermId **terms);

/* Visits every vertex or every edge: type is VALUE_VERTEX or VALUE_EDGE. */
extern bool view_each(Run *run, ValueType type, ValueVisitor visit, void *context);

/* How many there are, in a plain view. */
extern int64 view_count(Run *run, ValueType type);

/* The same for choosing a way, where a guess will do for a graph over tables. */
extern int64 view_size(Run *run, ValueType type);
extern bool view_is_mapped(const Run *run);

/* Finds a vertex or an edge by its id, or by an element with that id. */
extern bool view_find(Run *run, ValueType type, Value id, Value *element);

extern Value view_id(Run *run, Value element);
extern Value view_label(Run *run, Value element);

/* The term that view_label reads; TERM_NONE for a vertex without one. */
extern TermId view_label_term(Run *run, Value element);

/* All the labels that hasLabel() matches, in any order. Valid until the next call. */
extern int view_label_terms(Run *run, Value element, const TermId **labels);

/* The term of a name under TAG_KEY or a tag of labels; TERM_NONE if the graph has never had it. */
extern TermId view_name_term(Run *run, TermTag tag, Value name);

/* In an RDF graph, the IRI that prefix:name stands for, if the graph has it. Otherwise the name. */
extern Value view_full_name(void *run, Value name);

/* The term of an element of this type with this id, which need not exist; or TERM_NONE. */
extern TermId view_id_term(Run *run, ValueType type, Value id);

/* Whether the graph is stored as a property graph, with nothing laid over it. */
extern bool view_is_plain(const Run *run);

/* Whether it shows only what the store holds, in either model. */
extern bool view_is_stored(const Run *run);

/* Lets the rest of the statement read a value that an algorithm has computed for each vertex. */
extern void view_overlay(Run *run, Value key, const ValueMap *value_by_vertex);

#endif
