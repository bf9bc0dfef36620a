/* csv_records.c: the syntax of CSV. */
#include "graticule.h"

#include "formats/property/csv_records.h"

typedef struct Scan
{
    Source *source;
    const char *next;
    char delimiter;
    bool last; /* the window reaches the end of input */
} Scan;

CsvRecord
csv_record_create(void)
{
    return (CsvRecord){.fields = palloc(16 * sizeof(CsvField)), .capacity = 16};
}

static void
skip_spaces(Scan *scan)
{
    while (*scan->next == ' ')
        scan->next++;
}

static inline bool
ends_field(const Scan *scan, const char *at)
{
    return *at == scan->delimiter || *at == '\n' || *at == '\r' || at == scan->source->end;
}

static void
undouble_quotes(CsvField *field)
{
    char *copy = palloc(field->length);
    size_t length = 0;

    for (size_t i = 0; i < field->length; i += 1 + (field->text[i] == '"'))
        copy[length++] = field->text[i];
    field->text = copy;
    field->length = length;
}

static void
scan_quoted(Scan *scan, CsvField *field)
{
    const char *end = scan->source->end;
    const char *quote = field->text = scan->next + 1;
    bool doubled = false;

    while ((quote = memchr(quote, '"', end - quote)) != NULL && quote[1] == '"')
    {
        doubled = true;
        quote += 2;
    }
    if (quote == NULL && scan->last)
        source_fail(scan->source, scan->next, "this quote is never closed");
    scan->next = quote != NULL ? quote + 1 : end;
    if (quote == NULL)
        return;
    field->length = quote - field->text;
    if (doubled)
        undouble_quotes(field);
    skip_spaces(scan);
    if (!ends_field(scan, scan->next))
        source_fail(scan->source, scan->next,
                    "text follows a closing quote; write a quote inside a field as two");
}

static void
scan_bare(Scan *scan, CsvField *field)
{
    const char *at = field->text = scan->next;

    while (!ends_field(scan, at))
        at++;
    scan->next = at;
    while (at > field->text && at[-1] == ' ')
        at--;
    field->length = at - field->text;
}

static CsvField *
add_field(const Scan *scan, CsvRecord *record)
{
    if (record->count == CSV_FIELD_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "CSV at line %lld has more than the limit of %d columns",
             (long long) source_position(scan->source, scan->next).line, CSV_FIELD_LIMIT);
    if (record->count == record->capacity)
    {
        record->capacity *= 2;
        record->fields = repalloc(record->fields, record->capacity * sizeof(CsvField));
    }
    return &record->fields[record->count++];
}

/* False if the record may go on past the window. */
static bool
scan_record(Scan *scan, CsvRecord *record)
{
    const char *end = scan->source->end;

    record->count = 0;
    for (scan->next = scan->source->next;; scan->next++)
    {
        CsvField *field = add_field(scan, record);

        skip_spaces(scan);
        field->start = scan->next;
        field->quoted = *scan->next == '"';
        if (field->quoted)
            scan_quoted(scan, field);
        else
            scan_bare(scan, field);
        if (*scan->next != scan->delimiter)
            break;
    }
    if (scan->next == end)
        return scan->last;

    /* A CRLF that the window cuts in two leaves an empty record, which means nothing. */
    scan->next += scan->next[0] == '\r' && scan->next[1] == '\n' ? 2 : 1;
    return true;
}

bool
csv_read_record(Source *source, char delimiter, CsvRecord *record)
{
    Scan scan = {.source = source, .delimiter = delimiter};

    while (!scan_record(&scan, record))
        scan.last = !source_fill(source);
    if (scan.next == source->next)
        return false;
    source->next = scan.next;
    return true;
}
