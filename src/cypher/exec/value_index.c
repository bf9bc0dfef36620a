/* value_index.c: chains of ids, hashed by value. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/exec/value_index.h"
#include "store/model/elements.h"
#include "store/model/value_terms.h"

ValueIndex *
value_index_create(Execution *execution)
{
    ValueIndex *index = MemoryContextAlloc(execution->memory, sizeof(ValueIndex));

    *index = (ValueIndex){.values = {execution->memory}};
    return index;
}

void
value_index_add(ValueIndex *index, Value value, TermId id)
{
    MemoryContext outer = MemoryContextSwitchTo(index->values.memory);
    int64 known = index->values.index.count;
    int64 number = equivalence_add(&index->values, value);

    index->firsts = array_grow(index->firsts, &index->first_capacity, number + 1, sizeof(int64));
    index->entries =
        array_grow(index->entries, &index->capacity, index->count + 1, sizeof(IndexEntry));
    if (number == known)
    {
        index->values.members[number] = value_copy(value);
        index->firsts[number] = 0;
    }
    if (number == known || index->entries[index->firsts[number] - 1].id != id)
    {
        index->entries[index->count++] = (IndexEntry){id, index->firsts[number]};
        index->firsts[number] = index->count;
    }
    MemoryContextSwitchTo(outer);
}

static void
add_stored(ValueIndex *index, Execution *execution, TermId term)
{
    MemoryContext outer = execution_enter(execution);

    query_tick();
    value_index_add(index, execution_value(execution, term), term);
    execution_leave(execution, outer);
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
        add_stored(index, execution, fact.object);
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
        add_stored(index, execution, term);
}
