/*
 * join.h: plans a join, whose members may be joined in any order.
 *
 * A member is a pattern of facts, which the engine knows all about, or else something of the
 * language's own, which says how many rows it gives and appends its own operators.
 */
#ifndef ENGINE_JOIN_H
#define ENGINE_JOIN_H

#include "engine/plan/join_order.h"

/* A pattern as a member, with its size, and the selectivity of its ranges if it has any. */
extern JoinMember join_member_of_pattern(Engine *engine, const FactPattern *pattern);

/* Appends the members in the order that costs least, and calls after_each, if given, between them.
 */
extern void plan_join(PlanBuilder *plan, JoinMember *members, int count,
                      void (*after_each)(PlanBuilder *plan));

#endif
