/* binary_scalars.c: reads and writes GraphBinary's strings, numbers, dates and UUIDs. */
#include <ctype.h>
#include <gmp.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/failure.h"
#include "base/memory.h"
#include "base/temporal.h"
#include "gremlin/graphbinary.h"

/* More than the 131,072 digits of PostgreSQL's numeric need. */
#define BIG_INTEGER_BYTES 65536
#define UUID_SIZE 16

/* In two's complement. Memory is taken first, since GMP's own would leak on a failure. */
static char *
read_big_integer(Text *rest)
{
    Text bytes = take_bytes(rest, take_unsigned(rest, 4));
    mpz_t number;
    mpz_t modulus;

    if (bytes.length > BIG_INTEGER_BYTES)
        fail(TOO_LARGE, "a big number may have at most %d bytes", BIG_INTEGER_BYTES);

    char *digits = memory_take(3 * bytes.length + 4);

    mpz_inits(number, modulus, NULL);
    mpz_import(number, bytes.length, 1, 1, 1, 0, bytes.data);
    if (bytes.length > 0 && (bytes.data[0] & 0x80))
        mpz_setbit(modulus, 8 * bytes.length);
    mpz_sub(number, number, modulus);
    mpz_get_str(digits, 10, number);
    mpz_clears(number, modulus, NULL);
    return digits;
}

static void
write_big_integer(Buffer *out, const char *digits)
{
    char *bytes = memory_take(strlen(digits) / 2 + 2);
    size_t size;
    mpz_t number;

    mpz_init_set_str(number, digits, 10);

    /* A negative number is the complement of a positive one. */
    bool is_negative = mpz_sgn(number) < 0;

    if (is_negative)
        mpz_com(number, number);
    bytes[0] = 0;
    mpz_export(bytes + 1, &size, 1, 1, 1, 0, number);
    mpz_clear(number);

    bool needs_sign = size == 0 || (bytes[1] & 0x80);

    buffer_add_integer(out, size + needs_sign, 4);
    for (size_t i = !needs_sign; i <= size; i++)
        buffer_add_byte(out, is_negative ? ~bytes[i] : bytes[i]);
}

static char *
read_big_decimal(Text *rest)
{
    int64_t scale = take_signed(rest, 4);

    return memory_format("%se%" PRId64, read_big_integer(rest), -scale);
}

/* The extension writes no exponent. */
static void
write_big_decimal(Buffer *out, Text text)
{
    Text whole = text_split(&text, ".");

    buffer_add_integer(out, text.length, 4);
    write_big_integer(out, memory_format("%s%s", memory_copy(whole), memory_copy(text)));
}

static char *
read_uuid(Text *rest)
{
    uint64_t high = take_unsigned(rest, 8);
    uint64_t low = take_unsigned(rest, 8);

    return memory_format("%08x-%04x-%04x-%04x-%012" PRIx64, (unsigned int) (high >> 32),
                         (unsigned int) (high >> 16 & 0xFFFF), (unsigned int) (high & 0xFFFF),
                         (unsigned int) (low >> 48), low & UINT64_C(0xFFFFFFFFFFFF));
}

static int
hex_value(char digit)
{
    return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

static void
write_uuid(Buffer *out, const char *text)
{
    for (int i = 0; i < UUID_SIZE; i++, text += 2)
    {
        text += *text == '-';
        if (!isxdigit((unsigned char) text[0]) || !isxdigit((unsigned char) text[1]))
            fail(MALFORMED, "a UUID is malformed");
        buffer_add_byte(out, hex_value(text[0]) << 4 | hex_value(text[1]));
    }
}

static char *
read_moment(Text *rest, int parts)
{
    Moment moment = {0};

    if (parts & MOMENT_DATE)
    {
        moment.year = take_signed(rest, 4);
        moment.month = (int) take_unsigned(rest, 1);
        moment.day = (int) take_unsigned(rest, 1);
    }
    moment.nanos = parts & MOMENT_TIME ? take_signed(rest, 8) : 0;
    moment.offset = parts & MOMENT_OFFSET ? take_signed(rest, 4) : 0;
    return moment_format(&moment, parts);
}

static void
write_moment(Buffer *out, Moment moment, int parts)
{
    if (parts & MOMENT_DATE)
    {
        buffer_add_integer(out, moment.year, 4);
        buffer_add_byte(out, moment.month);
        buffer_add_byte(out, moment.day);
    }
    if (parts & MOMENT_TIME)
        buffer_add_integer(out, moment.nanos, 8);
    if (parts & MOMENT_OFFSET)
        buffer_add_integer(out, moment.offset, 4);
}

static char *
read_instant(Text *rest)
{
    int64_t seconds = take_signed(rest, 8);
    Moment moment = moment_from_seconds(seconds, take_signed(rest, 4));

    return moment_format(&moment, MOMENT_DATE | MOMENT_TIME | MOMENT_OFFSET);
}

static char *
read_duration(Text *rest, bool is_period)
{
    Duration duration = {0};

    if (is_period)
    {
        duration.months = 12 * take_signed(rest, 4);
        duration.months += take_signed(rest, 4);
        duration.days = take_signed(rest, 4);
    }
    else
    {
        duration.seconds = take_signed(rest, 8);
        duration.nanos = take_signed(rest, 4);
    }
    return duration_format(duration);
}

static void
write_duration(Buffer *out, Duration duration, bool is_period)
{
    if (!is_period)
    {
        buffer_add_integer(out, duration.seconds, 8);
        buffer_add_integer(out, duration.nanos, 4);
        return;
    }
    if (duration.months / 12 != (int32_t) (duration.months / 12) ||
        duration.days != (int32_t) duration.days)
        fail(UNSUPPORTED, "a period is too long for GraphBinary");
    buffer_add_integer(out, duration.months / 12, 4);
    buffer_add_integer(out, duration.months % 12, 4);
    buffer_add_integer(out, duration.days, 4);
}

typedef union Single
{
    uint32_t bits;
    float real;
} Single;

Json *
binary_read_scalar(Text *rest, const BinaryType *type)
{
    switch (type->code)
    {
        case BINARY_STRING:
        case BINARY_CLASS:
            return json_scalar(JSON_STRING, type->name, take_bytes(rest, take_unsigned(rest, 4)));
        case BINARY_CHAR:
            return json_scalar(
                JSON_STRING, type->name,
                take_bytes(rest, rest->length == 0 ? 1 : utf8_character_size(*rest)));
        case BINARY_BOOLEAN:
            return json_boolean(take_unsigned(rest, 1) != 0);
        case BINARY_BYTE:
        case BINARY_SHORT:
        case BINARY_INT:
        case BINARY_LONG:
        case BINARY_DATE:
        case BINARY_TIMESTAMP:
            return json_integer(type->name, take_signed(rest, type->detail));
        case BINARY_DOUBLE:
            return json_real(type->name, take_double(rest));
        case BINARY_FLOAT:
            return json_real(type->name, (Single){take_unsigned(rest, 4)}.real);
        case BINARY_BIG_INTEGER:
            return json_string(type->name, read_big_integer(rest));
        case BINARY_BIG_DECIMAL:
            return json_string(type->name, read_big_decimal(rest));
        case BINARY_UUID:
            return json_string(type->name, read_uuid(rest));
        case BINARY_INSTANT:
            return json_string(type->name, read_instant(rest));
        case BINARY_DURATION:
        case BINARY_PERIOD:
            return json_string(type->name, read_duration(rest, type->code == BINARY_PERIOD));
        default:
            return type->detail == 0 ? NULL
                                     : json_string(type->name, read_moment(rest, type->detail));
    }
}

void
binary_write_scalar(Buffer *out, const BinaryType *type, const Json *value)
{
    Text text = json_text(value);

    switch (type->code)
    {
        case BINARY_STRING:
            buffer_add_integer(out, text.length, 4);
            buffer_add(out, text);
            break;
        case BINARY_BYTE:
        case BINARY_SHORT:
        case BINARY_INT:
        case BINARY_LONG:
            buffer_add_integer(out, json_to_integer(value), type->detail);
            break;
        case BINARY_DOUBLE:
            buffer_add_double(out, json_to_real(value));
            break;
        case BINARY_FLOAT:
            buffer_add_integer(out, (Single){.real = strtof(text.data, NULL)}.bits, 4);
            break;
        case BINARY_BIG_INTEGER:
            write_big_integer(out, text.data);
            break;
        case BINARY_BIG_DECIMAL:
            write_big_decimal(out, text);
            break;
        case BINARY_UUID:
            write_uuid(out, text.data);
            break;
        case BINARY_DURATION:
        case BINARY_PERIOD:
            write_duration(out, duration_parse(text), type->code == BINARY_PERIOD);
            break;
        case BINARY_LOCAL_DATE ... BINARY_OFFSET_TIME:
        case BINARY_ZONED_DATETIME:
            write_moment(out, moment_parse(text, type->detail), type->detail);
            break;
        default:
            fail(UNSUPPORTED, "a %s cannot be sent in GraphBinary", type->name);
    }
}
