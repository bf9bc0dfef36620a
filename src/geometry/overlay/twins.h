/*
 * twins.h: vertices that are a few rounding errors apart.
 *
 * GEOS orders the edges at a node by rounded differences, so it cannot tell the directions to twins
 * apart. It may then lose whole faces.
 */
#ifndef GEOMETRY_TWINS_H
#define GEOMETRY_TWINS_H

#include "geometry/geos/task.h"

/* Quick, and true for all but about one in a million geometries that have them. */
extern bool may_have_twins(const Geometry *geometry);

/* Moves each vertex of some regular geometries onto its first twin, in place. False for none. */
extern bool merge_twins(Geometry **geometries, int count);

/*
 * As geos_run, for a task that merges polygons. If they have twins, it also runs without, and that
 * result is taken unless the first has the same area and is valid.
 */
extern Geometry *geos_run_minding_twins(GeosTask task, Work work);

#endif
