/* csv_field.c: the quoting of CSV, and the mark that keeps text from being a formula. */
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

/* Spreadsheets may drop blanks first, and East Asian ones take the full-width signs too. */
bool
starts_formula(const char *text, size_t length)
{
    static const int32 signs[] = {'=',  '+',    '-',    '@',    '\t',  '\r',
                                  '\n', 0xFF1D, 0xFF0B, 0xFF0D, 0xFF20};
    Size position = 0;

    while (position < length && text[position] == ' ')
        position++;
    if (position == length || (text[position] > '@' && !IS_HIGHBIT_SET(text[position])))
        return false;

    int32 first = utf8_next(text, length, &position);

    for (size_t i = 0; i < lengthof(signs); i++)
        if (first == signs[i])
            return true;
    return false;
}

static bool
needs_text_mark(const char *text, size_t length)
{
    size_t marks = 0;

    while (marks < length && text[marks] == '\'')
        marks++;
    return starts_formula(text + marks, length - marks);
}

bool
csv_has_text_mark(const char *text, size_t length)
{
    return length > 0 && text[0] == '\'' && needs_text_mark(text, length);
}

void
csv_append_text(StringInfo out, const char *text, size_t length, bool quoted)
{
    if (!needs_text_mark(text, length))
    {
        csv_append_field(out, text, length, quoted);
        return;
    }

    char *marked = palloc(length + 1);

    marked[0] = '\'';
    memcpy(marked + 1, text, length);
    csv_append_field(out, marked, length + 1, quoted);
    pfree(marked);
}
