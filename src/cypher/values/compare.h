/* compare.h: Cypher's four ways to compare values: =, <, ORDER BY and DISTINCT. */
#ifndef CYPHER_COMPARE_H
#define CYPHER_COMPARE_H

#include "cypher/values/types.h"

/* AND is the least of its operands, and OR the greatest. */
typedef enum Truth
{
    TRUTH_FALSE,
    TRUTH_UNKNOWN,
    TRUTH_TRUE
} Truth;

static inline Truth
truth_of(bool holds)
{
    return holds ? TRUTH_TRUE : TRUTH_FALSE;
}

static inline Value
truth_value(Truth truth)
{
    return truth == TRUTH_UNKNOWN ? value_null() : value_boolean(truth == TRUTH_TRUE);
}

extern Truth cypher_equal(Value left, Value right);
extern Truth cypher_less(Value left, Value right, bool or_equal);

/* A total order, with null last. Values that it does not tell apart are equivalent. */
extern int cypher_order(Value left, Value right);

/* Where a value's type comes in that order. */
extern int cypher_rank(Value value);

/* Numbers classes of equivalent values from 0. Zeroed but for memory, it is empty. */
typedef struct EquivalenceSet
{
    MemoryContext memory;
    Value *members; /* the first of each class, which must outlive the set */
    int64 capacity;
    HashIndex index;
} EquivalenceSet;

/* The number of the value's class. The first gives -1 for a new one, and the second adds it. */
extern int64 equivalence_find(const EquivalenceSet *set, Value value);
extern int64 equivalence_add(EquivalenceSet *set, Value value);

#endif
