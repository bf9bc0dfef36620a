/* answer.c: turns solutions into the result of a SELECT, an ASK, a CONSTRUCT or a DESCRIBE. */
#include "graticule.h"

#include "engine/spill/distinct_set.h"
#include "sparql/answer.h"
#include "sparql/plan/planner.h"
#include "sparql/template.h"

struct Answer
{
    Execution *execution;
    const TermId *(*next)(Answer *answer);
    bool has_started;
    TermId *ids;   /* the row that is given */
    int position;  /* of the next, in a batch or among the quads of a solution */
    int64 repeats; /* how often the current solution is still to be used */

    /* SELECT */
    int width;
    InputRef *columns;

    /* CONSTRUCT and DESCRIBE */
    SolutionReader solution;
    Template template;
    DistinctSet triples;
    RowSet described;
    int64 next_described;
    SourceScan *scan;
    FactBatch facts;
};

List *
answer_columns(const SparqlQuery *query)
{
    List *names = NIL;
    ListCell *cell;

    if (query->form == QUERY_ASK)
        return list_make1("boolean");
    if (query->form != QUERY_SELECT)
        return list_make3("subject", "predicate", "object");
    foreach (cell, query->pattern->variables)
        names = lappend(names, list_nth(query->variable_names, lfirst_int(cell)));
    return names;
}

static const TermId *
next_selected(Answer *answer)
{
    Operator *plan = answer->execution->plan;

    query_tick();
    if (answer->repeats == 0)
    {
        if (answer->position >= plan->batch.size)
        {
            answer->position = 0;
            if (!operator_next(plan))
                return NULL;
        }
        columns_read_row(answer->columns, answer->width, answer->position, answer->ids);
        answer->repeats = plan->batch.counts[answer->position++];
    }
    answer->repeats--;
    return answer->ids;
}

static const TermId *
next_boolean(Answer *answer)
{
    if (answer->position++ > 0)
        return NULL;
    answer->ids[0] = term_from_boolean(operator_next(answer->execution->plan));
    return answer->ids;
}

static const TermId *
next_constructed(Answer *answer)
{
    Template *template = &answer->template;

    for (;;)
    {
        query_tick();
        while (answer->position < template->made.count)
        {
            const TermId *triple = row_set_row(&template->made, answer->position++);

            if (distinct_set_add(&answer->triples, triple))
                return triple;
        }
        if (answer->repeats == 0)
        {
            if (!solutions_next(&answer->solution))
                return distinct_set_next_deferred(&answer->triples);
            answer->repeats = template->has_blanks ? answer->solution.count : 1;
        }
        answer->repeats--;
        answer->position = 0;
        row_set_clear(&template->made);
        template_fill(template, answer->solution.row, 1);
    }
}

/* Moves on to the next resource: a constant, one of a solution, or a blank node that was reached.
 */
static bool
seek_described(Answer *answer)
{
    SolutionReader *solution = &answer->solution;

    while (answer->next_described == answer->described.count)
    {
        if (!solutions_next(solution))
            return false;
        foreach_variable (variable, solution->variables)
            if (solution->row[variable] != TERM_NONE)
                row_set_add(&answer->described, &solution->row[variable]);
    }
    answer->ids[0] = *row_set_row(&answer->described, answer->next_described++);
    answer->scan->seek(answer->scan, &(Fact){.subject = answer->ids[0]}, NULL);
    return true;
}

static const TermId *
next_described(Answer *answer)
{
    while (answer->position == answer->facts.count)
    {
        query_tick();
        answer->position = 0;
        if (answer->next_described > 0 && answer->scan->next(answer->scan, &answer->facts))
            break;
        answer->facts.count = 0;
        if (!seek_described(answer))
            return NULL;
    }
    answer->ids[1] = answer->facts.column[FACT_PREDICATE][answer->position];
    answer->ids[2] = answer->facts.column[FACT_OBJECT][answer->position++];
    if (rdf_id_kind(answer->ids[2]) == RDF_BLANK)
        row_set_add(&answer->described, &answer->ids[2]);
    return answer->ids;
}

static void
prepare_select(Answer *answer, const SparqlQuery *query)
{
    const List *variables = query->pattern->variables;

    plan_query(answer->execution, query->pattern->in_scope);
    answer->width = list_length(variables);
    answer->columns = palloc(answer->width * sizeof(InputRef));
    for (int i = 0; i < answer->width; i++)
        answer->columns[i] = operator_column(answer->execution->plan, list_nth_int(variables, i));
    answer->next = next_selected;
}

static void
prepare_ask(Answer *answer, const SparqlQuery *query)
{
    plan_query(answer->execution, NULL);
    answer->next = next_boolean;
}

static void
prepare_construct(Answer *answer, const SparqlQuery *query)
{
    VariableSet *variables = template_add_variables(NULL, query->template);

    plan_query(answer->execution, variables);
    answer->solution = solutions_begin(answer->execution, variables);
    answer->template = template_make(answer->execution, query->template, TERM_NONE);
    answer->triples = distinct_set_make(answer->execution->engine, 3, 3);
    answer->next = next_constructed;
}

static void
prepare_describe(Answer *answer, const SparqlQuery *query)
{
    Source *source = answer->execution->engine->source;
    VariableSet *variables = NULL;
    ListCell *cell;

    answer->described = row_set_make(1);
    foreach (cell, query->described)
    {
        TermId resource = execution_fixed_term(answer->execution, lfirst(cell));

        query_tick();
        if (resource != TERM_NONE)
            row_set_add(&answer->described, &resource);
        else
            variables = pattern_term_add_variables(variables, lfirst(cell));
    }
    plan_query(answer->execution, variables);
    answer->solution = solutions_begin(answer->execution, variables);
    answer->scan = source->open(source, (ScanOptions){.wanted = WANT_PREDICATE | WANT_OBJECT});
    answer->next = next_described;
}

Answer *
answer_prepare(SparqlCall *call)
{
    static void (*const preparers[])(Answer *,
                                     const SparqlQuery *) = {[QUERY_SELECT] = prepare_select,
                                                             [QUERY_ASK] = prepare_ask,
                                                             [QUERY_CONSTRUCT] = prepare_construct,
                                                             [QUERY_DESCRIBE] = prepare_describe};
    const SparqlQuery *query = call->request->query;
    Answer *answer = palloc0(sizeof(Answer));

    answer->execution = execution_create(call, query, NULL);
    call->sql->engine = answer->execution->engine;
    preparers[query->form](answer, query);
    answer->ids = palloc(Max(answer->width, 3) * sizeof(TermId));
    return answer;
}

Execution *
answer_execution(const Answer *answer)
{
    return answer->execution;
}

double
answer_estimate(const Answer *answer)
{
    const SparqlQuery *query = answer->execution->query;
    double solutions = answer->execution->plan->estimate;

    if (query->form == QUERY_ASK)
        return 1;
    return query->form == QUERY_CONSTRUCT ? solutions * list_length(query->template) : solutions;
}

const TermId *
answer_next(Answer *answer)
{
    if (unlikely(!answer->has_started))
        execution_start(answer->execution);
    answer->has_started = true;
    return answer->next(answer);
}
