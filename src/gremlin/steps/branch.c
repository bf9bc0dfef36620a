/* branch.c: steps that send a traverser down child traversals, whose results go on. */
#include "graticule.h"

#include "gremlin/exec/pipeline.h"
#include "gremlin/exec/traverser_set.h"
#include "gremlin/steps/steps.h"

typedef struct Branch
{
    Pipeline *pipeline;
    Value pick;  /* a Pick token, or else null */
    Child *test; /* of the choice, when there is no pick */
    bool waits;  /* its input waits until the branches before it have finished */
    TraverserSet waiting;
    bool fed;
    bool satisfied;
} Branch;

typedef struct Branching
{
    Stage *stage;
    int count;
    Branch *branches;
    Child *chooser;
    bool satisfied; /* the next stage wants no more */
} Branching;

static bool
forward(Stage *sink, Traverser *traverser)
{
    Branching *branching = sink->state;

    if (!branching->satisfied && !value_is_syntax(traverser->value, SYNTAX_SEED))
        branching->satisfied = !stage_pass(branching->stage, traverser);
    return !branching->satisfied;
}

static Branching *
branching_create(Stage *stage, int most)
{
    STAGE_STATE(Branching, branching, stage);

    branching->stage = stage;
    branching->branches = palloc0(most * sizeof(Branch));
    return branching;
}

static Branch *
add_branch(Branching *branching, Value pick, List *steps)
{
    Branch *branch = &branching->branches[branching->count++];

    branch->pick = pick;
    branch->pipeline =
        pipeline_create(branching->stage->run, branching->stage, steps, forward, branching);
    return branch;
}

static List *
steps_of(Value traversal)
{
    return ((const Traversal *) traversal.opaque)->steps;
}

static bool
is_silent_until_finished(const Pipeline *pipeline)
{
    for (const Stage *stage = pipeline->first; stage != NULL; stage = stage->next)
    {
        int flags = stage->step == NULL ? 0 : step_flags_within(stage->step);

        if ((flags & (STEP_SIDE_EFFECT | STEP_WRITES)) != 0)
            return false;
        if (stage->step != NULL && (step_flags(stage->step) & STEP_REDUCES) != 0)
            return true;
    }
    return false;
}

/* If any branch has a barrier, the results come branch by branch, not traverser by traverser. */
static void
arrange_branches(Branching *branching)
{
    Stage *stage = branching->stage;
    bool has_barrier = false;

    for (int i = 0; i < branching->count; i++)
        for (const Stage *inner = branching->branches[i].pipeline->first; inner;
             inner = inner->next)
            has_barrier |=
                inner->step != NULL && (step_flags_within(inner->step) & STEP_BARRIER) != 0;
    for (int i = 1; has_barrier && i < branching->count; i++)
    {
        Branch *branch = &branching->branches[i];

        branch->waits = !stage->step->starts && !is_silent_until_finished(branch->pipeline);
        branch->waiting = traverser_set_make(stage, false);
    }
}

static void
feed(Branch *branch, Traverser *traverser)
{
    branch->fed = true;
    if (branch->waits)
        traverser_set_add(&branch->waiting, traverser);
    else if (!branch->satisfied)
        branch->satisfied = !pipeline_push(branch->pipeline, traverser);
}

static void
finish_branch(const Branching *branching, Branch *branch)
{
    if (branch->fed && !branching->satisfied)
    {
        traverser_set_push_all(&branch->waiting, branch->pipeline->first);
        pipeline_finish(branch->pipeline);
    }
    if (branch->waits)
        traverser_set_clear(&branch->waiting);
    branch->fed = branch->satisfied = false;
}

static void
branching_finish(Stage *stage)
{
    Branching *branching = stage->state;

    check_stack_depth();
    for (int i = 0; i < branching->count; i++)
        finish_branch(branching, &branching->branches[i]);
    branching->satisfied = false;
}

static void
branching_reset(Stage *stage)
{
    Branching *branching = stage->state;

    for (Branch *branch = branching->branches; branch < branching->branches + branching->count;
         branch++)
    {
        pipeline_reset(branch->pipeline);
        if (branch->waits)
            traverser_set_clear(&branch->waiting);
        branch->fed = branch->satisfied = false;
    }
    branching->satisfied = false;
}

static void
union_create(Stage *stage)
{
    Branching *branching = branching_create(stage, stage->step->count);

    for (int i = 0; i < stage->step->count; i++)
        add_branch(branching, value_null(), steps_of(stage_argument(stage, i)));
    arrange_branches(branching);
}

static bool
union_push(Stage *stage, Traverser *traverser)
{
    Branching *branching = stage->state;

    for (int i = 0; i < branching->count && !branching->satisfied; i++)
    {
        feed(&branching->branches[i], traverser);
        if (stage->step->starts)
            finish_branch(branching, &branching->branches[i]);
    }
    return !branching->satisfied;
}

static bool
is_pick(Value value)
{
    return value.type == VALUE_TOKEN && value.token >= TOKEN_PICK_ANY &&
           value.token <= TOKEN_PICK_UNPRODUCTIVE;
}

static void
add_option(Branching *branching, const Step *option)
{
    Stage *stage = branching->stage;
    Value pick = option->count == 1 ? value_token(TOKEN_PICK_ANY) : option->arguments[0];
    Value traversal = option->arguments[option->count - 1];

    if (!value_is_traversal(traversal))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the option() of %s() needs a traversal",
             stage->step->def->name);
    if (stage_is(stage, "choose") && value_is_traversal(pick))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "Traversal is not allowed as a Pick token for choose().option()");
    if (stage_is(stage, "choose") && value_is_token(pick, TOKEN_PICK_ANY))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "Choose step can not have an any-option as only one option per traverser is allowed");

    Branch *branch =
        add_branch(branching, is_pick(pick) ? pick : value_null(), steps_of(traversal));
    if (!is_pick(pick))
        branch->test =
            child_create(stage, pick.type == VALUE_OPAQUE
                                    ? pick
                                    : value_opaque(SYNTAX_PREDICATE, predicate_equal(pick)));
}

static bool
if_push(Stage *stage, Traverser *traverser)
{
    Branching *branching = stage->state;

    feed(&branching->branches[child_test(branching->chooser, traverser) ? 0 : 1], traverser);
    return !branching->satisfied;
}

static void
choose_create(Stage *stage)
{
    const Step *step = stage->step;
    List *options = step_modulators(step, "option");
    Branching *branching = branching_create(stage, list_length(options) + 2);
    Value chooser = step->arguments[0];
    ListCell *cell;

    branching->chooser = chooser.type == VALUE_TOKEN ? child_from_token(stage, chooser.token)
                                                     : child_create(stage, chooser);
    if (step->count > 1 && options != NIL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "choose() takes either its branches as arguments or option(), not both");
    if (step->count > 1)
    {
        add_branch(branching, value_null(), steps_of(step->arguments[1]));
        add_branch(branching, value_null(), step->count > 2 ? steps_of(step->arguments[2]) : NIL);
        stage->push = if_push;
    }
    else
    {
        foreach (cell, options)
            add_option(branching, lfirst(cell));

        /* choose() takes the first branch that fits, so these let the rest through. */
        if (stage_is(stage, "choose"))
        {
            add_branch(branching, value_token(TOKEN_PICK_UNPRODUCTIVE), NIL);
            add_branch(branching, value_token(TOKEN_PICK_NONE), NIL);
        }
    }
    arrange_branches(branching);
}

/* Returns whether any branch fits the choice. */
static bool
feed_fitting(Branching *branching, Traverser *traverser, Value choice, bool only_first)
{
    Traverser start = traverser_start(choice);
    bool found = false;

    for (int i = 0; i < branching->count && !(found && only_first); i++)
    {
        Branch *branch = &branching->branches[i];

        if (is_pick(choice) ? value_is_token(branch->pick, choice.token)
                            : branch->test != NULL && child_test(branch->test, &start))
        {
            feed(branch, traverser);
            found = true;
        }
    }
    return found;
}

static bool
switch_push(Stage *stage, Traverser *traverser)
{
    Branching *branching = stage->state;
    bool only_first = stage_is(stage, "choose");
    Value choice;

    if (!child_first(branching->chooser, traverser, &choice))
        choice = value_token(TOKEN_PICK_UNPRODUCTIVE);
    if (!feed_fitting(branching, traverser, choice, only_first))
        feed_fitting(branching, traverser, value_token(TOKEN_PICK_NONE), only_first);
    if (!value_is_token(choice, TOKEN_PICK_ANY))
        feed_fitting(branching, traverser, value_token(TOKEN_PICK_ANY), only_first);
    return !branching->satisfied;
}

typedef struct Local
{
    Stage *stage;
    Child *child;
    bool repeatable; /* it does the same each time */
    int64 factor;
    bool productive;
} Local;

static void
local_create(Stage *stage)
{
    STAGE_STATE(Local, local, stage);

    local->stage = stage;
    local->child = child_create(stage, stage_argument(stage, 0));
    local->repeatable = (step_flags_within(stage->step) & (STEP_SIDE_EFFECT | STEP_WRITES)) == 0;
    local->factor = 1;
}

static bool
pass_result(void *context, Traverser *result)
{
    Local *local = context;
    Traverser scaled = traverser_twin(result);

    local->productive = true;
    scaled.bulk = bulk_multiply(result->bulk, local->factor);
    return stage_pass(local->stage, local->factor == 1 ? result : &scaled);
}

static bool
local_push(Stage *stage, Traverser *traverser)
{
    Local *local = stage->state;

    local->factor = local->repeatable ? traverser->bulk : 1;
    for (int64 left = traverser->bulk; left > 0; left -= local->factor)
    {
        query_tick();
        if (!child_each(local->child, traverser, pass_result, local))
            return false;
    }
    return true;
}

static bool
optional_push(Stage *stage, Traverser *traverser)
{
    Local *local = stage->state;
    Traverser start = traverser_twin(traverser);

    local->productive = false;
    return child_each_in_bulk(local->child, &start, pass_result, local) &&
           (local->productive || stage_pass(stage, traverser));
}

const StepDef branch_steps[] = {
    {"branch", "t", STEP_BRANCHES, "option", choose_create, switch_push, .finish = branching_finish,
     .reset = branching_reset},
    {"choose", "T|C|ptt?|tt?t?", STEP_BRANCHES, "option", choose_create, switch_push,
     .finish = branching_finish, .reset = branching_reset},
    {"local", "t", STEP_BRANCHES, NULL, local_create, local_push},
    {"optional", "t", STEP_BRANCHES, NULL, local_create, optional_push},
    {"union", "t*", STEP_START | STEP_BRANCHES, NULL, union_create, union_push,
     .finish = branching_finish, .reset = branching_reset},
    {0},
};
