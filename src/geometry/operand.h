/*
 * operand.h: an argument that is read only as far as it is needed, through the cache.
 *
 * The cache holds toasted values, found by their TOAST pointer, and prepared GEOS forms. What an
 * operand has from it stays valid until the next operand_* or operands_* call that opens one.
 */
#ifndef GEOMETRY_OPERAND_H
#define GEOMETRY_OPERAND_H

#include "geometry/geos/bridge.h"
#include "geometry/geos/work.h"

typedef struct CacheEntry CacheEntry;

/* Holds pointers into itself, so it cannot be copied. */
typedef struct Operand
{
    const Geometry *head; /* enough for the type, axes, SRID, box and number of points */
    Box box;
    const Geometry *whole; /* NULL until it is read and checked */
    Datum datum;
    CacheEntry *entry;
    double aligned[17]; /* room for a value that came with a one-byte header */
} Operand;

/* Curves and surfaces become what geometry_linearized makes of them, but keep their own box. */
extern void operand_open(Operand *operand, Datum datum);

/* Opens two, which must have the same SRID. A Geometry pointer will do as a datum. */
extern void operands_open(Operand *a, Operand *b, Datum first, Datum second);

/* The same two, leaving a geometry of any type as it is. */
extern void operand_peek(Operand *operand, Datum datum);
extern void operands_peek(Operand *a, Operand *b, Datum first, Datum second);

extern const Geometry *operand_geometry(Operand *operand);

/* False if operand_geometry would have to fetch the value again after every opening. */
extern bool operand_stays_in_memory(const Operand *operand);

/* The box of a geometry datum. */
extern Box geometry_datum_box(Datum datum);

/*
 * Counts a use, and returns the prepared form from the second use on. NULL until then, and for a
 * geometry too small or too large to be worth keeping.
 */
extern const GEOSPreparedGeometry *operand_prepared(Operand *operand);

/*
 * What derive makes of the geometry: one allocation with no pointers in it, whose size it reports.
 * The cache keeps it for a toasted value, and for others from their second use on. It has room
 * for one such form, so every caller passes the same function.
 */
extern void *operand_derived(Operand *operand, void *(*derive)(const Geometry *, Size *) );

/* Drops the prepared form, which a failed call may have left half built. */
extern void operand_forget_prepared(Operand *operand);

/* The GEOS form that the cache has since it was prepared, or NULL. */
extern const GEOSGeometry *operand_converted(const Operand *operand);

/* work_of_own_crossings of the whole operand, which the cache remembers with its GEOS form. */
extern Work operand_own_crossings(Operand *operand);

static inline bool
operand_is_empty(const Operand *operand)
{
    return geometry_is_empty(operand->head);
}

static inline int
operand_point_count(const Operand *operand)
{
    return geometry_points(operand->head).count;
}

#endif
