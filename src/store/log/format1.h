/*
 * format1.h: reads the table "recent" as release 0.1.0 wrote it.
 *
 * Its rows are all committed, so they count as one with their base. Rows of the present format may
 * follow them, and the next compaction replaces them all.
 */
#ifndef STORE_FORMAT1_H
#define STORE_FORMAT1_H

#include "store/log/entry.h"

/* Adopts a base whose head has been read, with the rows of that format which follow it. */
extern void format1_read(Graph *graph, Row *base, const EntryHead *base_head);

#endif
