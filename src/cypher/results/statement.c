/* statement.c: pulls a plan's batches, and says where in the text an error arose. */
#include "graticule.h"

#include "utils/memutils.h"

#include "cypher/results/statement.h"
#include "cypher/write/changes.h"
#include "engine/source/lazy_copy.h"

static void
describe_place(void *state)
{
    const Execution *execution = state;

    if (execution->offset >= 0 && geterrcode() != ERRCODE_QUERY_CANCELED)
        errcontext("Cypher at %s", cypher_place(execution->call->script->text, execution->offset));
}

RunningStatement *
cypher_statement_begin(CypherCall *call, const Statement *statement, bool measures)
{
    MemoryContext outer = CurrentMemoryContext;
    Execution *execution = execution_begin(call, statement);
    RunningStatement *running = palloc(sizeof(RunningStatement));
    ErrorContextCallback context = {error_context_stack, describe_place, execution};

    error_context_stack = &context;
    if (measures)
        execution->engine->profiler = profiler_create();
    *running = (RunningStatement){execution, cypher_plan(execution)};
    running->columns = operator_columns(running->plan.last, running->plan.reads);
    running->row = palloc0(execution->engine->width * sizeof(TermId));
    error_context_stack = context.previous;
    MemoryContextSwitchTo(outer);
    return running;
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
