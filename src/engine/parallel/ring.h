/* ring.h: a queue of rows in shared memory, which the leader fills and any process takes from. */
#ifndef ENGINE_RING_H
#define ENGINE_RING_H

#include "engine/operator.h"

typedef struct Ring Ring;

/* The same for rows of any width, up to RING_MOST_COLUMNS. */
extern Size ring_size(void);

#define RING_MOST_COLUMNS 100

extern Ring *ring_create(void *memory, int width);

/* Adds the batch's rows from start on, as far as they fit. Returns how many. */
extern int ring_put(Ring *ring, const Batch *batch, int start);

/* Says that no more will come. */
extern void ring_close(Ring *ring);

/* Makes the operator's batch of at most so many rows. False if the ring is empty. */
extern bool ring_take(Ring *ring, Operator *taker, int most);

/* Waits until it has rows, which another process may still take first. False if it never will. */
extern bool ring_wait(Ring *ring);

/* Whether it is closed and empty. */
extern bool ring_is_spent(Ring *ring);

#endif
