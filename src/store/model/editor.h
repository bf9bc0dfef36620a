/* editor.h: adds, changes and removes elements under TinkerPop's rules. */
#ifndef STORE_EDITOR_H
#define STORE_EDITOR_H

#include "store/cursor.h"
#include "value/property/value.h"

/* Where new elements go, as TinkerPop's PartitionStrategy has it. Zeroed, there is none. */
typedef struct Partition
{
    Value key;
    Value name;
    bool holds_properties; /* new vertex properties are marked with it too */
} Partition;

typedef struct Editor
{
    Graph *graph;
    MemoryContext memory; /* for its cursors */
    Partition partition;
    FactCursor *cursors[FACT_ORDERS];
} Editor;

/* Refuses a graph that is no property graph. */
extern Editor editor_open(Graph *graph, MemoryContext memory, Partition partition);

/* One cursor for each order, which any other function here may move. */
extern FactCursor *editor_cursor(Editor *editor, FactOrder order);

/* Each raises 22023 for what cannot be one. */
extern void check_label(Value label);
extern void check_key(Value key);

/* A null id asks for a new one, and a null label for the default. The ends must exist. */
extern Value editor_add_vertex(Editor *editor, Value id, Value label);
extern Value editor_add_edge(Editor *editor, Value id, Value label, TermId from, TermId to);

/* A vertex with a new id and any number of labels, which may repeat. */
extern Value editor_add_labelled_vertex(Editor *editor, const Value *labels, int count);

/* The vertex must exist. Each returns whether it changed. labels.h reads them. */
extern bool editor_add_label(Editor *editor, TermId vertex, Value label);
extern bool editor_remove_label(Editor *editor, TermId vertex, Value label);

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
