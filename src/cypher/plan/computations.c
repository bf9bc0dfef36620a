/* computations.c: hands a bound expression to the engine, with a formula if it has one. */
#include "graticule.h"

#include "cypher/plan/planning.h"
#include "store/dictionary/dictionary.h"
#include "store/model/elements.h"

#define LEAST_ROWS_TO_REMEMBER 50000

/* A constant or a parameter in a formula, whose id holds for one call. */
typedef struct ConstantTerm
{
    Execution *execution;
    const Expression *expression;
    Formula *formula;
} ConstantTerm;

/* A string has one id only while nothing is written. */
static TermId
term_of_constant(Execution *execution, Value value)
{
    if (value.type == VALUE_STRING && !execution->engine->source_changes)
        return dictionary_find_or_local(execution->graph, TAG_STRING, value.string, value.length);
    return value.type == VALUE_LONG || value.type == VALUE_DOUBLE ? execution_term(execution, value)
                                                                  : TERM_NONE;
}

static bool
renew_constant(void *state)
{
    const ConstantTerm *constant = state;

    constant->formula->term.id = term_of_constant(constant->execution, constant->expression->value);
    return true;
}

static Formula *
formula_of_constant(Execution *execution, const Expression *expression)
{
    TermId term = term_of_constant(execution, expression->value);

    if (term == TERM_NONE)
        return NULL;

    ConstantTerm *constant = palloc(sizeof(ConstantTerm));

    *constant = (ConstantTerm){execution, expression, formula_of_term((Place){NO_VARIABLE, term})};
    engine_add_renewal(execution->engine, renew_constant, constant);
    return constant->formula;
}

/* FORMULA_TERM if there is none for it. A greater-than is a less-than with its sides swapped. */
static FormulaKind
formula_kind(const Expression *expression)
{
    static const FormulaKind kinds[EXPRESSION_ONCE + 1] = {
        [EXPRESSION_AND] = FORMULA_AND,
        [EXPRESSION_OR] = FORMULA_OR,
        [EXPRESSION_NOT] = FORMULA_NOT,
        [EXPRESSION_IS_NULL] = FORMULA_IS_UNBOUND,
        [EXPRESSION_EQUAL] = FORMULA_EQUAL,
        [EXPRESSION_NOT_EQUAL] = FORMULA_NOT_EQUAL,
        [EXPRESSION_LESS] = FORMULA_LESS,
        [EXPRESSION_LESS_OR_EQUAL] = FORMULA_LESS_OR_EQUAL,
        [EXPRESSION_GREATER] = FORMULA_LESS,
        [EXPRESSION_GREATER_OR_EQUAL] = FORMULA_LESS_OR_EQUAL,
        [EXPRESSION_ADD] = FORMULA_ADD,
        [EXPRESSION_SUBTRACT] = FORMULA_SUBTRACT,
        [EXPRESSION_MULTIPLY] = FORMULA_MULTIPLY,
        [EXPRESSION_DIVIDE] = FORMULA_QUOTIENT,
        [EXPRESSION_MODULO] = FORMULA_REMAINDER,
        [EXPRESSION_POWER] = FORMULA_POWER,
        [EXPRESSION_NEGATE] = FORMULA_NEGATE,
        [EXPRESSION_CASE] = FORMULA_CHOICE};

    if (expression->kind != EXPRESSION_CALL || list_length(expression->operands) != 1)
        return kinds[expression->kind];
    if (expression->function->real != NULL || expression_calls(expression, "toFloat"))
        return FORMULA_REAL;
    if (expression_calls(expression, "id") &&
        operand_of(expression, 0)->kind == EXPRESSION_VARIABLE)
        return FORMULA_ELEMENT_ID;
    return expression_calls(expression, "abs") ? FORMULA_ABSOLUTE : FORMULA_TERM;
}

static Formula *formula_of(Execution *execution, const Expression *expression, int depth);

/* Of the operands from one on. Each further one, or each further WHEN, is a level deeper. */
static Formula *
formula_of_operands(Execution *execution, const Expression *expression, int first, int depth)
{
    if (depth >= FORMULA_MAX_DEPTH)
        return NULL;

    FormulaKind kind = formula_kind(expression);
    Formula *head = formula_of(execution, operand_of(expression, first), depth + 1);

    if (head == NULL || first == list_length(expression->operands) - 1)
        return head;
    if (kind == FORMULA_CHOICE)
        return formula_of_choice(
            head, formula_of(execution, operand_of(expression, first + 1), depth + 1),
            formula_of_operands(execution, expression, first + 2, depth + 1));

    bool is_last = first == list_length(expression->operands) - 2;
    Formula *rest = formula_of_operands(execution, expression, first + 1, depth + !is_last);

    if (expression->kind == EXPRESSION_GREATER || expression->kind == EXPRESSION_GREATER_OR_EQUAL)
        return formula_make(kind, rest, head);
    return formula_make(kind, head, rest);
}

/* Only of a variable and a constant, which is how it stands in for a missing property. */
static Formula *
formula_of_coalesce(Execution *execution, const Expression *call, int depth)
{
    if (operand_of(call, 0)->kind != EXPRESSION_VARIABLE ||
        operand_of(call, 1)->kind != EXPRESSION_CONSTANT)
        return NULL;
    return formula_make(FORMULA_DEFAULT, formula_of(execution, operand_of(call, 0), depth + 1),
                        formula_of(execution, operand_of(call, 1), depth + 1));
}

static bool
ids_are_plain(void *state)
{
    return !graph_has_supplied_ids(((Execution *) state)->graph);
}

/* Whether an element's number is its id, in this call and in any that takes over the plan. */
static bool
can_rely_on_ids(Execution *execution)
{
    if (execution->engine->source_changes || !ids_are_plain(execution))
        return false;
    engine_add_renewal(execution->engine, ids_are_plain, execution);
    return true;
}

/* NULL if the engine cannot work it out. */
static Formula *
formula_of(Execution *execution, const Expression *expression, int depth)
{
    FormulaKind kind = formula_kind(expression);

    if (expression->kind == EXPRESSION_VARIABLE)
        return formula_of_term((Place){expression->variable});
    if (expression->kind == EXPRESSION_CONSTANT)
        return formula_of_constant(execution, expression);
    if (expression->kind == EXPRESSION_ONCE)
        return formula_of(execution, operand_of(expression, 0), depth);
    if (expression_calls(expression, "coalesce") && list_length(expression->operands) == 2)
        return formula_of_coalesce(execution, expression, depth);
    if (kind == FORMULA_TERM || (kind == FORMULA_ELEMENT_ID && !can_rely_on_ids(execution)))
        return NULL;

    Formula *formula = formula_of_operands(execution, expression, 0, depth);

    if (list_length(expression->operands) == 1)
        formula = formula_make(kind, formula, NULL);
    if (formula != NULL && kind == FORMULA_REAL)
        formula->function = expression->function->real;
    return formula;
}

static bool
passes_on_null(const Expression *expression)
{
    ExpressionKind kind = expression->kind;

    if (kind == EXPRESSION_CALL)
        return (expression->function->flags & (FUNCTION_TAKES_NULL | FUNCTION_COALESCES)) == 0;
    return (kind >= EXPRESSION_NOT && kind <= EXPRESSION_GREATER_OR_EQUAL) ||
           (kind >= EXPRESSION_ADD && kind <= EXPRESSION_NEGATE);
}

/* Adds the variables that make it null if they are. */
static VariableSet *
add_needs(VariableSet *needs, const Expression *expression)
{
    check_stack_depth();
    if (expression->kind == EXPRESSION_VARIABLE)
        return bms_add_member(needs, expression->variable);
    for (int i = 0; passes_on_null(expression) && i < list_length(expression->operands); i++)
        needs = add_needs(needs, operand_of(expression, i));
    return needs;
}

static bool
is_worth_remembering(const Chain *chain, const Expression *bound)
{
    return chain_optimizes(chain) && chain->plan.rows >= LEAST_ROWS_TO_REMEMBER &&
           !chain->plan.engine->source_changes &&
           (bound->holds & (HOLDS_VOLATILE | HOLDS_SUBQUERY)) == 0;
}

static TermId
compute_term(const Computation *self, const TermId *row)
{
    return cypher_evaluate_term(self->state, self->expression, row);
}

static bool
compute_truth(const Computation *self, const TermId *row)
{
    return cypher_holds(self->state, self->expression, row);
}

Computation *
chain_computation(Chain *chain, const Expression *bound)
{
    Computation *computation = palloc(sizeof(Computation));

    *computation = (Computation){
        .reads = cypher_add_reads(NULL, bound),
        .variable = bound->kind == EXPRESSION_VARIABLE ? bound->variable : NO_VARIABLE,
        .formula = chain_optimizes(chain) ? formula_of(chain->execution, bound, 0) : NULL,
        .needs = chain_optimizes(chain) ? add_needs(NULL, bound) : NULL,
        .remembers = is_worth_remembering(chain, bound),
        .evaluate = compute_term,
        .test = compute_truth,
        .state = chain->execution,
        .expression = bound};
    return computation;
}
