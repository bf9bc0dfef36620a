/* analytics.c: the procedures that give a row for every node. */
#include "graticule.h"

#include "algorithms/analytics.h"
#include "cypher/algorithms/request.h"
#include "value/property/number.h"

static void
add_scores(Request *request, const Digraph *digraph, const double *scores)
{
    for (uint32 i = 0; i < digraph->count; i++)
        ADD_ROW(request, value_vertex(digraph->vertices[i]), value_double(scores[i]));
}

static void
add_groups(Request *request, const Digraph *digraph, const uint32 *groups)
{
    for (uint32 i = 0; i < digraph->count; i++)
        ADD_ROW(request, value_vertex(digraph->vertices[i]),
                cypher_element_id(request->call->execution, digraph->vertices[groups[i]]));
}

static void
add_ranks(Request *request, const Digraph *digraph)
{
    Value given = request->options[OPTION_DAMPING];
    RankOptions rank = {value_is_null(given) ? USUAL_DAMPING : number_to_double(given),
                        request_count(request, OPTION_ITERATIONS, 0, USUAL_RANK_ITERATIONS)};

    if (!(rank.damping >= 0 && rank.damping <= 1))
        cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue), "damping must be from 0 to 1");
    add_scores(request, digraph, page_rank_scores(digraph, rank));
}

static void
add_components(Request *request, const Digraph *digraph)
{
    Value strong = request->options[OPTION_STRONG];

    add_groups(request, digraph,
               !value_is_null(strong) && strong.boolean ? strong_components(digraph)
                                                        : weak_components(digraph));
}

static void
add_communities(Request *request, const Digraph *digraph)
{
    add_groups(request, digraph,
               find_communities(digraph, request_text(request, OPTION_METHOD, "leiden"),
                                request_count(request, OPTION_ITERATIONS, 0, -1)));
}

static void
add_clustering(Request *request, const Digraph *digraph)
{
    const Clustering *found = local_clustering(digraph);

    for (uint32 i = 0; i < digraph->count; i++)
        ADD_ROW(request, value_vertex(digraph->vertices[i]), value_long(found[i].triangles),
                value_double(found[i].coefficient));
}

static void
add_betweenness(Request *request, const Digraph *digraph)
{
    add_scores(request, digraph,
               betweenness(digraph, request_count(request, OPTION_SAMPLES, 1, PG_INT32_MAX)));
}

/* A procedure's variant says which of these it is, above its options. */
typedef enum Analysis
{
    RANKS,
    COMPONENTS,
    COMMUNITIES,
    CLUSTERING,
    BETWEENNESS
} Analysis;

static void (*const analyses[])(Request *, const Digraph *) = {
    [RANKS] = add_ranks,           [COMPONENTS] = add_components,   [COMMUNITIES] = add_communities,
    [CLUSTERING] = add_clustering, [BETWEENNESS] = add_betweenness,
};

static Value
analyse(const FunctionCall *call)
{
    Request request;

    (void) request_read(&request, call);

    Digraph *digraph = digraph_open(request.graph, &request.edges);

    analyses[call->function->variant >> OPTION_COUNT](&request, digraph);
    digraph_close(digraph, request.graph, &request.edges);
    return value_list(request.rows);
}

#define ANALYSIS(name, analysis, taken)                                                            \
    {                                                                                              \
        name, analyse, TYPE_LIST, 0, {TYPE_MAP}, FUNCTION_TAKES_NULL,                              \
            (analysis) << OPTION_COUNT | TAKES(TYPES) | (taken)                                    \
    }

const ProcedureDef cypher_analytic_procedures[] = {
    {ANALYSIS("graph.pageRank", RANKS, TAKES(DAMPING) | TAKES(ITERATIONS)), {"node", "score"}},
    {ANALYSIS("graph.components", COMPONENTS, TAKES(STRONG)), {"node", "component"}},
    {ANALYSIS("graph.communities", COMMUNITIES, TAKES(METHOD) | TAKES(WEIGHT) | TAKES(ITERATIONS)),
     {"node", "community"}},
    {ANALYSIS("graph.clustering", CLUSTERING, 0), {"node", "triangles", "coefficient"}},
    {ANALYSIS("graph.betweenness", BETWEENNESS, TAKES(SAMPLES) | TAKES(WEIGHT)), {"node", "score"}},
    {{NULL}},
};
