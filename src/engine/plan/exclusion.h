/*
 * exclusion.h: folds a test that rules out some neighbours into the scan that finds them.
 *
 * Each function is true if the plan's last operator now does the test. detail is the test's own.
 */
#ifndef ENGINE_EXCLUSION_H
#define ENGINE_EXCLUSION_H

#include "engine/plan/plan.h"

/* That two variables are bound, and to different ids. */
extern bool plan_exclude_equal(PlanBuilder *plan, Variable a, Variable b, const char *detail);

/* That the branch of an Existence has no match. */
extern bool plan_exclude_matches(PlanBuilder *plan, const Operator *branch, const char *detail);

#endif
