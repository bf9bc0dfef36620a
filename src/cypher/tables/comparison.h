/*
 * comparison.h: Cypher's comparisons of a column, in SQL.
 *
 * Each gives NULL unless SQL can give just what Cypher would, for nulls and NaNs too.
 */
#ifndef CYPHER_COMPARISON_H
#define CYPHER_COMPARISON_H

#include "cypher/parse/syntax.h"
#include "tables/sql.h"

#define SQL_UNKNOWN "NULL::pg_catalog.bool"

typedef struct ColumnOperand
{
    const char *alias;
    SourceColumn *column;
} ColumnOperand;

/* kind is from EXPRESSION_EQUAL to EXPRESSION_GREATER_OR_EQUAL. */
extern const char *compare_with_value(MappedGraph *graph, SqlParameters *parameters,
                                      ColumnOperand left, ExpressionKind kind, Value right);
extern const char *compare_columns(ColumnOperand left, ExpressionKind kind, ColumnOperand right);
extern const char *compare_with_list(MappedGraph *graph, SqlParameters *parameters,
                                     ColumnOperand left, const ValueList *items);

/* test is the name of Cypher's function, such as STARTS WITH. */
extern const char *compare_with_part(SqlParameters *parameters, ColumnOperand left,
                                     const char *test, Value part);

/* An expression that sorts as Cypher sorts the column, and has the same ties unless it is last. */
extern const char *column_sort_key(ColumnOperand operand, bool is_last);

/* Whether Cypher takes all values for the same that SQL's GROUP BY does. */
extern bool column_can_be_grouped(const SourceColumn *column);

#endif
