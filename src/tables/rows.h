/*
 * rows.h: the rows of a source that a call has met, and their values.
 *
 * Any id that is asked about gets a row number, whether or not there is such a row. An edge exists
 * only if both its ends do, which is looked up and never taken from a foreign key: a row that is
 * there may yet be hidden.
 *
 * Rows that one search finds are a wave, and so are those one hop on from a wave. What is asked of
 * one row will probably be asked of the rest of its wave, but not of the next, which may be vast.
 */
#ifndef TABLES_ROWS_H
#define TABLES_ROWS_H

#include "tables/sql.h"

/* What conditions call the source, and the vertices at an end that is not direct. */
#define SOURCE_ALIAS "e"
extern const char *const end_aliases[2];

#define NO_ROW_LIMIT (-1)

static inline uint64
cell_get(const Cells *cells, int64 row)
{
    return row < cells->capacity ? cells->values[row] : 0;
}

static inline void
cell_set(MappedGraph *graph, Cells *cells, int64 row, uint64 value)
{
    if (unlikely(row >= cells->capacity))
        cells->values =
            mapped_grow(graph, cells->values, &cells->capacity, row + 1, sizeof(uint64));
    cells->values[row] = value;
}

/* The list grows in the graph's memory. */
static inline void
row_list_add(MappedGraph *graph, RowList *list, uint64 row)
{
    if (unlikely(list->count == list->capacity))
        list->rows =
            mapped_grow(graph, list->rows, &list->capacity, list->count + 1, sizeof(uint64));
    list->rows[list->count++] = row;
}

extern void row_list_free(RowList *list);

/* The mapping must be open, here and below. */
extern int64 row_of_element(Mapping *mapping, TermId element);

static inline TermId
row_element(const Mapping *mapping, int64 row)
{
    return mapping->source->rows.rows[row];
}

/* These two read nothing. The second adds the row to the current wave. */
extern bool row_is_known_to_exist(const Mapping *mapping, int64 row);
extern int64 row_of_existing(Mapping *mapping, TermId element);

extern bool row_exists(Mapping *mapping, int64 row);

/* For a row that exists. TERM_NONE for a null. */
extern TermId row_term(Mapping *mapping, int64 row, SourceColumn *column);
extern void row_set_term(MappedGraph *graph, int64 row, SourceColumn *column, TermId term);

/* For an edge that exists: the row of the vertex at an end, or -1 if the edge has vanished. */
extern int64 row_end(Mapping *edges, int64 row, EndSide side);

/* Starts a wave for a search, or the one that follows a row's. */
extern void wave_begin(MappedGraph *graph);
extern void wave_follow(const Mapping *mapping, int64 row);

/* A row, and others met after it that exist and have no cell: at most so many in all. */
extern RowList rows_lacking(Mapping *mapping, const Cells *cells, int64 first, int64 most,
                            bool in_wave);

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
