/*
 * exchange.h: the two operators between which a chain can run in several processes.
 *
 * Split hands on its input a few rows at a time, and times what follows. If the rest looks long
 * enough, it starts workers and deals the rows to them too. Gather adds the workers' rows to the
 * leader's. Until then, both only pass rows on, and a plan's listing leaves them out.
 */
#ifndef ENGINE_EXCHANGE_H
#define ENGINE_EXCHANGE_H

#include "engine/parallel/job.h"
#include "engine/parallel/ring.h"

typedef struct Exchange
{
    Job job;
    Operator *split;
    Operator *gather;
    Operator *consumer; /* follows Gather, and has a reducer */
    struct Team *team;  /* in the leader, while it has workers */
    Ring *ring;         /* then, and in a worker */
    int workers;        /* that were started */
    int64 dealt_rows;   /* that they took, if the query is measured */
} Exchange;

/* Puts Split before first, and Gather before consumer. The chain must not be prepared yet. */
extern Exchange *exchange_insert(const Job *job, Operator *first, Operator *consumer);

/* What share of its default parallel_setup_cost has. All the thresholds go with it. */
extern double exchange_reluctance(void);

#endif
