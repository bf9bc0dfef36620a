/* copy_walk.c: repeats each key beside its facts, or gives it once with their number. */
#include "graticule.h"

#include "engine/operators/copy_walk.h"

#define STRIDE 8

static inline uint64
count_keys(const Adjacency *adjacency)
{
    return adjacency->span > 0 ? adjacency->span : (uint64) adjacency->keys.count;
}

static inline TermId
key_at(const Adjacency *adjacency, uint64 number)
{
    return adjacency->span > 0 ? adjacency->least_key + number : adjacency->keys.rows[number];
}

static bool
add_counted_keys(CopyWalk *walk, Operator *self, TermId *keys)
{
    Adjacency adjacency = *walk->adjacency;
    uint64 end = count_keys(&adjacency);
    uint64 number = walk->number;
    int64 *factors = self->factors;
    int size = self->batch.size;

    for (int limit = self->limit; number < end && size < limit; number++)
    {
        AdjacencyRange range = adjacency_range(&adjacency, number);

        keys[size] = key_at(&adjacency, number);
        factors[size] = Max(range.end - range.start, 1);
        size += range.start < range.end;
    }
    self->has_factors = true;
    operator_add_rows(self, size - self->batch.size);
    walk->number = number;
    return number == end;
}

/* Whole strides are written where they fit, since the length of a run cannot be foreseen. */
static void
repeat_keys(CopyWalk *walk, TermId *keys, uint32 count)
{
    Adjacency adjacency = *walk->adjacency;
    uint64 number = walk->number;

    for (uint32 done = 0;; number++)
    {
        TermId key = key_at(&adjacency, number);
        uint32 end = Min(adjacency.starts[number + 1] - walk->position, count);

        for (; done < end && done + STRIDE <= count; done += STRIDE)
            for (int i = 0; i < STRIDE; i++)
                (keys + done)[i] = key;
        for (; done < end; done++)
            keys[done] = key;
        done = end;
        if (done == count)
            break;
    }
    walk->number = number;
}

bool
copy_walk_add_rows(CopyWalk *walk, Operator *self, const OutputRef outputs[3])
{
    const Adjacency *adjacency = walk->adjacency;
    int count = (int) Min(adjacency->count - walk->position, operator_room(self));

    if (outputs[1] == NULL && outputs[2] == NULL)
        return add_counted_keys(walk, self, *outputs[0]);
    if (outputs[0] != NULL && count > 0)
        repeat_keys(walk, *outputs[0] + self->batch.size, count);
    for (int column = 0; column < 2; column++)
        if (outputs[column + 1] != NULL)
            memcpy(*outputs[column + 1] + self->batch.size,
                   adjacency->columns[column] + walk->position, count * sizeof(TermId));
    operator_add_rows(self, count);
    walk->position += count;
    return walk->position == adjacency->count;
}
