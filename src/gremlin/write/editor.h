/* editor.h: adds, changes and removes elements under TinkerPop's rules, for the writing steps. */
#ifndef GREMLIN_WRITE_EDITOR_H
#define GREMLIN_WRITE_EDITOR_H

#include "gremlin/exec/run.h"
#include "store/cursor.h"

typedef struct Editor
{
    Run *run;
    Graph *graph;
    Value partition_key; /* of PartitionStrategy; null without it */
    Value partition;     /* where new elements go */
    bool partitions_properties;
    FactCursor *cursors[FACT_ORDERS];
} Editor;

/* For a step's create function. Refuses a graph that Gremlin cannot write. */
extern Editor editor_open(Run *run);

/* One cursor for each order, which any other function here may move. */
extern FactCursor *editor_cursor(Editor *editor, FactOrder order);

/* Each raises 22023 for what cannot be one. */
extern void check_label(Value label);
extern void check_key(Value key);

/* A null id asks for a new one, and a null label for the default. The ends must exist. */
extern Value editor_add_vertex(Editor *editor, Value id, Value label);
extern Value editor_add_edge(Editor *editor, Value id, Value label, TermId from, TermId to);

/* The vertex with this id, or with this vertex's id; TERM_NONE if there is none. */
extern TermId editor_find_vertex(Editor *editor, Value id);

/* Raises 22000 for what is no element, or has been dropped. */
extern void editor_require_element(Editor *editor, Value element);

/*
 * Sets a property of an element that exists, or with a null removes it. Only a vertex heeds
 * cardinality, and meta, which may be NULL: keys and values for the new property, T.id among them.
 */
extern void editor_set(Editor *editor, Value element, Token cardinality, Value key, Value value,
                       const ValueMap *meta);

/* What is gone already is left so. */
extern void editor_drop(Editor *editor, Value value);

#endif
