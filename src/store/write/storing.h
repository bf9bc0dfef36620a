/* storing.h: ends a writing call, by storing its changes if no other writer has spoilt them. */
#ifndef STORE_STORING_H
#define STORE_STORING_H

#include "store/state.h"

/*
 * True if the changes are stored, or there are none. Otherwise the call must start again: after
 * the transaction in obstacle has ended or, if that is invalid, with the right to pack.
 */
extern bool changes_store(Graph *graph, TransactionId *obstacle);

#endif
