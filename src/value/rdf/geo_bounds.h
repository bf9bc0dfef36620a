/* geo_bounds.h: where on the earth a box in some other coordinate system lies. */
#ifndef GEO_BOUNDS_H
#define GEO_BOUNDS_H

#include "geometry/box.h"

/*
 * A box of longitudes and latitudes that holds every place in box, and for SRID 4326 is that box.
 * It is the whole earth where PROJ cannot tell.
 */
extern Box geo_lon_lat_bounds(Box box, int32 srid);

#endif
