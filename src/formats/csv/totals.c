/* totals.c: the captions of rows of sums. */
#include "graticule.h"

#include "base/text.h"
#include "formats/csv/totals.h"

#define LONGEST_CAPTION 40

static const char *const captions[] = {
    "total",          "totals",        "grand total", "subtotal", "sub-total", "sum",   "sum total",
    "total général",  "total general", "totale",      "totaal",   "suma",      "summe", "gesamt",
    "gesamtergebnis", "итого",         "合計",        "合计",     "总计",
};

/* It may go on as in "Total:" or "Total (12 rows)". */
static bool
is_caption(const CsvField *field)
{
    size_t length = 0;

    if (field->length > LONGEST_CAPTION)
        return false;
    while (length < field->length && field->text[length] != ':' && field->text[length] != '(')
        length++;
    if (length + 1 < field->length && field->text[length] == ':' && field->text[length + 1] != ' ')
        return false;
    while (length > 0 && field->text[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < lengthof(captions); i++)
        if (length == strlen(captions[i]) &&
            utf8_equal_ignoring_case(field->text, length, captions[i], length))
            return true;
    return false;
}

static bool
is_figure(const CsvField *field)
{
    for (size_t i = 0; i < field->length; i++)
        if (strchr("0123456789+-.,eE%$ ", field->text[i]) == NULL)
            return false;
    return true;
}

const CsvField *
csv_totals_caption(const CsvRecord *record)
{
    const CsvField *caption = record->fields;
    const CsvField *end = record->fields + record->count;

    while (caption < end && caption->length == 0)
        caption++;
    if (record->count < 2 || caption == end || is_figure(caption))
        return NULL;
    for (const CsvField *field = caption + 1; field < end; field++)
        if (!is_figure(field))
            return NULL;
    return is_caption(caption) ? caption : NULL;
}
