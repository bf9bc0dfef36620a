/* formula.c: builds formulas, and works them out from their leaves up. */
#include "graticule.h"

#include "engine/expression/formula.h"
#include "engine/expression/vector.h"

Formula *
formula_of_term(Place term)
{
    Formula *formula = palloc(sizeof(Formula));

    *formula = (Formula){.kind = FORMULA_TERM, .term = term};
    return formula;
}

static bool
has_one_operand(FormulaKind kind)
{
    return (kind >= FORMULA_NEGATE && kind <= FORMULA_REAL) || kind >= FORMULA_NOT;
}

Formula *
formula_make(FormulaKind kind, Formula *left, Formula *right)
{
    if (left == NULL || (right == NULL && !has_one_operand(kind)))
        return NULL;

    Formula *formula = palloc(sizeof(Formula));

    *formula = (Formula){.kind = kind, .left = left, .right = right};
    return formula;
}

Formula *
formula_of_choice(Formula *condition, Formula *chosen, Formula *otherwise)
{
    Formula *formula = condition != NULL ? formula_make(FORMULA_CHOICE, chosen, otherwise) : NULL;

    if (formula != NULL)
        formula->condition = condition;
    return formula;
}

void
formula_bind(Formula *formula, const Operator *input)
{
    if (formula == NULL)
        return;
    if (formula->kind == FORMULA_TERM && formula->term.variable != NO_VARIABLE)
        formula->column = operator_column(input, formula->term.variable);
    formula_bind(formula->condition, input);
    formula_bind(formula->left, input);
    formula_bind(formula->right, input);
}

static const TermId *
term_ids(const Formula *term)
{
    return term->column != NULL ? *term->column : &term->term.id;
}

static pg_noinline bool
unpack_with_default(const Formula *formula, Vector *result, Exceptions *exceptions)
{
    const TermId *given = term_ids(formula->left);
    TermId otherwise = formula->right->term.id;
    TermId ids[BATCH_ROWS];

    for (int i = 0; i < exceptions->size; i++)
        ids[i] = given[i] != TERM_NONE ? given[i] : otherwise;
    return vector_unpack(result, ids, false, exceptions);
}

static pg_noinline bool
unpack_element_ids(const Formula *variable, Vector *result, Exceptions *exceptions)
{
    const TermId *elements = term_ids(variable);
    TermId ids[BATCH_ROWS];

    for (int i = 0; i < exceptions->size; i++)
    {
        unsigned tag = elements[i] >> TERM_PAYLOAD_BITS;

        ids[i] = tag == TAG_VERTEX || tag == TAG_EDGE
                     ? term_from_integer((int64) (elements[i] & TERM_PAYLOAD_MAX), WIDTH_UNBOUNDED)
                     : TERM_NONE;
    }
    return vector_unpack(result, ids, false, exceptions);
}

static bool
calculate(const Formula *formula, Vector *result, Exceptions *exceptions)
{
    FormulaKind kind = formula->kind;
    uint8 verdicts[BATCH_ROWS];
    Vector right;

    check_stack_depth();
    if (kind == FORMULA_TERM)
        return vector_unpack(result, term_ids(formula), formula->column == NULL, exceptions);
    if (kind == FORMULA_ELEMENT_ID)
        return unpack_element_ids(formula->left, result, exceptions);
    if (kind == FORMULA_DEFAULT)
        return unpack_with_default(formula, result, exceptions);
    if (kind > FORMULA_CHOICE || !calculate(formula->left, result, exceptions))
        return false;
    if (kind == FORMULA_REAL)
        vector_make_real(result, formula->function, exceptions);
    else if (has_one_operand(kind))
        vector_change_signs(kind, result, exceptions->size);
    if (has_one_operand(kind))
        return true;
    if (!calculate(formula->right, &right, exceptions))
        return false;
    if (kind != FORMULA_CHOICE)
        return vector_combine(kind, result, &right, exceptions);
    return formula_decide(formula->condition, exceptions->size, verdicts) != COVERS_NONE &&
           vector_choose(result, &right, verdicts, exceptions);
}

Coverage
formula_calculate(const Formula *formula, int size, TermId *values)
{
    Exceptions exceptions;
    Vector result;

    exceptions.size = size;
    exceptions.has_any = false;
    if (formula->kind == FORMULA_TERM || !calculate(formula, &result, &exceptions))
        return COVERS_NONE;
    return vector_pack(&result, &exceptions, values);
}

static Coverage
compare_numbers(const Formula *formula, int size, uint8 *verdicts)
{
    Exceptions exceptions;
    Vector left;
    Vector right;

    exceptions.size = size;
    exceptions.has_any = false;
    if (!calculate(formula->left, &left, &exceptions) ||
        !calculate(formula->right, &right, &exceptions))
        return COVERS_NONE;
    vector_compare(formula->kind, &left, &right, &exceptions, verdicts);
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

static Coverage
decide_negation(const Formula *formula, int size, uint8 *verdicts)
{
    Coverage coverage = formula_decide(formula->left, size, verdicts);

    for (int i = 0; coverage != COVERS_NONE && i < size; i++)
        verdicts[i] ^= verdicts[i] != UNDECIDED;
    return coverage;
}

static Coverage
decide_unbound(const Formula *term, int size, uint8 *restrict verdicts)
{
    if (term->column == NULL)
        return COVERS_NONE;

    const TermId *ids = *term->column;

    for (int i = 0; i < size; i++)
        verdicts[i] = ids[i] == TERM_NONE;
    return COVERS_ALL;
}

Coverage
formula_decide(const Formula *formula, int size, uint8 *verdicts)
{
    check_stack_depth();
    if (formula->kind == FORMULA_IS_UNBOUND)
        return decide_unbound(formula->left, size, verdicts);
    if (formula->kind == FORMULA_NOT)
        return decide_negation(formula, size, verdicts);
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
