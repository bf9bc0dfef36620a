/* matrix.h: what the named predicates share with the DE-9IM matrix. */
#ifndef GEOMETRY_MATRIX_H
#define GEOMETRY_MATRIX_H

#include "geometry/operand.h"

/* A GEOS form of an operand that this version of GEOS relates rightly. */
extern const GEOSGeometry *geos_for_relate(GeosScope *scope, Operand *operand);

#endif
