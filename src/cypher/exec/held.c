/* held.c: writes a value as its type and its parts, with the store's bytes for each scalar. */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "base/memory_limit.h"
#include "cypher/exec/execution.h"
#include "cypher/exec/held.h"
#include "store/model/value_codec.h"

static void
write_scalar(StringInfo message, Value value)
{
    StringInfoData bytes;
    ValueType refused;

    initStringInfo(&bytes);
    if (!value_encode(&bytes, value, &refused))
        elog(ERROR, "a worker cannot send a value of type %s", value_type_name(refused));
    pq_sendint32(message, bytes.len);
    pq_sendbytes(message, bytes.data, bytes.len);
    pfree(bytes.data);
}

static void
write_value(StringInfo message, Value value)
{
    check_stack_depth();
    query_tick();
    pq_sendint8(message, value.type);
    if (value.type == VALUE_VERTEX)
        pq_sendint64(message, value.vertex);
    else if (value.type == VALUE_EDGE)
        pq_sendbytes(message, (const char *) value.edge, sizeof(ValueEdge));
    else if (value.type == VALUE_LIST || value.type == VALUE_PATH)
    {
        pq_sendint32(message, value.list->count);
        for (int i = 0; i < value.list->count; i++)
            write_value(message, value.list->items[i]);
    }
    else if (value.type == VALUE_MAP)
    {
        pq_sendint32(message, map_count(value.map));
        for (int i = 0; i < map_count(value.map); i++)
        {
            write_value(message, map_key(value.map, i));
            write_value(message, value.map->values[i]);
        }
    }
    else
        write_scalar(message, value);
}

static Value read_value(StringInfo message);

static Value
read_sequence(StringInfo message, ValueType type, int count)
{
    Value sequence = type == VALUE_PATH ? value_path(count) : value_list(value_list_create(count));

    sequence.list->count = count;
    for (int i = 0; i < count; i++)
        sequence.list->items[i] = read_value(message);
    return sequence;
}

static Value
read_map(StringInfo message, int count)
{
    ValueMap *map = map_create(count);

    for (int i = 0; i < count; i++)
    {
        Value key = read_value(message);

        map_put(map, key, read_value(message));
    }
    return value_map(map);
}

static Value
read_value(StringInfo message)
{
    ValueType type = pq_getmsgint(message, 1);
    ValueEdge edge;

    check_stack_depth();
    query_tick();
    if (type == VALUE_VERTEX)
        return value_vertex(pq_getmsgint64(message));
    if (type == VALUE_EDGE)
    {
        pq_copymsgbytes(message, (char *) &edge, sizeof edge);
        return value_edge(edge.from, edge.label, edge.to, edge.id);
    }

    int count = (int) pq_getmsgint(message, 4);

    if (type == VALUE_LIST || type == VALUE_PATH)
        return read_sequence(message, type, count);
    return type == VALUE_MAP ? read_map(message, count)
                             : value_decode(pq_getmsgbytes(message, count), count);
}

void
cypher_write_held(void *execution, TermId id, StringInfo message)
{
    const Value *member = execution_class_member(execution, id);

    pq_sendint8(message, member != NULL);
    write_value(message, member != NULL ? *member : execution_value(execution, id));
}

TermId
cypher_read_held(void *execution, StringInfo message)
{
    bool is_key = pq_getmsgint(message, 1);
    MemoryContext outer = execution_enter(execution);
    TermId id = execution_term(execution, read_value(message));

    if (is_key)
        id = execution_key(execution, id);
    execution_leave(execution, outer);
    return id;
}
