/* route_functions.c: the SQL functions that find routes, their costs, and where to start them. */
#include "graticule.h"

#include <math.h>

#include "utils/builtins.h"

#include "algorithms/call.h"
#include "algorithms/nearest.h"
#include "algorithms/search.h"

/* The weights and the labels follow the function's other arguments. */
static Network *
open_network(const AlgorithmCall *call, int weight)
{
    EdgeChoice choice = edge_choice_of(call->fcinfo, weight, weight + 1, weight + 2);

    return network_open(call->graph, &choice);
}

static uint32
number_of_id(Network *network, const text *id)
{
    return network_number(network, vertex_with_id(network->reader.graph, id));
}

static List *
numbers_of_ids(Network *network, FunctionCallInfo fcinfo, int argument)
{
    List *ids = texts_of(fcinfo, argument);
    List *numbers = NIL;
    ListCell *cell;

    foreach (cell, ids)
    {
        query_tick();
        numbers = lappend_int(numbers, (int) number_of_id(network, lfirst(cell)));
    }
    return numbers;
}

/* A rank of 0 is left out. */
static void
put_route(AlgorithmCall *call, const Network *network, const Route *route, int rank)
{
    double total = 0;

    for (int i = 0; i < route->count; i++)
    {
        total += route->steps[i].cost;
        if (rank > 0)
            put_value(call, Int32GetDatum(rank));
        put_value(call, Int32GetDatum(i + 1));
        put_element(call, network_vertex(network, route->steps[i].vertex));
        put_element(call, route->steps[i].edge);
        put_value(call, Float8GetDatum(route->steps[i].cost));
        put_value(call, Float8GetDatum(total));
    }
}

static Datum
return_routes(FunctionCallInfo fcinfo, bool has_count)
{
    AlgorithmCall call;
    ListCell *cell;

    if (!algorithm_begin(&call, fcinfo, 3))
        return (Datum) 0;

    Network *network = open_network(&call, 3 + has_count);
    uint32 source = number_of_id(network, PG_GETARG_TEXT_PP(1));
    uint32 target = number_of_id(network, PG_GETARG_TEXT_PP(2));
    List *routes =
        routes_find(network, source, target, has_count ? integer_of(fcinfo, 3, "k", 0) : 1);

    foreach (cell, routes)
        put_route(&call, network, lfirst(cell), has_count ? foreach_current_index(cell) + 1 : 0);
    network_close(network);
    return algorithm_end(&call);
}

SQL_FUNCTION(graph_route)
{
    return return_routes(fcinfo, false);
}

SQL_FUNCTION(graph_routes)
{
    return return_routes(fcinfo, true);
}

static void
put_cost(void *call, TermId source, TermId target, double cost)
{
    put_element(call, source);
    put_element(call, target);
    put_value(call, Float8GetDatum(cost));
}

SQL_FUNCTION(graph_cost_matrix)
{
    AlgorithmCall call;

    if (!algorithm_begin(&call, fcinfo, 3))
        return (Datum) 0;

    Network *network = open_network(&call, 3);
    const List *sources = numbers_of_ids(network, fcinfo, 1);

    cost_matrix(network, sources, numbers_of_ids(network, fcinfo, 2), put_cost, &call);
    network_close(network);
    return algorithm_end(&call);
}

SQL_FUNCTION(graph_reach)
{
    AlgorithmCall call;
    ListCell *cell;

    if (!algorithm_begin(&call, fcinfo, 3))
        return (Datum) 0;
    if (isnan(PG_GETARG_FLOAT8(2)))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "max_cost must be a number");

    Network *network = open_network(&call, 3);
    List *sources = numbers_of_ids(network, fcinfo, 1);
    CostSearch search = {network, FORWARD};

    search_restart(&search);
    foreach (cell, sources)
        search_add_start(&search, lfirst_int(cell));
    for (uint32 vertex; search_next(&search, PG_GETARG_FLOAT8(2), &vertex);)
    {
        const Visit *visit = &network->visits[FORWARD][vertex];

        put_element(&call, network_vertex(network, vertex));
        put_value(&call, Float8GetDatum(visit->cost));
        put_element(&call, network_vertex(network, visit->start));
        put_element(&call, visit->arc == 0 ? TERM_NONE : network->edges[visit->arc]);
    }
    network_close(network);
    return algorithm_end(&call);
}

SQL_FUNCTION(graph_nearest)
{
    AlgorithmCall call;

    if (!algorithm_begin(&call, fcinfo, 3))
        return (Datum) 0;

    int count = integer_of(fcinfo, 3, "k", 0);
    const NearVertex *found = nearest_vertices(call.graph, text_to_cstring(PG_GETARG_TEXT_PP(1)),
                                               PG_GETARG_GEOMETRY(2), &count);

    for (int i = 0; i < count; i++)
    {
        put_element(&call, found[i].vertex);
        put_value(&call, Float8GetDatum(found[i].distance));
    }
    return algorithm_end(&call);
}
