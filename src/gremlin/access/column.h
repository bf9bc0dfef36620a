/* column.h: answers for a whole scan at once, from the values of one key in their stored order. */
#ifndef GREMLIN_COLUMN_H
#define GREMLIN_COLUMN_H

#include "gremlin/access/condition.h"

/* The facts that a plain view has under one key, for one type of element. */
typedef struct Column
{
    Run *run;
    ValueType type;
    TermId key;
    int64 count; /* of its facts, whichever type of element has them */
} Column;

extern Column column_open(Run *run, ValueType type, Value key);

/* Takes a value, how many elements have it, and one of them. */
typedef bool (*RunVisitor)(void *context, TermId value, int64 count, TermId element);

/*
 * Visits each distinct value of the elements in only, or of all if that is NULL. If single, an
 * element that turns out to have several values is visited again by itself.
 */
extern bool column_each_run(const Column *column, const IdSet *only, bool single, RunVisitor visit,
                            void *context);

/*
 * Puts in leaders, in order of id, a few elements among which are the wanted number with the least
 * or greatest values, of those that pass a test. False if that would take too many.
 */
typedef bool (*ElementTest)(void *context, TermId element);
extern bool column_leaders(const Column *column, bool descending, int64 wanted, ElementTest test,
                           void *context, IdMap *leaders);

#endif
