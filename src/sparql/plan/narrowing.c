/*
 * narrowing.c: reads from a filter which terms a variable can be, so that scans skip the rest.
 *
 * What is found here is never too narrow. The filter still runs, unless it is known to be exact.
 */
#include "graticule.h"

#include <math.h>

#include "engine/row_set.h"
#include "sparql/functions/catalog.h"
#include "sparql/functions/operand.h"
#include "sparql/plan/planning.h"

static bool
is_variable(const Expression *expression, Variable variable)
{
    return expression->kind == EXPRESSION_VARIABLE && expression->variable == variable;
}

static bool
narrow_interval(const Planner *planner, const Expression *condition, Variable variable,
                NumberInterval *interval)
{
    ExpressionKind kind = condition->kind;
    bool less = kind == EXPRESSION_LESS || kind == EXPRESSION_LESS_OR_EQUAL;
    bool greater = kind == EXPRESSION_GREATER || kind == EXPRESSION_GREATER_OR_EQUAL;
    NumberInterval around;

    if (!less && !greater && kind != EXPRESSION_EQUAL)
        return false;

    int side = is_variable(condition->arguments[0], variable) ? 0 : 1;

    if (!is_variable(condition->arguments[side], variable) ||
        !interval_around(execution_fixed_value(planner->execution, condition->arguments[1 - side]),
                         &around))
        return false;
    if (!(side == 0 ? less : greater))
        interval->low = Max(interval->low, around.low);
    if (!(side == 0 ? greater : less))
        interval->high = Min(interval->high, around.high);
    return true;
}

ObjectRanges
pending_ranges(const Planner *planner, Variable variable)
{
    NumberInterval interval = {-INFINITY, INFINITY};
    bool is_number = false;
    ListCell *cell;

    foreach (cell, planner->pending)
        is_number |= narrow_interval(planner, ((PendingFilter *) lfirst(cell))->condition, variable,
                                     &interval);
    return is_number ? interval_ranges(interval) : (ObjectRanges){0};
}

bool
expression_is_same_term(const Expression *condition)
{
    return condition->kind == EXPRESSION_CALL && condition->function != NULL &&
           condition->function == sparql_function_by_keyword(RDF_TEXT("sameTerm"));
}

typedef struct Choices
{
    Variable variable; /* the first whose terms could be listed */
    RowSet terms;
    bool are_exact; /* each of them passes the condition */
} Choices;

/* Adds the terms that the condition lets the variable be. False if they cannot be listed. */
static bool
gather_choices(const Planner *planner, const Expression *condition, Choices *choices)
{
    Expression *const *arguments = condition->arguments;
    bool is_or = condition->kind == EXPRESSION_OR;

    check_stack_depth();
    query_tick();

    /* An OR needs every side to be listed, and an AND any one. */
    if (is_or || condition->kind == EXPRESSION_AND)
    {
        choices->are_exact &= is_or;
        for (int i = 0; i < condition->argument_count; i++)
            if (gather_choices(planner, arguments[i], choices) != is_or)
                return !is_or;
        return is_or;
    }
    if (condition->kind != EXPRESSION_EQUAL && condition->kind != EXPRESSION_IN &&
        !expression_is_same_term(condition))
        return false;

    int side = condition->kind != EXPRESSION_IN &&
               execution_fixed_value(planner->execution, arguments[0]) != TERM_NONE;

    if (arguments[side]->kind != EXPRESSION_VARIABLE ||
        (choices->variable != NO_VARIABLE && choices->variable != arguments[side]->variable))
        return false;
    for (int i = 0; i < condition->argument_count; i++)
    {
        TermId id = execution_fixed_value(planner->execution, arguments[i]);

        query_tick();
        if (i == side)
            continue;
        if (id == TERM_NONE || !(term_equals_only_itself(id) || expression_is_same_term(condition)))
            return false;
        row_set_add(&choices->terms, &id);
    }
    choices->variable = arguments[side]->variable;
    return true;
}

Algebra *
condition_choices(const Planner *planner, const Expression *condition,
                  const VariableSet *candidates, bool *are_exact)
{
    Choices choices = {NO_VARIABLE, row_set_make(1), true};
    List *rows = NIL;

    if (!gather_choices(planner, condition, &choices) ||
        !bms_is_member(choices.variable, candidates))
        return NULL;
    *are_exact = choices.are_exact;
    for (int64 i = 0; i < choices.terms.count; i++)
    {
        RdfTerm *term = palloc(sizeof(RdfTerm));
        const RdfTerm **row = palloc(sizeof(RdfTerm *));

        query_tick();
        *term = rdf_term_read(planner->execution->graph, *row_set_row(&choices.terms, i));
        *row = term;
        rows = lappend(rows, row);
    }
    return algebra_make((Algebra){
        .kind = ALGEBRA_VALUES, .variables = list_make1_int(choices.variable), .rows = rows});
}
