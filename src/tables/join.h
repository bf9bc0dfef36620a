/* join.h: vertices and the edges between them, as the FROM and WHERE of one query. */
#ifndef TABLES_JOIN_H
#define TABLES_JOIN_H

#include "tables/sql.h"

typedef struct JoinedElement
{
    Mapping *mapping;
    const char *alias;
    bool is_listed; /* in FROM. An edge is not if it is the very row of one of its ends */
    bool needs_its_key;
} JoinedElement;

/* Zeroed, it is empty. */
typedef struct SqlJoin
{
    List *elements;
    const char *condition; /* or NULL */
    SqlParameters parameters;
} SqlJoin;

extern JoinedElement *join_vertex(SqlJoin *join, Mapping *vertices);
extern JoinedElement *join_edge(SqlJoin *join, Mapping *edges, JoinedElement *from,
                                JoinedElement *to);

extern const KeyColumns *joined_key(JoinedElement *element);

/* From the word FROM on. Every key that the query reads must have been asked for by now. */
extern char *join_clauses(const SqlJoin *join);

/* How many of a mapping's elements there are, or have a value in a column unless that is NULL. */
extern int64 mapping_count(Mapping *mapping, const SourceColumn *column);

#endif
