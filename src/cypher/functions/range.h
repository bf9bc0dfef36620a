/* range.h: the integers of range(), which UNWIND takes without making their list. */
#ifndef CYPHER_RANGE_H
#define CYPHER_RANGE_H

#include "cypher/values/types.h"

typedef struct IntegerRange
{
    int64 first;
    int64 step;
    int64 count; /* at most PG_INT64_MAX */
} IntegerRange;

/* From range()'s two or three arguments, which it checks. */
extern IntegerRange cypher_range(const Value *arguments, int count);

static inline int64
range_item(IntegerRange range, int64 number)
{
    return (int64) ((uint64) range.first + (uint64) range.step * (uint64) number);
}

#endif
