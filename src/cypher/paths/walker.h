/* walker.h: lists the matches of a program depth first, and can pause after each. */
#ifndef CYPHER_WALKER_H
#define CYPHER_WALKER_H

#include "cypher/exec/pool.h"
#include "cypher/paths/breadth.h"

typedef struct Walker Walker;

/* Keeps a walk to paths of one length, with a search that started where the walk must end. */
typedef struct WalkLimit
{
    const Breadth *breadth; /* it has advanced to the length, or is exhausted */
    int64 length;
    bool takes_shorter;
    int64 next; /* the walk lowers this to the least greater length that may have a path */
} WalkLimit;

extern Walker *path_walker_create(PathProgram *program);

/* The row is the walker's to write until the walk ends. limit may be NULL. */
extern void path_walker_start(Walker *walker, TermId vertex, TermId *row, WalkLimit *limit);

/* Finds the next match, and sets the variables of its stops. False at the end. */
extern bool path_walker_next(Walker *walker);

/* Sets the other variables of that match, but only such paths as are wanted. */
extern void path_walker_describe(const Walker *walker, const VariableSet *wanted, ValuePool *pool);

#endif
