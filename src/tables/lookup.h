/* lookup.h: finds the edges at a vertex, and the rows with some values. */
#ifndef TABLES_LOOKUP_H
#define TABLES_LOOKUP_H

#include "tables/rows.h"

/* The rows of the edges that have a vertex, which exists, at an end. Valid until the next call. */
extern RowList edges_at_vertex(Mapping *edges, EndSide side, int64 vertex);

/* Adds the rows whose terms in a column are in a range, and perhaps others. */
extern void rows_with_terms(Mapping *mapping, SourceColumn *column, TermRange terms, RowList *rows);

/* Notes rows that hold all that the source has of their geometries. */
extern void note_places(Mapping *mapping, SourceColumn *column, const RowList *rows);

#endif
