/* builder.h: turns what a reader finds into facts, and settles repeated ids and loose edges. */
#ifndef FORMATS_PROPERTY_BUILDER_H
#define FORMATS_PROPERTY_BUILDER_H

#include "formats/request.h"

/*
 * Errors are 22P02, and give the position that the reader has last set. One that build_graph did
 * not make is good for builder_fail alone.
 */
typedef struct GraphBuilder
{
    Graph *graph;
    const LoadOptions *options;
    const Input *input; /* NULL for the rows of a query */
    TextPosition position;
    bool ends_may_follow; /* whether an edge may come before its vertices */
    bool adds_ends;       /* whether an edge makes the vertices that it lacks */
} GraphBuilder;

typedef void (*GraphReader)(GraphBuilder *builder, void *state);

/*
 * Runs a reader, and returns how many vertices and edges it added. Without an input, positions
 * are rows and columns of a query's result.
 */
extern int64 build_graph(const LoadRequest *request, GraphReader read, void *state);

#define builder_fail(builder, ...) builder_raise(builder, psprintf(__VA_ARGS__))
extern void builder_raise(GraphBuilder *builder, const char *cause) __attribute__((noreturn));

/* For the time of one record: what a reader allocates there is freed by the next call. */
extern MemoryContext builder_scratch(GraphBuilder *builder);

/*
 * A null id asks for a new one, and a null label for the default. A list gives any number of
 * labels. An element's properties must follow before the next element, since the option on_conflict
 * decides what becomes of them.
 */
extern TermId builder_add_vertex(GraphBuilder *builder, Value id, Value label);

/* The vertex at one end of an edge. It must be in the graph by the end of the load. */
extern TermId builder_end(GraphBuilder *builder, Value id);

/* Some formats list an edge twice, once under each of its ends. */
typedef enum EdgeListing
{
    LISTED_ONCE,
    LISTED_OUT,
    LISTED_IN
} EdgeListing;

/* An edge's second listing must agree with the first on its label and ends. */
extern TermId builder_add_edge(GraphBuilder *builder, Value id, Value label, TermId from, TermId to,
                               EdgeListing listing);

/* Whether the edge with this id, stored or loaded so far, has other ends than these. */
extern bool builder_edge_lies_elsewhere(GraphBuilder *builder, Value id, TermId from, TermId to);

/* Ask for each listing that has properties. True for an edge's first, whose properties count. */
extern bool builder_describes_edge(GraphBuilder *builder, TermId edge);

extern TermId builder_key(GraphBuilder *builder, Value name);

/*
 * Adds a property, unless value is null. Gives the term of a vertex property, which keeps its id
 * unless that is null or taken. Other owners take one value for a key; the reader sees to that.
 */
extern TermId builder_add_property(GraphBuilder *builder, TermId owner, TermId key, Value value,
                                   Value id);

/* An id from a format without types: an integer if it is spelt as one, else a string. */
extern Value id_from_text(const char *text, size_t length);

#endif
