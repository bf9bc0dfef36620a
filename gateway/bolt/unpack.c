/* unpack.c: reads what a driver sends, as the parameters that the extension takes. */
#include <inttypes.h>

#include "base/failure.h"
#include "base/memory.h"
#include "base/temporal.h"
#include "bolt/packstream.h"

static Json *unpack_value(Text *rest, int depth);

static Json *
unpack_items(Text *rest, const char *type, uint64_t count, int depth)
{
    Json *items = json_create(JSON_ARRAY, type);

    check_nesting(depth);
    while (items->count < count)
        json_add(items, NULL, unpack_value(rest, depth + 1));
    return items;
}

static Json *
unpack_map(Text *rest, uint64_t count, int depth)
{
    Json *map = unpack_items(rest, "g:Map", 2 * count, depth);

    for (const Json *key = map->first; key != NULL; key = key->next->next)
        if (key->kind != JSON_STRING || key->type != NULL)
            fail(MALFORMED, "the keys of a map must be strings");
    return map;
}

/* A structure's fields, which are taken in order. */
typedef struct Fields
{
    const Json *next;
} Fields;

static const Json *
take_field(Fields *fields)
{
    const Json *field = fields->next;

    if (field == NULL)
        fail(MALFORMED, "a structure has too few fields");
    fields->next = field->next;
    return field;
}

static int64_t
take_integer(Fields *fields)
{
    return json_to_integer(take_field(fields));
}

static Json *
read_time(Fields *fields, bool has_offset)
{
    Moment moment = {.nanos = take_integer(fields)};

    moment.offset = has_offset ? take_integer(fields) : 0;
    return json_string(has_offset ? "gx:OffsetTime" : "gx:LocalTime",
                       moment_format(&moment, MOMENT_TIME | (has_offset ? MOMENT_OFFSET : 0)));
}

static Json *
read_datetime(Fields *fields, int tag)
{
    int64_t seconds = take_integer(fields);
    int64_t nanos = take_integer(fields);
    int64_t offset = tag == TAG_DATETIME ? take_integer(fields) : 0;

    if (__builtin_add_overflow(seconds, offset, &seconds))
        fail(INVALID_ARGUMENT, "a date is out of range");

    Moment moment = moment_from_seconds(seconds, nanos);

    moment.offset = offset;

    const char *text = moment_format(&moment, MOMENT_DATE | MOMENT_TIME |
                                                  (tag == TAG_DATETIME ? MOMENT_OFFSET : 0));

    if (tag == TAG_ZONED_DATETIME)
        return json_string(
            "gx:ZonedDateTime",
            memory_format("%sZ[%s]", text, text_to_string(json_text(take_field(fields)))));
    return json_string(tag == TAG_DATETIME ? "gx:OffsetDateTime" : "gx:LocalDateTime", text);
}

static Json *
read_date(Fields *fields)
{
    Moment moment = moment_from_days(take_integer(fields));

    return json_string("gx:LocalDate", moment_format(&moment, MOMENT_DATE));
}

static Json *
read_duration(Fields *fields)
{
    Duration duration = {.months = take_integer(fields)};

    duration.days = take_integer(fields);
    duration.seconds = take_integer(fields);
    duration.nanos = take_integer(fields);
    return json_string("graticule:Duration", duration_format(duration));
}

static Json *
read_point(Fields *fields, int dimensions)
{
    const char *text = memory_format("SRID=%" PRId64 ";POINT(", take_integer(fields));

    for (int i = 1; i <= dimensions; i++)
        text = memory_format("%s%.17g%c", text, json_to_real(take_field(fields)),
                             i < dimensions ? ' ' : ')');
    return json_string("graticule:Geometry", text);
}

static Json *
read_structure(int tag, Fields *fields)
{
    switch (tag)
    {
        case TAG_DATE:
            return read_date(fields);
        case TAG_TIME:
        case TAG_LOCAL_TIME:
            return read_time(fields, tag == TAG_TIME);
        case TAG_DATETIME:
        case TAG_ZONED_DATETIME:
        case TAG_LOCAL_DATETIME:
            return read_datetime(fields, tag);
        case TAG_DURATION:
            return read_duration(fields);
        case TAG_POINT:
        case TAG_POINT_3D:
            return read_point(fields, tag == TAG_POINT ? 2 : 3);
        default:
            fail(UNSUPPORTED, "a structure with the tag 0x%02X cannot be a parameter", tag);
    }
}

static Json *
unpack_sized(Text *rest, int marker, int depth)
{
    int size = 1 << (marker & 3);

    switch (marker & ~3)
    {
        case MARKER_INTEGER:
            return json_integer(NULL, take_signed(rest, size));
        case MARKER_BYTES:
            fail(UNSUPPORTED, "byte arrays are not supported");
        case MARKER_STRING:
            return json_scalar(JSON_STRING, NULL, take_bytes(rest, take_unsigned(rest, size)));
        case MARKER_LIST:
            return unpack_items(rest, NULL, take_unsigned(rest, size), depth);
        case MARKER_MAP:
            return unpack_map(rest, take_unsigned(rest, size), depth);
        default:
            fail(MALFORMED, "no value starts with 0x%02X", marker);
    }
}

static Json *
unpack_value(Text *rest, int depth)
{
    int marker = (int) take_unsigned(rest, 1);
    int count = marker & 15;

    if ((int8_t) marker >= -16)
        return json_integer(NULL, (int8_t) marker);
    if (marker - count == MARKER_TINY_STRING)
        return json_scalar(JSON_STRING, NULL, take_bytes(rest, count));
    if (marker - count == MARKER_TINY_LIST)
        return unpack_items(rest, NULL, count, depth);
    if (marker - count == MARKER_TINY_MAP)
        return unpack_map(rest, count, depth);
    if (marker - count == MARKER_STRUCTURE)
    {
        int tag = (int) take_unsigned(rest, 1);

        return read_structure(tag, &(Fields){unpack_items(rest, NULL, count, depth)->first});
    }
    if (marker == MARKER_NULL)
        return json_create(JSON_NULL, NULL);
    if (marker == MARKER_REAL)
        return json_real("g:Double", take_double(rest));
    if (marker == MARKER_FALSE || marker == MARKER_TRUE)
        return json_boolean(marker == MARKER_TRUE);
    return unpack_sized(rest, marker, depth);
}

Json *
unpack(Text *rest)
{
    return unpack_value(rest, 0);
}

int
unpack_structure(Text *rest, int *field_count)
{
    int marker = (int) take_unsigned(rest, 1);

    *field_count = marker & 15;
    if (marker - *field_count != MARKER_STRUCTURE)
        fail(MALFORMED, "a message must be a structure");
    return (int) take_unsigned(rest, 1);
}
