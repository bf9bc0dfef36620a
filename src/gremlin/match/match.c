/*
 * match.c: solves the patterns of match().
 *
 * Those that are plain hops and tests go to the engine, as one join. Each of its matches then goes
 * through the other patterns, in an order that fits the labels bound so far.
 */
#include "graticule.h"

#include "base/settings.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/match/match.h"
#include "gremlin/match/match_join.h"
#include "gremlin/steps/steps.h"

/*
 * The planner has turned match() into solve(variables, first, pattern...), where variables are the
 * keys of the result, or null to pass the traverser on as it is; first is a list of the labels that
 * the traverser may start at. Each pattern starts with needs(end, label...): the label that it
 * binds or null, and those that must be bound before it runs.
 */
#define FIRST_PATTERN 2

/* Which labels a traverser has is kept in one word. */
#define MAX_JOINED_NAMES 64

typedef struct Pattern
{
    Child *child;
    const Symbol *end; /* may be NULL */
    int need_count;
    const Symbol **needs;
    bool running;
} Pattern;

/* How the patterns are solved for the traversers that have certain labels already. */
typedef struct Solver
{
    uint64 given;      /* by the match's names */
    MatchJoin *join;   /* NULL if it takes no pattern */
    Bitmapset *joined; /* the patterns that it takes */
} Solver;

typedef struct Match
{
    Stage *stage;
    int count;
    Pattern *patterns;
    const ValueList *starts;
    Labeller *start_labeller;

    ValueList *names; /* the labels that patterns need or bind */
    const Symbol **symbols;
    const Symbol **variables; /* of the result */
    bool may_join;
    List *solvers;
    Solver *for_all; /* where it stands for the V() before it */
} Match;

static Labeller *
labeller_of(Run *run, const Value *name)
{
    return labeller_create(run, list_make1(unconstify(Value *, name)));
}

static void
note_pop(Traversal *traversal, void *found)
{
    ListCell *cell;

    foreach (cell, traversal->steps)
    {
        const Step *step = lfirst(cell);

        *(bool *) found |=
            step_is(step, "select") && step->count > 1 && step->arguments[0].type != VALUE_STRING;
    }
}

/* A join leaves no path, labels each element once, merges equal matches, and reads ahead. */
static bool
may_join(const Match *match)
{
    const Run *run = match->stage->run;
    bool has_pop = false;

    if (!setting_optimize || !view_is_plain(run) || run->writes || run->has_sacks ||
        run->without_bulk || run->statement->profiles || match->names->count > MAX_JOINED_NAMES ||
        (match->stage->step->history & ~HISTORY_LABELS) != 0)
        return false;
    traversal_walk(run->statement->traversal, note_pop, &has_pop);
    return !has_pop;
}

static const Symbol **
symbols_of(Run *run, const ValueList *names)
{
    const Symbol **symbols = palloc(names->count * sizeof(Symbol *));

    for (int i = 0; i < names->count; i++)
        symbols[i] = run_name(run, names->items[i]);
    return symbols;
}

static void
solve_create(Stage *stage)
{
    STAGE_STATE(Match, match, stage);
    Run *run = stage->run;
    ValueSet *names = set_create(0);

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
        for (int j = 0; j < needs->count; j++)
            if (!value_is_null(needs->arguments[j]))
                set_add(names, needs->arguments[j]);
    }
    match->names = &names->members;
    match->symbols = symbols_of(run, match->names);
    if (!value_is_null(stage_argument(stage, 0)))
        match->variables = symbols_of(run, stage_argument(stage, 0).list);
    match->may_join = may_join(match);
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
emit_bindings(const Match *match, Traverser *traverser)
{
    Stage *stage = match->stage;
    Value variables = stage_argument(stage, 0);

    if (value_is_null(variables))
        return stage_pass(stage, traverser);

    ValueMap *bindings = map_create(variables.list->count);
    for (int i = 0; i < variables.list->count; i++)
    {
        Value variable = variables.list->items[i];
        const Traverser *bound = traverser_find_label(traverser, match->variables[i]);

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
        return emit_bindings(match, traverser);
    pattern->running = true;

    bool more = child_each_in_bulk(pattern->child, &start, solve_rest, match);
    pattern->running = false;
    return more;
}

/* The Symbols of the labels that are read of each match. */
static List *
wanted_labels(const Match *match, const Conjunction *conjunction, bool is_solved)
{
    const Stage *next = match->stage->next;
    bool selects = is_solved && stage_is(next, "select") && next->step->history == 0;
    List *wanted = NIL;
    ListCell *cell;

    if (is_solved && stage_only_counts(next))
        return NIL;
    for (int i = 0; selects && i < next->step->count; i++)
        selects = next->step->arguments[i].type == VALUE_STRING;
    for (int i = 0; selects && i < next->step->count; i++)
        wanted = lappend(wanted, run_name(match->stage->run, next->step->arguments[i]));
    foreach (cell, conjunction->labels)
        if (!selects)
            wanted = lappend(wanted, unconstify(Symbol *, ((MatchLabel *) lfirst(cell))->name));
    return wanted;
}

/* Takes every pattern that it can, since one may bind what another needs. */
static Bitmapset *
add_patterns(const Match *match, Conjunction *conjunction)
{
    Bitmapset *joined = NULL;

    for (int before = -1; before != bms_num_members(joined);)
    {
        before = bms_num_members(joined);
        for (int i = 0; i < match->count; i++)
            if (!bms_is_member(i, joined) &&
                conjunction_add_pattern(conjunction,
                                        stage_argument(match->stage, FIRST_PATTERN + i).opaque))
                joined = bms_add_member(joined, i);
    }
    return joined;
}

static Conjunction *
begin_conjunction(const Match *match)
{
    Conjunction *conjunction = palloc(sizeof(Conjunction));

    *conjunction = (Conjunction){match->stage->run, match->names};
    return conjunction;
}

static Solver *
make_solver(const Match *match, const Conjunction *conjunction, Bitmapset *joined)
{
    Solver *solver = palloc0(sizeof(Solver));

    if (conjunction->hops == NIL)
        return solver;
    solver->joined = joined;
    solver->join = match_join_create(
        match->stage, conjunction,
        wanted_labels(match, conjunction, bms_num_members(joined) == match->count));
    return solver;
}

static const Solver *
find_solver(Match *match, uint64 given)
{
    ListCell *cell;

    foreach (cell, match->solvers)
        if (((const Solver *) lfirst(cell))->given == given)
            return lfirst(cell);

    MemoryContext caller = MemoryContextSwitchTo(match->stage->run->memory);
    Conjunction *conjunction = begin_conjunction(match);

    for (int i = 0; i < match->names->count; i++)
        if (given >> i & 1)
            conjunction_add_start(conjunction, match->symbols[i], true);

    Solver *solver = make_solver(match, conjunction, add_patterns(match, conjunction));

    solver->given = given;
    match->solvers = lappend(match->solvers, solver);
    MemoryContextSwitchTo(caller);
    return solver;
}

static bool
run_solver(Match *match, const Solver *solver, Traverser *start)
{
    if (solver->join == NULL)
        return solve_rest(match, start);
    for (int i = 0; i < match->count; i++)
        match->patterns[i].running = bms_is_member(i, solver->joined);

    bool more = match_join_run(solver->join, start, solve_rest, match);

    for (int i = 0; i < match->count; i++)
        match->patterns[i].running = false;
    return more;
}

static bool
solve_from(Match *match, Traverser *start)
{
    uint64 given = 0;

    if (!match->may_join || !view_is_plain(match->stage->run))
        return solve_rest(match, start);
    for (int i = 0; i < match->names->count; i++)
    {
        const Traverser *labelled = traverser_find_label(start, match->symbols[i]);

        if (labelled != NULL && labelled->value.type != VALUE_VERTEX)
            return solve_rest(match, start);
        given |= (uint64) (labelled != NULL) << i;
    }
    return run_solver(match, find_solver(match, given), start);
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
    return solve_from(match, &start);
}

/* The start that the vertices of a scan are given, or NULL if they have some other label too. */
static const Value *
start_after_scan(const Match *match, const Stage *scan)
{
    const ValueList *starts = match->starts;
    const Value *start = NULL;
    ListCell *cell;

    for (const Stage *stage = scan; stage != match->stage; stage = stage->next)
        foreach (cell, stage->step != NULL ? stage->step->labels : NIL)
        {
            if (start != NULL)
                return NULL;
            for (int i = 0; i < starts->count; i++)
                if (value_same(starts->items[i], *(const Value *) lfirst(cell)))
                    start = &starts->items[i];
            if (start == NULL)
                return NULL;
        }
    return start != NULL || starts->count == 0 ? start : &starts->items[0];
}

static Solver *
make_solver_for_all(const Match *match, const Stage *scan, const Value *start)
{
    Conjunction *conjunction = begin_conjunction(match);
    Variable vertex = conjunction_add_start(conjunction, run_name(scan->run, *start), false);

    for (const Stage *stage = scan->next; stage != match->stage; stage = stage->next)
        if (stage->step != NULL)
            conjunction_add_test(conjunction, vertex,
                                 stage->step->written ? stage->step->written : stage->step);

    /* Every hop leads on from the start, so if there is any, the join finds the start too. */
    return make_solver(match, conjunction, add_patterns(match, conjunction));
}

Stage *
match_after_scan(const Stage *scan)
{
    Stage *stage = scan->next;

    while (stage_condition(stage) != NULL || stage_is_labelling(stage))
        stage = stage->next;

    Match *match = stage_is(stage, "solve") ? stage->state : NULL;
    const Value *start = match != NULL && match->may_join ? start_after_scan(match, scan) : NULL;

    if (start == NULL || !scan->step->starts || !step_is(scan->step, "V"))
        return NULL;
    if (match->for_all == NULL)
    {
        MemoryContext caller = MemoryContextSwitchTo(scan->run->memory);

        match->for_all = make_solver_for_all(match, scan, start);
        MemoryContextSwitchTo(caller);
    }
    return match->for_all->join != NULL ? stage : NULL;
}

bool
match_all_vertices(Stage *stage, Traverser *traverser)
{
    Match *match = stage->state;

    return run_solver(match, match->for_all, traverser);
}

/*
 * The join's plan stands for the children that it takes. Before any traverser has come, it is that
 * for one with only the first label.
 */
static List *
solve_explain(Stage *stage)
{
    Match *match = stage->state;
    const Solver *solver = match->for_all;
    uint64 given = 0;

    if (!match->may_join)
        return NIL;
    for (int i = 0; i < match->names->count && match->starts->count > 0; i++)
        given |= (uint64) value_same(match->names->items[i], match->starts->items[0]) << i;
    if (solver == NULL || solver->join == NULL)
        solver = match->solvers != NIL ? linitial(match->solvers) : find_solver(match, given);
    if (solver->join == NULL)
        return NIL;
    for (int i = list_length(stage->children) - 1; i >= 0; i--)
        if (bms_is_member(i, solver->joined))
            stage->children = list_delete_nth_cell(stage->children, i);
    return match_join_explain(solver->join);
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
    {"solve", "vvt*", PATTERN_FLAGS | STEP_BRANCHES, NULL, solve_create, solve_push,
     .explain_plan = solve_explain},
    {0},
};
