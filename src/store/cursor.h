/*
 * cursor.h: reads one graph's facts in a chosen order.
 *
 * Facts are always given and returned by column name, whatever the order. A seek costs tens of
 * nanoseconds near the cursor's last position and a few hundred elsewhere, so keep a cursor for
 * each access path, and probe in ascending order where that comes cheaply.
 */
#ifndef STORE_CURSOR_H
#define STORE_CURSOR_H

#include "store/handle.h"

#define FACT_BATCH_SIZE 256

typedef struct FactCursor FactCursor;

/* From 1 to FACT_BATCH_SIZE facts, column by column. Only the wanted columns are filled. */
typedef struct FactBatch
{
    int count;
    const TermId *column[FACT_COLUMNS];
} FactBatch;

/* wanted is a set of WANT_ flags. The cursor lives in the current memory context, and is empty. */
extern FactCursor *cursor_open(Graph *graph, FactOrder order, int wanted);

/* Optional: frees the cursor before its memory context goes. */
extern void cursor_close(FactCursor *cursor);

/* Selects the facts that equal key in the order's first bound columns, from 0 to 4. */
extern void cursor_seek(FactCursor *cursor, const Fact *key, int bound);

/* The same, and with the order's next column in range. */
extern void cursor_seek_range(FactCursor *cursor, const Fact *key, int bound, TermRange range);

/*
 * Within the selection, moves to the first fact whose next column after the bound ones is at
 * least term. It may move back. This is the step of merge joins and of listing distinct values.
 */
extern void cursor_skip_to(FactCursor *cursor, TermId term);

/* Fills batch, which stays valid until the next call on this cursor. False at the end. */
extern bool cursor_next(FactCursor *cursor, FactBatch *batch);

/* Reads one fact, with all its columns. False at the end. */
extern bool cursor_next_fact(FactCursor *cursor, Fact *fact);

/* Exactly how many selected facts are still unread, in logarithmic time. Does not move. */
extern int64 cursor_count(FactCursor *cursor);

/* The same, for choosing a plan. It is no read, so a writer must conclude nothing from it, even 0.
 */
extern int64 cursor_estimate(FactCursor *cursor);

/* cursor_count where that is cheap, and for a graph over tables cursor_estimate. */
extern int64 cursor_size(FactCursor *cursor);

/* Passes over count facts, in logarithmic time but for the recent changes among them. */
extern void cursor_advance(FactCursor *cursor, int64 count);

/* One-off forms, on cursors that the graph keeps. */
extern int64 graph_count(Graph *graph, FactOrder order, const Fact *key, int bound);
extern int64 graph_estimate(Graph *graph, FactOrder order, const Fact *key, int bound);
extern bool graph_first(Graph *graph, FactOrder order, const Fact *key, int bound, Fact *found);

/* For a writer that knows a selection to be empty: counts it as read, without the cost. */
extern void graph_assume_none(Graph *graph, FactOrder order, const Fact *key, int bound);

static inline bool
graph_contains(Graph *graph, const Fact *fact)
{
    Fact found;

    return graph_first(graph, ORDER_SPOX, fact, FACT_COLUMNS, &found);
}

#endif
