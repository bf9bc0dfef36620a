/* rows.h: the result of a SELECT, for a load to read once or more. */
#ifndef FORMATS_QUERY_ROWS_H
#define FORMATS_QUERY_ROWS_H

#include "executor/tuptable.h"
#include "utils/tuplestore.h"

#include "formats/property/builder.h"
#include "formats/sql_value.h"

typedef struct QueryRows
{
    Tuplestorestate *store;
    TupleTableSlot *row;
    int width;
    int64 number; /* of the row */
    SqlConversion **conversions;
    TimestampTz reported;
} QueryRows;

/* Runs the query to its end, since it may itself use the graph. */
extern QueryRows rows_fetch(const char *query);
extern void rows_free(QueryRows *rows);

/* Comes first in each attempt at the load. Here and below, the builder is for errors. */
extern void rows_rewind(QueryRows *rows, GraphBuilder *builder);
extern bool rows_next(QueryRows *rows, GraphBuilder *builder);

extern const char *rows_column_name(const QueryRows *rows, int column);
extern Value rows_value(QueryRows *rows, GraphBuilder *builder, int column);
extern Value rows_id(QueryRows *rows, GraphBuilder *builder, int column);

/* Each returns how many elements or quads it added. */
extern int64 rows_load_elements(const LoadRequest *request, QueryRows *rows);
extern int64 rows_load_quads(const LoadRequest *request, QueryRows *rows);

#endif
