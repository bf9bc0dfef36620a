/*
 * adjacency.h: one predicate's triples in memory, by subject or by object.
 *
 * A seek in the store costs as much as copying dozens of triples in order. So a join starts with
 * seeks, and turns into a hash join once they have cost what the copy will.
 */
#ifndef SPARQL_ADJACENCY_H
#define SPARQL_ADJACENCY_H

#include "sparql/execution.h"
#include "sparql/operators/row_set.h"

typedef struct AdjacencyName
{
    Fact pattern; /* the constants */
    bool named;
    FactColumn key; /* FACT_SUBJECT or FACT_OBJECT */
} AdjacencyName;

typedef struct Adjacency
{
    AdjacencyName name;

    /* Where keys lie close together a key's number is its distance from the least; else in keys. */
    TermId least_key;
    uint64 span; /* 0 if the keys are hashed */
    RowSet keys;

    uint32 *starts; /* by a key's number, and one more: where its values start */
    TermId *values; /* the other ends, ascending for each key */
} Adjacency;

/* The other ends of one key's triples, ascending. */
typedef struct Neighbours
{
    const TermId *ids;
    int64 count;
} Neighbours;

/* An adjacency that is built when enough look-ups have gone without it. */
typedef struct LazyAdjacency
{
    const Adjacency *built;
    int64 countdown; /* of look-ups until the next decision; negative for never */
    bool priced;
    double expected_lookups;
    AdjacencyName name;
} LazyAdjacency;

#define NO_ADJACENCY ((LazyAdjacency){.countdown = -1})

extern LazyAdjacency lazy_adjacency(AdjacencyName name, double expected_lookups);
extern void lazy_adjacency_decide(LazyAdjacency *lazy, Execution *execution);

/* Call it for each look-up. NULL means: seek in the store. */
static inline const Adjacency *
lazy_adjacency_get(LazyAdjacency *lazy, Execution *execution)
{
    if (lazy->built == NULL && --lazy->countdown == 0)
        lazy_adjacency_decide(lazy, execution);
    return lazy->built;
}

static inline Neighbours
adjacency_find(const Adjacency *adjacency, TermId key)
{
    int64 number = key - adjacency->least_key;

    if (adjacency->span == 0)
        number = row_set_find(&adjacency->keys, &key);
    else if ((uint64) number >= adjacency->span)
        number = -1;
    if (number < 0)
        return (Neighbours){NULL, 0};

    const uint32 *start = &adjacency->starts[number];

    return (Neighbours){adjacency->values + start[0], start[1] - start[0]};
}

#endif
