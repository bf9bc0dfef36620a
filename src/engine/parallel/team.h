/*
 * team.h: the leader's side of a query's parallel workers.
 *
 * The transaction is in parallel mode from the launch to the end, so no SQL may run in between.
 * After an error the server stops the workers, and removes all that they shared.
 */
#ifndef ENGINE_TEAM_H
#define ENGINE_TEAM_H

#include "engine/parallel/job.h"
#include "engine/parallel/ring.h"

typedef struct Team Team;

/* Whether the query can have workers now. */
extern bool team_is_possible(const Engine *engine);

/* For the chain that ends in last, and a ring of that width. NULL if no worker is free. */
extern Team *team_launch(const Job *job, Operator *last, int width, int workers);

extern Ring *team_ring(const Team *team);
extern int team_size(const Team *team);

/* Whether any worker has results to send, or has left. */
extern bool team_has_stirred(Team *team);

/* Makes the taker's batch from a worker's rows. With waits, false means that all have finished. */
extern bool team_receive(Team *team, Operator *taker, bool waits);

/* Once they have. Adds the rows of the workers' operators to the leader's. */
extern void team_end(Team *team);

#endif
