/*
 * pace.h: decides how much to read at once along one way into a source.
 *
 * A traversal asks about one element at a time, and will probably ask next about those that it met
 * with it. So each query takes these along, and more of them than the query before. Once that has
 * cost about as much as reading the whole source would, the whole is read.
 */
#ifndef TABLES_PACE_H
#define TABLES_PACE_H

#include "tables/mapping.h"

#define MOST_KEYS 65536

/* How many keys the next query may take, if each gives about so many rows. */
extern int64 pace_keys(const Pace *pace, double rows_per_key);

/* Whether to read the whole source in place of a query for some keys and rows, which it notes. */
extern bool pace_prefers_whole(Pace *pace, const Mapping *mapping, int64 keys, double rows,
                               bool is_indexed);

/* Whether reading the whole source is little more than reading so many rows. */
extern bool mapping_is_about(const Mapping *mapping, int64 rows);

extern bool key_is_indexed(const KeyColumns *key);

#endif
