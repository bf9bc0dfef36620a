/* functions.c: the SQL functions that run Gremlin. */
#include "graticule.h"

#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/params.h"
#include "formats/value_json.h"
#include "gremlin/access/view.h"
#include "gremlin/exec/statement.h"
#include "gremlin/plan/plan.h"
#include "store/graph.h"

typedef struct Rows
{
    Tuplestorestate *store;
    TupleDesc description;
    Record *record;
} Rows;

static void
put_row(const Rows *rows, Datum *values, bool *nulls, int64 times)
{
    for (; times > 0; times--)
    {
        CHECK_FOR_INTERRUPTS();
        tuplestore_putvalues(rows->store, rows->description, values, nulls);
    }
}

static void
put_datum(const Rows *rows, const void *pointer, int64 times)
{
    put_row(rows, &(Datum){PointerGetDatum(pointer)}, &(bool){false}, times);
}

static void
put_jsonb(void *context, Run *run, Value result, int64 bulk)
{
    ElementView view = view_of_elements(run);

    put_datum(context, value_to_jsonb(result, &view), bulk);
}

static void
put_graphson(void *context, Run *run, Value result, int64 bulk)
{
    ElementView view = view_of_elements(run);
    StringInfoData text;

    initStringInfo(&text);
    value_write_graphson(&text, result, &view);
    put_datum(context, cstring_to_text_with_len(text.data, text.len), bulk);
}

static void
put_record(void *context, Run *run, Value result, int64 bulk)
{
    Rows *rows = context;
    ElementView view = view_of_elements(run);

    value_fill_record(rows->record, result, &view);
    put_row(rows, rows->record->values, rows->record->nulls, bulk);
}

static void
put_line(void *context, Run *run, Value line, int64 bulk)
{
    put_datum(context, cstring_to_text_with_len(line.string, line.length), bulk);
}

/* Each value but a string stays a Jsonb until the graph is open, since it may name an element. */
static ValueMap *
split_parameters(Jsonb *json)
{
    List *members = params_members(json);
    ValueMap *parameters = map_create(list_length(members));
    ListCell *cell;

    foreach (cell, members)
    {
        JsonbPair *member = lfirst(cell);
        JsonbValue *item = &member->value;

        query_tick();
        map_put(parameters, value_string(member->key.val.string.val, member->key.val.string.len),
                item->type == jbvString ? value_string(item->val.string.val, item->val.string.len)
                                        : value_opaque(0, JsonbValueToJsonb(item)));
    }
    return parameters;
}

typedef enum Action
{
    ACTION_RUN,
    ACTION_EXPLAIN,
    ACTION_MEASURE
} Action;

static void
execute(FunctionCallInfo fcinfo, Action action, ResultVisitor visit, Rows *rows)
{
    const text *query = PG_GETARG_TEXT_PP(1);
    ValueMap *parameters = split_parameters(params_argument(fcinfo, 2));
    const Script *script = gremlin_plan(value_string(VARDATA_ANY(query), VARSIZE_ANY_EXHDR(query)),
                                        &parameters->keys.members);
    Session session = {NULL, parameters, script->writes && action != ACTION_EXPLAIN,
                       action == ACTION_EXPLAIN};
    ListCell *cell;

    session.graph = graph_open(text_to_cstring(PG_GETARG_TEXT_PP(0)),
                               session.writes ? GRAPH_WRITE : GRAPH_READ);
    if (script->writes)
        graph_require_model(session.graph, MODEL_PROPERTY);
    for (int i = 0; i < map_count(parameters); i++)
        if (parameters->values[i].type == VALUE_OPAQUE)
            parameters->values[i] = value_from_jsonb(parameters->values[i].opaque, session.graph);
    foreach (cell, script->statements)
    {
        if (action != ACTION_RUN)
            statement_explain(&session, lfirst(cell), action == ACTION_MEASURE, visit, rows);
        else
            statement_run(&session, lfirst(cell),
                          lnext(script->statements, cell) == NULL ? visit : NULL, rows);
    }
    graph_close(session.graph);
}

static Datum
call_gremlin(FunctionCallInfo fcinfo, Action action, ResultVisitor visit)
{
    ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;

    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        return (Datum) 0;

    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "Gremlin call", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(memory);
    Rows rows = {set->setResult, set->setDesc,
                 visit == put_record ? record_create(set->setDesc) : NULL};

    memory_limit_watch(memory);
    execute(fcinfo, action, visit, &rows);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
    return (Datum) 0;
}

SQL_FUNCTION(gremlin)
{
    return call_gremlin(fcinfo, ACTION_RUN, put_jsonb);
}

SQL_FUNCTION(gremlin_rows)
{
    return call_gremlin(fcinfo, ACTION_RUN, put_record);
}

SQL_FUNCTION(gremlin_graphson)
{
    return call_gremlin(fcinfo, ACTION_RUN, put_graphson);
}

SQL_FUNCTION(gremlin_explain)
{
    return call_gremlin(
        fcinfo, !PG_ARGISNULL(3) && PG_GETARG_BOOL(3) ? ACTION_MEASURE : ACTION_EXPLAIN, put_line);
}
