/* repeat.c: repeat(), which runs its body round by round, and loops(). */
#include "graticule.h"

#include "base/settings.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/exec/traverser_set.h"
#include "gremlin/steps/accessors.h"
#include "gremlin/steps/steps.h"
#include "value/id_set.h"

/* How many starts go round together, when they need not but may. */
#define STARTS_TOGETHER 65536

/* An until(), a times() or an emit(). */
typedef struct Check
{
    bool present;
    bool leads;
    Child *child; /* if NULL, it passes from round least on */
    int64 least;
} Check;

typedef struct Repeat
{
    Stage *stage;
    Pipeline *body;
    Check until;
    Check emit;
    int64 together;

    /* The frontiers of this round and the next. They share an arena if traversers have pasts. */
    TraverserSet frontiers[2];
    TraverserSet *next;
    int64 loops; /* all traversers of a round have made equally many */
    bool satisfied;

    /* A search looks for its first result without visiting any vertex twice. */
    bool searches;
    bool pruning;
    IdSet visited;
    bool found;
} Repeat;

static inline bool
check_passes(const Repeat *repeat, const Check *check, bool leading, Traverser *traverser)
{
    if (!check->present || check->leads != leading)
        return false;
    return check->child == NULL ? repeat->loops >= check->least
                                : child_test(check->child, traverser);
}

static void
leave(Repeat *repeat, Traverser *traverser)
{
    /* After the search, the full rounds come to the same first result again. */
    bool repeated = repeat->found && !repeat->pruning;

    repeat->found = repeat->pruning;
    if (!repeated && !repeat->satisfied)
        repeat->satisfied = !stage_pass(repeat->stage, traverser);
}

static inline void
enter(Repeat *repeat, Traverser *traverser)
{
    if (check_passes(repeat, &repeat->until, true, traverser))
    {
        leave(repeat, traverser);
        return;
    }
    traverser_set_add(repeat->next, traverser);
    if (check_passes(repeat, &repeat->emit, true, traverser))
        leave(repeat, traverser);
}

static inline bool
is_over(const Repeat *repeat)
{
    return repeat->satisfied || (repeat->pruning && repeat->found);
}

static bool
round_end(Stage *sink, Traverser *traverser)
{
    Repeat *repeat = sink->state;

    if (is_over(repeat))
        return false;
    if (repeat->pruning && !id_set_add(&repeat->visited, traverser->value.vertex))
        return true;
    repeat->loops++;
    if (check_passes(repeat, &repeat->until, false, traverser))
        leave(repeat, traverser);
    else
    {
        if (check_passes(repeat, &repeat->emit, false, traverser))
            leave(repeat, traverser);
        enter(repeat, traverser);
    }
    repeat->loops--;
    return !is_over(repeat);
}

static void
clear_frontiers(Repeat *repeat)
{
    traverser_set_clear(&repeat->frontiers[0]);
    traverser_set_clear(&repeat->frontiers[1]);
    repeat->loops = 0;
}

static void
run_rounds(Repeat *repeat)
{
    check_stack_depth();
    for (; repeat->next->count > 0 && !is_over(repeat); repeat->loops++)
    {
        TraverserSet *current = repeat->next;

        repeat->next = &repeat->frontiers[current == &repeat->frontiers[0]];
        traverser_set_push_all(current, repeat->body->first);
        pipeline_finish(repeat->body);
        if (current->arena == repeat->next->arena)
            traverser_set_empty(current);
        else
            traverser_set_clear(current);
    }
    clear_frontiers(repeat);
}

/* Returns whether the full rounds are needed, because more than the first result is wanted. */
static bool
search_first(Repeat *repeat, Traverser *start)
{
    repeat->found = false;
    repeat->pruning = true;
    enter(repeat, start);
    run_rounds(repeat);
    repeat->pruning = false;
    id_set_clear(&repeat->visited);
    return repeat->found && !repeat->satisfied;
}

static bool
repeat_push(Stage *stage, Traverser *traverser)
{
    Repeat *repeat = stage->state;

    /* Alone, it makes all its rounds before this returns. */
    if (repeat->together == 1)
        repeat->frontiers[0].arena->start = traverser;
    if (!repeat->searches || search_first(repeat, traverser))
        enter(repeat, traverser);
    if (repeat->next->count >= repeat->together)
        run_rounds(repeat);
    return !repeat->satisfied;
}

static void
repeat_finish(Stage *stage)
{
    Repeat *repeat = stage->state;

    run_rounds(repeat);
    repeat->satisfied = false;
}

static void
repeat_reset(Stage *stage)
{
    Repeat *repeat = stage->state;

    clear_frontiers(repeat);
    pipeline_reset(repeat->body);
    repeat->satisfied = repeat->found = false;
}

static Check
check_create(Stage *stage, const Step *modulator)
{
    if (modulator == NULL)
        return (Check){false};
    if (modulator->count == 0 || step_is(modulator, "times"))
        return (Check){true, modulator->leads, NULL,
                       modulator->count == 0 ? 0 : modulator->arguments[0].integer};
    return (Check){true, modulator->leads, child_create(stage, modulator->arguments[0])};
}

/* Whether a step's work depends on the traverser's object alone. */
static bool
is_memoryless(const Step *step)
{
    Traversal alone = {list_make1(unconstify(Step *, step))};

    return (step_flags_within(step) &
            (STEP_READS_LABELS | STEP_READS_PATH | STEP_SIDE_EFFECT | STEP_WRITES)) == 0 &&
           !traversal_has_step(&alone, "loops") && !traversal_has_step(&alone, "sack") &&
           (step_is(step, "otherV") || !traversal_has_step(&alone, "otherV"));
}

/*
 * Whether the loop is a breadth-first search: one hop a round, with tests that look only at where
 * they are. Its first result then comes by the first way to reach each vertex on it.
 */
static bool
is_search(const Step *step, List *body)
{
    const Step *test = list_length(step->modulators) == 1 ? linitial(step->modulators) : NULL;
    int hops = 0;
    bool at_vertex = false;
    ListCell *cell;

    if (test == NULL || test->count == 0 || step_is(test, "times") || !is_memoryless(test))
        return false;
    foreach (cell, body)
    {
        const Step *inner = lfirst(cell);

        if (step_is(inner, "simplePath") && inner->modulators == NIL)
            continue;
        if (!is_memoryless(inner))
            return false;
        if (step_is_hop(inner))
            at_vertex = step_is_vertex_hop(inner);
        else if (step_is(inner, "inV") || step_is(inner, "outV") || step_is(inner, "otherV"))
            at_vertex = true;
        else if ((step_flags(inner) & STEP_FILTER) == 0)
            return false;
        hops += step_is_hop(inner);
    }
    return hops == 1 && at_vertex;
}

static void
repeat_create(Stage *stage)
{
    STAGE_STATE(Repeat, repeat, stage);
    const Step *step = stage->step;
    const Traversal *body = step->arguments[step->count - 1].opaque;
    const Step *times = step_modulator(step, "times");
    int flags = traversal_flags(body);
    bool has_paths = (step->history & HISTORY_PATH) != 0;
    Run *run = stage->run;

    repeat->stage = stage;
    repeat->body = pipeline_create(run, stage, body->steps, round_end, repeat);
    repeat->until = check_create(stage, times != NULL ? times : step_modulator(step, "until"));
    repeat->emit = check_create(stage, step_modulator(step, "emit"));

    repeat->frontiers[0] = traverser_set_make(stage, !has_paths && !run->without_bulk);
    repeat->frontiers[1] =
        step->history != 0 ? repeat->frontiers[0] : traverser_set_make(stage, !run->without_bulk);
    repeat->next = &repeat->frontiers[0];
    repeat->visited = id_set_make(run->memory);
    repeat->searches = setting_optimize && has_paths && !run->writes &&
                       (flags & STEP_BARRIER) == 0 && is_search(step, body->steps);

    /* A barrier in the body sees all the traversers of a round. */
    if ((flags & STEP_BARRIER) != 0)
        repeat->together = PG_INT64_MAX;
    else if (setting_optimize && step->unordered && step->drained && step->history == 0 &&
             (step_flags_within(step) & (STEP_SIDE_EFFECT | STEP_WRITES)) == 0)
        repeat->together = STARTS_TOGETHER;
    else
        repeat->together = 1;
}

static const char *
repeat_explain(Stage *stage)
{
    return ((const Repeat *) stage->state)->searches
               ? "visits each vertex once for the first result"
               : NULL;
}

static void
loops_create(Stage *stage)
{
    const Step *step = stage->step;
    const Stage *outer = stage->pipeline->parent;

    for (; outer != NULL && stage->state == NULL; outer = outer->pipeline->parent)
        if (stage_is(outer, "repeat") &&
            (step->count == 0 || (outer->step->count == 2 &&
                                  value_same(outer->step->arguments[0], step->arguments[0]))))
            stage->state = outer->state;
    if (stage->state == NULL && step->count > 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "Loop name not defined: %s",
             value_to_cstring(step->arguments[0], NULL));
}

static Value
loops_map(Stage *stage, Value value)
{
    const Repeat *repeat = stage->state;

    return value_whole(repeat == NULL ? 0 : repeat->loops);
}

const StepDef repeat_steps[] = {
    {"loops", "s?", STEP_NO_ALLOC, NULL, loops_create, .map = loops_map},
    {"repeat", "s?t", STEP_BRANCHES, "emit times until", repeat_create, repeat_push,
     .finish = repeat_finish, .reset = repeat_reset, .explain = repeat_explain},
    {0},
};
