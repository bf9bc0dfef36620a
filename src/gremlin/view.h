/*
 * view.h: a graph as vertices, edges and properties, whichever model it is stored in.
 *
 * Steps read the graph through this alone. A visitor returns false to stop a walk, which then
 * returns false too. What it is given lasts only until it returns. It may change the graph: a walk
 * yields what was there when it began.
 */
#ifndef GREMLIN_VIEW_H
#define GREMLIN_VIEW_H

#include "gremlin/run.h"

typedef bool (*ValueVisitor)(void *context, Value value);

/* A way to read the edges of a vertex or the properties of an element. Not re-entrant. */
typedef struct Access Access;

/* With no names, every label or key is read. These allocate in the run's memory. */
extern Access *access_edges(Run *run, Token direction, const Value *labels, int count);
extern Access *access_properties(Run *run, const Value *keys, int count);

/* Visits the edges or properties of an element. */
extern bool access_each(Access *access, Value element, ValueVisitor visit, void *context);

/* Visits the vertices at the far ends of those edges, or the values of those properties. */
extern bool access_each_end(Access *access, Value element, ValueVisitor visit, void *context);

extern int64 access_count(Access *access, Value element);

/* Visits every vertex or every edge: type is VALUE_VERTEX or VALUE_EDGE. */
extern bool view_each(Run *run, ValueType type, ValueVisitor visit, void *context);

/* Finds a vertex or an edge by its id, or by an element with that id. */
extern bool view_find(Run *run, ValueType type, Value id, Value *element);

extern Value view_id(Run *run, Value element);
extern Value view_label(Run *run, Value element);

/* Lets the rest of the statement read a value that an algorithm has computed for each vertex. */
extern void view_overlay(Run *run, Value key, const ValueMap *value_by_vertex);

#endif
