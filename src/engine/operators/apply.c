/* apply.c: the correlated join, inner or optional, which runs a branch for a batch or for a row. */
#include "graticule.h"

#include "engine/operators/operators.h"

typedef struct Apply
{
    Operator base;
    ApplyPlan plan;
    Operator *branch;
    InputRef origins; /* of the branch's rows */
    bool keeps_order; /* those ascend */

    /* By the variables that it binds. */
    int width;
    InputRef *inner;
    InputRef *outer;
    OutputRef *outputs;

    int position; /* in the branch's batch */
    bool *matched;
    bool *settled; /* inside an Existence: by the input's rows, for the branch to see */
} Apply;

static void
run_branch(Apply *apply, int first, int count)
{
    branch_run(apply->branch, &apply->base.input->batch, all_rows + first, count, true);
    memset(apply->matched + first, 0, count);
    apply->position = 0;
}

static void
apply_start(Operator *self)
{
    Apply *apply = (Apply *) self;

    if (!apply->plan.runs_by_row)
        run_branch(apply, 0, self->input->batch.size);
}

static bool
advance_branch(Apply *apply)
{
    const Operator *self = &apply->base;

    for (int row = self->row; apply->settled != NULL && row < self->input->batch.size; row++)
        apply->settled[row] = self->settled[(*self->origins)[row]];
    apply->position = 0;
    return operator_next(apply->branch);
}

/* position is -1 for a row without a match. */
static inline void
add_joined(Apply *apply, int row, int position)
{
    Operator *self = &apply->base;
    int number = operator_add_row(self, position < 0 ? 1 : apply->branch->batch.counts[position]);

    self->parents[number] = row;
    for (int i = 0; i < apply->width; i++)
    {
        TermId value = position < 0 ? TERM_NONE : (*apply->inner[i])[position];

        (*apply->outputs[i])[number] = value != TERM_NONE ? value : (*apply->outer[i])[row];
    }
}

/* Finishes the input's rows before end, as far as there is room. */
static inline void
finish_rows(Apply *apply, int end)
{
    Operator *self = &apply->base;

    for (; self->row < end && operator_room(self) > 0; operator_finish_row(self))
        if (apply->plan.is_optional && !apply->matched[self->row])
            add_joined(apply, self->row, -1);
}

static void
apply_expand(Operator *self)
{
    Apply *apply = (Apply *) self;
    const Batch *inner = &apply->branch->batch;
    bool by_row = apply->plan.runs_by_row;

    if (by_row && !self->resumes)
        run_branch(apply, self->row, 1);
    self->resumes = true;
    if (apply->position == inner->size && !advance_branch(apply))
        finish_rows(apply, by_row ? self->row + 1 : self->input->batch.size);
    for (; apply->position < inner->size; apply->position++)
    {
        int row = by_row ? self->row : (int) (*apply->origins)[apply->position];

        if (apply->keeps_order)
            finish_rows(apply, row);
        if (operator_room(self) == 0)
            return;
        apply->matched[row] = true;
        add_joined(apply, row, apply->position);
    }
}

static void
prepare_branch(Apply *apply, const VariableSet *binds)
{
    Engine *engine = apply->base.engine;
    const bool *outer_settled = engine->settled;
    bool by_row = apply->plan.runs_by_row;

    if (outer_settled != NULL && !by_row)
        apply->settled = palloc0(BATCH_ROWS);
    engine->settled = apply->settled;
    operator_prepare(apply->branch, variables_with(binds, by_row ? NO_VARIABLE : engine->origin));
    engine->settled = outer_settled;
    apply->origins = operator_column(apply->branch, engine->origin);
    apply->keeps_order = true;
    for (const Operator *step = apply->branch; step != NULL && !by_row; step = step->input)
        apply->keeps_order &= !step->reorders;
    apply->base.reorders = !apply->keeps_order;
}

static void
apply_prepare(Operator *self, const VariableSet *needed)
{
    Apply *apply = (Apply *) self;
    VariableSet *binds = bms_intersect(apply->plan.binds, needed);

    prepare_branch(apply, binds);

    VariableSet *reads = bms_union(branch_argument(apply->branch)->layout, binds);

    operator_prepare_join(self, needed, bms_del_member(reads, self->engine->origin), binds);
    branch_connect(apply->branch, self->input);
    apply->width = bms_num_members(binds);
    apply->inner = operator_columns(apply->branch, binds);
    apply->outer = operator_columns(self->input, binds);
    apply->outputs = operator_outputs(self, binds);
    apply->matched = palloc(BATCH_ROWS);
}

static const OperatorClass apply_class = {"Lateral", apply_prepare, operator_join_next, apply_start,
                                          apply_expand};
static const OperatorClass optional_class = {"Optional", apply_prepare, operator_join_next,
                                             apply_start, apply_expand};

Operator *
apply_create(const ApplyPlan *plan, Operator *branch)
{
    Apply *apply =
        operator_create(plan->is_optional ? &optional_class : &apply_class, sizeof(Apply));

    apply->plan = *plan;
    apply->branch = branch;
    apply->base.branches = list_make1(branch);
    return &apply->base;
}
