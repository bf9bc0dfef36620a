/* steps.h: the step tables, each ended by a row without a name, and what their files need. */
#ifndef GREMLIN_STEPS_H
#define GREMLIN_STEPS_H

#include "gremlin/access/view.h"
#include "gremlin/exec/child.h"
#include "gremlin/exec/side_effect.h"
#include "gremlin/predicate/predicate.h"

/* A table is named after its file. */
/* clang-format off */
#define STEP_TABLES(X) \
    X(algorithm) \
    X(barrier) \
    X(branch) \
    X(conversion) \
    X(dedup) \
    X(element) \
    X(filter) \
    X(gather) \
    X(group) \
    X(grouping) \
    X(has) \
    X(hop) \
    X(inject) \
    X(list) \
    X(map) \
    X(match) \
    X(modulator) \
    X(drop) \
    X(mutate) \
    X(order) \
    X(path) \
    X(profile) \
    X(range) \
    X(repeat) \
    X(sample) \
    X(select) \
    X(service) \
    X(shortest_path) \
    X(side_effect) \
    X(graph) \
    X(statistic) \
    X(string) \
    X(template) \
    X(transfer) \
    X(upsert) \
    X(where)
/* clang-format on */

#define DECLARE_STEP_TABLE(name) extern const StepDef name##_steps[];
STEP_TABLES(DECLARE_STEP_TABLE)
#undef DECLARE_STEP_TABLE

#endif
