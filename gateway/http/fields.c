/* fields.c: the small grammars of HTTP that libmicrohttpd leaves to its user. */
#include <gnutls/gnutls.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <strings.h>

#include "base/failure.h"
#include "base/memory.h"
#include "http/fields.h"

static Text
decode(Text text, char plus)
{
    char *copy = text_to_string(text);

    for (char *next = copy; *next != '\0'; next++)
        if (*next == '+')
            *next = plus;
    return (Text){copy, MHD_http_unescape(copy)};
}

Text
percent_decode(Text text)
{
    return decode(text, '+');
}

Field *
form_parse(Text text, Field *others)
{
    while (text.length > 0)
    {
        Text rest = text_split(&text, "&");
        Text name = text_split(&rest, "=");
        Field *field = memory_take(sizeof(Field));

        *field = (Field){others, decode(name, ' '), decode(rest, ' ')};
        others = field;
    }
    return others;
}

Text
form_value(const Field *fields, const char *name)
{
    Text value = {0};

    for (; fields != NULL; fields = fields->next)
    {
        if (!text_is(fields->name, name))
            continue;
        if (value.data != NULL)
            fail(MALFORMED, "the request has more than one \"%s\"", name);
        value = fields->value;
    }
    return value;
}

Text
header_main_value(Text header)
{
    return text_trim(text_split(&header, ";"));
}

Text
header_parameter(Text header, const char *name)
{
    text_split(&header, ";");
    while (header.length > 0)
    {
        Text value = text_split(&header, ";");

        if (!text_is_any_case(text_trim(text_split(&value, "=")), name))
            continue;
        value = text_trim(value);
        return value.length >= 2 && value.data[0] == '"' ? (Text){value.data + 1, value.length - 2}
                                                         : value;
    }
    return (Text){0};
}

bool
header_lists(Text header, const char *word)
{
    while (header.length > 0)
        if (text_is_any_case(text_trim(text_split(&header, ",")), word))
            return true;
    return false;
}

/* 0 if it does not cover the type, and more the more closely it does. */
static int
closeness(Text range, const char *type)
{
    if (text_is_any_case(range, type))
        return 3;
    if (text_is(range, "*/*") || text_is(range, "*"))
        return 1;
    return range.length > 2 && text_is(text_after(range, range.length - 2), "/*") &&
                   strncasecmp(range.data, type, range.length - 1) == 0
               ? 2
               : 0;
}

int
accept_rank(Text accept, const char *type)
{
    int closest = 0;
    double quality = 0;

    if (text_trim(accept).length == 0)
        return 1;
    while (accept.length > 0)
    {
        Text range = text_split(&accept, ",");
        int fit = closeness(header_main_value(range), type);

        if (fit <= closest)
            continue;

        Text given = header_parameter(range, "q");

        closest = fit;
        quality = given.data == NULL ? 1 : strtod(memory_copy(given), NULL);
    }
    return quality > 0 && quality <= 1 ? 4 * (int) (1000 * quality) + closest : 0;
}

/* From the line break after its boundary. */
static Part *
parse_part(Text text)
{
    Part *part = memory_take(sizeof(Part));
    Text headers = text_split(&text, "\r\n\r\n");

    if (text.data == NULL)
        fail(MALFORMED, "a part of the form has no blank line after its headers");
    *part = (Part){.content = text};
    while (headers.length > 0)
    {
        Text value = text_split(&headers, "\r\n");
        Text name = text_split(&value, ":");

        if (text_is_any_case(name, "Content-Type"))
            part->type = value;
        else if (text_is_any_case(name, "Content-Disposition"))
            part->file_name = header_parameter(value, "filename");
    }
    return part;
}

Part *
multipart_parse(Text body, Text boundary)
{
    const char *delimiter = memory_format("\r\n--%s", text_to_string(boundary));
    Part *first = NULL;

    text_split(&body, delimiter + 2);
    for (Part **link = &first; body.length >= 2 && boundary.length > 0; link = &(*link)->next)
    {
        if (memcmp(body.data, "--", 2) == 0)
            return first;
        *link = parse_part(text_split(&body, delimiter));
    }
    fail(MALFORMED, "the form does not end with its boundary");
}

Text
base64_decode(Text text)
{
    char *result = memory_take(text.length + 1);
    gnutls_datum_t decoded;

    if (text.length == 0 ||
        gnutls_base64_decode2(&(gnutls_datum_t){(unsigned char *) text.data, text.length},
                              &decoded) < 0)
        fail(LOGIN_REFUSED, "the credentials are not in base64");
    if (decoded.size > 0)
        memcpy(result, decoded.data, decoded.size);
    gnutls_free(decoded.data);
    return (Text){result, decoded.size};
}
