/* query_reader.c: graph_load_query, which loads the rows of a SELECT. */
#include "graticule.h"

#include "executor/spi.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "base/memory_limit.h"
#include "formats/property/tabular.h"
#include "formats/sql_value.h"
#include "store/graph.h"
#include "store/write/attempt.h"
#include "value/scalar/decimal.h"

#define FETCH_ROWS 1000

typedef struct QueryReader
{
    GraphBuilder *builder;
    Tuplestorestate *rows;
    TupleTableSlot *row;
    SqlConversion **conversions;
} QueryReader;

static const char *
column_name(const QueryReader *reader, int column)
{
    return NameStr(TupleDescAttr(reader->row->tts_tupleDescriptor, column)->attname);
}

static Value
read_field(void *state, int column, ColumnRole role)
{
    QueryReader *reader = state;

    if (column < 0)
        return value_null();
    reader->builder->position.column = column + 1;
    if (reader->row->tts_isnull[column])
        return value_null();

    const char *problem = NULL;
    Value value = sql_value(reader->conversions[column], reader->row->tts_values[column], &problem);

    if (problem != NULL)
        builder_fail(reader->builder, "\"%s\" %s", column_name(reader, column), problem);
    if (role == ROLE_PROPERTY || role == ROLE_LABEL)
        return value;

    /* An id of the narrowest type that holds it takes no fact of its own. */
    if (value.type == VALUE_BIG_DECIMAL && decimal_to_scaled(value.numeric, 0, &value.integer))
        value.type = VALUE_LONG;
    return value_is_integer(value) ? value_whole(value.integer) : value;
}

/* Returns each column's key; TERM_NONE for those with another role. */
static TermId *
read_columns(QueryReader *reader, TabularShape *shape)
{
    GraphBuilder *builder = reader->builder;
    TupleDesc columns = reader->row->tts_tupleDescriptor;
    TermId *keys = palloc0(columns->natts * sizeof(TermId));
    ValueSet *names = set_create(columns->natts);

    reader->conversions = palloc(columns->natts * sizeof(SqlConversion *));
    for (int i = 0; i < columns->natts; i++)
    {
        Value name = value_cstring(column_name(reader, i));

        builder->position = (TextPosition){1, i + 1};
        reader->conversions[i] = sql_conversion_create(TupleDescAttr(columns, i)->atttypid);
        if (tabular_add_column(builder, shape, i, name.string, name.length) == ROLE_PROPERTY)
            keys[i] = builder_key(builder, name);
        if (!set_add(names, name))
            builder_fail(builder, "there are two columns named \"%s\"", name.string);
    }
    tabular_check(builder, shape);
    if (!tabular_has_edges(shape) && shape->column[ROLE_ID] < 0 && shape->column[ROLE_LABEL] < 0 &&
        !(builder->options->given & OPTION_LABEL))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("the query has no column \"~id\", \"~label\" or \"~from\""),
                        errhint("Name the columns in double quotes: SELECT id AS \"~id\".")));
    return keys;
}

static void
read_rows(GraphBuilder *builder, void *state)
{
    QueryReader *reader = state;
    TabularShape shape = EMPTY_TABULAR_SHAPE;

    reader->builder = builder;

    const TermId *keys = read_columns(reader, &shape);
    MemoryContext memory = CurrentMemoryContext;
    TimestampTz reported = 0;
    for (int64 row = 1; tuplestore_gettupleslot(reader->rows, true, false, reader->row); row++)
    {
        MemoryContextSwitchTo(builder_scratch(builder));
        slot_getallattrs(reader->row);
        builder->position.line = row;
        if (row % FETCH_ROWS == 0 && progress_is_due(&reported))
            ereport(NOTICE,
                    (errmsg("loading a query's result: %lld of %lld rows read", (long long) row,
                            (long long) tuplestore_tuple_count(reader->rows))));

        TermId element = tabular_add_element(builder, &shape, read_field, reader);
        for (int i = 0; i < reader->row->tts_nvalid; i++)
            if (keys[i] != TERM_NONE)
                builder_add_property(builder, element, keys[i],
                                     read_field(reader, i, ROLE_PROPERTY), value_null());
        ExecClearTuple(reader->row);
        MemoryContextSwitchTo(memory);
    }
}

/* The query runs to its end before the load starts, since it may itself use the graph. */
static void
run_query(QueryReader *reader, const char *query)
{
    MemoryContext memory = CurrentMemoryContext;

    reader->rows = tuplestore_begin_heap(false, false, work_mem);
    SPI_connect();

    SPIPlanPtr plan = SPI_prepare_cursor(query, 0, NULL, CURSOR_OPT_NO_SCROLL);
    Portal portal = plan != NULL && SPI_is_cursor_plan(plan)
                        ? SPI_cursor_open(NULL, plan, NULL, NULL, false)
                        : NULL;
    if (portal == NULL || portal->commandTag != CMDTAG_SELECT)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the query must be a single SELECT");

    MemoryContext inner = MemoryContextSwitchTo(memory);
    reader->row =
        MakeSingleTupleTableSlot(CreateTupleDescCopy(portal->tupDesc), &TTSOpsMinimalTuple);
    MemoryContextSwitchTo(inner);
    do
    {
        SPI_cursor_fetch(portal, true, FETCH_ROWS);
        for (uint64 i = 0; i < SPI_processed; i++)
            tuplestore_puttuple(reader->rows, SPI_tuptable->vals[i]);
        SPI_freetuptable(SPI_tuptable);
    } while (SPI_processed > 0);
    SPI_cursor_close(portal);
    SPI_finish();
}

typedef struct QueryLoad
{
    QueryReader reader;
    LoadRequest request;
    int64 added;
} QueryLoad;

static void
load_rows(void *argument)
{
    QueryLoad *load = argument;
    QueryReader reader = load->reader;

    graph_require_model(load->request.graph, MODEL_PROPERTY);
    tuplestore_rescan(reader.rows);
    load->added = build_graph(&load->request, read_rows, &reader);
}

SQL_FUNCTION(graph_load_query)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        PG_RETURN_NULL();

    const char *name = text_to_cstring(PG_GETARG_TEXT_PP(0));
    QueryLoad load = {.request.options = load_options_argument(fcinfo, 2)};

    load_options_check(&load.request.options, OPTION_ON_CONFLICT | OPTION_LABEL, "a query");

    /* A stranger is refused before the query runs. */
    Graph *graph = graph_open(name, GRAPH_WRITE);
    graph_require_model(graph, MODEL_PROPERTY);
    graph_withdraw(graph);
    run_query(&load.reader, text_to_cstring(PG_GETARG_TEXT_PP(1)));
    graph_open_and_write(name, &load.request.graph, load_rows, &load);
    ExecDropSingleTupleTableSlot(load.reader.row);
    tuplestore_end(load.reader.rows);
    PG_RETURN_INT64(load.added);
}
