/*
 * assignment.h: the ways in which a MATCH can lie on the sources of a graph over tables.
 *
 * In each, every node and relationship is of one mapping and has one direction. So each is one
 * join in SQL, and no two have a match in common.
 */
#ifndef CYPHER_ASSIGNMENT_H
#define CYPHER_ASSIGNMENT_H

#include "cypher/plan/patterns.h"
#include "tables/join.h"

typedef struct Assignment
{
    SqlJoin join;
    JoinedElement **elements; /* by Variable; NULL for any other */
    int width;                /* of that */
    double rows;              /* expected */
} Assignment;

/* False if there are too many, or if one has a foreign table, which a join would read whole. */
extern bool find_assignments(const PatternJoin *join, List **assignments);

/* NULL unless the expression is the variable of one of its elements. */
extern JoinedElement *assigned_element(const Assignment *assignment, const Expression *expression);

/* NULL if the source has none. Raises 42501 if the caller may not read it. */
extern SourceColumn *assigned_column(const JoinedElement *element, TermId key);

extern const char *sql_same_element(JoinedElement *left, JoinedElement *right);

extern bool label_is_matched(const LabelExpression *labels, const char *label);

#endif
