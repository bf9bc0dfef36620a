/* text.c: compares, splits and consumes runs of bytes. */
#include <ctype.h>
#include <strings.h>

#include "base/failure.h"
#include "base/memory.h"

bool
text_is_any_case(Text text, const char *string)
{
    return text.data != NULL && text.length == strlen(string) &&
           strncasecmp(text.data, string, text.length) == 0;
}

bool
text_is_among(Text text, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_is(text, strings[i]))
            return true;
    return false;
}

Text
text_trim(Text text)
{
    while (text.length > 0 && isspace((unsigned char) text.data[0]))
        text = text_after(text, 1);
    while (text.length > 0 && isspace((unsigned char) text.data[text.length - 1]))
        text.length--;
    return text;
}

Text
text_split(Text *rest, const char *separator)
{
    Text part = *rest;
    const char *found =
        part.length == 0 ? NULL : memmem(part.data, part.length, separator, strlen(separator));

    if (found == NULL)
        *rest = (Text){0};
    else
    {
        part.length = found - part.data;
        *rest = text_after(*rest, part.length + strlen(separator));
    }
    return part;
}

char *
text_to_string(Text text)
{
    char *string = memory_copy(text);

    if (strlen(string) != text.length)
        fail(INVALID_ARGUMENT, "a name or an address must not hold the character U+0000");
    return string;
}

size_t
utf8_character_size(Text text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *) text.data;

    if (bytes[0] < 0x80)
        return 1;

    size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    uint32_t character = bytes[0] & (0x7F >> size);

    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || size > text.length)
        return 0;
    for (size_t i = 1; i < size; i++)
    {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        character = character << 6 | (bytes[i] & 0x3F);
    }
    return character < least[size] || character > 0x10FFFF || character >> 11 == 0x1B ? 0 : size;
}

Text
take_bytes(Text *rest, uint64_t count)
{
    Text taken = {rest->data, count};

    if (count > rest->length)
        fail(MALFORMED, "the message ends too soon");
    *rest = text_after(*rest, count);
    return taken;
}

uint64_t
take_unsigned(Text *rest, int size)
{
    Text bytes = take_bytes(rest, size);
    uint64_t number = 0;

    for (int i = 0; i < size; i++)
        number = number << 8 | (unsigned char) bytes.data[i];
    return number;
}

int64_t
take_signed(Text *rest, int size)
{
    int spare = 64 - 8 * size;

    return (int64_t) (take_unsigned(rest, size) << spare) >> spare;
}

double
take_double(Text *rest)
{
    uint64_t bits = take_unsigned(rest, 8);
    double real;

    memcpy(&real, &bits, sizeof real);
    return real;
}
