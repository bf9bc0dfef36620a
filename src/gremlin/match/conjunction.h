/*
 * conjunction.h: the patterns of a match() that are plain hops and tests, as one conjunctive query.
 *
 * Each vertex or edge that those patterns pass is a variable. Where a label says that two are the
 * same element, one stands for both.
 */
#ifndef GREMLIN_CONJUNCTION_H
#define GREMLIN_CONJUNCTION_H

#include "engine/variable.h"
#include "gremlin/access/condition.h"

typedef struct MatchElement
{
    Variable same_as; /* itself, if it stands for the others */
    bool is_given;    /* each run is for one value of it */
    bool is_edge;
    Variable ends[2]; /* an edge's tail and head; NO_VARIABLE if it may point either way */
} MatchElement;

typedef struct MatchLabel
{
    const Symbol *name;
    Variable variable;
    bool is_given; /* the traverser has it already */
} MatchLabel;

typedef struct MatchHop
{
    const Step *step; /* bound; its arguments are the edges' labels */
    Variable tail;
    Variable head;
    Variable edge; /* NO_VARIABLE if the step gives vertices */
    bool is_undirected;
} MatchHop;

/* A has() step on one element; or else whether two are the same, or are not. */
typedef struct MatchTest
{
    const Step *step;
    Variable variable;
    Variable other; /* NO_VARIABLE for a has() */
    bool wants_same;
} MatchTest;

typedef struct Conjunction
{
    Run *run;
    const ValueList *names; /* of the match()'s variables */
    List *elements;         /* by Variable */
    List *labels;
    List *hops;
    List *tests;
} Conjunction;

/* Adds a labelled vertex that the patterns start from, and returns its variable. */
extern Variable conjunction_add_start(Conjunction *conjunction, const Symbol *name, bool is_given);

/* Adds a has() step, which need not be bound. */
extern void conjunction_add_test(Conjunction *conjunction, Variable variable, const Step *step);

/*
 * Adds a pattern, as match_normalize leaves it, if it can be said and all that it needs is there.
 * Otherwise changes nothing, and returns false.
 */
extern bool conjunction_add_pattern(Conjunction *conjunction, const Traversal *pattern);

/* The variable that stands for this one. */
extern Variable conjunction_resolve(const Conjunction *conjunction, Variable variable);

static inline MatchElement *
conjunction_element(const Conjunction *conjunction, Variable variable)
{
    return list_nth(conjunction->elements, conjunction_resolve(conjunction, variable));
}

#endif
