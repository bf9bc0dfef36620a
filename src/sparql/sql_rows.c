/* sql_rows.c: the SQL functions that give a query's result as rows: sparql and sparql_rows. */
#include "graticule.h"

#include "funcapi.h"
#include "utils/memutils.h"

#include "sparql/answer.h"
#include "sparql/plain.h"

typedef struct RowOutput
{
    ReturnSetInfo *result;
    Graph *graph;
    MemoryContext scratch; /* for one row */
    List *names;

    /* For each key of the object, or column of the record: its place among names, or -1. */
    int *sources;
    Record *record;
} RowOutput;

static RowOutput
output_begin(FunctionCallInfo fcinfo, const SparqlCall *call, int width)
{
    RowOutput output = {.result = (ReturnSetInfo *) fcinfo->resultinfo,
                        .graph = call->graph,
                        .names = answer_columns(call->request->query)};

    output.sources = palloc(Max(width, list_length(output.names)) * sizeof(int));
    output.scratch = AllocSetContextCreate(call->context, "SPARQL row", ALLOCSET_DEFAULT_SIZES);
    return output;
}

static void
put_json(RowOutput *output, JsonbValue *json)
{
    Datum value = JsonbPGetDatum(JsonbValueToJsonb(json));
    bool is_null = false;

    tuplestore_putvalues(output->result->setResult, output->result->setDesc, &value, &is_null);
}

static void
put_boolean(void *state, const TermId *ids)
{
    JsonbValue json = plain_json(((RowOutput *) state)->graph, ids[0]);

    put_json(state, &json);
}

static void
put_object(void *state, const TermId *ids)
{
    RowOutput *output = state;
    MemoryContext outer = MemoryContextSwitchTo(output->scratch);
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
    put_json(output, &(JsonbValue){.type = jbvObject, .val.object = {count, pairs}});
    MemoryContextSwitchTo(outer);
    MemoryContextReset(output->scratch);
}

static int
compare_sources(const void *a, const void *b, void *names)
{
    return plain_compare_keys(list_nth(names, *(const int *) a), list_nth(names, *(const int *) b));
}

SQL_FUNCTION(sparql)
{
    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);

    SparqlCall *call = sparql_call_begin(fcinfo, 2, REQUEST_QUERY);

    if (call == NULL)
        PG_RETURN_VOID();

    RowOutput output = output_begin(fcinfo, call, 0);

    for (int i = 0; i < list_length(output.names); i++)
        output.sources[i] = i;
    qsort_arg(output.sources, list_length(output.names), sizeof(int), compare_sources,
              output.names);
    answer_run(answer_prepare(call),
               call->request->query->form == QUERY_ASK ? put_boolean : put_object, &output);
    sparql_call_end(call);
    PG_RETURN_VOID();
}

static void
put_record(void *state, const TermId *ids)
{
    RowOutput *output = state;
    Record *record = output->record;
    MemoryContext outer = MemoryContextSwitchTo(output->scratch);

    record_clear(record);
    for (int i = 0; i < record->count; i++)
        if (output->sources[i] >= 0 && ids[output->sources[i]] != TERM_NONE)
            plain_fill_column(output->graph, ids[output->sources[i]], &record->columns[i]);
    record_finish(record);
    tuplestore_putvalues(output->result->setResult, output->result->setDesc, record->values,
                         record->nulls);
    MemoryContextSwitchTo(outer);
    MemoryContextReset(output->scratch);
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

SQL_FUNCTION(sparql_rows)
{
    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);

    SparqlCall *call = sparql_call_begin(fcinfo, 2, REQUEST_QUERY);

    if (call == NULL)
        PG_RETURN_VOID();

    Record *record = record_create(((ReturnSetInfo *) fcinfo->resultinfo)->setDesc);
    RowOutput output = output_begin(fcinfo, call, record->count);

    output.record = record;
    for (int i = 0; i < record->count; i++)
        output.sources[i] = best_source(&record->columns[i], output.names);
    if (call->request->query->form == QUERY_ASK && record->count == 1)
        output.sources[0] = 0;
    answer_run(answer_prepare(call), put_record, &output);
    sparql_call_end(call);
    PG_RETURN_VOID();
}
