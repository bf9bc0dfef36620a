/*
 * operators.h: the operators that plans are built from. engine/plan/plan.h appends them.
 *
 * A branch is a chain inside an operator. It starts with an argument operator, and is named by its
 * last operator.
 */
#ifndef ENGINE_OPERATORS_H
#define ENGINE_OPERATORS_H

#include "engine/expression/computation.h"
#include "engine/spill/sorter.h"

/* argument.c: starts a chain, with rows that are given to it. They bind at most available. */
extern Operator *argument_create(const VariableSet *available);

/* The argument operator of a branch. Once that is prepared, its layout is what the branch reads. */
extern Operator *branch_argument(Operator *last);

/* Resets a branch, and gives it one row, which is indexed by Variable. Its origin is 0. */
extern void branch_run_row(Operator *last, const TermId *row);

/* Says whose batches a branch gets its rows from, once both are prepared. */
extern void branch_connect(Operator *last, const Operator *outer);

/*
 * Resets a branch, and gives it some rows of the outer batch. If they are numbered, each occurs
 * once and its origin is its number. Otherwise they keep their counts and origins.
 */
extern void branch_run(Operator *last, const Batch *outer, const RowNumber *rows, int count,
                       bool are_numbered);

/* scan.c: joins rows with the facts that match a pattern. */
typedef struct FactPattern
{
    Place places[FACT_COLUMNS];
    ScanExtra extra;
    bool is_label; /* its constants name a class, which has most of the subjects that reach it */

    /* If there are any, only objects in these ascending ranges can pass a later filter. */
    const TermRange *ranges;
    int range_count;
} FactPattern;

static inline Fact
pattern_constants(const FactPattern *pattern)
{
    const Place *places = pattern->places;

    return (Fact){.term = {places[0].id, places[1].id, places[2].id, places[3].id}};
}

typedef struct ScanPlan
{
    FactPattern pattern;

    /* Sets of columns. In a given column an unbound variable matches nothing, as a null does. */
    int given;
    int optional; /* here it matches anything, and is bound */

    int key;              /* the end to look up by, if a variable there is expected bound; or -1 */
    double lookups;       /* how many rows are expected */
    bool leads_by_object; /* with no key, it had better not go by subject */
    bool ignores_counts;  /* where it binds nothing, one match is as good as all */
} ScanPlan;

extern Operator *scan_create(const ScanPlan *plan);
extern const ScanPlan *scan_plan(const Operator *step); /* NULL for any other operator */

/* intersect.c: binds a variable to the neighbours that the keys of several patterns share. */
typedef struct IntersectLeg
{
    FactPattern pattern; /* one end is the variable, and the other is given */
    FactColumn key;
    bool is_counted; /* each of its facts multiplies the row; otherwise one is as good as all */
} IntersectLeg;

extern Operator *intersect_create(Variable variable, const IntersectLeg *legs, int count,
                                  double lookups);

/* difference.c: binds a variable to the neighbours of a key that nothing rules out. */
typedef struct DifferencePlan
{
    Variable variable;
    IntersectLeg legs[2]; /* it is a neighbour in the first, and not in the second */
    int leg_count;
    VariableSet *others; /* it differs from these. A row in which one is unbound has no result */
    double lookups;
} DifferencePlan;

extern Operator *difference_create(const DifferencePlan *plan);
extern const DifferencePlan *difference_plan(const Operator *step); /* NULL for any other */

/* spokes.c: multiplies a row by the ways to choose so many different edges of a key. */
typedef struct SpokesPlan
{
    IntersectLeg leg;
    int count;

    /* Two for each of the different edges that a row has used. It is the key's if either is. */
    const Variable *used_ends;
    int used_count;
    double lookups;
} SpokesPlan;

extern Operator *spokes_create(const SpokesPlan *plan);

/*
 * merge.c: makes one row of those that differ only in what nothing reads any more. If counts are
 * ignored it holds no row back. It is idle unless one of bound is unread.
 */
extern Operator *merge_create(const VariableSet *bound, bool ignores_counts, double rows);
extern bool operator_merges(const Operator *step);

/* path.c: joins rows with the pairs of nodes that a path connects, each pair once. */
typedef enum PathKind
{
    PATH_LINK,    /* a predicate */
    PATH_NEGATED, /* any one predicate but the links in parts */
    PATH_INVERSE,
    PATH_SEQUENCE,
    PATH_ALTERNATIVE,
    PATH_ZERO_OR_ONE,
    PATH_ZERO_OR_MORE,
    PATH_ONE_OR_MORE
} PathKind;

typedef struct PathExpression
{
    PathKind kind;
    TermId predicate;
    List *parts; /* of PathExpression */
} PathExpression;

typedef struct PathPlan
{
    Place ends[2];
    const PathExpression *path;
    ScanExtra extra;
    Place graph;
    bool is_anchored; /* otherwise a path of no steps needs a node of the graph */
} PathPlan;

extern Operator *path_create(const PathPlan *plan);

/* hash_join.c: joins rows with a table, in which an unbound variable joins with every value. */
typedef struct HashJoinPlan
{
    VariableSet *columns; /* what the table's rows may bind */
    VariableSet *shared;  /* those that the input may bind too */

    /* Unless this is empty, a row of the table joins only if it shares a binding among these. */
    VariableSet *overlap;
} HashJoinPlan;

/* The branch fills the table, and runs again whenever what it reads of a row changes. */
extern Operator *hash_join_create(const HashJoinPlan *plan, Operator *branch);

/* Reads inline data into a row that is indexed by Variable. Returns how often the row occurs. */
typedef int64 (*ValuesReader)(const void *data, int64 number, TermId *row);

extern Operator *values_create(const HashJoinPlan *plan, ValuesReader read, const void *data,
                               int64 count);

/* id_list.c: joins each row with every one of some ids, which must outlive it. */
extern Operator *id_list_create(Variable variable, const TermId *ids, int64 count);

/* apply.c: the correlated join. Joins each row with what a branch gives for it. */
typedef struct ApplyPlan
{
    VariableSet *binds; /* what the branch may bind that the input may not have */
    bool is_optional;   /* a row for which it gives nothing goes on as it is */
    bool runs_by_row;   /* it sorts, groups or counts its rows, so it cannot take a batch */
} ApplyPlan;

extern Operator *apply_create(const ApplyPlan *plan, Operator *branch);

/* union.c: sends each row through each of its branches. */
extern Operator *union_create(List *branches);

/* semi_join.c: tells whether a branch gives anything for a row, and stops it once it has. */
typedef struct Existence Existence;

/* Prepares the branch. Unless it is volatile, answers that recur are remembered. */
extern Existence *existence_create(Operator *branch, bool is_volatile);

/* For a language's expression. row is indexed by Variable. */
extern bool existence_holds(Existence *existence, const TermId *row);

/* Keeps the rows for which it holds, or else those for which it does not. */
extern Operator *semi_join_create(Existence *existence, bool keeps_matches);

/* Inside such a branch: lets each origin's rows through a few at a time, until one has matched. */
extern Operator *trickle_create(void);

/* filter.c */
extern Operator *filter_create(List *computations);

/* Binds a variable. If the row may have bound it already, the two values must agree. */
extern Operator *extend_create(Variable variable, Computation *value, bool may_be_bound);

/* Makes a row of each occurrence of a row, and binds a variable to the next value of a counter. */
extern Operator *unroll_create(Variable number, uint64 *counter);

/* group.c */
typedef union AggregateValue
{
    int64 count;
    TermId term;
    void *pointer;
} AggregateValue;

/* So many rows with one argument. */
typedef struct StandIn
{
    TermId argument;
    int64 count;
} StandIn;

#define MOST_STAND_INS 2

/* A language's aggregate function, as one group has it applied. A value starts as zero. */
typedef struct Aggregation
{
    Variable result;
    Computation *argument; /* NULL to take whole rows, each as TERM_MAX */
    bool is_distinct;
    bool is_ordered;       /* its result shows the order of the rows */
    VariableSet *compared; /* what tells whole rows apart */

    /* Runs in memory that lasts as long as the value. If NULL, bound arguments are counted. */
    void (*add)(const struct Aggregation *self, AggregateValue *value, TermId argument,
                int64 count);
    TermId (*finish)(const struct Aggregation *self, AggregateValue value);

    /*
     * Optional. Sets some of MOST_STAND_INS, which start with counts of 0, to arguments that would
     * have the same effect as those that made the value. There must be no more of them.
     */
    void (*summarize)(const struct Aggregation *self, AggregateValue value, StandIn *stand_ins);
    void *state;
    const void *definition;
} Aggregation;

/* If is_total, there is one group even of no rows. aggregations are pointers. */
extern Operator *group_create(const VariableSet *keys, List *aggregations, bool is_total);

/* If the step groups, has operators before it bind each argument to a new variable. */
extern void group_bind_arguments(Operator *step);

/* summary.c: the reducer of such a step. Each aggregation has an argument, and can summarize. */
extern Operator *summary_create(Operator *input, const VariableSet *keys, const List *aggregations);

/* sort.c: gives at least the first wanted rows, or all for NO_LIMIT. keys are Computations. */
extern Operator *sort_create(List *keys, const bool *descending, const TermOrder *terms,
                             int64 wanted);
extern bool operator_sorts(const Operator *step);

/* modifiers.c. Each keeps the order of its rows, and DISTINCT the first of each kind. */
extern Operator *project_create(const VariableSet *kept);
extern Operator *distinct_create(const VariableSet *variables);
extern Operator *slice_create(int64 offset, int64 limit);

#endif
