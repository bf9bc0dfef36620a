/*
 * rows.h: the rows of a source that a call has met, and their values.
 *
 * Any id that is asked about gets a row number, whether or not there is such a row. An edge exists
 * only if both its ends do, which is looked up and never taken from a foreign key: a row that is
 * there may yet be hidden.
 */
#ifndef TABLES_ROWS_H
#define TABLES_ROWS_H

#include "tables/sql.h"
#include "tables/waves.h"

/* What conditions call the source, and the vertices at an end that is not direct. */
#define SOURCE_ALIAS "e"
extern const char *const end_aliases[2];

#define NO_ROW_LIMIT (-1)

/* The mapping must be open, here and below. */
extern int64 row_of_element(Mapping *mapping, TermId element);

static inline TermId
row_element(const Mapping *mapping, int64 row)
{
    return mapping->source->rows.rows[row];
}

static inline bool
row_is_known_to_exist(const Mapping *mapping, int64 row)
{
    return row_state(mapping, row) == ROW_EXISTS;
}

/* For an element that a query has given. Adds it to the current wave. */
extern int64 row_of_existing(Mapping *mapping, TermId element);

extern bool row_exists(Mapping *mapping, int64 row);

/* For a row that exists. TERM_NONE for a null. */
extern TermId row_term(Mapping *mapping, int64 row, SourceColumn *column);
extern void row_set_term(MappedGraph *graph, int64 row, SourceColumn *column, TermId term);

/* For an edge that exists: the row of the vertex at an end, or -1 if the edge has vanished. */
extern int64 row_end(Mapping *edges, int64 row, EndSide side);

/* That columns hold the key of one of some rows of a mapping. */
extern const char *rows_condition(SqlParameters *parameters, const char *alias,
                                  const KeyColumns *key, Mapping *mapping, const RowList *rows);

/* Makes a condition, in short-lived memory. It may give NULL. */
typedef const char *(*ConditionMaker)(void *context, SqlParameters *parameters);

/*
 * Reads the rows that meet a condition, which may be NULL, with every column that has been asked
 * for. Returns those that exist, in a list that the caller frees. is_cut, unless NULL, is set to
 * whether the limit was reached.
 */
extern RowList rows_select(Mapping *mapping, ConditionMaker make, void *context, int64 limit,
                           bool *is_cut);

/* The same for the edges at some vertices, which no earlier call for this end has had. */
extern RowList rows_select_at_end(Mapping *edges, const EdgeEnd *end, ConditionMaker make,
                                  void *context);

/* Makes sure that every row is known, and its value in a column unless that is NULL. */
extern void rows_select_all(Mapping *mapping, SourceColumn *column);

#endif
