/*
 * operators.h: the operators that the planner builds plans from.
 *
 * An operator that holds a pipeline is made in two steps: the planner takes the operator that must
 * end that pipeline from it, and then adds the finished pipeline to its branches.
 */
#ifndef SPARQL_OPERATORS_H
#define SPARQL_OPERATORS_H

#include "sparql/operators/operator.h"
#include "sparql/source/nearby.h"
#include "sparql/source/number_ranges.h"

/* The graph that patterns are matched in. */
typedef struct ActiveGraph
{
    bool named;
    Place name;
} ActiveGraph;

typedef struct ScanPlan
{
    Place places[FACT_COLUMNS];
    bool named;
    int given;           /* the columns whose variables are certainly bound already */
    int key;             /* the column of a variable that is expected bound, to hash on; or -1 */
    double lookups;      /* how many rows are expected */
    bool ignores_counts; /* where it binds nothing, one match is as good as all */
    ObjectRanges objects;
} ScanPlan;

/* operator.c: ends a pipeline. */
extern Operator *sink_create(VariableSet *needed, SolutionFunction receive, void *state);

/* scan.c: joins rows with the triples that match a pattern. */
extern Operator *scan_create(const ScanPlan *plan);

/* finder.c: binds a variable to the candidates for a condition, where it can list them. */
typedef enum FinderKind
{
    FIND_NEARBY,
    FIND_EQUAL,
    FIND_SAME_TERM
} FinderKind;

typedef struct FinderPlan
{
    FinderKind kind;
    Expression *condition;
    Variable variable;
    const Expression *other;    /* the term that it must meet, be near or equal */
    const Expression *distance; /* NULL unless it must be near */
    const Expression *unit;     /* NULL for metres */
    VariableSet *inputs;        /* what those three read */
    bool other_is_first;        /* of the arguments */
    TermId predicate;           /* of a pattern that has the variable, if that is a constant */
    bool named;                 /* that pattern reads named graphs */
    int64 limit;                /* more candidates than this are no gain */
} FinderPlan;

extern Operator *finder_create(const FinderPlan *plan);

/* The candidates of a FIND_NEARBY for one row, as nearby_find gives them. */
extern int64 finder_search_index(const Execution *execution, const FinderPlan *plan,
                                 NearbySearch *search, const TermId *row, const TermId **found);

/* closure.c: joins rows with a path. Unless anchored, a path of no steps needs a graph's node. */
extern Operator *closure_create(Place from, const PropertyPath *path, Place to, ActiveGraph graph,
                                bool anchored);

/* hash_join.c: joins rows with a table. */
typedef struct HashJoinPlan
{
    VariableSet *columns; /* what the table's rows may bind */
    VariableSet *shared;  /* those that the input may bind too */

    /* A row of the table joins only if it shares a binding among these. For MINUS. */
    VariableSet *overlap;

    /* The table's pipeline sees these, and runs again when their values change. */
    VariableSet *inherited;
} HashJoinPlan;

extern Operator *hash_join_create(const HashJoinPlan *plan, Operator **last);
extern Operator *values_create(const HashJoinPlan *plan, const Algebra *values);

/* branch.c: each branch of a union, and the one of an optional, ends in a branch_end. */
extern Operator *union_create(void);
extern Operator *optional_create(void);
extern Operator *branch_end_create(Operator *owner);

/* probe.c: tells whether a pipeline gives anything for a row. */
typedef struct Probe Probe;

extern Probe *probe_create(Operator **last);

/* The answer depends on the variables in correlated alone, unless the pipeline is volatile. */
extern void probe_set_pipeline(Probe *probe, Operator *first, VariableSet *correlated,
                               bool is_volatile);
extern bool probe_matches(Probe *probe, TermId *row);

/* Keeps the rows for which the probe matches, or else those for which it does not. */
extern Operator *semi_join_create(Probe *probe, bool keeps_matches);

/* rowwise.c */
extern Operator *filter_create(List *conditions);
extern Operator *extend_create(Variable variable, const Expression *expression, bool may_be_bound);
extern Operator *unroll_create(void); /* pushes each occurrence of a row as a solution of its own */
extern Operator *triple_term_create(Variable term, const Place parts[3]);
extern Operator *graphs_create(Variable active, Place name); /* binds active to each named graph */

/* group.c: rows are counted, not read, for a COUNT of a variable in certain. */
extern Operator *group_create(const Algebra *node, VariableSet *pinned, VariableSet *certain);

/* order.c: emits at least the first wanted rows, or all for NO_LIMIT. */
extern Operator *order_create(List *conditions, int64 wanted);

/* modifiers.c */
extern Operator *project_create(VariableSet *kept);
extern Operator *distinct_create(VariableSet *variables);
extern Operator *slice_create(int64 offset, int64 limit);

#endif
