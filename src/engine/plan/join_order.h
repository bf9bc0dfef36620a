/* join_order.h: chooses the order of a join's members, by the estimated cost of running it. */
#ifndef ENGINE_JOIN_ORDER_H
#define ENGINE_JOIN_ORDER_H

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

    /* Optional: the work for one row, in rows made, if it is not that of a seek. */
    double (*cost)(const struct JoinMember *self, const JoinProgress *state);

    FactPattern pattern;
    VariableSet *binds;   /* no parameter is among these, nor among the inputs */
    VariableSet *certain; /* of those */
    VariableSet *inputs;  /* which it only reads */
    double size;          /* of its rows, when nothing is bound */
    double selectivity;   /* of the filters on its variables alone */
    const char *detail;   /* of a pattern, for the plan's listing */
    Bitmapset *implies;   /* the numbers of members that every match of this one passes */

    bool is_joined;                /* plan_join has appended it */
    bool is_implied;               /* the planner's, for the order that it is pricing */
    bool is_forgotten;             /* the same: it keeps none of its variables alive */
    double distinct[FACT_COLUMNS]; /* the planner's; 0 until asked for */
} JoinMember;

/* For a member's fan_out. A constant is certainly bound. */
extern Boundness join_boundness(const JoinProgress *state, Place place);

/* Whether it reads or shares a variable with what is bound. */
extern bool join_is_connected(const JoinProgress *state, const JoinMember *member);

/* Whether all its inputs are certainly bound. */
extern bool join_has_inputs(const JoinProgress *state, const JoinMember *member);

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
