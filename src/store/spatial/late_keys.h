/*
 * late_keys.h: the migration from graph format 1, whose spatial tree lacks the literals that its
 * release could not place, such as KML and those in ESRI's systems.
 *
 * A reader cannot write, so it keeps their keys in memory. The next compaction stores them.
 */
#ifndef STORE_SPATIAL_LATE_KEYS_H
#define STORE_SPATIAL_LATE_KEYS_H

#include "store/state.h"

static inline bool
base_may_lack_keys(const Base *base)
{
    return base->version == 1 && base->model == MODEL_RDF;
}

/* Fills recent.late_keys once for each base, and makes cursors of the spatial tree see them. */
extern void late_keys_find(Graph *graph);

#endif
