/* term_table.h: terms in memory, numbered in the order they were added and found by their bytes. */
#ifndef STORE_TERM_TABLE_H
#define STORE_TERM_TABLE_H

#include "base/hash_index.h"
#include "value/term.h"

typedef struct TermEntry
{
    const char *data; /* followed by a zero byte */
    uint32 length;
    uint8 tag;
    bool starts_allocation; /* in a TermTable, whose terms share them */
} TermEntry;

/* A term to look for, with its stored hash. */
typedef struct TermProbe
{
    TermEntry entry;
    uint32 hash;
} TermProbe;

/* Ready for use when zeroed and given a context. Bytes never move. */
typedef struct TermTable
{
    MemoryContext context;
    TermEntry *entries;
    uint32 count;
    HashIndex index; /* by the terms' stored hashes */
    char *spare;
    Size spare_size;
    Size byte_count;
} TermTable;

extern TermProbe term_probe(TermTag tag, const char *data, Size length);

static inline bool
term_entry_equal(const TermEntry *left, const TermEntry *right)
{
    return left->tag == right->tag && left->length == right->length &&
           memcmp(left->data, right->data, left->length) == 0;
}

/* The term's position in entries, or -1. */
extern int64 term_table_find(const TermTable *table, const TermProbe *probe);

/* Ahead of a term_table_find, so that it need not wait for memory. */
static inline void
term_table_prefetch(const TermTable *table, uint32 hash)
{
    hash_index_prefetch(&table->index, hash);
}

/* Adds a copy of a term that is not there, and returns its position. */
extern int64 term_table_add(TermTable *table, const TermProbe *probe);

/* Forgets the terms from a position on. */
extern void term_table_truncate(TermTable *table, uint32 count);

#endif
