/* neo4j.h: the columns and values of the CSV that Neo4j imports. */
#ifndef FORMATS_CSV_NEO4J_H
#define FORMATS_CSV_NEO4J_H

#include "formats/csv/column.h"

/* A header field: name:kind(space){settings}. Parts that it lacks are null. */
typedef struct Neo4jField
{
    Value name, kind, space, settings;
    ColumnRole role;
} Neo4jField;

/* As messages spell them. */
extern const char *const neo4j_role_names[ROLE_PROPERTY];

extern Neo4jField neo4j_field_split(const char *text, size_t length);

/* Fills in all but the column's role, and its place among the others. */
extern void neo4j_column_read(GraphBuilder *builder, CsvColumn *column, const Neo4jField *field);

/* A setting of the column, or null. */
extern Value neo4j_setting(const CsvColumn *column, const char *name);

/* As cell_read, heeding the column's settings. */
extern Value neo4j_cell_read(GraphBuilder *builder, const CsvColumn *column, Value text);

#endif
