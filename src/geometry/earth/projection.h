/*
 * projection.h: coordinate reference systems, from PROJ's database.
 *
 * An SRID is an EPSG code, or failing that an ESRI one. Whatever order an authority gives the
 * axes, X here is east and Y is north. PROJ's network access is off.
 */
#ifndef GEOMETRY_PROJECTION_H
#define GEOMETRY_PROJECTION_H

#include "geometry/geometry.h"
#include "geometry/libraries/proj.h"

typedef struct Ellipsoid
{
    double major_axis; /* the equatorial radius, in metres */
    double flattening;
} Ellipsoid;

#define WGS84_ELLIPSOID ((Ellipsoid){6378137, 1 / 298.257223563})

typedef struct ReferenceSystem
{
    const char *authority; /* of its code */
    bool is_lon_lat;
    bool is_measurable;  /* projected, or in degrees of longitude and latitude */
    bool is_north_first; /* in the authority's order of axes */
    double unit_metres;  /* of a projected system */
    Ellipsoid ellipsoid;
} ReferenceSystem;

/* For every call into PROJ. */
extern PJ_CONTEXT *projection_context(void);

/* The part of a system that has the X and Y of a point, for the caller to destroy; or NULL. */
extern PJ *reference_system_base(const PJ *crs);

/* False if PROJ does not know the SRID. */
extern bool reference_system_find(int32 srid, ReferenceSystem *system);

/* The same, but raises 22023. */
extern ReferenceSystem reference_system_require(int32 srid);

/* Raises 42501 for a user's text that names a file by its path, and 54000 for a very long one. */
extern void reference_system_check_text(const char *definition);

/* Checks and reads WKT, a PROJ string or AUTHORITY:CODE. False if it is no reference system. */
extern bool reference_system_read(const char *definition, ReferenceSystem *system);

/*
 * Reads a name such as ESRI:102003, urn:ogc:def:crs:EPSG::4326 or an opengis.net address. The URN
 * and /def/ forms stand for the authority's order of axes. False if the name is unknown.
 */
extern bool reference_system_from_name(const char *name, size_t length, int32 *srid,
                                       bool *is_north_first);

/* The same, but takes an EPSG code on trust, since it is the SRID. 0 if the name is unknown. */
extern int32 srid_from_name(const char *name, size_t length);

typedef enum SystemNameForm
{
    SYSTEM_NAME_SHORT, /* EPSG:4326 */
    SYSTEM_NAME_URN,   /* urn:ogc:def:crs:EPSG::4326 */
    SYSTEM_NAME_URL    /* http://www.opengis.net/def/crs/EPSG/0/4326 */
} SystemNameForm;

/* NULL if no authority that PROJ knows has the code. */
extern char *srid_name(int32 srid, SystemNameForm form);

/* The geometry itself if it has that SRID. NULL if it has none, or PROJ cannot move a point. */
extern const Geometry *geometry_try_reproject(const Geometry *geometry, int32 srid);

#endif
