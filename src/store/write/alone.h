/*
 * alone.h: lets a call with very many changes write them straight into blocks.
 *
 * No row then lists them for other writers to check against, so it must be the only writer, until
 * its transaction ends.
 */
#ifndef STORE_ALONE_H
#define STORE_ALONE_H

#include "store/state.h"

/* False if another transaction is writing, or has written since the call began. */
extern bool writer_try_packing(Graph *graph);

/* Failing that, raises an error on which graph_write waits for the others and starts again. */
extern void writer_require_packing(Graph *graph);

/* Raises 40001. */
extern _Noreturn void fail_concurrent_change(const char *graph);

#endif
