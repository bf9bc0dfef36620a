/* copy_walk.h: lists all the facts of a copy, for a scan that binds both ends or counts by one. */
#ifndef ENGINE_COPY_WALK_H
#define ENGINE_COPY_WALK_H

#include "engine/operator.h"
#include "engine/source/adjacency.h"

typedef struct CopyWalk
{
    const Adjacency *adjacency;
    uint64 number;   /* of the key that it is at */
    uint32 position; /* among the facts */
} CopyWalk;

/*
 * Adds rows for the operator's current one. outputs are those of the keys, the other ends and the
 * edges, and any may be NULL. True at the end, and false if the batch is full first.
 */
extern bool copy_walk_add_rows(CopyWalk *walk, Operator *self, const OutputRef outputs[3]);

#endif
