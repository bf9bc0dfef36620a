/*
 * task.h: GEOS calls that heed a cancel although GEOS never looks for one in them.
 *
 * Triangulations, concave hulls and several others can take quadratic time with no check for an
 * interrupt. So a call that may be long runs in a child process, which a cancel kills.
 */
#ifndef GEOS_TASK_H
#define GEOS_TASK_H

#include "geometry/geos/bridge.h"

typedef struct GeosTask
{
    /* Calls GEOS and nothing of the server's: no palloc, no error. NULL is GEOS's failure. */
    GEOSGeometry *(*run)(const struct GeosTask *task);
    const GEOSGeometry *input;

    /* For run to use as it likes. */
    double number;
    bool flag;
    const void *other;
} GeosTask;

/* Both give what run returns, for the caller to own. The first uses a child for a large input. */
extern GEOSGeometry *geos_run(GeosTask task);
extern GEOSGeometry *geos_run_apart(GeosTask task);

#endif
