/* apply.c: the correlated join, inner or optional, which runs a branch for a batch or for a row. */
#include "graticule.h"

#include "engine/operators/operators.h"

#define NO_PARTNER (-1)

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
    int16 *partners; /* by row made: its place in the branch's batch */
    bool *settled;   /* inside an Existence: by the input's rows, for the branch to see */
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

/* Finishes the input's rows before end, as far as there is room. */
static void
finish_rows(Apply *apply, int end)
{
    Operator *self = &apply->base;

    for (; self->row < end && operator_room(self) > 0; operator_finish_row(self))
        if (apply->plan.is_optional && !apply->matched[self->row])
            apply->partners[operator_add_row(self, 1)] = NO_PARTNER;
}

/* Adds rows for the branch's, up to the first that an unmatched row of the input must precede. */
static void
add_matches(Apply *apply)
{
    Operator *self = &apply->base;
    const Batch *inner = &apply->branch->batch;
    const TermId *origins = apply->plan.runs_by_row ? NULL : *apply->origins;
    bool stops_at_gaps = apply->keeps_order && apply->plan.is_optional;
    RowNumber *parents = self->parents + self->batch.size;
    int16 *partners = apply->partners + self->batch.size;
    bool *matched = apply->matched;
    int first = apply->position;
    int most = Min(inner->size - first, operator_room(self));
    int row = self->row;
    int count = 0;

    for (; count < most; count++)
    {
        int next = origins != NULL ? (int) origins[first + count] : row;

        if (unlikely(next > row + 1) && stops_at_gaps)
            break;
        matched[parents[count] = row = next] = true;
        partners[count] = (int16) (first + count);
    }
    if (inner->counts != counts_of_one)
    {
        memcpy(self->factors + self->batch.size, inner->counts + first, count * sizeof(int64));
        self->has_factors = true;
    }
    self->batch.size += count;
    apply->position += count;
    if (apply->keeps_order)
        self->row = row;
}

/* A variable that the branch leaves unbound keeps the input's value. */
static void
fill_outputs(const Apply *apply, int first)
{
    const Operator *self = &apply->base;

    for (int i = 0; i < apply->width; i++)
        for (int number = first; number < self->batch.size; number++)
        {
            int partner = apply->partners[number];
            TermId value = partner == NO_PARTNER ? TERM_NONE : (*apply->inner[i])[partner];

            (*apply->outputs[i])[number] =
                value != TERM_NONE ? value : (*apply->outer[i])[self->parents[number]];
        }
}

static void
apply_expand(Operator *self)
{
    Apply *apply = (Apply *) self;
    const Batch *inner = &apply->branch->batch;
    bool by_row = apply->plan.runs_by_row;
    int first = self->batch.size;

    if (by_row && !self->resumes)
        run_branch(apply, self->row, 1);
    self->resumes = true;
    if (apply->position == inner->size && !advance_branch(apply))
        finish_rows(apply, by_row ? self->row + 1 : self->input->batch.size);
    while (apply->position < inner->size && operator_room(self) > 0)
    {
        if (apply->keeps_order && !by_row)
            finish_rows(apply, (int) (*apply->origins)[apply->position]);
        add_matches(apply);
    }
    fill_outputs(apply, first);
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
    apply->partners = palloc(BATCH_ROWS * sizeof(int16));
}

static const OperatorClass apply_class = {"Lateral",   apply_prepare, operator_join_next,
                                          apply_start, apply_expand,  .is_reusable = true};
static const OperatorClass optional_class = {"Optional",  apply_prepare, operator_join_next,
                                             apply_start, apply_expand,  .is_reusable = true};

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
