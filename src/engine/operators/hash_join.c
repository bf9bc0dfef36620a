/* hash_join.c: joins rows with a table: inline data, or what a branch gives. */
#include "graticule.h"

#include "engine/operators/join_table.h"
#include "engine/operators/operators.h"

typedef struct HashJoin
{
    Operator base;
    HashJoinPlan plan;

    /* What fills the table. */
    Operator *branch;
    ValuesReader read;
    const void *data;
    int64 data_count;

    /* By the table's columns, of which the shared ones come first. */
    JoinTable *table;
    int width;
    int shared;
    Variable *variables;
    InputRef *inner;
    InputRef *outer;
    OutputRef *outputs;
    bool *overlaps;
    TermId *sought; /* as the current row binds them */

    /* What the branch reads of a row, and the values that the table was filled for. */
    int inherited_count;
    InputRef *inherited;
    TermId *filled_for;
    bool is_filled;

    bool needs_one_match; /* it is inside an Existence, and nothing reads what it binds */
} HashJoin;

static void
fill_from_data(HashJoin *join)
{
    Engine *engine = join->base.engine;
    TermId *row = palloc0(engine->width * sizeof(TermId));

    for (int64 number = 0; number < join->data_count; number++)
    {
        query_tick();

        int64 count = join->read(join->data, number, row);
        TableRow *added = join_table_add(join->table);

        added->count = count;
        for (int column = 0; column < join->width; column++)
            added->values[column] = row[join->variables[column]];
    }
    pfree(row);
}

static void
fill_from_branch(HashJoin *join)
{
    const Batch *batch = &join->branch->batch;

    branch_run(join->branch, &join->base.input->batch, all_rows + join->base.row, 1, true);
    while (operator_next(join->branch))
        for (int row = 0; row < batch->size; row++)
        {
            TableRow *added = join_table_add(join->table);

            added->count = batch->counts[row];
            columns_read_row(join->inner, join->width, row, added->values);
        }
}

static void
start_row(HashJoin *join)
{
    int row = join->base.row;

    for (int i = 0; i < join->inherited_count; i++)
    {
        join->is_filled &= join->filled_for[i] == (*join->inherited[i])[row];
        join->filled_for[i] = (*join->inherited[i])[row];
    }
    if (!join->is_filled)
    {
        join_table_clear(join->table);
        (join->branch != NULL ? fill_from_branch : fill_from_data)(join);
        join->is_filled = true;
    }
    columns_read_row(join->outer, join->shared, row, join->sought);
    join_table_search(join->table, join->sought);
}

static bool
agrees(const HashJoin *join, const TermId *values)
{
    bool overlaps = bms_is_empty(join->plan.overlap);

    for (int i = 0; i < join->shared; i++)
        if (join->sought[i] != TERM_NONE && values[i] != TERM_NONE)
        {
            if (join->sought[i] != values[i])
                return false;
            overlaps |= join->overlaps[i];
        }
    return overlaps;
}

static void
hash_join_expand(Operator *self)
{
    HashJoin *join = (HashJoin *) self;

    if (!self->resumes)
        start_row(join);
    self->resumes = true;
    while (operator_room(self) > 0)
    {
        const TableRow *match = join_table_next(join->table);

        if (match == NULL)
        {
            operator_finish_row(self);
            return;
        }
        if (!agrees(join, match->values))
            continue;

        int number = operator_add_row(self, match->count);

        for (int i = 0; i < join->width; i++)
            output_set(join->outputs[i], number, Max(join->sought[i], match->values[i]));

        if (join->needs_one_match)
        {
            operator_finish_row(self);
            return;
        }
    }
}

static void
create_table(HashJoin *join, const VariableSet *kept)
{
    const HashJoinPlan *plan = &join->plan;
    Operator *self = &join->base;
    int next_shared = 0;
    int next_other = join->shared = bms_num_members(plan->shared);
    int width = join->width = bms_num_members(kept);
    KeyColumns must_share = 0;

    join->variables = palloc(width * sizeof(Variable));
    join->inner = palloc(width * sizeof(InputRef));
    join->outputs = palloc(width * sizeof(OutputRef));
    join->overlaps = palloc(width * sizeof(bool));
    join->sought = palloc0(width * sizeof(TermId));
    join->outer = operator_columns(self->input, plan->shared);
    foreach_variable (variable, kept)
    {
        int column = bms_is_member(variable, plan->shared) ? next_shared++ : next_other++;

        join->variables[column] = variable;
        join->inner[column] = join->branch ? operator_column(join->branch, variable) : NULL;
        join->outputs[column] = operator_output(self, variable);
        join->overlaps[column] = bms_is_member(variable, plan->overlap);
    }
    for (int column = 0; column < join->shared && join->shared <= MAX_KEY_COLUMNS; column++)
        must_share |= (KeyColumns) join->overlaps[column] << column;
    join->table =
        join_table_create(self->engine, width, Min(join->shared, MAX_KEY_COLUMNS), must_share);
}

static void
hash_join_prepare(Operator *self, const VariableSet *needed)
{
    HashJoin *join = (HashJoin *) self;
    VariableSet *own = bms_intersect(join->plan.columns, needed);
    VariableSet *kept = bms_union(own, join->plan.shared);
    const VariableSet *inherited = NULL;

    if (join->branch != NULL)
    {
        const bool *settled = self->engine->settled;

        self->engine->settled = NULL;
        operator_prepare(join->branch, kept);
        self->engine->settled = settled;
        inherited = branch_argument(join->branch)->layout;
    }
    operator_prepare_join(self, needed, bms_union(join->plan.shared, inherited), own);
    if (join->branch != NULL)
        branch_connect(join->branch, self->input);
    create_table(join, kept);
    join->inherited_count = bms_num_members(inherited);
    join->inherited = operator_columns(self->input, inherited);
    join->filled_for = palloc0(join->inherited_count * sizeof(TermId));
    join->needs_one_match = self->settled != NULL && bms_is_empty(own);
}

static const char *
hash_join_note(const Operator *self)
{
    return join_table_has_spilled(((const HashJoin *) self)->table) ? "on disk" : NULL;
}

static const OperatorClass hash_join_class = {"Hash join", hash_join_prepare, operator_join_next,
                                              .expand = hash_join_expand, .note = hash_join_note};
static const OperatorClass values_class = {"Values", hash_join_prepare, operator_join_next,
                                           .expand = hash_join_expand, .note = hash_join_note};

Operator *
hash_join_create(const HashJoinPlan *plan, Operator *branch)
{
    HashJoin *join = operator_create(&hash_join_class, sizeof(HashJoin));

    join->plan = *plan;
    join->branch = branch;
    join->base.branches = list_make1(branch);
    return &join->base;
}

Operator *
values_create(const HashJoinPlan *plan, ValuesReader read, const void *data, int64 count)
{
    HashJoin *join = operator_create(&values_class, sizeof(HashJoin));

    join->plan = *plan;
    join->read = read;
    join->data = data;
    join->data_count = count;
    return &join->base;
}
