/*
 * statement.c: gets a statement's plan, pulls its batches, and says where in the text an error
 * arose.
 *
 * Planning takes longer than a short query does. So such a plan stays on its script's shelf between
 * calls, with its operators and cursors. A call takes it off, and an error thus discards it.
 */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/settings.h"
#include "cypher/results/shelf.h"
#include "cypher/results/statement.h"
#include "cypher/write/changes.h"
#include "engine/source/lazy_copy.h"

/* After so many changes to facts, the estimates behind a plan may be far out. */
#define MOST_CHANGES 256

/* In kB. Under a lower limit, what earlier runs have left in a plan could make a call fail. */
#define LEAST_MEMORY_LIMIT 1024

static bool
may_reuse(const CypherCall *call)
{
    return call->script->shelf != NULL && call->keeps_plan && setting_optimize &&
           setting_memory_limit >= LEAST_MEMORY_LIMIT && graph_mapped(call->graph) == NULL;
}

static void
describe_place(void *state)
{
    const Execution *execution = state;

    if (execution->offset >= 0 && geterrcode() != ERRCODE_QUERY_CANCELED)
        errcontext("Cypher at %s", cypher_place(execution->call->script->text, execution->offset));
}

static bool
suits_graph(const RunningStatement *kept, const Graph *graph)
{
    GraphEdition now = graph_edition(graph);
    uint64 most_changes = kept->execution->engine->rests_on_facts ? 0 : MOST_CHANGES;

    return kept->execution->graph == graph && kept->edition.epoch == now.epoch &&
           now.changes - kept->edition.changes <= most_changes &&
           kept->tracked_reads == graph_tracks_reads(graph);
}

static bool
renew_statement(RunningStatement *kept, CypherCall *call)
{
    Execution *execution = kept->execution;
    uint64 lost_terms = graph_edition(call->graph).lost_terms;
    bool doubts_names = execution->has_local_names || kept->edition.lost_terms != lost_terms;
    MemoryContext outer = MemoryContextSwitchTo(execution->memory);
    ErrorContextCallback context = {error_context_stack, describe_place, execution};

    execution_renew(execution, call);
    error_context_stack = &context;

    bool suits =
        (!doubts_names || execution_names_stand(execution)) && engine_renew(execution->engine);

    if (suits)
        branch_run_row(kept->plan.last, NULL);
    kept->edition.lost_terms = lost_terms;
    kept->position = 0;
    error_context_stack = context.previous;
    MemoryContextSwitchTo(outer);
    return suits;
}

/* NULL if there is none that suits the call. */
static RunningStatement *
take_kept(CypherCall *call)
{
    RunningStatement *kept = shelf_take(call->script->shelf);

    if (kept == NULL)
        return NULL;
    if (suits_graph(kept, call->graph) && renew_statement(kept, call))
        return kept;
    MemoryContextDelete(kept->execution->memory);
    return NULL;
}

void
cypher_statement_keep(RunningStatement *running)
{
    const Execution *execution = running->execution;

    if (execution->engine->is_reusable && suits_graph(running, execution->graph))
        shelf_put(execution->call->script->shelf, running, execution->memory);
}

static RunningStatement *
plan_statement(CypherCall *call, const Statement *statement, bool measures)
{
    MemoryContext outer = CurrentMemoryContext;
    GraphEdition edition = graph_edition(call->graph);
    bool tracks_reads = graph_tracks_reads(call->graph);
    Execution *execution = execution_begin(call, statement);
    RunningStatement *running = palloc(sizeof(RunningStatement));
    ErrorContextCallback context = {error_context_stack, describe_place, execution};

    error_context_stack = &context;
    if (measures)
        execution->engine->profiler = profiler_create();
    execution->engine->is_reusable = may_reuse(call) && shelf_is_wanted(call->script->shelf);
    *running = (RunningStatement){execution, cypher_plan(execution), .edition = edition,
                                  .tracked_reads = tracks_reads};
    running->columns = operator_columns(running->plan.last, running->plan.reads);
    running->row = palloc0(execution->engine->width * sizeof(TermId));
    error_context_stack = context.previous;
    MemoryContextSwitchTo(outer);
    return running;
}

RunningStatement *
cypher_statement_begin(CypherCall *call, const Statement *statement, bool measures)
{
    RunningStatement *kept = may_reuse(call) ? take_kept(call) : NULL;

    return kept != NULL ? kept : plan_statement(call, statement, measures);
}

static bool
next_batch(RunningStatement *running)
{
    Execution *execution = running->execution;
    MemoryContext outer = MemoryContextSwitchTo(execution->memory);
    bool has_more = operator_next(running->plan.last);

    running->position = 0;
    execution->offset = -1;
    if (!has_more)
        cypher_finish_deleting(execution, true);
    MemoryContextSwitchTo(outer);
    return has_more;
}

int64
cypher_statement_next(RunningStatement *running, Value *values)
{
    const Batch *batch = &running->plan.last->batch;
    ErrorContextCallback context = {error_context_stack, describe_place, running->execution};
    int64 count = 0;

    error_context_stack = &context;
    query_tick();
    if (running->position < batch->size || next_batch(running))
    {
        const InputRef *column = running->columns;

        foreach_variable (variable, running->plan.reads)
            running->row[variable] = (**column++)[running->position];
        for (int i = 0; i < list_length(running->plan.results); i++)
            values[i] = cypher_evaluate(running->execution, list_nth(running->plan.results, i),
                                        running->row);
        count = batch->counts[running->position++];
    }
    error_context_stack = context.previous;
    return count;
}

void
cypher_statement_drain(RunningStatement *running)
{
    Value *values = palloc(list_length(running->plan.results) * sizeof(Value));

    for (int64 count = 1; count > 0;)
    {
        MemoryContext outer = execution_enter(running->execution);

        count = cypher_statement_next(running, values);
        execution_leave(running->execution, outer);
    }
    pfree(values);
}

void
cypher_statement_assist(CypherCall *call, Worker *worker)
{
    Execution *execution =
        cypher_statement_begin(call, linitial(call->script->statements), false)->execution;
    ErrorContextCallback context = {error_context_stack, describe_place, execution};

    error_context_stack = &context;
    worker_run(worker, execution->engine);
    error_context_stack = context.previous;
}

void
cypher_statement_end(RunningStatement *running)
{
    lazy_copies_leave(running->execution->engine);
    engine_close(running->execution->engine);
    MemoryContextDelete(running->execution->memory);
}
