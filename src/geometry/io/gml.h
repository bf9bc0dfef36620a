/* gml.h: geometries to and from GML 2 and 3. */
#ifndef GEOMETRY_GML_H
#define GEOMETRY_GML_H

#include "lib/stringinfo.h"

#include "geometry/geometry.h"

/*
 * Reads one geometry element, in any namespace. The coordinates stay in the order written, there
 * is no SRID, and *srs_name is the document's srsName or NULL. Problems are as in formats.h.
 */
extern Geometry *geometry_from_gml(const char *text, size_t length, char **srs_name,
                                   char **problem);

/* Numbered as ST_AsGML's options are. */
typedef enum GmlOption
{
    GML_LONG_CRS = 1,
    GML_NO_DIMENSION = 2,
    GML_LINE_STRINGS = 4, /* in GML 3, LineString and not Curve */
    GML_LATITUDE_FIRST = 16,
    GML_BOX_ONLY = 32
} GmlOption;

typedef struct GmlStyle
{
    int version;
    int decimals;
    int options;
    const char *prefix;     /* with its colon, or "" */
    const char *attributes; /* of the root, each after a space and ready to write */
} GmlStyle;

extern void geometry_append_gml(StringInfo out, const Geometry *geometry, const GmlStyle *style);

#endif
