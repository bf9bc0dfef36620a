/* within_index.h: answers within() for a long list, by a hash index once it is asked often. */
#ifndef GREMLIN_WITHIN_INDEX_H
#define GREMLIN_WITHIN_INDEX_H

#include "value/property/value.h"

typedef struct WithinIndex WithinIndex;

/*
 * In the current memory context. Each list that it is given must outlive that context or lie in
 * one below it, and may change only by growing.
 */
extern WithinIndex *within_index_create(void);

/* Whether some member is value_equal() to the value. Only the latest list has an index. */
extern bool within_index_has(WithinIndex *index, const ValueList *members, Value value,
                             const TermReader *terms);

#endif
