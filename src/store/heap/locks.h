/*
 * locks.h: the locks by which a graph's writers keep out of each other's way.
 *
 * They lock the table "recent" as an object, which neither waits for nor stops VACUUM. pg_locks
 * shows which one it is in objsubid. Each lasts until it is released or the transaction ends.
 */
#ifndef STORE_LOCKS_H
#define STORE_LOCKS_H

#include "storage/lock.h"
#include "utils/resowner.h"

typedef enum GraphLock
{
    LOCK_WRITERS, /* shared by the transactions that write; graph_lock takes it alone */
    LOCK_PACKING, /* to write blocks */
    LOCK_APPEND,  /* for the moment of checking the newest rows and adding one */
    LOCK_GATE,    /* holds back new writers for one that keeps losing to them */
    LOCK_SERIALS  /* and those after it: each a stretch of numbers for new elements */
} GraphLock;

#define GRAPH_LOCKS (PG_UINT16_MAX + 1)
#define SHARED_LOCK RowExclusiveLock

typedef struct GraphLocks
{
    Oid table;
    ResourceOwner owner; /* of the call, which outlasts the subtransaction that it may run in */
} GraphLocks;

extern void lock_take(GraphLocks locks, int which, LOCKMODE mode);
extern bool lock_try(GraphLocks locks, int which, LOCKMODE mode);
extern void lock_release(GraphLocks locks, int which, LOCKMODE mode);
extern bool lock_holds(GraphLocks locks, int which, LOCKMODE mode);

#endif
