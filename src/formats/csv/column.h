/* column.h: what a header says about one column of CSV. */
#ifndef FORMATS_CSV_COLUMN_H
#define FORMATS_CSV_COLUMN_H

#include "formats/property/cell.h"
#include "formats/property/tabular.h"

typedef struct CsvColumn
{
    Value title; /* as the header has it */
    ColumnRole role;
    const char *name; /* of its property; NULL if it holds none */
    TermId key;
    const CellType *type;
    bool many;     /* values between semicolons */
    bool distinct; /* repeats among them count once */
    int first;     /* the first column of this key */
    int64 filled;  /* the row in which the key last had a value; kept in its first column */

    /* These are for Neo4j's columns. */
    bool is_ignored;
    bool is_point;
    Value space;              /* of an id; or null */
    const ValueMap *settings; /* strings, from between braces; or NULL */
} CsvColumn;

#endif
