/* query_reader.c: graph_load_query, which loads the rows of a SELECT. */
#include "graticule.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "base/memory_limit.h"
#include "formats/property/cell.h"
#include "formats/property/tabular.h"
#include "store/graph.h"
#include "store/write/attempt.h"
#include "value/property/temporal.h"
#include "value/record.h"
#include "value/scalar/decimal.h"

#define FETCH_ROWS 1000

/* How to turn the datums of one SQL type into values. */
typedef struct Conversion
{
    Oid type;
    const CellType *cell; /* for types that go by way of their text */
    FmgrInfo output;
    struct Conversion *element; /* for arrays */
} Conversion;

typedef struct QueryReader
{
    GraphBuilder *builder;
    Tuplestorestate *rows;
    TupleTableSlot *row;
    Conversion **conversions;
} QueryReader;

static const char *
cell_name(Oid type)
{
    if (type == JSONOID || type == JSONBOID)
        return "JSON";
    return sql_type_is_geometry(type) ? "Geometry" : "String";
}

static Conversion *
conversion_create(GraphBuilder *builder, Oid type)
{
    Conversion *conversion = palloc0(sizeof(Conversion));
    Oid output;
    bool varlena;

    check_stack_depth();
    conversion->type = getBaseType(type);
    getTypeOutputInfo(conversion->type, &output, &varlena);
    fmgr_info(output, &conversion->output);
    conversion->cell = cell_type_named(builder, cell_name(conversion->type));

    Oid element = get_element_type(conversion->type);
    if (OidIsValid(element))
        conversion->element = conversion_create(builder, element);
    return conversion;
}

static Value convert(GraphBuilder *builder, Conversion *conversion, const char *name, Datum datum);

static Value
convert_dimension(GraphBuilder *builder, Conversion *element, const char *name, ArrayIterator items,
                  const int *sizes, int dimensions)
{
    ValueList *list = value_list_create(0);

    for (int i = 0; dimensions > 0 && i < sizes[0]; i++)
    {
        Datum item;
        bool null;

        query_tick();
        if (dimensions > 1)
            value_list_add(
                list, convert_dimension(builder, element, name, items, sizes + 1, dimensions - 1));
        else if (array_iterate(items, &item, &null))
            value_list_add(list, null ? value_null() : convert(builder, element, name, item));
    }
    return value_list(list);
}

static Value
convert_numeric(Numeric number)
{
    if (!numeric_is_nan(number) && !numeric_is_inf(number))
        return value_big_decimal(number);
    return value_double(
        DatumGetFloat8(DirectFunctionCall1(numeric_float8, NumericGetDatum(number))));
}

static void
require_finite(GraphBuilder *builder, const char *name, bool is_infinite)
{
    if (is_infinite)
        builder_fail(builder, "\"%s\" is infinite, which a graph's dates cannot be", name);
}

static Value
convert_time(GraphBuilder *builder, const char *name, ValueType type, TimeADT time, int32 offset)
{
    if (time >= USECS_PER_DAY)
        builder_fail(builder, "\"%s\" is 24:00, which a graph's times cannot be", name);
    return value_moment(type, (DateTime){time / USECS_PER_SEC - offset,
                                         (int32) (time % USECS_PER_SEC) * 1000, offset});
}

static Value
convert_interval(GraphBuilder *builder, const char *name, const Interval *interval)
{
    Duration duration;

    /* A duration holds every finite interval. */
    require_finite(builder, name, interval_is_infinite(interval));
    duration_make(interval->month, interval->day, interval->time / USECS_PER_SEC,
                  interval->time % USECS_PER_SEC * 1000, &duration);
    return value_duration(duration);
}

static Value
convert(GraphBuilder *builder, Conversion *conversion, const char *name, Datum datum)
{
    switch (conversion->type)
    {
        case BOOLOID:
            return value_boolean(DatumGetBool(datum));
        case INT2OID:
            return VALUE_OF(VALUE_SHORT, .integer = DatumGetInt16(datum));
        case INT4OID:
            return value_int(DatumGetInt32(datum));
        case INT8OID:
            return value_long(DatumGetInt64(datum));
        case FLOAT4OID:
            return value_float(DatumGetFloat4(datum));
        case FLOAT8OID:
            return value_double(DatumGetFloat8(datum));
        case NUMERICOID:
            return convert_numeric(DatumGetNumeric(datum));
        case UUIDOID:
            return value_uuid(DatumGetUUIDP(datum));
        case DATEOID:
            require_finite(builder, name, DATE_NOT_FINITE(DatumGetDateADT(datum)));
            return value_moment(
                VALUE_DATE, (DateTime){(calendar_day_number(2000, 1, 1) + DatumGetDateADT(datum)) *
                                       SECS_PER_DAY});
        case TIMESTAMPOID:
        case TIMESTAMPTZOID:
            require_finite(builder, name, TIMESTAMP_NOT_FINITE(DatumGetTimestamp(datum)));
            return value_moment(conversion->type == TIMESTAMPOID ? VALUE_LOCAL_DATETIME
                                                                 : VALUE_DATETIME,
                                datetime_from_timestamp(DatumGetTimestamp(datum)));
        case TIMEOID:
            return convert_time(builder, name, VALUE_LOCAL_TIME, DatumGetTimeADT(datum), 0);
        case TIMETZOID:
            return convert_time(builder, name, VALUE_TIME, DatumGetTimeTzADTP(datum)->time,
                                -DatumGetTimeTzADTP(datum)->zone);
        case INTERVALOID:
            return convert_interval(builder, name, DatumGetIntervalP(datum));
        default:
            break;
    }
    if (conversion->element != NULL)
    {
        ArrayType *array = DatumGetArrayTypeP(datum);

        return convert_dimension(builder, conversion->element, name,
                                 array_create_iterator(array, 0, NULL), ARR_DIMS(array),
                                 ARR_NDIM(array));
    }

    const char *text = OutputFunctionCall(&conversion->output, datum);
    return cell_read(builder, conversion->cell, name, text, strlen(text));
}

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

    Value value = convert(reader->builder, reader->conversions[column], column_name(reader, column),
                          reader->row->tts_values[column]);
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

    reader->conversions = palloc(columns->natts * sizeof(Conversion *));
    for (int i = 0; i < columns->natts; i++)
    {
        Value name = value_cstring(column_name(reader, i));

        builder->position = (TextPosition){1, i + 1};
        reader->conversions[i] = conversion_create(builder, TupleDescAttr(columns, i)->atttypid);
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
