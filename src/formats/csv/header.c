/* header.c: finds the header row, tells whose it is, and reads its columns. */
#include "graticule.h"

#include "formats/csv/header.h"
#include "formats/csv/neo4j.h"

#define DELIMITERS ",;\t|"
#define TITLE_LINE_LIMIT 20

static const char *const gephi_role_names[] = {"Id", "label", "Source", "Target"};

/* Gephi's Label is a name to draw, which is a property to us. */
static ColumnRole
gephi_role(Value name)
{
    for (ColumnRole role = ROLE_ID; role < ROLE_PROPERTY; role++)
        if (role != ROLE_LABEL && cell_is_word(name, gephi_role_names[role]))
            return role;
    return ROLE_PROPERTY;
}

/* What the names in a row say about its dialect. */
typedef struct Evidence
{
    bool gremlin;
    bool neo4j;
    bool perhaps_neo4j; /* "osm:id" or "rdf:type" may as well be a property of Gephi's */
    bool gephi[ROLE_PROPERTY + 1];
} Evidence;

/* Whether it has a role, in a form that neither a property's name nor data is likely to have. */
static bool
is_surely_neo4j(Neo4jField field)
{
    return field.role != ROLE_PROPERTY && (field.name.length == 0 || !value_is_null(field.space));
}

/* True if the name has a role in any dialect. */
static bool
weigh_name(Evidence *evidence, const char *text, size_t length)
{
    Neo4jField field = neo4j_field_split(text, length);
    ColumnRole gephi = gephi_role(value_string(text, length));
    bool gremlin = column_role(text, length) != ROLE_PROPERTY;

    evidence->gremlin |= gremlin;
    evidence->gephi[gephi] = true;
    if (field.role == ROLE_PROPERTY)
        return gremlin || gephi != ROLE_PROPERTY;
    evidence->perhaps_neo4j |= field.role != ROLE_LABEL;
    evidence->neo4j |=
        is_surely_neo4j(field) || value_is_text(field.kind, neo4j_role_names[field.role] + 1);
    return true;
}

static bool
has_gephi_edges(const Evidence *evidence)
{
    return evidence->gephi[ROLE_FROM] && evidence->gephi[ROLE_TO];
}

static CsvDialect
verdict(const Evidence *evidence)
{
    if (evidence->gremlin)
        return DIALECT_GREMLIN;
    if (!evidence->neo4j && (evidence->gephi[ROLE_ID] || has_gephi_edges(evidence)))
        return DIALECT_GEPHI;
    return evidence->neo4j || evidence->perhaps_neo4j ? DIALECT_NEO4J : DIALECT_NONE;
}

static Evidence
weigh_record(const CsvRecord *record)
{
    Evidence evidence = {0};

    for (int i = 0; i < record->count; i++)
        weigh_name(&evidence, record->fields[i].text, record->fields[i].length);
    return evidence;
}

CsvDialect
csv_dialect_of(const CsvRecord *record)
{
    Evidence evidence = weigh_record(record);

    return verdict(&evidence);
}

/* Neo4j's settings, between braces, have commas of their own. */
static size_t
name_end(const char *line, size_t length, size_t end)
{
    for (bool in_braces = false; end < length; end++)
    {
        in_braces = line[end] == '{' || (in_braces && line[end] != '}');
        if (!in_braces && strchr(DELIMITERS, line[end]) != NULL)
            break;
    }
    return end;
}

/* The delimiter beside the first column name that has a role; 0 if the line is no header. */
static char
header_delimiter(const char *line, size_t length)
{
    Evidence evidence = {0};
    char before = ',', found = 0;

    for (size_t start = 0, end = 0; start <= length; start = ++end)
    {
        size_t stop = end = name_end(line, length, end);

        CHECK_FOR_INTERRUPTS();
        while (start < stop && strchr("\" ", line[start]) != NULL)
            start++;
        while (stop > start && strchr("\" ", line[stop - 1]) != NULL)
            stop--;
        if (weigh_name(&evidence, line + start, stop - start) && found == 0)
            found = end < length ? line[end] : before;
        before = line[end];
    }
    return verdict(&evidence) != DIALECT_NONE ? found : 0;
}

char
csv_find_header(Input *input)
{
    int titles = 0;

    while (titles <= TITLE_LINE_LIMIT)
    {
        size_t length = strcspn(input->next, "\r\n");

        if (input->next + length == input->end && input_fill(input))
            continue;
        if (input->next == input->end)
            break;

        char delimiter = header_delimiter(input->next, length);

        if (delimiter != 0)
            return delimiter;
        titles += strspn(input->next, DELIMITERS " ") < length;
        input->next = Min(input->next + length + 1, input->end);
    }
    if (titles > 0)
        input_raise(input, (TextPosition){1, 1},
                    "there is no header row; vertices need a column ~id, :ID or Id, and edges "
                    "~from and ~to, :START_ID and :END_ID, or Source and Target");
    return 0;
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

/* Reads the [], (single), (list) or (set) of a type, and leaves its name. */
static const char *
read_cardinality(GraphBuilder *builder, CsvColumn *column, char *type)
{
    column->many = strip_suffix(type, "[]");
    column->distinct = strip_suffix(type, "(set)");

    bool single = strip_suffix(type, "(single)");
    strip_suffix(type, "(list)");
    column->many |= strip_suffix(type, "[]");
    if (single && column->many)
        builder_fail(builder, "column \"%s\" is both (single) and []", column->name);
    return type + strspn(type, " ");
}

/* The type follows the last colon. A colon or backslash of the name may have a backslash first. */
static void
read_gremlin_property(GraphBuilder *builder, CsvColumn *column, const CsvField *field)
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
    column->key = builder_key(builder, value_string(name, length));
    column->type = cell_type_named(
        builder, colon != NULL ? read_cardinality(builder, column, colon + 1) : "String");
}

/* Gephi's header has no types, so a colon is part of the name unless one of ours follows it. */
static void
read_gephi_property(GraphBuilder *builder, CsvColumn *column, const CsvField *field, bool of_edges)
{
    Value name = value_string(field->text, field->length);
    char *colon = strrchr(pnstrdup(field->text, field->length), ':');
    CsvColumn typed = {.name = value_excerpt(name, NULL)};

    if (colon != NULL && cell_type_find(read_cardinality(builder, &typed, colon + 1)) != NULL)
    {
        read_gremlin_property(builder, column, field);
        return;
    }
    column->name = pnstrdup(field->text, field->length);
    column->key = builder_key(builder, name);
    column->type = cell_type_find(of_edges && cell_is_word(name, "Weight") ? "Double" : "String");
}

static void
read_column(GraphBuilder *builder, CsvHeader *header, int index, const CsvField *field,
            bool of_gephi_edges)
{
    CsvColumn *column = &header->columns[index];

    if (header->dialect == DIALECT_GREMLIN)
    {
        column->role =
            tabular_add_column(builder, &header->shape, index, field->text, field->length);
        if (column->role == ROLE_PROPERTY)
            read_gremlin_property(builder, column, field);
        return;
    }
    if (header->dialect == DIALECT_NEO4J)
    {
        Neo4jField parts = neo4j_field_split(field->text, field->length);

        column->role = parts.role;
        neo4j_column_read(builder, column, &parts);
        if (column->role == ROLE_LABEL && header->shape.column[ROLE_LABEL] >= 0)
            return;
    }
    else
    {
        column->role = gephi_role(value_string(field->text, field->length));
        if (column->role != ROLE_ID && !of_gephi_edges)
            column->role = ROLE_PROPERTY;
        if (column->role == ROLE_PROPERTY)
            read_gephi_property(builder, column, field, of_gephi_edges);
    }
    if (column->role != ROLE_PROPERTY)
        tabular_set_role(builder, &header->shape, index, column->role);
}

/* One key may have a column for each of its types, but not two of one type. */
static void
link_column(GraphBuilder *builder, CsvColumn *column, int index, ValueMap *firsts, ValueSet *seen)
{
    Value key = value_long((int64) column->key);
    bool added;
    Value *first = map_slot(firsts, key, &added);

    if (added)
        *first = value_int(index);
    column->first = (int) first->integer;
    if (!set_add(seen, value_entry(key, value_cstring(column->type ? column->type->name : ""))))
        builder_fail(builder, "there are two columns named \"%s\"", column->name);
}

CsvHeader
csv_read_header(GraphBuilder *builder, Input *input, const CsvRecord *record)
{
    Evidence evidence = weigh_record(record);
    Value first = value_string(record->fields[0].text, record->fields[0].length);
    ValueMap *firsts = map_create(record->count);
    ValueSet *seen = set_create(record->count);
    CsvHeader header = {
        .dialect = verdict(&evidence),
        .shape = EMPTY_TABULAR_SHAPE,
        .columns = palloc0(record->count * sizeof(CsvColumn)),
        .count = record->count,
        .quotes_all = true,
        /* pandas names the column so when it reads such a file back. */
        .has_index = first.length == 0 || value_is_text(first, "Unnamed: 0"),
    };

    if (header.dialect != DIALECT_GREMLIN)
        header.shape.names = header.dialect == DIALECT_NEO4J ? neo4j_role_names : gephi_role_names;
    for (int i = 0; i < record->count; i++)
    {
        const CsvField *field = &record->fields[i];

        builder->position = input_position(input, field->start);
        header.quotes_all &= field->quoted || field->length == 0;
        header.columns[i].title = value_copy(value_string(field->text, field->length));
        header.columns[i].role = ROLE_PROPERTY;
        if (field->length > 0 && (i > 0 || !header.has_index))
            read_column(builder, &header, i, field, has_gephi_edges(&evidence));
        if (header.columns[i].name != NULL)
            link_column(builder, &header.columns[i], i, firsts, seen);
    }
    tabular_check(builder, &header.shape);
    return header;
}

static bool
repeats_header(const CsvHeader *header, const CsvRecord *record)
{
    for (int i = 0; i < Min(header->count, record->count); i++)
        if (record->fields[i].length != header->columns[i].title.length ||
            memcmp(record->fields[i].text, header->columns[i].title.string,
                   record->fields[i].length) != 0)
            return false;
    return header->count == record->count;
}

bool
csv_is_later_header(Input *input, const CsvHeader *header, const CsvRecord *record)
{
    const CsvField *first = &record->fields[0];

    /* A header's names are bare, unless the writer quotes everything. */
    if (first->length > 0 && first->quoted != header->quotes_all)
        return false;
    if (first->length > 0 && first->text[0] == '~')
        return column_role(first->text, first->length) != ROLE_PROPERTY;
    if (!repeats_header(header, record))
        return header->dialect != DIALECT_GREMLIN &&
               memchr(first->text, ':', first->length) != NULL &&
               is_surely_neo4j(neo4j_field_split(first->text, first->length));
    if (header->dialect == DIALECT_GEPHI && header->count <= 2)
        input_fail(input, first->start,
                   "this row repeats the header; remove it, or if it is data, put it in quotes");
    return true;
}
