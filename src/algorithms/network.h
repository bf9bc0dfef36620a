/*
 * network.h: the part of a graph that searches have reached so far, as arrays.
 *
 * A vertex's arcs are read when a search first asks for them, and kept for later calls.
 */
#ifndef ALGORITHMS_NETWORK_H
#define ALGORITHMS_NETWORK_H

#include "algorithms/edges.h"
#include "value/id_map.h"

typedef enum Heading
{
    FORWARD, /* along the ways that leave a vertex */
    BACKWARD /* against those that enter it */
} Heading;

/* One open direction of an edge. */
typedef struct Arc
{
    double cost;
    uint32 end;
} Arc;

typedef struct ArcSpan
{
    uint32 first; /* 0 until they are read */
    uint32 end;
} ArcSpan;

/* What one search knows of a vertex. Only those with the search's own stamp count. */
typedef struct Visit
{
    double cost;
    uint32 stamp;
    uint32 previous; /* the vertex before it */
    uint32 arc;      /* that leads from there; 0 at a start */
    uint32 start;
    ArcSpan arcs; /* which last, and are here since a search wants both at once */
} Visit;

typedef struct Network
{
    MemoryContext memory;
    IdMap vertices;   /* a vertex's number is its place here */
    Visit *visits[2]; /* by Heading and number */
    int64 vertex_capacity;
    uint32 stamp;

    Arc *arcs;
    TermId *edges; /* by arc */
    int64 arc_count;
    int64 arc_capacity;

    /* For one call. */
    const char *name;
    EdgeReader reader;
} Network;

/* One of no graph, whose arcs its owner supplies. */
extern Network *network_create(void);

extern Network *network_open(Graph *graph, const EdgeChoice *choice);
extern void network_close(Network *network);

/* These two may move the network's arrays. */
extern uint32 network_number(Network *network, TermId vertex);
extern ArcSpan network_read_arcs(Network *network, uint32 vertex, Heading heading);

static inline ArcSpan
network_arcs(Network *network, uint32 vertex, Heading heading)
{
    ArcSpan span = network->visits[heading][vertex].arcs;

    return likely(span.first != 0) ? span : network_read_arcs(network, vertex, heading);
}

static inline TermId
network_vertex(const Network *network, uint32 number)
{
    return network->vertices.entries[number].term;
}

#endif
