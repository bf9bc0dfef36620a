/* sql_functions.c: the SQL functions that run Cypher. */
#include "graticule.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "base/params.h"
#include "base/parse_cache.h"
#include "base/text.h"
#include "cypher/check/check.h"
#include "cypher/parse/parse.h"
#include "cypher/results/json.h"
#include "cypher/results/shelf.h"
#include "cypher/results/statement.h"
#include "engine/explain.h"
#include "engine/sql/rows.h"
#include "engine/sql/support.h"
#include "formats/value_json.h"

#define RUN_ARGUMENT (SQL_ROWS_PARAMS + 1)

typedef enum Action
{
    ACTION_RUN,
    ACTION_READ,    /* runs it, unless it could write */
    ACTION_EXPLAIN, /* only plans it */
    ACTION_MEASURE
} Action;

typedef struct Output
{
    SqlCall *sql;
    Action action;
    CypherCall call;
    RunningStatement *running; /* the last statement */
    ElementView view;

    void (*convert)(struct Output *output); /* from the values to the row */
    MemoryContext scratch;                  /* for one row */
    Value *values;
    SqlRow row;
    int64 repeats; /* of that row, still to be given */

    ValueMap *object; /* the columns by name, whose values those are */
    Record *record;
    int *sources; /* for each of its columns, the number of the query's */
    List *lines;
    bool has_ended; /* cypher_stream has given its last row */
    Datum datum;
    bool is_null;
} Output;

static void *
parse_and_check(const char *text, int length)
{
    Script *script = cypher_parse(text, length);

    cypher_check(script);
    if (list_length(script->statements) == 1)
        script->shelf = shelf_create();
    return script;
}

static const Script *
script_of(const text *query)
{
    static ParseCache cache = {parse_and_check};

    return parse_cache_get(&cache, VARDATA_ANY(query), VARSIZE_ANY_EXHDR(query));
}

static ValueMap *
read_parameters(const List *members, Graph *graph)
{
    ValueMap *parameters = map_create(list_length(members));

    for (int i = 0; i < list_length(members); i++)
    {
        JsonbPair *member = list_nth(members, i);
        JsonbValue *item = &member->value;

        query_tick();
        map_put(parameters, value_string(member->key.val.string.val, member->key.val.string.len),
                item->type == jbvString ? value_string(item->val.string.val, item->val.string.len)
                                        : cypher_value(value_from_jsonb(item, graph)));
    }
    return parameters;
}

static GraphAccess
access_for(Action action, const Script *script)
{
    if (action == ACTION_READ && script->writes)
        ereport(ERROR,
                errkind(ERROR_KIND(ERRCODE_READ_ONLY_SQL_TRANSACTION, SemanticError, AccessMode)),
                errmsg("cypher_read cannot run a query that could write"),
                errhint("Use cypher_rows."));
    if (action == ACTION_READ)
        return GRAPH_READ_STABLE;
    return script->writes && action != ACTION_EXPLAIN ? GRAPH_WRITE : GRAPH_READ;
}

static Output *
open_output(SqlCall *sql, Action action)
{
    const Script *script = script_of(sql->query);
    const List *members = params_members(sql->params);
    GraphAccess access = access_for(action, script);
    Graph *graph = sql_call_open(sql, access);
    Output *output = palloc(sizeof(Output));

    if (graph_model(graph) != MODEL_PROPERTY)
        ereport(ERROR, errkind(UNSUPPORTED),
                errmsg("graph \"%s\" holds RDF, which Cypher cannot read", sql->graph_name),
                errhint("Use SPARQL or Gremlin."));
    *output = (Output){
        .sql = sql,
        .action = action,
        .call = {graph, script, read_parameters(members, graph), access == GRAPH_WRITE, .sql = sql},
        .view = element_view_of_graph(graph),
        .row = {&output->datum, &output->is_null}};
    return output;
}

static const List *
result_columns(const Output *output)
{
    return ((const Statement *) llast(output->call.script->statements))->query->columns;
}

static Output *
begin_output(SqlCall *sql, Action action, void (*convert)(Output *output))
{
    Output *output = open_output(sql, action);
    const List *columns = result_columns(output);

    output->convert = convert;
    output->scratch = AllocSetContextCreate(sql->memory, "Cypher row", ALLOCSET_DEFAULT_SIZES);
    output->object = map_create(list_length(columns));
    for (int i = 0; i < list_length(columns); i++)
        map_put(output->object, value_cstring(((const Item *) list_nth(columns, i))->name),
                value_null());
    output->values = output->object->values;
    return output;
}

static void
keep_plan(void *state)
{
    cypher_statement_keep(((Output *) state)->running);
}

/* Runs all the statements but the last, whose rows are the result. */
static void
start_script(Output *output)
{
    const List *statements = output->call.script->statements;

    output->call.keeps_plan = true;
    output->sql->on_end = keep_plan;
    output->sql->end_state = output;
    for (int i = 0; i < list_length(statements); i++)
    {
        if (output->running != NULL)
        {
            cypher_statement_drain(output->running);
            cypher_statement_end(output->running);
        }
        output->running = cypher_statement_begin(&output->call, list_nth(statements, i), false);
        output->sql->engine = output->running->execution->engine;
    }
    if (result_columns(output) == NIL)
        cypher_statement_drain(output->running);
}

static bool
next_row(void *state, SqlRow *row)
{
    Output *output = state;

    if (output->running == NULL)
        start_script(output);
    if (output->repeats == 0)
    {
        MemoryContextReset(output->scratch);

        MemoryContext outer = MemoryContextSwitchTo(output->scratch);

        output->repeats = cypher_statement_next(output->running, output->values);
        if (output->repeats > 0)
            output->convert(output);
        MemoryContextSwitchTo(outer);
    }
    if (output->repeats == 0)
        return false;
    output->repeats--;
    *row = output->row;
    return true;
}

static void
convert_to_jsonb(Output *output)
{
    for (int i = 0; i < map_count(output->object); i++)
        output->values[i] = cypher_plain_value(output->running->execution, output->values[i]);
    output->datum = JsonbPGetDatum(value_to_jsonb(value_map(output->object), &output->view));
}

static void
set_text(Output *output, const StringInfoData *text)
{
    output->datum = PointerGetDatum(cstring_to_text_with_len(text->data, text->len));
}

static void
convert_to_typed(Output *output)
{
    StringInfoData text;

    initStringInfo(&text);
    cypher_append_typed_members(&text, output->running->execution, output->object);
    set_text(output, &text);
}

static void
convert_to_record(Output *output)
{
    Record *record = output->record;

    record_clear(record);
    for (int i = 0; i < record->count; i++)
        value_fill_column(
            &record->columns[i],
            cypher_plain_value(output->running->execution, output->values[output->sources[i]]),
            &output->view);
    record_finish(record);
}

static int
hint_at_column(const char *name, const List *columns)
{
    Spelling nearest = spelling_start(name);

    for (int i = 0; i < list_length(columns); i++)
        spelling_consider(&nearest, ((const Item *) list_nth(columns, i))->name);
    return nearest.nearest != NULL ? errhint_spelling(&nearest)
                                   : errhint("Name it in RETURN with AS.");
}

/* The declared column "name" takes the query's name, or failing that its only x.name. */
static int
find_source(const RecordColumn *column, const List *columns)
{
    int best = -1;
    int best_match = 0;
    bool is_tied = false;

    for (int i = 0; i < list_length(columns); i++)
    {
        const Item *item = list_nth(columns, i);
        const char *name = item->name;
        const char *dot = item->has_alias || strpbrk(name, " (+-*/") ? NULL : strrchr(name, '.');
        int match = 3 * record_name_match(column, name, strlen(name));

        if (match == 0 && dot != NULL)
            match = record_name_match(column, dot + 1, strlen(dot + 1));
        is_tied = match > best_match ? false : is_tied || match == best_match;
        best = match > best_match ? i : best;
        best_match = Max(match, best_match);
    }
    if (best < 0 || is_tied)
        ereport(ERROR,
                errkind(ERROR_KIND(ERRCODE_UNDEFINED_COLUMN, SyntaxError, UndefinedVariable)),
                errmsg("the query returns %s column named \"%s\"",
                       best < 0 ? "no" : "more than one", column->name),
                hint_at_column(column->name, best < 0 ? columns : NIL));
    return best;
}

static Output *
begin_records(SqlCall *sql, Action action, TupleDesc declared)
{
    Output *output = begin_output(sql, action, convert_to_record);
    Record *record = output->record = record_create(declared);
    const List *columns = result_columns(output);

    output->row = (SqlRow){record->values, record->nulls};
    output->sources = palloc(record->count * sizeof(int));
    for (int i = 0; columns != NIL && i < record->count; i++)
        output->sources[i] = find_source(&record->columns[i], columns);
    return output;
}

static void *
begin_jsonb(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    return begin_output(sql, ACTION_RUN, convert_to_jsonb);
}

static void *
begin_typed(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    return begin_output(sql, ACTION_RUN, convert_to_typed);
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

static void
convert_to_array(Output *output)
{
    StringInfoData text;

    initStringInfo(&text);
    appendStringInfoChar(&text, '[');
    for (int i = 0; i < map_count(output->object); i++)
    {
        appendStringInfoString(&text, i > 0 ? ", " : "");
        cypher_append_typed(&text, output->running->execution, output->values[i]);
    }
    appendStringInfoChar(&text, ']');
    set_text(output, &text);
}

static void *
begin_stream(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    return begin_output(sql, ACTION_RUN, convert_to_array);
}

static void
append_heading(StringInfo text, const Output *output)
{
    appendStringInfoString(text, "{\"columns\": [");
    for (int i = 0; i < map_count(output->object); i++)
    {
        Value name = map_key(output->object, i);

        appendStringInfoString(text, i > 0 ? ", " : "");
        text_append_json(text, name.string, name.length);
    }
    appendStringInfo(text, "], \"writes\": %s}", output->call.script->writes ? "true" : "false");
}

static void
append_counts(StringInfo text, const UpdateCounts *counts)
{
    const struct
    {
        const char *name;
        int64 count;
    } members[] = {
        {"nodes-created", counts->nodes_created},
        {"nodes-deleted", counts->nodes_deleted},
        {"relationships-created", counts->relationships_created},
        {"relationships-deleted", counts->relationships_deleted},
        {"labels-added", counts->labels_added},
        {"labels-removed", counts->labels_removed},
        {"properties-set", counts->properties_set},
    };

    appendStringInfoChar(text, '{');
    for (size_t i = 0; i < lengthof(members); i++)
        if (members[i].count > 0)
            appendStringInfo(text, "%s\"%s\": %lld", text->len > 1 ? ", " : "", members[i].name,
                             (long long) members[i].count);
    appendStringInfoChar(text, '}');
}

/* The heading, then the rows, and then the counts. */
static bool
next_of_stream(void *state, SqlRow *row)
{
    Output *output = state;
    StringInfoData text;

    if (output->has_ended)
        return false;
    if (output->datum != 0 && next_row(output, row))
        return true;
    output->has_ended = output->datum != 0;
    initStringInfo(&text);
    if (output->has_ended)
        append_counts(&text, &output->call.counts);
    else
        append_heading(&text, output);
    set_text(output, &text);
    *row = output->row;
    return true;
}

static char *
describe_counts(const UpdateCounts *counts)
{
    return psprintf("Nodes: %lld created, %lld deleted. Relationships: %lld created, %lld deleted. "
                    "Labels: %lld added, %lld removed. Properties: %lld set.",
                    (long long) counts->nodes_created, (long long) counts->nodes_deleted,
                    (long long) counts->relationships_created,
                    (long long) counts->relationships_deleted, (long long) counts->labels_added,
                    (long long) counts->labels_removed, (long long) counts->properties_set);
}

static void *
begin_explain(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    bool runs = !PG_ARGISNULL(RUN_ARGUMENT) && PG_GETARG_BOOL(RUN_ARGUMENT);

    return open_output(sql, runs ? ACTION_MEASURE : ACTION_EXPLAIN);
}

static void
explain_script(Output *output)
{
    bool runs = output->action == ACTION_MEASURE;
    const Script *script = output->call.script;

    output->call.explains = true;
    for (int i = 0; i < list_length(script->statements); i++)
    {
        const Statement *statement = list_nth(script->statements, i);
        RunningStatement *running = cypher_statement_begin(&output->call, statement, runs);

        if (runs)
            cypher_statement_drain(running);
        output->lines = explain_operators(output->lines, running->plan.last);
        output->lines =
            lappend(output->lines, statement->query->columns != NIL ? "Return" : "Finish");
        cypher_statement_end(running);
    }
    if (runs && script->writes)
        output->lines = lappend(output->lines, describe_counts(&output->call.counts));
}

static bool
next_line(void *state, SqlRow *row)
{
    Output *output = state;

    if (output->lines == NIL)
        explain_script(output);
    if (output->repeats == list_length(output->lines))
        return false;
    output->datum = CStringGetTextDatum(list_nth(output->lines, output->repeats++));
    *row = output->row;
    return true;
}

#define CYPHER_FUNCTION(name, begin, next)                                                         \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        static const RowMethods methods = {begin, next};                                           \
                                                                                                   \
        return sql_rows_return(fcinfo, &methods);                                                  \
    }

CYPHER_FUNCTION(cypher, begin_jsonb, next_row)
CYPHER_FUNCTION(cypher_typed, begin_typed, next_row)
CYPHER_FUNCTION(cypher_stream, begin_stream, next_of_stream)
CYPHER_FUNCTION(cypher_rows, begin_rows, next_row)
CYPHER_FUNCTION(cypher_read, begin_read, next_row)
CYPHER_FUNCTION(cypher_explain, begin_explain, next_line)

static double
estimate_rows(SqlCall *sql, FunctionCallInfo fcinfo, bool knows_params)
{
    Output *output = open_output(sql, ACTION_EXPLAIN);

    if (!knows_params)
        output->call.parameters = NULL;
    return cypher_statement_begin(&output->call, llast(output->call.script->statements), false)
        ->plan.rows;
}

SQL_FUNCTION(cypher_support)
{
    return sql_rows_support(fcinfo, estimate_rows);
}

WORKER_ENTRY(graticule_cypher_worker)
{
    Worker *worker = worker_begin(segment, toc);

    if (worker == NULL)
        return;
    cypher_statement_assist(&open_output(worker->call, ACTION_READ)->call, worker);
    worker_end(worker);
}
