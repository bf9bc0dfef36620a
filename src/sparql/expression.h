/* expression.h: the tree of a SPARQL expression, which the parser builds and functions/ computes.
 */
#ifndef SPARQL_EXPRESSION_H
#define SPARQL_EXPRESSION_H

#include "engine/variable.h"

typedef enum ExpressionKind
{
    EXPRESSION_CONSTANT, /* term */
    EXPRESSION_VARIABLE, /* variable; an aggregate's result is a variable too */
    EXPRESSION_EXISTS,   /* pattern; NOT EXISTS is a NOT above it */
    EXPRESSION_CALL,     /* function: a built-in, a cast or an extension; <<( )>> is TRIPLE */
    EXPRESSION_OR,       /* two or more arguments */
    EXPRESSION_AND,      /* two or more arguments */
    EXPRESSION_NOT,
    EXPRESSION_EQUAL,
    EXPRESSION_NOT_EQUAL,
    EXPRESSION_LESS,
    EXPRESSION_LESS_OR_EQUAL,
    EXPRESSION_GREATER,
    EXPRESSION_GREATER_OR_EQUAL,
    EXPRESSION_IN, /* the value, then the list, which may be empty; NOT IN is a NOT above it */
    EXPRESSION_ADD,
    EXPRESSION_SUBTRACT,
    EXPRESSION_MULTIPLY,
    EXPRESSION_DIVIDE,
    EXPRESSION_UNARY_PLUS,
    EXPRESSION_UNARY_MINUS
} ExpressionKind;

/* Trees are cached across calls: evaluation changes nothing in them, and they hold no term id. */
typedef struct Expression
{
    ExpressionKind kind;
    int argument_count;
    struct Expression **arguments;

    /* Numbers the constants, calls, INs and EXISTS of a query, which keep state as it runs. */
    int slot;

    const struct RdfTerm *term;
    Variable variable;
    const struct SparqlFunction *function; /* NULL for an unknown IRI; such a query never runs */
    const char *name;                      /* a call's keyword or IRI */
    const char *base_iri;                  /* in force at a call, or NULL */
    struct Algebra *pattern;
} Expression;

typedef enum AggregateKind
{
    AGGREGATE_COUNT,
    AGGREGATE_SUM,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_AVG,

    /* From here on, the order of the values matters. */
    AGGREGATE_SAMPLE,
    AGGREGATE_GROUP_CONCAT,

    /* GeoSPARQL's, which are named by IRIs. */
    AGGREGATE_BOUNDING_BOX,
    AGGREGATE_BOUNDING_CIRCLE,
    AGGREGATE_CONVEX_HULL,
    AGGREGATE_CONCAVE_HULL,
    AGGREGATE_CENTROID,
    AGGREGATE_UNION,
    AGGREGATE_KINDS
} AggregateKind;

/* The grouping operator applies DISTINCT and counts; functions/ accumulates the other kinds. */
typedef struct Aggregate
{
    AggregateKind kind;
    bool distinct;
    Expression *argument;            /* NULL in COUNT(*) */
    const struct RdfTerm *separator; /* of GROUP_CONCAT; NULL for a space */
    const struct RdfTerm *ratio;     /* of a concave hull; may be NULL */
    Variable result;
} Aggregate;

#endif
