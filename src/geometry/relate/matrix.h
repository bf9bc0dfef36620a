/* matrix.h: what the named predicates share with the DE-9IM matrix. */
#ifndef GEOMETRY_MATRIX_H
#define GEOMETRY_MATRIX_H

#include "geometry/operand.h"
#include "geometry/operations.h"

/* Whether this version of GEOS relates the two rightly. */
extern bool geos_can_relate(Operand *a, Operand *b);

/* Works where GEOS cannot. Not for disjoint, within or covered by, which follow from the others. */
extern bool relate_by_matrix(Relationship relationship, Operand *a, Operand *b);

/* Of any predicate in GEOS, and of the matrix. Reads both operands whole. */
extern Work work_of_relating(Operand *a, Operand *b);

#endif
