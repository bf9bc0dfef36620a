/* sql_value.c: converts the types that graphs share with SQL directly, and others by their text. */
#include "graticule.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "base/memory_limit.h"
#include "formats/sql_value.h"
#include "formats/value_json.h"
#include "geometry/io/formats.h"
#include "value/property/temporal.h"

struct SqlConversion
{
    Oid type;
    bool is_geometry; /* ours, or another extension's */
    bool is_stored_form;
    bool reads_graphson;
    FmgrInfo output;
    SqlConversion *element; /* for arrays */
};

SqlConversion *
sql_conversion_create(Oid type, bool reads_graphson)
{
    SqlConversion *conversion = palloc0(sizeof(SqlConversion));
    Oid output;
    bool varlena;

    check_stack_depth();
    conversion->reads_graphson = reads_graphson;
    conversion->type = getBaseType(type);
    getTypeOutputInfo(conversion->type, &output, &varlena);
    fmgr_info(output, &conversion->output);
    conversion->is_geometry = sql_type_is_geometry(conversion->type);
    conversion->is_stored_form = conversion->is_geometry && conversion->type == geometry_type_oid();

    Oid element = get_element_type(conversion->type);
    if (OidIsValid(element))
        conversion->element = sql_conversion_create(element, reads_graphson);
    return conversion;
}

static Value
convert_dimension(SqlConversion *element, ArrayIterator items, const int *sizes, int dimensions,
                  const char **problem)
{
    ValueList *list = value_list_create(0);

    for (int i = 0; dimensions > 0 && i < sizes[0]; i++)
    {
        Datum item;
        bool null;

        query_tick();
        if (dimensions > 1)
            value_list_add(list,
                           convert_dimension(element, items, sizes + 1, dimensions - 1, problem));
        else if (array_iterate(items, &item, &null))
            value_list_add(list, null ? value_null() : sql_value(element, item, problem));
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

static bool
convert_time(ValueType type, TimeADT time, int32 offset, Value *value)
{
    if (time >= USECS_PER_DAY)
        return false;
    *value = value_moment(type, (DateTime){time / USECS_PER_SEC - offset,
                                           (int32) (time % USECS_PER_SEC) * 1000, offset});
    return true;
}

/* A duration holds every finite interval. */
static bool
convert_interval(const Interval *interval, Value *value)
{
    Duration duration;

    if (interval_is_infinite(interval))
        return false;
    duration_make(interval->month, interval->day, interval->time / USECS_PER_SEC,
                  interval->time % USECS_PER_SEC * 1000, &duration);
    *value = value_duration(duration);
    return true;
}

static bool
convert_temporal(Oid type, Datum datum, Value *value)
{
    if (type == TIMEOID)
        return convert_time(VALUE_LOCAL_TIME, DatumGetTimeADT(datum), 0, value);
    if (type == TIMETZOID)
        return convert_time(VALUE_TIME, DatumGetTimeTzADTP(datum)->time,
                            -DatumGetTimeTzADTP(datum)->zone, value);
    if (type == INTERVALOID)
        return convert_interval(DatumGetIntervalP(datum), value);
    if (type == DATEOID ? DATE_NOT_FINITE(DatumGetDateADT(datum))
                        : TIMESTAMP_NOT_FINITE(DatumGetTimestamp(datum)))
        return false;
    if (type == DATEOID)
        *value = value_moment(
            VALUE_DATE,
            (DateTime){(calendar_day_number(2000, 1, 1) + DatumGetDateADT(datum)) * SECS_PER_DAY});
    else
        *value = value_moment(type == TIMESTAMPOID ? VALUE_LOCAL_DATETIME : VALUE_DATETIME,
                              datetime_from_timestamp(DatumGetTimestamp(datum)));
    return true;
}

static Value
convert_by_text(SqlConversion *conversion, Datum datum, const char **problem)
{
    const char *text = OutputFunctionCall(&conversion->output, datum);
    char *fault;

    if (conversion->type == JSONOID || conversion->type == JSONBOID)
        return conversion->reads_graphson ? value_from_json(text, strlen(text), NULL)
                                          : value_from_plain_json(text, strlen(text));
    if (!conversion->is_geometry)
        return value_cstring(text);

    const Geometry *geometry = geometry_parse(text, strlen(text), &fault);

    if (geometry != NULL)
        return value_geometry(geometry);
    *problem = psprintf("is not a geometry: %s", fault);
    return value_cstring(text);
}

static Value
convert_other(SqlConversion *conversion, Datum datum, const char **problem)
{
    if (conversion->is_stored_form)
    {
        const Geometry *geometry = any_geometry_from_datum(datum);

        if (geometry_has_simple_types(geometry))
            return value_geometry(geometry);
    }
    if (conversion->element == NULL)
        return convert_by_text(conversion, datum, problem);

    ArrayType *array = DatumGetArrayTypeP(datum);

    return convert_dimension(conversion->element, array_create_iterator(array, 0, NULL),
                             ARR_DIMS(array), ARR_NDIM(array), problem);
}

Value
sql_value(SqlConversion *conversion, Datum datum, const char **problem)
{
    Oid type = conversion->type;
    const text *string;
    Value value;

    switch (type)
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
        case TEXTOID:
        case VARCHAROID:
            string = DatumGetTextPP(datum);
            return value_string(VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string));
        case DATEOID:
        case TIMESTAMPOID:
        case TIMESTAMPTZOID:
        case TIMEOID:
        case TIMETZOID:
        case INTERVALOID:
            if (convert_temporal(type, datum, &value))
                return value;
            *problem = type == TIMEOID || type == TIMETZOID
                           ? "is 24:00, which a graph's times cannot be"
                           : "is infinite, which a graph's dates cannot be";
            return convert_by_text(conversion, datum, problem);
        default:
            return convert_other(conversion, datum, problem);
    }
}
