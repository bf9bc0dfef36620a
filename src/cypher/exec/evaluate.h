/* evaluate.h: works out a bound expression for a row, which is indexed by Variable. */
#ifndef CYPHER_EVALUATE_H
#define CYPHER_EVALUATE_H

#include "cypher/exec/execution.h"
#include "engine/operators/operators.h"

/* The state of a bound subquery. */
typedef struct Subplan
{
    Operator *last;
    VariableSet *imports;
    Existence *existence; /* for EXISTS */
    InputRef column;      /* for COLLECT */
} Subplan;

/* The state of EXPRESSION_ONCE. */
typedef struct KeptValue
{
    bool is_known;
    Value value;
} KeptValue;

/* The state of IN: an index of the list, once the same one has come several times. */
typedef struct ListIndex
{
    const ValueList *list;
    int64 uses;
    bool has_null;
    EquivalenceSet members;
} ListIndex;

/* In the current memory context. The result may share what lasts as long as the execution. */
extern Value cypher_evaluate(Execution *execution, const Expression *expression, const TermId *row);

/* These free what they allocate. The second is whether the expression is true. */
extern TermId cypher_evaluate_term(Execution *execution, const Expression *expression,
                                   const TermId *row);
extern bool cypher_holds(Execution *execution, const Expression *condition, const TermId *row);

static inline bool
cypher_all_hold(Execution *execution, const List *conditions, const TermId *row)
{
    for (int i = 0; i < list_length(conditions); i++)
        if (!cypher_holds(execution, list_nth(conditions, i), row))
            return false;
    return true;
}

/* The rest is for the evaluator's own files. */

/* Raises a type error unless the value of an expression is null or has one of the types. */
extern Value cypher_evaluate_as(Execution *execution, const Expression *expression,
                                const TermId *row, TypeSet types);
extern Truth cypher_decide(Execution *execution, const Expression *condition, const TermId *row);

#endif
