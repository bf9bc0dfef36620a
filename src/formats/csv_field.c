/* csv_field.c: the quoting of CSV. */
#include "graticule.h"

#include "base/text.h"
#include "formats/csv_field.h"

void
csv_append_field(StringInfo out, const char *text, size_t length, bool quoted)
{
    const char *end = text + length;

    for (const char *at = text; at < end; at++)
    {
        if (*at == '\0')
            fail(ERRCODE_DATA_EXCEPTION, "CSV cannot hold the character U+0000");
        quoted |= *at == '"' || *at == ',' || *at == '\n' || *at == '\r';
    }
    if (!quoted)
    {
        text_append(out, text, length);
        return;
    }
    appendStringInfoCharMacro(out, '"');
    for (const char *quote; (quote = memchr(text, '"', end - text)) != NULL; text = quote + 1)
    {
        text_append(out, text, quote + 1 - text);
        appendStringInfoCharMacro(out, '"');
    }
    text_append(out, text, end - text);
    appendStringInfoCharMacro(out, '"');
}
