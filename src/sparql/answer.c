/* answer.c: turns solutions into the result of a SELECT, an ASK, a CONSTRUCT or a DESCRIBE. */
#include "graticule.h"

#include "sparql/answer.h"
#include "sparql/operators/operator.h"
#include "sparql/template.h"

struct Answer
{
    Execution *execution;
    RowFunction receive;
    void *state;

    Columns columns; /* of a SELECT; or the variables that a DESCRIBE names */
    TermId *ids;
    bool found;
    Template template;
    RowSet described;

    List *rows;
    int next_row;
    bool has_run;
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

static bool
select_solution(void *state, TermId *row, int64 count)
{
    Answer *answer = state;

    columns_read(answer->columns, row, answer->ids);
    for (int64 i = 0; i < count; i++)
    {
        query_tick();
        answer->receive(answer->state, answer->ids);
    }
    return true;
}

static bool
ask_solution(void *state, TermId *row, int64 count)
{
    ((Answer *) state)->found = true;
    return false;
}

static bool
construct_solution(void *state, TermId *row, int64 count)
{
    Answer *answer = state;
    int64 number = answer->template.made.count;

    template_fill(&answer->template, row, count);
    for (; number < answer->template.made.count; number++)
        answer->receive(answer->state, row_set_row(&answer->template.made, number));
    return true;
}

static bool
describe_solution(void *state, TermId *row, int64 count)
{
    Answer *answer = state;

    for (int i = 0; i < answer->columns.count; i++)
        if (row[answer->columns.variables[i]] != TERM_NONE)
            row_set_add(&answer->described, &row[answer->columns.variables[i]]);
    return true;
}

/* Gives the triples of each resource, and of the blank nodes that those lead to. */
static void
describe_resources(Answer *answer)
{
    TripleSource *source = answer->execution->source;
    TripleScan *scan = source->open(source, (ScanOptions){.wanted = WANT_PREDICATE | WANT_OBJECT});
    FactBatch batch;

    for (int64 number = 0; number < answer->described.count; number++)
    {
        TermId subject = *row_set_row(&answer->described, number);

        query_tick();
        scan->seek(scan, &(Fact){.subject = subject}, NULL);
        while (scan->next(scan, &batch))
            for (int i = 0; i < batch.count; i++)
            {
                TermId triple[3] = {subject, batch.column[FACT_PREDICATE][i],
                                    batch.column[FACT_OBJECT][i]};

                query_tick();
                answer->receive(answer->state, triple);
                if (rdf_id_kind(triple[2]) == RDF_BLANK)
                    row_set_add(&answer->described, &triple[2]);
            }
    }
}

static void
prepare_select(Answer *answer, const Algebra *select)
{
    answer->columns = columns_of(select->in_scope);
    for (int i = 0; i < answer->columns.count; i++)
        answer->columns.variables[i] = list_nth_int(select->variables, i);
    answer->ids = palloc(answer->columns.count * sizeof(TermId));
    execution_plan(answer->execution, select->in_scope, select_solution, answer);
}

static void
prepare_describe(Answer *answer, const List *described)
{
    VariableSet *variables = NULL;
    ListCell *cell;

    answer->described = row_set_make(1);
    foreach (cell, described)
    {
        TermId resource = execution_fixed_term(answer->execution, lfirst(cell));

        query_tick();
        if (resource != TERM_NONE)
            row_set_add(&answer->described, &resource);
        else
            variables = pattern_term_add_variables(variables, lfirst(cell));
    }
    answer->columns = columns_of(variables);
    execution_plan(answer->execution, variables, describe_solution, answer);
}

Answer *
answer_prepare(SparqlCall *call)
{
    const SparqlQuery *query = call->request->query;
    Answer *answer = palloc0(sizeof(Answer));

    answer->execution = execution_create(call, query, NULL);
    if (query->form == QUERY_SELECT)
        prepare_select(answer, query->pattern);
    else if (query->form == QUERY_ASK)
        execution_plan(answer->execution, NULL, ask_solution, answer);
    else if (query->form == QUERY_DESCRIBE)
        prepare_describe(answer, query->described);
    else
    {
        answer->template = template_make(answer->execution, query->template, TERM_NONE);
        execution_plan(answer->execution, template_add_variables(NULL, query->template),
                       construct_solution, answer);
    }
    return answer;
}

Execution *
answer_execution(const Answer *answer)
{
    return answer->execution;
}

void
answer_run(Answer *answer, RowFunction receive, void *state)
{
    QueryForm form = answer->execution->query->form;

    answer->receive = receive;
    answer->state = state;
    execution_run(answer->execution);
    if (form == QUERY_ASK)
        receive(state, (TermId[]){term_from_boolean(answer->found)});
    else if (form == QUERY_DESCRIBE)
        describe_resources(answer);
}

double
answer_estimate(const Answer *answer)
{
    const Operator *last = answer->execution->plan;

    while (last->next != NULL)
        last = last->next;
    return answer->execution->query->form == QUERY_ASK ? 1 : last->estimate;
}

static void
keep_row(void *state, const TermId *ids)
{
    Answer *answer = state;
    Size size = list_length(answer_columns(answer->execution->query)) * sizeof(TermId);

    answer->rows = lappend(answer->rows, memcpy(palloc(size), ids, size));
}

const TermId *
answer_next(Answer *answer)
{
    if (!answer->has_run)
        answer_run(answer, keep_row, answer);
    answer->has_run = true;
    return answer->next_row < list_length(answer->rows) ? list_nth(answer->rows, answer->next_row++)
                                                        : NULL;
}
