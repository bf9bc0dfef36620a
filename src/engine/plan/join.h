/*
 * join.h: plans a join, whose members may be joined in any order.
 *
 * A member is a pattern of facts, which the engine knows all about, or else something of the
 * language's own, which says how many rows it gives and appends its own operators.
 */
#ifndef ENGINE_JOIN_H
#define ENGINE_JOIN_H

#include "engine/plan/plan.h"

typedef enum Boundness
{
    UNBOUND,
    POSSIBLY_BOUND,
    CERTAINLY_BOUND
} Boundness;

/* One order of the members, part of the way through. */
typedef struct JoinProgress JoinProgress;

typedef struct JoinMember
{
    /* These two are NULL for a pattern. The first is infinite if the member cannot run yet. */
    double (*fan_out)(const struct JoinMember *self, const JoinProgress *state);
    void (*append)(PlanBuilder *plan, const struct JoinMember *self, double fan_out);
    const void *definition;

    FactPattern pattern;
    VariableSet *binds;   /* no parameter is among these, nor among the inputs */
    VariableSet *certain; /* of those */
    VariableSet *inputs;  /* which it only reads */
    double size;          /* of its rows, when nothing is bound */
    double selectivity;   /* of the filters on its variables alone */
    const char *detail;   /* of a pattern, for the plan's listing */

    double distinct[FACT_COLUMNS]; /* the planner's; 0 until asked for */
} JoinMember;

/* A pattern as a member, with its size, and the selectivity of its ranges if it has any. */
extern JoinMember join_member_of_pattern(Engine *engine, const FactPattern *pattern);

/* Appends the members in the order that costs least, and calls after_each between them. */
extern void plan_join(PlanBuilder *plan, JoinMember *members, int count,
                      void (*after_each)(PlanBuilder *plan));

/* For a member's fan_out. A constant is certainly bound. */
extern Boundness join_boundness(const JoinProgress *state, Place place);

/* Whether it reads or shares a variable with what is bound. */
extern bool join_is_connected(const JoinProgress *state, const JoinMember *member);

/* Whether all its inputs are certainly bound. */
extern bool join_has_inputs(const JoinProgress *state, const JoinMember *member);

#endif
