/* value_codec.c: the bytes under which the dictionary keeps a value. */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "geometry/io/formats.h"
#include "store/model/value_codec.h"
#include "value/property/number.h"
#include "value/property/temporal.h"
#include "value/scalar/decimal.h"

/* These are stored. A type without a letter cannot be. */
static const char type_letters[VALUE_OPAQUE + 1] = {
    [VALUE_NULL] = '0',        [VALUE_BOOLEAN] = 'z',  [VALUE_BYTE] = 'b',
    [VALUE_SHORT] = 'h',       [VALUE_INT] = 'i',      [VALUE_LONG] = 'l',
    [VALUE_BIG_INTEGER] = 'n', [VALUE_FLOAT] = 'f',    [VALUE_DOUBLE] = 'd',
    [VALUE_BIG_DECIMAL] = 'm', [VALUE_DATETIME] = 't', [VALUE_STRING] = 's',
    [VALUE_UUID] = 'u',        [VALUE_SET] = 'S',      [VALUE_LIST] = 'L',
    [VALUE_MAP] = 'M',         [VALUE_TREE] = 'T',     [VALUE_ENTRY] = 'E',
    [VALUE_TOKEN] = 'k',       [VALUE_GEOMETRY] = 'g', [VALUE_LOCAL_DATETIME] = 'w',
    [VALUE_DATE] = 'y',        [VALUE_TIME] = 'o',     [VALUE_LOCAL_TIME] = 'c',
    [VALUE_DURATION] = 'p',
};

/* A VALUE_DATETIME with a named zone, whose name follows its numbers. */
#define NAMED_ZONE_LETTER 'Z'

static void
put_bytes(StringInfo out, const char *bytes, Size length)
{
    pq_sendint32(out, length);
    text_append(out, bytes, length);
}

static void
put_text(StringInfo out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

static void
encode_scalar(StringInfo out, Value value)
{
    StringInfoData wkb;

    switch (value.type)
    {
        case VALUE_NULL:
            break;
        case VALUE_BOOLEAN:
            pq_sendbyte(out, value.boolean);
            break;
        case VALUE_BIG_INTEGER:
        case VALUE_BIG_DECIMAL:
            put_text(out, decimal_to_cstring(value.numeric));
            break;
        case VALUE_FLOAT:
        case VALUE_DOUBLE:
            pq_sendfloat8(out, isnan(value.real) ? NAN : value.real);
            break;
        case VALUE_DATETIME:
        case VALUE_LOCAL_DATETIME:
        case VALUE_DATE:
        case VALUE_TIME:
        case VALUE_LOCAL_TIME:
            pq_sendint64(out, value.datetime->seconds);
            pq_sendint32(out, value.datetime->nanos);
            pq_sendint32(out, value.datetime->offset);
            if (value.datetime->zone != NULL)
                put_text(out, time_zone_name(value.datetime->zone));
            break;
        case VALUE_DURATION:
            pq_sendint64(out, value.duration->months);
            pq_sendint64(out, value.duration->days);
            pq_sendint64(out, value.duration->seconds);
            pq_sendint32(out, value.duration->nanos);
            break;
        case VALUE_STRING:
            put_bytes(out, value.string, value.length);
            break;
        case VALUE_UUID:
            text_append(out, (const char *) value.uuid->data, UUID_LEN);
            break;
        case VALUE_TOKEN:
            put_text(out, token_family(value.token));
            put_text(out, token_name(value.token));
            break;
        case VALUE_GEOMETRY:
            initStringInfo(&wkb);
            geometry_append_wkb(&wkb, (const Geometry *) value.geometry, WKB_EXTENDED);
            put_bytes(out, wkb.data, wkb.len);
            pfree(wkb.data);
            break;
        default:
            pq_sendint64(out, value.integer);
    }
}

static bool
encode(StringInfo out, Value value, int depth, ValueType *refused)
{
    if (depth > STORED_VALUE_MAX_DEPTH)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "a property value may nest at most %d deep",
             STORED_VALUE_MAX_DEPTH);
    query_tick();
    *refused = value.type;
    if (type_letters[value.type] == '\0')
        return false;
    appendStringInfoChar(out, value.type == VALUE_DATETIME && value.datetime->zone != NULL
                                  ? NAMED_ZONE_LETTER
                                  : type_letters[value.type]);
    if (value.type == VALUE_ENTRY)
        return encode(out, value.entry->key, depth + 1, refused) &&
               encode(out, value.entry->value, depth + 1, refused);
    if (!value_is_collection(value) && !value_is_map(value))
    {
        encode_scalar(out, value);
        return true;
    }

    const ValueList *items = value_is_map(value) ? &value.map->keys.members : value.list;

    pq_sendint32(out, items->count);
    for (int i = 0; i < items->count; i++)
    {
        if (!encode(out, items->items[i], depth + 1, refused) ||
            (value_is_map(value) && !encode(out, value.map->values[i], depth + 1, refused)))
            return false;
    }
    return true;
}

bool
value_encode(StringInfo out, Value value, ValueType *refused)
{
    return encode(out, value, 0, refused);
}

typedef struct Decoder
{
    const char *next;
    const char *end;
} Decoder;

static void
require(bool sound)
{
    if (!sound)
        fail(ERRCODE_DATA_CORRUPTED, "a stored property value is damaged");
}

static const char *
take(Decoder *decoder, Size length)
{
    require(length <= (Size) (decoder->end - decoder->next));
    decoder->next += length;
    return decoder->next - length;
}

static uint64
take_number(Decoder *decoder, int size)
{
    const uint8 *bytes = (const uint8 *) take(decoder, size);
    uint64 number = 0;

    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static Value
take_bytes(Decoder *decoder)
{
    uint32 length = take_number(decoder, 4);

    return value_string(take(decoder, length), length);
}

static DateTime
take_datetime(Decoder *decoder)
{
    DateTime datetime = {0};

    datetime.seconds = (int64) take_number(decoder, 8);
    datetime.nanos = (int32) take_number(decoder, 4);
    datetime.offset = (int32) take_number(decoder, 4);
    require(datetime_is_valid(datetime));
    return datetime;
}

/* On a server that lacks the zone, the value keeps its instant and its offset. */
static Value
take_zoned_datetime(Decoder *decoder)
{
    DateTime datetime = take_datetime(decoder);
    Value name = take_bytes(decoder);

    datetime.zone = time_zone_find(name.string, name.length);
    return value_datetime(datetime);
}

static Value
take_duration(Decoder *decoder)
{
    Duration duration;

    duration.months = (int64) take_number(decoder, 8);
    duration.days = (int64) take_number(decoder, 8);
    duration.seconds = (int64) take_number(decoder, 8);
    require(duration_make(duration.months, duration.days, duration.seconds,
                          (int64) take_number(decoder, 4), &duration));
    return value_duration(duration);
}

static Value
take_token(Decoder *decoder)
{
    char *family = value_to_cstring(take_bytes(decoder), NULL);
    Token token;

    require(token_find(family, value_to_cstring(take_bytes(decoder), NULL), &token));
    return value_token(token);
}

Value
value_decode_geometry(const char *bytes, Size length)
{
    char *problem;
    Geometry *geometry = geometry_from_any_wkb(bytes, length, &problem);

    require(geometry != NULL);
    return value_geometry(geometry);
}

static Value
decode_scalar(Decoder *decoder, ValueType type)
{
    Value value = {type};
    Value bytes;

    switch (type)
    {
        case VALUE_NULL:
            return value;
        case VALUE_BOOLEAN:
            return value_boolean(take_number(decoder, 1) != 0);
        case VALUE_BIG_INTEGER:
        case VALUE_BIG_DECIMAL:
            bytes = take_bytes(decoder);
            require(number_parse(bytes.string, bytes.length, type, &value));
            return value;
        case VALUE_DATETIME:
        case VALUE_LOCAL_DATETIME:
        case VALUE_DATE:
        case VALUE_TIME:
        case VALUE_LOCAL_TIME:
            return value_moment(type, take_datetime(decoder));
        case VALUE_DURATION:
            return take_duration(decoder);
        case VALUE_STRING:
            bytes = take_bytes(decoder);
            require(utf8_is_valid(bytes.string, bytes.length));
            return value_copy(bytes);
        case VALUE_UUID:
            return value_uuid((const pg_uuid_t *) take(decoder, UUID_LEN));
        case VALUE_TOKEN:
            return take_token(decoder);
        case VALUE_GEOMETRY:
            bytes = take_bytes(decoder);
            return value_decode_geometry(bytes.string, bytes.length);
        default:
            /* The bits of a real share their place with the integer. */
            value.integer = (int64) take_number(decoder, 8);
            return type == VALUE_FLOAT ? value_float(value.real) : value;
    }
}

static Value decode(Decoder *decoder, int depth);

/* The count is not trusted with an allocation: each item must first prove to be there. */
static Value
decode_collection(Decoder *decoder, ValueType type, int depth)
{
    Value value = {type};

    if (value_is_map(value))
        value.map = map_create(0);
    else
        value.list = value_list_create(0);
    for (uint64 left = take_number(decoder, 4); left > 0; left--)
    {
        Value item = decode(decoder, depth + 1);

        if (value_is_map(value))
        {
            Value mapped = decode(decoder, depth + 1);

            require(type != VALUE_TREE || mapped.type == VALUE_TREE);
            map_put(value.map, item, mapped);
        }
        else
            value_list_add(value.list, item);
    }
    return type == VALUE_SET ? value_set(set_from_list(value.list)) : value;
}

static Value
decode(Decoder *decoder, int depth)
{
    char letter = *take(decoder, 1);
    const char *found = memchr(type_letters, letter, sizeof type_letters);

    query_tick();
    if (letter == NAMED_ZONE_LETTER)
        return take_zoned_datetime(decoder);
    require(letter != '\0' && found != NULL && depth <= STORED_VALUE_MAX_DEPTH);

    Value value = {(ValueType) (found - type_letters)};

    if (value_is_collection(value) || value_is_map(value))
        return decode_collection(decoder, value.type, depth);
    if (value.type != VALUE_ENTRY)
        return decode_scalar(decoder, value.type);

    Value key = decode(decoder, depth + 1);

    return value_entry(key, decode(decoder, depth + 1));
}

Value
value_decode(const char *bytes, Size length)
{
    Decoder decoder = {bytes, bytes + length};
    Value value = decode(&decoder, 0);

    require(decoder.next == decoder.end);
    return value;
}

bool
value_bytes_are_datetime(const char *bytes, Size length)
{
    return length > 0 && bytes[0] == type_letters[VALUE_DATETIME];
}
