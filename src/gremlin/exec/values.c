/* values.c: fills lists and maps. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "gremlin/exec/values.h"

ValueMap *
map_create_in(MemoryContext memory)
{
    MemoryContext caller = MemoryContextSwitchTo(memory);
    ValueMap *map = map_create(0);

    MemoryContextSwitchTo(caller);
    return map;
}

Value *
map_slot_in(ValueMap *map, MemoryContext memory, Value key)
{
    bool added;
    Value *slot = map_slot(map, key, &added);

    if (added)
        map_key(map, map_count(map) - 1) = value_copy_to(memory, key);
    return slot;
}

void
map_put_all(ValueMap *map, const ValueMap *more)
{
    for (int i = 0; i < map_count(more); i++)
    {
        CHECK_FOR_INTERRUPTS();
        map_put(map, map_key(more, i), more->values[i]);
    }
}

ValueMap *
map_from_entries(const ValueList *entries)
{
    ValueMap *map = map_create(entries->count);

    for (int i = 0; i < entries->count; i++)
        map_put(map, entries->items[i].entry->key, entries->items[i].entry->value);
    return map;
}

void
list_add_times(ValueList *list, Value item, int64 times)
{
    for (; times > 0; times--)
    {
        query_tick();
        value_list_add(list, item);
    }
}
