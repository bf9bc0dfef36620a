/* kml.h: geometries to and from KML, which is always in longitude and latitude. */
#ifndef GEOMETRY_KML_H
#define GEOMETRY_KML_H

#include "lib/stringinfo.h"

#include "geometry/geometry.h"

/* Reports bad input as the readers of io/formats.h do. */
extern const Geometry *geometry_from_kml(const char *text, int length, char **problem);

/* Nothing for an empty geometry. attributes, with a space before each, go on the first element. */
extern void geometry_append_kml(StringInfo out, const Geometry *geometry, int decimals,
                                const char *prefix, const char *attributes);

#endif
