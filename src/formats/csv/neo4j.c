/* neo4j.c: Neo4j's id spaces, settings in braces, points and zones. */
#include "graticule.h"

#include "formats/csv/neo4j.h"
#include "value/property/number.h"
#include "value/property/temporal.h"

const char *const neo4j_role_names[] = {":ID", ":LABEL", ":START_ID", ":END_ID"};

/* Takes a part in brackets off the end of text, and returns what is inside; or else null. */
static Value
take_brackets(Value *text, char open, char close)
{
    if (text->length == 0 || text->string[text->length - 1] != close)
        return value_null();

    const char *start = memchr(text->string, open, text->length);
    const char *end = text->string + text->length - 1;

    if (start == NULL)
        return value_null();
    *text = string_trim(value_string(text->string, start - text->string), false, true);
    return value_string(start + 1, end - start - 1);
}

static ColumnRole
role_of_kind(Value kind)
{
    ColumnRole role = ROLE_ID;

    if (cell_is_word(kind, "TYPE"))
        return ROLE_LABEL;
    while (role < ROLE_PROPERTY && !cell_is_word(kind, neo4j_role_names[role] + 1))
        role++;
    return role;
}

Neo4jField
neo4j_field_split(const char *text, size_t length)
{
    Value rest = value_string(text, length);
    Neo4jField field = {.settings = take_brackets(&rest, '{', '}')};

    field.space = take_brackets(&rest, '(', ')');

    uint32 after_colon = rest.length;

    while (after_colon > 0 && text[after_colon - 1] != ':')
        after_colon--;
    if (after_colon == 0)
        return (Neo4jField){.name = value_string(text, length), .role = ROLE_PROPERTY};
    field.name = value_string(text, after_colon - 1);
    field.kind =
        string_trim(value_string(text + after_colon, rest.length - after_colon), true, true);
    field.role = role_of_kind(field.kind);
    return field;
}

static Value
unquoted(const char *start, const char *end)
{
    Value text = string_trim(value_string(start, end - start), true, true);

    if (text.length >= 2 && (text.string[0] == '\'' || text.string[0] == '"') &&
        text.string[text.length - 1] == text.string[0])
        return value_string(text.string + 1, text.length - 2);
    return text;
}

/* Reads "a: 1, b: 'two'" as strings, by keys in lower case. */
static const ValueMap *
read_pairs(GraphBuilder *builder, Value text)
{
    ValueMap *pairs = map_create(4);
    const char *end = text.string + text.length;

    for (const char *next = text.string; next < end;)
    {
        const char *comma = memchr(next, ',', end - next);
        const char *stop = comma != NULL ? comma : end;
        const char *colon = memchr(next, ':', stop - next);

        if (colon == NULL)
            builder_fail(builder, "expected {name: value, ...}, not {%s}",
                         value_excerpt(text, NULL));

        Value key = unquoted(next, colon);
        char *lower = palloc(key.length);

        for (uint32 i = 0; i < key.length; i++)
            lower[i] = (char) pg_ascii_tolower(key.string[i]);
        map_put(pairs, value_string(lower, key.length), unquoted(colon + 1, stop));
        next = stop + 1;
    }
    return pairs;
}

Value
neo4j_setting(const CsvColumn *column, const char *name)
{
    return column->settings != NULL ? map_member(column->settings, name) : value_null();
}

static void
check_settings(GraphBuilder *builder, const ValueMap *settings)
{
    for (int i = 0; i < map_count(settings); i++)
    {
        Value name = map_key(settings, i);

        if (!value_is_text(name, "label") && !value_is_text(name, "id-type") &&
            !value_is_text(name, "crs") && !value_is_text(name, "timezone"))
            builder_fail(builder,
                         "unknown setting \"%s\"; expected label, id-type, crs or timezone",
                         value_excerpt(name, NULL));
    }
}

static void
read_kind(GraphBuilder *builder, CsvColumn *column, Value kind)
{
    column->many = kind.length > 2 && memcmp(kind.string + kind.length - 2, "[]", 2) == 0;
    kind.length -= column->many ? 2 : 0;
    column->is_point = cell_is_word(kind, "point");

    /* In Gremlin's format, a Date has a time. */
    const char *type = cell_is_word(kind, "date")   ? "LocalDate"
                       : cell_is_word(kind, "char") ? "String"
                       : column->is_point           ? "Geometry"
                                                    : pnstrdup(kind.string, kind.length);

    column->type = cell_type_named(builder, type);
}

void
neo4j_column_read(GraphBuilder *builder, CsvColumn *column, const Neo4jField *field)
{
    column->is_ignored = cell_is_word(field->kind, "IGNORE");
    if (column->is_ignored)
        return;
    if (field->space.length > 0)
        column->space = value_copy(field->space);
    if (!value_is_null(field->settings))
    {
        column->settings = read_pairs(builder, value_copy(field->settings));
        check_settings(builder, column->settings);
    }

    Value id_type = neo4j_setting(column, "id-type");

    if (field->role == ROLE_PROPERTY)
        read_kind(builder, column,
                  value_is_null(field->kind) ? value_cstring("String") : field->kind);
    else if (!value_is_null(id_type))
        column->type = cell_type_named(builder, value_to_cstring(id_type, NULL));
    if (field->role == ROLE_PROPERTY || (field->role == ROLE_ID && field->name.length > 0))
    {
        column->name = pnstrdup(field->name.string, field->name.length);
        column->key = builder_key(builder, field->name);
    }
}

/* Appends the ordinate that goes by any of the names; false if there is none. */
static bool
append_ordinate(StringInfo out, const ValueMap *point, const char *name, const char *other_name)
{
    Value text = map_member(point, name);
    Value number;

    if (value_is_null(text))
        text = map_member(point, other_name);
    if (value_is_null(text) || value_is_text(text, "null"))
        return false;
    appendStringInfoChar(out, ' ');

    /* What is no number makes the whole invalid as WKT. */
    if (number_parse(text.string, text.length, VALUE_DOUBLE, &number))
        value_print_exact(out, number);
    else
        appendStringInfoChar(out, '?');
    return true;
}

/* Without a name or a number, the system follows from the names and number of the ordinates. */
static int
point_srid(GraphBuilder *builder, const CsvColumn *column, const ValueMap *point, bool has_z)
{
    static const struct
    {
        const char *name;
        int srid;
    } systems[] = {
        {"cartesian", 7203}, {"cartesian-3d", 9157}, {"wgs-84", 4326}, {"wgs-84-3d", 4979}};
    Value crs = map_member(point, "crs");
    Value srid = map_member(point, "srid");

    if (!value_is_null(srid) && number_parse(srid.string, srid.length, VALUE_INT, &srid))
        return (int) srid.integer;
    if (value_is_null(crs))
        crs = neo4j_setting(column, "crs");
    if (value_is_null(crs))
        return systems[2 * !value_is_null(map_member(point, "latitude")) + has_z].srid;
    for (size_t i = 0; i < lengthof(systems); i++)
        if (cell_is_word(crs, systems[i].name))
            return systems[i].srid;
    builder_fail(builder, "unknown crs \"%s\"", value_excerpt(crs, NULL));
}

static Value
point_as_wkt(GraphBuilder *builder, const CsvColumn *column, Value text)
{
    Value inside = take_brackets(&text, '{', '}');
    StringInfo ordinates = makeStringInfo();

    if (value_is_null(inside))
        return text;

    const ValueMap *point = read_pairs(builder, inside);

    if (!append_ordinate(ordinates, point, "x", "longitude") ||
        !append_ordinate(ordinates, point, "y", "latitude"))
        builder_fail(builder, "a point for \"%s\" needs x and y, or longitude and latitude",
                     column->name);

    bool has_z = append_ordinate(ordinates, point, "z", "height");

    return value_cstring(
        psprintf("SRID=%d;POINT(%s)", point_srid(builder, column, point, has_z), ordinates->data));
}

/* The column's zone is for values that have none of their own. */
static Value
with_zone(const CsvColumn *column, Value text, Value zone)
{
    bool is_time = column->type->type == VALUE_TIME;
    char *whole = pnstrdup(text.string, text.length);
    const char *time = is_time ? whole : strpbrk(whole, "T ");
    int32 offset;

    if (text.length == 0 || (time != NULL && strpbrk(time, "Z+-[") != NULL))
        return text;
    return value_cstring(
        psprintf(offset_parse(zone.string, zone.length, &offset) ? "%s%s%s" : "%s%s[%s]", whole,
                 time == NULL ? "T00:00" : "", value_to_cstring(zone, NULL)));
}

Value
neo4j_cell_read(GraphBuilder *builder, const CsvColumn *column, Value text)
{
    ValueType type = column->type->type;
    Value zone = neo4j_setting(column, "timezone");
    Value value;

    if (column->is_point)
        text = point_as_wkt(builder, column, text);
    else if (!value_is_null(zone) && (type == VALUE_DATETIME || type == VALUE_TIME))
        text = with_zone(column, text, zone);

    /* Cypher knows more spellings than Gremlin, such as a named zone without an offset. */
    if (type == VALUE_DATETIME && temporal_parse(text.string, text.length, type, &value))
        return value;
    return cell_read(builder, column->type, column->name, text.string, text.length);
}
