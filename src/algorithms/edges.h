/*
 * edges.h: which edges of a property graph an algorithm follows, and what they cost.
 *
 * Networks and digraphs read a graph through this alone.
 */
#ifndef ALGORITHMS_EDGES_H
#define ALGORITHMS_EDGES_H

#include "store/cursor.h"

/* As the caller names them. NULL or NIL for what it leaves out. */
typedef struct EdgeChoice
{
    const char *weight;
    const char *reverse_weight;
    List *labels;
    bool has_labels; /* an empty list then means no edges */
} EdgeChoice;

typedef struct EdgeReader
{
    Graph *graph;
    TermRange *labels;
    int label_count;
    bool has_weight;
    bool has_reverse_weight;
    TermId keys[2]; /* of the weight and the reverse weight */
    FactCursor *properties;
    FactCursor *cursors[2]; /* of the edges out of a vertex, and into it */
} EdgeReader;

/* What a closed direction costs. */
#define CLOSED (-1.0)

/*
 * Raises 22023 if nothing has the key, unless the graph has no facts with the owners' predicates
 * either. A misspelt name would otherwise look like a graph without ways or places.
 */
extern TermId key_in_use(Graph *graph, const char *name, TermRange owners);

/* Raises 22023 for a weight that nothing in the graph has. */
extern EdgeReader edge_reader_open(Graph *graph, const EdgeChoice *choice);

/*
 * Visits the edges out of a vertex, or into it, that are open at their weight or else at their
 * reverse weight. Raises 22000 for a weight that is no number.
 */
typedef void (*EdgeVisitor)(void *context, TermId far_end, TermId edge, double cost);
extern void edges_at(const EdgeReader *reader, TermId vertex, bool is_inward, bool is_reverse,
                     EdgeVisitor visit, void *context);

typedef struct EdgeBatch
{
    int count;
    const TermId *sources;
    const TermId *targets;
    const double *costs; /* NULL without a weight. Some may be CLOSED */
} EdgeBatch;

/* Visits all the edges, in their own direction. */
typedef void (*EdgeBatchVisitor)(void *context, const EdgeBatch *batch);
extern void edges_all(const EdgeReader *reader, EdgeBatchVisitor visit, void *context);

/* Every vertex of the graph once, ascending. */
extern TermId *vertices_all(const EdgeReader *reader, uint32 *count);

/* A text that differs for any two choices. */
extern char *edge_choice_name(const EdgeChoice *choice, const char *kind);

/* Raises 22023 if there is none. */
extern TermId vertex_with_id(Graph *graph, const text *id);

extern text *element_id_text(Graph *graph, TermId element);

#endif
