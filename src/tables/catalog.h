/*
 * catalog.h: the mappings of a graph, which are kept as views in its schema.
 *
 * Such a view has no rows, and no query reads it. Its definition names the source and the columns
 * of the keys, so PostgreSQL itself follows renames, dumps it, and refuses to drop what it needs.
 */
#ifndef TABLES_CATALOG_H
#define TABLES_CATALOG_H

#include "access/attnum.h"
#include "nodes/pg_list.h"

#define MAX_KEY_COLUMNS 16
#define MAX_MAPPINGS 2000

typedef enum EndSide
{
    END_FROM,
    END_TO
} EndSide;

typedef struct ColumnNumbers
{
    int count;
    AttrNumber numbers[MAX_KEY_COLUMNS];
} ColumnNumbers;

typedef struct EndDefinition
{
    char label[NAMEDATALEN];
    ColumnNumbers columns;

    /* Unless these are empty, the columns refer to them, and not to the vertices' key. */
    Oid target;
    ColumnNumbers target_columns;

    int vertices; /* the number of the mapping with that label, or -1 */
} EndDefinition;

typedef struct MappingDefinition
{
    Oid view;
    Oid source;
    bool is_edge;
    char label[NAMEDATALEN];
    char prefix[NAMEDATALEN + 8]; /* of its ids. Edges of one label differ in it */
    ColumnNumbers key;            /* edges may have none */
    EndDefinition ends[2];

    int prefix_number; /* that of the first mapping with this prefix */
    int namesake;      /* the mapping of the other kind with this prefix, or -1 */
} MappingDefinition;

/* By the names of their views, in the current memory context. */
extern MappingDefinition *catalog_read(Oid schema, int *count);

/* The OIDs of those views. */
extern List *catalog_views(Oid schema);

/* The query of the view that keeps a definition. */
extern char *catalog_view_query(const MappingDefinition *definition);

/* With its schema, and quoted. */
extern char *relation_sql_name(Oid relation);

#endif
