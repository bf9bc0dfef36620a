/* prefix_table.h: every prefix that a graph's loads have declared, with each IRI that it was given.
 */
#ifndef STORE_PREFIX_TABLE_H
#define STORE_PREFIX_TABLE_H

#include "base/hash_index.h"
#include "store/graph_types.h"

/* Zeroed, it is empty. */
typedef struct PrefixTable
{
    List *prefixes;  /* oldest first */
    HashIndex pairs; /* by name and IRI */
    HashIndex names; /* to the newest with each name */
    Size bytes;
} PrefixTable;

/* Copies the prefix into memory. False if the table has this name with this IRI already. */
extern bool prefix_table_add(PrefixTable *table, MemoryContext memory, Prefix prefix);

/* Copies of the IRIs that a name was given, newest first. */
extern List *prefix_table_iris(const PrefixTable *table, const char *name);

#endif
