/* expressions.c: hands expressions to the engine, with the patterns of their EXISTS planned. */
#include "graticule.h"

#include "sparql/plan/planning.h"

VariableSet *
correlated_variables(const Planner *planner, const Algebra *pattern)
{
    return variables_with(bms_intersect(pattern->mentioned, planner->plan.possible),
                          planner->graph.name.variable);
}

Existence *
plan_exists(Planner *planner, const Algebra *pattern, List **branches)
{
    require_graph(planner);

    Planner inner =
        planner_for(planner, plan_existence(&planner->plan, correlated_variables(planner, pattern),
                                            !pattern->is_volatile));

    inner.pinned = inner.plan.possible;
    plan_pattern(&inner, pattern);
    *branches = lappend(*branches, inner.plan.last);
    return existence_create(inner.plan.last, pattern->is_volatile);
}

static void
plan_every_exists(Planner *planner, const Expression *expression, List **branches)
{
    check_stack_depth();
    if (expression->kind == EXPRESSION_EXISTS)
        planner->execution->existences[expression->slot] =
            plan_exists(planner, expression->pattern, branches);
    for (int i = 0; i < expression->argument_count; i++)
        plan_every_exists(planner, expression->arguments[i], branches);
}

void
plan_unroll(Planner *planner)
{
    Execution *execution = planner->execution;

    require_graph(planner);
    if (planner->unrolled == planner->plan.last)
        return;
    planner->unrolled = unroll_create(execution->solution, &execution->call->solution_number);
    plan_append(&planner->plan, planner->unrolled, NULL);
}

static bool
calls(const Expression *expression, const char *name)
{
    return expression->kind == EXPRESSION_CALL && expression->function != NULL &&
           strcmp(expression->function->name, name) == 0;
}

/* FORMULA_TERM if there is none for it. A greater-than is a less-than with its sides swapped. */
static FormulaKind
formula_kind(const Expression *expression)
{
    static const FormulaKind kinds[EXPRESSION_UNARY_MINUS + 1] = {
        [EXPRESSION_OR] = FORMULA_OR,
        [EXPRESSION_AND] = FORMULA_AND,
        [EXPRESSION_NOT] = FORMULA_NOT,
        [EXPRESSION_EQUAL] = FORMULA_EQUAL,
        [EXPRESSION_NOT_EQUAL] = FORMULA_NOT_EQUAL,
        [EXPRESSION_LESS] = FORMULA_LESS,
        [EXPRESSION_LESS_OR_EQUAL] = FORMULA_LESS_OR_EQUAL,
        [EXPRESSION_GREATER] = FORMULA_LESS,
        [EXPRESSION_GREATER_OR_EQUAL] = FORMULA_LESS_OR_EQUAL,
        [EXPRESSION_ADD] = FORMULA_ADD,
        [EXPRESSION_SUBTRACT] = FORMULA_SUBTRACT,
        [EXPRESSION_MULTIPLY] = FORMULA_MULTIPLY,
        [EXPRESSION_DIVIDE] = FORMULA_DIVIDE,
        [EXPRESSION_UNARY_MINUS] = FORMULA_NEGATE};

    return calls(expression, "ABS") ? FORMULA_ABSOLUTE : kinds[expression->kind];
}

static Formula *
formula_of(const Execution *execution, const Expression *expression, int depth)
{
    FormulaKind kind = formula_kind(expression);
    int count = expression->argument_count;
    TermId fixed = execution_fixed_value(execution, expression);

    if (fixed != TERM_NONE)
        return formula_of_term((Place){NO_VARIABLE, fixed});
    if (expression->kind == EXPRESSION_VARIABLE)
        return formula_of_term((Place){expression->variable});
    if (kind == FORMULA_TERM || depth + Max(count - 1, 1) > FORMULA_MAX_DEPTH)
        return NULL;

    bool swaps =
        expression->kind == EXPRESSION_GREATER || expression->kind == EXPRESSION_GREATER_OR_EQUAL;
    Formula *formula = formula_of(execution, expression->arguments[0], depth + Max(count - 1, 1));

    for (int i = 1; i < count; i++)
    {
        Formula *next = formula_of(execution, expression->arguments[i], depth + count - i);

        formula = swaps ? formula_make(kind, next, formula) : formula_make(kind, formula, next);
    }
    return count > 1 ? formula : formula_make(kind, formula, NULL);
}

static Evaluator *
evaluator_for(const Computation *self, const TermId *row)
{
    const Execution *execution = self->state;

    evaluator_set_solution_number(execution->evaluator, row[execution->solution]);
    return execution->evaluator;
}

static TermId
evaluate(const Computation *self, const TermId *row)
{
    return expression_term(evaluator_for(self, row), self->expression, row);
}

static bool
test(const Computation *self, const TermId *row)
{
    return expression_test(evaluator_for(self, row), self->expression, row);
}

Computation *
plan_expression(Planner *planner, const Expression *expression, List **branches)
{
    Execution *execution = planner->execution;
    Computation *computation = palloc(sizeof(Computation));
    int known_branches = list_length(*branches);

    query_tick();
    *computation = (Computation){
        .reads = expression_add_variables(NULL, expression),
        .variable = expression->kind == EXPRESSION_VARIABLE ? expression->variable : NO_VARIABLE,
        .formula = execution->optimize ? formula_of(execution, expression, 0) : NULL,
        .evaluate = evaluate,
        .test = test,
        .state = execution,
        .expression = expression};
    plan_every_exists(planner, expression, branches);
    if (list_length(*branches) > known_branches)
        computation->reads = variables_with(computation->reads, planner->graph.name.variable);
    if (expression_is_volatile(expression))
    {
        plan_unroll(planner);
        computation->reads = bms_add_member(computation->reads, execution->solution);
    }
    return computation;
}
