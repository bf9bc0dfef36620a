/* formats.h: geometries to and from WKT, WKB and GeoJSON. */
#ifndef GEOMETRY_FORMATS_H
#define GEOMETRY_FORMATS_H

#include "lib/stringinfo.h"

#include "geometry/geometry.h"

/*
 * Every reader takes bytes that need no terminator or alignment, and trusts none of them. Given
 * bad input and a place for the problem, it puts a message there and returns NULL; given NULL
 * for that place, it raises 22P02 (0A000 for a curve or surface, 54001 for nesting).
 */

/* What the SQL type accepts: WKT, EWKT, hex (E)WKB or GeoJSON. */
extern Geometry *geometry_parse(const char *text, size_t length, char **problem);

/* WKT or EWKT. Rings must be closed and have four points, and lines two. */
extern Geometry *geometry_from_wkt(const char *text, size_t length, char **problem);

/* ISO or extended WKB, under the same rules. */
extern Geometry *geometry_from_wkb(const char *bytes, size_t length, char **problem);

/* Also admits irregular lines and rings, so it reads back whatever geometry_append_wkb wrote. */
extern Geometry *geometry_from_any_wkb(const char *bytes, size_t length, char **problem);

/* A GeoJSON geometry object. The SRID is 4326 unless a "crs" member says otherwise. */
extern Geometry *geometry_from_geojson(const char *text, size_t length, char **problem);

/* The same readers, for callers that take curves and surfaces too. */
extern Geometry *any_geometry_parse(const char *text, size_t length, char **problem);
extern Geometry *any_geometry_from_wkt(const char *text, size_t length, char **problem);
extern Geometry *any_geometry_from_wkb(const char *bytes, size_t length, char **problem);
extern Geometry *any_geometry_from_any_wkb(const char *bytes, size_t length, char **problem);

#define WKT_DEFAULT_DECIMALS 15
#define GEOJSON_DEFAULT_DECIMALS 9
#define ALL_DECIMALS 30 /* enough for any double to be read back exactly */

/* Writers raise 54000 when the output would pass 1 GB. Those of WKT and WKB take any type. */

/* The shortest digits that identify a number, rounded to at most so many decimals. */
extern void append_ordinate(StringInfo out, double value, int decimals);

/* ISO WKT, or PostGIS's EWKT with the SRID. */
extern void geometry_append_wkt(StringInfo out, const Geometry *geometry, int decimals);
extern void geometry_append_ewkt(StringInfo out, const Geometry *geometry, int decimals);

typedef enum WkbOption
{
    WKB_ISO = 0,
    WKB_EXTENDED = 1, /* EWKB: loses nothing, and is the form to keep outside a geometry column */
    WKB_BIG_ENDIAN = 2,
    WKB_HEX = 4
} WkbOption;

extern void geometry_append_wkb(StringInfo out, const Geometry *geometry, int options);

/* Numbered as ST_AsGeoJSON's options are. */
typedef enum GeoJsonOption
{
    GEOJSON_PLAIN = 0,
    GEOJSON_BOX = 1,
    GEOJSON_SHORT_CRS = 2,
    GEOJSON_LONG_CRS = 4,
    GEOJSON_CRS_UNLESS_LON_LAT = 8
} GeoJsonOption;

extern void geometry_append_geojson(StringInfo out, const Geometry *geometry, int decimals,
                                    int options);

#endif
