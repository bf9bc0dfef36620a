/* graph_types.h: the types that every part of the store names. */
#ifndef STORE_GRAPH_TYPES_H
#define STORE_GRAPH_TYPES_H

#include "nodes/pg_list.h"

#include "store/fact.h"

typedef struct Graph Graph;

typedef enum GraphModel
{
    MODEL_PROPERTY = 1,
    MODEL_RDF = 2,
    MODEL_TABLES = 3 /* stores nothing, and reads as a property graph */
} GraphModel;

typedef enum GraphAccess
{
    GRAPH_READ,
    GRAPH_READ_STABLE,
    GRAPH_WRITE,
    GRAPH_COMPACT /* for the background worker, which changes no fact and so bars no writer */
} GraphAccess;

/* How far a backend's copy of a graph has moved. Only editions of one epoch can be compared. */
typedef struct GraphEdition
{
    uint64 epoch;      /* no other copy has it, nor this one after its next compaction */
    uint64 changes;    /* of facts, made or undone */
    uint64 lost_terms; /* rises whenever an id ceases to stand for its term */
} GraphEdition;

typedef struct Prefix
{
    const char *name; /* without the colon */
    const char *iri;
    uint64 first_use; /* no term with a lower number starts with the IRI */
} Prefix;

#endif
