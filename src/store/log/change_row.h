/*
 * change_row.h: the row of the table "recent" that a writing call leaves.
 *
 * The row spells out each term that its facts hold. So it means the same on any base, even one
 * that has since given the term a number or freed it, and its writer need not hold up a compaction.
 */
#ifndef STORE_CHANGE_ROW_H
#define STORE_CHANGE_ROW_H

#include "store/log/entry.h"

/* Writes the call's changes and prefixes. False if they are too large for a row. */
extern bool change_row_write(Graph *graph, StringInfo row, int *flags);

/* The id of the base that its writer saw, from the bytes after the head. */
static inline int64
change_row_base(ByteReader bytes)
{
    return (int64) bytes_number(&bytes, 8);
}

typedef struct ChangeReader
{
    Graph *graph;
    ByteReader bytes;
    uint32 term_count;
    TermEntry *terms; /* their bytes lie in the row */
    uint64 *numbers;  /* in the cache; UNKNOWN_TERM for one that it lacks */
} ChangeReader;

/* Above the number of any term, as a new one would be. */
#define UNKNOWN_TERM ((UINT64CONST(1) << 55) - 1)

/*
 * Starts on the bytes after the head. With adopts, the row's terms and prefixes join the cache's.
 * It allocates in the current memory context.
 */
extern ChangeReader change_reader_begin(Graph *graph, ByteReader bytes, bool adopts);

/* A fact by column name, in the cache's ids. */
extern bool change_reader_next(ChangeReader *reader, Change *change);

extern void change_reader_end(ChangeReader *reader);

#endif
