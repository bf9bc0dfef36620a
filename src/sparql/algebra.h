/*
 * algebra.h: a parsed request, in the algebra of the SPARQL specification.
 *
 * Trees are cached across calls, so they hold no term id and nothing changes them once built.
 */
#ifndef SPARQL_ALGEBRA_H
#define SPARQL_ALGEBRA_H

#include "nodes/pg_list.h"

#include "engine/operators/operators.h"
#include "sparql/expression.h"
#include "value/rdf/rdf_term.h"

typedef enum PatternTermKind
{
    PATTERN_ABSENT, /* no graph is named */
    PATTERN_CONSTANT,
    PATTERN_VARIABLE,
    PATTERN_BLANK, /* only in templates; in the algebra a blank node is a variable */
    PATTERN_TRIPLE /* only in templates; in the algebra it is an ALGEBRA_TRIPLE_TERM */
} PatternTermKind;

typedef struct PatternTerm
{
    PatternTermKind kind;
    union
    {
        const RdfTerm *constant;
        Variable variable;
        int blank; /* its number within the query */
        const struct PatternTerm *parts;
    };
} PatternTerm;

typedef struct PropertyPath
{
    PathKind kind;
    const RdfTerm *iri;
    List *parts; /* of PropertyPath */
} PropertyPath;

/* One statement of a template, or of a pattern as it was written. */
typedef struct QuadPattern
{
    PatternTerm terms[4];     /* subject, predicate, object, graph */
    const PropertyPath *path; /* stands for the predicate, if not NULL */
} QuadPattern;

typedef struct OrderCondition
{
    Expression *expression;
    bool descending;
} OrderCondition;

/* The comment of each kind names the fields that it uses. */
typedef enum AlgebraKind
{
    ALGEBRA_TRIPLE,      /* terms */
    ALGEBRA_PATH,        /* terms[0], path, terms[2]; the path ends in ?, * or + */
    ALGEBRA_TRIPLE_TERM, /* variable is the triple term of terms */
    ALGEBRA_VALUES,      /* variables, rows */
    ALGEBRA_JOIN,        /* children; none gives the one empty solution */
    ALGEBRA_UNION,       /* children */
    ALGEBRA_OPTIONAL,    /* input, right, conditions */
    ALGEBRA_LATERAL,     /* input, right */
    ALGEBRA_MINUS,       /* input, right */
    ALGEBRA_FILTER,      /* input, conditions */
    ALGEBRA_EXTEND,      /* input, variable, expression */
    ALGEBRA_GRAPH,       /* input, terms[0]; variable is a hidden one for the active graph */
    ALGEBRA_SERVICE,     /* silent */
    ALGEBRA_GROUP,       /* input, variables, aggregates, visible */
    ALGEBRA_SELECT       /* input, order, variables, distinct, offset, limit */
} AlgebraKind;

typedef struct Algebra
{
    AlgebraKind kind;

    VariableSet *in_scope;  /* a solution may bind these */
    VariableSet *certain;   /* every solution binds these */
    VariableSet *mentioned; /* their values outside could matter inside */
    bool is_volatile;       /* two evaluations may differ */

    struct Algebra *input;
    struct Algebra *right;
    List *children;
    PatternTerm terms[3];
    const PropertyPath *path;
    List *conditions; /* of Expression; all must hold */
    Variable variable;
    Expression *expression;
    List *variables;      /* of integers */
    List *rows;           /* of arrays of RdfTerm pointers, NULL for UNDEF */
    List *aggregates;     /* of Aggregate */
    VariableSet *visible; /* what COUNT(DISTINCT *) compares */
    List *order;          /* of OrderCondition */
    bool distinct;
    bool silent;
    bool is_given; /* a VALUES that a parameter supplies */
    int64 offset;
    int64 limit;
} Algebra;

typedef enum QueryForm
{
    QUERY_SELECT,
    QUERY_ASK,
    QUERY_CONSTRUCT,
    QUERY_DESCRIBE
} QueryForm;

/* The graphs that FROM or USING chose. */
typedef struct DatasetClause
{
    List *default_graphs; /* of RdfTerm */
    List *named_graphs;
} DatasetClause;

static inline bool
dataset_is_chosen(const DatasetClause *clause)
{
    return clause->default_graphs != NIL || clause->named_graphs != NIL;
}

/* A query, or the WHERE clause of an update. */
typedef struct SparqlQuery
{
    QueryForm form;
    Algebra *pattern; /* an ALGEBRA_SELECT in a query */
    DatasetClause dataset;
    List *template;       /* of QuadPattern, for CONSTRUCT */
    List *described;      /* of PatternTerm */
    List *variable_names; /* C strings by Variable; NULL for one that the parser made up */
    const Expression *unknown_call; /* the first, or NULL */
    bool reads_default_graph;       /* it has a pattern outside GRAPH, or describes */
    int blank_count;
    int slot_count;
} SparqlQuery;

typedef enum UpdateKind
{
    UPDATE_MODIFY, /* every form of INSERT and DELETE */
    UPDATE_LOAD,
    UPDATE_CREATE,
    UPDATE_CLEAR,
    UPDATE_DROP,
    UPDATE_ADD,
    UPDATE_COPY,
    UPDATE_MOVE
} UpdateKind;

typedef struct Update
{
    UpdateKind kind;
    bool silent;
    SparqlQuery *where;
    List *deleted; /* of QuadPattern */
    List *inserted;
    const RdfTerm *source; /* a graph, NULL for the default one; or the document of LOAD */
    const RdfTerm *target; /* a graph, NULL for the default one; or that of WITH */
    bool all_named;        /* CLEAR and DROP: every named graph */
    bool default_graph;    /* CLEAR and DROP: the default graph */
} Update;

/* A prefix that the text does not declare, with what the graph's loads have made it. */
typedef struct BorrowedPrefix
{
    RdfText name;
    RdfText local; /* of the name that it was looked up for */
    const char *iri;
    bool holds_for_all; /* other local names too */
} BorrowedPrefix;

/* Either a query or updates, of which there may be none. */
typedef struct Request
{
    SparqlQuery *query;
    List *updates;
    List *prefixes; /* of Prefix */
    List *borrowed; /* of BorrowedPrefix */
    List *levels;   /* for each query and subquery in turn, the names of its own text's variables */
} Request;

extern const char *const aggregate_names[]; /* by AggregateKind */
extern const char *const update_names[];    /* by UpdateKind */

static inline PatternTerm
pattern_constant(const RdfTerm *constant)
{
    return (PatternTerm){.kind = PATTERN_CONSTANT, .constant = constant};
}

static inline PatternTerm
pattern_variable(Variable variable)
{
    return (PatternTerm){.kind = PATTERN_VARIABLE, .variable = variable};
}

/* Copies a node whose own fields are filled, and works out its sets of variables. */
extern Algebra *algebra_make(Algebra node);

/* The join of two patterns. It may reuse left, and takes the children of a right that is a join. */
extern Algebra *algebra_join(Algebra *left, Algebra *right);

/* Adds to a set every variable that an expression reads, in its EXISTS patterns too. */
extern VariableSet *expression_add_variables(VariableSet *set, const Expression *expression);
extern VariableSet *expressions_add_variables(VariableSet *set, const List *expressions);
extern VariableSet *pattern_term_add_variables(VariableSet *set, const PatternTerm *term);
extern VariableSet *template_add_variables(VariableSet *set, const List *template);
extern VariableSet *variable_set_of_list(const List *variables);

/* Whether it is a call of a function that has a FUNCTION_ flag. */
extern bool expression_calls(const Expression *expression, int flag);

extern bool expression_is_volatile(const Expression *expression);
extern bool expression_has_exists(const Expression *expression);
extern int64 expression_size(const Expression *expression); /* in nodes */

/* True only if the two give the same value for every solution. */
extern bool expressions_agree(const Expression *a, const Expression *b);

extern Expression *expression_of_variable(Variable variable);

#endif
