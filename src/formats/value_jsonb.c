/* value_jsonb.c: values as plain JSON. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "formats/value_json.h"
#include "geometry/io/formats.h"
#include "value/property/number.h"
#include "value/scalar/decimal.h"

/* The tree is built directly, without the copying that pushJsonbValue() does. */
static JsonbValue convert(Value value, const ElementView *view);

static JsonbValue
json_string(Value string)
{
    if (memchr(string.string, '\0', string.length) != NULL)
        ereport(ERROR, errcode(ERRCODE_UNTRANSLATABLE_CHARACTER),
                errmsg("a string with the character U+0000 cannot be returned as jsonb"),
                errhint("gremlin_graphson() can return it."));
    return (JsonbValue){jbvString, .val.string = {(int) string.length, (char *) string.string}};
}

static JsonbValue
json_number(Value number)
{
    if (value_is_real(number) && !isfinite(number.real))
        return json_string(value_to_string(number, NULL));
    return (JsonbValue){jbvNumeric, .val.numeric = number_to_decimal(number)};
}

static JsonbValue
json_array(const ValueList *list, const ElementView *view)
{
    memory_limit_reserve(list->count * sizeof(JsonbValue));

    JsonbValue *items = palloc(list->count * sizeof(JsonbValue));

    for (int i = 0; i < list->count; i++)
        items[i] = convert(list->items[i], view);
    return (JsonbValue){jbvArray, .val.array = {list->count, items, false}};
}

/* jsonb's order of keys: the shorter first. */
static int
compare_keys(const JsonbPair *left, const JsonbPair *right)
{
    int length = left->key.val.string.len;

    if (length != right->key.val.string.len)
        return length - right->key.val.string.len;
    return memcmp(left->key.val.string.val, right->key.val.string.val, length);
}

static int
compare_pairs(const void *left, const void *right)
{
    CHECK_FOR_INTERRUPTS();
    return compare_keys(left, right);
}

static Value
key_with_type(Value key, const JsonbValue *printed)
{
    if (key.type == VALUE_TOKEN)
        return value_cstring(psprintf("%s.%s", token_family(key.token), token_name(key.token)));
    return value_cstring(psprintf("%.*s (%s)", printed->val.string.len, printed->val.string.val,
                                  value_type_name(key.type)));
}

/* The position of the first of two sorted pairs with one key, from a position on; or count. */
static int
find_clash(const JsonbPair *pairs, int from, int count)
{
    for (int i = from; i + 1 < count; i++)
        if (compare_keys(&pairs[i], &pairs[i + 1]) == 0)
            return i;
    return count;
}

/* Of keys that print alike, as 1 and '1' or T.id and 'id' do, all but a string get their types. */
static void
tell_keys_apart(JsonbPair *pairs, const Value *keys, int count)
{
    for (int i = find_clash(pairs, 0, count); i < count; i = find_clash(pairs, i, count))
        for (JsonbPair clash = pairs[i]; i < count && compare_keys(&clash, &pairs[i]) == 0; i++)
            if (keys[pairs[i].order].type != VALUE_STRING)
                pairs[i].key = json_string(key_with_type(keys[pairs[i].order], &clash.key));
    qsort(pairs, count, sizeof(JsonbPair), compare_pairs);

    int clash = find_clash(pairs, 0, count);

    if (clash < count)
        ereport(
            ERROR, errcode(ERRCODE_DATA_EXCEPTION),
            errmsg("two keys of a map are both \"%s\" in jsonb",
                   text_excerpt(pairs[clash].key.val.string.val, pairs[clash].key.val.string.len)),
            errhint("unfold() the map, or use gremlin_graphson()."));
}

static JsonbValue
json_object(const Value *keys, const Value *values, int count, const ElementView *view)
{
    memory_limit_reserve(count * sizeof(JsonbPair));

    JsonbPair *pairs = palloc(count * sizeof(JsonbPair));

    for (int i = 0; i < count; i++)
    {
        Value key = keys[i];

        if (key.type != VALUE_STRING)
            key = value_to_string(key, view ? &view->terms : NULL);
        pairs[i] = (JsonbPair){json_string(key), convert(values[i], view), i};
    }
    qsort(pairs, count, sizeof(JsonbPair), compare_pairs);
    if (find_clash(pairs, 0, count) < count)
        tell_keys_apart(pairs, keys, count);
    return (JsonbValue){jbvObject, .val.object = {count, pairs}};
}

static void
put(ValueMap *map, const char *key, Value value)
{
    map_put(map, value_cstring(key), value);
}

/* A key with several properties has an array of their values. */
static Value
plain_properties(Value element, const ElementView *view)
{
    ValueMap *properties = element_view_properties(view, element);

    for (int i = 0; i < map_count(properties); i++)
    {
        ValueList *group = properties->values[i].list;

        for (int j = 0; j < group->count; j++)
            group->items[j] = value_read_term(&view->terms, group->items[j].property->value);
        if (group->count == 1)
            properties->values[i] = group->items[0];
    }
    return value_map(properties);
}

/* An element, a property or a subgraph as a map of its parts. */
static Value
plain_structure(Value value, const ElementView *view)
{
    const TermReader *terms = &view->terms;
    ValueMap *map = map_create(5);

    if (value_is_element(value))
    {
        put(map, "id", element_view_id(view, value));
        put(map, "properties", plain_properties(value, view));
    }
    if (value.type == VALUE_VERTEX)
        put(map, "label", view->vertex_label(terms->source, value.vertex));
    else if (value.type == VALUE_EDGE)
    {
        put(map, "label", value_read_term(terms, value.edge->label));
        put(map, "from", value_read_term(terms, value.edge->from));
        put(map, "to", value_read_term(terms, value.edge->to));
    }
    else if (value_is_property(value))
    {
        put(map, "key", value_read_term(terms, value.property->key));
        put(map, "value", value_read_term(terms, value.property->value));
    }
    else
    {
        put(map, "vertices", value_set(value.subgraph->vertices));
        put(map, "edges", value_set(value.subgraph->edges));
    }
    return value_map(map);
}

static JsonbValue
convert_through_text(Value value)
{
    StringInfoData text;

    initStringInfo(&text);
    if (value_is_temporal(value))
    {
        value_print_exact(&text, value);
        return json_string(value_from_buffer(&text));
    }
    geometry_append_geojson(&text, (const Geometry *) value.geometry, ALL_DECIMALS,
                            GEOJSON_CRS_UNLESS_LON_LAT);
    return convert(value_from_json(text.data, text.len, NULL), NULL);
}

static JsonbValue
convert(Value value, const ElementView *view)
{
    query_tick();
    if (value.type == VALUE_STRING)
        return json_string(value);
    if (value_is_number(value))
        return json_number(value);
    if (value_is_temporal(value))
        return convert_through_text(value);
    check_stack_depth();
    switch (value.type)
    {
        case VALUE_NULL:
            return (JsonbValue){jbvNull};
        case VALUE_BOOLEAN:
            return (JsonbValue){jbvBool, .val.boolean = value.boolean};
        case VALUE_GEOMETRY:
            return convert_through_text(value);
        case VALUE_VERTEX:
        case VALUE_EDGE:
        case VALUE_VERTEX_PROPERTY:
        case VALUE_PROPERTY:
        case VALUE_SUBGRAPH:
            return convert(plain_structure(value, view), view);
        case VALUE_PATH:
        case VALUE_SET:
        case VALUE_LIST:
            return json_array(value.list, view);
        case VALUE_MAP:
        case VALUE_TREE:
            return json_object(value.map->keys.members.items, value.map->values,
                               map_count(value.map), view);
        case VALUE_ENTRY:
            return json_object(&value.entry->key, &value.entry->value, 1, view);
        default:
            return json_string(value_to_string(value, NULL));
    }
}

Jsonb *
value_to_jsonb(Value value, const ElementView *view)
{
    JsonbValue tree = convert(value, view);

    return JsonbValueToJsonb(&tree);
}
