/*
 * nearest.h: searches a GiST index of geometry for the nearest rows, by reading its pages directly.
 *
 * PostgreSQL's scan calls the operator class for each entry of a page and queues them all, since it
 * does not know how many rows are wanted. With a reach that shrinks, nearly all can be passed over.
 */
#ifndef GEOMETRY_INDEX_NEAREST_H
#define GEOMETRY_INDEX_NEAREST_H

#include "storage/itemptr.h"
#include "utils/relcache.h"
#include "utils/snapshot.h"

#include "geometry/box.h"

/*
 * Visits, near ones first, at least the rows whose boxes are within reach of a finite box, whether
 * or not the snapshot sees them. visit may lower the reach, or set it below zero to stop.
 */
typedef struct IndexSearch
{
    Relation index; /* of gist_geometry_ops_2d, in its first column */
    Snapshot snapshot;
    Box probe;
    double *reach;
    void (*visit)(struct IndexSearch *search, ItemPointerData row);
} IndexSearch;

extern void index_search_nearest(IndexSearch *search);

#endif
