/*
 * computation.h: a language's expression, as operators use it.
 *
 * The language evaluates it a row at a time. Where it is made of arithmetic and comparisons, the
 * language also gives it as a formula, which the engine works out on whole batches.
 */
#ifndef ENGINE_COMPUTATION_H
#define ENGINE_COMPUTATION_H

#include "engine/expression/formula.h"
#include "value/id_map.h"

typedef struct Computation
{
    VariableSet *reads;
    Variable variable;  /* if the expression is just this; else NO_VARIABLE */
    Formula *formula;   /* or NULL */
    VariableSet *needs; /* some of reads, without any one of which it has no value */

    /* If it reads one variable, it is asked once for each id. The answer must last for the call. */
    bool remembers;

    /* row is indexed by Variable. A failure gives TERM_NONE, and false. */
    TermId (*evaluate)(const struct Computation *self, const TermId *row);
    bool (*test)(const struct Computation *self, const TermId *row);
    void *state;
    const void *expression;

    /* The engine's. */
    Engine *engine;
    InputRef *columns;
    InputRef *needed_columns;
    TermId *values;
    int capacity;
    IdMap answers;
    int64 spared; /* rows, by those */
} Computation;

/* Says whose batches it is computed on, once that operator is prepared for what it reads. */
extern void computation_bind(Computation *computation, const Operator *input);

/* The same for a list of them, and what they read. */
extern void computations_bind(const List *computations, const Operator *input);
extern VariableSet *computations_add_reads(VariableSet *set, const List *computations);

/* The value for each row of the current batch. Valid until the next call, or the next batch. */
extern const TermId *computation_values(Computation *computation, int size);

/* Keeps, of count ascending rows, those for which it holds. Returns how many they are. */
extern int computation_select(Computation *computation, int size, RowNumber *rows, int count);

#endif
