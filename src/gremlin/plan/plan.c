/* plan.c: takes each statement through the planner's passes, and notes what later steps need. */
#include "graticule.h"

#include "base/settings.h"
#include "gremlin/exec/stage.h"
#include "gremlin/plan/plan.h"
#include "gremlin/plan/strategy.h"
#include "gremlin/steps/accessors.h"

/* What is asked of a step's output. */
typedef struct Demand
{
    int history;
    bool unordered;
    bool drained;
} Demand;

static bool
note_unbound(Step *step)
{
    ListCell *cell;

    step->unbound = false;
    for (int i = 0; i < step->count; i++)
        step->unbound |= value_holds_syntax(step->arguments[i], SYNTAX_UNBOUND);
    foreach (cell, step->modulators)
        step->unbound |= note_unbound(lfirst(cell));
    return step->unbound;
}

static int
history_of_flags(int flags)
{
    return ((flags & STEP_READS_LABELS) != 0 ? HISTORY_LABELS : 0) |
           ((flags & STEP_READS_PATH) != 0 ? HISTORY_PATH : 0);
}

/* Whether otherV() may come before any hop of the traversal's own. */
static bool
looks_back(const Traversal *traversal)
{
    ListCell *cell;

    foreach (cell, traversal->steps)
    {
        if (step_is_hop(lfirst(cell)))
            return false;
        if (traversal_has_step(&(Traversal){list_make1(lfirst(cell))}, "otherV"))
            return true;
    }
    return false;
}

static int annotate(Traversal *traversal, Demand demand);

/* Returns the history that the children need of the step's input. */
static int
annotate_children(Step *step)
{
    List *children = step_children(step);
    bool branches = (step_flags(step) & STEP_BRANCHES) != 0;
    int needed = 0;
    ListCell *cell;

    /* What goes round a loop meets all of the loop's steps again. */
    if (step_is(step, "repeat") || step_is(step, "solve"))
        step->history |= history_of_flags(step_flags_within(step));
    foreach (cell, children)
        if (step_is(step, "repeat") && looks_back(lfirst(cell)))
            step->history |= HISTORY_PREVIOUS;
    foreach (cell, children)
    {
        Traversal *child = lfirst(cell);
        bool passes_on = step_is(step, "union") || step_is(step, "local");
        bool tested = (step_flags(step) & STEP_FILTER) != 0 && step->modulators == NIL;

        needed |= annotate(child, (Demand){branches ? step->history : 0,
                                           tested || (passes_on && step->unordered),
                                           passes_on && step->drained});
    }
    return needed;
}

static Demand
demand_before(const Step *step, Demand after, int children_need)
{
    int flags = step_flags(step);
    Demand before = after;

    if ((flags & STEP_REDUCES) != 0)
        before.history = 0;
    else if (step_is_hop(step))
        before.history &= ~HISTORY_PREVIOUS;
    before.history |=
        children_need | history_of_flags(flags) | (step_is(step, "otherV") ? HISTORY_PREVIOUS : 0);

    bool is_dedup = step_is(step, "dedup") && !step->local;
    int within = step_flags_within(step);
    if ((flags & STEP_ANY_ORDER) != 0)
        before.unordered = true;
    else if (is_dedup)
        before.unordered &= step->count == 0 && step->modulators == NIL && after.history == 0;
    else
        before.unordered &= (((flags & STEP_BRANCHES) != 0 ? within : flags) & STEP_BARRIER) == 0;
    before.unordered &= (within & (STEP_SIDE_EFFECT | STEP_WRITES)) == 0;

    if ((flags & STEP_BARRIER) != 0 && !is_dedup && !step_is(step, "skip"))
        before.drained = !step_is(step, "limit") && !step_is(step, "range");
    return before;
}

/* Works from the last step back, and returns the history that the first needs. */
static int
annotate(Traversal *traversal, Demand demand)
{
    for (int i = list_length(traversal->steps) - 1; i >= 0; i--)
    {
        Step *step = list_nth(traversal->steps, i);

        query_tick();
        note_unbound(step);
        step->history = demand.history;
        step->unordered = demand.unordered;
        step->drained = demand.drained;
        demand = demand_before(step, demand, annotate_children(step));

        /* A branch's input may have to wait in it. */
        if ((step_flags(step) & STEP_BRANCHES) != 0)
            step->history |= demand.history;
    }
    return demand.history;
}

void
statement_annotate(Statement *statement)
{
    ListCell *cell;

    foreach (cell, statement->configuration)
        note_unbound(lfirst(cell));
    annotate(statement->traversal, (Demand){.drained = true});
}

static void
append_terminal_steps(Statement *statement)
{
    const Step *terminal = statement->terminal;
    Step *step;

    if (step_is(terminal, "next") || step_is(terminal, "tryNext") || step_is(terminal, "hasNext"))
        step = step_make("limit", 1, terminal->count > 0 ? terminal->arguments[0] : value_int(1));
    else if (step_is(terminal, "iterate"))
        step = step_make("discard", 0);
    else if (step_is(terminal, "toSet"))
        step = step_make("dedup", 0);
    else
        return;
    statement->traversal->steps = lappend(statement->traversal->steps, step);
}

static void
apply_strategies(Statement *statement)
{
    ListCell *cell;

    for (const StrategyDef *def = strategy_definitions; def->name != NULL; def++)
        foreach (cell, statement->strategies)
        {
            const Strategy *strategy = lfirst(cell);

            if (strategy->def == def && def->apply != NULL)
                def->apply(statement, strategy->options);
        }
}

/* Returns whether the statement writes. */
static bool
statement_plan(Statement *statement)
{
    ListCell *cell;

    foreach (cell, statement->strategies)
    {
        const ValueMap *options = ((const Strategy *) lfirst(cell))->options;

        for (int i = 0; i < map_count(options); i++)
            if (value_is_traversal(options->values[i]))
                traversal_walk(options->values[i].opaque, traversal_normalize, statement);
    }
    traversal_walk(statement->traversal, traversal_normalize, statement);
    apply_strategies(statement);
    traversal_walk(statement->traversal, traversal_normalize, statement);
    append_terminal_steps(statement);
    statement->profiles = traversal_has_step(statement->traversal, "profile");
    statement_annotate(statement);
    if (setting_optimize)
        statement_optimize(statement);
    return (traversal_flags(statement->traversal) & STEP_WRITES) != 0;
}

static void
note_file_writes(Traversal *traversal, void *found)
{
    ListCell *cell;

    foreach (cell, traversal->steps)
        *(bool *) found |= step_modulator(lfirst(cell), "write") != NULL;
}

static bool
writes_file(const Statement *statement)
{
    bool found = false;

    traversal_walk(statement->traversal, note_file_writes, &found);
    return found;
}

void
script_plan(Script *script)
{
    ListCell *cell;

    foreach (cell, list_concat_copy(script->statements, script->nested))
    {
        script->writes |= statement_plan(lfirst(cell));
        script->writes_file |= writes_file(lfirst(cell));
    }
}
