/* hash_join.c: joins rows with a table: inline data, or a pattern that is evaluated on its own. */
#include "graticule.h"

#include "sparql/operators/join_table.h"
#include "sparql/operators/operators.h"

typedef struct HashJoin
{
    Operator base;
    HashJoinPlan plan;
    Operator *last;        /* of the pipeline that fills the table */
    const Algebra *values; /* or else the data that does */

    JoinTable *table;
    Columns columns; /* of the table: first the shared ones */
    bool *overlaps;  /* by column */
    TermId *before;  /* the columns as the input bound them */

    Columns inherited;
    TermId *inner_row; /* holds the inherited values that the table was filled for */
    bool filled;
} HashJoin;

static bool
add_row(void *state, TermId *row, int64 count)
{
    HashJoin *join = state;
    TableRow *added = join_table_add(join->table);

    added->count = count;
    columns_read(join->columns, row, added->values);
    return true;
}

static void
add_inline_data(HashJoin *join)
{
    const List *variables = join->values->variables;
    Graph *graph = join->base.execution->graph;
    ListCell *cell;

    foreach (cell, join->values->rows)
    {
        const RdfTerm **terms = lfirst(cell);

        query_tick();
        for (int i = 0; i < list_length(variables); i++)
            join->inner_row[list_nth_int(variables, i)] =
                terms[i] == NULL ? TERM_NONE : rdf_term_id(graph, terms[i], MISSING_IS_LOCAL);
        add_row(join, join->inner_row, 1);
    }
}

static void
fill_for(HashJoin *join, const TermId *row)
{
    for (int i = 0; i < join->inherited.count; i++)
    {
        Variable variable = join->inherited.variables[i];

        join->filled &= join->inner_row[variable] == row[variable];
        join->inner_row[variable] = row[variable];
    }
    if (join->filled)
        return;
    join->filled = true;
    join_table_clear(join->table);
    if (join->values != NULL)
        add_inline_data(join);
    else
        pipeline_run(linitial(join->base.branches), join->inner_row);
}

/* Binds a table row's columns, unless they contradict the input. */
static bool
merge(const HashJoin *join, TermId *row, const TermId *values)
{
    bool overlaps = join->plan.overlap == NULL;

    for (int i = 0; i < join->columns.count; i++)
    {
        TermId before = join->before[i];

        if (before != TERM_NONE && values[i] != TERM_NONE)
        {
            if (before != values[i])
                return false;
            overlaps |= join->overlaps[i];
        }
        row[join->columns.variables[i]] = before != TERM_NONE ? before : values[i];
    }
    return overlaps;
}

static bool
hash_join_push(Operator *self, TermId *row, int64 count)
{
    HashJoin *join = (HashJoin *) self;
    const TableRow *match;
    bool more = true;

    fill_for(join, row);
    columns_read(join->columns, row, join->before);
    join_table_search(join->table, join->before);
    while (more && (match = join_table_next(join->table)) != NULL)
    {
        query_tick();
        if (merge(join, row, match->values))
            more = operator_emit(self, row, count_times(count, match->count));
    }
    columns_write(join->columns, row, join->before);
    return more;
}

static void
create_table(HashJoin *join, const VariableSet *kept)
{
    const HashJoinPlan *plan = &join->plan;
    int shared = bms_num_members(plan->shared);
    int next_shared = 0;
    int next_other = shared;
    KeyColumns must_share = 0;

    join->columns = columns_of(kept);
    join->overlaps = palloc(join->columns.count * sizeof(bool));
    foreach_variable (variable, kept)
    {
        int column = bms_is_member(variable, plan->shared) ? next_shared++ : next_other++;

        join->columns.variables[column] = variable;
        join->overlaps[column] = bms_is_member(variable, plan->overlap);
    }
    for (int column = 0; column < shared && shared <= MAX_KEY_COLUMNS; column++)
        must_share |= (KeyColumns) join->overlaps[column] << column;
    join->table = join_table_create(join->columns.count, Min(shared, MAX_KEY_COLUMNS), must_share);
}

static VariableSet *
hash_join_prepare(Operator *self)
{
    HashJoin *join = (HashJoin *) self;
    const HashJoinPlan *plan = &join->plan;
    VariableSet *kept = bms_add_members(bms_intersect(plan->columns, self->needed), plan->shared);

    create_table(join, kept);
    join->inherited = columns_of(plan->inherited);
    join->inner_row = execution_new_row(self->execution);
    join->before = palloc(join->columns.count * sizeof(TermId));
    if (join->values == NULL)
    {
        join->last->needed = kept;
        pipeline_prepare(linitial(self->branches));
    }
    return bms_add_members(bms_union(self->needed, plan->shared), plan->inherited);
}

static const OperatorClass hash_join_class = {"Hash join", hash_join_push, hash_join_prepare};
static const OperatorClass values_class = {"Values", hash_join_push, hash_join_prepare};

Operator *
hash_join_create(const HashJoinPlan *plan, Operator **last)
{
    HashJoin *join = operator_create(&hash_join_class, sizeof(HashJoin));

    join->plan = *plan;
    *last = join->last = sink_create(NULL, add_row, join);
    return &join->base;
}

Operator *
values_create(const HashJoinPlan *plan, const Algebra *values)
{
    HashJoin *join = operator_create(&values_class, sizeof(HashJoin));

    join->plan = *plan;
    join->values = values;
    return &join->base;
}
