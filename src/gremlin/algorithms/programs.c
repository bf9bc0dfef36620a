/* programs.c: PageRank, peer pressure and connected components, with TinkerPop's results. */
#include "graticule.h"

#include <math.h>

#include "gremlin/algorithms/programs.h"

/* PageRank stops early once all ranks together move by less than this. */
#define RANK_TOLERANCE 0.00001

static void *
zeroed_array(int64 count, Size item_size)
{
    int64 capacity = 0;

    return memset(array_grow(NULL, &capacity, count + 1, item_size), 0, count * item_size);
}

void
page_rank(const ProgramInput *input)
{
    const Topology *graph = &input->topology;
    double *ranks = zeroed_array(graph->count, sizeof(double));
    double *received = zeroed_array(graph->count, sizeof(double));
    double teleported = input->weights ? 0 : 1;

    if (input->weights != NULL)
        memcpy(received, input->weights, graph->count * sizeof(double));
    for (int64 round = 0;; round++)
    {
        double movement = 0;

        CHECK_FOR_INTERRUPTS();
        for (int v = 0; v < graph->count; v++)
        {
            double rank = received[v] + teleported / graph->count;

            movement += fabs(rank - ranks[v]);
            ranks[v] = rank;
            received[v] = 0;
        }
        if (round >= input->times || movement < RANK_TOLERANCE)
            break;

        /*
         * What is damped away, and all that a vertex without edges holds, is spread evenly in the
         * next round, along with what rounding left of this round's.
         */
        double spread = teleported / graph->count;

        for (int v = 0; v < graph->count; v++)
        {
            int64 degree = graph->first[v + 1] - graph->first[v];
            double share = input->damping * ranks[v] / (double) Max(degree, 1);

            CHECK_FOR_INTERRUPTS();
            teleported =
                teleported - spread + (1 - input->damping) * ranks[v] + (degree == 0 ? share : 0);
            for (int64 e = graph->first[v]; e < graph->first[v + 1]; e++)
                received[graph->targets[e]] += share;
        }
    }
    for (int v = 0; v < graph->count; v++)
        graph->vertices->values[v] = value_double(ranks[v]);
}

static int
compare_names(const void *left, const void *right, void *names)
{
    CHECK_FOR_INTERRUPTS();
    return value_order(((Value *) names)[*(const int32 *) left],
                       ((Value *) names)[*(const int32 *) right], NULL);
}

/* The vertices in the order of their ids' texts, which are put in names. */
static int32 *
order_by_name(const ProgramInput *input, Value *names)
{
    const Topology *graph = &input->topology;
    int32 *order = zeroed_array(graph->count, sizeof(int32));

    for (int v = 0; v < graph->count; v++)
    {
        query_tick();
        names[v] = value_to_string(view_id(input->run, map_key(graph->vertices, v)), NULL);
        order[v] = v;
    }
    qsort_arg(order, graph->count, sizeof(int32), compare_names, names);
    return order;
}

/* Floods from each vertex in order of name, so the first to arrive anywhere is the least. */
void
connected_components(const ProgramInput *input)
{
    const Topology *graph = &input->topology;
    Value *components = graph->vertices->values;
    Value *names = zeroed_array(graph->count, sizeof(Value));
    const int32 *order = order_by_name(input, names);
    int32 *stack = zeroed_array(graph->count, sizeof(int32));

    for (int i = 0; i < graph->count; i++)
    {
        int depth = 0;

        if (!value_is_null(components[order[i]]))
            continue;
        components[order[i]] = names[order[i]];
        stack[depth++] = order[i];
        while (depth > 0)
        {
            int32 v = stack[--depth];

            CHECK_FOR_INTERRUPTS();
            for (int64 e = graph->first[v]; e < graph->first[v + 1]; e++)
            {
                if (!value_is_null(components[graph->targets[e]]))
                    continue;
                components[graph->targets[e]] = components[v];
                stack[depth++] = graph->targets[e];
            }
        }
    }
}

/* Each vertex's voters: itself, and those that have an edge to it. */
static Topology
voters_of(const Topology *graph)
{
    Topology voters = {graph->count, NULL, zeroed_array(graph->count + 1, sizeof(int64)),
                       zeroed_array(graph->target_count + graph->count, sizeof(int32))};

    /* first[v] starts as the end of v's run, and is moved back as the run is filled. */
    for (int64 e = 0; e < graph->target_count; e++)
        voters.first[graph->targets[e]]++;
    for (int v = 0; v <= graph->count; v++)
        voters.first[v] += (v > 0 ? voters.first[v - 1] : 0) + (v < graph->count);
    for (int v = 0; v < graph->count; v++)
    {
        CHECK_FOR_INTERRUPTS();
        voters.targets[--voters.first[v]] = v;
        for (int64 e = graph->first[v]; e < graph->first[v + 1]; e++)
            voters.targets[--voters.first[graph->targets[e]]] = v;
    }
    return voters;
}

/* A cluster goes by its vertex's place in the order of names, so that the least wins a tie. */
typedef struct Election
{
    Topology voters;
    const double *weights;
    int32 *clusters;
    double *votes; /* by cluster; all zero between elections */
} Election;

/* own is the cluster that wins if nobody has a vote. */
static int32
elect(const Election *election, int v, int32 own)
{
    const int32 *first = election->voters.targets + election->voters.first[v];
    const int32 *end = election->voters.targets + election->voters.first[v + 1];
    int32 winner = own;
    double most = 0;

    for (const int32 *voter = first; voter < end; voter++)
    {
        int32 cluster = election->clusters[*voter];
        double votes = election->votes[cluster] +=
            election->weights ? election->weights[*voter] : 1;

        if (votes > most || (votes == most && most > 0 && cluster < winner))
        {
            winner = cluster;
            most = votes;
        }
    }
    for (const int32 *voter = first; voter < end; voter++)
        election->votes[election->clusters[*voter]] = 0;
    return winner;
}

void
peer_pressure(const ProgramInput *input)
{
    const Topology *graph = &input->topology;
    Size size = graph->count * sizeof(int32);
    const int32 *order = order_by_name(input, zeroed_array(graph->count, sizeof(Value)));
    int32 *places = zeroed_array(graph->count, sizeof(int32));
    int32 *next = zeroed_array(graph->count, sizeof(int32));
    Election election = {voters_of(graph), input->weights,
                         zeroed_array(graph->count, sizeof(int32)),
                         zeroed_array(graph->count, sizeof(double))};

    for (int i = 0; i < graph->count; i++)
        places[order[i]] = i;
    memcpy(election.clusters, places, size);
    for (int64 round = 0; round < input->times; round++)
    {
        for (int v = 0; v < graph->count; v++)
        {
            CHECK_FOR_INTERRUPTS();
            next[v] = elect(&election, v, places[v]);
        }
        if (memcmp(next, election.clusters, size) == 0)
            break;
        memcpy(election.clusters, next, size);
    }
    for (int v = 0; v < graph->count; v++)
    {
        query_tick();
        graph->vertices->values[v] =
            view_id(input->run, map_key(graph->vertices, order[election.clusters[v]]));
    }
}
