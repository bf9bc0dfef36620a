/*
 * spatial_key.h: where a geometry term stands in the spatial tree.
 *
 * A key is (size class, corner, reach, term). The corner is the box's least x and y as ordered
 * floats, interleaved along a Z curve; the reach is how far the other corner is, in those units.
 * The class bounds the box's size, so the corners worth reading lie in a window around the query.
 */
#ifndef STORE_SPATIAL_KEY_H
#define STORE_SPATIAL_KEY_H

#include "store/dictionary/term_table.h"
#include "store/key.h"

#define Z_X_BITS UINT64CONST(0x5555555555555555)
#define Z_Y_BITS UINT64CONST(0xAAAAAAAAAAAAAAAA)

/* Each SRID has classes of its own, from this many times its number on. 4326 shares those of 0. */
#define CLASSES_PER_SRID UINT64CONST(64)

/* False for a term that has no box. */
extern bool spatial_key(const TermEntry *term, uint64 number, Key *key);

/* No box of the class is wider or higher than this. */
extern double size_class_limit(uint64 size_class);

/* The nearest float at most, or at least, the value, as a number of the same order. */
extern uint32 ordinate_floor(double value);
extern uint32 ordinate_ceiling(double value);

extern uint64 z_interleave(uint32 x, uint32 y);

/* The x of a place on the curve; for its y, shift it right by one first. */
extern uint32 z_extract(uint64 z);

/* Whether it is of a kind that may have a key. This reads no geometry. */
extern bool spatial_takes_term(const TermEntry *term);

#endif
