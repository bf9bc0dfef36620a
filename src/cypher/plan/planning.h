/*
 * planning.h: what the files of the planner share.
 *
 * Every variable counts as certainly bound once its clause has been planned, so that a null matches
 * nothing. To bind an expression is to copy it with this call's ids, parameters and subplans.
 */
#ifndef CYPHER_PLANNING_H
#define CYPHER_PLANNING_H

#include "cypher/operators/operators.h"
#include "engine/plan/plan.h"

/* A column that holds a property of a variable, or the length of a path. */
typedef struct KnownColumn
{
    Variable owner;
    TermId key; /* TERM_NONE for the length */
    Variable column;
} KnownColumn;

typedef struct Chain
{
    PlanBuilder plan; /* first, so that the engine's callbacks can find the rest */
    Execution *execution;
    List *known;           /* of KnownColumn */
    VariableSet *non_null; /* as far as is known */
    VariableSet *pooled;   /* whose values may be in a pool */

    /* In a subquery that groups its rows, and so loses these: their values for the current run. */
    VariableSet *imports;
    TermId *imported;

    struct PatternJoin *join; /* that is being planned */
    const Clause *next; /* the clause after that join, if it gets all its rows and no others */

    /* On a graph over tables: the last MATCH that became SQL, while it can still select more. */
    struct QueryPlan *query;
} Chain;

static inline Chain
chain_make(Execution *execution, PlanBuilder plan)
{
    return (Chain){plan, execution};
}

static inline bool
chain_optimizes(const Chain *chain)
{
    return chain->plan.engine->optimize;
}

static inline bool
chain_has(const Chain *chain, Variable variable)
{
    return bms_is_member(variable, chain->plan.possible);
}

/* bind.c. Each gives NULL for NULL. */

/* The result reads all properties from the store. */
extern Expression *chain_bind(Chain *chain, const Expression *expression);
extern List *chain_bind_all(Chain *chain, const List *expressions);

/* For the operator that is appended next: may first append some that fetch properties in batches.
 */
extern Expression *chain_bind_columns(Chain *chain, const Expression *expression);

/* Has a variable fetch a property, and returns false, doing nothing, if it is no such thing. */
extern bool chain_fetch_as(Chain *chain, Variable variable, const Expression *expression);

/* Fetches the properties that an expression reads of what is bound so far. */
extern void chain_fetch_ahead(Chain *chain, const Expression *expression);

extern void chain_note_column(Chain *chain, Variable owner, TermId key, Variable column);

/* Whether a plan that expected so many of something will do for another number. */
static inline bool
count_is_alike(double planned, double count)
{
    return count <= 2 * planned && planned <= 4 * count + 8;
}

/* The value of SKIP, LIMIT or the number of a selector; otherwise if there is none. */
extern int64 chain_row_count(Chain *chain, const Expression *count, int64 otherwise);

/* computations.c */
extern Computation *chain_computation(Chain *chain, const Expression *bound);

/* steps.c: appends operators for expressions, which it binds itself. */

/* Some of the text, for a plan's listing; NULL if none will be made. */
extern const char *chain_detail(const Chain *chain, Span span);

/* Notes that the last operator binds variables, and multiplies the rows. */
extern void chain_declare(Chain *chain, const VariableSet *variables, double fan_out);

/* Whether it is a <> of two nodes, which the scan for the second can take in. */
extern bool tells_nodes_apart(const Expression *condition);

extern void chain_filter(Chain *chain, const Expression *condition, double selectivity);
extern void chain_where(Chain *chain, Expression *where);
extern void chain_define(Chain *chain, Variable variable, const Expression *value);

/* Makes a row of each occurrence of a row. The second does so if the expression is volatile. */
extern void chain_unroll(Chain *chain);
extern Expression *chain_bind_for_rows(Chain *chain, const Expression *expression);

/* The same for an operator that keeps what it works out: anything pooled gets a column first. */
extern Expression *chain_bind_to_keep(Chain *chain, const Expression *expression);

/* Comes before any operator that keeps rows beyond their batch. */
extern void chain_keep(Chain *chain, SortBound bound);

/* A variable that is the same in two rows just when another's values are equivalent. */
extern Variable chain_key(Chain *chain, Variable variable, TypeSet type);

/* These guess the kinds of rows, and keep the first of each. items are Items, whose expressions may
 * be NULL. */
extern double chain_count_kinds(const Chain *chain, const List *items);
extern void chain_distinct(Chain *chain, const List *items);

/* projection.c: WITH or RETURN. With is_result, returns its items bound, and gives them no column.
 */
extern List *plan_projection(Chain *chain, const Clause *clause, bool is_result);

/* match.c: the patterns of one clause, or of several that are one join. */
extern void plan_patterns(Chain *chain, const List *clauses);

/* updates.c: any clause that writes, but for a procedure. Several CREATEs may go together. */
extern void plan_update(Chain *chain, const List *clauses);

/* clauses.c: branches for the rows of a chain. The first binds the query's columns. */
extern Chain plan_inner_query(const Chain *outer, const Query *query, bool runs_by_row);
extern Existence *plan_inner_existence(const Chain *outer, const Query *query,
                                       Operator **last /* or NULL */);

extern VariableSet *items_variables(const List *items);

#endif
