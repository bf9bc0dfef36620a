/*
 * planar.h: exact tests on points and segments, and on shapes through their box trees.
 * They are safe on any input, but mean what GEOS's do only for valid input.
 */
#ifndef GEOMETRY_PLANAR_H
#define GEOMETRY_PLANAR_H

#include "geometry/geometry.h"

/* Whether answers from here may stand in for GEOS's. Reads the header and box only. */
extern bool fast_paths_apply(const Geometry *geometry);

/* 1 if c is left of the line from a to b, -1 if it is right, and 0 if it is exactly on it. */
extern int orientation(const double *a, const double *b, const double *c);

/*
 * Whether d is strictly inside the circle through a, b and c, which run anticlockwise. Exact if no
 * product of four ordinates overflows or underflows.
 */
extern bool in_circle(const double *a, const double *b, const double *c, const double *d);

/* Ends count, and a segment may be a single point. */
extern bool segments_meet(const double *a, const double *b, const double *c, const double *d);

/* A point that two segments share, given that they meet. It may be put in room. */
extern const double *segments_meeting_point(const double *a, const double *b, const double *c,
                                            const double *d, double *room);

/* 1 or -1, as orientation, if a ring turns strictly one way and goes round once; otherwise 0. */
extern int convex_ring_orientation(Points ring);

/* Bits, so that the locations of many points can be gathered. */
typedef enum Location
{
    LOCATION_INTERIOR = 1,
    LOCATION_BOUNDARY = 2,
    LOCATION_EXTERIOR = 4
} Location;

/* Where a point is among the polygons of a shape; its points and lines are ignored. */
extern Location locate_point(Shape shape, const double *point);

/*
 * The first point of some point, line or ring of a geometry that is not outside the polygons of
 * another, or NULL. Where paths do not meet, each lies whole where its first point does.
 */
extern const double *find_path_inside(const Geometry *geometry, const Geometry *area);

/*
 * Calls visit for pairs of runs, one from each geometry, near ones first, as long as their boxes
 * are no farther apart than the square root of reach_squared. visit may lower that, or set it
 * below zero to stop.
 */
typedef struct PairSearch
{
    double reach_squared;
    void (*visit)(struct PairSearch *search, Points a, Points b);
    Box around_a, around_b; /* cover the runs that are being visited */
} PairSearch;

extern void search_pairs(PairSearch *search, const Geometry *a, const Geometry *b);

/* The same for parts of geometries, given boxes that cover them. */
extern void search_shape_pairs(PairSearch *search, Shape a, Box around_a, Shape b, Box around_b);

/* A bit for each segment of a run whose box meets a box. The run is one that a search has given. */
extern uint64 segments_near(Points run, const Box *box);

/* Is given the ends of a segment of each run, and returns true to stop the search. */
typedef bool (*SegmentVisitor)(PairSearch *search, const double *a, const double *b,
                               const double *c, const double *d);

/* Visits the pairs of segments whose boxes meet, in the runs that a search is visiting. */
extern void visit_near_segments(PairSearch *search, Points a, Points b, SegmentVisitor visit);

/* Whether any point, line or ring of one meets any of the other. */
extern bool paths_meet(const Geometry *a, const Geometry *b);

/* How one geometry lies to another. */
typedef enum Placement
{
    PLACEMENT_APART,
    PLACEMENT_PATHS_MEET,
    PLACEMENT_INSIDE, /* in the interior of the other's polygons */
    PLACEMENT_OTHER   /* interiors meet, but some of it is outside */
} Placement;

extern Placement geometry_placement(const Geometry *geometry, const Geometry *other);

/* A run of one point stands for one segment of no length. */
static inline int
segment_count(Points run)
{
    return Max(run.count - 1, 1);
}

static inline const double *
segment_end(Points run, int index)
{
    return points_at(run, Min(index + 1, run.count - 1));
}

/* Whether the box of a segment meets a box. Most that do not are found out in two comparisons. */
static inline bool
segment_nears_box(const double *from, const double *to, Box box)
{
    return (from[0] >= box.xmin || to[0] >= box.xmin) &&
           (from[0] <= box.xmax || to[0] <= box.xmax) &&
           (from[1] >= box.ymin || to[1] >= box.ymin) && (from[1] <= box.ymax || to[1] <= box.ymax);
}

static inline Box
segment_box(Points run, int index)
{
    return box_of_segment(points_at(run, index), segment_end(run, index));
}

#endif
