/* functions.c: the SQL functions that run Gremlin. */
#include "graticule.h"

#include "utils/builtins.h"

#include "base/params.h"
#include "engine/sql/rows.h"
#include "engine/sql/support.h"
#include "formats/value_json.h"
#include "gremlin/access/view.h"
#include "gremlin/exec/statement.h"
#include "gremlin/plan/estimate.h"
#include "gremlin/plan/plan.h"
#include "store/graph.h"

#define RUN_ARGUMENT (SQL_ROWS_PARAMS + 1)

typedef enum Action
{
    ACTION_RUN,
    ACTION_READ,    /* runs it, unless it could write */
    ACTION_EXPLAIN, /* only plans it */
    ACTION_MEASURE
} Action;

typedef struct GremlinCall
{
    Action action;
    const Script *script;
    Session session;
    ResultVisitor visit; /* takes this as its context */
    Record *record;
    SqlRows *rows;
} GremlinCall;

static void
put_row(const GremlinCall *call, SqlRow row, int64 times)
{
    for (; times > 0; times--)
        sql_rows_put(call->rows, row);
}

static void
put_datum(const GremlinCall *call, const void *pointer, int64 times)
{
    put_row(call, (SqlRow){&(Datum){PointerGetDatum(pointer)}, &(bool){false}}, times);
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
    const GremlinCall *call = context;
    ElementView view = view_of_elements(run);

    value_fill_record(call->record, result, &view);
    put_row(call, (SqlRow){call->record->values, call->record->nulls}, bulk);
}

static void
put_line(void *context, Run *run, Value line, int64 bulk)
{
    put_datum(context, cstring_to_text_with_len(line.string, line.length), bulk);
}

/* Each value but a string stays a JsonbValue until the graph is open, since it may name an element.
 */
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
                                        : value_opaque(0, item));
    }
    return parameters;
}

static GraphAccess
access_for(Action action, const Script *script)
{
    if (action == ACTION_READ && (script->writes || script->writes_file))
        ereport(ERROR, (errcode(ERRCODE_READ_ONLY_SQL_TRANSACTION),
                        errmsg("gremlin_read cannot run a query that could write"),
                        errhint("Use gremlin_rows.")));
    if (action == ACTION_READ)
        return GRAPH_READ_STABLE;
    return script->writes && action != ACTION_EXPLAIN ? GRAPH_WRITE : GRAPH_READ;
}

static GremlinCall *
begin_call(SqlCall *sql, Action action, ResultVisitor visit)
{
    ValueMap *parameters = split_parameters(sql->params);
    const Script *script =
        gremlin_plan(value_string(VARDATA_ANY(sql->query), VARSIZE_ANY_EXHDR(sql->query)),
                     &parameters->keys.members);
    GraphAccess access = access_for(action, script);

    /* A file cannot be unwritten, so such a call must never be run again. */
    if (access == GRAPH_WRITE && script->writes_file)
        graph_lock_for_packing(sql->graph_name);

    Graph *graph = sql_call_open(sql, access);
    GremlinCall *call = palloc(sizeof(GremlinCall));

    sql->writes |= script->writes_file;
    if (script->writes)
        graph_require_model(graph, MODEL_PROPERTY);
    for (int i = 0; i < map_count(parameters); i++)
        if (parameters->values[i].type == VALUE_OPAQUE)
            parameters->values[i] = value_from_jsonb(parameters->values[i].opaque, graph);
    *call = (GremlinCall){action,
                          script,
                          {graph, parameters, access == GRAPH_WRITE, action == ACTION_EXPLAIN},
                          visit};
    return call;
}

static void
run_script(void *state, SqlRows *rows)
{
    GremlinCall *call = state;
    const List *statements = call->script->statements;
    ListCell *cell;

    call->rows = rows;
    foreach (cell, statements)
    {
        if (call->action == ACTION_EXPLAIN || call->action == ACTION_MEASURE)
            statement_explain(&call->session, lfirst(cell), call->action == ACTION_MEASURE,
                              call->visit, call);
        else
            statement_run(&call->session, lfirst(cell),
                          lnext(statements, cell) == NULL ? call->visit : NULL, call);
    }
}

static void *
begin_jsonb(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    return begin_call(sql, ACTION_RUN, put_jsonb);
}

static void *
begin_graphson(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    return begin_call(sql, ACTION_RUN, put_graphson);
}

static GremlinCall *
begin_records(SqlCall *sql, Action action, TupleDesc columns)
{
    GremlinCall *call = begin_call(sql, action, put_record);

    call->record = record_create(columns);
    return call;
}

static void *
begin_rows(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    return begin_records(sql, ACTION_RUN, columns);
}

static void *
begin_read(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    return begin_records(sql, ACTION_READ, columns);
}

static void *
begin_explain(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    bool runs = !PG_ARGISNULL(RUN_ARGUMENT) && PG_GETARG_BOOL(RUN_ARGUMENT);

    return begin_call(sql, runs ? ACTION_MEASURE : ACTION_EXPLAIN, put_line);
}

#define GREMLIN_FUNCTION(name, begin)                                                              \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        static const RowMethods methods = {begin, .run = run_script};                              \
                                                                                                   \
        return sql_rows_return(fcinfo, &methods);                                                  \
    }

GREMLIN_FUNCTION(gremlin, begin_jsonb)
GREMLIN_FUNCTION(gremlin_graphson, begin_graphson)
GREMLIN_FUNCTION(gremlin_rows, begin_rows)
GREMLIN_FUNCTION(gremlin_read, begin_read)
GREMLIN_FUNCTION(gremlin_explain, begin_explain)

static double
estimate_rows(SqlCall *sql, FunctionCallInfo fcinfo, bool knows_params)
{
    const GremlinCall *call = begin_call(sql, ACTION_EXPLAIN, NULL);

    return statement_estimate(&call->session, llast(call->script->statements));
}

SQL_FUNCTION(gremlin_support)
{
    return sql_rows_support(fcinfo, estimate_rows);
}
