/* delta.c: a sorted list of changes, in chunks so that an insertion moves few of them. */
#include "graticule.h"

#include "store/log/delta.h"

static const Key *
last_key(const DeltaChunk *chunk)
{
    return &chunk->changes[chunk->count - 1].key;
}

DeltaPosition
delta_seek(const Delta *delta, const Key *key)
{
    DeltaPosition position = {0, 0};

    for (int end = delta->chunk_count; position.chunk < end;)
    {
        int middle = (position.chunk + end) / 2;

        if (key_compare(last_key(delta->chunks[middle]), key) < 0)
            position.chunk = middle + 1;
        else
            end = middle;
    }
    if (position.chunk == delta->chunk_count)
        return position;

    const DeltaChunk *chunk = delta->chunks[position.chunk];

    for (int end = chunk->count - 1; position.index < end;)
    {
        int middle = (position.index + end) / 2;

        if (key_compare(&chunk->changes[middle].key, key) < 0)
            position.index = middle + 1;
        else
            end = middle;
    }
    return position;
}

int64
delta_weight(const Delta *delta, DeltaPosition from, const Key *high)
{
    int64 weight = 0;

    while (from.chunk < delta->chunk_count)
    {
        const DeltaChunk *chunk = delta->chunks[from.chunk];

        if (from.index == 0 && key_compare(last_key(chunk), high) <= 0)
        {
            weight += chunk->weight;
            from.chunk++;
            continue;
        }
        if (key_compare(&chunk->changes[from.index].key, high) > 0)
            break;
        weight += chunk->changes[from.index].weight;
        delta_advance(delta, &from);
    }
    return weight;
}

static DeltaChunk *
insert_chunk(Delta *delta, int index, MemoryContext context)
{
    DeltaChunk *chunk = MemoryContextAlloc(context, sizeof(DeltaChunk));

    if (delta->chunk_count == delta->chunk_capacity)
    {
        delta->chunks = repalloc(delta->chunks, 2 * delta->chunk_capacity * sizeof(DeltaChunk *));
        delta->chunk_capacity *= 2;
    }
    memmove(&delta->chunks[index + 1], &delta->chunks[index],
            (delta->chunk_count++ - index) * sizeof(DeltaChunk *));
    chunk->count = chunk->weight = 0;
    return delta->chunks[index] = chunk;
}

static void
split_chunk(Delta *delta, int index, MemoryContext context)
{
    DeltaChunk *left = delta->chunks[index];
    DeltaChunk *right = insert_chunk(delta, index + 1, context);

    left->count = right->count = DELTA_CHUNK_SIZE / 2;
    for (int i = 0; i < right->count; i++)
    {
        right->changes[i] = left->changes[left->count + i];
        right->weight += right->changes[i].weight;
    }
    left->weight -= right->weight;
}

static void
insert_change(Delta *delta, DeltaPosition at, const Change *change, MemoryContext context)
{
    if (delta->chunk_count == 0)
        insert_chunk(delta, 0, context);
    else if (at.chunk == delta->chunk_count)
        at = (DeltaPosition){at.chunk - 1, delta->chunks[at.chunk - 1]->count};
    if (delta->chunks[at.chunk]->count == DELTA_CHUNK_SIZE)
    {
        split_chunk(delta, at.chunk, context);
        if (at.index > DELTA_CHUNK_SIZE / 2)
            at = (DeltaPosition){at.chunk + 1, at.index - DELTA_CHUNK_SIZE / 2};
    }

    DeltaChunk *chunk = delta->chunks[at.chunk];

    memmove(&chunk->changes[at.index + 1], &chunk->changes[at.index],
            (chunk->count++ - at.index) * sizeof(Change));
    chunk->changes[at.index] = *change;
    chunk->weight += change->weight;
}

static void
remove_change(Delta *delta, DeltaPosition at)
{
    DeltaChunk *chunk = delta->chunks[at.chunk];

    chunk->weight -= chunk->changes[at.index].weight;
    memmove(&chunk->changes[at.index], &chunk->changes[at.index + 1],
            (--chunk->count - at.index) * sizeof(Change));
    if (chunk->count > 0)
        return;
    pfree(chunk);
    memmove(&delta->chunks[at.chunk], &delta->chunks[at.chunk + 1],
            (--delta->chunk_count - at.chunk) * sizeof(DeltaChunk *));
}

void
delta_expect(Delta *delta, const Key *key, MemoryContext context)
{
    if (delta->filter == NULL)
    {
        delta->chunk_capacity = 16;
        delta->chunks = MemoryContextAlloc(context, delta->chunk_capacity * sizeof(DeltaChunk *));
        delta->filter = MemoryContextAllocZero(context, DELTA_FILTER_BITS / 8);
    }
    for (int columns = 1; columns <= 2; columns++)
    {
        uint32 bit = delta_filter_bit(key, columns);

        delta->filter[bit / 8] |= 1 << bit % 8;
    }
}

void
delta_apply(Delta *delta, const Change *change, MemoryContext context)
{
    delta_expect(delta, &change->key, context);
    delta->edition++;

    DeltaPosition at = delta_seek(delta, &change->key);
    const Change *found = delta_at(delta, at);

    if (found == NULL || key_compare(&found->key, &change->key) != 0)
        insert_change(delta, at, change, context);
    else if (found->weight + change->weight == 0)
        remove_change(delta, at);
    else
    {
        delta->chunks[at.chunk]->changes[at.index].weight += change->weight;
        delta->chunks[at.chunk]->weight += change->weight;
    }
}
