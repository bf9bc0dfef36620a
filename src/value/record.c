/* record.c: fills the columns that a caller declared. */
#include "graticule.h"

#include <math.h>

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"

#include "base/text.h"
#include "geometry/io/formats.h"
#include "value/record.h"
#include "value/scalar/decimal.h"
#include "value/scalar/real.h"

bool
sql_type_is_geometry(Oid type)
{
    HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));

    if (!HeapTupleIsValid(tuple))
        return false;

    const char *name = NameStr(((Form_pg_type) GETSTRUCT(tuple))->typname);
    bool found = strcmp(name, "geometry") == 0 || strcmp(name, "geography") == 0;

    ReleaseSysCache(tuple);
    return found;
}

static RecordColumnKind
kind_of_type(Oid type)
{
    if (type == TEXTOID || type == VARCHAROID || type == BPCHAROID || type == NAMEOID)
        return RECORD_TEXT;
    if (type == JSONBOID || type == JSONOID)
        return RECORD_JSON;
    if (type == BOOLOID || type == INT4OID || type == INT8OID || type == FLOAT8OID)
        return RECORD_SCALAR;

    /* Types such as oidvector have elements too, but rules of their own. */
    if (get_array_type(get_element_type(type)) == type)
        return RECORD_ARRAY;
    return type == BYTEAOID || sql_type_is_geometry(type) ? RECORD_GEOMETRY : RECORD_SCALAR;
}

static void
describe_column(RecordColumn *column, const char *name, Oid type, int32 modifier)
{
    column->name = name;
    column->type = type;
    column->modifier = modifier;
    column->base_type = type < FirstGenbkiObjectId ? type : getBaseTypeAndTypmod(type, &modifier);
    column->kind = kind_of_type(column->base_type);
    column->input.fn_mcxt = CurrentMemoryContext;
    if (column->kind == RECORD_ARRAY)
    {
        column->item = palloc0(sizeof(RecordColumn));
        column->item->value = palloc0(sizeof(Datum));
        column->item->is_null = palloc(sizeof(bool));
        *column->item->is_null = true;
        describe_column(column->item, name, get_element_type(column->base_type), modifier);
    }
}

Record *
record_create(TupleDesc description)
{
    Record *record = palloc(sizeof(Record));
    int count = description->natts;

    *record = (Record){count, palloc0(count * sizeof(RecordColumn)), palloc0(count * sizeof(Datum)),
                       palloc(count * sizeof(bool))};
    for (int i = 0; i < count; i++)
    {
        Form_pg_attribute attribute = TupleDescAttr(description, i);

        record->columns[i].value = &record->values[i];
        record->columns[i].is_null = &record->nulls[i];
        describe_column(&record->columns[i], pstrdup(NameStr(attribute->attname)),
                        attribute->atttypid, attribute->atttypmod);
    }
    record_clear(record);
    return record;
}

void
record_clear(Record *record)
{
    memset(record->nulls, true, record->count * sizeof(bool));
}

static void
set_datum(RecordColumn *column, Datum datum)
{
    *column->value = datum;
    *column->is_null = false;
}

/* Whether a datum of this type can go in as it is. */
static bool
takes(const RecordColumn *column, Oid type)
{
    return column->type == type && column->modifier < 0;
}

/* Most values go in as they are, so it is looked up only when one does not. */
static void
find_input(RecordColumn *column)
{
    Oid input;

    getTypeInputInfo(column->type, &input, &column->input_parameter);
    fmgr_info_cxt(input, &column->input, column->input.fn_mcxt);
}

/* text may be NULL. The type's own error is kept, under a message that names the column. */
static void
set_by_input(RecordColumn *column, char *text)
{
    MemoryContext context = CurrentMemoryContext;

    if (!OidIsValid(column->input.fn_oid))
        find_input(column);
    PG_TRY();
    {
        *column->value =
            InputFunctionCall(&column->input, text, column->input_parameter, column->modifier);
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(context);

        ErrorData *error = CopyErrorData();
        int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);

        if (category == ERRCODE_INTERNAL_ERROR)
            error->sqlerrcode = ERRCODE_DATA_EXCEPTION;
        if (category != ERRCODE_OPERATOR_INTERVENTION)
            error->message =
                psprintf("value does not fit column \"%s\": %s", column->name, error->message);
        FlushErrorState();
        ReThrowError(error);
    }
    PG_END_TRY();
    *column->is_null = text == NULL;
}

static void
check_null(RecordColumn *column)
{
    if (*column->is_null && column->type != column->base_type)
        set_by_input(column, NULL);
}

void
record_finish(Record *record)
{
    for (int i = 0; i < record->count; i++)
        check_null(&record->columns[i]);
}

int
record_name_match(const RecordColumn *column, const char *name, Size length)
{
    Size own_length = strlen(column->name);

    if (own_length == length && memcmp(column->name, name, length) == 0)
        return 2;
    return utf8_equal_ignoring_case(column->name, own_length, name, length);
}

void
record_set_text(RecordColumn *column, const char *text, Size length)
{
    if (memchr(text, '\0', length) != NULL)
        fail(ERRCODE_UNTRANSLATABLE_CHARACTER,
             "value does not fit column \"%s\": it holds the character U+0000", column->name);
    if (takes(column, TEXTOID))
        set_datum(column, PointerGetDatum(cstring_to_text_with_len(text, (int) length)));
    else
        set_by_input(column, pnstrdup(text, length));
}

void
record_set_boolean(RecordColumn *column, bool value)
{
    if (takes(column, BOOLOID))
        set_datum(column, BoolGetDatum(value));
    else
        set_by_input(column, pstrdup(value ? "true" : "false"));
}

void
record_set_integer(RecordColumn *column, int64 value)
{
    if (takes(column, INT8OID))
        set_datum(column, Int64GetDatum(value));
    else if (takes(column, INT4OID) && value == (int32) value)
        set_datum(column, Int32GetDatum((int32) value));
    else if (takes(column, FLOAT8OID))
        set_datum(column, Float8GetDatum((double) value));
    else if (takes(column, NUMERICOID))
        set_datum(column, NumericGetDatum(int64_to_numeric(value)));
    else
        set_by_input(column, psprintf(INT64_FORMAT, value));
}

void
record_set_real(RecordColumn *column, double value, bool single)
{
    if (takes(column, single ? FLOAT4OID : FLOAT8OID))
        set_datum(column, single ? Float4GetDatum((float) value) : Float8GetDatum(value));
    else if (isfinite(value))
        record_set_decimal(column,
                           single ? decimal_from_float((float) value) : decimal_from_double(value));
    else
        set_by_input(column, pstrdup(isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity"));
}

void
record_set_decimal(RecordColumn *column, Numeric value)
{
    Oid type = column->base_type;

    if (takes(column, NUMERICOID))
        set_datum(column, NumericGetDatum(value));
    else if (type == INT2OID || type == INT4OID || type == INT8OID)
        set_by_input(column, decimal_to_cstring(decimal_trim(value)));
    else
        set_by_input(column, decimal_to_cstring(value));
}

/* The server spells the years before 1 otherwise, so these types do not go by way of text. */
static bool
set_date(RecordColumn *column, DateTime datetime)
{
    TimestampTz timestamp;

    if (column->type != TIMESTAMPTZOID)
        datetime.seconds += datetime.offset;
    if (!datetime_to_timestamp(datetime, &timestamp))
        return false;
    if (takes(column, TIMESTAMPTZOID) || takes(column, TIMESTAMPOID))
        set_datum(column, TimestampTzGetDatum(timestamp));
    else if (takes(column, DATEOID))
        set_datum(column, DateADTGetDatum((DateADT) floor_divide(timestamp, USECS_PER_DAY)));
    return !*column->is_null;
}

void
record_set_temporal(RecordColumn *column, Value value)
{
    StringInfoData text;

    *column->is_null = true;
    if (value_has_date(value) && set_date(column, *value.datetime))
        return;

    /* The server's types take no zone in brackets, and would put a local date in the session's. */
    if (column->kind != RECORD_TEXT &&
        (value.type == VALUE_DATETIME ||
         (value_has_date(value) && column->base_type == TIMESTAMPTZOID)))
        value = value_datetime(
            (DateTime){value.datetime->seconds, value.datetime->nanos, value.datetime->offset});
    initStringInfo(&text);
    value_print_exact(&text, value);
    set_by_input(column, text.data);
}

void
record_set_jsonb(RecordColumn *column, Jsonb *value)
{
    if (takes(column, JSONBOID))
        set_datum(column, JsonbPGetDatum(value));
    else
        set_by_input(column, JsonbToCString(NULL, &value->root, VARSIZE(value)));
}

void
record_set_geometry(RecordColumn *column, const struct varlena *stored)
{
    const Geometry *geometry = (const Geometry *) stored;
    StringInfoData text;

    if (column->kind == RECORD_GEOMETRY && takes(column, geometry_type_oid()))
    {
        set_datum(column, PointerGetDatum(geometry));
        return;
    }
    initStringInfo(&text);
    if (column->base_type == BYTEAOID)
        appendStringInfoString(&text, "\\x");
    if (column->kind == RECORD_GEOMETRY)
        geometry_append_wkb(&text, geometry, WKB_EXTENDED | WKB_HEX);
    else
        geometry_append_ewkt(&text, geometry, ALL_DECIMALS);
    set_by_input(column, text.data);
}

void
record_add_item(RecordColumn *column)
{
    RecordColumn *item = column->item;

    check_null(item);
    column->items = accumArrayResult(column->items, *item->value, *item->is_null, item->type,
                                     CurrentMemoryContext);
    *item->is_null = true;
}

void
record_set_array(RecordColumn *column)
{
    set_datum(column, column->items ? makeArrayResult(column->items, CurrentMemoryContext)
                                    : PointerGetDatum(construct_empty_array(column->item->type)));
    column->items = NULL;
    if (column->type != column->base_type)
        domain_check(*column->value, false, column->type, NULL, NULL);
}
