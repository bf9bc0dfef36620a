/* match.c: solves the patterns of match(), in an order that fits the labels bound so far. */
#include "graticule.h"

#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/steps.h"

/*
 * The planner has turned match() into solve(variables, first, pattern...), where variables are the
 * keys of the result, or null to pass the traverser on as it is; first is a list of the labels that
 * the traverser may start at. Each pattern starts with needs(end, label...): the label that it
 * binds or null, and those that must be bound before it runs.
 */
#define FIRST_PATTERN 2

typedef struct Pattern
{
    Child *child;
    const Symbol *end; /* may be NULL */
    int need_count;
    const Symbol **needs;
    bool running;
} Pattern;

typedef struct Match
{
    Stage *stage;
    int count;
    Pattern *patterns;
    const ValueList *starts;
    Labeller *start_labeller;
} Match;

static Labeller *
labeller_of(Run *run, const Value *name)
{
    return labeller_create(run, list_make1(unconstify(Value *, name)));
}

static void
solve_create(Stage *stage)
{
    STAGE_STATE(Match, match, stage);
    Run *run = stage->run;

    match->stage = stage;
    match->starts = stage_argument(stage, 1).list;
    if (match->starts->count > 0)
        match->start_labeller = labeller_of(run, &match->starts->items[0]);
    match->count = stage->step->count - FIRST_PATTERN;
    match->patterns = palloc0(match->count * sizeof(Pattern));
    for (int i = 0; i < match->count; i++)
    {
        Value traversal = stage_argument(stage, FIRST_PATTERN + i);
        const Step *needs = linitial(((const Traversal *) traversal.opaque)->steps);
        Pattern *pattern = &match->patterns[i];

        pattern->child = child_create(stage, traversal);
        if (!value_is_null(needs->arguments[0]))
            pattern->end = run_name(run, needs->arguments[0]);
        pattern->needs = palloc(needs->count * sizeof(Symbol *));
        for (int j = 1; j < needs->count; j++)
            pattern->needs[pattern->need_count++] = run_name(run, needs->arguments[j]);
    }
}

static bool
is_ready(const Pattern *pattern, const Traverser *traverser)
{
    for (int i = 0; i < pattern->need_count; i++)
        if (traverser_find_label(traverser, pattern->needs[i]) == NULL)
            return false;
    return true;
}

/* Patterns that bind nothing new go first, since they can only drop traversers. */
static Pattern *
next_pattern(Match *match, const Traverser *traverser)
{
    Pattern *best = NULL;
    bool any_left = false;

    for (Pattern *pattern = match->patterns; pattern < match->patterns + match->count; pattern++)
    {
        any_left |= !pattern->running;
        if (pattern->running || !is_ready(pattern, traverser))
            continue;
        if (pattern->end == NULL || traverser_find_label(traverser, pattern->end) != NULL)
            return pattern;
        if (best == NULL)
            best = pattern;
    }
    if (best == NULL && any_left)
        fail(ERRCODE_DATA_EXCEPTION, "The provided match pattern is unsolvable");
    return best;
}

static bool
emit_bindings(Stage *stage, Traverser *traverser)
{
    Value variables = stage_argument(stage, 0);

    if (value_is_null(variables))
        return stage_pass(stage, traverser);

    ValueMap *bindings = map_create(variables.list->count);
    for (int i = 0; i < variables.list->count; i++)
    {
        Value variable = variables.list->items[i];
        const Traverser *bound = traverser_find_label(traverser, run_name(stage->run, variable));

        if (bound != NULL)
            map_put(bindings, variable, bound->value);
    }
    return stage_emit(stage, traverser, value_map(bindings));
}

static bool
solve_rest(void *context, Traverser *traverser)
{
    Match *match = context;
    Pattern *pattern = next_pattern(match, traverser);
    Traverser start = traverser_twin(traverser);

    check_stack_depth();
    if (pattern == NULL)
        return emit_bindings(match->stage, traverser);
    pattern->running = true;

    bool more = child_each_in_bulk(pattern->child, &start, solve_rest, match);
    pattern->running = false;
    return more;
}

static bool
solve_push(Stage *stage, Traverser *traverser)
{
    Match *match = stage->state;
    Traverser start = traverser_twin(traverser);
    bool placed = match->starts->count == 0;

    for (int i = 0; !placed && i < match->starts->count; i++)
        placed =
            traverser_find_label(traverser, run_name(stage->run, match->starts->items[i])) != NULL;
    if (!placed)
        start.labels = labeller_add(match->start_labeller, start.labels);
    return solve_rest(match, &start);
}

/* A pattern starts at the first label that it needs. */
static void
needs_create(Stage *stage)
{
    if (stage->step->count > 1)
        stage->state = run_name(stage->run, stage_argument(stage, 1));
}

static bool
needs_push(Stage *stage, Traverser *traverser)
{
    if (stage->state == NULL)
        return stage_pass(stage, traverser);
    return stage_emit(stage, traverser, traverser_find_label(traverser, stage->state)->value);
}

typedef struct Binding
{
    const Symbol *name;
    Labeller *labeller;
} Binding;

static void
bind_create(Stage *stage)
{
    STAGE_STATE(Binding, binding, stage);

    binding->name = run_name(stage->run, stage_argument(stage, 0));
    binding->labeller = labeller_of(stage->run, &stage_argument(stage, 0));
}

static bool
bind_push(Stage *stage, Traverser *traverser)
{
    Binding *binding = stage->state;
    const Traverser *bound = traverser_find_label(traverser, binding->name);
    Traverser labelled = traverser_twin(traverser);

    if (bound != NULL && !value_same(bound->value, traverser->value))
        return true;
    labelled.labels = labeller_add(binding->labeller, traverser->labels);
    return stage_pass(stage, &labelled);
}

#define PATTERN_FLAGS (STEP_INTERNAL | STEP_READS_LABELS)

const StepDef match_steps[] = {
    {"bind", "s", PATTERN_FLAGS | STEP_NO_ALLOC, NULL, bind_create, bind_push},
    {"match", "t*"},
    {"needs", "ns*", PATTERN_FLAGS | STEP_NO_ALLOC, NULL, needs_create, needs_push},
    {"solve", "vvt*", PATTERN_FLAGS | STEP_BRANCHES, NULL, solve_create, solve_push},
    {0},
};
