/* programs.c: PageRank and components in TinkerPop's terms, and its peer pressure. */
#include "graticule.h"

#include "algorithms/analytics.h"
#include "algorithms/group_weights.h"
#include "gremlin/algorithms/programs.h"

#define RANK_TOLERANCE 0.00001

void
page_rank(const ProgramInput *input, Value *results)
{
    const double *ranks =
        page_rank_scores(input->digraph, (RankOptions){input->damping, input->times, RANK_TOLERANCE,
                                                       input->weights});

    for (uint32 vertex = 0; vertex < input->digraph->count; vertex++)
        results[vertex] = value_double(ranks[vertex]);
}

static Value
id_of(const ProgramInput *input, uint32 vertex)
{
    query_tick();
    return view_id(input->run, value_vertex(input->digraph->vertices[vertex]));
}

/* The texts of the vertices' ids. */
static Value *
names_of(const ProgramInput *input)
{
    Value *names = array_of(input->digraph->count, sizeof(Value));

    for (uint32 vertex = 0; vertex < input->digraph->count; vertex++)
        names[vertex] = value_to_string(id_of(input, vertex), NULL);
    return names;
}

static int
compare_names(const void *left, const void *right, void *names)
{
    CHECK_FOR_INTERRUPTS();
    return value_order(((Value *) names)[*(const uint32 *) left],
                       ((Value *) names)[*(const uint32 *) right], NULL);
}

static uint32 *
order_by_name(Value *names, uint32 count)
{
    uint32 *order = array_of(count, sizeof(uint32));

    for (uint32 vertex = 0; vertex < count; vertex++)
        order[vertex] = vertex;
    qsort_arg(order, count, sizeof(uint32), compare_names, names);
    return order;
}

void
connected_components(const ProgramInput *input, Value *results)
{
    const Digraph *digraph = input->digraph;
    Value *names = names_of(input);
    const uint32 *groups =
        input->is_undirected
            ? weak_components(digraph)
            : first_to_reach(&digraph->out, order_by_name(names, digraph->count), digraph->count);

    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
        if (compare_names(&vertex, &groups[vertex], names) < 0)
            names[groups[vertex]] = names[vertex];
    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
        results[vertex] = names[groups[vertex]];
}

/* A cluster goes by its vertex's place in the order of names, so that the least wins a tie. */
typedef struct Election
{
    const ProgramInput *input;
    uint32 *clusters;
    GroupWeights votes;
} Election;

static void
vote(Election *election, uint32 voter)
{
    const double *weights = election->input->weights;

    group_weights_add(&election->votes, election->clusters[voter], weights ? weights[voter] : 1);
}

/* The voters are the vertex and those with an edge to it. own wins if nobody has a vote. */
static uint32
elect(Election *election, uint32 vertex, uint32 own)
{
    const ArcLists *in = &election->input->digraph->in;
    uint32 winner = own;
    double most = 0;

    vote(election, vertex);
    for (uint32 arc = in->starts[vertex]; arc < in->starts[vertex + 1]; arc++)
        vote(election, in->ends[arc]);
    for (uint32 i = 0; i < election->votes.count; i++)
    {
        uint32 cluster = election->votes.groups[i];
        double votes = election->votes.weights[cluster];

        if (votes > most || (votes == most && cluster < winner))
        {
            winner = cluster;
            most = votes;
        }
    }
    group_weights_clear(&election->votes);
    return winner;
}

void
peer_pressure(const ProgramInput *input, Value *results)
{
    uint32 count = input->digraph->count;
    Size size = count * sizeof(uint32);
    const uint32 *order = order_by_name(names_of(input), count);
    uint32 *places = array_of(count, sizeof(uint32));
    uint32 *next = array_of(count, sizeof(uint32));
    Election election = {input, array_of(count, sizeof(uint32)), group_weights_make(count)};

    for (uint32 i = 0; i < count; i++)
        places[order[i]] = i;
    memcpy(election.clusters, places, size);
    for (int64 round = 0; round < input->times; round++)
    {
        for (uint32 vertex = 0; vertex < count; vertex++)
        {
            CHECK_FOR_INTERRUPTS();
            next[vertex] = elect(&election, vertex, places[vertex]);
        }
        if (memcmp(next, election.clusters, size) == 0)
            break;
        memcpy(election.clusters, next, size);
    }
    for (uint32 vertex = 0; vertex < count; vertex++)
        results[vertex] = id_of(input, order[election.clusters[vertex]]);
}
