/* statement.c: sets up a run, feeds its pipeline, and applies the terminal method. */
#include "graticule.h"

#include "utils/memutils.h"

#include "engine/profiler.h"
#include "gremlin/access/view.h"
#include "gremlin/exec/explain.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/exec/side_effect.h"
#include "gremlin/exec/statement.h"
#include "gremlin/plan/strategy.h"

#define REFERENCE_FACTORY "org.apache.tinkerpop.gremlin.structure.util.reference.ReferenceFactory"

typedef struct Output
{
    ResultVisitor visit;
    void *context;
    int64 count; /* of traversers */
} Output;

static void
configure(Run *run, const Step *method)
{
    const Value *arguments = method->arguments;

    if (step_is(method, "withBulk"))
        run->without_bulk = !arguments[0].boolean;
    else if (step_is(method, "withSack"))
    {
        run->initial_sack = arguments[0];
        run->has_sacks = true;
        run->sack_merger = method->count > 1 ? arguments[1] : value_null();
    }
    else if (step_is(method, "withSideEffect"))
    {
        run_name(run, arguments[0])->side_effect = NULL;

        SideEffect *side_effect = side_effect_declare(run, arguments[0], arguments[1]);
        side_effect->supplied = true;
        side_effect->reducer = method->count > 2 ? arguments[2] : value_null();
    }
}

static bool
gives_references(Run *run)
{
    Value factory =
        strategy_option(run_strategy(run, "HaltedTraverserStrategy"), "haltedTraverserFactory");
    Value materialized;

    return run_strategy(run, "ReferenceElementStrategy") != NULL ||
           value_is_text(factory, REFERENCE_FACTORY) ||
           (run_option(run, "materializeProperties", &materialized) &&
            value_is_text(materialized, "tokens"));
}

static void
apply_options(Run *run)
{
    const ValueMap *seeding = run_strategy(run, "SeedStrategy");
    Value timeout;

    if (run_option(run, "evaluationTimeout", &timeout))
        ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                        errmsg("the option evaluationTimeout is not supported"),
                        errhint("Set statement_timeout.")));
    run->productive_by = run_strategy(run, "ProductiveByStrategy") != NULL;
    run->gives_references = gives_references(run);
    run->seed = strategy_option(seeding, "seed");
    if (seeding != NULL && !value_is_integer(run->seed))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "SeedStrategy needs an integer seed");
}

static Value evaluate_nested(Run *outer, const Statement *statement);

/* Leaves the run's memory as the current context. */
static Run *
run_begin(const Session *session, const Statement *statement)
{
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "Gremlin statement", ALLOCSET_DEFAULT_SIZES);
    ListCell *cell;

    check_stack_depth();
    MemoryContextSwitchTo(memory);

    Run *run = palloc(sizeof(Run));
    *run = (Run){session->graph,
                 .memory = memory,
                 .statement = statement,
                 .parameters = session->parameters,
                 .evaluate = evaluate_nested,
                 .writes = session->writes,
                 .only_plans = session->only_plans};
    view_open(run);
    foreach (cell, statement->configuration)
        configure(run, run_bind_step(run, lfirst(cell)));
    if (statement->configuration != NIL || statement->strategies != NIL)
        apply_options(run);
    if (statement->profiles)
        run->profiler = profiler_create();
    return run;
}

static void
run_end(Run *run)
{
    MemoryContextSwitchTo(run->memory->parent);
    MemoryContextDelete(run->memory);
}

static bool
output_push(Stage *sink, Traverser *traverser)
{
    Output *output = sink->state;

    output->count++;
    if (output->visit != NULL)
        output->visit(output->context, sink->run, traverser->value, traverser->bulk);
    return true;
}

static Pipeline *
run_prepare(Run *run, Output *output)
{
    return pipeline_create(run, NULL, run->statement->traversal->steps, output_push, output);
}

static void
run_pipeline(Pipeline *pipeline)
{
    Traverser seed = traverser_start(value_opaque(SYNTAX_SEED, NULL));

    if (pipeline->first == pipeline->sink)
        return;
    pipeline_push(pipeline, &seed);
    pipeline_finish(pipeline);
}

void
statement_explain(const Session *session, const Statement *statement, bool runs,
                  ResultVisitor visit, void *context)
{
    Run *run = run_begin(session, statement);
    Output output = {NULL};
    ListCell *cell;

    run->explains = true;
    run->profiler = runs ? profiler_create() : NULL;

    Pipeline *pipeline = run_prepare(run, &output);
    if (runs)
        run_pipeline(pipeline);
    foreach (cell, pipeline_explain(pipeline))
        visit(context, run, value_cstring(lfirst(cell)), 1);
    run_end(run);
}

static bool
gives_one_value(const Step *terminal)
{
    return (step_is(terminal, "next") && terminal->count == 0) || step_is(terminal, "hasNext") ||
           step_is(terminal, "tryNext");
}

/* The planner has added what steps the terminal method needs. */
static void
run_results(const Session *session, const Statement *statement, ResultVisitor visit, void *context)
{
    const Step *terminal = statement->terminal;

    if (step_is(terminal, "explain"))
    {
        statement_explain(session, statement, false, visit, context);
        return;
    }

    Run *run = run_begin(session, statement);
    Output output = {step_is(terminal, "hasNext") ? NULL : visit, context};

    run_pipeline(run_prepare(run, &output));
    if (step_is(terminal, "hasNext"))
        visit(context, run, value_boolean(output.count > 0), 1);
    else if (output.count == 0 && step_is(terminal, "next") && terminal->count == 0)
        ereport(ERROR, (errcode(ERRCODE_DATA_EXCEPTION), errmsg("next() found no result"),
                        errhint("Use tryNext(), or no terminal method.")));
    run_end(run);
}

typedef struct Collector
{
    MemoryContext memory;
    ValueList *items;
} Collector;

static void
collect(void *context, Run *run, Value result, int64 bulk)
{
    Collector *collector = context;

    list_add_times(collector->items, value_copy_to(collector->memory, result), bulk);
}

static Value
evaluate(const Session *session, const Statement *statement, const TermReader *terms)
{
    Collector collector = {CurrentMemoryContext, value_list_create(1)};
    const Step *terminal = statement->terminal;
    Value value = value_list(collector.items);

    if (terminal == NULL)
    {
        StringInfo text = makeStringInfo();

        traversal_print(text, statement->traversal);
        return value_string(text->data, text->len);
    }
    run_results(session, statement, collect, &collector);
    if (gives_one_value(terminal))
        value = collector.items->count > 0 ? collector.items->items[0] : value_null();
    else if (step_is(terminal, "toSet"))
        value = value_set(set_from_list(collector.items));
    return statement->to_string ? value_to_string(value, terms) : value;
}

static Value
evaluate_nested(Run *outer, const Statement *statement)
{
    Session session = {outer->graph, outer->parameters, outer->writes, outer->only_plans};

    if (outer->only_plans && (traversal_flags(statement->traversal) & STEP_WRITES) != 0)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED,
             "a nested statement that writes cannot be explained without being run");
    return evaluate(&session, statement, &outer->terms);
}

static void
ignore(void *context, Run *run, Value result, int64 bulk)
{
}

void
statement_run(const Session *session, const Statement *statement, ResultVisitor visit,
              void *context)
{
    if (visit == NULL)
        visit = ignore;
    if (!statement->to_string)
    {
        run_results(session, statement, visit, context);
        return;
    }

    Run *run = run_begin(session, &(Statement){NIL});
    visit(context, run, evaluate(session, statement, &run->terms), 1);
    run_end(run);
}
