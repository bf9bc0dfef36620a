/* rows.c: runs a SELECT, and turns its datums into values. */
#include "graticule.h"

#include "executor/spi.h"

#include "formats/query/rows.h"
#include "value/scalar/decimal.h"

#define FETCH_ROWS 1000

const char *
rows_column_name(const QueryRows *rows, int column)
{
    return NameStr(TupleDescAttr(rows->row->tts_tupleDescriptor, column)->attname);
}

Value
rows_value(QueryRows *rows, GraphBuilder *builder, int column)
{
    builder->position.column = column + 1;
    if (rows->row->tts_isnull[column])
        return value_null();

    const char *problem = NULL;
    Value value = sql_value(rows->conversions[column], rows->row->tts_values[column], &problem);

    if (problem != NULL)
        builder_fail(builder, "\"%s\" %s", rows_column_name(rows, column), problem);
    return value;
}

/* An id of the narrowest type that holds it takes no fact of its own. */
Value
rows_id(QueryRows *rows, GraphBuilder *builder, int column)
{
    Value value = rows_value(rows, builder, column);

    if (value.type == VALUE_BIG_DECIMAL && decimal_to_scaled(value.numeric, 0, &value.integer))
        value.type = VALUE_LONG;
    return value_is_integer(value) ? value_whole(value.integer) : value;
}

void
rows_rewind(QueryRows *rows, GraphBuilder *builder)
{
    ValueSet *names = set_create(rows->width);

    tuplestore_rescan(rows->store);
    rows->number = 0;
    rows->conversions = palloc(rows->width * sizeof(SqlConversion *));
    for (int i = 0; i < rows->width; i++)
    {
        builder->position = (TextPosition){1, i + 1};
        rows->conversions[i] =
            sql_conversion_create(TupleDescAttr(rows->row->tts_tupleDescriptor, i)->atttypid, true);
        if (!set_add(names, value_cstring(rows_column_name(rows, i))))
            builder_fail(builder, "there are two columns named \"%s\"", rows_column_name(rows, i));
    }
}

bool
rows_next(QueryRows *rows, GraphBuilder *builder)
{
    /* A row that was read from disk belongs to the slot, and must last as long. */
    MemoryContext outer = MemoryContextSwitchTo(rows->row->tts_mcxt);
    bool found = tuplestore_gettupleslot(rows->store, true, false, rows->row);

    MemoryContextSwitchTo(outer);
    if (!found)
        return false;
    slot_getallattrs(rows->row);
    builder->position.line = ++rows->number;
    if (rows->number % FETCH_ROWS == 0 && progress_is_due(&rows->reported))
        ereport(NOTICE, (errmsg("loading a query's result: %lld of %lld rows read",
                                (long long) rows->number,
                                (long long) tuplestore_tuple_count(rows->store))));
    return true;
}

QueryRows
rows_fetch(const char *query)
{
    MemoryContext memory = CurrentMemoryContext;
    QueryRows rows = {tuplestore_begin_heap(false, false, work_mem)};

    SPI_connect();

    SPIPlanPtr plan = SPI_prepare_cursor(query, 0, NULL, CURSOR_OPT_NO_SCROLL);
    Portal portal = plan != NULL && SPI_is_cursor_plan(plan)
                        ? SPI_cursor_open(NULL, plan, NULL, NULL, false)
                        : NULL;
    if (portal == NULL || portal->commandTag != CMDTAG_SELECT)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the query must be a single SELECT");

    MemoryContext inner = MemoryContextSwitchTo(memory);
    rows.width = portal->tupDesc->natts;
    rows.row = MakeSingleTupleTableSlot(CreateTupleDescCopy(portal->tupDesc), &TTSOpsMinimalTuple);
    MemoryContextSwitchTo(inner);
    do
    {
        SPI_cursor_fetch(portal, true, FETCH_ROWS);
        for (uint64 i = 0; i < SPI_processed; i++)
            tuplestore_puttuple(rows.store, SPI_tuptable->vals[i]);
        SPI_freetuptable(SPI_tuptable);
    } while (SPI_processed > 0);
    SPI_cursor_close(portal);
    SPI_finish();
    return rows;
}

void
rows_free(QueryRows *rows)
{
    ExecDropSingleTupleTableSlot(rows->row);
    tuplestore_end(rows->store);
}
