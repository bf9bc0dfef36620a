/*
 * values.c: most values of a type have terms under one tag, in their order. The others are in the
 * dictionary, and lie at the far ends of the type's range.
 */
#include "graticule.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "geometry/functions/library.h"
#include "geometry/typmod.h"
#include "store/model/temporal_terms.h"
#include "store/model/value_terms.h"
#include "tables/values.h"
#include "value/property/temporal.h"
#include "value/record.h"
#include "value/scalar/decimal.h"

#define OUTSIDE(low, high) "(%1$s " SQL_LESS " " low " OR %1$s " SQL_GREATER " " high ")"
#define INSIDE(low, high) "(%1$s " SQL_GREATER " " low " AND %1$s " SQL_LESS " " high ")"

#define LARGE_DECIMALS OUTSIDE("-4e9", "4e9")
#define FAR_TIMES OUTSIDE("'1701-01-01'", "'2269-01-01'")

/* The offset of UTC, in the low bits of a term. */
#define UTC_BITS 63

typedef struct TypeTerms
{
    Oid type;
    TermTag usual;
    TermTag rare[2];       /* TAG_RESERVED for none */
    const char *rare_test; /* a format, in which %1$s is the column */
} TypeTerms;

static const TypeTerms type_terms[] = {
    {BOOLOID, TAG_BOOLEAN},
    {INT2OID, TAG_INTEGER},
    {INT4OID, TAG_INTEGER},
    {INT8OID, TAG_INTEGER, {TAG_NUMBER}, OUTSIDE("-4000000000000000", "4000000000000000")},
    {FLOAT4OID, TAG_FLOAT},
    {FLOAT8OID,
     TAG_DOUBLE,
     {TAG_NUMBER},
     "(" OUTSIDE("'-1e38'", "'1e38'") " OR " INSIDE("'-1e-37'", "0") " OR " INSIDE("0",
                                                                                   "'1e-37'") ")"},
    {NUMERICOID, TAG_DECIMAL, {TAG_NUMBER, TAG_VALUE}, LARGE_DECIMALS},
    {DATEOID, TAG_DATE},
    {TIMESTAMPOID, TAG_LOCAL_DATETIME, {TAG_VALUE}, FAR_TIMES},
    {TIMESTAMPTZOID, TAG_DATETIME, {TAG_VALUE}, FAR_TIMES},
    {UUIDOID, TAG_VALUE},
    {TEXTOID, TAG_STRING},
    {VARCHAROID, TAG_STRING},
    {TIMEOID, TAG_LOCAL_TIME, {TAG_STRING}},
    {TIMETZOID, TAG_VALUE, {TAG_STRING}},
    {INTERVALOID, TAG_VALUE, {TAG_STRING}},
};

static Value
end_of_time(Oid type, bool is_first)
{
    CivilTime civil =
        is_first ? (CivilTime){-CALENDAR_MAX_YEAR, 1, 1} : (CivilTime){CALENDAR_MAX_YEAR, 12, 31};
    DateTime datetime;

    datetime_from_civil(&civil, &datetime);
    return value_moment(type == DATEOID        ? VALUE_DATE
                        : type == TIMESTAMPOID ? VALUE_LOCAL_DATETIME
                                               : VALUE_DATETIME,
                        datetime);
}

Value
column_value(MappedGraph *graph, SourceColumn *column, Datum datum)
{
    const char *problem = NULL;

    if (unlikely(column->conversion == NULL))
    {
        MemoryContext caller = MemoryContextSwitchTo(graph->memory);

        column->conversion = sql_conversion_create(column->type, false);
        MemoryContextSwitchTo(caller);
    }

    Value value = sql_value(column->conversion, datum, &problem);

    if (unlikely(problem != NULL) &&
        (column->type == DATEOID || column->type == TIMESTAMPOID || column->type == TIMESTAMPTZOID))
        return end_of_time(column->type, value.string[0] == '-');
    return value;
}

TermId
column_term(MappedGraph *graph, SourceColumn *column, Datum datum, bool is_null)
{
    Value value = is_null ? value_null() : column_value(graph, column, datum);

    return value_is_null(value) ? TERM_NONE : value_term_find_or_local(graph->graph, value);
}

bool
column_is_geometry(const SourceColumn *column)
{
    return column->type == geometry_type_oid();
}

/* A usual tag of TAG_RESERVED stands for any. */
static TypeTerms
terms_of_type(Oid type)
{
    for (size_t i = 0; i < lengthof(type_terms); i++)
        if (type_terms[i].type == type)
            return type_terms[i];
    if (type == JSONOID || type == JSONBOID)
        return (TypeTerms){type};
    if (sql_type_is_geometry(type))
        return (TypeTerms){type, TAG_GEOMETRY};
    return (TypeTerms){type, type_is_array(type) ? TAG_VALUE : TAG_STRING};
}

bool
column_may_hold(const SourceColumn *column, TermRange terms)
{
    TypeTerms type = terms_of_type(column->type);

    if (terms.last < term_make(TAG_STRING, 0))
        return false;
    for (size_t i = 0; i < lengthof(type.rare); i++)
        if (type.rare[i] != TAG_RESERVED && range_meets_tag(terms, type.rare[i]))
            return true;
    return type.usual == TAG_RESERVED || range_meets_tag(terms, type.usual);
}

bool
column_digits(const SourceColumn *column, int *precision, int *scale)
{
    int32 modifier = column->modifier - VARHDRSZ;

    /* The scale is eleven bits with a sign. */
    *precision = modifier >> 16 & 0xFFFF;
    *scale = ((modifier & 0x7FF) ^ 1024) - 1024;
    return column->modifier >= VARHDRSZ;
}

bool
datum_of_moment(Value moment, Datum *datum)
{
    DateTime datetime = *moment.datetime;
    int64 day = floor_divide(datetime.seconds, SECS_PER_DAY) - calendar_day_number(2000, 1, 1);
    TimestampTz timestamp;

    if (moment.type == VALUE_DATE)
    {
        *datum = DateADTGetDatum((DateADT) day);
        return IS_VALID_DATE(day);
    }
    datetime.nanos -= datetime.nanos % 1000;
    if (!datetime_to_timestamp(datetime, &timestamp))
        return false;
    *datum = TimestampTzGetDatum(timestamp);
    return true;
}

/* The parameter for one end of a range of ordered terms, or NULL if that leaves it open. */
static const char *
bound_parameter(SqlParameters *parameters, Oid type, TermId term)
{
    TermTag tag = term_tag(term);
    Datum datum;

    if (term == term_tag_range(tag).first || term == term_tag_range(tag).last)
        return NULL;
    if (tag == TAG_INTEGER)
        return sql_parameter(parameters, INT8OID, Int64GetDatum(term_integer(term)));
    if (tag == TAG_DOUBLE)
        return sql_parameter(parameters, FLOAT8OID, Float8GetDatum(term_double(term)));
    if (tag == TAG_FLOAT && term_payload(term) <= PG_UINT32_MAX && !isnan(term_float(term)))
        return sql_parameter(parameters, FLOAT4OID, Float4GetDatum(term_float(term)));
    if (tag == TAG_DECIMAL)
        return sql_parameter(parameters, NUMERICOID,
                             NumericGetDatum(decimal_from_scaled(term_decimal_millionths(term),
                                                                 TERM_DECIMAL_MAX_SCALE)));
    if (tag == TAG_DATETIME)
        term = (term & ~(TermId) TERM_OFFSET_MASK) | UTC_BITS;
    if ((tag == TAG_DATE || tag == TAG_DATETIME || tag == TAG_LOCAL_DATETIME) &&
        datum_of_moment(term_moment(term), &datum))
        return sql_parameter(parameters, type, datum);
    return NULL;
}

static const char *
within_bounds(SqlParameters *parameters, const char *name, Oid type, TermRange terms)
{
    const char *low = bound_parameter(parameters, type, terms.first);

    if (low != NULL && term_tag(terms.first) == TAG_INTEGER &&
        term_integer(terms.first) == term_integer(terms.last))
        return psprintf("%s " SQL_EQUAL " %s", name, low);

    const char *high = bound_parameter(parameters, type, terms.last);

    parameters->shape_plan = true;
    return sql_and(low != NULL ? psprintf("%s " SQL_AT_LEAST " %s", name, low) : NULL,
                   high != NULL ? psprintf("%s " SQL_AT_MOST " %s", name, high) : NULL);
}

const char *
column_meets_box(SqlParameters *parameters, const char *alias, const SourceColumn *column, Box box)
{
    Geometry *shape = geometry_from_box(typmod_srid(column->modifier), box);

    return psprintf("%s " SQL_BOXES_MEET " %s", sql_column(alias, column),
                    sql_parameter(parameters, column->type, PointerGetDatum(shape)));
}

static const char *
equals_string(SqlParameters *parameters, const char *name, Oid type, Value string)
{
    if (memchr(string.string, '\0', string.length) != NULL)
        return "false";

    bool is_text = type == TEXTOID || type == VARCHAROID || type == BPCHAROID;
    Datum text = PointerGetDatum(cstring_to_text_with_len(string.string, (int) string.length));

    return psprintf(is_text ? "%s " SQL_EQUAL " %s"
                            : "pg_catalog.format('%%s', %s) " SQL_EQUAL " %s",
                    name, sql_parameter(parameters, type == BPCHAROID ? type : TEXTOID, text));
}

/* For a value that is in the dictionary. NULL if SQL has no simple test for it. */
static const char *
equals_value(SqlParameters *parameters, const char *alias, const SourceColumn *column, Value value)
{
    const char *name = sql_column(alias, column);
    Oid type = column->type;

    if (value.type == VALUE_STRING)
        return equals_string(parameters, name, type, value);
    if (type == UUIDOID || type == INT8OID)
    {
        if (value.type != (type == UUIDOID ? VALUE_UUID : VALUE_LONG))
            return "false";
        return psprintf("%s " SQL_EQUAL " %s", name,
                        sql_parameter(parameters, type,
                                      type == UUIDOID ? PointerGetDatum(value.uuid)
                                                      : Int64GetDatum(value.integer)));
    }
    if (value.type != VALUE_GEOMETRY || !column_is_geometry(column))
        return NULL;

    Box box = geometry_box((const Geometry *) value.geometry);

    return box_is_empty(box) ? NULL : column_meets_box(parameters, alias, column, box);
}

const char *
column_within(MappedGraph *graph, SqlParameters *parameters, const char *alias,
              const SourceColumn *column, TermRange terms)
{
    TypeTerms type = terms_of_type(column->type);
    TermTag tag = term_tag(terms.first);
    const char *name = sql_column(alias, column);
    const char *condition = NULL;
    int precision;
    int scale;

    if (tag != term_tag(terms.last) || type.usual == TAG_RESERVED)
        return NULL;
    if (!term_in_dictionary(terms.first))
        return tag == TAG_BOOLEAN && terms.first == terms.last
                   ? psprintf("%s%s", term_payload(terms.first) != 0 ? "" : "NOT ", name)
                   : within_bounds(parameters, name, column->type, terms);
    if (terms.first == terms.last)
        condition = equals_value(parameters, alias, column, term_value(graph->graph, terms.first));
    if (condition != NULL || type.rare_test == NULL)
        return condition;
    condition = psprintf(type.rare_test, name);
    if (column->type == NUMERICOID && tag == TAG_VALUE &&
        (!column_digits(column, &precision, &scale) || scale > TERM_DECIMAL_MAX_SCALE))
        return psprintf("(%s OR pg_catalog.scale(%s) " SQL_GREATER " %d)", condition, name,
                        TERM_DECIMAL_MAX_SCALE);
    return condition;
}
