/* vector.c: works on numbers in tight loops, which the compiler turns into vector instructions. */
#include "graticule.h"

#include <math.h>

#include "port/pg_bitutils.h"

#include "base/powers_of_ten.h"
#include "engine/expression/vector.h"

/* Exact numbers stay below two to this power, so that a few sums need no test for overflow. */
#define PRODUCT_BITS 58
#define SUM_BITS 62
#define DOUBLE_BITS 53
#define MAX_SCALE 12

/* AVX2 converts integers to doubles and back only if they have 32 bits. */
#define NARROW_BITS 30

static bool *
excepted_rows(Exceptions *exceptions)
{
    if (!exceptions->has_any)
        memset(exceptions->rows, 0, exceptions->size);
    exceptions->has_any = true;
    return exceptions->rows;
}

/* The type is that of the first bound row. */
VECTORIZED static bool
unpack(Vector *vector, const TermId *ids, int size, Exceptions *exceptions)
{
    int first = 0;
    uint64 strays = 0;
    uint64 magnitudes = 1;

    while (first < size - 1 && ids[first] == TERM_NONE)
        first++;

    TermTag tag = term_tag(ids[first]);

    vector->is_real = tag == TAG_DOUBLE;
    vector->scale = tag == TAG_DECIMAL ? TERM_DECIMAL_MAX_SCALE : 0;
    if (tag == TAG_DOUBLE)
        for (int i = 0; i < size; i++)
        {
            strays |= term_tag(ids[i]) != TAG_DOUBLE;
            vector->reals[i] = term_double(ids[i]);
        }
    else if (tag == TAG_INTEGER || tag == TAG_DECIMAL)
        for (int i = 0; i < size; i++)
        {
            strays |= ids[i] >> TERM_PAYLOAD_BITS ^ tag;
            vector->digits[i] = term_integer(ids[i]);
            magnitudes |= vector->digits[i] < 0 ? ~vector->digits[i] : vector->digits[i];
        }
    else
        return false;
    vector->bits = pg_leftmost_one_pos64(magnitudes) + 1;
    for (int i = 0; strays != 0 && i < size; i++)
        excepted_rows(exceptions)[i] |= term_tag(ids[i]) != tag;
    return true;
}

bool
vector_unpack(Vector *vector, const TermId *ids, bool is_constant, Exceptions *exceptions)
{
    vector->is_constant = is_constant;
    return unpack(vector, ids, is_constant ? 1 : exceptions->size, exceptions);
}

VECTORIZED static void
spread(Vector *vector, int size)
{
    int64 first = vector->digits[0];

    if (!vector->is_constant)
        return;
    for (int i = 1; i < size; i++)
        vector->digits[i] = first;
    vector->is_constant = false;
}

static inline bool
exceeds(int64 digits, int bits)
{
    return (uint64) digits + (UINT64CONST(1) << bits) > UINT64CONST(2) << bits;
}

/* step is 0 for one factor in all rows, or 1. */
static void
multiply_exact(Vector *vector, const int64 *factors, int step, Exceptions *exceptions)
{
    spread(vector, exceptions->size);
    for (int i = 0; i < exceptions->size; i++)
        if (unlikely(
                pg_mul_s64_overflow(vector->digits[i], factors[i * step], &vector->digits[i]) ||
                exceeds(vector->digits[i], PRODUCT_BITS)))
        {
            excepted_rows(exceptions)[i] = true;
            vector->digits[i] = 0;
        }
    vector->bits = PRODUCT_BITS;
}

static void
rescale(Vector *vector, int scale, Exceptions *exceptions)
{
    if (vector->scale < scale)
        multiply_exact(vector, &powers_of_ten[scale - vector->scale], 0, exceptions);
    vector->scale = Max(vector->scale, scale);
}

VECTORIZED static void
make_narrow_real(Vector *vector, int size)
{
    for (int i = 0; i < size; i++)
        vector->reals[i] = (int32) vector->digits[i];
}

/* One division rounds correctly only while the digits are a double themselves. */
static void
make_wide_real(Vector *vector, Exceptions *exceptions)
{
    double unit = (double) powers_of_ten[vector->scale];

    spread(vector, exceptions->size);
    for (int i = 0; i < exceptions->size; i++)
    {
        if (unlikely(exceeds(vector->digits[i], DOUBLE_BITS)))
            excepted_rows(exceptions)[i] = true;
        vector->reals[i] = (double) vector->digits[i] / unit;
    }
}

static void
make_real(Vector *vector, Exceptions *exceptions)
{
    if (vector->is_real)
        return;
    if (vector->scale == 0 && vector->bits <= NARROW_BITS)
        make_narrow_real(vector, vector->is_constant ? 1 : exceptions->size);
    else
        make_wide_real(vector, exceptions);
    vector->is_real = true;
}

VECTORIZED static void
change_signs(FormulaKind kind, Vector *vector, int size)
{
    bool negates = kind == FORMULA_NEGATE;

    if (vector->is_real)
        for (int i = 0; i < size; i++)
            vector->reals[i] = negates ? -vector->reals[i] : fabs(vector->reals[i]);
    else
        for (int i = 0; i < size; i++)
            vector->digits[i] =
                negates || vector->digits[i] < 0 ? -vector->digits[i] : vector->digits[i];
}

void
vector_change_signs(FormulaKind kind, Vector *vector, int size)
{
    change_signs(kind, vector, vector->is_constant ? 1 : size);
}

void
vector_make_real(Vector *vector, double (*function)(double), Exceptions *exceptions)
{
    make_real(vector, exceptions);
    for (int i = 0; function != NULL && i < (vector->is_constant ? 1 : exceptions->size); i++)
        vector->reals[i] = function(vector->reals[i]);
}

/* Spreads the left one, and gives both one type. */
static void
align(FormulaKind kind, Vector *left, Vector *right, Exceptions *exceptions)
{
    spread(left, exceptions->size);
    if (left->is_real || right->is_real || kind == FORMULA_POWER)
    {
        make_real(left, exceptions);
        make_real(right, exceptions);
    }
    else if (kind != FORMULA_MULTIPLY)
    {
        rescale(left, right->scale, exceptions);
        rescale(right, left->scale, exceptions);
    }
}

/* Sets each of out to left OPERATOR right. left is spread, and right may be a constant. */
#define FOR_EACH_PAIR(out, left, OPERATOR, right, member)                                          \
    do                                                                                             \
    {                                                                                              \
        if ((right)->is_constant)                                                                  \
            for (int i = 0; i < size; i++)                                                         \
                (out)[i] = (left)->member[i] OPERATOR(right)->member[0];                           \
        else                                                                                       \
            for (int i = 0; i < size; i++)                                                         \
                (out)[i] = (left)->member[i] OPERATOR(right)->member[i];                           \
    } while (0)

VECTORIZED static void
combine_reals(FormulaKind kind, Vector *left, const Vector *right, int size)
{
    if (kind == FORMULA_ADD)
        FOR_EACH_PAIR(left->reals, left, +, right, reals);
    else if (kind == FORMULA_SUBTRACT)
        FOR_EACH_PAIR(left->reals, left, -, right, reals);
    else if (kind == FORMULA_MULTIPLY)
        FOR_EACH_PAIR(left->reals, left, *, right, reals);
    else if (kind == FORMULA_REMAINDER || kind == FORMULA_POWER)
        for (int i = 0; i < size; i++)
            left->reals[i] = (kind == FORMULA_POWER ? pow : fmod)(
                left->reals[i], right->reals[right->is_constant ? 0 : i]);
    else
        FOR_EACH_PAIR(left->reals, left, /, right, reals);
}

static void
except_zeros(Vector *divisors, Exceptions *exceptions)
{
    for (int i = 0; i < exceptions->size; i++)
        if (unlikely(divisors->digits[i] == 0))
        {
            excepted_rows(exceptions)[i] = true;
            divisors->digits[i] = 1;
        }
}

/* The quotient of two such integers is too far from the next whole number to be rounded to it. */
VECTORIZED static void
divide_narrow(int64 *restrict digits, const int64 *divisors, int size, bool wants_remainder)
{
    for (int i = 0; i < size; i++)
    {
        int32 dividend = (int32) digits[i];
        int32 divisor = (int32) divisors[i];
        int32 quotient = (int32) ((double) dividend / divisor);

        digits[i] = wants_remainder ? dividend - quotient * divisor : quotient;
    }
}

static void
divide_integers(Vector *left, Vector *right, bool wants_remainder, Exceptions *exceptions)
{
    bool may_be_zero = !right->is_constant || right->digits[0] == 0;

    spread(right, exceptions->size);
    if (may_be_zero)
        except_zeros(right, exceptions);
    if (Max(left->bits, right->bits) <= NARROW_BITS)
        divide_narrow(left->digits, right->digits, exceptions->size, wants_remainder);
    else
        for (int i = 0; i < exceptions->size; i++)
            left->digits[i] = wants_remainder ? left->digits[i] % right->digits[i]
                                              : left->digits[i] / right->digits[i];
}

VECTORIZED static bool
combine_exact(FormulaKind kind, Vector *left, const Vector *right, Exceptions *exceptions)
{
    int size = exceptions->size;

    if (kind == FORMULA_MULTIPLY)
    {
        if ((left->bits += right->bits) <= PRODUCT_BITS)
            FOR_EACH_PAIR(left->digits, left, *, right, digits);
        else
            multiply_exact(left, right->digits, !right->is_constant, exceptions);
        left->scale += right->scale;
        return left->scale <= MAX_SCALE;
    }
    left->bits = Max(left->bits, right->bits) + 1;
    if (left->bits > SUM_BITS)
        return false;
    if (kind == FORMULA_ADD)
        FOR_EACH_PAIR(left->digits, left, +, right, digits);
    else
        FOR_EACH_PAIR(left->digits, left, -, right, digits);
    return true;
}

bool
vector_combine(FormulaKind kind, Vector *left, Vector *right, Exceptions *exceptions)
{
    align(kind, left, right, exceptions);
    if (left->is_real)
        combine_reals(kind, left, right, exceptions->size);
    else if (kind < FORMULA_DIVIDE)
        return combine_exact(kind, left, right, exceptions);
    else if (kind == FORMULA_DIVIDE || left->scale > 0)
        return false;
    else
        divide_integers(left, right, kind == FORMULA_REMAINDER, exceptions);
    return true;
}

#define COMPARE_EACH_PAIR(member)                                                                  \
    do                                                                                             \
    {                                                                                              \
        if (kind == FORMULA_EQUAL)                                                                 \
            FOR_EACH_PAIR(verdicts, left, ==, right, member);                                      \
        else if (kind == FORMULA_NOT_EQUAL)                                                        \
            FOR_EACH_PAIR(verdicts, left, !=, right, member);                                      \
        else if (kind == FORMULA_LESS)                                                             \
            FOR_EACH_PAIR(verdicts, left, <, right, member);                                       \
        else                                                                                       \
            FOR_EACH_PAIR(verdicts, left, <=, right, member);                                      \
    } while (0)

VECTORIZED static void
compare_aligned(FormulaKind kind, const Vector *left, const Vector *right, int size,
                uint8 *restrict verdicts)
{
    if (left->is_real)
        COMPARE_EACH_PAIR(reals);
    else
        COMPARE_EACH_PAIR(digits);
}

void
vector_compare(FormulaKind kind, Vector *left, Vector *right, Exceptions *exceptions,
               uint8 *verdicts)
{
    align(kind, left, right, exceptions);
    compare_aligned(kind, left, right, exceptions->size, verdicts);
    for (int i = 0; exceptions->has_any && i < exceptions->size; i++)
        verdicts[i] = exceptions->rows[i] ? UNDECIDED : verdicts[i];
}

/* Each row keeps the type of its own choice, so the two must have one type already. */
bool
vector_choose(Vector *left, Vector *right, const uint8 *verdicts, Exceptions *exceptions)
{
    int size = exceptions->size;
    uint8 all = 0;

    if (left->is_real != right->is_real || left->scale != right->scale)
        return false;
    spread(left, size);
    spread(right, size);
    for (int i = 0; i < size; i++)
    {
        left->digits[i] ^= (left->digits[i] ^ right->digits[i]) & -(int64) (verdicts[i] == 0);
        all |= verdicts[i];
    }
    left->bits = Max(left->bits, right->bits);
    for (int i = 0; (all & UNDECIDED) && i < size; i++)
        excepted_rows(exceptions)[i] |= verdicts[i] == UNDECIDED;
    return true;
}

/* Returns whether all fit. */
VECTORIZED static bool
pack(const Vector *vector, int size, TermId *restrict values)
{
    uint64 misfits = 0;

    if (vector->is_real)
        for (int i = 0; i < size; i++)
            values[i] = term_from_double(vector->reals[i]);
    else
        for (int i = 0; i < size; i++)
            values[i] = term_from_integer(vector->digits[i], WIDTH_UNBOUNDED);
    for (int i = 0; i < size; i++)
        misfits |= values[i] == TERM_NONE;
    return misfits == 0;
}

Coverage
vector_pack(Vector *vector, const Exceptions *exceptions, TermId *values)
{
    if (!vector->is_real && vector->scale > 0)
        return COVERS_NONE;
    spread(vector, exceptions->size);
    if (pack(vector, exceptions->size, values) && !exceptions->has_any)
        return COVERS_ALL;
    for (int i = 0; exceptions->has_any && i < exceptions->size; i++)
        values[i] = exceptions->rows[i] ? TERM_NONE : values[i];
    return COVERS_SOME;
}
