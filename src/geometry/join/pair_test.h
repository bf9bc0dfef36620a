/* pair_test.h: decides whether two rows whose boxes meet are a match. */
#ifndef GEOMETRY_JOIN_PAIR_TEST_H
#define GEOMETRY_JOIN_PAIR_TEST_H

#include "nodes/extensible.h"

#include "geometry/join/row_tree.h"

/* What both plan nodes have first in custom_exprs and custom_private. */
typedef enum TestExpression
{
    TEST_CONDITION,
    TEST_FILTERS_BEFORE, /* Lists of other clauses, to go before and after the condition */
    TEST_FILTERS_AFTER,
    TEST_EXPRESSION_COUNT
} TestExpression;

typedef enum TestNumber
{
    TEST_PROBE_ARGUMENT, /* which argument of the condition is the probe's */
    TEST_TREE_GIVES_DISTANCE,
    TEST_NUMBER_COUNT
} TestNumber;

typedef struct PairTest
{
    Condition condition;
    int probe_argument;
    bool tree_gives_distance;
    Side probe_side, tree_side;
    Arena batch; /* of probes */
    RowTree tree;
    ExprState *before, *after;
    FunctionCallInfo call;
} PairTest;

/*
 * The node's scan slot has the columns of probe_input, if there is one, and then those of
 * tree_input. Rows keep what the node's target list and conditions read, and "readers" too.
 */
extern void pair_test_init(PairTest *test, CustomScanState *node, PlanState *probe_input,
                           PlanState *tree_input, List *readers);

/* Whether the function would refuse a probe's SRID, for some row of a tree that has these. */
static inline bool
pair_test_srids_differ(const PairTest *test, int32 srids, const Row *probe)
{
    return srids != probe->srid && srids != NO_SRID && probe->kind != KEY_NULL &&
           test->condition.kind >= CONDITION_ON_SHAPES;
}

/* Fills the scan slot. NULL stands for a row of nulls. */
extern void pair_test_load(PairTest *test, const Row *probe, const Row *row);

/* Drops pairs that are quickly seen not to match, and has the rows of the rest fetched. */
extern void pair_test_sift(const PairTest *test, Row *const *probes, Pairs *pairs);

/* The condition and the filters. If they all hold, the scan slot is left filled. */
extern bool pair_test_matches(PairTest *test, Row *probe, Row *row);

/* For a CONDITION_DISTANCE, as distance_up_to, if the filters pass. */
extern bool pair_test_measure(PairTest *test, const Row *probe, const Row *row, double limit,
                              double *distance);

/* Adds the condition under that label, and the filters, to EXPLAIN. */
extern void pair_test_explain(CustomScanState *node, const char *label, const char *filter_label,
                              List *ancestors, struct ExplainState *explain);

#endif
