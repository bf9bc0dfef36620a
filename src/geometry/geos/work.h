/*
 * work.h: predicts how long GEOS may take over a geometry.
 *
 * A prediction errs on the long side. Once it is no longer brief, it may stop counting.
 */
#ifndef GEOS_WORK_H
#define GEOS_WORK_H

#include "geometry/geometry.h"

/* Microseconds, roughly. */
typedef double Work;

/* Whether the backend may do so much without heeding an interrupt or graticule.memory_limit. */
extern bool work_is_brief(Work work);

typedef struct Bulk
{
    double points;
    double parts; /* rings, members and the whole */
} Bulk;

/* Reads the header only. */
static inline Bulk
geometry_bulk(const Geometry *geometry)
{
    return (Bulk){geometry_points(geometry).count, geometry_type(geometry) == GEOMETRY_POINT
                                                       ? 1
                                                       : geometry_body(geometry)->node_count};
}

static inline Bulk
bulk_add(Bulk a, Bulk b)
{
    return (Bulk){a.points + b.points, a.parts + b.parts};
}

/* A copy into GEOS, and a few passes over it. */
static inline Work
work_of_reading(Bulk bulk)
{
    return 0.1 * bulk.points + bulk.parts;
}

/* Sorting or indexing the points, and making a graph of the parts. */
static inline Work
work_of_sorting(Bulk bulk)
{
    return bulk.points + 5 * bulk.parts;
}

/* Finding where each part of one lies in the other, without an index. */
static inline Work
work_of_locating(Bulk parts, Bulk in)
{
    return parts.parts * (0.002 * in.points + 0.01 * in.parts);
}

/* Joining lines into rings, and finding the shell of each hole. */
static inline Work
work_of_polygonizing(Bulk bulk)
{
    return 2 * work_of_sorting(bulk) + 2 * work_of_locating(bulk, bulk);
}

/* Comparing each point with all others, as triangulations and hulls do at their worst. */
static inline Work
work_of_pairing(Bulk bulk)
{
    return work_of_sorting(bulk) + 0.02 * bulk.points * bulk.points;
}

/*
 * Splitting segments where they meet those of another geometry. It is the crossings that decide
 * this, so they are estimated from a sample.
 */
extern Work work_of_crossings(const Geometry *a, const Geometry *b);

/* The same where a geometry meets itself, for its segments in a window. */
extern Work work_of_own_crossings(const Geometry *geometry, Box window);

/* Looking for a crossing, and stopping at the first. */
extern Work work_of_first_crossing(const Geometry *geometry);

/*
 * All that goes into the graph of a geometry's linework and the polygons made from it, times a
 * weight. Segments within reach are snapped together.
 */
extern Work work_of_noding(const Geometry *geometry, double reach, double weight);

/* The same for two together. */
extern Work work_of_overlay(const Geometry *a, const Geometry *b, double reach, double weight);

/* All of a buffer or an offset curve. */
extern Work work_of_outline(const Geometry *geometry, double radius, double quadrant_segments);

#endif
