/* sql_rows.c: the SQL functions that give a query's result as rows: sparql and sparql_rows. */
#include "graticule.h"

#include "utils/memutils.h"

#include "engine/sql/rows.h"
#include "engine/sql/support.h"
#include "sparql/answer.h"
#include "sparql/plain.h"

#define BASE_IRI_ARGUMENT (SQL_ROWS_PARAMS + 1)

/* Parameters only narrow a query, and mostly to a few rows, so no more are expected of unknown
 * ones. */
#define MOST_ROWS_FOR_PARAMETERS 100

typedef struct RowOutput
{
    Graph *graph;
    Answer *answer;
    bool is_boolean;
    MemoryContext scratch; /* for one row */
    List *names;

    /* For each key of the object, or column of the record: its place among names, or -1. */
    int *sources;
    Record *record;
    Datum json;
    bool json_is_null;
} RowOutput;

static RowOutput *
output_begin(SqlCall *sql, FunctionCallInfo fcinfo, int width)
{
    SparqlCall *call = sparql_call_create(sql, fcinfo, BASE_IRI_ARGUMENT, REQUEST_QUERY);
    RowOutput *output = palloc(sizeof(RowOutput));

    *output = (RowOutput){.graph = call->graph,
                          .answer = answer_prepare(call),
                          .is_boolean = call->request->query->form == QUERY_ASK,
                          .names = answer_columns(call->request->query)};
    output->sources = palloc(Max(width, list_length(output->names)) * sizeof(int));
    output->scratch = AllocSetContextCreate(call->context, "SPARQL row", ALLOCSET_DEFAULT_SIZES);
    return output;
}

static int
compare_sources(const void *a, const void *b, void *names)
{
    return plain_compare_keys(list_nth(names, *(const int *) a), list_nth(names, *(const int *) b));
}

static void *
begin_objects(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    RowOutput *output = output_begin(sql, fcinfo, 0);

    for (int i = 0; i < list_length(output->names); i++)
        output->sources[i] = i;
    qsort_arg(output->sources, list_length(output->names), sizeof(int), compare_sources,
              output->names);
    return output;
}

static JsonbValue
solution_object(const RowOutput *output, const TermId *ids)
{
    JsonbPair *pairs = palloc(list_length(output->names) * sizeof(JsonbPair));
    int count = 0;
    int64 bytes = 0;

    for (int i = 0; i < list_length(output->names); i++)
    {
        int source = output->sources[i];
        char *name = list_nth(output->names, source);

        if (ids[source] == TERM_NONE)
            continue;
        pairs[count].key = (JsonbValue){.type = jbvString, .val.string = {strlen(name), name}};
        pairs[count].value = plain_json(output->graph, ids[source]);
        bytes += pairs[count].value.type == jbvString ? pairs[count].value.val.string.len : 0;
        if (bytes > JENTRY_OFFLENMASK)
            fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a solution is too large for jsonb");
        count++;
    }
    return (JsonbValue){.type = jbvObject, .val.object = {count, pairs}};
}

static SqlRow
json_row(RowOutput *output, const TermId *ids)
{
    JsonbValue json =
        output->is_boolean ? plain_json(output->graph, ids[0]) : solution_object(output, ids);

    output->json = JsonbPGetDatum(JsonbValueToJsonb(&json));
    return (SqlRow){&output->json, &output->json_is_null};
}

static int
best_source(const RecordColumn *column, const List *names)
{
    int best = -1;
    int best_match = 0;

    for (int i = 0; i < list_length(names); i++)
    {
        const char *name = list_nth(names, i);
        int match = record_name_match(column, name, strlen(name));

        if (match > best_match)
        {
            best = i;
            best_match = match;
        }
    }
    return best;
}

static void *
begin_records(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    RowOutput *output = output_begin(sql, fcinfo, columns->natts);
    Record *record = output->record = record_create(columns);

    for (int i = 0; i < record->count; i++)
        output->sources[i] = best_source(&record->columns[i], output->names);
    if (output->is_boolean && record->count == 1)
        output->sources[0] = 0;
    return output;
}

static SqlRow
record_row(const RowOutput *output, const TermId *ids)
{
    Record *record = output->record;

    record_clear(record);
    for (int i = 0; i < record->count; i++)
        if (output->sources[i] >= 0 && ids[output->sources[i]] != TERM_NONE)
            plain_fill_column(output->graph, ids[output->sources[i]], &record->columns[i]);
    record_finish(record);
    return (SqlRow){record->values, record->nulls};
}

static bool
next_row(void *state, SqlRow *row)
{
    RowOutput *output = state;
    const TermId *ids = answer_next(output->answer);

    if (ids == NULL)
        return false;
    MemoryContextReset(output->scratch);

    MemoryContext outer = MemoryContextSwitchTo(output->scratch);

    *row = output->record != NULL ? record_row(output, ids) : json_row(output, ids);
    MemoryContextSwitchTo(outer);
    return true;
}

SQL_FUNCTION(sparql)
{
    static const RowMethods methods = {begin_objects, .next = next_row};

    return sql_rows_return(fcinfo, &methods);
}

SQL_FUNCTION(sparql_rows)
{
    static const RowMethods methods = {begin_records, .next = next_row};

    return sql_rows_return(fcinfo, &methods);
}

static double
estimate_rows(SqlCall *sql, FunctionCallInfo fcinfo, bool knows_params)
{
    double rows = answer_estimate(
        answer_prepare(sparql_call_create(sql, fcinfo, BASE_IRI_ARGUMENT, REQUEST_QUERY)));

    return knows_params ? rows : Min(rows, MOST_ROWS_FOR_PARAMETERS);
}

SQL_FUNCTION(sparql_support)
{
    return sql_rows_support(fcinfo, estimate_rows);
}
