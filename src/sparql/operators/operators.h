/* operators.h: the operators that only SPARQL needs. The rest are the engine's. */
#ifndef SPARQL_OPERATORS_H
#define SPARQL_OPERATORS_H

#include "sparql/execution.h"
#include "sparql/source/nearby.h"
#include "sparql/source/number_ranges.h"

/* candidates.c: binds a variable to the candidates for a condition, where it can list them. */
typedef enum CandidateKind
{
    CANDIDATES_NEARBY,
    CANDIDATES_EQUAL,
    CANDIDATES_SAME_TERM
} CandidateKind;

typedef struct CandidatePlan
{
    CandidateKind kind;
    Expression *condition;
    Variable variable;
    const Expression *other;    /* the term that it must meet, be near or equal */
    const Expression *distance; /* NULL unless it must be near */
    const Expression *unit;     /* NULL for metres */
    VariableSet *inputs;        /* what those three read */
    bool other_is_first;        /* of the arguments */
    TermId predicate;           /* of a pattern that has the variable, if that is a constant */
    ScanExtra extra;            /* of that pattern */
    int64 limit;                /* more candidates than this are no gain */
} CandidatePlan;

extern Operator *candidates_create(const Execution *execution, const CandidatePlan *plan);

/* The CANDIDATES_NEARBY for one row, as nearby_find gives them. */
extern int64 candidates_search_index(const Execution *execution, const CandidatePlan *plan,
                                     NearbySearch *search, const TermId *row, const TermId **found);

/* triple_term.c: takes a triple term apart, or makes one. It or all its parts must be bound. */
extern Operator *triple_term_create(Graph *graph, Variable term, const Place parts[3]);

/* named_graphs.c: binds active to each named graph, or to name where a row has bound that. */
extern Operator *named_graphs_create(Variable active, Variable name);

#endif
