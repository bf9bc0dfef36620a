/* hash_join.c: joins rows with a table: inline data, or a pattern that is evaluated on its own. */
#include "graticule.h"

#include "sparql/operators/operators.h"
#include "sparql/operators/row_set.h"

#define END_OF_CHAIN (-1)

typedef struct TableRow
{
    int64 next; /* with the same key, in the order that they came */
    int64 count;
    TermId values[FLEXIBLE_ARRAY_MEMBER];
} TableRow;

typedef struct Chain
{
    int64 first;
    int64 last;
} Chain;

typedef struct HashJoin
{
    Operator base;
    HashJoinPlan plan;
    Operator *last;        /* of the pipeline that fills the table */
    const Algebra *values; /* or else the data that does */

    Columns keys;
    Columns columns; /* the rest */
    bool *overlaps;  /* by column */
    Columns inherited;
    TermId *inner_row; /* holds the inherited values that the table was filled for */
    bool filled;

    RowSet key_set;
    Chain *chains; /* by a key's number */
    int64 chain_capacity;
    char *rows;
    Size row_size;
    int64 row_count;
    int64 row_capacity;

    TermId *key;    /* scratch */
    TermId *before; /* the columns as the input bound them */
} HashJoin;

static inline TableRow *
table_row(const HashJoin *join, int64 number)
{
    return (TableRow *) (join->rows + number * join->row_size);
}

static bool
add_row(void *state, TermId *row, int64 count)
{
    HashJoin *join = state;
    int64 known_keys = join->key_set.count;
    int64 number = join->row_count++;

    columns_read(join->keys, row, join->key);

    int64 key = row_set_number(&join->key_set, join->key);

    join->rows = array_grow(join->rows, &join->row_capacity, join->row_count, join->row_size);
    join->chains = array_grow(join->chains, &join->chain_capacity, key + 1, sizeof(Chain));
    table_row(join, number)->next = END_OF_CHAIN;
    table_row(join, number)->count = count;
    columns_read(join->columns, row, table_row(join, number)->values);
    if (key == known_keys)
        join->chains[key].first = number;
    else
        table_row(join, join->chains[key].last)->next = number;
    join->chains[key].last = number;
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
    join->row_count = 0;
    row_set_clear(&join->key_set);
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
    bool more = true;

    fill_for(join, row);
    columns_read(join->keys, row, join->key);

    int64 key = row_set_find(&join->key_set, join->key);

    if (key < 0)
        return true;
    columns_read(join->columns, row, join->before);
    for (int64 number = join->chains[key].first; more && number != END_OF_CHAIN;)
    {
        const TableRow *match = table_row(join, number);

        query_tick();
        if (merge(join, row, match->values))
            more = operator_emit(self, row, count_times(count, match->count));
        number = match->next;
    }
    columns_write(join->columns, row, join->before);
    return more;
}

static VariableSet *
hash_join_prepare(Operator *self)
{
    HashJoin *join = (HashJoin *) self;
    HashJoinPlan *plan = &join->plan;
    VariableSet *kept = bms_union(plan->shared, bms_intersect(plan->columns, self->needed));

    if (bms_overlap(plan->overlap, plan->keys))
        plan->overlap = NULL;
    join->keys = columns_of(plan->keys);
    join->columns = columns_of(bms_difference(kept, plan->keys));
    join->overlaps = palloc(join->columns.count * sizeof(bool));
    for (int i = 0; i < join->columns.count; i++)
        join->overlaps[i] = bms_is_member(join->columns.variables[i], plan->overlap);
    join->inherited = columns_of(plan->inherited);
    join->inner_row = execution_new_row(self->execution);
    join->key_set = row_set_make(join->keys.count);
    join->row_size = offsetof(TableRow, values) + join->columns.count * sizeof(TermId);
    join->key = palloc(join->keys.count * sizeof(TermId));
    join->before = palloc(join->columns.count * sizeof(TermId));
    if (join->values == NULL)
    {
        join->last->needed = kept;
        pipeline_prepare(linitial(self->branches));
    }
    return bms_union(self->needed, bms_union(plan->shared, plan->inherited));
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
