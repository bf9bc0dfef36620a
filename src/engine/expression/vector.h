/*
 * vector.h: the numbers of a batch's rows, all of one type, and the operations of formulas on them.
 *
 * An operation leaves its result in its first vector, and may spoil the others. One that returns
 * false has no result for any row.
 */
#ifndef ENGINE_VECTOR_H
#define ENGINE_VECTOR_H

#include "engine/expression/formula_kind.h"
#include "engine/operator.h"

/* x86-64 has comparisons of 64 bits only from later models on. The loader picks the version. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif

typedef struct Vector
{
    bool is_real;
    int scale;        /* an exact number is its digits over ten to this power */
    int bits;         /* their magnitude is at most two to this power */
    bool is_constant; /* only the first number is set */
    union
    {
        int64 digits[BATCH_ROWS];
        double reals[BATCH_ROWS];
    };
} Vector;

/* The rows that are left to the language. Their numbers in a vector mean nothing. */
typedef struct Exceptions
{
    int size;
    bool has_any;
    bool rows[BATCH_ROWS]; /* set only if it has any */
} Exceptions;

/* A constant has one id, for all rows. */
extern bool vector_unpack(Vector *vector, const TermId *ids, bool is_constant,
                          Exceptions *exceptions);

/* Gives TERM_NONE for an exception, and for a number that fits in no id. */
extern Coverage vector_pack(Vector *vector, const Exceptions *exceptions, TermId *values);

/* function may be NULL. */
extern void vector_make_real(Vector *vector, double (*function)(double), Exceptions *exceptions);

/* For negation and the absolute value, for the kinds of two operands, and for comparisons. */
extern void vector_change_signs(FormulaKind kind, Vector *vector, int size);
extern bool vector_combine(FormulaKind kind, Vector *left, Vector *right, Exceptions *exceptions);
extern void vector_compare(FormulaKind kind, Vector *left, Vector *right, Exceptions *exceptions,
                           uint8 *verdicts);

/* Keeps the left number where the verdict is 1, and takes the right one where it is 0. */
extern bool vector_choose(Vector *left, Vector *right, const uint8 *verdicts,
                          Exceptions *exceptions);

#endif
