/*
 * plan.h: a chain of operators while a language builds it, and what is known of its rows.
 *
 * Planning a pattern means appending operators that join the rows so far with its matches. Sets of
 * variables are shared, and never changed in place.
 */
#ifndef ENGINE_PLAN_H
#define ENGINE_PLAN_H

#include "engine/operators/operators.h"

/* A filter that follows as soon as a join has bound its variables. */
typedef struct RowTest
{
    const VariableSet *reads;
    bool is_exclusion; /* so the last of them may still be counted, as exclusion.h has it */
} RowTest;

/* What the operators still to come will do with the rows. */
typedef struct RowDemand
{
    bool stops_early;    /* only the first rows will be asked for */
    bool ignores_counts; /* how often a row occurs makes no difference to the result */

    /* Equal rows may be merged: all are read before any result, or counts are ignored. */
    bool may_merge;
    VariableSet *read_later; /* if so, the variables that they read. A hint */
    List *tests;             /* of RowTest, whose variables need not be among those */
} RowDemand;

typedef struct PlanBuilder
{
    Engine *engine;
    Operator *last;

    VariableSet *certain;
    VariableSet *possible;
    VariableSet *newest; /* bound by the last operator that bound any */
    double rows;         /* expected in all */
    double next_fan_out; /* between the members of a join: the next one's. Otherwise 0 */
    RowDemand demand;

    /* It has no operator, and is run for one row at a time. So it may sort, group and slice. */
    bool is_fresh;

    bool is_existence;   /* it is the branch of an Existence, or is inside one */
    bool has_fanned_out; /* the last operator may give many rows for one */
} PlanBuilder;

/* A chain that is run for one row, which binds the parameters and the variables given. */
extern PlanBuilder plan_begin(Engine *engine, const VariableSet *given);

/* A chain that continues from batches of another's rows, of which it sees the variables given. */
extern PlanBuilder plan_branch(const PlanBuilder *outer, const VariableSet *visible);

/* The same, run for one row at a time. */
extern PlanBuilder plan_subquery(const PlanBuilder *outer, const VariableSet *visible);

/* The same, as the branch of an Existence. */
extern PlanBuilder plan_existence(const PlanBuilder *outer, const VariableSet *visible,
                                  bool ignores_counts);

/* detail is for the plan's listing, and may be NULL. */
extern void plan_append(PlanBuilder *plan, Operator *step, const char *detail);

/* Notes that the last operator binds variables, and multiplies the rows. */
extern void plan_bind(PlanBuilder *plan, const VariableSet *possible, const VariableSet *certain,
                      double fan_out);

/* Appends a filter, of a list of Computations. */
extern void plan_filter(PlanBuilder *plan, List *conditions, const char *detail);

#endif
