/* ids.c: spells keys as ids, and reads them back. */
#include "graticule.h"

#include "storage/itemptr.h"
#include "utils/builtins.h"
#include "utils/uuid.h"

#include "base/memory_limit.h"
#include "store/model/elements.h"
#include "tables/ids.h"
#include "tables/key_types.h"
#include "value/property/number.h"

/* A term that holds its key has the flag, the number of its prefix, and the key. */
#define KEY_BITS 40
#define KEY_LIMIT (INT64CONST(1) << KEY_BITS)
#define HOLDS_KEY (UINT64CONST(1) << 51)

#define OFFSET_BITS 16

static uint64
number_holding(const Mapping *mapping, int64 key)
{
    return HOLDS_KEY | (uint64) mapping->definition->prefix_number << KEY_BITS | key;
}

/* False unless the text is just how the number is written. */
static bool
read_integer(const char *text, Size length, int64 *number)
{
    char digits[MAXINT8LEN + 1];

    if (length == 0 || length > MAXINT8LEN)
        return false;
    memcpy(digits, text, length);
    digits[length] = '\0';
    *number = strtoi64(digits, NULL, 10);
    return (Size) pg_lltoa(*number, digits) == length && memcmp(digits, text, length) == 0;
}

static bool
has_prefix(const Mapping *mapping, const char *text, Size length)
{
    const char *prefix = mapping->definition->prefix;

    return strlen(prefix) == length && memcmp(prefix, text, length) == 0;
}

static Mapping *
mapping_with_prefix(MappedGraph *graph, const char *text, Size length)
{
    if (graph->last_named != NULL && has_prefix(graph->last_named, text, length))
        return graph->last_named;
    for (int i = 0; i < graph->count; i++)
        if (has_prefix(&graph->mappings[i], text, length))
            return graph->last_named = &graph->mappings[i];
    return NULL;
}

TermId
mapped_find_term(MappedGraph *graph, const TermProbe *probe)
{
    const char *text = probe->entry.data;
    Size length = probe->entry.length;
    const char *colon =
        probe->entry.tag == TAG_STRING && length > 0 && isdigit((uint8) text[length - 1])
            ? memchr(text, ':', length)
            : NULL;
    int64 key;

    if (colon != NULL && read_integer(colon + 1, text + length - colon - 1, &key) && key >= 0 &&
        key < KEY_LIMIT)
    {
        const Mapping *mapping = mapping_with_prefix(graph, text, colon - text);

        if (mapping != NULL)
            return term_make(TAG_STRING, number_holding(mapping, key));
    }

    int64 number = term_table_find(&graph->terms, probe);

    return term_make(probe->entry.tag, number >= 0 ? number : term_table_add(&graph->terms, probe));
}

static Mapping *
mapping_holding(MappedGraph *graph, uint64 number)
{
    uint64 prefix = (number - HOLDS_KEY) >> KEY_BITS;

    return prefix < (uint64) graph->count ? &graph->mappings[prefix] : NULL;
}

static void
append_integer(StringInfo out, int64 number)
{
    char digits[MAXINT8LEN + 1];

    appendBinaryStringInfo(out, digits, pg_lltoa(number, digits));
}

static StringInfo
begin_spelling(const Mapping *mapping)
{
    StringInfo spelling = &mapping->graph->spelling;

    resetStringInfo(spelling);
    appendStringInfoString(spelling, mapping->definition->prefix);
    appendStringInfoChar(spelling, ':');
    return spelling;
}

TermEntry
mapped_read_term(MappedGraph *graph, uint64 number)
{
    if (number < graph->terms.count)
        return graph->terms.entries[number];

    const Mapping *mapping = mapping_holding(graph, number);

    if (mapping == NULL)
        elog(ERROR, "a graph over tables has no term " UINT64_FORMAT, number);

    StringInfo spelling = begin_spelling(mapping);

    append_integer(spelling, (int64) (number % KEY_LIMIT));
    return (TermEntry){spelling->data, spelling->len, TAG_STRING};
}

Mapping *
mapping_of_element(MappedGraph *graph, TermId element)
{
    uint64 number = term_payload(element);
    Mapping *mapping = NULL;

    if (term_tag(element) != TAG_NAMED_VERTEX && term_tag(element) != TAG_NAMED_EDGE)
        return NULL;
    if (number >= graph->terms.count)
        mapping = mapping_holding(graph, number);
    else
    {
        TermEntry id = graph->terms.entries[number];
        const char *colon = memchr(id.data, ':', id.length);

        mapping = colon != NULL ? mapping_with_prefix(graph, id.data, colon - id.data) : NULL;
    }
    if (mapping == NULL || mapping_is_edge(mapping) == term_is_edge(element))
        return mapping;
    return mapping->definition->namesake < 0 ? NULL
                                             : &graph->mappings[mapping->definition->namesake];
}

static inline bool
integer_of_datum(Oid type, Datum datum, int64 *number)
{
    switch (type)
    {
        case INT2OID:
            *number = DatumGetInt16(datum);
            return true;
        case INT4OID:
            *number = DatumGetInt32(datum);
            return true;
        case INT8OID:
            *number = DatumGetInt64(datum);
            return true;
        case OIDOID:
            *number = DatumGetObjectId(datum);
            return true;
        case TIDOID:
            *number = (int64) ItemPointerGetBlockNumberNoCheck((ItemPointer) DatumGetPointer(datum))
                          << OFFSET_BITS |
                      ItemPointerGetOffsetNumberNoCheck((ItemPointer) DatumGetPointer(datum));
            return true;
        default:
            return false;
    }
}

/* False if the type has no such value. */
static bool
datum_of_integer(Oid type, int64 number, Datum *datum)
{
    int64 back;

    *datum = type == INT2OID   ? Int16GetDatum((int16) number)
             : type == INT4OID ? Int32GetDatum((int32) number)
             : type == OIDOID  ? ObjectIdGetDatum((Oid) number)
                               : Int64GetDatum(number);
    if (type == TIDOID)
    {
        ItemPointer place = palloc(sizeof(ItemPointerData));

        ItemPointerSet(place, (BlockNumber) (number >> OFFSET_BITS), (OffsetNumber) number);
        *datum = PointerGetDatum(place);
        if (!ItemPointerIsValid(place))
            return false;
    }
    return integer_of_datum(type, *datum, &back) && back == number;
}

static void
append_part(StringInfo out, Oid type, Datum datum, bool escapes)
{
    int64 number;
    Oid output;
    bool is_varlena;

    if (integer_of_datum(type, datum, &number))
    {
        append_integer(out, number);
        return;
    }

    const char *text;

    if (type == UUIDOID || type == TEXTOID || type == VARCHAROID)
        text = DatumGetCString(DirectFunctionCall1(type == UUIDOID ? uuid_out : textout, datum));
    else
    {
        getTypeOutputInfo(type, &output, &is_varlena);
        text = OidOutputFunctionCall(output, datum);
    }
    if (!escapes)
        appendStringInfoString(out, text);
    for (; escapes && *text != '\0'; text++)
    {
        if (*text == ':' || *text == '\\')
            appendStringInfoChar(out, '\\');
        appendStringInfoChar(out, *text);
    }
}

TermId
element_of_zero(const Mapping *mapping)
{
    return term_make(mapping_is_edge(mapping) ? TAG_NAMED_EDGE : TAG_NAMED_VERTEX,
                     number_holding(mapping, 0));
}

TermId
element_of_key(Mapping *mapping, const KeyColumns *key, const Datum *values, const bool *nulls)
{
    TermTag tag = mapping_is_edge(mapping) ? TAG_NAMED_EDGE : TAG_NAMED_VERTEX;
    int64 number;

    if (key->count == 1 && !nulls[0] &&
        integer_of_datum(key->columns[0]->type, values[0], &number) && number >= 0 &&
        number < KEY_LIMIT)
        return term_make(tag, number_holding(mapping, number));

    StringInfo spelling = begin_spelling(mapping);

    for (int i = 0; i < key->count; i++)
    {
        if (nulls[i])
            return TERM_NONE;
        if (i > 0)
            appendStringInfoChar(spelling, ':');
        append_part(spelling, key->columns[i]->type, values[i], key->count > 1);
    }

    TermProbe probe = term_probe(TAG_STRING, spelling->data, spelling->len);

    return term_retag(mapped_find_term(mapping->graph, &probe), tag);
}

/* The values of one column, for each of some ids. */
typedef struct KeyPart
{
    const SourceColumn *column;
    KeyType kind;
    bool by_text; /* no input function is given text that it might refuse */
    Datum *values;
} KeyPart;

static bool
read_part(const KeyPart *part, const StringInfoData *text, Datum *datum)
{
    int64 number;
    Value uuid;
    Oid input;
    Oid argument;

    if (part->kind == KEY_INTEGER)
        return read_integer(text->data, text->len, &number) &&
               datum_of_integer(part->column->type, number, datum);
    if (part->kind == KEY_UUID)
    {
        if (!uuid_parse(text->data, text->len, &uuid) ||
            strcmp(value_to_cstring(uuid, NULL), text->data) != 0)
            return false;
        *datum = PointerGetDatum(uuid.uuid);
    }
    else if (part->kind == KEY_TEXT || part->by_text)
        *datum = CStringGetTextDatum(text->data);
    else
    {
        getTypeInputInfo(part->column->type, &input, &argument);
        *datum = OidInputFunctionCall(input, text->data, argument, -1);
    }
    return true;
}

/* Moves past one of several parts. False if it is not escaped as element_of_key would. */
static bool
unescape_part(const char **text, StringInfo part)
{
    for (; **text != '\0' && **text != ':'; (*text)++)
    {
        if (**text == '\\' && *++*text != ':' && **text != '\\')
            return false;
        appendStringInfoChar(part, **text);
    }
    return true;
}

/* False if no row could have the id. */
static bool
read_key(Mapping *mapping, TermId element, KeyPart *parts, int count, int place, StringInfo buffer)
{
    uint64 number = term_payload(element);

    if (number >= HOLDS_KEY && count == 1 && parts->kind == KEY_INTEGER)
        return datum_of_integer(parts->column->type, (int64) (number % KEY_LIMIT),
                                &parts->values[place]);

    TermEntry id = mapped_read_term(mapping->graph, number);
    const char *text = id.data + strlen(mapping->definition->prefix);

    for (int i = 0; i < count; i++)
    {
        resetStringInfo(buffer);
        if (*text++ != ':')
            return false;
        if (count == 1)
        {
            appendStringInfoString(buffer, text);
            text += buffer->len;
        }
        if (!unescape_part(&text, buffer) || !read_part(&parts[i], buffer, &parts[i].values[place]))
            return false;
    }
    return text == id.data + id.length;
}

static Oid
part_type(const KeyPart *part)
{
    return part->by_text || part->kind == KEY_TEXT ? TEXTOID : part->column->type;
}

static const char *
part_equals(const KeyPart *part, const char *alias, const char *value)
{
    const char *column = sql_column(alias, part->column);

    if (part->by_text)
        return psprintf("pg_catalog.format('%%s', %s) COLLATE pg_catalog.\"C\" " SQL_EQUAL " %s",
                        column, value);
    return psprintf("%s %s %s", column, sql_equality(part->column), value);
}

/* The test of one column alone is what an index or another server can take. */
static const char *
parts_among(SqlParameters *parameters, const char *alias, const KeyPart *parts, int width,
            int count)
{
    const char *arrays[2 * MAX_KEY_COLUMNS + 1];
    int leader = 0;

    for (int i = 0; i < width; i++)
    {
        arrays[i] = sql_array_parameter(parameters, part_type(&parts[i]), parts[i].values, count);
        if (parts[i].column->is_indexed && !parts[leader].column->is_indexed)
            leader = i;
    }
    parameters->shape_plan |= count > FEW_ITEMS && (width > 1 || !parts[leader].column->is_indexed);

    const char *any = part_equals(&parts[leader], alias, psprintf("ANY (%s)", arrays[leader]));
    StringInfo lists = makeStringInfo();
    StringInfo names = makeStringInfo();
    const char *all = NULL;

    if (width == 1)
        return any;
    for (int i = 0; i < width; i++)
    {
        appendStringInfo(lists, "%spg_catalog.unnest(%s)", i > 0 ? ", " : "", arrays[i]);
        appendStringInfo(names, "%sk%d", i > 0 ? ", " : "", i);
        all = sql_and(all, part_equals(&parts[i], alias, psprintf("keys.k%d", i)));
    }
    return psprintf("%s AND EXISTS (SELECT FROM ROWS FROM (%s) keys(%s) WHERE %s)", any,
                    lists->data, names->data, all);
}

const char *
key_among(SqlParameters *parameters, const char *alias, const KeyColumns *key, Mapping *mapping,
          const TermId *elements, int count, bool are_own)
{
    KeyPart *parts = palloc(key->count * sizeof(KeyPart));
    StringInfo buffer = makeStringInfo();
    const char *condition = NULL;
    int kept = 0;

    for (int i = 0; i < key->count; i++)
    {
        KeyType kind = key_type(key->columns[i]);

        parts[i] = (KeyPart){key->columns[i], kind,
                             kind == KEY_OTHER &&
                                 (!are_own || !OidIsValid(get_array_type(key->columns[i]->type))),
                             palloc(count * sizeof(Datum))};
    }
    for (int i = 0; i < count; i++)
    {
        query_tick();
        kept += read_key(mapping, elements[i], parts, key->count, kept, buffer);
    }
    if (kept != 1)
        return kept == 0 ? "false" : parts_among(parameters, alias, parts, key->count, kept);
    for (int i = 0; i < key->count; i++)
        condition = sql_and(condition, part_equals(&parts[i], alias,
                                                   sql_parameter(parameters, part_type(&parts[i]),
                                                                 parts[i].values[0])));
    return condition;
}
