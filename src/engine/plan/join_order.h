/* join_order.h: chooses the order of a join's members, by the estimated cost of running it. */
#ifndef ENGINE_JOIN_ORDER_H
#define ENGINE_JOIN_ORDER_H

#include "engine/plan/join.h"

typedef struct JoinStep
{
    JoinMember *member;
    double fan_out;
    double lookups; /* the rows that reach it, after counting and merging */

    /* If closers is not 0, so many next steps close cycles on the variable that this one binds. */
    int closers;
    Variable variable;

    double merged_rows; /* if not 0, merging its rows pays, and they are so many before that */
} JoinStep;

/* Returns a step for each member, in a new array. */
extern JoinStep *join_choose_order(const PlanBuilder *plan, JoinMember *members, int count);

#endif
