/* explain.c: the SQL function sparql_explain, which lists a plan in the order that rows take. */
#include "graticule.h"

#include "utils/memutils.h"

#include "engine/explain.h"
#include "formats/sink.h"
#include "sparql/answer.h"
#include "sparql/update.h"
#include "store/graph.h"

static const char *const form_names[] = {[QUERY_SELECT] = "SELECT",
                                         [QUERY_ASK] = "ASK",
                                         [QUERY_CONSTRUCT] = "CONSTRUCT",
                                         [QUERY_DESCRIBE] = "DESCRIBE"};

typedef struct Explainer
{
    Sink *sink;
    bool run;
} Explainer;

static void
explain_execution(Explainer *explainer, const Execution *execution)
{
    ListCell *cell;

    foreach (cell, explain_operators(NIL, execution->plan))
    {
        appendStringInfoSpaces(&explainer->sink->text, 2);
        sink_line(explainer->sink, lfirst(cell));
    }
    if (execution->calls_service)
        sink_line(explainer->sink, "  SERVICE, which is refused when run");
}

static void
explain_query(Explainer *explainer, SparqlCall *call)
{
    const SparqlQuery *query = call->request->query;
    Answer *answer = answer_prepare(call);
    List *columns = query->form == QUERY_SELECT ? answer_columns(query) : NIL;
    ListCell *cell;

    while (explainer->run && answer_next(answer) != NULL)
        continue;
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
        sparql_call_reopen_alone(call);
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
    call->namespaces = text_map_create();
    foreach (cell, call->request->prefixes)
    {
        const Prefix *prefix = lfirst(cell);

        text_map_put(call->namespaces, rdf_text(prefix->iri), rdf_text(prefix->name));
    }
    if (call->request->query != NULL)
        explain_query(&explainer, call);
    else
        explain_updates(&explainer, call);
    sparql_call_end(call);
    PG_RETURN_VOID();
}
