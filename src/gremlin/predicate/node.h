/* node.h: the inside of a predicate, for the files that implement predicate.h. */
#ifndef GREMLIN_PREDICATE_NODE_H
#define GREMLIN_PREDICATE_NODE_H

#include "store/model/value_terms.h"

typedef struct Predicate Predicate;

/* Ranges in any order, which may overlap. */
typedef struct RangeList
{
    TermRange *items;
    int64 count;
    int64 capacity;
    TermId key; /* that they are for */
} RangeList;

typedef struct PredicateDef
{
    const char *name;
    int operands; /* -1 for the members of a collection */
    bool (*test)(Predicate *predicate, Value value, const TermReader *terms);
    int variant; /* tells apart the rows that share a test */

    /* Adds ranges that hold every term that passes. May be NULL. */
    void (*narrow)(Predicate *predicate, Graph *graph, RangeList *ranges);

    /* Checks the operands and works out what it can beforehand. May be NULL. */
    void (*prepare)(Predicate *predicate);
    bool negated;         /* the opposite of test */
    const char *converse; /* the predicate that holds with the sides exchanged; may be NULL */
} PredicateDef;

typedef enum Connective
{
    CONNECTIVE_NONE,
    CONNECTIVE_AND,
    CONNECTIVE_OR,
    CONNECTIVE_NOT
} Connective;

struct Predicate
{
    Connective connective;
    Predicate *left;
    Predicate *right;

    const PredicateDef *def;
    Value operands[2];
    void *prepared; /* the row's own */
    MemoryContext memory;

    /* For a string operand, its term as of a version of the graph. */
    bool has_term;
    TermId term;
    uint64 version;
};

extern void range_list_add(RangeList *ranges, TermRange range);

/* Each table ends with a row without a name. */
extern const PredicateDef value_predicates[];
extern const PredicateDef geo_predicates[];

#endif
