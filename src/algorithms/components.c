/* components.c: weak components by union and find, and strong ones by Kosaraju's two searches. */
#include "graticule.h"

#include "algorithms/analytics.h"

uint32 *
name_by_least(uint32 *groups, uint32 count)
{
    uint32 *least = array_of(count, sizeof(uint32));

    for (uint32 vertex = count; vertex-- > 0;)
        least[groups[vertex]] = vertex;
    for (uint32 vertex = 0; vertex < count; vertex++)
        groups[vertex] = least[groups[vertex]];
    pfree(least);
    return groups;
}

static inline uint32
find_root(uint32 *parents, uint32 vertex)
{
    for (; parents[vertex] != vertex; vertex = parents[vertex])
        parents[vertex] = parents[parents[vertex]];
    return vertex;
}

uint32 *
weak_components(const Digraph *digraph)
{
    uint32 *parents = array_of(digraph->count, sizeof(uint32));

    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
        parents[vertex] = vertex;
    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
    {
        uint32 root = find_root(parents, vertex);

        CHECK_FOR_INTERRUPTS();
        for (uint32 arc = digraph->out.starts[vertex]; arc < digraph->out.starts[vertex + 1]; arc++)
        {
            uint32 other = find_root(parents, digraph->out.ends[arc]);

            parents[Max(root, other)] = Min(root, other);
            root = Min(root, other);
        }
    }
    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
        parents[vertex] = parents[parents[vertex]];
    return parents;
}

/* The vertices, from the last that a depth-first search leaves. Its stack is an array. */
static uint32 *
finishing_order(const Digraph *digraph)
{
    uint32 *stack = array_of(digraph->count, sizeof(uint32));
    uint32 *order = array_of(digraph->count, sizeof(uint32));
    uint32 *tried = array_of(digraph->count, sizeof(uint32)); /* arcs, plus 1 once it is entered */
    uint32 unfinished = digraph->count;

    for (uint32 root = 0; root < digraph->count; root++)
    {
        uint32 depth = tried[root] == 0;

        stack[0] = root;
        for (tried[root] += depth; depth > 0;)
        {
            uint32 vertex = stack[depth - 1];
            uint32 arc = digraph->out.starts[vertex] + tried[vertex]++ - 1;

            CHECK_FOR_INTERRUPTS();
            if (arc == digraph->out.starts[vertex + 1])
                order[--unfinished] = stack[--depth];
            else if (tried[digraph->out.ends[arc]] == 0)
                tried[stack[depth++] = digraph->out.ends[arc]] = 1;
        }
    }
    return order;
}

uint32 *
first_to_reach(const ArcLists *arcs, const uint32 *order, uint32 count)
{
    uint32 *stack = array_of(count, sizeof(uint32));
    uint32 *groups = array_of(count, sizeof(uint32));
    bool *is_placed = array_of(count, sizeof(bool));

    for (uint32 i = 0; i < count; i++)
    {
        uint32 depth = !is_placed[order[i]];

        for (is_placed[stack[0] = order[i]] = true; depth > 0;)
        {
            uint32 vertex = stack[--depth];

            CHECK_FOR_INTERRUPTS();
            groups[vertex] = order[i];
            for (uint32 arc = arcs->starts[vertex]; arc < arcs->starts[vertex + 1]; arc++)
                if (!is_placed[arcs->ends[arc]])
                    is_placed[stack[depth++] = arcs->ends[arc]] = true;
        }
    }
    return groups;
}

uint32 *
strong_components(const Digraph *digraph)
{
    return name_by_least(first_to_reach(&digraph->in, finishing_order(digraph), digraph->count),
                         digraph->count);
}
