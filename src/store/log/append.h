/* append.h: adds a row to the table "recent", unless a row that the call did not see forbids it. */
#ifndef STORE_APPEND_H
#define STORE_APPEND_H

#include "store/log/entry.h"

/* Whether the row that the scan is at stands in the call's way. */
typedef bool (*RowCheck)(Graph *graph, const RowScan *scan);

/* Checks for any row at all, for any base, and for any row that changes facts. */
extern bool row_is_any(Graph *graph, const RowScan *scan);
extern bool row_is_base(Graph *graph, const RowScan *scan);
extern bool row_has_changes(Graph *graph, const RowScan *scan);

/*
 * Goes through the rows that the snapshot does not see, committed or not, and even those that a
 * compaction has deleted since. Returns the writer of the first that the check finds, if any.
 */
extern TransactionId log_find_unseen(Graph *graph, RowCheck check);

/*
 * Does the same, and if it finds none, appends the row before any other can come. Returns its id,
 * or else 0 and the writer in the way. check may be NULL.
 */
extern int64 log_append(Graph *graph, StringInfo row, EntryKind kind, int flags, RowCheck check,
                        TransactionId *obstacle);

/* A number above all that the table's rows have used for elements, committed or not. */
extern uint64 log_next_serial(Graph *graph);

#endif
