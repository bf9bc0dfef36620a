/* cell.c: the types of CSV columns and GraphML keys, and their text forms. */
#include "graticule.h"

#include "utils/builtins.h"

#include "base/text.h"
#include "formats/property/cell.h"
#include "formats/value_json.h"
#include "geometry/io/formats.h"
#include "value/property/number.h"
#include "value/property/temporal.h"

#define WHOLE "digits without separators"
#define FRACTION "a number such as 1234.5, with a decimal point and no separators"

static const CellType cell_types[] = {
    {"String", "Text", VALUE_STRING, "string", ""},
    {"Bool", "Boolean", VALUE_BOOLEAN, "boolean", "true or false"},
    {"Byte", "Int8", VALUE_BYTE, "int", WHOLE ", from -128 to 127"},
    {"Short", "Int16", VALUE_SHORT, "int", WHOLE ", from -32768 to 32767"},
    {"Int", "Integer", VALUE_INT, "int", WHOLE " that fit in 32 bits"},
    {"Long", "Int64", VALUE_LONG, "long", WHOLE " that fit in 64 bits"},
    {"Float", "Real", VALUE_FLOAT, "float", FRACTION ", up to 3.4e38"},
    {"Double", "Float64", VALUE_DOUBLE, "double", FRACTION},
    {"BigInteger", "BigInt", VALUE_BIG_INTEGER, "string", WHOLE},
    {"BigDecimal", "Decimal", VALUE_BIG_DECIMAL, "string", FRACTION},
    {"Date", "DateTime", VALUE_DATETIME, "string", "ISO 8601, such as 2024-01-31T09:30:00Z"},
    {"LocalDateTime", "Timestamp", VALUE_LOCAL_DATETIME, "string",
     "ISO 8601, such as 2024-01-31T09:30:00"},
    {"LocalDate", "Day", VALUE_DATE, "string", "ISO 8601, such as 2024-01-31"},
    {"Time", "OffsetTime", VALUE_TIME, "string", "ISO 8601, such as 09:30:00+01:00"},
    {"LocalTime", "TimeOfDay", VALUE_LOCAL_TIME, "string", "ISO 8601, such as 09:30:00"},
    {"Duration", "Interval", VALUE_DURATION, "string", "ISO 8601, such as P1DT2H30M"},
    {"UUID", "GUID", VALUE_UUID, "string", "32 hexadecimal digits in five groups"},
    {"Geometry", "WKT", VALUE_GEOMETRY, "string", ""},
    {"GraphSON", "JSON", VALUE_OPAQUE, "string", ""},
};

#define GRAPHSON_CELL (&cell_types[lengthof(cell_types) - 1])

const CellType *
cell_type_find(const char *name)
{
    for (const CellType *type = cell_types; type <= GRAPHSON_CELL; type++)
        if (pg_strcasecmp(type->name, name) == 0 || pg_strcasecmp(type->alias, name) == 0)
            return type;
    return NULL;
}

const CellType *
cell_type_named(GraphBuilder *builder, const char *name)
{
    const CellType *found = cell_type_find(name);
    StringInfoData names;

    if (found != NULL)
        return found;
    initStringInfo(&names);
    for (const CellType *type = cell_types; type <= GRAPHSON_CELL; type++)
        appendStringInfo(&names, "%s%s", names.len > 0 ? ", " : "", type->name);
    builder_fail(builder, "unknown type \"%s\"; the types are %s", text_excerpt(name, strlen(name)),
                 names.data);
}

/* XML has no way to write these, and SQL text none for U+0000. */
static bool
has_control_character(Value text)
{
    for (uint32 i = 0; i < text.length; i++)
    {
        unsigned char byte = text.string[i];

        if (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r')
            return true;
    }
    return false;
}

const CellType *
cell_type_of(Value value)
{
    if (value.type == VALUE_STRING && has_control_character(value))
        return GRAPHSON_CELL;
    for (const CellType *type = cell_types; type < GRAPHSON_CELL; type++)
        if (type->type == value.type)
            return type;
    return GRAPHSON_CELL;
}

Value
cell_read_json(GraphBuilder *builder, const char *text, size_t length)
{
    MemoryContext memory = CurrentMemoryContext;
    volatile Value value;

    PG_TRY();
    {
        value = value_from_json(text, length, NULL);
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(memory);

        ErrorData *error = CopyErrorData();
        if (ERRCODE_TO_CATEGORY(error->sqlerrcode) != ERRCODE_DATA_EXCEPTION)
            PG_RE_THROW();
        FlushErrorState();
        builder_fail(builder, "%s%s%s", error->message, error->detail != NULL ? ": " : "",
                     error->detail != NULL ? error->detail : "");
    }
    PG_END_TRY();
    return value;
}

bool
cell_is_word(Value text, const char *word)
{
    return text.type == VALUE_STRING && text.length == strlen(word) &&
           pg_strncasecmp(text.string, word, text.length) == 0;
}

/* As SQL reads them, since COPY writes t and f. */
static bool
parse_boolean(const char *text, size_t length, Value *value)
{
    *value = value_boolean(false);
    return memchr(text, '\0', length) == NULL && parse_bool_with_len(text, length, &value->boolean);
}

/* Java and XML Schema spell the infinities differently. Digits that overflow are not one. */
static bool
parse_real(const char *text, size_t length, ValueType type, Value *value)
{
    static const struct
    {
        const char *word;
        double number;
    } words[] = {{"NaN", NAN},      {"Infinity", INFINITY}, {"-Infinity", -INFINITY},
                 {"INF", INFINITY}, {"-INF", -INFINITY},    {"+Infinity", INFINITY}};

    if (number_parse(text, length, type, value) && isfinite(value->real))
        return true;
    for (size_t i = 0; i < lengthof(words); i++)
        if (cell_is_word(value_string(text, length), words[i].word))
        {
            *value = VALUE_OF(type, .real = words[i].number);
            return true;
        }
    return false;
}

/* Spreadsheets and SQL put a space where ISO 8601 has a T. */
static bool
parse_temporal(const char *text, size_t length, ValueType type, Value *value)
{
    char *copy = memcpy(palloc(length), text, length);
    char *space = memchr(copy, ' ', length);
    DateTime datetime;

    if (space != NULL)
        *space = 'T';
    if (type != VALUE_DATETIME)
        return temporal_parse(copy, length, type, value);
    if (!datetime_parse(copy, length, &datetime))
        return false;
    *value = value_datetime(datetime);
    return true;
}

static bool
parse_scalar(ValueType type, const char *text, size_t length, Value *value)
{
    if (value_is_temporal(VALUE_OF(type)))
        return parse_temporal(text, length, type, value);
    switch (type)
    {
        case VALUE_BOOLEAN:
            return parse_boolean(text, length, value);
        case VALUE_FLOAT:
        case VALUE_DOUBLE:
            return parse_real(text, length, type, value);
        case VALUE_UUID:
            return uuid_parse(text, length, value);
        case VALUE_BIG_DECIMAL:
            return number_parse(text, length, type, value);
        default:
            /* Data frames write 31.0 in a column of integers that has gaps. */
            if (length > 2 && memcmp(text + length - 2, ".0", 2) == 0)
                length -= 2;
            return number_parse(text, length, type, value);
    }
}

Value
cell_read(GraphBuilder *builder, const CellType *type, const char *name, const char *text,
          size_t length)
{
    if (type->type == VALUE_STRING)
        return value_string(text, length);
    for (; length > 0 && (unsigned char) text[0] <= ' '; length--)
        text++;
    while (length > 0 && (unsigned char) text[length - 1] <= ' ')
        length--;
    if (length == 0)
        return value_null();
    if (type == GRAPHSON_CELL)
        return cell_read_json(builder, text, length);
    if (type->type == VALUE_GEOMETRY)
    {
        char *problem;
        Geometry *geometry = geometry_parse(text, length, &problem);

        if (geometry == NULL)
            builder_fail(builder, "\"%s\" is not a geometry: %s", name, problem);
        return VALUE_OF(VALUE_GEOMETRY, .geometry = (struct varlena *) geometry);
    }

    Value value;
    if (!parse_scalar(type->type, text, length, &value))
        builder_fail(builder, "\"%s\" is not a valid %s for \"%s\"; expected %s",
                     text_excerpt(text, length), type->name, name, type->example);
    return value;
}

void
cell_write(StringInfo out, const CellType *type, Value value)
{
    if (type == GRAPHSON_CELL)
        value_write_graphson(out, value, NULL);
    else
        value_print_exact(out, value);
}
