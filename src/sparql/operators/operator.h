/*
 * operator.h: how solutions flow through a plan.
 *
 * A plan is a pipeline of operators, and some of those hold further pipelines. A solution is one
 * row of ids, indexed by Variable. An operator binds variables in that row, pushes it to the next
 * operator, and unbinds them again, so a join copies nothing.
 *
 * A row comes with a count of how often it occurs. Where nothing later reads a variable, its
 * matches are counted rather than listed.
 */
#ifndef SPARQL_OPERATOR_H
#define SPARQL_OPERATOR_H

#include "common/int.h"

#include "base/memory_limit.h"
#include "sparql/execution.h"

typedef struct Operator Operator;

/* Returns false once no more rows are wanted. Leaves the row as it was either way. */
typedef bool (*PushFunction)(Operator *self, TermId *row, int64 count);

typedef struct OperatorClass
{
    const char *name; /* in sparql_explain, which leaves out operators without one */
    PushFunction push;

    /*
     * Optional. Runs once, when needed is known, and returns what the operator needs of its input
     * besides reads. The default is needed.
     */
    VariableSet *(*prepare)(Operator *self);

    /* Optional. The input has ended: emit what was held back, and be ready to run again. */
    void (*finish)(Operator *self);

    /* Optional. How the operator does its work, for sparql_explain; or NULL. */
    const char *(*note)(const Operator *self);
} OperatorClass;

/* The first member of every operator. */
struct Operator
{
    PushFunction push; /* the class's, or a wrapper around it */
    Operator *next;
    Execution *execution;
    const OperatorClass *class;

    VariableSet *reads;  /* what it reads of its input, whatever follows */
    VariableSet *needed; /* what later operators read */

    /* For sparql_explain. */
    const Algebra *node; /* its own part of which the operator evaluates, or NULL */
    List *conditions;
    List *branches;  /* the first operators of the pipelines inside */
    double estimate; /* of the rows that it emits */
    int64 rows_in;
    instr_time time;
};

/* A position of a pattern: a variable, or else an id. */
typedef struct Place
{
    Variable variable;
    TermId id;
} Place;

/* Variables in a fixed order, for operators that keep parts of rows. */
typedef struct Columns
{
    int count;
    Variable *variables;
} Columns;

/* size is that of the struct that starts with the Operator; the rest of it is zeroed. */
extern void *operator_create(const OperatorClass *class, Size size);

/* Makes an operator part of an execution, before anything is pushed to it. */
extern void operator_attach(Operator *step, Execution *execution);

/* Works out what each operator must bind. Returns what the pipeline needs of its input. */
extern VariableSet *pipeline_prepare(Operator *first);

/* Pushes one row, then ends the input. */
extern void pipeline_run(Operator *first, TermId *row);

extern Columns columns_of(const VariableSet *variables);

static inline bool
operator_push(Operator *step, TermId *row, int64 count)
{
    return step->push(step, row, count);
}

static inline bool
operator_emit(Operator *self, TermId *row, int64 count)
{
    return operator_push(self->next, row, count);
}

/* Emits the row with a variable bound to value, unless it is bound to another. */
static inline bool
operator_emit_binding(Operator *self, TermId *row, int64 count, Variable variable, TermId value)
{
    TermId before = row[variable];

    if (before != TERM_NONE && before != value)
        return true;
    row[variable] = value;

    bool more = operator_emit(self, row, count);

    row[variable] = before;
    return more;
}

static inline TermId
place_value(Place place, const TermId *row)
{
    return place.variable == NO_VARIABLE ? place.id : row[place.variable];
}

static inline void
columns_read(Columns columns, const TermId *row, TermId *values)
{
    for (int i = 0; i < columns.count; i++)
        values[i] = row[columns.variables[i]];
}

static inline void
columns_write(Columns columns, TermId *row, const TermId *values)
{
    for (int i = 0; i < columns.count; i++)
        row[columns.variables[i]] = values[i];
}

/* As expression_term, with the commonest case inline. */
static inline TermId
operator_evaluate(const Operator *self, const Expression *expression, const TermId *row)
{
    if (expression->kind == EXPRESSION_VARIABLE)
        return row[expression->variable];
    return expression_term(self->execution->evaluator, expression, row);
}

/* A count stops at this. Only COUNT has to mind that. */
#define COUNTLESS PG_INT64_MAX

static inline int64
count_times(int64 a, int64 b)
{
    int64 product;

    return unlikely(pg_mul_s64_overflow(a, b, &product)) ? COUNTLESS : product;
}

static inline int64
count_plus(int64 a, int64 b)
{
    int64 sum;

    return unlikely(pg_add_s64_overflow(a, b, &sum)) ? COUNTLESS : sum;
}

#endif
