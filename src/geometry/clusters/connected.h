/* connected.h: clusters of geometries that are linked by being near each other, or by meeting. */
#ifndef GEOMETRY_CONNECTED_H
#define GEOMETRY_CONNECTED_H

#include "geometry/functions/arguments.h"

/* An array with a collection for each cluster, or NULL for none. With no reach, members must meet.
 */
extern Datum clusters_as_array(FunctionCallInfo fcinfo, Geometries list, const double *reach);

#endif
