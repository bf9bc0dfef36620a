/* value_terms.c: Gremlin's values as a graph's terms, and back. */
#include "graticule.h"

#include "utils/builtins.h"

#include "base/text.h"
#include "geometry/io/formats.h"
#include "store/dictionary/dictionary.h"
#include "store/model/elements.h"
#include "store/model/temporal_terms.h"
#include "store/model/value_codec.h"
#include "store/model/value_terms.h"
#include "value/scalar/decimal.h"

typedef TermId (*DictionaryLookup)(Graph *graph, TermTag tag, const char *data, Size length);
typedef TermId (*ElementLookup)(Graph *graph, TermTag kind, const char *text, Size length);

static TermId
inline_decimal(Numeric number)
{
    int scale = decimal_scale(number);
    int64 millionths;

    if (scale > TERM_DECIMAL_MAX_SCALE ||
        !decimal_to_scaled(number, TERM_DECIMAL_MAX_SCALE, &millionths))
        return TERM_NONE;
    return term_from_decimal(millionths, scale);
}

/* TERM_NONE for a value that needs the dictionary. */
static TermId
inline_term(Value value)
{
    int64 integer;

    if (value_is_integer(value))
        return term_from_integer(value.integer, WIDTH_BYTE + (value.type - VALUE_BYTE));
    if (value_is_moment(value))
        return term_from_moment(value);
    switch (value.type)
    {
        case VALUE_BOOLEAN:
            return term_from_boolean(value.boolean);
        case VALUE_FLOAT:
            return term_from_float((float) value.real);
        case VALUE_DOUBLE:
            return term_from_double(value.real);
        case VALUE_BIG_INTEGER:
            if (!decimal_to_scaled(value.numeric, 0, &integer))
                return TERM_NONE;
            return term_from_integer(integer, WIDTH_UNBOUNDED);
        case VALUE_BIG_DECIMAL:
            return inline_decimal(value.numeric);
        default:
            return TERM_NONE;
    }
}

/* One BigDecimal has endless spellings. Kept apart, they let a large integer be looked up. */
static TermTag
tag_of_encoded(Value value)
{
    return value_is_number(value) && value.type != VALUE_BIG_DECIMAL ? TAG_NUMBER : TAG_VALUE;
}

static TermId
look_up(Graph *graph, Value value, DictionaryLookup lookup)
{
    if (value.type == VALUE_STRING)
        return lookup(graph, TAG_STRING, value.string, value.length);

    TermId term = inline_term(value);
    StringInfoData bytes;
    ValueType refused;

    if (term != TERM_NONE)
        return term;
    initStringInfo(&bytes);
    if (value.type == VALUE_GEOMETRY)
    {
        geometry_append_wkb(&bytes, (const Geometry *) value.geometry, WKB_EXTENDED);
        term = lookup(graph, TAG_GEOMETRY, bytes.data, bytes.len);
    }
    else if (value_encode(&bytes, value, &refused))
        term = lookup(graph, tag_of_encoded(value), bytes.data, bytes.len);
    else if (lookup != dictionary_find)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "Property value of type %s is not supported",
             value_type_name(refused));
    pfree(bytes.data);
    return term;
}

TermId
value_term_find(Graph *graph, Value value)
{
    return look_up(graph, value, dictionary_find);
}

TermId
value_term_add(Graph *graph, Value value)
{
    return look_up(graph, value, dictionary_add);
}

TermId
value_term_find_or_local(Graph *graph, Value value)
{
    return look_up(graph, value, dictionary_find_or_local);
}

static Value
decimal_value(TermId term)
{
    Numeric number = decimal_from_scaled(term_decimal_millionths(term), TERM_DECIMAL_MAX_SCALE);

    return value_big_decimal(decimal_round(number, term_decimal_scale(term)));
}

static Value
dictionary_value(Graph *graph, TermId term)
{
    TermBytes bytes = dictionary_peek(graph, term);

    switch (term_tag(term))
    {
        case TAG_GEOMETRY:
            return value_decode_geometry(bytes.data, bytes.length);
        case TAG_VALUE:
        case TAG_NUMBER:
            return value_decode(bytes.data, bytes.length);
        default:
            if (!utf8_is_valid(bytes.data, bytes.length))
                fail(ERRCODE_DATA_CORRUPTED, "a string in graph \"%s\" is damaged",
                     graph_name(graph));
            return value_string(bytes.data, bytes.length);
    }
}

static Value
plain_value(Graph *graph, TermId term)
{
    IntegerWidth width = term_integer_width(term);

    switch (term_tag(term))
    {
        case TAG_BOOLEAN:
            return value_boolean(term_payload(term) != 0);
        case TAG_INTEGER:
            if (width >= WIDTH_BYTE && width <= WIDTH_LONG)
                return VALUE_OF(VALUE_BYTE + (width - WIDTH_BYTE), .integer = term_integer(term));
            return value_big_integer(int64_to_numeric(term_integer(term)));
        case TAG_DECIMAL:
            return decimal_value(term);
        case TAG_FLOAT:
            return value_float(term_float(term));
        case TAG_DOUBLE:
            return value_double(term_double(term));
        case TAG_DATE:
        case TAG_LOCAL_TIME:
        case TAG_LOCAL_DATETIME:
        case TAG_DATETIME:
            return term_moment(term);
        case TAG_VERTEX:
        case TAG_EDGE:
        case TAG_PROPERTY:
            return value_whole((int64) term_payload(term));
        default:
            return term == TERM_NO_LABEL ? value_cstring(DEFAULT_VERTEX_LABEL)
                                         : dictionary_value(graph, term);
    }
}

Value
term_value_peek(Graph *graph, TermId term)
{
    bool is_element = term_tag(term) >= TAG_VERTEX && term_tag(term) <= TAG_NAMED_PROPERTY;

    return plain_value(graph, is_element ? element_id(graph, term) : term);
}

Value
term_value(Graph *graph, TermId term)
{
    Value value = term_value_peek(graph, term);

    return value.type == VALUE_STRING ? value_copy(value) : value;
}

TermId
value_term_upgrade(Graph *graph, TermId id)
{
    if (term_tag(id) != TAG_VALUE)
        return id;

    TermBytes bytes = dictionary_peek(graph, id);

    if (!value_bytes_are_datetime(bytes.data, bytes.length))
        return id;

    Value value = value_decode(bytes.data, bytes.length);
    TermId term = term_from_moment(value);

    pfree(unconstify(DateTime *, value.datetime));
    return term != TERM_NONE ? term : id;
}

static Value
read_term(void *graph, TermId term)
{
    return term_value(graph, term);
}

TermReader
graph_term_reader(Graph *graph)
{
    return (TermReader){read_term, graph};
}

static bool
is_id(Value id)
{
    return value_is_integer(id) || id.type == VALUE_BIG_INTEGER || id.type == VALUE_STRING ||
           id.type == VALUE_UUID;
}

static bool
is_element_of_kind(Value value, TermTag kind)
{
    return value_is_element(value) && (int) value.type - VALUE_VERTEX == (int) kind - TAG_VERTEX;
}

static TermId
look_up_element(Graph *graph, TermTag kind, Value id, ElementLookup lookup)
{
    char digits[MAXINT8LEN + 1];
    Value text = value_is_integer(id) ? value_string(digits, pg_lltoa(id.integer, digits))
                                      : value_to_string(id, NULL);

    return lookup(graph, kind, text.string, text.length);
}

TermId
element_term_of_id(Graph *graph, TermTag kind, Value id)
{
    if (is_element_of_kind(id, kind))
        return value_element_term(id);

    /* Numbers are equal across their types, so 1.0 finds 1. */
    if (value_is_real(id) && FLOAT8_FITS_IN_INT64(id.real) && id.real == (double) (int64) id.real)
        id = value_long((int64) id.real);
    else if (id.type == VALUE_BIG_DECIMAL && decimal_scale(decimal_trim(id.numeric)) == 0)
        id = value_big_integer(decimal_trim(id.numeric));
    return is_id(id) ? look_up_element(graph, kind, id, element_term_find) : TERM_NONE;
}

TermId
element_term_add_id(Graph *graph, TermTag kind, Value id)
{
    if (is_element_of_kind(id, kind))
        return value_element_term(id);
    if (!is_id(id))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "an id must be an integer, a string or a UUID, not %s", value_type_name(id.type));
    return look_up_element(graph, kind, id, element_term_add);
}
