/*
 * spatial.h: finds a graph's geometry terms by their boxes.
 *
 * Every TAG_GEOMETRY term is indexed in its own coordinates, and every well-formed
 * TAG_GEOMETRY_LITERAL and KML literal in CRS84. Empty geometries are not. A term stays in the
 * index for a while after its last fact goes, so look the results up in ORDER_POSX or ORDER_OPSX.
 */
#ifndef STORE_SPATIAL_H
#define STORE_SPATIAL_H

#include "geometry/box.h"
#include "store/graph.h"

typedef struct SpatialSearch SpatialSearch;

/*
 * Lives in the current memory context, and serves any number of searches. Unless key is TERM_NONE,
 * the terms that are not under it may be left out.
 */
extern SpatialSearch *spatial_open(Graph *graph, TermId key);

/*
 * The terms whose boxes meet box, and perhaps some within a float's rounding of it, in ascending
 * order and valid until the next search. Gives up and returns -1 on finding more than limit.
 */
extern int64 spatial_find(SpatialSearch *search, Box box, int64 limit, const TermId **terms);

/* The same, taking longitudes a whole turn apart for one place: some data counts from 0 to 360. */
extern int64 spatial_find_on_earth(SpatialSearch *search, Box box, int64 limit,
                                   const TermId **terms);

#define MOST_TURNED_BOXES 3

/* The box, and those a whole turn from it that such data may meet. Returns how many there are. */
extern int spatial_turn_box(Box box, Box *turned);

/* The SRIDs that the terms are written in, as integers, with 4326 for 0 too; -1 for any. */
extern List *spatial_srids(SpatialSearch *search);

#endif
