/* formula_kind.h: the operations of formulas, and how much of a batch one can answer for. */
#ifndef ENGINE_FORMULA_KIND_H
#define ENGINE_FORMULA_KIND_H

/* Numbers come first, and then conditions. In each, those of one operand stand together. */
typedef enum FormulaKind
{
    FORMULA_TERM,
    FORMULA_ADD,
    FORMULA_SUBTRACT,
    FORMULA_MULTIPLY,
    FORMULA_DIVIDE,    /* leaves exact numbers to the language */
    FORMULA_QUOTIENT,  /* the same, but divides integers towards zero */
    FORMULA_REMAINDER, /* of that */
    FORMULA_POWER,     /* of doubles */
    FORMULA_NEGATE,
    FORMULA_ABSOLUTE,
    FORMULA_ELEMENT_ID, /* of a variable, where that is a vertex or an edge with a number */
    FORMULA_REAL,       /* makes a double, and applies the function if there is one */
    FORMULA_CHOICE,
    FORMULA_DEFAULT, /* a variable, or where that is unbound a constant */

    FORMULA_EQUAL,
    FORMULA_NOT_EQUAL,
    FORMULA_LESS,
    FORMULA_LESS_OR_EQUAL,
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_NOT,
    FORMULA_IS_UNBOUND
} FormulaKind;

typedef enum Coverage
{
    COVERS_NONE,
    COVERS_SOME,
    COVERS_ALL
} Coverage;

#define UNDECIDED 2

#endif
