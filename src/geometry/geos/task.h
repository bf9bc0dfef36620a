/*
 * task.h: calls into GEOS that stop when they are told to, and keep to graticule.memory_limit.
 *
 * GEOS looks for an interrupt rarely or never, and cannot be held to a limit. So a call whose
 * predicted work (work.h) is more than brief runs in a child process.
 *
 *     static GEOSGeometry *
 *     hull(const GeosTask *task, GeosScope *scope)
 *     {
 *         return GEOSConvexHull_r(geos, geos_from(scope, task->geometry));
 *     }
 *
 *     return geos_run((GeosTask){hull, geometry}, work_of_sorting(geometry_bulk(geometry)));
 *
 * The functions given here keep to the rules of a ChildCall (child.h).
 */
#ifndef GEOS_TASK_H
#define GEOS_TASK_H

#include "geometry/geos/bridge.h"
#include "geometry/geos/work.h"

typedef struct GeosTask
{
    /* Returns what no scope owns, or NULL for GEOS's failure. */
    GEOSGeometry *(*call)(const struct GeosTask *task, GeosScope *scope);
    const Geometry *geometry; /* the result has its SRID, and no Z unless it has */

    /* For call to use as it likes. */
    double number;
    int option;
    const void *other;
} GeosTask;

extern Geometry *geos_run(GeosTask task, Work work);

/* The same, but NULL if GEOS fails, for geos_fail to report. */
extern Geometry *geos_try(GeosTask task, Work work);

/* For an answer that is no geometry: ask puts it in the question, a struct of the given size. */
extern void geos_ask(void (*ask)(void *question, GeosScope *scope), void *question, size_t size,
                     Work work);

#endif
