/*
 * term_batch.h: adds a load's terms to a large dictionary many at a time.
 *
 * Looking up one packed term waits for memory at each level of the tree and again at its page. A
 * batch is sorted by hash and then by number, so that it goes through both in order. Until then
 * its terms are the call's local terms, which every function of the dictionary can read.
 */
#ifndef STORE_TERM_BATCH_H
#define STORE_TERM_BATCH_H

#include "store/dictionary/dictionary.h"

#define TERM_BATCH_SIZE (32 * 1024)

/* Whether a batch would pay, and may start: it needs the local terms to itself. */
extern bool term_batch_may_start(const Graph *graph);

/* A local id for the term; as dictionary_add for a long one, or when the batch is full. */
extern TermId term_batch_put(Graph *graph, TermTag tag, const char *data, Size length);

/* Adds the batch's terms to the dictionary, and replaces their local ids in these facts. */
extern void term_batch_resolve(Graph *graph, Fact *facts, int count);

#endif
