/*
 * join_table.h: the rows on one side of a hash join, in which any variable may be unbound.
 *
 * An unbound variable joins with every value. So which columns make a key depends both on the row
 * in the table and on the row that looks, and is settled only as the query runs.
 */
#ifndef ENGINE_JOIN_TABLE_H
#define ENGINE_JOIN_TABLE_H

#include "engine/engine.h"

#define MAX_KEY_COLUMNS 64

/* A bit for each key column. */
typedef uint64 KeyColumns;

typedef struct JoinTable JoinTable;

typedef struct TableRow
{
    int64 count; /* how often it occurs */
    TermId values[FLEXIBLE_ARRAY_MEMBER];
} TableRow;

/*
 * Moves to disk when memory is short. The first key_width columns are those that a search may
 * give. Unless must_share is empty, a search passes over rows that share none of those with it.
 */
extern JoinTable *join_table_create(Engine *engine, int width, int key_width,
                                    KeyColumns must_share);

extern void join_table_clear(JoinTable *table);

/* A new row to fill. All rows must be added before the first search. */
extern TableRow *join_table_add(JoinTable *table);

/* Selects the rows that agree with key wherever both are bound. key must last through the search.
 */
extern void join_table_search(JoinTable *table, const TermId *key);

/* Valid until the next call. NULL at the end. */
extern const TableRow *join_table_next(JoinTable *table);

extern bool join_table_has_spilled(const JoinTable *table);

#endif
