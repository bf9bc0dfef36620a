/* label_propagation.c: all vertices at once take the label that most of their neighbours have. */
#include "graticule.h"

#include "algorithms/analytics.h"
#include "algorithms/group_weights.h"

static void
add_neighbours(GroupWeights *sums, const ArcLists *lists, uint32 vertex, const uint32 *labels)
{
    for (uint32 arc = lists->starts[vertex]; arc < lists->starts[vertex + 1]; arc++)
        group_weights_add(sums, labels[lists->ends[arc]], arc_weight(lists, arc));
}

/* A tie goes to the least label, so that the result is the same every time. */
static uint32
heaviest(const GroupWeights *sums, uint32 own)
{
    uint32 best = sums->count == 0 ? own : sums->groups[0];

    for (uint32 i = 1; i < sums->count; i++)
    {
        uint32 label = sums->groups[i];

        if (sums->weights[label] > sums->weights[best] ||
            (sums->weights[label] == sums->weights[best] && label < best))
            best = label;
    }
    return best;
}

uint32 *
label_propagation(const Digraph *digraph, int iterations)
{
    Size size = digraph->count * sizeof(uint32);
    uint32 *labels = array_of(digraph->count, sizeof(uint32));
    uint32 *next = array_of(digraph->count, sizeof(uint32));
    GroupWeights sums = group_weights_make(digraph->count);

    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
        labels[vertex] = vertex;
    for (int i = 0; i < iterations; i++)
    {
        for (uint32 vertex = 0; vertex < digraph->count; vertex++)
        {
            CHECK_FOR_INTERRUPTS();
            add_neighbours(&sums, &digraph->out, vertex, labels);
            add_neighbours(&sums, &digraph->in, vertex, labels);
            next[vertex] = heaviest(&sums, labels[vertex]);
            group_weights_clear(&sums);
        }
        if (memcmp(labels, next, size) == 0)
            break;
        memcpy(labels, next, size);
    }
    return labels;
}
