/* cells.h: arrays by the number of a row, and lists of such numbers. */
#ifndef TABLES_CELLS_H
#define TABLES_CELLS_H

#include "tables/mapping.h"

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

static inline void
row_list_free(RowList *list)
{
    if (list->rows != NULL)
        pfree(list->rows);
    *list = (RowList){0};
}

/* The low bits of a row's note. */
typedef enum RowState
{
    ROW_UNKNOWN,
    ROW_EXISTS,
    ROW_ABSENT
} RowState;

#define ROW_STATE_MASK 3

static inline RowState
row_state(const Mapping *mapping, int64 row)
{
    return mapping->source->notes.values[row] & ROW_STATE_MASK;
}

#endif
