/* removed_edges.h: the types and ends of relationships that were deleted together. */
#ifndef CYPHER_REMOVED_EDGES_H
#define CYPHER_REMOVED_EDGES_H

#include "engine/engine.h"
#include "store/fact.h"

typedef struct RemovedEdges RemovedEdges;

/* In the engine's memory, and its temporary files. */
extern RemovedEdges *removed_edges_create(Engine *engine);

/* In ascending order of id, and all before the first search. */
extern void removed_edges_add(RemovedEdges *edges, const Fact *edge);

extern bool removed_edges_find(const RemovedEdges *edges, TermId id, Fact *edge);

#endif
