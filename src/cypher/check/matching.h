/* matching.h: the patterns of a clause while they are checked. */
#ifndef CYPHER_MATCHING_H
#define CYPHER_MATCHING_H

#include "cypher/check/checker.h"

typedef struct Matching
{
    Checker *checker;
    Clause *clause;
    Variable first;       /* of those that it declares */
    ValueSet *edge_names; /* so far */
    VariableSet *derived; /* what is known only after a search, so that no other may read it */
} Matching;

static inline Expression *
make_test(ExpressionKind kind, Span span, Expression *left, Expression *right)
{
    Expression *test = cypher_expression(kind, span, left, right);

    test->type = TYPE_BOOLEAN;
    return test;
}

/* An element's variable, which the text may never read. */
static inline Expression *
element_value(const ElementPattern *element, TypeSet type)
{
    Expression *value = cypher_variable(element->span, element->variable, type);

    value->name = element->name;
    return value;
}

/* elements.c. Two variables that must be one element add to the conditions. */
extern void matching_declare_element(Matching *matching, ElementPattern *element, TypeSet type,
                                     List **conditions);
extern void matching_declare_path_name(Matching *matching, PathPattern *path);
extern void matching_declare_path(Matching *matching, PathPattern *path);

#endif
