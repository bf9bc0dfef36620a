/*
 * patterns.h: the patterns of a MATCH while they become one join.
 *
 * Labels and single relationships are patterns of facts. Lookups, searches of paths and the scan of
 * all nodes are members of Cypher's own. All other conditions are filters, placed as early as their
 * variables allow.
 */
#ifndef CYPHER_PATTERNS_H
#define CYPHER_PATTERNS_H

#include "cypher/plan/planning.h"
#include "engine/plan/join.h"

typedef struct PendingCondition
{
    Expression *expression;
    VariableSet *reads;
    double selectivity; /* 1 if a member's estimate has it already */
} PendingCondition;

/* A relationship, or all those of a repeated segment. */
typedef struct EdgeUse
{
    const Clause *clause;
    const PathPattern *path;
    const Segment *segment;
    Variable variable; /* the segment's path, if it is repeated */
    Variable from;     /* in the direction of the edge, if it has one */
    Variable to;
    TermId relation;   /* unless it is repeated or searched */
    int loops;         /* whether the relation has any: 1, 0, or -1 until that is known */
    Bitmapset *labels; /* the numbers of the members whose labels it implies */
    bool is_spoke;     /* it is counted after the join */
} EdgeUse;

typedef struct PatternJoin
{
    Chain *chain;
    VariableSet *nodes; /* the new ones that the join may bind in any order */
    VariableSet *edges; /* the same */
    VariableSet *read;  /* by conditions, or by anything later */

    List *conditions;  /* of PendingCondition */
    List *definitions; /* of Item: groups and paths, which are made from the members' variables */
    List *uses;        /* of EdgeUse */
    List *spokes;      /* the groups of them that spokes.c has taken out */
    VariableSet *spoke_reads;

    double rows_per_start; /* 0 if it has not been estimated */

    JoinMember *members;
    int64 count;
    int64 capacity;
    int label_count; /* the first members, whose definitions are their conditions */
} PatternJoin;

/* A query that writes may find a graph that is larger by about this much than when planned. */
#define GROWTH_ALLOWANCE 1000

/* match.c */
extern JoinMember *join_add_member(PatternJoin *join, JoinMember member);
extern void join_add_condition(PatternJoin *join, Expression *condition);
extern TermId join_relation(const PatternJoin *join, const ElementPattern *edge);
extern double join_count_nodes(const PatternJoin *join);

/* The size of a relation that is worth reading whole, to spare a test for each row. */
extern double join_edges_to_read(const PatternJoin *join);

/* A pattern of a relation, with its size, and its distinct ends if asked. */
extern JoinMember join_edge_member(const PatternJoin *join, TermId relation, Variable from,
                                   Variable to, bool with_degrees);

/* lookups.c: adds a member for each element that the conditions can find in the index. */
extern void join_add_lookups(PatternJoin *join);

/* labels.c: drops the labels that relationships imply, or notes them in their uses. */
extern void join_imply_labels(PatternJoin *join);

/* uniqueness.c: adds the conditions that keep one relationship from being matched twice. */
extern void join_add_uniqueness(PatternJoin *join);

/* Whether Cypher forbids two to be one relationship, and whether they otherwise could be. */
extern bool uses_must_differ(const EdgeUse *a, const EdgeUse *b);
extern bool uses_may_overlap(const PatternJoin *join, const EdgeUse *a, const EdgeUse *b);

/* spokes.c: marks the uses that need not be listed, and counts them after the join. */
extern void join_take_out_spokes(PatternJoin *join);
extern void join_append_spokes(PatternJoin *join);

/* searches.c: adds the member for a whole path, or for one of its segments. */
extern void join_add_search(PatternJoin *join, const Clause *clause, const PathPattern *path,
                            int first, int count);

static inline Variable
node_variable(const PathPattern *path, int number)
{
    return ((const ElementPattern *) list_nth(path->nodes, number))->variable;
}

static inline bool
use_is_undirected(const EdgeUse *use)
{
    return ((const ElementPattern *) linitial(use->segment->edges))->direction == DIRECTION_BOTH;
}

static inline PathMode
mode_of(const Clause *clause, const PathPattern *path)
{
    return path->mode != MODE_DEFAULT ? path->mode : clause->repeats_edges ? MODE_WALK : MODE_TRAIL;
}

#endif
