/* geo_aggregates.h: GeoSPARQL's aggregates, which make one geometry of a group's. */
#ifndef SPARQL_GEO_AGGREGATES_H
#define SPARQL_GEO_AGGREGATES_H

#include "sparql/functions/call.h"

typedef struct GeoGroup GeoGroup;

/* The group keeps its geometries in the current memory context. */
extern GeoGroup *geo_group_create(const Aggregate *aggregate);

/* False for a term that is no geometry, or cannot be brought into the CRS of the first. */
extern bool geo_group_add(GeoGroup *group, Graph *graph, TermId id, int64 times);

/* False for a type error, or a group without values. */
extern bool geo_group_result(const GeoGroup *group, Operand *result);

#endif
