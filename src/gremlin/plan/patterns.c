/* patterns.c: works out which labels each pattern of a match() needs and binds. */
#include "graticule.h"

#include "gremlin/exec/stage.h"
#include "gremlin/plan/plan.h"

/* What a group of patterns has in all. */
typedef struct Variables
{
    ValueSet *all; /* in order of mention */
    ValueSet *starts;
    ValueSet *ends;
} Variables;

typedef struct Pattern
{
    List *steps;
    ValueSet *needs; /* the first is where it starts */
    ValueSet *reads; /* further labels, which it needs if other patterns bind them */
    bool reads_any;  /* a parameter names a label */
    ValueSet *binds;
    Value end;
} Pattern;

static void
add_all(ValueSet *set, const ValueSet *more)
{
    for (int i = 0; i < more->members.count; i++)
        set_add(set, more->members.items[i]);
}

static void
add_reads(Pattern *pattern, const Value *values, int count)
{
    check_stack_depth();
    for (int i = 0; i < count; i++)
        if (values[i].type == VALUE_STRING)
            set_add(pattern->reads, values[i]);
        else if (value_is_syntax(values[i], SYNTAX_CALL))
            add_reads(pattern, ((const Call *) values[i].opaque)->arguments,
                      ((const Call *) values[i].opaque)->count);
        else
            pattern->reads_any |= value_is_syntax(values[i], SYNTAX_VARIABLE);
}

static void
collect_reads(Traversal *traversal, void *context)
{
    ListCell *cell;

    foreach (cell, traversal->steps)
    {
        const Step *step = lfirst(cell);

        if (step_is(step, "where") || step_is(step, "startAt") || step_is(step, "endAt"))
            add_reads(context, step->arguments, step->count);
    }
}

static List *read_patterns(List *patterns, const Value *traversals, int count,
                           Variables *variables);
static Step *solve_step(List *patterns, Value result, ValueList *starts);

/* Each side of an or() is solved by itself. What it needs and does not bind, the whole needs. */
static void
read_alternatives(Pattern *pattern, const Step *either, Variables *variables)
{
    Step *branches = step_make("union", 0);

    branches->count = either->count;
    branches->arguments = palloc(either->count * sizeof(Value));
    for (int i = 0; i < either->count; i++)
    {
        List *side = read_patterns(NIL, &either->arguments[i], 1, variables);
        ValueSet *bound = set_create(0);
        ListCell *cell;

        foreach (cell, side)
            add_all(bound, ((const Pattern *) lfirst(cell))->binds);
        foreach (cell, side)
        {
            const Pattern *inner = lfirst(cell);

            add_all(pattern->reads, inner->reads);
            pattern->reads_any |= inner->reads_any;
            for (int j = 0; j < inner->needs->members.count; j++)
                if (set_find(bound, inner->needs->members.items[j]) < 0)
                    set_add(pattern->needs, inner->needs->members.items[j]);
        }
        add_all(pattern->binds, bound);
        branches->arguments[i] =
            traversal_make(list_make1(solve_step(side, value_null(), value_list_create(0))));
    }
    linitial(pattern->steps) = branches;
}

static void
read_start(Pattern *pattern, const Traversal *traversal, Variables *variables)
{
    Step *first = traversal->steps == NIL ? NULL : linitial(traversal->steps);

    if (step_is(first, "start") && list_length(first->labels) == 1)
    {
        Value start = *(const Value *) linitial(first->labels);

        set_add(pattern->needs, start);
        set_add(variables->starts, start);
        set_add(variables->all, start);
        pattern->steps = list_delete_first(pattern->steps);
    }
    else if (step_is(first, "or"))
        read_alternatives(pattern, first, variables);
    else if (step_is(first, "not"))
        where_normalize(first->arguments[0].opaque);
    else if (!step_is(first, "where") && !step_is(first, "filter"))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "All match()-traversals must have a single start label (i.e. variable)");
}

static Pattern *
read_pattern(const Traversal *traversal, Variables *variables)
{
    Pattern *pattern = palloc(sizeof(Pattern));
    bool has_barrier = false;
    ListCell *cell;

    *pattern =
        (Pattern){list_copy(traversal->steps), set_create(0), set_create(0), false, set_create(0)};
    read_start(pattern, traversal, variables);
    if (pattern->steps != NIL)
        pattern->end =
            step_take_only_label(llast(pattern->steps), "end step of a match()-traversal");
    traversal_walk(&(Traversal){pattern->steps}, collect_reads, pattern);

    /* A barrier would lose the labels, so it runs inside flatMap(). */
    foreach (cell, pattern->steps)
        has_barrier |= (step_flags(lfirst(cell)) & STEP_BARRIER) != 0;
    if (has_barrier)
        pattern->steps = list_make1(step_make("flatMap", 1, traversal_make(pattern->steps)));
    if (!value_is_null(pattern->end))
    {
        pattern->steps = lappend(pattern->steps, step_make("bind", 1, pattern->end));
        set_add(pattern->binds, pattern->end);
        set_add(variables->ends, pattern->end);
        set_add(variables->all, pattern->end);
    }
    return pattern;
}

/* The operands of an and() are patterns like the rest. */
static List *
read_patterns(List *patterns, const Value *traversals, int count, Variables *variables)
{
    check_stack_depth();
    for (int i = 0; i < count; i++)
    {
        const Traversal *traversal = traversals[i].opaque;
        const Step *only = list_length(traversal->steps) == 1 ? linitial(traversal->steps) : NULL;

        query_tick();
        patterns = step_is(only, "and")
                       ? read_patterns(patterns, only->arguments, only->count, variables)
                       : lappend(patterns, read_pattern(traversal, variables));
    }
    return patterns;
}

static Step *
step_with_arguments(const char *name, const ValueList *arguments)
{
    Step *step = step_make(name, 0);

    step->count = arguments->count;
    step->arguments = arguments->items;
    return step;
}

/* Adds to each pattern's needs what it reads and another binds. */
static void
complete_needs(List *patterns, const ValueSet *bound)
{
    ListCell *cell;

    foreach (cell, patterns)
    {
        Pattern *pattern = lfirst(cell);

        for (int i = 0; i < pattern->reads->members.count; i++)
        {
            Value label = pattern->reads->members.items[i];

            if (set_find(bound, label) >= 0 && set_find(pattern->binds, label) < 0)
                set_add(pattern->needs, label);
        }
    }
}

static Step *
solve_step(List *patterns, Value result, ValueList *starts)
{
    ValueList *arguments = value_list_create(2 + list_length(patterns));
    ListCell *cell;

    value_list_add(arguments, result);
    value_list_add(arguments, value_list(starts));
    foreach (cell, patterns)
    {
        const Pattern *pattern = lfirst(cell);
        ValueList *needs = value_list_create(2);

        value_list_add(needs, pattern->end);
        value_list_add_all(needs, &pattern->needs->members);
        value_list_add(arguments,
                       traversal_make(lcons(step_with_arguments("needs", needs), pattern->steps)));
    }
    return step_with_arguments("solve", arguments);
}

static bool
holds_all(const ValueSet *set, const ValueSet *members)
{
    for (int i = 0; i < members->members.count; i++)
        if (set_find(set, members->members.items[i]) < 0)
            return false;
    return true;
}

/* Adds to bound what the patterns can bind from there, and returns those that get no turn. */
static List *
solve_as_far(List *left, ValueSet *bound)
{
    ListCell *cell;

    for (int before = -1; before != list_length(left);)
    {
        before = list_length(left);
        foreach (cell, left)
        {
            const Pattern *pattern = lfirst(cell);

            query_tick();
            if (holds_all(bound, pattern->needs))
            {
                add_all(bound, pattern->binds);
                left = foreach_delete_current(left, cell);
            }
        }
    }
    return left;
}

/* Whether every pattern gets its turn, when only this label is bound at first. */
static bool
solves_from(List *patterns, Value start)
{
    ValueSet *bound = set_create(0);

    set_add(bound, start);
    return solve_as_far(list_copy(patterns), bound) == NIL;
}

/* A plan does not know its parameters, so such a pattern waits for all that need not wait for it.
 */
static void
wait_for_any_label(List *patterns, Value start)
{
    ListCell *cell;

    foreach (cell, patterns)
    {
        Pattern *pattern = lfirst(cell);

        if (!pattern->reads_any)
            continue;

        ValueSet *bound = set_create(0);

        set_add(bound, start);
        solve_as_far(list_delete_ptr(list_copy(patterns), pattern), bound);
        for (int i = 0; i < bound->members.count; i++)
            if (set_find(pattern->binds, bound->members.items[i]) < 0)
                set_add(pattern->needs, bound->members.items[i]);
    }
}

/* Moves to the front the label that an unlabelled traverser is given. */
static void
choose_start(List *patterns, ValueList *starts, const ValueSet *ends)
{
    int chosen = -1;

    for (int i = 0; chosen < 0 && i < starts->count; i++)
        if (set_find(ends, starts->items[i]) < 0)
            chosen = i;
    for (int i = 0; chosen < 0 && i < starts->count; i++)
        if (solves_from(patterns, starts->items[i]))
            chosen = i;
    if (chosen > 0)
    {
        Value start = starts->items[chosen];

        starts->items[chosen] = starts->items[0];
        starts->items[0] = start;
    }
}

Step *
match_normalize(const Step *match)
{
    Variables variables = {set_create(0), set_create(0), set_create(0)};
    List *patterns = read_patterns(NIL, match->arguments, match->count, &variables);
    ValueList *starts = value_list_create(0);

    complete_needs(patterns, variables.all);
    value_list_add_all(starts, &variables.starts->members);
    choose_start(patterns, starts, variables.ends);
    if (starts->count > 0)
        wait_for_any_label(patterns, starts->items[0]);
    return solve_step(patterns, value_list(&variables.all->members), starts);
}
