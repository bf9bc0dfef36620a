/* comparison.c: compares a column with the nearest value that its own type has. */
#include "graticule.h"

#include <float.h>
#include <math.h>

#include "utils/builtins.h"

#include "base/memory_limit.h"
#include "cypher/tables/comparison.h"
#include "cypher/values/compare.h"
#include "cypher/values/types.h"
#include "tables/key_types.h"
#include "tables/values.h"
#include "value/property/number.h"
#include "value/scalar/decimal.h"

#define BY_BYTES " COLLATE pg_catalog.\"C\""

/* Columns of one family compare with each other as they do in Cypher. */
typedef enum Family
{
    FAMILY_OTHER,
    FAMILY_BOOLEAN,
    FAMILY_INTEGER,
    FAMILY_UUID,
    FAMILY_DATE,
    FAMILY_LOCAL_DATETIME,
    FAMILY_DATETIME,
    FAMILY_TEXT,
    FAMILY_ENUM,
    FAMILY_REAL, /* this and the next have a NaN, which in SQL is the largest number */
    FAMILY_NUMERIC
} Family;

/* A value of SQL's with no other between it and one of Cypher's. */
typedef struct NearestDatum
{
    Oid type;
    Datum datum;
    int order; /* of it against Cypher's */
} NearestDatum;

static const char *const operators[] = {
    [EXPRESSION_EQUAL] = SQL_EQUAL,     [EXPRESSION_NOT_EQUAL] = SQL_NOT_EQUAL,
    [EXPRESSION_LESS] = SQL_LESS,       [EXPRESSION_LESS_OR_EQUAL] = SQL_AT_MOST,
    [EXPRESSION_GREATER] = SQL_GREATER, [EXPRESSION_GREATER_OR_EQUAL] = SQL_AT_LEAST};

static Family
family_of(const SourceColumn *column)
{
    switch (column->type)
    {
        case BOOLOID:
            return FAMILY_BOOLEAN;
        case INT2OID:
        case INT4OID:
        case INT8OID:
            return FAMILY_INTEGER;
        case UUIDOID:
            return FAMILY_UUID;
        case DATEOID:
            return FAMILY_DATE;
        case TIMESTAMPOID:
            return FAMILY_LOCAL_DATETIME;
        case TIMESTAMPTZOID:
            return FAMILY_DATETIME;
        case TEXTOID:
        case VARCHAROID:
            return FAMILY_TEXT;
        case FLOAT4OID:
        case FLOAT8OID:
            return FAMILY_REAL;
        case NUMERICOID:
            return FAMILY_NUMERIC;
        default:
            return type_is_enum(column->type) ? FAMILY_ENUM : FAMILY_OTHER;
    }
}

/* Cypher reads a numeric as a double, which keeps so many digits apart. */
static bool
fits_a_double(const SourceColumn *column)
{
    int precision;
    int scale;

    return column_digits(column, &precision, &scale) && precision <= DBL_DIG &&
           abs(scale) < DBL_MAX_10_EXP / 2;
}

static const char *
operand_sql(ColumnOperand operand, bool orders)
{
    const char *name = sql_column(operand.alias, operand.column);
    Family family = family_of(operand.column);

    if (family == FAMILY_NUMERIC && !fits_a_double(operand.column))
        return psprintf("%s::pg_catalog.float8", name);
    if (family == FAMILY_ENUM)
        return psprintf("%s::pg_catalog.text" BY_BYTES, name);
    return family == FAMILY_TEXT && (orders || key_type(operand.column) != KEY_TEXT)
               ? psprintf("%s" BY_BYTES, name)
               : name;
}

static bool
is_sql_text(Value value)
{
    return value.type == VALUE_STRING && memchr(value.string, '\0', value.length) == NULL;
}

static Datum
text_datum(Value string)
{
    return PointerGetDatum(cstring_to_text_with_len(string.string, (int) string.length));
}

static bool
nearest_number(const SourceColumn *column, Value value, NearestDatum *nearest)
{
    Family family = family_of(column);

    if (value.type != VALUE_LONG && (value.type != VALUE_DOUBLE || !(fabs(value.real) < DBL_MAX)))
        return false;

    double real = number_to_double(value);

    if (family == FAMILY_INTEGER)
    {
        if (value.type == VALUE_DOUBLE && !FLOAT8_FITS_IN_INT64(real))
            return false;

        int64 whole = value.type == VALUE_LONG ? value.integer : (int64) real;

        *nearest =
            (NearestDatum){INT8OID, Int64GetDatum(whole), cypher_order(value_long(whole), value)};
        return true;
    }
    *nearest =
        (NearestDatum){FLOAT8OID, Float8GetDatum(real), cypher_order(value_double(real), value)};
    if (family == FAMILY_NUMERIC && fits_a_double(column))
        *nearest =
            (NearestDatum){NUMERICOID, NumericGetDatum(decimal_from_double(real)), nearest->order};
    return true;
}

static bool
find_nearest(MappedGraph *graph, SourceColumn *column, Value value, NearestDatum *nearest)
{
    static const ValueType moments[] = {[FAMILY_DATE] = VALUE_DATE,
                                        [FAMILY_LOCAL_DATETIME] = VALUE_LOCAL_DATETIME,
                                        [FAMILY_DATETIME] = VALUE_DATETIME};
    Family family = family_of(column);
    Value uuid;

    *nearest = (NearestDatum){column->type};
    switch (family)
    {
        case FAMILY_BOOLEAN:
            nearest->datum = BoolGetDatum(value.type == VALUE_BOOLEAN && value.boolean);
            return value.type == VALUE_BOOLEAN;
        case FAMILY_UUID:
            if (value.type != VALUE_STRING || !uuid_parse(value.string, value.length, &uuid))
                return false;
            nearest->datum = PointerGetDatum(uuid.uuid);
            return value_same(cypher_value(uuid), value);
        case FAMILY_DATE ... FAMILY_DATETIME:
            if (value.type != moments[family] || !datum_of_moment(value, &nearest->datum))
                return false;
            nearest->order = cypher_order(column_value(graph, column, nearest->datum), value);
            return true;
        case FAMILY_TEXT:
        case FAMILY_ENUM:
            if (is_sql_text(value))
                *nearest = (NearestDatum){TEXTOID, text_datum(value)};
            return is_sql_text(value);
        default:
            return family != FAMILY_OTHER && nearest_number(column, value, nearest);
    }
}

static const char *
compare_with_neighbour(SqlParameters *parameters, const char *name, const char *test, double real,
                       double toward)
{
    return psprintf("%s %s %s", name, test,
                    sql_parameter(parameters, NUMERICOID,
                                  NumericGetDatum(decimal_from_double(nextafter(real, toward)))));
}

/* The doubles on either side decide for all other values, and can use an index as the cast cannot.
 */
static const char *
compare_long_numeric(SqlParameters *parameters, ColumnOperand left, ExpressionKind kind,
                     double real)
{
    const char *name = sql_column(left.alias, left.column);
    const char *above = compare_with_neighbour(parameters, name, SQL_GREATER, real, -INFINITY);
    const char *below = compare_with_neighbour(parameters, name, SQL_LESS, real, INFINITY);
    const char *test = psprintf("%s %s %s", operand_sql(left, true),
                                operators[kind == EXPRESSION_NOT_EQUAL ? EXPRESSION_EQUAL : kind],
                                sql_parameter(parameters, FLOAT8OID, Float8GetDatum(real)));

    if (kind >= EXPRESSION_GREATER)
        return psprintf("(%s AND %s " SQL_NOT_EQUAL " 'NaN' AND (NOT %s OR %s))", above, name,
                        below, test);
    if (kind >= EXPRESSION_LESS)
        return psprintf("(%s AND (NOT %s OR %s))", below, above, test);
    return psprintf("(%s(%s AND %s AND %s))", kind == EXPRESSION_EQUAL ? "" : "NOT ", above, below,
                    test);
}

const char *
compare_with_value(MappedGraph *graph, SqlParameters *parameters, ColumnOperand left,
                   ExpressionKind kind, Value right)
{
    bool is_greater = kind >= EXPRESSION_GREATER;
    bool orders = kind >= EXPRESSION_LESS;
    NearestDatum nearest;

    if (value_is_null(right))
        return SQL_UNKNOWN;
    if (!find_nearest(graph, left.column, right, &nearest))
        return NULL;

    const char *name = operand_sql(left, orders);

    /* No value equals it, but a null must stay unknown. */
    if (nearest.order != 0 && !orders)
        return psprintf("(%s %s %s)", name, kind == EXPRESSION_EQUAL ? SQL_LESS : SQL_EQUAL, name);
    if (nearest.order < 0)
        kind = is_greater ? EXPRESSION_GREATER : EXPRESSION_LESS_OR_EQUAL;
    else if (nearest.order > 0)
        kind = is_greater ? EXPRESSION_GREATER_OR_EQUAL : EXPRESSION_LESS;
    if (left.column->type == NUMERICOID && nearest.type == FLOAT8OID)
        return compare_long_numeric(parameters, left, kind, DatumGetFloat8(nearest.datum));
    return psprintf("(%s %s %s%s)", name, operators[kind],
                    sql_parameter(parameters, nearest.type, nearest.datum),
                    is_greater && family_of(left.column) >= FAMILY_REAL
                        ? psprintf(" AND %s " SQL_NOT_EQUAL " 'NaN'", name)
                        : "");
}

const char *
compare_columns(ColumnOperand left, ExpressionKind kind, ColumnOperand right)
{
    Family family = family_of(left.column);
    bool by_bytes = kind >= EXPRESSION_LESS || left.column->collation != right.column->collation;

    if (family != family_of(right.column) || family == FAMILY_OTHER || family >= FAMILY_REAL)
        return NULL;
    return psprintf("(%s %s %s)", operand_sql(left, by_bytes), operators[kind],
                    operand_sql(right, by_bytes));
}

const char *
compare_with_list(MappedGraph *graph, SqlParameters *parameters, ColumnOperand left,
                  const ValueList *items)
{
    Datum *datums = palloc(items->count * sizeof(Datum));
    NearestDatum nearest = {0};

    if (items->count == 0)
        return "false";
    for (int i = 0; i < items->count; i++)
    {
        query_tick();
        if (!find_nearest(graph, left.column, items->items[i], &nearest) || nearest.order != 0)
            return NULL;
        datums[i] = nearest.datum;
    }
    parameters->shape_plan |= items->count > FEW_ITEMS;
    return psprintf("(%s " SQL_EQUAL " ANY (%s))", operand_sql(left, false),
                    sql_array_parameter(parameters, nearest.type, datums, items->count));
}

const char *
compare_with_part(SqlParameters *parameters, ColumnOperand left, const char *test, Value part)
{
    Family family = family_of(left.column);

    if ((family != FAMILY_TEXT && family != FAMILY_ENUM) || !is_sql_text(part))
        return NULL;

    const char *name = operand_sql(left, false);
    const char *text = sql_parameter(parameters, TEXTOID, text_datum(part));

    if (strcmp(test, "CONTAINS") == 0)
        return psprintf("(pg_catalog.strpos(%s, %s) " SQL_GREATER " 0)", name, text);
    if (strcmp(test, "ENDS WITH") == 0)
        return psprintf("(pg_catalog.right(%s, pg_catalog.length(%s)) " SQL_EQUAL " %s)", name,
                        text, text);

    /* Only a known prefix can use an index. */
    parameters->shape_plan = true;
    return psprintf("pg_catalog.starts_with(%s, %s)", name, text);
}

const char *
column_sort_key(ColumnOperand operand, bool is_last)
{
    Family family = family_of(operand.column);

    if (family == FAMILY_NUMERIC && is_last)
        return sql_column(operand.alias, operand.column);
    return family == FAMILY_OTHER ? NULL : operand_sql(operand, true);
}

bool
column_can_be_grouped(const SourceColumn *column)
{
    Family family = family_of(column);

    return family == FAMILY_TEXT ? key_type(column) == KEY_TEXT : family != FAMILY_OTHER;
}
