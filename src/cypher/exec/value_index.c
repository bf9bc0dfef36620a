/* value_index.c: chains of ids, hashed by the keys of values. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/exec/value_index.h"
#include "store/model/elements.h"
#include "store/model/value_terms.h"

ValueIndex *
value_index_create(Execution *execution)
{
    ValueIndex *index = MemoryContextAlloc(execution->memory, sizeof(ValueIndex));

    *index = (ValueIndex){.firsts = {execution->memory}};
    return index;
}

void
value_index_add(ValueIndex *index, Execution *execution, TermId value, TermId id)
{
    int64 *first = id_map_enter(&index->firsts, execution_key(execution, value));

    if (*first != 0 && index->entries[*first - 1].id == id)
        return;

    MemoryContext outer = MemoryContextSwitchTo(execution->memory);

    index->entries =
        array_grow(index->entries, &index->capacity, index->count + 1, sizeof(IndexEntry));
    MemoryContextSwitchTo(outer);
    index->entries[index->count++] = (IndexEntry){id, *first};
    *first = index->count;
}

static ValueIndex *
find_index(const Execution *execution, TermId key)
{
    for (int i = 0; i < list_length(execution->value_indexes); i++)
        if (((const ValueIndex *) list_nth(execution->value_indexes, i))->key == key)
            return list_nth(execution->value_indexes, i);
    return NULL;
}

const ValueIndex *
index_stored_values(Execution *execution, TermId key)
{
    ValueIndex *index = find_index(execution, key);

    if (index != NULL)
        return index;

    MemoryContext outer = MemoryContextSwitchTo(execution->memory);
    FactCursor *cursor = cursor_open(execution->graph, ORDER_POSX, 0);
    Fact fact = {.predicate = key};

    index = value_index_create(execution);
    index->key = key;
    cursor_seek_range(cursor, &fact, 1, term_tag_range(TAG_VALUE));
    for (; cursor_next_fact(cursor, &fact); cursor_skip_to(cursor, fact.object + 1))
    {
        query_tick();
        value_index_add(index, execution, fact.object, fact.object);
    }
    cursor_close(cursor);
    execution->value_indexes = lappend(execution->value_indexes, index);
    MemoryContextSwitchTo(outer);
    return index;
}

void
note_stored_value(Execution *execution, Value key, Value value)
{
    if (execution->value_indexes == NIL || value.type != VALUE_LIST)
        return;

    ValueIndex *index =
        find_index(execution, name_find(execution->graph, TAG_KEY, key.string, key.length));
    TermId term = index != NULL ? value_term_find(execution->graph, value) : TERM_NONE;

    if (term_tag(term) == TAG_VALUE)
        value_index_add(index, execution, term, term);
}
