/*
 * worker.h: the life of a parallel worker, for the entry that a language names in its Job.
 *
 * The entry calls worker_begin, plans the call's query as the leader did, and calls worker_run. A
 * worker that sees another graph than the leader, or comes to another plan, takes no rows.
 */
#ifndef ENGINE_WORKER_H
#define ENGINE_WORKER_H

#include "storage/dsm.h"
#include "storage/shm_mq.h"
#include "storage/shm_toc.h"

#include "engine/sql/call.h"

#define WORKER_ENTRY(name)                                                                         \
    extern PGDLLEXPORT void name(dsm_segment *segment, shm_toc *toc);                              \
    void name(dsm_segment *segment, shm_toc *toc)

typedef struct Worker
{
    SqlCall *call;      /* whose graph is not open yet */
    const char *option; /* the Job's, or NULL */
    shm_toc *toc;
    struct Board *board;
    shm_mq_handle *queue;
    int message_level; /* client_min_messages, which is raised while the query is planned */
} Worker;

/* NULL if there is nothing for it to do. */
extern Worker *worker_begin(dsm_segment *segment, shm_toc *toc);

/* Works until the rows run out. The engine's plan is prepared, and has not been run. */
extern void worker_run(Worker *worker, Engine *engine);

/* Ends the call. */
extern void worker_end(Worker *worker);

#endif
