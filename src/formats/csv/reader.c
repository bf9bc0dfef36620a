/* reader.c: loads the rows of CSV, as programs write it and spreadsheets save it. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "formats/csv_field.h"
#include "formats/csv/header.h"
#include "formats/csv/neo4j.h"
#include "formats/csv/totals.h"
#include "formats/property/property.h"
#include "formats/property/semicolons.h"
#include "store/cursor.h"
#include "store/model/elements.h"

typedef struct CsvReader
{
    Input *input;
    GraphBuilder *builder;
    char delimiter;
    CsvRecord record;
    int64 row;
    TextPosition *positions; /* of the record's fields */

    MemoryContext header_memory;
    CsvHeader header;
    char *totals; /* the start of the last row, if that looks like totals */
} CsvReader;

/* Only our own exports put a ' before a formula. */
static void
drop_text_marks(CsvRecord *record)
{
    for (CsvField *field = record->fields; field < record->fields + record->count; field++)
        if (field->length > 0 && field->text[0] == '\'' &&
            csv_has_text_mark(field->text, field->length))
        {
            field->text++;
            field->length--;
        }
}

static void
read_header(CsvReader *reader)
{
    Graph *graph = reader->builder->graph;
    Fact vertex = {.predicate = TERM_LABEL};

    MemoryContextReset(reader->header_memory);

    MemoryContext outer = MemoryContextSwitchTo(reader->header_memory);

    reader->header = csv_read_header(reader->builder, reader->input, &reader->record);
    reader->positions = palloc(reader->record.count * sizeof(TextPosition));
    MemoryContextSwitchTo(outer);

    /* A list of edges is a whole graph to Gephi. Beside vertices, a missing one is a mistake. */
    reader->builder->adds_ends = reader->header.dialect == DIALECT_GEPHI &&
                                 tabular_has_edges(&reader->header.shape) &&
                                 !graph_first(graph, ORDER_PSOX, &vertex, 1, &vertex);
}

static bool
is_absent(const CsvReader *reader, const CsvField *field)
{
    return field->length == 0 && (!field->quoted || reader->header.quotes_all);
}

/* Neo4j's arrays have no escapes. */
static ValueList *
split_field(const CsvReader *reader, const CsvField *field)
{
    return split_at_semicolons(value_string(field->text, field->length),
                               reader->header.dialect != DIALECT_NEO4J);
}

/* They come from any number of columns, and from the id's. */
static Value
read_neo4j_labels(const CsvReader *reader)
{
    const CsvHeader *header = &reader->header;
    ValueList *labels = value_list_create(2);
    Value space = value_null();

    for (int i = 0; i < Min(header->count, reader->record.count); i++)
    {
        const CsvColumn *column = &header->columns[i];

        if (column->role == ROLE_LABEL)
            labels_add_all(labels, split_field(reader, &reader->record.fields[i]));
        if (column->role != ROLE_ID)
            continue;
        space = column->space;
        if (!value_is_null(neo4j_setting(column, "label")))
            value_list_add(labels, neo4j_setting(column, "label"));
    }
    if (labels->count == 0 && (reader->builder->options->given & OPTION_LABEL))
        return value_null();
    if (labels->count == 0 && !value_is_null(space))
        value_list_add(labels, space);
    return labels->count == 1 ? labels->items[0] : value_list(labels);
}

static Value
read_label(const CsvReader *reader, int column)
{
    bool of_edge = tabular_has_edges(&reader->header.shape);

    if (reader->header.dialect == DIALECT_NEO4J && !of_edge)
        return read_neo4j_labels(reader);
    if (column < 0 || reader->record.fields[column].length == 0)
        return value_null();

    const CsvField *field = &reader->record.fields[column];
    Value text = value_string(field->text, field->length);

    return of_edge ? text : labels_from_text(text);
}

/* Data frames write 1.0 in a column of integers that has gaps. In quotes, it is meant as text. */
static Value
read_plain_id(const CsvReader *reader, const CsvColumn *column, const CsvField *field)
{
    if (column->type != NULL)
        return cell_read(reader->builder, column->type, "id", field->text, field->length);
    if (field->length > 2 && memcmp(field->text + field->length - 2, ".0", 2) == 0 &&
        (!field->quoted || reader->header.quotes_all))
    {
        Value whole = id_from_text(field->text, field->length - 2);

        if (value_is_integer(whole))
            return whole;
    }
    return id_from_text(field->text, field->length);
}

static Value
id_in_space(Value space, Value id)
{
    Value key = value_to_string(id, NULL);
    char *text = palloc(space.length + 1 + key.length);

    memcpy(text, space.string, space.length);
    text[space.length] = ':';
    memcpy(text + space.length + 1, key.string, key.length);
    return value_string(text, space.length + 1 + key.length);
}

static Value
read_role(void *state, int index, ColumnRole role)
{
    CsvReader *reader = state;

    if (index >= 0)
        reader->builder->position = reader->positions[index];
    if (role == ROLE_LABEL)
        return read_label(reader, index);

    const CsvColumn *column = &reader->header.columns[index];
    const CsvField *field = &reader->record.fields[index];
    Value id = is_absent(reader, field) ? value_null() : read_plain_id(reader, column, field);

    return value_is_null(id) || value_is_null(column->space) ? id : id_in_space(column->space, id);
}

static Value
read_value(const CsvReader *reader, const CsvColumn *column, Value text)
{
    if (reader->header.dialect == DIALECT_NEO4J)
        return neo4j_cell_read(reader->builder, column, text);
    return cell_read(reader->builder, column->type, column->name, text.string, text.length);
}

static ValueList *
read_many(CsvReader *reader, const CsvColumn *column, const CsvField *field)
{
    ValueList *values = split_field(reader, field);

    for (int i = 0; i < values->count; i++)
    {
        query_tick();
        values->items[i] = read_value(reader, column, values->items[i]);
    }
    return column->distinct ? &set_from_list(values)->members : values;
}

static void
read_property(CsvReader *reader, TermId element, const CsvColumn *column, const CsvField *field)
{
    GraphBuilder *builder = reader->builder;
    CsvColumn *first = &reader->header.columns[column->first];
    Value value;

    if (column->name == NULL)
        builder_fail(builder, "\"%s\" stands in a column that has no name",
                     text_excerpt(field->text, field->length));
    if (!term_is_vertex(element) && first->filled == reader->row)
        builder_fail(builder, "an edge cannot have two values for \"%s\"", column->name);
    first->filled = reader->row;
    if (column->role == ROLE_ID)
        value = read_plain_id(reader, column, field);
    else if (column->many)
        value = value_list(read_many(reader, column, field));
    else
        value = read_value(reader, column, value_string(field->text, field->length));

    /* An edge has one value for a key, and so has anything in Neo4j. */
    if (!column->many || !term_is_vertex(element) || reader->header.dialect == DIALECT_NEO4J)
        builder_add_property(builder, element, column->key, value, value_null());
    else
        for (int i = 0; i < value.list->count; i++)
            builder_add_property(builder, element, column->key, value.list->items[i], value_null());
}

static bool
holds_property(const CsvReader *reader, const CsvColumn *column, const CsvField *field)
{
    if (column->role != ROLE_PROPERTY)
        return column->name != NULL;
    if (column->is_ignored || is_absent(reader, field))
        return false;
    return field->length > 0 || (column->name != NULL && column->type->type == VALUE_STRING);
}

static void
read_row(CsvReader *reader)
{
    const CsvRecord *record = &reader->record;
    const CsvHeader *header = &reader->header;
    int count = record->count;

    while (count > header->count && record->fields[count - 1].length == 0)
        count--;

    int needed = header->count;
    while (needed > count && header->columns[needed - 1].role == ROLE_PROPERTY &&
           header->columns[needed - 1].name == NULL)
        needed--;
    if (count != needed)
        input_fail(reader->input, record->fields[Min(count - 1, needed)].start,
                   "the header has %d columns and this row has %d", header->count, count);

    reader->row++;
    for (int i = 0; i < count; i++)
        reader->positions[i] = input_position(reader->input, record->fields[i].start);
    reader->builder->position = reader->positions[0];

    TermId element = tabular_add_element(reader->builder, &header->shape, read_role, reader);
    for (int i = 0; i < count; i++)
        if (holds_property(reader, &header->columns[i], &record->fields[i]))
        {
            reader->builder->position = reader->positions[i];
            read_property(reader, element, &header->columns[i], &record->fields[i]);
        }
}

/* Anything but a number may be data, which is then refused for lack of a name. */
static void
drop_row_number(CsvField *field)
{
    if (value_is_integer(id_from_text(field->text, field->length)) || field->length == 0)
        *field = (CsvField){.start = field->start, .text = field->text};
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
                 "the row \"%s\" looks like totals; remove it, or give it a %s if it is data",
                 reader->totals, reader->header.dialect == DIALECT_NEO4J ? ":LABEL" : "~label");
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
    int label = reader->header.shape.column[ROLE_LABEL];

    if (reader->totals != NULL)
        pfree(reader->totals);
    reader->totals = NULL;
    if (caption == NULL ||
        (label >= 0 && record->fields[label].length > 0 &&
         (caption != &record->fields[label] || reader->header.shape.column[ROLE_ID] >= 0 ||
          tabular_has_edges(&reader->header.shape))))
        return;

    const char *start = record->fields[0].start;

    reader->totals =
        MemoryContextStrdup(reader->header_memory, text_excerpt(start, strcspn(start, "\r\n")));
    if (label >= 0 && record->fields[label].length == 0)
        refuse_totals(reader);
}

static void
read_csv(GraphBuilder *builder, void *state)
{
    CsvReader *reader = state;

    reader->builder = builder;
    reader->record = csv_record_create();
    reader->header_memory =
        AllocSetContextCreate(CurrentMemoryContext, "CSV header", ALLOCSET_DEFAULT_SIZES);
    reader->delimiter = csv_find_header(reader->input);
    if (reader->delimiter == 0)
        return;
    csv_read_record(reader->input, reader->delimiter, &reader->record);
    if (csv_dialect_of(&reader->record) == DIALECT_NONE)
        input_fail(reader->input, reader->record.fields[0].start,
                   "the header row's columns are quoted as one field, or separated unevenly");
    drop_text_marks(&reader->record);
    read_header(reader);
    for (;;)
    {
        MemoryContextSwitchTo(builder_scratch(builder));
        if (!csv_read_record(reader->input, reader->delimiter, &reader->record))
            break;
        if (reader->header.dialect == DIALECT_GREMLIN)
            drop_text_marks(&reader->record);
        if (reader->header.has_index)
            drop_row_number(&reader->record.fields[0]);
        if (csv_is_later_header(reader->input, &reader->header, &reader->record))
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

    return build_graph(request, read_csv, &reader);
}
