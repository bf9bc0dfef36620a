/*
 * geodesic.h: metres on the WGS 84 ellipsoid, for geometries in longitude and latitude.
 *
 * SRIDs are not looked at. Distances and buffers take an edge to be straight in lon/lat, as the
 * predicates and the indexes do; lengths and areas take it to be the shortest way, unless
 * sphere_ambiguous_edge finds one in the path.
 */
#ifndef GEOMETRY_GEODESIC_H
#define GEOMETRY_GEODESIC_H

#include "geometry/geometry.h"

/* A buffer this wide could hold both poles. */
#define MAX_BUFFER_METRES 9e6

/* Whether a geometry is regular, with latitudes within 90 degrees and longitudes within 360. */
extern bool geometry_is_on_earth(const Geometry *geometry);

/* The same, with an SRID of 4326 or none, which is how a graph's geometries are told to be so. */
static inline bool
geometry_is_lon_lat(const Geometry *geometry)
{
    return (geometry_srid(geometry) == SRID_UNKNOWN || geometry_srid(geometry) == SRID_LON_LAT) &&
           geometry_is_on_earth(geometry);
}

/* The rest need geometry_is_on_earth. */

/* Infinite if either is empty. */
extern double lon_lat_distance(const Geometry *a, const Geometry *b);

extern double lon_lat_length(Shape path);
extern double lon_lat_area(const Geometry *geometry);

/* Cut at the antimeridian. Raises 54000 past MAX_BUFFER_METRES. */
extern const Geometry *lon_lat_buffer(const Geometry *geometry, double metres);

/* The same shape, with edges so short that it does not matter which way they are taken. */
extern const Geometry *lon_lat_densify(const Geometry *geometry);

/*
 * A box that holds every place within so many metres of another box. Where that would cross the
 * antimeridian or hold a pole, it has all longitudes.
 */
extern Box lon_lat_expand(Box box, double metres);

#endif
