/* operators.h: the operators that only Cypher needs. Their expressions are bound ones. */
#ifndef CYPHER_OPERATORS_H
#define CYPHER_OPERATORS_H

#include "cypher/exec/evaluate.h"

/* columns.c: each adds a column to every row, and is left out if nothing reads that. */

/* The value of an element's property. lookups is how many rows are expected. */
extern Operator *property_create(Execution *execution, Variable result, Variable element,
                                 TermId key, double lookups);

/* The key of a value, as execution_key gives it. */
extern Operator *key_create(Execution *execution, Variable result, Variable value);

/* The value of an expression, in a pool. */
extern Operator *pooled_column_create(Execution *execution, Variable result,
                                      const Expression *value);

/* keep.c: has the pooled values of some variables held, in rows that a sort may still want. */
typedef struct SortBound
{
    int wanted; /* 0 for all */
    Variable key;
    bool is_descending;
    bool has_more_keys;
} SortBound;

extern Operator *keep_create(Execution *execution, const VariableSet *pooled, SortBound bound);

/* unwind.c: joins each row with the items of a list. */
extern Operator *unwind_create(Execution *execution, Variable item, const Expression *list);

/* barrier.c: reads all its rows, then acts on each in turn, and only then gives any. */
typedef struct RowAction
{
    const char *name; /* in a plan's listing */
    VariableSet *reads;
    VariableSet *binds;
    Operator *branch; /* that it runs, or NULL */

    /* row is indexed by Variable. Calls barrier_put for each row that comes of it. */
    void (*run)(struct RowAction *self, Operator *barrier, TermId *row);

    /* Optional: after the last row. */
    void (*finish)(struct RowAction *self, const Operator *barrier);
} RowAction;

extern Operator *barrier_create(RowAction *action);
extern void barrier_put(Operator *self, const TermId *row, int64 count);

#endif
