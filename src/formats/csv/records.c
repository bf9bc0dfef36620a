/* records.c: the syntax of CSV. */
#include "graticule.h"

#include "formats/csv/records.h"

typedef struct CsvScanner
{
    Input *input;
    const char *next;
    char delimiter;
    bool last; /* the window reaches the end of input */
} CsvScanner;

CsvRecord
csv_record_create(void)
{
    return (CsvRecord){.fields = palloc(16 * sizeof(CsvField)), .capacity = 16};
}

static void
skip_spaces(CsvScanner *scanner)
{
    while (*scanner->next == ' ')
        scanner->next++;
}

static inline bool
ends_field(const CsvScanner *scanner, const char *at)
{
    return *at == scanner->delimiter || *at == '\n' || *at == '\r' || at == scanner->input->end;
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
scan_quoted(CsvScanner *scanner, CsvField *field)
{
    const char *end = scanner->input->end;
    const char *quote = field->text = scanner->next + 1;
    bool doubled = false;

    while ((quote = memchr(quote, '"', end - quote)) != NULL && quote[1] == '"')
    {
        doubled = true;
        quote += 2;
    }
    if (quote == NULL && scanner->last)
        input_fail(scanner->input, scanner->next, "this quote is never closed");
    scanner->next = quote != NULL ? quote + 1 : end;
    if (quote == NULL)
        return;
    field->length = quote - field->text;
    if (doubled)
        undouble_quotes(field);
    skip_spaces(scanner);
    if (!ends_field(scanner, scanner->next))
        input_fail(scanner->input, scanner->next,
                   "text follows a closing quote; write a quote inside a field as two");
}

static void
scan_bare(CsvScanner *scanner, CsvField *field)
{
    const char *at = field->text = scanner->next;

    while (!ends_field(scanner, at))
        at++;
    scanner->next = at;
    while (at > field->text && at[-1] == ' ')
        at--;
    field->length = at - field->text;
}

static CsvField *
add_field(const CsvScanner *scanner, CsvRecord *record)
{
    if (record->count == CSV_FIELD_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "CSV at line %lld has more than the limit of %d columns",
             (long long) input_position(scanner->input, scanner->next).line, CSV_FIELD_LIMIT);
    if (record->count == record->capacity)
    {
        record->capacity *= 2;
        record->fields = repalloc(record->fields, record->capacity * sizeof(CsvField));
    }
    return &record->fields[record->count++];
}

/* False if the record may go on past the window. */
static bool
scan_record(CsvScanner *scanner, CsvRecord *record)
{
    const char *end = scanner->input->end;

    record->count = 0;
    for (scanner->next = scanner->input->next;; scanner->next++)
    {
        CsvField *field = add_field(scanner, record);

        skip_spaces(scanner);
        field->start = scanner->next;
        field->quoted = *scanner->next == '"';
        if (field->quoted)
            scan_quoted(scanner, field);
        else
            scan_bare(scanner, field);
        if (*scanner->next != scanner->delimiter)
            break;
    }
    if (scanner->next == end)
        return scanner->last;

    /* A CRLF that the window cuts in two leaves an empty record, which means nothing. */
    scanner->next += scanner->next[0] == '\r' && scanner->next[1] == '\n' ? 2 : 1;
    return true;
}

bool
csv_read_record(Input *input, char delimiter, CsvRecord *record)
{
    CsvScanner scanner = {.input = input, .delimiter = delimiter};

    while (!scan_record(&scanner, record))
        scanner.last = !input_fill(input);
    if (scanner.next == input->next)
        return false;
    input->next = scanner.next;
    return true;
}
