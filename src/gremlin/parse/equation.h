/* equation.h: the arithmetic expressions of math(). */
#ifndef GREMLIN_EQUATION_H
#define GREMLIN_EQUATION_H

#include "value/property/value.h"

typedef struct Equation
{
    ValueSet *variables; /* their names, in order of first appearance */
    struct Instruction *code;
    int64 count;
    int64 capacity;
    double *stack;
} Equation;

/* In the current memory context. Raises 22023 for malformed text. */
extern Equation *equation_parse(Value text);

/* Takes a number for each variable. Raises 22000 on division by zero. */
extern double equation_evaluate(const Equation *equation, const double *variables);

#endif
