/* analytic_functions.c: the SQL functions that give a row for every vertex. */
#include "graticule.h"

#include "utils/builtins.h"

#include "algorithms/analytics.h"
#include "algorithms/call.h"

typedef void (*Analysis)(AlgorithmCall *call, const Digraph *digraph);

static Datum
analyse(FunctionCallInfo fcinfo, int weight, int labels, Analysis analysis)
{
    AlgorithmCall call;

    if (!algorithm_begin(&call, fcinfo, 1))
        return (Datum) 0;

    EdgeChoice choice = edge_choice_of(fcinfo, weight, -1, labels);
    Digraph *digraph = digraph_open(call.graph, &choice);

    analysis(&call, digraph);
    digraph_close(digraph, call.graph, &choice);
    return algorithm_end(&call);
}

static void
put_scores(AlgorithmCall *call, const Digraph *digraph, const double *scores)
{
    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
    {
        put_element(call, digraph->vertices[vertex]);
        put_value(call, Float8GetDatum(scores[vertex]));
    }
}

static void
put_groups(AlgorithmCall *call, const Digraph *digraph, const uint32 *groups)
{
    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
    {
        put_element(call, digraph->vertices[vertex]);
        put_element(call, digraph->vertices[groups[vertex]]);
    }
}

static void
put_page_rank(AlgorithmCall *call, const Digraph *digraph)
{
    FunctionCallInfo fcinfo = call->fcinfo;

    if (PG_ARGISNULL(1) || !(PG_GETARG_FLOAT8(1) >= 0 && PG_GETARG_FLOAT8(1) <= 1))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "damping must be from 0 to 1");
    put_scores(call, digraph,
               page_rank_scores(digraph, (RankOptions){PG_GETARG_FLOAT8(1),
                                                       integer_of(fcinfo, 2, "iterations", 0)}));
}

static void
put_components(AlgorithmCall *call, const Digraph *digraph)
{
    FunctionCallInfo fcinfo = call->fcinfo;
    bool is_strong = !PG_ARGISNULL(1) && PG_GETARG_BOOL(1);

    put_groups(call, digraph, is_strong ? strong_components(digraph) : weak_components(digraph));
}

static void
put_communities(AlgorithmCall *call, const Digraph *digraph)
{
    FunctionCallInfo fcinfo = call->fcinfo;
    const char *method = PG_ARGISNULL(1) ? "leiden" : text_to_cstring(PG_GETARG_TEXT_PP(1));
    int iterations = PG_ARGISNULL(4) ? -1 : integer_of(fcinfo, 4, "iterations", 0);

    put_groups(call, digraph, find_communities(digraph, method, iterations));
}

static void
put_clustering(AlgorithmCall *call, const Digraph *digraph)
{
    const Clustering *clustering = local_clustering(digraph);

    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
    {
        put_element(call, digraph->vertices[vertex]);
        put_value(call, Int64GetDatum(clustering[vertex].triangles));
        put_value(call, Float8GetDatum(clustering[vertex].coefficient));
    }
}

static void
put_betweenness(AlgorithmCall *call, const Digraph *digraph)
{
    FunctionCallInfo fcinfo = call->fcinfo;
    int64 samples = PG_ARGISNULL(1) ? PG_INT64_MAX : integer_of(fcinfo, 1, "samples", 1);

    put_scores(call, digraph, betweenness(digraph, samples));
}

SQL_FUNCTION(graph_pagerank)
{
    return analyse(fcinfo, -1, 3, put_page_rank);
}

SQL_FUNCTION(graph_components)
{
    return analyse(fcinfo, -1, 2, put_components);
}

SQL_FUNCTION(graph_communities)
{
    return analyse(fcinfo, 2, 3, put_communities);
}

SQL_FUNCTION(graph_clustering)
{
    return analyse(fcinfo, -1, 1, put_clustering);
}

SQL_FUNCTION(graph_betweenness)
{
    return analyse(fcinfo, 2, 3, put_betweenness);
}
