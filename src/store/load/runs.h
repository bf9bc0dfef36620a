/* runs.h: sorted runs of keys in a temporary file, packed as blocks, and their merge. */
#ifndef STORE_RUNS_H
#define STORE_RUNS_H

#include "storage/buffile.h"

#include "store/btree/tree.h"

/* Empty when zeroed. */
typedef struct Runs
{
    BufFile *file;
    List *lists[FACT_ORDERS];
} Runs;

/* How many bytes a load or a removal may use in all. */
extern Size sorting_memory(void);

/* Appends facts, which are sorted in the order. It keeps a few bytes in the current context. */
extern void runs_write(Runs *runs, FactOrder order, const Key *facts, int64 count);

/*
 * Merges an order's runs, with a weight of 1 to add their keys or -1 to remove. The stream lies in
 * the current memory context.
 */
extern ChangeStream *runs_merge(Runs *runs, FactOrder order, int weight);

extern void runs_close(Runs *runs);

#endif
