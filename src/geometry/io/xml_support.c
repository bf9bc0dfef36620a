/* xml_support.c: puts expat's memory in the server's contexts, and escapes text. */
#include "graticule.h"

#include <expat.h>

#include "utils/memutils.h"

#include "geometry/io/xml_support.h"

static void *
expat_malloc(size_t size)
{
    return AllocSizeIsValid(size) ? palloc(size) : NULL;
}

static void *
expat_realloc(void *pointer, size_t size)
{
    if (pointer == NULL)
        return expat_malloc(size);
    return AllocSizeIsValid(size) ? repalloc(pointer, size) : NULL;
}

static void
expat_free(void *pointer)
{
    if (pointer != NULL)
        pfree(pointer);
}

XML_Parser
xml_parser_create(const char *encoding, const char *separator)
{
    static const XML_Memory_Handling_Suite allocator = {expat_malloc, expat_realloc, expat_free};

    return XML_ParserCreate_MM(encoding, &allocator, separator);
}

void
xml_append_escaped(StringInfo out, const char *text, size_t length)
{
    static const char *const references[] = {
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;", ['"'] = "&quot;",
        ['&'] = "&amp;", ['<'] = "&lt;",   ['>'] = "&gt;",
    };
    const unsigned char *bytes = (const unsigned char *) text;

    for (size_t i = 0; i < length; i++)
    {
        if (bytes[i] < lengthof(references) && references[bytes[i]] != NULL)
            appendStringInfoString(out, references[bytes[i]]);
        else if (bytes[i] < ' ')
            fail(ERRCODE_DATA_EXCEPTION, "XML cannot hold the character U+%04X", bytes[i]);
        else if (bytes[i] == 0xEF && i + 2 < length && bytes[i + 1] == 0xBF && bytes[i + 2] >= 0xBE)
            fail(ERRCODE_DATA_EXCEPTION, "XML cannot hold the character U+%04X",
                 0xFFC0 | (bytes[i + 2] & 0x3F));
        else
            appendStringInfoCharMacro(out, text[i]);
    }
}

void
xml_append_attribute(StringInfo out, const char *name, const char *value, size_t length)
{
    appendStringInfo(out, " %s=\"", name);
    xml_append_escaped(out, value, length);
    appendStringInfoChar(out, '"');
}

char *
xml_checked_prefix(const char *prefix)
{
    for (const char *next = prefix; *next != '\0'; next++)
        if (!IS_HIGHBIT_SET(*next) && !isalpha((unsigned char) *next) && *next != '_' &&
            (next == prefix || strchr("0123456789-.", *next) == NULL))
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "\"%s\" is not an XML namespace prefix", prefix);
    return psprintf("%s%s", prefix, *prefix != '\0' ? ":" : "");
}
