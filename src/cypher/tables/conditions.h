/* conditions.h: the conditions of a MATCH, as far as SQL can test them. */
#ifndef CYPHER_CONDITIONS_H
#define CYPHER_CONDITIONS_H

#include "cypher/tables/operands.h"

typedef enum Pushing
{
    PUSHED_IN_PART, /* or not at all, so a filter must follow */
    PUSHED_WHOLE,
    PUSHED_NEVER_TRUE
} Pushing;

/* Adds to the assignment's join what SQL can test of a condition, and lowers its estimate. */
extern Pushing push_condition(Chain *chain, Assignment *assignment, const Expression *condition);

#endif
