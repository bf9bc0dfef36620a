/* explain.c: the SQL function sparql_explain, which lists a plan in the order that rows take. */
#include "graticule.h"

#include <math.h>

#include "utils/memutils.h"

#include "formats/sink.h"
#include "sparql/answer.h"
#include "sparql/operators/operator.h"
#include "sparql/unparse.h"
#include "sparql/update.h"
#include "store/graph.h"

static const char *const form_names[] = {[QUERY_SELECT] = "SELECT",
                                         [QUERY_ASK] = "ASK",
                                         [QUERY_CONSTRUCT] = "CONSTRUCT",
                                         [QUERY_DESCRIBE] = "DESCRIBE"};

typedef struct Explainer
{
    Sink *sink;
    Unparser unparser;
    bool run;
} Explainer;

static void
explain_operator(const Explainer *explainer, const Operator *step)
{
    StringInfo out = &explainer->sink->text;
    const char *note = step->class->note != NULL ? step->class->note(step) : NULL;
    ListCell *cell;

    appendStringInfoString(out, step->class->name);
    if (step->node != NULL)
        unparse_node(&explainer->unparser, step->node);
    foreach (cell, step->conditions)
    {
        appendStringInfoString(out, foreach_current_index(cell) > 0 ? " && " : " ");
        unparse_expression(&explainer->unparser, lfirst(cell));
    }
    if (note != NULL)
        appendStringInfo(out, " [%s]", note);
    if (step->execution->optimize)
        appendStringInfo(out, "  (estimate=%.0f)", ceil(step->estimate));
    if (explainer->run)
        appendStringInfo(out, "  (rows=%lld time=%.3f ms)", (long long) step->next->rows_in,
                         INSTR_TIME_GET_MILLISEC(step->time));
    sink_end_line(explainer->sink);
}

/* An arrow marks the start of each pipeline inside an operator. */
static void
explain_pipeline(const Explainer *explainer, const Operator *first, int depth)
{
    bool starts = depth > 0;
    ListCell *cell;

    check_stack_depth();
    for (const Operator *step = first; step != NULL; step = step->next)
    {
        if (step->class->name == NULL)
            continue;
        query_tick();
        appendStringInfoSpaces(&explainer->sink->text, 2 + depth * 5 - (starts ? 3 : 0));
        appendStringInfoString(&explainer->sink->text, starts ? "-> " : "");
        explain_operator(explainer, step);
        starts = false;
        foreach (cell, step->branches)
            explain_pipeline(explainer, lfirst(cell), depth + 1);
    }
}

static void
explain_execution(Explainer *explainer, const Execution *execution)
{
    explainer->unparser.query = execution->query;
    explain_pipeline(explainer, execution->plan, 0);
    if (execution->calls_service)
        sink_line(explainer->sink, "  SERVICE, which is refused when run");
}

static void
discard_row(void *state, const TermId *ids)
{
}

static void
explain_query(Explainer *explainer, SparqlCall *call)
{
    const SparqlQuery *query = call->request->query;
    Answer *answer = answer_prepare(call);
    List *columns = query->form == QUERY_SELECT ? answer_columns(query) : NIL;
    ListCell *cell;

    if (explainer->run)
        answer_run(answer, discard_row, NULL);
    appendStringInfoString(&explainer->sink->text, form_names[query->form]);
    foreach (cell, columns)
        appendStringInfo(&explainer->sink->text, " ?%s", (const char *) lfirst(cell));
    sink_end_line(explainer->sink);
    explain_execution(explainer, answer_execution(answer));
}

static const char *
update_title(const Update *update)
{
    if (update->kind != UPDATE_MODIFY)
        return update_names[update->kind];
    if (update->deleted == NIL)
        return "INSERT";
    return update->inserted == NIL ? "DELETE" : "DELETE and INSERT";
}

static void
explain_update(Explainer *explainer, SparqlCall *call, const Update *update)
{
    Modification *modification =
        update->kind == UPDATE_MODIFY ? modification_prepare(call, update) : NULL;

    appendStringInfoString(&explainer->sink->text, update_title(update));
    if (explainer->run)
        appendStringInfo(&explainer->sink->text, "  (changed=%lld)",
                         (long long) (modification != NULL ? modification_apply(modification)
                                                           : management_apply(call, update)));
    sink_end_line(explainer->sink);
    if (modification != NULL)
        explain_execution(explainer, modification_execution(modification));
}

static void
explain_updates(Explainer *explainer, SparqlCall *call)
{
    MemoryContext operation =
        AllocSetContextCreate(call->context, "SPARQL update", ALLOCSET_DEFAULT_SIZES);
    ListCell *cell;

    if (explainer->run)
    {
        char *name = pstrdup(graph_name(call->graph));

        graph_close(call->graph);
        sparql_call_open(call, name, GRAPH_WRITE);
    }
    MemoryContextSwitchTo(operation);
    foreach (cell, call->request->updates)
    {
        query_tick();
        explain_update(explainer, call, lfirst(cell));
        MemoryContextReset(operation);
    }
    MemoryContextSwitchTo(call->context);
}

SQL_FUNCTION(sparql_explain)
{
    Explainer explainer = {.sink = sink_open_rows(fcinfo),
                           .run = !PG_ARGISNULL(4) && PG_GETARG_BOOL(4)};
    SparqlCall *call = sparql_call_begin(fcinfo, 2, REQUEST_EITHER);
    ListCell *cell;

    if (call == NULL)
        PG_RETURN_VOID();
    call->measured = explainer.run;
    explainer.unparser = (Unparser){.out = &explainer.sink->text, .namespaces = text_map_create()};
    foreach (cell, call->request->prefixes)
    {
        const Prefix *prefix = lfirst(cell);

        text_map_put(explainer.unparser.namespaces, rdf_text(prefix->iri), rdf_text(prefix->name));
    }
    if (call->request->query != NULL)
        explain_query(&explainer, call);
    else
        explain_updates(&explainer, call);
    sparql_call_end(call);
    PG_RETURN_VOID();
}
