/* operator.c: prepares, runs and measures pipelines. */
#include "graticule.h"

#include "sparql/operators/operators.h"

/* Pushes nest as deep as a plan is long. Plans up to this long are spared the checks. */
#define UNGUARDED_OPERATORS 64

typedef struct SolutionSink
{
    Operator base;
    SolutionFunction receive;
    void *state;
} SolutionSink;

void *
operator_create(const OperatorClass *class, Size size)
{
    Operator *step = palloc0(size);

    query_tick();
    step->class = class;
    step->push = class->push;
    return step;
}

/* Charges the time since the last switch to the operator that was running, and returns that. */
static Operator *
switch_clock(Execution *execution, Operator *running)
{
    Operator *before = execution->running;
    instr_time now;

    INSTR_TIME_SET_CURRENT(now);
    if (before != NULL)
        INSTR_TIME_ACCUM_DIFF(before->time, now, execution->running_since);
    execution->running = running;
    execution->running_since = now;
    return before;
}

static bool
guarded_push(Operator *self, TermId *row, int64 count)
{
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    return self->class->push(self, row, count);
}

static bool
measured_push(Operator *self, TermId *row, int64 count)
{
    Operator *before = switch_clock(self->execution, self);

    self->rows_in = count_plus(self->rows_in, count);

    bool more = guarded_push(self, row, count);

    switch_clock(self->execution, before);
    return more;
}

void
operator_attach(Operator *step, Execution *execution)
{
    step->execution = execution;
    if (execution->call->measured)
        step->push = measured_push;
    else if (++execution->operator_count > UNGUARDED_OPERATORS)
        step->push = guarded_push;
}

VariableSet *
pipeline_prepare(Operator *first)
{
    check_stack_depth();
    query_tick();
    if (first->next != NULL)
        first->needed = pipeline_prepare(first->next);
    return bms_union(first->reads,
                     first->class->prepare != NULL ? first->class->prepare(first) : first->needed);
}

void
pipeline_run(Operator *first, TermId *row)
{
    Execution *execution = first->execution;

    operator_push(first, row, 1);
    for (Operator *step = first; step != NULL; step = step->next)
    {
        if (step->class->finish == NULL)
            continue;

        Operator *before = execution->call->measured ? switch_clock(execution, step) : NULL;

        step->class->finish(step);
        if (execution->call->measured)
            switch_clock(execution, before);
    }
}

Columns
columns_of(const VariableSet *variables)
{
    Columns columns = {.variables = palloc(bms_num_members(variables) * sizeof(Variable))};

    foreach_variable (variable, variables)
        columns.variables[columns.count++] = variable;
    return columns;
}

static bool
sink_push(Operator *self, TermId *row, int64 count)
{
    SolutionSink *sink = (SolutionSink *) self;

    return sink->receive(sink->state, row, count);
}

static const OperatorClass sink_class = {.push = sink_push};

Operator *
sink_create(VariableSet *needed, SolutionFunction receive, void *state)
{
    SolutionSink *sink = operator_create(&sink_class, sizeof(SolutionSink));

    sink->base.needed = needed;
    sink->receive = receive;
    sink->state = state;
    return &sink->base;
}
