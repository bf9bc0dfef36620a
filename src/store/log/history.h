/*
 * history.h: reads and writes the table "recent". docs/internals/storage.md has the layout of its
 * rows.
 */
#ifndef STORE_HISTORY_H
#define STORE_HISTORY_H

#include "store/state.h"

/* Brings the cache to the last row that the snapshot sees. */
extern void history_read(Graph *graph);

/* Writes the first base of an empty graph. */
extern void history_start(Tables *tables, GraphModel model);

/* Adds a row with the terms and changes of this call, if there are any. */
extern void history_write_changes(Graph *graph);

/* Replaces every row with cache->base, which must have absorbed all that was recent. */
extern void history_write_base(Graph *graph);

/* Call before writing a block or page: from here on the cache is of a new base. */
extern void history_begin_base(GraphCache *cache);

#endif
