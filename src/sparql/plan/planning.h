/*
 * planning.h: what the files of SPARQL's planner share.
 *
 * Planning a pattern means appending operators that join the rows so far with its solutions. Sets
 * of variables are shared, and never changed in place.
 */
#ifndef SPARQL_PLANNING_H
#define SPARQL_PLANNING_H

#include "engine/plan/join.h"
#include "sparql/operators/operators.h"
#include "sparql/unparse.h"

/* A filter that is waiting for its variables to be bound. */
typedef struct PendingFilter
{
    Expression *condition;
    const List *conditions; /* those that it is one of */
    VariableSet *awaited;
    Variable last_awaited; /* negative if there is none */
} PendingFilter;

/* One variable settles it for most of the thousands of filters that a query may have. */
static inline bool
pending_is_ready(const PendingFilter *pending, const VariableSet *bound)
{
    return pending->last_awaited < 0 ||
           (bms_is_member(pending->last_awaited, bound) && bms_is_subset(pending->awaited, bound));
}

/* The graph that patterns are matched in. */
typedef struct ActiveGraph
{
    ScanExtra extra; /* EXTRA_GRAPH if it is a named one */
    Place name;
} ActiveGraph;

/* One chain of operators, as it is being planned. The engine's callbacks are given its plan. */
typedef struct Planner
{
    PlanBuilder plan;
    Execution *execution;

    /*
     * Variables that act as constants, visible at any depth: the parameters, the active graph,
     * and what an EXISTS or a LATERAL takes from the row before it.
     */
    VariableSet *pinned;

    ActiveGraph graph;
    List *pending;      /* of PendingFilter */
    Operator *unrolled; /* if it is the last, each row is a solution of its own */
} Planner;

/* The planner of another chain, which starts with no filter pending. */
static inline Planner
planner_for(const Planner *outer, PlanBuilder plan)
{
    return (Planner){plan, outer->execution, outer->pinned, outer->graph};
}

static inline Place
planner_place(const Planner *planner, const PatternTerm *term)
{
    TermId id = execution_fixed_term(planner->execution, term);

    return (Place){id == TERM_NONE && term->kind == PATTERN_VARIABLE ? term->variable : NO_VARIABLE,
                   id};
}

/* expressions.c */

/*
 * Call it before appending an operator that computes the expression. Plans its EXISTS, and adds
 * their branches to a list.
 */
extern Computation *plan_expression(Planner *planner, const Expression *expression,
                                    List **branches);

/* The variables bound so far on which the solutions of a pattern may depend. */
extern VariableSet *correlated_variables(const Planner *planner, const Algebra *pattern);

extern Existence *plan_exists(Planner *planner, const Algebra *pattern, List **branches);

/* Makes each occurrence of a row a solution of its own, as a volatile expression needs. */
extern void plan_unroll(Planner *planner);

/* filters.c */

/* Moves to the list returned the pending filters that pass a test. Both lists keep their order. */
extern List *take_pending(Planner *planner, bool (*test)(const PendingFilter *, const void *),
                          const void *argument);

/* Takes those that another chain can apply by itself, once it has bound these variables. */
extern List *take_movable_filters(Planner *planner, const VariableSet *bound);

extern void apply_ready_filters(Planner *planner);

/* Plans a pattern, and each condition as early as its variables allow. */
extern void plan_filtered(Planner *planner, const Algebra *pattern, List *conditions);

/* Keeps the rows that do not join with right, or only those that share no variable in overlap. */
extern void plan_anti_join(Planner *planner, const Algebra *right, VariableSet *overlap);

/* patterns.c */
extern void plan_pattern(Planner *planner, const Algebra *node);

/* The same for the input of a node, whose other parts then read further variables. */
extern void plan_input(Planner *planner, const Algebra *node, const VariableSet *read_by_node);

/* Drops every row if the node itself would have to match a null parameter. */
extern void plan_nulls(Planner *planner, const Algebra *node);

/* Inside GRAPH ?g, goes through the named graphs unless a scan has bound the active one. */
extern void require_graph(Planner *planner);

/* What a pattern that runs on its own may still see. */
extern VariableSet *inherited_variables(const Planner *planner, const Algebra *node);

/* Evaluates a pattern on its own, and joins the rows with that. overlap is for MINUS. */
extern void plan_hash_join(Planner *planner, const Algebra *node, VariableSet *overlap);

/* modifiers.c */
extern void plan_group(Planner *planner, const Algebra *node);
extern void plan_select(Planner *planner, const Algebra *node);

/* Whether a subquery or a grouping can be cut down to given values of these variables. */
extern bool commutes_with_binding(const Algebra *node, const VariableSet *variables);

/* joins.c */
extern void plan_members(Planner *planner, const List *nodes);

/* value_joins.c */

/*
 * Where a pending filter equates expressions over parts of a join that share no variable, makes a
 * member of one part, and adds it to members. Returns the nodes that are left.
 */
extern List *take_value_joins(Planner *planner, List *nodes, List **members);

/* narrowing.c */
extern bool expression_is_same_term(const Expression *condition);

/* Where the values of a variable must lie to pass the pending filters. */
extern ObjectRanges pending_ranges(const Planner *planner, Variable variable);

/* Inline data with all the terms that a condition lets one variable of candidates be, or NULL. */
extern Algebra *condition_choices(const Planner *planner, const Expression *condition,
                                  const VariableSet *candidates, bool *are_exact);

/* candidates.c */

/* Adds to members, which has room for more, those that bind a variable for a pending filter. */
extern int add_candidate_members(const Planner *planner, JoinMember *members, int count, int room);

/* For a BIND of a distance: the pending filters that limit it, in terms of the distance itself. */
extern List *distance_conditions(const Planner *planner, const Algebra *extend);

/* estimates.c */

/* A triple pattern, in the active graph. */
extern FactPattern pattern_of_triple(const Planner *planner, const Algebra *node);

/* How many solutions a pattern has on its own. */
extern double estimate_solutions(const Planner *planner, const Algebra *node);

#endif
