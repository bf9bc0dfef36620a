/* sites.h: the distinct points of a geometry, in order, and their convex hull. */
#ifndef GEOMETRY_SITES_H
#define GEOMETRY_SITES_H

#include "geometry/geometry.h"

typedef struct Site
{
    double at[2];        /* what the exact tests see */
    const double *point; /* with all its ordinates */
} Site;

/* Ordered by x and then y, with no two alike. */
typedef struct Sites
{
    Site *items;
    int count;
} Sites;

/* Of a regular geometry. The sites are scaled so that orientation and in_circle are exact. */
extern Sites list_sites(const Geometry *geometry);

/* Orders any sites in place, and drops repeats. */
extern void sites_sort(Sites *sites);

/* Drops each site that is nearer than the tolerance to an earlier one that stays. */
extern void sites_thin(Sites *sites, double tolerance);

/*
 * Puts the numbers of the hull's sites in ring, clockwise and without closing it, and returns their
 * count. ring has room for twice the sites. Sites on one line are passed there and back.
 */
extern int sites_hull(Sites sites, bool corners_only, int *ring);

#endif
