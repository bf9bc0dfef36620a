/* pipeline.c: turns steps into a chain of stages, and guards their memory and stack. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/settings.h"
#include "engine/profiler.h"
#include "gremlin/exec/pipeline.h"

/* A stage that runs no more often than this leaves its garbage to the stage before it. */
#define CALLS_WITHOUT_SCRATCH 16

/* Even among stages that allocate nothing, one in so many checks the depth of the stack. */
#define GUARD_INTERVAL 16

struct Labeller
{
    Run *run;
    List *names; /* pointers to string Values */
    const Labels *alone;
    List *known; /* pairs of a set of labels, and that set with the names */
};

static const Labels *
labels_with_names(Labeller *labeller, const Labels *labels)
{
    ListCell *cell;

    foreach (cell, labeller->names)
    {
        Symbol *name = run_name(labeller->run, *(Value *) lfirst(cell));

        query_tick();
        if (!traverser_has_label(&(Traverser){.labels = labels}, name))
        {
            Labels *longer = palloc(sizeof(Labels));

            *longer = (Labels){name, labels};
            labels = longer;
        }
    }
    return labels;
}

Labeller *
labeller_create(Run *run, List *names)
{
    Labeller *labeller = palloc(sizeof(Labeller));

    *labeller = (Labeller){run, names};
    labeller->alone = labels_with_names(labeller, NULL);
    return labeller;
}

const Labels *
labeller_add(Labeller *labeller, const Labels *present)
{
    if (present == NULL)
        return labeller->alone;
    for (int i = 0; i < list_length(labeller->known); i += 2)
        if (list_nth(labeller->known, i) == present)
            return list_nth(labeller->known, i + 1);

    MemoryContext caller = MemoryContextSwitchTo(labeller->run->memory);
    const Labels *all = labels_with_names(labeller, present);
    labeller->known = lappend(labeller->known, unconstify(Labels *, present));
    labeller->known = lappend(labeller->known, unconstify(Labels *, all));
    MemoryContextSwitchTo(caller);
    return all;
}

static bool
label_push(Stage *stage, Traverser *traverser)
{
    Traverser labelled = traverser_twin(traverser);

    labelled.labels = labeller_add(stage->state, traverser->labels);
    return stage_pass(stage, &labelled);
}

bool
stage_is_labelling(const Stage *stage)
{
    return stage->guarded == label_push;
}

bool
stage_only_counts(const Stage *stage)
{
    return setting_optimize && stage_is(stage, "count") && !stage->step->local;
}

static bool
map_push(Stage *stage, Traverser *traverser)
{
    return stage_emit(stage, traverser, stage->step->def->map(stage, traverser->value));
}

static bool
local_push(Stage *stage, Traverser *traverser)
{
    return stage_emit(stage, traverser, stage->step->def->local(stage, traverser->value));
}

static bool
filter_push(Stage *stage, Traverser *traverser)
{
    return !stage->step->def->filter(stage, traverser) || stage_pass(stage, traverser);
}

/* When the stage returns, every later one is done with what it made. */
static bool
guarded_push(Stage *stage, Traverser *traverser)
{
    check_stack_depth();
    if (unlikely(stage->scratch == NULL))
    {
        if (stage->calls++ < CALLS_WITHOUT_SCRATCH)
            return stage->guarded(stage, traverser);
        stage->scratch =
            AllocSetContextCreate(stage->run->memory, "Gremlin scratch", ALLOCSET_DEFAULT_SIZES);
    }

    MemoryContext caller = MemoryContextSwitchTo(stage->scratch);
    bool more = stage->guarded(stage, traverser);
    MemoryContextSwitchTo(caller);
    if (!stage->scratch->isReset)
        MemoryContextReset(stage->scratch);
    return more;
}

static bool
profiled_push(Stage *stage, Traverser *traverser)
{
    double *caller = profiler_charge(stage->run->profiler, &stage->profile->milliseconds);

    stage->profile->traversers++;
    stage->profile->elements += (double) traverser->bulk;

    bool more = guarded_push(stage, traverser);
    profiler_charge(stage->run->profiler, caller);
    return more;
}

static Stage *
prepend_stage(Pipeline *pipeline, Run *run, StagePush push, void *state)
{
    Stage *stage = palloc(sizeof(Stage));

    *stage =
        (Stage){push, pipeline->first, state, .run = run, .no_alloc = true, .pipeline = pipeline};
    stage->number = ++run->stages;
    pipeline->first = stage;
    return stage;
}

static void
guard_stage(Stage *stage, bool checks_stack)
{
    stage->guarded = stage->push;
    if (stage->run->profiler != NULL)
    {
        stage->profile = palloc0(sizeof(StageProfile));
        stage->push = profiled_push;
    }
    else if (!stage->no_alloc || checks_stack)
        stage->push = guarded_push;
}

static Stage *
prepend_step(Pipeline *pipeline, Run *run, const Step *step)
{
    const StepDef *def = step->def;
    Stage *stage = prepend_stage(pipeline, run, local_push, NULL);

    stage->step = run_bind_step(run, step);
    stage->no_alloc = (step_flags(step) & STEP_NO_ALLOC) != 0;
    if (!step->local || def->local == NULL)
    {
        stage->push = def->map != NULL ? map_push : def->filter != NULL ? filter_push : def->push;
        stage->finish = def->finish;
        stage->reset = def->reset;
    }
    if (def->create != NULL)
        def->create(stage);
    pipeline->finishes |= stage->finish != NULL;
    return stage;
}

Pipeline *
pipeline_create(Run *run, Stage *parent, List *steps, StagePush sink, void *sink_state)
{
    Pipeline *pipeline = palloc0(sizeof(Pipeline));

    check_stack_depth();
    pipeline->parent = parent;
    pipeline->sink = prepend_stage(pipeline, run, sink, sink_state);
    pipeline->sink->no_alloc = parent != NULL && !step_is(parent->step, "repeat");
    guard_stage(pipeline->sink, false);
    for (int i = list_length(steps) - 1; i >= 0; i--)
    {
        const Step *step = list_nth(steps, i);

        query_tick();
        if (step->labels != NIL && (step->history & (HISTORY_LABELS | HISTORY_PATH)) != 0)
            guard_stage(
                prepend_stage(pipeline, run, label_push, labeller_create(run, step->labels)),
                false);
        guard_stage(prepend_step(pipeline, run, step), i % GUARD_INTERVAL == GUARD_INTERVAL - 1);
    }
    if (parent != NULL && run->explains)
        parent->children = lappend(parent->children, pipeline);
    return pipeline;
}

static void
finish_stage(Stage *stage)
{
    if (stage->profile == NULL)
    {
        stage->finish(stage);
        return;
    }

    double *caller = profiler_charge(stage->run->profiler, &stage->profile->milliseconds);

    stage->finish(stage);
    profiler_charge(stage->run->profiler, caller);
}

/* A stage of the statement's own pipeline finishes only once. */
static void
retire_stage(Stage *stage)
{
    stage->run->last_finished = stage->number;
    if (stage->memory != NULL)
        MemoryContextDelete(stage->memory);
    if (stage->scratch != NULL)
        MemoryContextDelete(stage->scratch);
    stage->memory = stage->scratch = NULL;
}

void
pipeline_finish(Pipeline *pipeline)
{
    if (!pipeline->finishes)
        return;
    for (Stage *stage = pipeline->first; stage != NULL; stage = stage->next)
    {
        if (stage->finish != NULL)
            finish_stage(stage);
        if (pipeline->parent == NULL)
            retire_stage(stage);
    }
}

void
pipeline_reset(Pipeline *pipeline)
{
    for (Stage *stage = pipeline->first; stage != NULL; stage = stage->next)
    {
        if (stage->memory != NULL)
            MemoryContextReset(stage->memory);
        if (stage->reset != NULL)
            stage->reset(stage);
    }
}

/* A later stage may add to the list, if it is a side effect; what it adds is not visited. */
bool
stage_emit_all(Stage *stage, Traverser *parent, const ValueList *values)
{
    int count = values->count;

    for (int i = 0; i < count; i++)
    {
        query_tick();
        if (!stage_emit(stage, parent, values->items[i]))
            return false;
    }
    return true;
}

bool
stage_emit_new(Stage *stage, Value value)
{
    Traverser start = traverser_start(value);

    return stage_pass(stage, &start);
}

MemoryContext
stage_memory(Stage *stage)
{
    if (stage->memory == NULL)
        stage->memory =
            AllocSetContextCreate(stage->run->memory, "Gremlin stage", ALLOCSET_DEFAULT_SIZES);
    return stage->memory;
}

Value
stage_keep(Stage *stage, Value value)
{
    return value_is_self_contained(value) ? value : value_copy_to(stage_memory(stage), value);
}
