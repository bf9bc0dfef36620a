/* geos_compat.h: every difference between the supported versions of GEOS, 3.11 and later. */
#ifndef GEOS_COMPAT_H
#define GEOS_COMPAT_H

#include "geometry/libraries/geos.h"

#define GEOS_AT_LEAST(minor) (GEOS_VERSION_MAJOR > 3 || GEOS_VERSION_MINOR >= (minor))

#if !GEOS_AT_LEAST(11)
#error "Graticule needs GEOS 3.11 or later"
#endif

/* Before RelateNG, predicates refuse or misjudge collections whose members overlap. */
#define GEOS_RELATES_COLLECTIONS GEOS_AT_LEAST(13)

/* RelateNG nodes only the segments that meet the boxes of both operands. */
#define GEOS_RELATES_IN_WINDOW GEOS_AT_LEAST(13)

/* Before 3.12, the search for a circle takes memory by the ratio of length to width. */
#define GEOS_CIRCLES_FIT_SLIVERS GEOS_AT_LEAST(12)

#endif
