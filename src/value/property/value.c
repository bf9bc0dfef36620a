/* value.c: makes and copies values. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "value/property/value.h"

static void *
duplicate(const void *bytes, Size size)
{
    memory_limit_reserve(size);
    return memcpy(palloc(size), bytes, size);
}

Value
value_datetime(DateTime datetime)
{
    return VALUE_OF(VALUE_DATETIME, .datetime = duplicate(&datetime, sizeof datetime));
}

Value
value_duration(Duration duration)
{
    return VALUE_OF(VALUE_DURATION, .duration = duplicate(&duration, sizeof duration));
}

Value
value_uuid(const pg_uuid_t *uuid)
{
    return VALUE_OF(VALUE_UUID, .uuid = duplicate(uuid, sizeof *uuid));
}

Value
value_edge(TermId from, TermId label, TermId to, TermId id)
{
    ValueEdge *edge = palloc(sizeof(ValueEdge));

    *edge = (ValueEdge){from, label, to, id};
    return value_edge_at(edge);
}

Value
value_property(Value owner, TermId key, TermId value, TermId id)
{
    ValueProperty *property = palloc(sizeof(ValueProperty));

    *property = (ValueProperty){owner, key, value, id};
    return VALUE_OF(owner.type == VALUE_VERTEX ? VALUE_VERTEX_PROPERTY : VALUE_PROPERTY,
                    .property = property);
}

Value
value_entry(Value key, Value value)
{
    ValueEntry *entry = palloc(sizeof(ValueEntry));

    *entry = (ValueEntry){key, value};
    return VALUE_OF(VALUE_ENTRY, .entry = entry);
}

static Value
subgraph_of(ValueSet *vertices, ValueSet *edges)
{
    ValueSubgraph subgraph = {vertices, edges};

    return VALUE_OF(VALUE_SUBGRAPH, .subgraph = duplicate(&subgraph, sizeof subgraph));
}

Value
value_subgraph(void)
{
    return subgraph_of(set_create(0), set_create(0));
}

Value
value_path(int count)
{
    Size size = (Size) count * sizeof(Value);
    ValuePath *path = palloc(sizeof(ValuePath));

    memory_limit_reserve(2 * size);
    *path = (ValuePath){{count, count, palloc0(size)}, palloc0(size)};
    return VALUE_OF(VALUE_PATH, .path = path);
}

static void
copy_items(Value *to, const Value *from, int count)
{
    check_stack_depth();
    for (int i = 0; i < count; i++)
    {
        query_tick();
        to[i] = value_copy(from[i]);
    }
}

static ValueList *
copy_list(const ValueList *list)
{
    ValueList *copy = value_list_create(list->count);

    copy_items(copy->items, list->items, list->count);
    copy->count = list->count;
    return copy;
}

static Value
copy_path(const ValuePath *path)
{
    Value copy = value_path(path->objects.count);

    copy_items(copy.path->objects.items, path->objects.items, path->objects.count);
    copy_items(copy.path->labels, path->labels, path->objects.count);
    return copy;
}

/* The copies hash as the originals do, so the index is copied and not rebuilt. */
static ValueSet *
copy_members(ValueSet *copy, const ValueSet *set)
{
    copy_items(copy->members.items, set->members.items, set->members.count);
    copy->members.count = set->members.count;
    copy->index = set->index;
    if (set->index.slots != NULL)
        copy->index.slots = duplicate(set->index.slots, set->index.size * sizeof(HashSlot));
    return copy;
}

static ValueSet *
copy_set(const ValueSet *set)
{
    return copy_members(set_create(set->members.count), set);
}

static ValueMap *
copy_map(const ValueMap *map)
{
    ValueMap *copy = map_create(map_count(map));

    copy_members(&copy->keys, &map->keys);
    copy_items(copy->values, map->values, map_count(map));
    return copy;
}

Value
value_copy(Value value)
{
    switch (value.type)
    {
        case VALUE_BIG_INTEGER:
        case VALUE_BIG_DECIMAL:
            return VALUE_OF(value.type,
                            .numeric = duplicate(value.numeric, VARSIZE(value.numeric)));
        case VALUE_DATETIME:
        case VALUE_LOCAL_DATETIME:
        case VALUE_DATE:
        case VALUE_TIME:
        case VALUE_LOCAL_TIME:
            return VALUE_OF(value.type, .datetime = duplicate(value.datetime, sizeof(DateTime)));
        case VALUE_DURATION:
            return value_duration(*value.duration);
        case VALUE_STRING:
            return value_string(duplicate(value.string, value.length), value.length);
        case VALUE_UUID:
            return value_uuid(value.uuid);
        case VALUE_EDGE:
            return value_edge(value.edge->from, value.edge->label, value.edge->to, value.edge->id);
        case VALUE_VERTEX_PROPERTY:
        case VALUE_PROPERTY:
            return value_property(value_copy(value.property->owner), value.property->key,
                                  value.property->value, value.property->id);
        case VALUE_PATH:
            return copy_path(value.path);
        case VALUE_SET:
            return value_set(copy_set(value.set));
        case VALUE_LIST:
            return VALUE_OF(VALUE_LIST, value.length, .list = copy_list(value.list));
        case VALUE_MAP:
        case VALUE_TREE:
            return VALUE_OF(value.type, .map = copy_map(value.map));
        case VALUE_ENTRY:
            check_stack_depth();
            return value_entry(value_copy(value.entry->key), value_copy(value.entry->value));
        case VALUE_SUBGRAPH:
            return subgraph_of(copy_set(value.subgraph->vertices), copy_set(value.subgraph->edges));
        case VALUE_GEOMETRY:
            return value_geometry(duplicate(value.geometry, VARSIZE(value.geometry)));
        default:
            return value;
    }
}

bool
value_is_text(Value value, const char *terminated)
{
    return value.type == VALUE_STRING && value.length == strlen(terminated) &&
           memcmp(value.string, terminated, value.length) == 0;
}

const char *
value_type_name(ValueType type)
{
    static const char *const names[] = {
        [VALUE_NULL] = "null",
        [VALUE_BOOLEAN] = "Boolean",
        [VALUE_BYTE] = "Byte",
        [VALUE_SHORT] = "Short",
        [VALUE_INT] = "Integer",
        [VALUE_LONG] = "Long",
        [VALUE_BIG_INTEGER] = "BigInteger",
        [VALUE_FLOAT] = "Float",
        [VALUE_DOUBLE] = "Double",
        [VALUE_BIG_DECIMAL] = "BigDecimal",
        [VALUE_DATETIME] = "OffsetDateTime",
        [VALUE_LOCAL_DATETIME] = "LocalDateTime",
        [VALUE_DATE] = "LocalDate",
        [VALUE_TIME] = "OffsetTime",
        [VALUE_LOCAL_TIME] = "LocalTime",
        [VALUE_DURATION] = "Duration",
        [VALUE_STRING] = "String",
        [VALUE_UUID] = "UUID",
        [VALUE_VERTEX] = "Vertex",
        [VALUE_EDGE] = "Edge",
        [VALUE_VERTEX_PROPERTY] = "VertexProperty",
        [VALUE_PROPERTY] = "Property",
        [VALUE_PATH] = "Path",
        [VALUE_SET] = "Set",
        [VALUE_LIST] = "List",
        [VALUE_MAP] = "Map",
        [VALUE_TREE] = "Tree",
        [VALUE_ENTRY] = "Map.Entry",
        [VALUE_SUBGRAPH] = "Graph",
        [VALUE_TOKEN] = "Enum",
        [VALUE_GEOMETRY] = "Geometry",
        [VALUE_OPAQUE] = "Object",
    };

    return names[type];
}

Value
value_from_buffer(StringInfo buffer)
{
    /* A buffer starts at a kilobyte, which is too much to keep for each short string. */
    Value string = value_string(duplicate(buffer->data, buffer->len), buffer->len);

    pfree(buffer->data);
    return string;
}

Value
string_trim(Value string, bool start, bool end)
{
    Size first = string.length;
    Size last = 0;

    for (Size position = 0; position < string.length;)
    {
        Size before = position;

        if (!character_is_space(utf8_next(string.string, string.length, &position)))
        {
            first = Min(first, before);
            last = position;
        }
    }
    first = start ? first : 0;
    last = end ? last : string.length;
    return value_string(string.string + first, last > first ? last - first : 0);
}
