/* review.h: what is wrong with a mapping, or would make it slow. */
#ifndef TABLES_REVIEW_H
#define TABLES_REVIEW_H

#include "utils/relcache.h"

#include "tables/mapping.h"

/* Without columns if there is none. */
extern ColumnNumbers primary_key_of(Relation relation);

/* The statements that would make the indexes that a mapping needs and its table lacks. */
extern List *missing_indexes(const MappingDefinition *definition);

/*
 * Raises an error if the keys of a new mapping cannot be compared, or with tests_key if its own is
 * not unique. Gives a notice for each missing index.
 */
extern void review_mapping(Mapping *mapping, bool tests_key);

#endif
