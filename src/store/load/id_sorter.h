/* id_sorter.h: sorts any number of ids and drops the repeats, in a temporary file if need be. */
#ifndef STORE_ID_SORTER_H
#define STORE_ID_SORTER_H

#include "value/term.h"

/* Empty when zeroed but for the memory. */
typedef struct IdSorter
{
    MemoryContext memory;
    struct IdSort *sort; /* NULL while it is empty */
} IdSorter;

extern void id_sorter_add(IdSorter *sorter, TermId id);

/* Reads the ids in ascending order. Add none until it has returned false, and is empty again. */
extern bool id_sorter_next(IdSorter *sorter, TermId *id);

static inline bool
id_sorter_is_empty(const IdSorter *sorter)
{
    return sorter->sort == NULL;
}

#endif
