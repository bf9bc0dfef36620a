/* attempt.h: runs a call that writes, and tells its caller when it must be run again. */
#ifndef STORE_ATTEMPT_H
#define STORE_ATTEMPT_H

#include "datatype/timestamp.h"

#include "store/graph_types.h"

/* Zero it before a call's first attempt. */
typedef struct Attempts
{
    int failed;
    TimestampTz first_failure;
    Oid gate; /* the graph's table, if new writers are being held back for this call */
} Attempts;

/*
 * Calls change, which reads and writes a graph that is open for writing, and stores its changes.
 *
 * False if another writer got in the way. That one has then ended, and the handle is only good for
 * graph_close. Discard all that change made, as after an error, open the graph, and try again.
 * At repeatable read, a writer in the way that has committed raises 40001.
 *
 * change must have no effect outside the graph, close any file that it opens, and keep the handle
 * open. After graph_lock_for_packing none of that applies, since the first attempt is the last.
 */
extern bool graph_write(Graph *graph, Attempts *attempts, void (*change)(void *argument),
                        void *argument);

/* The whole loop, for a caller with nothing to set up. Each attempt has memory of its own. */
extern void graph_open_and_write(const char *name, Graph **graph, void (*change)(void *argument),
                                 void *argument);

#endif
