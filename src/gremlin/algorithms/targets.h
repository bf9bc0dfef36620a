/* targets.h: the vertices at which a search is to end, so that it can stop when it has them all. */
#ifndef GREMLIN_TARGETS_H
#define GREMLIN_TARGETS_H

#include "gremlin/exec/child.h"

typedef struct Targets
{
    Run *run;
    Child *filter;    /* NULL if every vertex is one */
    List *conditions; /* of the has() steps that the filter begins with */
} Targets;

/* filter is a traversal, or null. */
extern Targets targets_create(Stage *stage, Value filter);

extern bool targets_include(const Targets *targets, TermId vertex);

/* A few vertices that include every target, if an index tells them. Otherwise NULL. */
extern ValueSet *targets_candidates(const Targets *targets);

#endif
