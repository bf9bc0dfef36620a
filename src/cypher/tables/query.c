/*
 * query.c: runs the statements, and keeps their rows as ids.
 *
 * A query always runs to its end. So where few rows may be enough, it first runs with a limit. If
 * more are wanted it runs again with a higher one, and passes over the rows that it has given.
 */
#include "graticule.h"

#include "cypher/tables/query.h"
#include "engine/row_set.h"
#include "engine/spill/spool.h"
#include "tables/rows.h"

#define FIRST_PAGE INT64CONST(128)
#define PAGE_GROWTH 128
#define LAST_PAGE (FIRST_PAGE * PAGE_GROWTH)

typedef struct SqlQuery
{
    Operator base;
    QueryPlan *plan;
    MappedGraph *graph;
    int width;
    OutputRef *outputs;
    SqlStatement *statements;
    TermId *row;

    /* What is still to be read. */
    bool pages;
    bool has_started;
    int statement;
    int64 page;
    RowSet given; /* by that statement's earlier pages */
    Cells given_times;
    Cells seen_times; /* in the current page */
    int64 received;

    /* What has been read and not yet given: each row's ids, and then its count. */
    TermId *rows;
    int64 count;
    int64 capacity;
    Spool *overflow;
    int64 position;
} SqlQuery;

static bool
was_given(SqlQuery *query, const TermId *row)
{
    int64 number = query->page <= LAST_PAGE ? row_set_number(&query->given, row)
                                            : row_set_find(&query->given, row);

    if (number < 0)
        return false;

    uint64 seen = cell_get(&query->seen_times, number) + 1;

    cell_set(query->graph, &query->seen_times, number, seen);
    if (seen <= cell_get(&query->given_times, number))
        return true;
    cell_set(query->graph, &query->given_times, number, seen);
    return false;
}

static void
keep_row(SqlQuery *query, const TermId *row)
{
    Size size = (query->width + 1) * sizeof(TermId);

    if (unlikely(query->count == query->capacity) && query->overflow == NULL)
    {
        Engine *engine = query->base.engine;
        MemoryContext caller = MemoryContextSwitchTo(engine->context);

        if (query->count < BATCH_ROWS ||
            engine_has_room(engine, 2.0 * (double) (query->capacity * size)))
            query->rows = array_grow(query->rows, &query->capacity, query->count + 1, size);
        else
            query->overflow = spool_create(engine, query->width + 1);
        MemoryContextSwitchTo(caller);
    }
    memcpy(query->overflow != NULL ? spool_append(query->overflow)
                                   : query->rows + query->count * (query->width + 1),
           row, size);
    query->count++;
}

static void
take_row(void *context, const Datum *values, const bool *nulls)
{
    SqlQuery *query = context;

    query->received++;
    statement_read_row(&query->statements[query->statement], values, nulls, query->row);
    if (query->row[query->width] > 0 && !(query->pages && was_given(query, query->row)))
        keep_row(query, query->row);
}

static void
start_statement(SqlQuery *query, int number)
{
    query->statement = number;
    query->page = FIRST_PAGE;
    row_set_clear(&query->given);
    query->given_times = (Cells){0};
}

/* Runs the next page, or all that is left of the next statement. */
static void
run_next(SqlQuery *query)
{
    const SqlStatement *statement = &query->statements[query->statement];
    int64 limit = query->pages && query->page <= LAST_PAGE ? query->page : query->plan->limit;

    wave_begin(query->graph);
    query->received = 0;
    query->seen_times = (Cells){0};
    sql_run(query->graph,
            limit == NO_LIMIT ? statement->text
                              : psprintf("%s LIMIT " INT64_FORMAT, statement->text, limit),
            &statement->assignment->join.parameters, take_row, query);
    if (query->pages && query->received == limit)
        query->page *= PAGE_GROWTH;
    else
        start_statement(query, query->statement + 1);
}

static void
discard_rows(SqlQuery *query)
{
    if (query->overflow != NULL)
        spool_free(query->overflow);
    query->overflow = NULL;
    query->count = query->position = 0;
}

/* False if there are no more rows. */
static bool
load_rows(SqlQuery *query)
{
    if (query->pages)
        discard_rows(query);
    while (query->statement < list_length(query->plan->assignments) &&
           !(query->pages && query->count > 0))
        run_next(query);
    return query->position < query->count;
}

/* Rows that are wanted a second time are worth having all at once. */
static void
start_over(SqlQuery *query)
{
    if (query->has_started && query->pages)
    {
        query->pages = false;
        discard_rows(query);
        start_statement(query, 0);
    }
    query->has_started = true;
    query->position = 0;
}

static void
query_expand(Operator *self)
{
    SqlQuery *query = (SqlQuery *) self;

    if (!self->resumes)
        start_over(query);
    self->resumes = true;
    if (query->position == query->count && query->pages && self->batch.size > 0)
        self->limit = self->batch.size; /* the rows so far may be enough */
    else if (query->position == query->count && !load_rows(query))
        operator_finish_row(self);
    for (; query->position < query->count && operator_room(self) > 0; query->position++)
    {
        const TermId *row = query->overflow != NULL && query->position >= query->capacity
                                ? spool_row(query->overflow, query->position - query->capacity)
                                : query->rows + query->position * (query->width + 1);
        int number = operator_add_row(self, (int64) row[query->width]);

        for (int i = 0; i < query->width; i++)
            (*query->outputs[i])[number] = row[i];
    }
}

static void
query_prepare(Operator *self, const VariableSet *needed)
{
    SqlQuery *query = (SqlQuery *) self;
    const QueryPlan *plan = query->plan;
    VariableSet *own = bms_copy(plan->elements);

    for (int i = 0; i < list_length(plan->properties); i++)
        own = bms_add_member(own, ((const KnownColumn *) list_nth(plan->properties, i))->column);
    own = bms_int_members(own, needed);
    operator_prepare_join(self, needed, NULL, own);
    query->graph = graph_mapped(plan->execution->graph);
    query->width = bms_num_members(own);
    query->row = palloc((query->width + 1) * sizeof(TermId));
    query->outputs = operator_outputs(self, own);
    query->given = row_set_make(query->width);
    query->pages = plan->pages;
    query->page = FIRST_PAGE;
    query->statements = palloc(list_length(plan->assignments) * sizeof(SqlStatement));
    for (int i = 0; i < list_length(plan->assignments); i++)
        query->statements[i] = statement_make(plan, i, own);
}

static const char *
query_note(const Operator *self)
{
    const SqlQuery *query = (const SqlQuery *) self;
    StringInfo note = makeStringInfo();

    for (int i = 0; i < list_length(query->plan->assignments); i++)
    {
        appendStringInfoString(note, i > 0 ? "; " : "");
        statement_show(note, &query->statements[i]);
        if (query->plan->limit != NO_LIMIT)
            appendStringInfo(note, " LIMIT " INT64_FORMAT, query->plan->limit);
    }
    return note->len > 0 ? note->data : "no source fits";
}

static const OperatorClass query_class = {"SQL", query_prepare, operator_join_next,
                                          .expand = query_expand, .note = query_note};

Operator *
sql_query_create(QueryPlan *plan)
{
    SqlQuery *query = operator_create(&query_class, sizeof(SqlQuery));

    query->plan = plan;
    return &query->base;
}
