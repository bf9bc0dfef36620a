/*
 * formula.h: arithmetic and comparisons on whole columns of the numbers that sit in ids.
 *
 * Integers and decimals are exact, and are doubles beside a double. Elements, IRIs, blank nodes
 * and strings are equal when their ids are. On that much the languages agree. Any other term, an
 * unbound variable or an overflow leaves its row to the language.
 */
#ifndef ENGINE_FORMULA_H
#define ENGINE_FORMULA_H

#include "engine/expression/formula_kind.h"
#include "engine/operator.h"

/* Each level takes a column's worth of stack. */
#define FORMULA_MAX_DEPTH 8

typedef struct Formula
{
    FormulaKind kind;
    Place term;
    double (*function)(double);
    struct Formula *condition; /* of a choice */
    struct Formula *left;
    struct Formula *right;
    InputRef column; /* of a variable, once bound */
} Formula;

extern Formula *formula_of_term(Place term);

/* Both give NULL if an operand is. A kind that takes one has no right. */
extern Formula *formula_make(FormulaKind kind, Formula *left, Formula *right);
extern Formula *formula_of_choice(Formula *condition, Formula *chosen, Formula *otherwise);

extern void formula_bind(Formula *formula /* or NULL */, const Operator *input);

/* Unless it covers no row, sets each verdict to 0, 1 or UNDECIDED. */
extern Coverage formula_decide(const Formula *formula, int size, uint8 *verdicts);

/* Unless it covers no row, sets each value to a double, an integer of no set width, or TERM_NONE.
 */
extern Coverage formula_calculate(const Formula *formula, int size, TermId *values);

#endif
