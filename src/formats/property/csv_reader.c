/* csv_reader.c: loads the Gremlin load format, as programs write it and spreadsheets save it. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "formats/property/cell.h"
#include "formats/property/csv_records.h"
#include "formats/property/csv_totals.h"
#include "formats/property/property.h"
#include "formats/property/tabular.h"
#include "store/model/elements.h"

#define DELIMITERS ",;\t|"
#define TITLE_LINE_LIMIT 20

typedef struct Column
{
    ColumnRole role;
    const char *name; /* NULL for an unnamed column, which must stay empty */
    TermId key;
    const CellType *type;
    bool many;     /* values between semicolons */
    bool distinct; /* repeats among them count once */
    int first;     /* the first column of this key */
    int64 filled;  /* the row in which the key last had a value; kept in its first column */
} Column;

typedef struct CsvReader
{
    Input *input;
    GraphBuilder *builder;
    char delimiter;
    CsvRecord record;
    int64 row;
    TextPosition *positions; /* of the record's fields */

    MemoryContext header_memory;
    TabularShape shape;
    Column *columns;
    int column_count;
    bool quotes_all; /* the writer quotes blanks too, so "" is not an empty string */
    char *totals;    /* the start of the last row, if that looks like totals */
} CsvReader;

static bool
is_header(const CsvRecord *record)
{
    for (int i = 0; i < record->count; i++)
        if (column_role(record->fields[i].text, record->fields[i].length) != ROLE_PROPERTY)
            return true;
    return false;
}

/* The delimiter beside the first column name that begins with "~"; 0 if the line has none. */
static char
header_delimiter(const char *line, size_t length)
{
    char before = ',';

    for (size_t start = 0, end = 0; start <= length; start = ++end)
    {
        while (end < length && strchr(DELIMITERS, line[end]) == NULL)
            end++;

        size_t stop = end;
        while (start < stop && strchr("\" ", line[start]) != NULL)
            start++;
        while (stop > start && strchr("\" ", line[stop - 1]) != NULL)
            stop--;
        if (column_role(line + start, stop - start) != ROLE_PROPERTY)
            return end < length ? line[end] : before;
        before = line[end];
    }
    return 0;
}

/* Passes over title lines, leaving the source at the header. False if the input is blank. */
static bool
find_header(CsvReader *reader)
{
    Input *input = reader->input;
    int titles = 0;

    while (titles <= TITLE_LINE_LIMIT)
    {
        size_t length = strcspn(input->next, "\r\n");

        if (input->next + length == input->end && input_fill(input))
            continue;
        if (input->next == input->end)
            break;
        reader->delimiter = header_delimiter(input->next, length);
        if (reader->delimiter != 0)
            return true;
        titles += strspn(input->next, DELIMITERS " ") < length;
        input->next = Min(input->next + length + 1, input->end);
    }
    if (titles > 0)
        input_raise(input, (TextPosition){1, 1},
                    "there is no header row with a column ~id, or columns ~from and ~to");
    return false;
}

static bool
strip_suffix(char *text, const char *suffix)
{
    size_t length = strlen(text);

    if (length < strlen(suffix) || pg_strcasecmp(text + length - strlen(suffix), suffix) != 0)
        return false;
    text[length - strlen(suffix)] = '\0';
    return true;
}

/* Reads Type, Type[] or either with (single), (list) or (set). */
static void
parse_column_type(CsvReader *reader, Column *column, char *type)
{
    column->many = strip_suffix(type, "[]");
    column->distinct = strip_suffix(type, "(set)");

    bool single = strip_suffix(type, "(single)");
    strip_suffix(type, "(list)");
    column->many |= strip_suffix(type, "[]");
    column->type = cell_type_named(reader->builder, type + strspn(type, " "));
    if (single && column->many)
        builder_fail(reader->builder, "column \"%s\" is both (single) and []", column->name);
}

/* The type follows the last colon. A colon or backslash of the name may have a backslash first. */
static void
parse_property_column(CsvReader *reader, Column *column, const CsvField *field)
{
    char *name = palloc(field->length + 1);
    size_t length = 0;
    char *colon = NULL;

    for (size_t i = 0; i < field->length; i++)
    {
        if (field->text[i] == ':')
            colon = name + length;
        else if (field->text[i] == '\\' && i + 1 < field->length &&
                 (field->text[i + 1] == ':' || field->text[i + 1] == '\\'))
            i++;
        name[length++] = field->text[i];
    }
    name[length] = '\0';
    if (colon != NULL)
    {
        length = colon - name;
        *colon = '\0';
    }
    column->name = name;
    column->key = builder_key(reader->builder, value_string(name, length));
    parse_column_type(reader, column, colon != NULL ? colon + 1 : pstrdup("String"));
}

/* One key may have a column for each of its types, but not two of one type. */
static void
link_column(CsvReader *reader, int index, ValueMap *firsts, ValueSet *seen)
{
    Column *column = &reader->columns[index];
    Value key = value_long((int64) column->key);
    bool added;
    Value *first = map_slot(firsts, key, &added);

    if (added)
        *first = value_int(index);
    column->first = (int) first->integer;
    if (!set_add(seen, value_entry(key, value_cstring(column->type->name))))
        builder_fail(reader->builder, "there are two columns named \"%s\"", column->name);
}

static void
read_header(CsvReader *reader)
{
    const CsvRecord *record = &reader->record;

    MemoryContextReset(reader->header_memory);

    MemoryContext outer = MemoryContextSwitchTo(reader->header_memory);
    ValueMap *firsts = map_create(record->count);
    ValueSet *seen = set_create(record->count);

    reader->shape = EMPTY_TABULAR_SHAPE;
    reader->column_count = record->count;
    reader->columns = palloc0(record->count * sizeof(Column));
    reader->positions = palloc(record->count * sizeof(TextPosition));
    reader->quotes_all = true;
    for (int i = 0; i < record->count; i++)
    {
        const CsvField *field = &record->fields[i];
        Column *column = &reader->columns[i];

        reader->builder->position = input_position(reader->input, field->start);
        reader->quotes_all &= field->quoted || field->length == 0;
        column->role =
            tabular_add_column(reader->builder, &reader->shape, i, field->text, field->length);
        if (column->role == ROLE_PROPERTY && field->length > 0)
        {
            parse_property_column(reader, column, field);
            link_column(reader, i, firsts, seen);
        }
    }
    tabular_check(reader->builder, &reader->shape);
    MemoryContextSwitchTo(outer);
}

static bool
is_absent(const CsvReader *reader, const CsvField *field)
{
    return field->length == 0 && (!field->quoted || reader->quotes_all);
}

/* Splits at semicolons, of which one with a backslash first is part of a value. */
static ValueList *
split_field(const CsvField *field)
{
    ValueList *items = value_list_create(4);
    char *item = palloc(field->length);
    size_t length = 0;

    for (size_t i = 0; i <= field->length; i++)
    {
        if (i == field->length || field->text[i] == ';')
        {
            value_list_add(items, value_string(item, length));
            item += length;
            length = 0;
            continue;
        }
        if (field->text[i] == '\\' && i + 1 < field->length &&
            (field->text[i + 1] == ';' || field->text[i + 1] == '\\'))
            i++;
        item[length++] = field->text[i];
    }
    return items;
}

static Value
read_label(const CsvReader *reader, const CsvField *field)
{
    if (field->length == 0)
        return value_null();
    if (tabular_has_edges(&reader->shape) || (memchr(field->text, ';', field->length) == NULL &&
                                              memchr(field->text, '\\', field->length) == NULL))
        return value_string(field->text, field->length);

    const ValueList *items = split_field(field);
    ValueList *labels = value_list_create(items->count);

    for (int i = 0; i < items->count; i++)
        if (items->items[i].length > 0)
            value_list_add(labels, items->items[i]);
    return value_list(labels);
}

static Value
read_role(void *state, int column, ColumnRole role)
{
    CsvReader *reader = state;
    const CsvField *field = &reader->record.fields[column];

    reader->builder->position = reader->positions[column];
    if (role == ROLE_LABEL)
        return read_label(reader, field);
    return is_absent(reader, field) ? value_null() : id_from_text(field->text, field->length);
}

static ValueList *
read_many(CsvReader *reader, const Column *column, const CsvField *field)
{
    ValueList *values = split_field(field);

    for (int i = 0; i < values->count; i++)
    {
        query_tick();
        values->items[i] = cell_read(reader->builder, column->type, column->name,
                                     values->items[i].string, values->items[i].length);
    }
    return column->distinct ? &set_from_list(values)->members : values;
}

static void
read_property(CsvReader *reader, TermId element, const Column *column, const CsvField *field)
{
    GraphBuilder *builder = reader->builder;

    if (column->name == NULL)
        builder_fail(builder, "\"%s\" stands in a column that has no name",
                     text_excerpt(field->text, field->length));
    if (!term_is_vertex(element))
    {
        if (reader->columns[column->first].filled == reader->row)
            builder_fail(builder, "an edge cannot have two values for \"%s\"", column->name);
        reader->columns[column->first].filled = reader->row;
    }
    if (!column->many)
    {
        Value value = cell_read(builder, column->type, column->name, field->text, field->length);

        builder_add_property(builder, element, column->key, value, value_null());
        return;
    }

    /* An edge has one value for a key, so there the values make a list. */
    ValueList *values = read_many(reader, column, field);
    if (!term_is_vertex(element))
        builder_add_property(builder, element, column->key, value_list(values), value_null());
    for (int i = 0; term_is_vertex(element) && i < values->count; i++)
        builder_add_property(builder, element, column->key, values->items[i], value_null());
}

static void
read_row(CsvReader *reader)
{
    const CsvRecord *record = &reader->record;
    int count = record->count;

    while (count > reader->column_count && record->fields[count - 1].length == 0)
        count--;

    int needed = reader->column_count;
    while (needed > count && reader->columns[needed - 1].role == ROLE_PROPERTY &&
           reader->columns[needed - 1].name == NULL)
        needed--;
    if (count != needed)
        input_fail(reader->input, record->fields[Min(count - 1, needed)].start,
                   "the header has %d columns and this row has %d", reader->column_count, count);

    reader->row++;
    for (int i = 0; i < count; i++)
        reader->positions[i] = input_position(reader->input, record->fields[i].start);

    TermId element = tabular_add_element(reader->builder, &reader->shape, read_role, reader);
    for (int i = 0; i < count; i++)
    {
        const Column *column = &reader->columns[i];
        const CsvField *field = &record->fields[i];

        if (column->role != ROLE_PROPERTY || is_absent(reader, field) ||
            (field->length == 0 && (column->name == NULL || column->type->type != VALUE_STRING)))
            continue;
        reader->builder->position = reader->positions[i];
        read_property(reader, element, column, field);
    }
}

static bool
is_blank(const CsvReader *reader)
{
    const CsvRecord *record = &reader->record;

    for (int i = 0; i < record->count; i++)
        if (!is_absent(reader, &record->fields[i]))
            return false;
    return true;
}

static void
refuse_totals(CsvReader *reader)
{
    if (reader->totals == NULL)
        return;
    reader->builder->position = reader->positions[0];
    builder_fail(reader->builder,
                 "the row \"%s\" looks like totals; remove it, or give it a ~label if it is data",
                 reader->totals);
}

/*
 * A company may be called Total too, so a row with a label of its own is above suspicion. In a
 * file without labels, only the last row is suspect.
 */
static void
check_for_totals(CsvReader *reader)
{
    const CsvRecord *record = &reader->record;
    const CsvField *caption = csv_totals_caption(record);
    int label = reader->shape.column[ROLE_LABEL];

    if (reader->totals != NULL)
        pfree(reader->totals);
    reader->totals = NULL;
    if (caption == NULL ||
        (label >= 0 && record->fields[label].length > 0 &&
         (caption != &record->fields[label] || reader->shape.column[ROLE_ID] >= 0 ||
          tabular_has_edges(&reader->shape))))
        return;

    const char *start = record->fields[0].start;

    reader->totals =
        MemoryContextStrdup(reader->header_memory, text_excerpt(start, strcspn(start, "\r\n")));
    if (label >= 0 && record->fields[label].length == 0)
        refuse_totals(reader);
}

/* A later header starts with a column such as ~id, bare unless the writer quotes everything. */
static bool
starts_section(const CsvReader *reader)
{
    const CsvField *first = &reader->record.fields[0];

    return first->length > 0 && first->text[0] == '~' && first->quoted == reader->quotes_all &&
           column_role(first->text, first->length) != ROLE_PROPERTY;
}

static void
read_csv(GraphBuilder *builder, void *state)
{
    CsvReader *reader = state;

    reader->builder = builder;
    reader->record = csv_record_create();
    reader->header_memory =
        AllocSetContextCreate(CurrentMemoryContext, "CSV header", ALLOCSET_DEFAULT_SIZES);
    if (!find_header(reader))
        return;
    csv_read_record(reader->input, reader->delimiter, &reader->record);
    if (!is_header(&reader->record))
        input_fail(reader->input, reader->record.fields[0].start,
                   "the header row's columns are quoted as one field, or separated unevenly");
    read_header(reader);
    for (;;)
    {
        MemoryContextSwitchTo(builder_scratch(builder));
        if (!csv_read_record(reader->input, reader->delimiter, &reader->record))
            break;
        if (starts_section(reader))
        {
            refuse_totals(reader);
            read_header(reader);
        }
        else if (!is_blank(reader))
        {
            read_row(reader);
            check_for_totals(reader);
        }
    }
    refuse_totals(reader);
}

int64
csv_load(const LoadRequest *request)
{
    CsvReader reader = {.input = request->input};

    return build_graph(request->graph, request->input, read_csv, &reader);
}
