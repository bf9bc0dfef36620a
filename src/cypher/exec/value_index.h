/* value_index.h: ids in memory, found by any value that is equivalent to the one they stand under.
 */
#ifndef CYPHER_VALUE_INDEX_H
#define CYPHER_VALUE_INDEX_H

#include "cypher/exec/execution.h"

typedef struct IndexEntry
{
    TermId id;
    int64 next; /* the number of the next under the same value, from 1; or 0 */
} IndexEntry;

typedef struct ValueIndex
{
    TermId key; /* of the property, in an index of stored values */
    EquivalenceSet values;
    int64 *firsts; /* by their numbers */
    int64 first_capacity;
    IndexEntry *entries;
    int64 count;
    int64 capacity;
} ValueIndex;

/* It lasts as long as the execution. */
extern ValueIndex *value_index_create(Execution *execution);
extern void value_index_add(ValueIndex *index, Value value, TermId id);

/* The number of the first entry, or 0. */
static inline int64
value_index_find(const ValueIndex *index, Value value)
{
    int64 number = equivalence_find(&index->values, value);

    return number >= 0 ? index->firsts[number] : 0;
}

/*
 * The store keeps lists and long decimals under TAG_VALUE, in no order. This gives an index of
 * those terms that a key has, which the second keeps up to date as a property is set.
 */
extern const ValueIndex *index_stored_values(Execution *execution, TermId key);
extern void note_stored_value(Execution *execution, Value key, Value value);

#endif
