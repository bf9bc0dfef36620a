/* update.c: INSERT and DELETE, which find all their quads before they change any. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "sparql/mistakes.h"
#include "sparql/plan/planner.h"
#include "sparql/template.h"
#include "sparql/update.h"
#include "store/load/loader.h"

/* From this many quads on, it pays to add them through the loader. */
#define BULK_INSERT 1000

/* An operation that only deletes hands its quads to the loader so many at a time. */
#define DELETED_AT_ONCE 8192

struct Modification
{
    const Update *update;
    Execution *execution;
    Template deleted;
    Template inserted;
    VariableSet *variables; /* of both */
};

Modification *
modification_prepare(SparqlCall *call, const Update *update)
{
    Modification *modification = palloc(sizeof(Modification));
    Execution *execution = execution_create(call, update->where, update->target);
    TermId with = update->target == NULL
                      ? TERM_NONE
                      : rdf_term_id(call->graph, update->target, MISSING_IS_LOCAL);

    *modification = (Modification){
        update, execution, template_make(execution, update->deleted, with),
        template_make(execution, update->inserted, with),
        template_add_variables(template_add_variables(NULL, update->deleted), update->inserted)};
    plan_query(execution, modification->variables);
    return modification;
}

Execution *
modification_execution(const Modification *modification)
{
    return modification->execution;
}

/* The graph stays as it is until the loader finishes. */
static void
hand_over_deleted(Modification *modification, FactLoader *loader)
{
    Template *deleted = &modification->deleted;

    for (int64 i = 0; i < deleted->made.count; i++)
    {
        Fact fact = template_quad(deleted, i);

        query_tick();
        if (row_set_find(&modification->inserted.made, fact.term) < 0)
            loader_add(loader, &fact);
    }
    row_set_clear(&deleted->made);
}

static int64
insert_quads(Graph *graph, const Template *inserted)
{
    FactLoader *loader = inserted->made.count >= BULK_INSERT ? loader_begin(graph) : NULL;
    int64 added = 0;

    for (int64 i = 0; i < inserted->made.count; i++)
    {
        Fact fact = template_quad(inserted, i);

        query_tick();
        for (int column = 0; column < FACT_COLUMNS; column++)
            fact.term[column] = rdf_term_keep(graph, fact.term[column]);
        if (loader != NULL)
            loader_add(loader, &fact);
        else
            added += graph_add(graph, &fact);
    }
    return loader != NULL ? loader_finish(loader) : added;
}

int64
modification_apply(Modification *modification)
{
    Execution *execution = modification->execution;
    Graph *graph = execution->graph;
    const Update *update = modification->update;
    FactLoader *removal = update->deleted != NIL ? loader_begin_removing(graph) : NULL;
    int64 removed = 0;

    require_bound_replacements(update, bms_union(execution->parameters, execution->nulls));
    evaluator_set_for_update(execution->evaluator);
    execution_start(execution);
    for (SolutionReader solution = solutions_begin(execution, modification->variables);
         solutions_next(&solution);)
    {
        template_fill(&modification->deleted, solution.row, solution.count);
        template_fill(&modification->inserted, solution.row, solution.count);
        if (update->inserted == NIL && modification->deleted.made.count >= DELETED_AT_ONCE)
            hand_over_deleted(modification, removal);
    }
    engine_close(execution->engine);
    if (removal != NULL)
    {
        hand_over_deleted(modification, removal);
        removed = loader_finish(removal);
    }
    return removed + insert_quads(graph, &modification->inserted);
}

typedef struct UpdateCall
{
    SparqlCall *call;
    int64 changed;
} UpdateCall;

static void
updates_apply(void *argument)
{
    UpdateCall *updates = argument;
    SparqlCall *call = updates->call;
    MemoryContext operation =
        AllocSetContextCreate(CurrentMemoryContext, "SPARQL update", ALLOCSET_DEFAULT_SIZES);
    MemoryContext outer = MemoryContextSwitchTo(operation);
    ListCell *cell;

    foreach (cell, call->request->updates)
    {
        const Update *update = lfirst(cell);

        query_tick();
        updates->changed += update->kind == UPDATE_MODIFY
                                ? modification_apply(modification_prepare(call, update))
                                : management_apply(call, update);
        MemoryContextReset(operation);
    }
    MemoryContextSwitchTo(outer);
}

/* Such a load stores the changes before it, which could not be undone to run the call again. */
static bool
loads_silently(const Request *request)
{
    ListCell *cell;

    foreach (cell, request->updates)
        if (((const Update *) lfirst(cell))->kind == UPDATE_LOAD &&
            ((const Update *) lfirst(cell))->silent)
            return true;
    return false;
}

/* The protocol forbids this, since either choice could delete what the other would keep. */
static void
refuse_two_datasets(const SparqlCall *call)
{
    ListCell *cell;

    foreach (cell, call->request->updates)
    {
        const Update *update = lfirst(cell);

        if (dataset_is_chosen(&call->dataset) && update->kind == UPDATE_MODIFY &&
            (update->target != NULL || dataset_is_chosen(&update->where->dataset)))
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "an update with USING or WITH cannot also be given a dataset");
    }
}

/* Also sparql_update_using, which has the dataset's two arguments after these four. */
SQL_FUNCTION(sparql_update)
{
    for (Attempts attempts = {0};;)
    {
        UpdateCall updates = {sparql_call_begin(fcinfo, 2, REQUEST_UPDATE)};

        if (updates.call == NULL)
            PG_RETURN_NULL();
        if (PG_NARGS() > 4)
            sparql_call_choose_dataset(updates.call, fcinfo, 4);
        refuse_two_datasets(updates.call);
        if (loads_silently(updates.call->request))
            sparql_call_reopen_alone(updates.call);
        if (sql_call_write(updates.call->sql, &attempts, updates_apply, &updates))
        {
            sparql_call_end(updates.call);
            PG_RETURN_INT64(updates.changed);
        }
    }
}
