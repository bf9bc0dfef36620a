/* clustering.c: finds each triangle once, from its vertex of least degree. */
#include "graticule.h"

#include "algorithms/analytics.h"
#include "algorithms/group_weights.h"

/* Added as weights, these tell the directions apart as long as each is counted once. */
#define LEADS_OUT 1
#define LEADS_IN 2

/* A neighbour of higher rank, and in how many directions edges join the two. */
typedef struct Neighbour
{
    uint32 vertex;
    uint8 directions;
} Neighbour;

typedef struct Neighbours
{
    uint32 *starts;
    Neighbour *higher;
    uint32 *degrees; /* counting each neighbour once */
} Neighbours;

static uint32
arc_count(const Digraph *digraph, uint32 vertex)
{
    return digraph->out.starts[vertex + 1] - digraph->out.starts[vertex] +
           digraph->in.starts[vertex + 1] - digraph->in.starts[vertex];
}

static bool
ranks_below(const Digraph *digraph, uint32 left, uint32 right)
{
    uint32 left_count = arc_count(digraph, left);
    uint32 right_count = arc_count(digraph, right);

    return left_count != right_count ? left_count < right_count : left < right;
}

static void
mark_neighbours(GroupWeights *marks, const ArcLists *lists, uint32 vertex, int direction)
{
    for (uint32 arc = lists->starts[vertex]; arc < lists->starts[vertex + 1]; arc++)
        if (lists->ends[arc] != vertex && marks->weights[lists->ends[arc]] < direction)
            group_weights_add(marks, lists->ends[arc], direction);
}

static Neighbours
list_neighbours(const Digraph *digraph)
{
    Neighbours lists = {array_of((int64) digraph->count + 1, sizeof(uint32)),
                        array_of(digraph->out.starts[digraph->count], sizeof(Neighbour)),
                        array_of(digraph->count, sizeof(uint32))};
    GroupWeights marks = group_weights_make(digraph->count);
    uint32 listed = 0;

    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
    {
        CHECK_FOR_INTERRUPTS();
        mark_neighbours(&marks, &digraph->out, vertex, LEADS_OUT);
        mark_neighbours(&marks, &digraph->in, vertex, LEADS_IN);
        for (uint32 i = 0; i < marks.count; i++)
            if (ranks_below(digraph, vertex, marks.groups[i]))
                lists.higher[listed++] =
                    (Neighbour){marks.groups[i], 1 + (marks.weights[marks.groups[i]] > LEADS_IN)};
        lists.degrees[vertex] = marks.count;
        lists.starts[vertex + 1] = listed;
        group_weights_clear(&marks);
    }
    return lists;
}

static inline void
add_triangle(Clustering *corner, int opposite_directions)
{
    corner->triangles++;
    corner->coefficient += opposite_directions;
}

Clustering *
local_clustering(const Digraph *digraph)
{
    Neighbours lists = list_neighbours(digraph);
    Clustering *result = array_of(digraph->count, sizeof(Clustering));
    uint8 *directions = array_of(digraph->count, sizeof(uint8)); /* from the first corner */

    for (uint32 first = 0; first < digraph->count; first++)
    {
        const Neighbour *begin = &lists.higher[lists.starts[first]];
        const Neighbour *end = &lists.higher[lists.starts[first + 1]];

        for (const Neighbour *second = begin; second < end; second++)
            directions[second->vertex] = second->directions;
        for (const Neighbour *second = begin; second < end; second++)
        {
            CHECK_FOR_INTERRUPTS();
            for (uint32 i = lists.starts[second->vertex]; i < lists.starts[second->vertex + 1]; i++)
            {
                Neighbour third = lists.higher[i];

                if (directions[third.vertex] == 0)
                    continue;
                add_triangle(&result[first], third.directions);
                add_triangle(&result[second->vertex], directions[third.vertex]);
                add_triangle(&result[third.vertex], second->directions);
            }
        }
        for (const Neighbour *second = begin; second < end; second++)
            directions[second->vertex] = 0;
    }
    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
        if (lists.degrees[vertex] > 1)
            result[vertex].coefficient /=
                (double) lists.degrees[vertex] * (lists.degrees[vertex] - 1);
    return result;
}
