/* quick_test.c: recognises the conditions that ids alone may decide. */
#include "graticule.h"

#include "sparql/operators/quick_test.h"

static const int accepted_outcomes[EXPRESSION_UNARY_MINUS + 1] = {
    [EXPRESSION_EQUAL] = IS_EQUAL,     [EXPRESSION_NOT_EQUAL] = IS_UNEQUAL,
    [EXPRESSION_LESS] = IS_LESS,       [EXPRESSION_LESS_OR_EQUAL] = IS_LESS | IS_EQUAL,
    [EXPRESSION_GREATER] = IS_GREATER, [EXPRESSION_GREATER_OR_EQUAL] = IS_GREATER | IS_EQUAL};

static bool
find_place(const Execution *execution, const Expression *operand, Place *place)
{
    if (operand->kind == EXPRESSION_VARIABLE)
        *place = (Place){operand->variable, TERM_NONE};
    else if (operand->kind == EXPRESSION_CONSTANT)
        *place =
            (Place){NO_VARIABLE, rdf_term_id(execution->graph, operand->term, MISSING_IS_LOCAL)};
    else
        return false;
    return true;
}

QuickTest
quick_test_make(const Execution *execution, const Expression *condition)
{
    QuickTest test = {.condition = condition};

    if (execution->optimize && accepted_outcomes[condition->kind] != 0 &&
        find_place(execution, condition->arguments[0], &test.left) &&
        find_place(execution, condition->arguments[1], &test.right))
        test.accepts = accepted_outcomes[condition->kind];
    return test;
}
