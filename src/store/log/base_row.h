/* base_row.h: the row of the table "recent" that a compaction leaves. */
#ifndef STORE_BASE_ROW_H
#define STORE_BASE_ROW_H

#include "store/log/entry.h"

/* Empties the cache's recent changes, and keeps its blocks if they are good for this base. */
extern void base_adopt(GraphCache *cache, const Base *base);

/* Adopts the base in a row whose head has been read, with its prefixes and holes. */
extern void base_row_read(GraphCache *cache, Row *row, const EntryHead *head);

/* The parts that format 1 has too. */
extern void base_read_lineage(ByteReader *bytes, Base *base, int first);
extern TreeRoot base_read_root(ByteReader *bytes);

/* Call before writing a block or page: from here on the cache is of a new base. */
extern void base_begin(GraphCache *cache);

/* The row for cache->base, which must have absorbed all the rows that the cache applied. */
extern void base_row_write(const GraphCache *cache, StringInfo row);

#endif
