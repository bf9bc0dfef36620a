/* combine.h: the Operator tokens, by which sacks, fold() and side effects combine values. */
#ifndef GREMLIN_COMBINE_H
#define GREMLIN_COMBINE_H

#include "value/property/value.h"

/* Changes neither operand, though the result may share their parts. */
extern Value combine_values(Token token, Value left, Value right);

/* Combines right into a value that lies in memory and is the caller's own to change. */
extern void combine_into(Token token, MemoryContext memory, Value *total, Value right);

#endif
