/*
 * sql.h: runs the queries of a graph over tables, as the caller and in the call's snapshot.
 *
 * Privileges, row security, partitions and foreign tables are so left to the executor. Values go
 * in as parameters, and every function and operator is named with its schema.
 */
#ifndef TABLES_SQL_H
#define TABLES_SQL_H

#include "tables/mapping.h"

#define SQL_EQUAL "OPERATOR(pg_catalog.=)"
#define SQL_NOT_EQUAL "OPERATOR(pg_catalog.<>)"
#define SQL_LESS "OPERATOR(pg_catalog.<)"
#define SQL_AT_MOST "OPERATOR(pg_catalog.<=)"
#define SQL_GREATER "OPERATOR(pg_catalog.>)"
#define SQL_AT_LEAST "OPERATOR(pg_catalog.>=)"
#define SQL_BOXES_MEET "OPERATOR(graticule.&&)"

/* A plan for any array tests each row against all its items, unless it uses an index. */
#define FEW_ITEMS 8

/* Zeroed, it has none. They grow in the current memory context. */
typedef struct SqlParameters
{
    List *types;
    List *values;
    bool shape_plan; /* no one plan suits all their values */
} SqlParameters;

/* Each returns the parameter's name, such as $1. */
extern const char *sql_parameter(SqlParameters *parameters, Oid type, Datum value);
extern const char *sql_array_parameter(SqlParameters *parameters, Oid type, Datum *values,
                                       int count);

extern const char *sql_column(const char *alias, const SourceColumn *column);

/* Two conditions, of which either may be NULL, joined by AND. */
extern const char *sql_and(const char *left, const char *right);

/* That the columns of two keys are equal. */
extern const char *sql_keys_equal(const char *left_alias, const KeyColumns *left,
                                  const char *right_alias, const KeyColumns *right);

/* The operator with which a column is compared to a value of its own type. */
extern const char *sql_equality(const SourceColumn *column);

/* It runs in short-lived memory, and must not itself run a query. */
typedef void (*RowHandler)(void *context, const Datum *values, const bool *nulls);

extern void sql_run(MappedGraph *graph, const char *text, const SqlParameters *parameters,
                    RowHandler handle, void *context);

/* For a query whose one row is a bigint. */
extern int64 sql_count(MappedGraph *graph, const char *text);

#endif
