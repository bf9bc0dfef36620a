/* neighbourhood.c: loads one key's neighbours, once its look-ups have cost as much as that will. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/operators/neighbourhood.h"
#include "value/id_set.h"

/* How many neighbours can be loaded in the time of one look-up without them. */
#define NEIGHBOURS_PER_SEEK 32
#define NEIGHBOURS_PER_SEARCH 8

/* Above this many the filter lets nearly everything through. */
#define MAX_NEIGHBOURS (NEIGHBOUR_FILTER_BITS * 4)

static int64
seek_neighbours(Neighbourhood *near, const AdjacencyName *name, TripleSource *source)
{
    Fact pattern = name->pattern;
    bool exact;

    if (near->scan == NULL)
        near->scan = source->open(source, (ScanOptions){name->named, 1 << other_end(name->key)});
    pattern.term[name->key] = near->key;
    near->scan->seek(near->scan, &pattern, NULL);
    return near->scan->estimate(near->scan, &exact);
}

static Neighbours
read_neighbours(Neighbourhood *near, FactColumn column)
{
    int64 count = 0;
    FactBatch batch;

    for (; near->scan->next(near->scan, &batch); count += batch.count)
    {
        near->buffer =
            array_grow(near->buffer, &near->capacity, count + batch.count, sizeof(TermId));
        memcpy(near->buffer + count, batch.column[column], batch.count * sizeof(TermId));
    }
    return (Neighbours){near->buffer, ids_sort_distinct(near->buffer, count)};
}

void
neighbourhood_consider(Neighbourhood *near, const LazyAdjacency *adjacency, Execution *execution)
{
    const Adjacency *built = adjacency->built;

    near->neighbours =
        built != NULL
            ? adjacency_find(built, near->key)
            : (Neighbours){NULL, seek_neighbours(near, &adjacency->name, execution->source)};
    near->due =
        near->neighbours.count / (built != NULL ? NEIGHBOURS_PER_SEARCH : NEIGHBOURS_PER_SEEK);
    if (near->neighbours.count > MAX_NEIGHBOURS)
        near->due = 0;
    if (near->due > near->repeats || near->neighbours.count > MAX_NEIGHBOURS)
        return;
    if (built == NULL)
        near->neighbours = read_neighbours(near, other_end(adjacency->name.key));
    memset(near->filter, 0, sizeof near->filter);
    for (int64 i = 0; i < near->neighbours.count; i++)
    {
        uint32 bit = neighbour_bit(near->neighbours.ids[i]);

        near->filter[bit / 64] |= UINT64CONST(1) << bit % 64;
    }
    near->is_loaded = true;
}
