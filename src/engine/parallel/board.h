/* board.h: what the leader and its workers share, in the memory of their parallel context. */
#ifndef ENGINE_BOARD_H
#define ENGINE_BOARD_H

#include "port/atomics.h"

#include "engine/operator.h"

typedef enum BoardKey
{
    KEY_BOARD = 1,
    KEY_BRIEF, /* see board_write_text */
    KEY_RING,
    KEY_QUEUES /* one for each worker's rows */
} BoardKey;

#define QUEUE_BYTES (128 * 1024)

typedef struct Board
{
    int brief_length;
    uint64 plan_hash;
    bool is_measured;
    char copy_file[MAXPGPATH]; /* set before the first rows are in the ring; or empty */

    pg_atomic_uint32 unfinished;  /* workers that may have taken rows, and not sent all results */
    pg_atomic_uint32 has_stirred; /* some worker has results to send, or has left */

    /* If measured: the rows that the workers' operators gave, in the order of board_operators. */
    pg_atomic_uint64 rows[FLEXIBLE_ARRAY_MEMBER];
} Board;

/* The operators of a chain and of all its branches. */
extern List *board_operators(Operator *last);

/* Tells whether two processes have made the same plan of them. */
extern uint64 board_hash_plan(const List *operators);

/*
 * The brief holds the graph's name, the query, its parameters and the job's option as these texts.
 * Then come the planner's samples, the graph's view and the planner's verdicts. A text is read as
 * an aligned copy.
 */
extern void board_write_text(StringInfo brief, const void *bytes, Size length);
extern char *board_read_text(StringInfo brief);

#endif
