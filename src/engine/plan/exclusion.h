/*
 * exclusion.h: folds a test that rules out some neighbours into the scan that finds them.
 *
 * A plan_exclude function is true if the last operator now does the test, whose detail it takes.
 */
#ifndef ENGINE_EXCLUSION_H
#define ENGINE_EXCLUSION_H

#include "engine/plan/plan.h"

/* Whether an operator may read all of a key's neighbours at once: not where a few would do. */
extern bool plan_may_read_all_neighbours(const PlanBuilder *plan);

/* That two variables are bound, and to different ids. */
extern bool plan_exclude_equal(PlanBuilder *plan, Variable a, Variable b, const char *detail);

/* That the branch of an Existence has no match. */
extern bool plan_exclude_matches(PlanBuilder *plan, const Operator *branch, const char *detail);

#endif
