/*
 * transfer.h: rows as messages from a worker to the leader.
 *
 * Both number the graph's terms alike, so most ids go as they are. The id of something that a
 * query has computed is private to its process, and goes with its value.
 */
#ifndef ENGINE_TRANSFER_H
#define ENGINE_TRANSFER_H

#include "engine/operator.h"
#include "engine/parallel/job.h"

extern bool ids_are_portable(const TermId *ids, int64 count);

/* Writes some of the operator's rows, from one on. Returns the row after the last. */
extern int transfer_write(const Job *job, const Operator *giver, int row, StringInfo message);

/* Makes the batch of an operator that has the same columns. */
extern void transfer_read(const Job *job, Operator *taker, StringInfo message);

#endif
