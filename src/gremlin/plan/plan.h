/* plan.h: turns query text into a script that is ready to run. */
#ifndef GREMLIN_PLAN_H
#define GREMLIN_PLAN_H

#include "gremlin/parse/syntax.h"

/*
 * Parses and plans, or finds the plan of an earlier call. It is good until the current memory
 * context is reset. parameters holds their names. No string may hold a zero byte.
 */
extern const Script *gremlin_plan(Value text, const ValueList *parameters);

/* The planner's passes. */

extern void script_plan(Script *script);

/* Rewrites the forms that have no stage of their own, such as infix and(). */
extern void traversal_normalize(Traversal *traversal, void *statement);

/* Turns labels at the ends of a where() traversal into steps. */
extern void where_normalize(Traversal *traversal);

/* Removes a step's label and returns it, or null. place names the step, should it have several. */
extern Value step_take_only_label(Step *step, const char *place);

/* The solve() step that stands for a match(); see steps/match.c. */
extern Step *match_normalize(const Step *match);

/* Makes the rewrites that change only speed. The traversal must have its notes. */
extern void statement_optimize(Statement *statement);

/* Fills in the planner's notes on every step. */
extern void statement_annotate(Statement *statement);

#endif
