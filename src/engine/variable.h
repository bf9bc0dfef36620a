/* variable.h: a query's variables, which are numbered from 0, and sets of them. */
#ifndef ENGINE_VARIABLE_H
#define ENGINE_VARIABLE_H

#include "nodes/bitmapset.h"

typedef int Variable;
typedef Bitmapset VariableSet;

#define NO_VARIABLE (-1)

#define foreach_variable(variable, set)                                                            \
    for (Variable variable = bms_next_member(set, -1); (variable) >= 0;                            \
         (variable) = bms_next_member(set, variable))

/* A new set. variable may be NO_VARIABLE. */
static inline VariableSet *
variables_with(const VariableSet *set, Variable variable)
{
    return variable == NO_VARIABLE ? bms_copy(set) : bms_add_member(bms_copy(set), variable);
}

#endif
