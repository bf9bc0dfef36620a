/*
 * narrowing.c: reads from a filter which terms a variable can be, so that scans skip the rest.
 *
 * The filter still runs. So what is found here may be too wide, but never too narrow.
 */
#include "graticule.h"

#include <math.h>

#include "sparql/functions/functions.h"
#include "sparql/functions/operand.h"
#include "sparql/operators/row_set.h"
#include "sparql/plan/stream.h"

/* The id of a constant or a parameter, or TERM_NONE. */
static TermId
fixed_value(const Stream *stream, const Expression *expression)
{
    if (expression->kind == EXPRESSION_CONSTANT)
        return rdf_term_id(stream->execution->graph, expression->term, MISSING_IS_LOCAL);
    if (expression->kind == EXPRESSION_VARIABLE)
        return stream->execution->first_row[expression->variable];
    return TERM_NONE;
}

static bool
is_variable(const Expression *expression, Variable variable)
{
    return expression->kind == EXPRESSION_VARIABLE && expression->variable == variable;
}

static bool
narrow_interval(const Stream *stream, const Expression *condition, Variable variable,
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
        !interval_around(fixed_value(stream, condition->arguments[1 - side]), &around))
        return false;
    if (!(side == 0 ? less : greater))
        interval->low = Max(interval->low, around.low);
    if (!(side == 0 ? greater : less))
        interval->high = Min(interval->high, around.high);
    return true;
}

ObjectRanges
pending_ranges(const Stream *stream, Variable variable)
{
    NumberInterval interval = {-INFINITY, INFINITY};
    bool is_number = false;
    ListCell *cell;

    foreach (cell, stream->pending)
        is_number |=
            narrow_interval(stream, ((Pending *) lfirst(cell))->condition, variable, &interval);
    return is_number ? interval_ranges(interval) : (ObjectRanges){0};
}

bool
expression_is_same_term(const Expression *condition)
{
    return condition->kind == EXPRESSION_CALL && condition->function != NULL &&
           condition->function == sparql_function_by_keyword(RDF_TEXT("sameTerm"));
}

/* Adds the terms that the condition lets *variable be. The first variable met is taken. */
static bool
gather_choices(const Stream *stream, const Expression *condition, Variable *variable,
               RowSet *choices)
{
    Expression *const *arguments = condition->arguments;

    check_stack_depth();
    if (condition->kind == EXPRESSION_OR)
    {
        for (int i = 0; i < condition->argument_count; i++)
            if (!gather_choices(stream, arguments[i], variable, choices))
                return false;
        return true;
    }
    if (condition->kind != EXPRESSION_EQUAL && condition->kind != EXPRESSION_IN &&
        !expression_is_same_term(condition))
        return false;

    int side = condition->kind != EXPRESSION_IN && fixed_value(stream, arguments[0]) != TERM_NONE;

    if (*variable == NO_VARIABLE && arguments[side]->kind == EXPRESSION_VARIABLE)
        *variable = arguments[side]->variable;
    if (!is_variable(arguments[side], *variable))
        return false;
    for (int i = 0; i < condition->argument_count; i++)
    {
        TermId id = fixed_value(stream, arguments[i]);

        query_tick();
        if (i == side)
            continue;
        if (id == TERM_NONE || !(term_equals_only_itself(id) || expression_is_same_term(condition)))
            return false;
        row_set_add(choices, &id);
    }
    return true;
}

Algebra *
condition_choices(const Stream *stream, const Expression *condition, const VariableSet *candidates)
{
    Variable variable = NO_VARIABLE;
    RowSet choices = row_set_make(1);
    List *rows = NIL;

    if (!gather_choices(stream, condition, &variable, &choices) ||
        !bms_is_member(variable, candidates))
        return NULL;
    for (int64 i = 0; i < choices.count; i++)
    {
        RdfTerm *term = palloc(sizeof(RdfTerm));
        const RdfTerm **row = palloc(sizeof(RdfTerm *));

        *term = rdf_term_read(stream->execution->graph, *row_set_row(&choices, i));
        *row = term;
        rows = lappend(rows, row);
    }
    return algebra_make(
        (Algebra){.kind = ALGEBRA_VALUES, .variables = list_make1_int(variable), .rows = rows});
}
