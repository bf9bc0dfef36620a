/*
 * waves.h: the order in which a call has met the rows of a source.
 *
 * Rows that one search finds are a wave, and so are those one hop on from a wave. What is asked of
 * one row will probably be asked of the rest of its wave, but not of the next, which may be vast.
 */
#ifndef TABLES_WAVES_H
#define TABLES_WAVES_H

#include "tables/cells.h"

/* Starts a wave for a search, or the one that follows a row's. */
extern void wave_begin(MappedGraph *graph);
extern void wave_follow(const Mapping *mapping, int64 row);

/* Adds a row to the current wave, unless it is in another that is no further from its search. */
extern void wave_add(Mapping *mapping, int64 row);

/* Whether the row has moved to an earlier wave since this was last asked. */
extern bool wave_has_changed(Mapping *mapping, int64 row);

/* A row, and others met after it that exist and have no cell: at most so many in all. */
extern RowList rows_lacking(Mapping *mapping, const Cells *cells, int64 first, int64 most,
                            bool in_wave);

#endif
