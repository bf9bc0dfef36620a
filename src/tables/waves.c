/* waves.c: keeps the rows that have been met in a list, each with its wave. */
#include "graticule.h"

#include "tables/waves.h"

/* An entry is the number of a search, the hops from there, a flag, and the row. */
#define WAVE_SHIFT 32
#define HOP_BITS 12
#define HAS_MOVED (UINT64CONST(1) << 31)

/* A batch looks at so many rows for each that it may take. */
#define ROWS_LOOKED_AT 4

/* NULL if it has not been met. */
static uint64 *
entry_of(const Mapping *mapping, int64 row)
{
    uint64 place = cell_get(&mapping->source->met_at, row);

    return place == 0 ? NULL : &mapping->source->met.rows[place - 1];
}

void
wave_begin(MappedGraph *graph)
{
    graph->wave = (uint32) (graph->queries + 1) << HOP_BITS;
}

void
wave_follow(const Mapping *mapping, int64 row)
{
    const uint64 *entry = entry_of(mapping, row);

    mapping->graph->wave = entry == NULL ? 0 : (uint32) (*entry >> WAVE_SHIFT) + 1;
}

/* A depth-first walk may meet a row again by fewer hops, and only then go on from it. */
void
wave_add(Mapping *mapping, int64 row)
{
    OpenSource *source = mapping->source;
    const uint64 *entry = entry_of(mapping, row);
    uint32 wave = mapping->graph->wave;
    uint32 earlier = entry == NULL ? 0 : *entry >> WAVE_SHIFT;

    if (entry != NULL && (earlier <= wave || earlier >> HOP_BITS != wave >> HOP_BITS))
        return;
    row_list_add(mapping->graph, &source->met,
                 (uint64) wave << WAVE_SHIFT | (entry != NULL ? HAS_MOVED : 0) | row);
    cell_set(mapping->graph, &source->met_at, row, source->met.count);
}

bool
wave_has_changed(Mapping *mapping, int64 row)
{
    uint64 *entry = entry_of(mapping, row);

    if (entry == NULL || !(*entry & HAS_MOVED))
        return false;
    *entry &= ~HAS_MOVED;
    return true;
}

/* Rows that were read with all the others are in no wave, and are taken by their numbers. */
RowList
rows_lacking(Mapping *mapping, const Cells *cells, int64 first, int64 most, bool in_wave)
{
    const OpenSource *source = mapping->source;
    const uint64 *entry = entry_of(mapping, first);
    int64 left =
        entry != NULL ? source->met.rows + source->met.count - entry : source->rows.count - first;
    RowList rows = {0};

    row_list_add(mapping->graph, &rows, first);
    for (int64 i = 1; i < Min(left, most * ROWS_LOOKED_AT) && rows.count < most; i++)
    {
        int64 row = entry != NULL ? (int64) (entry[i] % HAS_MOVED) : first + i;

        if (row_state(mapping, row) == ROW_EXISTS && cell_get(cells, row) == 0 &&
            (entry == NULL || (entry_of(mapping, row) == entry + i &&
                               (!in_wave || entry[i] >> WAVE_SHIFT == *entry >> WAVE_SHIFT))))
            row_list_add(mapping->graph, &rows, row);
    }
    return rows;
}
