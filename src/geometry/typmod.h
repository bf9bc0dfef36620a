/* typmod.h: the type modifier of geometry, as in geometry(MultiPolygon, 4326). */
#ifndef GEOMETRY_TYPMOD_H
#define GEOMETRY_TYPMOD_H

#include "geometry/geometry.h"

/*
 * Fits a geometry to a column, or raises 22023. One without an SRID takes the column's, and a
 * single shape is wrapped for a column of its multi type. The result may be the argument.
 */
extern const Geometry *typmod_apply(const Geometry *geometry, int32 typmod);

/* The SRID in a modifier, or 0; and a modifier that has none, given one. */
extern int32 typmod_srid(int32 typmod);
extern int32 typmod_with_srid(int32 typmod, int32 srid);

/* Reads the words of a modifier, as a type's TYPMOD_IN function gets them. */
extern int32 typmod_read(Datum modifiers);

#endif
