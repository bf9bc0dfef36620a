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

typedef struct Prefix
{
    const char *name; /* without the colon */
    const char *iri;
    uint64 first_use; /* no term with a lower number starts with the IRI */
} Prefix;

#endif
