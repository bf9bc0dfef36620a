/* spatial.h: spatial conditions in SQL, in the forms that a GiST index answers. */
#ifndef CYPHER_TABLES_SPATIAL_H
#define CYPHER_TABLES_SPATIAL_H

#include "cypher/tables/operands.h"

/* The same test as a call of geo.intersects or its kin, or NULL. */
extern const char *translate_relation(const Translation *translation, const Expression *call);

/* A test of boxes that every row passes for which a spatial condition is true, or NULL. */
extern const char *narrow_to_boxes(const Translation *translation, const Expression *condition);

#endif
