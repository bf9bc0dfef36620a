/*
 * stream.h: a pipeline while the planner builds it, and what is known of the rows that leave it.
 *
 * Planning a pattern means appending operators that join the stream's rows with its solutions.
 * Sets of variables are shared, and never changed in place.
 */
#ifndef SPARQL_STREAM_H
#define SPARQL_STREAM_H

#include "sparql/operators/operators.h"

/* A filter that is waiting for its variables to be bound. */
typedef struct Pending
{
    Expression *condition;
    const List *conditions; /* those that it is one of */
    VariableSet *awaited;
    Variable last_awaited; /* negative if there is none */
} Pending;

/* One variable settles it for most of the thousands of filters that a query may have. */
static inline bool
pending_is_ready(const Pending *pending, const VariableSet *bound)
{
    return pending->last_awaited < 0 ||
           (bms_is_member(pending->last_awaited, bound) && bms_is_subset(pending->awaited, bound));
}

typedef struct Stream
{
    Execution *execution;
    Operator *first;
    Operator *last;

    VariableSet *certain;
    VariableSet *possible;
    VariableSet *newest; /* bound by the last operator that bound any */

    /*
     * Variables that act as constants, visible at any depth: the parameters, the active graph,
     * and what an EXISTS takes from the row it tests.
     */
    VariableSet *pinned;

    ActiveGraph graph;
    List *pending; /* of Pending */
    double rows;   /* expected in all */

    bool is_fresh;       /* has no operator, and one row for each run: it may hold rows back */
    bool is_unrolled;    /* each row is a solution of its own */
    bool stops_early;    /* only its first rows will be asked for */
    bool ignores_counts; /* how often a row occurs makes no difference to the result */
} Stream;

/* stream.c */

/* A pipeline that continues from the stream's rows. */
extern Stream stream_branch(const Stream *stream);

/* reads may hold variables that the stream does not bind. */
extern void stream_append(Stream *stream, Operator *step, const VariableSet *reads);

/* Appends last, and returns the first operator. */
extern Operator *stream_close(Stream *stream, Operator *last);

/* Notes that the last operator binds variables, and multiplies the rows. */
extern void stream_bind(Stream *stream, const VariableSet *possible, const VariableSet *certain,
                        double fan_out);

/* Inside GRAPH ?g, goes through the named graphs unless a scan has bound the active one. */
extern void stream_require_graph(Stream *stream);

extern Place stream_place(const Stream *stream, const PatternTerm *term);

/* filters.c */

/* Call it before appending an operator that computes the expression. Plans its EXISTS. */
extern List *stream_admit_expression(Stream *stream, const Expression *expression, List *branches);

/* Moves to the list returned the pending filters that pass a test. Both lists keep their order. */
extern List *stream_take_pending(Stream *stream, bool (*test)(const Pending *, const void *),
                                 const void *argument);

extern void stream_apply_ready_filters(Stream *stream);

/* Plans a pattern, and each condition as early as its variables allow. */
extern void plan_filtered(Stream *stream, const Algebra *pattern, List *conditions);

/* Keeps the rows that do not join with right, or only those that share no variable in overlap. */
extern void plan_anti_join(Stream *stream, const Algebra *right, VariableSet *overlap);

/* patterns.c */
extern void plan_pattern(Stream *stream, const Algebra *node);

/* Drops every row if the node itself would have to match a null parameter. */
extern void plan_nulls(Stream *stream, const Algebra *node);

/* Evaluates a pattern on its own, and joins the stream with that. overlap is for MINUS. */
extern void plan_hash_join(Stream *stream, const Algebra *node, VariableSet *overlap);

/* joins.c */
extern void plan_join(Stream *stream, const List *members);

/* narrowing.c */
extern bool expression_is_same_term(const Expression *condition);

/* Where the values of a variable must lie to pass the stream's pending filters. */
extern ObjectRanges pending_ranges(const Stream *stream, Variable variable);

/* Inline data with all the terms that a condition lets one variable of candidates be, or NULL. */
extern Algebra *condition_choices(const Stream *stream, const Expression *condition,
                                  const VariableSet *candidates, bool *are_exact);

/* finders.c */

/* If a finder can bind the variable on a side, 0 or 1, fills what the condition alone says. */
extern bool finder_plan_of(Expression *condition, int side, FinderPlan *plan);

/* For each row. Infinite if the finder is known to be of no help. */
extern double estimate_candidates(const Stream *stream, const FinderPlan *plan);

/* For a BIND of a distance: the pending filters that limit it, in terms of the distance itself. */
extern List *distance_conditions(const Stream *stream, const Algebra *extend);

/* estimates.c */

/* How many triples match a pattern. objects may be NULL. */
extern double estimate_triples(const Stream *stream, const Fact *pattern,
                               const ObjectRanges *objects);

/* How many different terms a column has among the triples of a predicate, or of all. */
extern double estimate_distinct(const Stream *stream, TermId predicate, FactColumn column);

/* How many solutions a pattern has on its own. */
extern double estimate_solutions(const Stream *stream, const Algebra *node);

#endif
