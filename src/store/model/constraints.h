/*
 * constraints.h: a property graph's rules that keys are unique, or present.
 *
 * A constraint is the fact (its name, TERM_CONSTRAINT, a list that describes it). graph_close
 * checks the elements that a call has changed, so a call may break a rule in passing. Nothing is
 * kept between calls: each reads the constraints, and the values that might clash, through cursors.
 */
#ifndef STORE_CONSTRAINTS_H
#define STORE_CONSTRAINTS_H

#include "store/handle.h"
#include "value/property/value.h"

/* These are stored. */
#define CONSTRAINT_UNIQUE 1   /* no two elements share a value for each of the keys */
#define CONSTRAINT_REQUIRED 2 /* each element has all the keys */

#define CONSTRAINT_MAX_KEYS 32

typedef struct GraphConstraint
{
    Value name;
    int rules; /* one or both of the flags */
    bool is_on_edges;
    Value label;
    const ValueList *keys;
} GraphConstraint;

/* Of GraphConstraint, by name. */
extern List *constraints_read(Graph *graph);

/* The name must be new. Raises 23505 or 23502 if an element breaks the constraint. */
extern void constraint_add(Graph *graph, const GraphConstraint *constraint);

/* False if there is none of that name. */
extern bool constraint_remove(Graph *graph, Value name);

/* Checks the elements that graph_add and graph_remove have changed, and raises as above. */
extern void constraints_check_changes(Graph *graph);

/* For elements that come by way of the loader. NULL if the graph has no constraints. */
typedef struct ConstraintChecker ConstraintChecker;

extern ConstraintChecker *constraint_checker_open(Graph *graph);
extern void constraint_checker_check(ConstraintChecker *checker, TermId element);

#endif
