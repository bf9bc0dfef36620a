/*
 * narrowing.c: reads from a filter which terms a variable can be, so that scans skip the rest.
 *
 * What is found here is never too narrow. The filter still runs, unless it is known to be exact.
 */
#include "graticule.h"

#include <math.h>

#include "engine/row_set.h"
#include "formats/rdf/view_terms.h"
#include "sparql/functions/catalog.h"
#include "sparql/functions/operand.h"
#include "sparql/plan/planning.h"

static bool
is_variable(const Expression *expression, Variable variable)
{
    return expression->kind == EXPRESSION_VARIABLE && expression->variable == variable;
}

/* A fixed term that a condition compares a variable with. */
typedef struct Bound
{
    TermId term; /* TERM_NONE if the condition is of another kind */
    bool is_low;
    bool is_high;
} Bound;

static Bound
bound_of(const Planner *planner, const PendingFilter *filter, Variable variable)
{
    const Expression *condition = filter->condition;
    ExpressionKind kind = condition->kind;
    bool less = kind == EXPRESSION_LESS || kind == EXPRESSION_LESS_OR_EQUAL;
    bool greater = kind == EXPRESSION_GREATER || kind == EXPRESSION_GREATER_OR_EQUAL;

    if (!less && !greater && kind != EXPRESSION_EQUAL)
        return (Bound){TERM_NONE};

    int side = is_variable(condition->arguments[0], variable) ? 0 : 1;

    if (!is_variable(condition->arguments[side], variable))
        return (Bound){TERM_NONE};
    return (Bound){execution_fixed_value(planner->execution, condition->arguments[1 - side]),
                   !(side == 0 ? less : greater), !(side == 0 ? greater : less)};
}

static ObjectRanges
number_ranges(const Planner *planner, Variable variable)
{
    NumberInterval interval = {-INFINITY, INFINITY};
    bool is_number = false;
    ListCell *cell;

    foreach (cell, planner->pending)
    {
        Bound bound = bound_of(planner, lfirst(cell), variable);
        NumberInterval around;

        if (!interval_around(bound.term, &around))
            continue;
        is_number = true;
        if (bound.is_low)
            interval.low = Max(interval.low, around.low);
        if (bound.is_high)
            interval.high = Min(interval.high, around.high);
    }
    return is_number ? interval_ranges(interval) : (ObjectRanges){0};
}

static bool
read_date(Graph *graph, TermId id, XsdMoment *moment)
{
    if (term_tag(id) != TAG_LITERAL)
        return false;

    RdfTerm term = rdf_term_read(graph, id);

    return term.datatype >= XSD_DATE_TIME && term.datatype <= XSD_DATE &&
           xsd_moment_parse(term.text, term.datatype, moment);
}

/* Only a property graph has dates in its ids. */
static ObjectRanges
date_ranges(const Planner *planner, Variable variable)
{
    DateTime low = {PG_INT64_MIN};
    DateTime high = {PG_INT64_MAX / 2};
    bool is_date = false;
    ObjectRanges objects = {0};
    ListCell *cell;

    foreach (cell, planner->pending)
    {
        Bound bound = bound_of(planner, lfirst(cell), variable);
        XsdMoment moment;

        if (!read_date(planner->execution->graph, bound.term, &moment))
            continue;
        is_date = true;
        if (bound.is_low && datetime_compare(moment.start, low) > 0)
            low = moment.start;
        if (bound.is_high && datetime_compare(moment.start, high) < 0)
            high = moment.start;
    }
    if (!is_date)
        return objects;

    TermRanges ranges = view_moment_ranges(&low, &high);

    for (; objects.count < ranges.count; objects.count++)
        objects.ranges[objects.count] = ranges.ranges[objects.count];
    return objects;
}

ObjectRanges
pending_ranges(const Planner *planner, Variable variable)
{
    ObjectRanges numbers = number_ranges(planner, variable);

    return numbers.count == 0 && graph_model(planner->execution->graph) == MODEL_PROPERTY
               ? date_ranges(planner, variable)
               : numbers;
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
