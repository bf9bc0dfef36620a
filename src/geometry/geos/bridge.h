/*
 * bridge.h: GEOS objects that leak nothing when an error unwinds, and GEOS's errors.
 *
 * To call GEOS, see task.h. Never raise an error inside a callback that GEOS calls.
 */
#ifndef GEOS_BRIDGE_H
#define GEOS_BRIDGE_H

#include "geometry/builder.h"
#include "geometry/geos/geos_compat.h"

/* The handle for every GEOS call; set by the first geos_begin. */
extern GEOSContextHandle_t geos;

/* Owns GEOS objects until geos_end, or until the memory context it was begun in goes. */
typedef struct GeosScope GeosScope;

extern GeosScope *geos_begin(void);
extern void geos_end(GeosScope *scope);

/* Raises the cancel that stopped the last GEOS call, or else its failure as 22000. */
extern void geos_fail(void) __attribute__((noreturn));

/* Raises only an interrupt or a lack of memory, for a caller that goes on after a failure. */
extern void geos_require_plain_failure(void);

/* What geos_fail would report, for carrying a failure over from another process. */
extern const char *geos_last_error(void);
extern void geos_set_last_error(const char *message);

/* Raises 0A000: the feature needs GEOS 3.minor. For the #else of GEOS_AT_LEAST. */
extern void geos_too_old(const char *feature, int minor) __attribute__((noreturn));

/* Gives a result of GEOS to the scope, and returns it. NULL is a failure. */
extern GEOSGeometry *geos_own(GeosScope *scope, GEOSGeometry *geometry);

/* The same for any other object, which destroy will be called on. */
extern void *geos_own_object(GeosScope *scope, void *object, void (*destroy)(void *object));

/* Takes an object back, for a GEOS call that consumes it. Quickest from newest to oldest. */
extern void *geos_release(GeosScope *scope, void *object);

/* The answer of a GEOS predicate; 2 is a failure. */
extern bool geos_truth(char answer);

/* Checks a GEOS call that returns 0 for failure. */
extern void geos_check(int status);

/* Moves a string that GEOS made into the current memory context. NULL is a failure. */
extern char *geos_string(GeosScope *scope, char *string);

typedef enum GeosOption
{
    GEOS_KEEP_EMPTY = 1,     /* empty members stay; GEOS 3.11 crashes on them in many functions */
    GEOS_PAD_PATHS = 2,      /* close rings and repeat points, where GEOS would refuse a path */
    GEOS_ALLOW_NONFINITE = 4 /* NaN and infinity pass; many GEOS functions then never return */
} GeosOption;

/*
 * A GEOS copy that the scope owns, with Z but without M or SRID. Unless options say otherwise,
 * empty members are left out and an irregular geometry is refused with 22023.
 */
extern GEOSGeometry *geos_from(GeosScope *scope, const Geometry *geometry);
extern GEOSGeometry *geos_from_shape(GeosScope *scope, Shape shape, int options);

/* A collection of the given type, out of members that the scope owns and that it consumes. */
extern GEOSGeometry *geos_collect(GeosScope *scope, GeometryType type, GEOSGeometry **members,
                                  int count);

/* A GeometryCollection of copies of the geometries, the empty ones too. */
extern GEOSGeometry *geos_from_array(GeosScope *scope, const Geometry *const *geometries,
                                     int count);

/* Adds a GEOS geometry to a builder whose axes are XY or XYZ. */
extern void builder_add_geos(GeometryBuilder *builder, const GEOSGeometry *source);

/* The result has Z if axes and source both do. */
extern Geometry *geometry_from_geos(const GEOSGeometry *source, int32 srid, Axes axes);

#endif
