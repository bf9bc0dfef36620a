/* approach.h: where two geometries on a sphere come nearest to each other. */
#ifndef GEOMETRY_APPROACH_H
#define GEOMETRY_APPROACH_H

#include "geometry/earth/arc_tree.h"

/* A place on a geometry. */
typedef struct Spot
{
    Vector at;
    int vertex; /* where it is, or where its arc starts; -1 inside a polygon */
    bool is_vertex;
} Spot;

typedef struct Approach
{
    Spot on_a, on_b;
    double chord; /* 0 if they touch */
} Approach;

/* Chords that bound a search. It looks no farther than limit, and stops at a pair within enough. */
typedef struct ChordRange
{
    double enough, limit;
} ChordRange;

#define ANY_CHORD ((ChordRange){0, INFINITY})
#define NO_CHORD ((ChordRange){0, 0})

/* False if they are farther apart than the limit. */
extern bool find_approach(const ArcTree *a, const ArcTree *b, ChordRange range, Approach *approach);

/* The same for their points, lines and rings alone: being inside a polygon does not count. */
extern bool find_path_approach(const ArcTree *a, const ArcTree *b, ChordRange range,
                               Approach *approach);

/* A vertex keeps its exact coordinates. */
extern void spot_lon_lat(const ArcTree *tree, Spot spot, double *lon_lat);

/* Whether the nearest place of an arc to a point lies between its ends; and if so, that place. */
extern bool arc_foot(Vector from, Vector to, Vector point, Vector *foot);

/* Whether a point touches an arc, and neither of its ends. */
static inline bool
arc_passes_through(Vector from, Vector to, Vector point)
{
    Vector foot;

    return arc_foot(from, to, point, &foot) && chord_between(foot, point) <= TOUCHING_CHORD &&
           Min(chord_between(from, point), chord_between(to, point)) > TOUCHING_CHORD;
}

/* Whether each of two arcs has its ends on both sides of the other; and if so, where they cross. */
extern bool arcs_cross(const Vector *a, const Vector *b, Vector *crossing);

#endif
