/* call.h: what the code of a function is given. It allocates freely in the current context. */
#ifndef SPARQL_CALL_H
#define SPARQL_CALL_H

#include "sparql/expression.h"
#include "sparql/functions/function.h"
#include "sparql/functions/operand.h"

#define FN_NAMESPACE "http://www.w3.org/2005/xpath-functions#"

typedef struct Evaluator
{
    Graph *graph;
    BlankNodes *blank_nodes;
    uint64 solution_number;
    bool is_for_update;

    /* Lasts as long as the evaluator. */
    MemoryContext memory;

    /* By an expression's slot: a constant's Operand, an IN's MemberIndex, or whatever a call keeps
     * there. */
    void **slots;

    /* Reset after each evaluation. One that runs inside an EXISTS has the next in the list. */
    MemoryContext scratch;
    List *scratches;
    int exists_depth;
    bool (*exists)(void *state, const Expression *exists, const TermId *solution);
    void *exists_state;
} Evaluator;

typedef struct Call
{
    Evaluator *evaluator;
    Graph *graph;
    const Expression *expression;
    const TermId *solution;
    int variant; /* of the function */
    int count;

    /* None has failed. They have been read, unless FUNCTION_TAKES_IDS; NULL if FUNCTION_LAZY. */
    Operand *arguments;
} Call;

/* A place, at first NULL, for what this call keeps in evaluator->memory between solutions. */
static inline void **
call_state(const Call *call)
{
    return &call->evaluator->slots[call->expression->slot];
}

/* Ends a function that returns text with the language tag of its first argument, if any. */
extern bool call_return_text(const Call *call, RdfText text, Operand *result);

/* The tables that catalog.c searches. Each ends with a row of zeros. */
extern const SparqlFunction term_functions[];
extern const SparqlFunction string_functions[];
extern const SparqlFunction regex_functions[];
extern const SparqlFunction number_functions[];
extern const SparqlFunction time_functions[];
extern const SparqlFunction cast_functions[];
extern const SparqlFunction xpath_functions[];
extern const SparqlFunction math_functions[];
extern const SparqlFunction geo_relation_functions[];
extern const SparqlFunction geo_shape_functions[];
extern const SparqlFunction geo_measure_functions[];

#endif
