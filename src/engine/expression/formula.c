/* formula.c: unpacks columns into vectors of one number type, and works on those in tight loops. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "base/powers_of_ten.h"
#include "engine/expression/formula.h"

/* Exact numbers stay below two to this power, so that a few sums need no test for overflow. */
#define PRODUCT_BITS 58
#define SUM_BITS 62
#define DOUBLE_BITS 53
#define MAX_SCALE 12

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

Formula *
formula_of_term(Place term)
{
    Formula *formula = palloc(sizeof(Formula));

    *formula = (Formula){.kind = FORMULA_TERM, .term = term};
    return formula;
}

Formula *
formula_make(FormulaKind kind, Formula *left, Formula *right)
{
    if (left == NULL || right == NULL)
        return NULL;

    Formula *formula = palloc(sizeof(Formula));

    *formula = (Formula){.kind = kind, .left = left, .right = right};
    return formula;
}

void
formula_bind(Formula *formula, const Operator *input)
{
    if (formula->kind != FORMULA_TERM)
    {
        formula_bind(formula->left, input);
        formula_bind(formula->right, input);
    }
    else if (formula->term.variable != NO_VARIABLE)
        formula->column = operator_column(input, formula->term.variable);
}

static bool *
excepted_rows(Exceptions *exceptions)
{
    if (!exceptions->has_any)
        memset(exceptions->rows, 0, exceptions->size);
    exceptions->has_any = true;
    return exceptions->rows;
}

static const TermId *
term_ids(const Formula *term)
{
    return term->column != NULL ? *term->column : &term->term.id;
}

/* The type is that of the first bound row. */
VECTORIZED static bool
unpack(const Formula *term, Vector *vector, Exceptions *exceptions)
{
    const TermId *ids = term_ids(term);
    int size = term->column != NULL ? exceptions->size : 1;
    int first = 0;
    uint64 strays = 0;
    uint64 magnitudes = 1;

    while (first < size - 1 && ids[first] == TERM_NONE)
        first++;

    TermTag tag = term_tag(ids[first]);

    vector->is_constant = term->column == NULL;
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

static void
spread(Vector *vector, int size)
{
    for (int i = 1; vector->is_constant && i < size; i++)
        vector->digits[i] = vector->digits[0];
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

/* One division rounds correctly only while the digits are a double themselves. */
static void
make_real(Vector *vector, Exceptions *exceptions)
{
    if (vector->is_real)
        return;
    spread(vector, exceptions->size);
    for (int i = 0; i < exceptions->size; i++)
    {
        if (unlikely(exceeds(vector->digits[i], DOUBLE_BITS)))
            excepted_rows(exceptions)[i] = true;
        vector->reals[i] = (double) vector->digits[i] / (double) powers_of_ten[vector->scale];
    }
    vector->is_real = true;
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
    else
        FOR_EACH_PAIR(left->reals, left, /, right, reals);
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
    if (kind == FORMULA_DIVIDE || left->bits > SUM_BITS)
        return false;
    if (kind == FORMULA_ADD)
        FOR_EACH_PAIR(left->digits, left, +, right, digits);
    else
        FOR_EACH_PAIR(left->digits, left, -, right, digits);
    return true;
}

static bool calculate(const Formula *formula, Vector *result, Exceptions *exceptions);

/* Works out both operands, in a common type. */
static bool
calculate_operands(const Formula *formula, Vector *left, Vector *right, Exceptions *exceptions)
{
    if (!calculate(formula->left, left, exceptions) ||
        !calculate(formula->right, right, exceptions))
        return false;
    spread(left, exceptions->size);
    if (left->is_real || right->is_real)
    {
        make_real(left, exceptions);
        make_real(right, exceptions);
    }
    else if (formula->kind != FORMULA_MULTIPLY)
    {
        rescale(left, right->scale, exceptions);
        rescale(right, left->scale, exceptions);
    }
    return true;
}

static bool
calculate(const Formula *formula, Vector *result, Exceptions *exceptions)
{
    Vector right;

    check_stack_depth();
    if (formula->kind == FORMULA_TERM)
        return unpack(formula, result, exceptions);
    if (formula->kind > FORMULA_DIVIDE || !calculate_operands(formula, result, &right, exceptions))
        return false;
    if (!result->is_real)
        return combine_exact(formula->kind, result, &right, exceptions);
    combine_reals(formula->kind, result, &right, exceptions->size);
    return true;
}

VECTORIZED static void
pack_integers(const int64 *digits, int size, TermId *restrict values)
{
    for (int i = 0; i < size; i++)
        values[i] = term_from_integer(digits[i], WIDTH_UNBOUNDED);
}

bool
formula_calculate(const Formula *formula, int size, TermId *values)
{
    Exceptions exceptions;
    Vector result;

    exceptions.size = size;
    exceptions.has_any = false;
    if (formula->kind == FORMULA_TERM || !calculate(formula, &result, &exceptions) ||
        result.is_real || result.scale > 0)
        return false;
    pack_integers(result.digits, size, values);
    for (int i = 0; exceptions.has_any && i < size; i++)
        values[i] = exceptions.rows[i] ? TERM_NONE : values[i];
    return true;
}

#define COMPARE_EACH_PAIR(member)                                                                  \
    do                                                                                             \
    {                                                                                              \
        if (formula->kind == FORMULA_EQUAL)                                                        \
            FOR_EACH_PAIR(verdicts, &left, ==, &right, member);                                    \
        else if (formula->kind == FORMULA_NOT_EQUAL)                                               \
            FOR_EACH_PAIR(verdicts, &left, !=, &right, member);                                    \
        else if (formula->kind == FORMULA_LESS)                                                    \
            FOR_EACH_PAIR(verdicts, &left, <, &right, member);                                     \
        else                                                                                       \
            FOR_EACH_PAIR(verdicts, &left, <=, &right, member);                                    \
    } while (0)

VECTORIZED static Coverage
compare_numbers(const Formula *formula, int size, uint8 *restrict verdicts)
{
    Exceptions exceptions;
    Vector left;
    Vector right;

    exceptions.size = size;
    exceptions.has_any = false;
    if (!calculate_operands(formula, &left, &right, &exceptions))
        return COVERS_NONE;
    if (left.is_real)
        COMPARE_EACH_PAIR(reals);
    else
        COMPARE_EACH_PAIR(digits);
    for (int i = 0; exceptions.has_any && i < size; i++)
        verdicts[i] = exceptions.rows[i] ? UNDECIDED : verdicts[i];
    return exceptions.has_any ? COVERS_SOME : COVERS_ALL;
}

static inline bool
ids_decide_equality(TermId a, TermId b)
{
    TermId least = Min(a, b);

    return (least != TERM_NONE && term_tag(least) <= TAG_BLANK) ||
           (term_tag(a) == TAG_STRING && term_tag(b) == TAG_STRING);
}

/* False unless every id is an element's or an RDF resource's, which is equal only to itself. */
VECTORIZED static bool
compare_elements(const TermId *left, const TermId *right, bool sought, int size,
                 uint8 *restrict verdicts)
{
    TermId last = term_make(TAG_BLANK, TERM_PAYLOAD_MAX);
    uint64 strays = 0;

    for (int i = 0; i < size; i++)
    {
        strays |= (left[i] - 1 >= last) | (right[i] - 1 >= last);
        verdicts[i] = (left[i] == right[i]) == sought;
    }
    return strays == 0;
}

static Coverage
compare_ids(const Formula *formula, int size, uint8 *restrict verdicts)
{
    const TermId *left = term_ids(formula->left);
    const TermId *right = term_ids(formula->right);
    int left_step = formula->left->column != NULL;
    int right_step = formula->right->column != NULL;
    bool sought = formula->kind == FORMULA_EQUAL;
    uint8 all = 0;

    if (left_step && right_step && compare_elements(left, right, sought, size, verdicts))
        return COVERS_ALL;
    for (int i = 0; i < size; i++, left += left_step, right += right_step)
    {
        verdicts[i] = ids_decide_equality(*left, *right) ? (*left == *right) == sought : UNDECIDED;
        all |= verdicts[i];
    }
    return all & UNDECIDED ? COVERS_SOME : COVERS_ALL;
}

/* One side with the deciding verdict settles it, even if the other is undecided. */
static Coverage
decide_connective(const Formula *formula, int size, uint8 *verdicts)
{
    uint8 deciding = formula->kind == FORMULA_OR;
    uint8 others[BATCH_ROWS];
    Coverage left = formula_decide(formula->left, size, verdicts);
    Coverage right = left == COVERS_NONE ? left : formula_decide(formula->right, size, others);

    for (int i = 0; right != COVERS_NONE && i < size; i++)
        verdicts[i] = verdicts[i] == deciding || others[i] == deciding
                          ? deciding
                          : Max(verdicts[i], others[i]);
    return Min(left, right);
}

Coverage
formula_decide(const Formula *formula, int size, uint8 *verdicts)
{
    check_stack_depth();
    if (formula->kind >= FORMULA_AND)
        return decide_connective(formula, size, verdicts);
    if (formula->kind < FORMULA_EQUAL)
        return COVERS_NONE;
    if (formula->kind <= FORMULA_NOT_EQUAL && formula->left->kind == FORMULA_TERM &&
        formula->right->kind == FORMULA_TERM &&
        ids_decide_equality(term_ids(formula->left)[0], term_ids(formula->right)[0]))
        return compare_ids(formula, size, verdicts);
    return compare_numbers(formula, size, verdicts);
}
