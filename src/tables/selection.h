/*
 * selection.h: which parts of a graph's sources may have the facts that a cursor selects.
 *
 * What the caller may not read is left out. But if that leaves nothing of a label, a key or an id
 * that the selection names, it raises 42501, as SQL does for a table or a column that it names.
 */
#ifndef TABLES_SELECTION_H
#define TABLES_SELECTION_H

#include "tables/mapping.h"

/* The facts of one column; or without it, those of the vertices' labels or of the edges. */
typedef struct Part
{
    Mapping *mapping;
    SourceColumn *column;
} Part;

typedef struct Selection
{
    MappedGraph *graph;
    int wanted; /* the cursor's flags */
    TermRange ranges[FACT_COLUMNS];

    /* Where a column is one element, or a vertex's property: the mapping of that. */
    Mapping *owners[FACT_COLUMNS];

    Part *parts;
    int64 count;
    int64 capacity;
} Selection;

/* Finds the owners and the parts for its ranges. */
extern void selection_resolve(Selection *selection);

static inline bool
range_is_one(TermRange range)
{
    return range.first == range.last;
}

static inline bool
range_holds(TermRange range, TermId term)
{
    return term >= range.first && term <= range.last;
}

static inline bool
range_covers(TermRange range, TermRange inner)
{
    return range.first <= inner.first && range.last >= inner.last;
}

/* Whether it is about one element. */
static inline bool
selection_is_anchored(const Selection *selection)
{
    return selection->owners[FACT_SUBJECT] != NULL || selection->owners[FACT_OBJECT] != NULL ||
           selection->owners[FACT_EXTRA] != NULL;
}

/* Whether it has every fact of a part. */
extern bool selection_covers(const Selection *selection, const Part *part);

/* At least 1. It reads no row. */
extern double selection_estimate(const Selection *selection, const Part *part);

/* The id of a vertex's property is made of numbers that hold for one call. */
#define PROPERTY_ROW_BITS 30
#define PROPERTY_COLUMN_BITS 11

static inline TermId
property_id(const Part *part, int64 row)
{
    uint64 column = part->column - part->mapping->source->columns;

    return term_make(TAG_PROPERTY, ((uint64) part->mapping->number << PROPERTY_COLUMN_BITS | column)
                                           << PROPERTY_ROW_BITS |
                                       row);
}

static inline int64
property_row(TermId property)
{
    return (int64) (property & ((1 << PROPERTY_ROW_BITS) - 1));
}

#endif
