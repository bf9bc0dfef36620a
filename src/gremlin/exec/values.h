/* values.h: copies values into memory that lasts, and fills collections from traversers. */
#ifndef GREMLIN_VALUES_H
#define GREMLIN_VALUES_H

#include "value/property/value.h"

/* Whether a value has nothing behind a pointer. */
static inline bool
value_is_self_contained(Value value)
{
    return value.type == VALUE_VERTEX || value.type <= VALUE_LONG || value_is_real(value);
}

static inline Value
value_copy_to(MemoryContext context, Value value)
{
    if (value_is_self_contained(value))
        return value;

    MemoryContext caller = MemoryContextSwitchTo(context);
    value = value_copy(value);
    MemoryContextSwitchTo(caller);
    return value;
}

/* An empty map that grows in memory. */
extern ValueMap *map_create_in(MemoryContext memory);

/* Like map_slot, with a new key copied into memory. */
extern Value *map_slot_in(ValueMap *map, MemoryContext memory, Value key);

extern void map_put_all(ValueMap *map, const ValueMap *more);

/* The map of a list of entries. */
extern ValueMap *map_from_entries(const ValueList *entries);

/* Spells out a bulk. */
extern void list_add_times(ValueList *list, Value item, int64 times);

#endif
