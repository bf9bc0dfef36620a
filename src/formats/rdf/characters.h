/* characters.h: the classes of characters that names in Turtle, SPARQL and XML are made of. */
#ifndef RDF_CHARACTERS_H
#define RDF_CHARACTERS_H

#include "base/text.h"
#include "value/rdf/rdf_term.h"

static inline bool
is_ascii_letter(int32 c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool
is_ascii_digit(int32 c)
{
    return c >= '0' && c <= '9';
}

static inline bool
is_hex_digit(int32 c)
{
    return is_ascii_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

/* The grammars' PN_CHARS_BASE. */
static inline bool
is_name_letter(int32 c)
{
    if (c < 0xC0)
        return is_ascii_letter(c);
    return (c <= 0x2FF && c != 0xD7 && c != 0xF7) || (c >= 0x370 && c <= 0x1FFF && c != 0x37E) ||
           c == 0x200C || c == 0x200D || (c >= 0x2070 && c <= 0x218F) ||
           (c >= 0x2C00 && c <= 0x2FEF) || (c >= 0x3001 && c <= 0xD7FF) ||
           (c >= 0xF900 && c <= 0xFDCF) || (c >= 0xFDF0 && c <= 0xFFFD) ||
           (c >= 0x10000 && c <= 0xEFFFF);
}

/* What may start a variable, a blank node's label or a local name. */
static inline bool
is_name_start(int32 c)
{
    return is_name_letter(c) || is_ascii_digit(c) || c == '_';
}

/* PN_CHARS. */
static inline bool
is_name_character(int32 c)
{
    return is_name_start(c) || c == '-' || c == 0xB7 || (c >= 0x300 && c <= 0x36F) || c == 0x203F ||
           c == 0x2040;
}

/* Whether text is a character that passes is_start, and then name characters and dots. */
static inline bool
is_name(RdfText text, bool (*is_start)(int32))
{
    Size position = 0;

    if (text.length == 0 || !is_start(utf8_next(text.data, text.length, &position)))
        return false;
    while (position < (Size) text.length)
    {
        int32 c = utf8_next(text.data, text.length, &position);

        if (!is_name_character(c) && c != '.')
            return false;
    }
    return true;
}

/* Whether Turtle can write text before the colon of a prefixed name. */
static inline bool
is_prefix_name(RdfText text)
{
    return text.length == 0 || (is_name(text, is_name_letter) && text.data[text.length - 1] != '.');
}

#endif
