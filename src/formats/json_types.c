/* json_types.c: the types that GraphSON names with "@type". */
#include "graticule.h"

#include "base/text.h"
#include "formats/json_types.h"
#include "geometry/io/formats.h"
#include "store/model/elements.h"
#include "store/model/value_terms.h"
#include "value/property/number.h"
#include "value/property/temporal.h"

#define TOKEN_PREFIX "g:"

typedef struct Typed
{
    ValueType type;
    Value content;
    Graph *graph;
} Typed;

/* False if the content does not suit the type. */
typedef bool (*TypeReader)(const Typed *typed, Value *result);

static bool
read_number(const Typed *typed, Value *result)
{
    return number_parse(typed->content.string, typed->content.length, typed->type, result);
}

static bool
read_content(const Typed *typed, Value *result)
{
    *result = typed->content;
    return true;
}

static bool
read_uuid(const Typed *typed, Value *result)
{
    return uuid_parse(typed->content.string, typed->content.length, result);
}

static bool
read_temporal(const Typed *typed, Value *result)
{
    return temporal_parse(typed->content.string, typed->content.length, typed->type, result);
}

static bool
read_datetime(const Typed *typed, Value *result)
{
    DateTime datetime;

    if (!datetime_parse(typed->content.string, typed->content.length, &datetime))
        return false;
    *result = value_datetime(datetime);
    return true;
}

/* As in RFC 9557, "Z[Europe/Paris]" gives the instant, and leaves the offset to the zone. */
static bool
read_zoned(const Typed *typed, Value *result)
{
    const char *text = typed->content.string;
    const char *end = text + typed->content.length;
    const char *bracket = memchr(text, '[', end - text);
    DateTime datetime;

    if (!datetime_parse(text, end - text, &datetime))
        return false;
    if (bracket != NULL && bracket[-1] == 'Z')
    {
        datetime.zone = time_zone_find(bracket + 1, end - bracket - 2);
        if (datetime.zone == NULL)
            return false;
        datetime.offset = time_zone_offset(datetime.zone, datetime.seconds);
    }
    *result = value_datetime(datetime);
    return true;
}

static bool
read_milliseconds(const Typed *typed, Value *result)
{
    Value count;
    DateTime datetime = {0};

    if (!number_parse(typed->content.string, typed->content.length, VALUE_LONG, &count) ||
        !datetime_add(&datetime, count.integer / 1000, count.integer % 1000 * 1000000))
        return false;
    *result = value_datetime(datetime);
    return true;
}

static bool
read_geometry(const Typed *typed, Value *result)
{
    *result = value_geometry(geometry_parse(typed->content.string, typed->content.length, NULL));
    return true;
}

static bool
read_set(const Typed *typed, Value *result)
{
    *result = value_set(set_from_list(typed->content.list));
    return true;
}

static bool
read_map(const Typed *typed, Value *result)
{
    const ValueList *items = typed->content.list;

    *result = value_map(map_create(items->count / 2));
    for (int i = 0; i + 1 < items->count; i += 2)
        map_put(result->map, items->items[i], items->items[i + 1]);
    return items->count % 2 == 0;
}

static bool
read_bulk_set(const Typed *typed, Value *result)
{
    const ValueList *items = typed->content.list;

    *result = value_list(value_list_create(items->count / 2));
    for (int i = 0; i + 1 < items->count; i += 2)
    {
        if (!value_is_integer(items->items[i + 1]))
            return false;
        for (int64 bulk = items->items[i + 1].integer; bulk > 0; bulk--)
            value_list_add(result->list, items->items[i]);
    }
    return items->count % 2 == 0;
}

/* Null where there is no such member. */
static Value
member(Value object, const char *key)
{
    return object.type == VALUE_MAP ? map_member(object.map, key) : value_null();
}

/* JanusGraph's id of an edge or a vertex property. */
static bool
read_relation_id(const Typed *typed, Value *result)
{
    *result = member(typed->content, "relationId");
    return result->type == VALUE_STRING;
}

static bool
read_tree(const Typed *typed, Value *result)
{
    const ValueList *branches = typed->content.list;

    *result = value_tree(map_create(branches->count));
    for (int i = 0; i < branches->count; i++)
    {
        Value below = member(branches->items[i], "value");

        if (below.type != VALUE_TREE)
            return false;
        map_put(result->map, member(branches->items[i], "key"), below);
    }
    return true;
}

static bool
read_path(const Typed *typed, Value *result)
{
    Value labels = member(typed->content, "labels");
    Value objects = member(typed->content, "objects");

    if (labels.type != VALUE_LIST || objects.type != VALUE_LIST ||
        labels.list->count != objects.list->count)
        return false;
    *result = value_path(objects.list->count);
    for (int i = 0; i < objects.list->count; i++)
    {
        Value own = labels.list->items[i];

        if (!value_is_collection(own))
            return false;
        result->path->objects.items[i] = objects.list->items[i];
        if (own.list->count > 0)
            result->path->labels[i] = value_set(set_from_list(own.list));
    }
    return true;
}

static bool
read_element(const Typed *typed, Value *result)
{
    Graph *graph = typed->graph;
    Fact fact;

    *result = member(typed->content, "id");
    if (value_is_null(*result))
        return false;
    if (graph == NULL || graph_model(graph) != MODEL_PROPERTY)
        return true;

    TermId term = element_term_of_id(graph, TAG_VERTEX + (typed->type - VALUE_VERTEX), *result);

    if (term != TERM_NONE && typed->type == VALUE_VERTEX)
        *result = value_vertex(term);
    else if (term != TERM_NONE && element_fact(graph, term, &fact))
        *result =
            typed->type == VALUE_EDGE
                ? value_edge(fact.subject, fact.predicate, fact.object, term)
                : value_property(value_vertex(fact.subject), fact.predicate, fact.object, term);
    return true;
}

/* A value is written under the first name of its type, unless Java has a class that fits better. */
static const struct
{
    const char *name;
    ValueType type;
    ValueType content;
    TypeReader read; /* NULL for what is only written */
} types[] = {
    {"g:Int32", VALUE_INT, VALUE_STRING, read_number},
    {"g:Int64", VALUE_LONG, VALUE_STRING, read_number},
    {"g:Double", VALUE_DOUBLE, VALUE_STRING, read_number},
    {"g:Float", VALUE_FLOAT, VALUE_STRING, read_number},
    {"g:List", VALUE_LIST, VALUE_LIST, read_content},
    {"g:Set", VALUE_SET, VALUE_LIST, read_set},
    {"g:Map", VALUE_MAP, VALUE_LIST, read_map},
    {"g:Map", VALUE_ENTRY},
    {"g:Vertex", VALUE_VERTEX, VALUE_MAP, read_element},
    {"g:Edge", VALUE_EDGE, VALUE_MAP, read_element},
    {"g:VertexProperty", VALUE_VERTEX_PROPERTY, VALUE_MAP, read_element},
    {"g:Property", VALUE_PROPERTY, VALUE_MAP, read_content},
    {"g:Path", VALUE_PATH, VALUE_MAP, read_path},
    {"g:Tree", VALUE_TREE, VALUE_LIST, read_tree},
    {"g:BulkSet", VALUE_LIST, VALUE_LIST, read_bulk_set},
    {"g:UUID", VALUE_UUID, VALUE_STRING, read_uuid},
    {"gx:Byte", VALUE_BYTE, VALUE_STRING, read_number},
    {"gx:Int16", VALUE_SHORT, VALUE_STRING, read_number},
    {"gx:BigInteger", VALUE_BIG_INTEGER, VALUE_STRING, read_number},
    {"gx:BigDecimal", VALUE_BIG_DECIMAL, VALUE_STRING, read_number},
    {"gx:Char", VALUE_STRING, VALUE_STRING, read_content},
    {"gx:OffsetDateTime", VALUE_DATETIME, VALUE_STRING, read_datetime},
    {"gx:ZonedDateTime", VALUE_DATETIME, VALUE_STRING, read_zoned},
    {"gx:LocalDateTime", VALUE_LOCAL_DATETIME, VALUE_STRING, read_temporal},
    {"gx:LocalDate", VALUE_DATE, VALUE_STRING, read_temporal},
    {"gx:OffsetTime", VALUE_TIME, VALUE_STRING, read_temporal},
    {"gx:LocalTime", VALUE_LOCAL_TIME, VALUE_STRING, read_temporal},
    {"graticule:Duration", VALUE_DURATION, VALUE_STRING, read_temporal},
    {"gx:Duration", VALUE_DURATION, VALUE_STRING, read_temporal},
    {"gx:Period", VALUE_DURATION, VALUE_STRING, read_temporal},
    {"gx:Instant", VALUE_DATETIME, VALUE_STRING, read_datetime},
    {"g:Date", VALUE_DATETIME, VALUE_STRING, read_milliseconds},
    {"g:Timestamp", VALUE_DATETIME, VALUE_STRING, read_milliseconds},
    {"janusgraph:RelationIdentifier", VALUE_STRING, VALUE_MAP, read_relation_id},
    {"tinker:graph", VALUE_SUBGRAPH},
    {"graticule:Geometry", VALUE_GEOMETRY, VALUE_STRING, read_geometry},
};

const char *
graphson_type_name(Value value)
{
    if (value.type == VALUE_DATETIME && value.datetime->zone != NULL)
        return "gx:ZonedDateTime";
    if (value.type == VALUE_DURATION && value.duration->months == 0 && value.duration->days == 0)
        return "gx:Duration";
    if (value.type == VALUE_DURATION && value.duration->seconds == 0 && value.duration->nanos == 0)
        return "gx:Period";
    for (int i = 0; i < lengthof(types); i++)
    {
        if (types[i].type == value.type)
            return types[i].name;
    }
    return psprintf(TOKEN_PREFIX "%s", token_family(value.token));
}

static bool
is_token_type(const char *name)
{
    if (strncmp(name, TOKEN_PREFIX, strlen(TOKEN_PREFIX)) != 0)
        return false;
    for (int i = 0; i < TOKEN_COUNT; i++)
    {
        if (strcmp(name + strlen(TOKEN_PREFIX), token_family((Token) i)) == 0)
            return true;
    }
    return false;
}

Value
graphson_typed_value(Value type_name, Value content, Graph *graph)
{
    int i = 0;
    Value result;
    Token token;

    while (i < lengthof(types) && (!types[i].read || !value_is_text(type_name, types[i].name)))
        i++;
    if (i < lengthof(types) && content.type == types[i].content &&
        types[i].read(&(Typed){types[i].type, content, graph}, &result))
        return result;

    const char *name = text_excerpt(type_name.string, type_name.length);
    const char *text = content.type == VALUE_STRING ? text_excerpt(content.string, content.length)
                                                    : value_type_name(content.type);

    if (i == lengthof(types) && !is_token_type(name))
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "values of GraphSON type \"%s\" cannot be read", name);
    if (i == lengthof(types) && token_find(name + strlen(TOKEN_PREFIX), text, &token))
        return value_token(token);
    fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "invalid value for GraphSON type \"%s\": %s", name,
         text);
}
