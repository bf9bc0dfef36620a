/* route_functions.c: the SQL functions that find routes and their costs. */
#include "graticule.h"

#include <math.h>

#include "algorithms/call.h"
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

/* Each once, in the order given. */
static List *
numbers_of_ids(Network *network, FunctionCallInfo fcinfo, int argument, IdSet *listed)
{
    List *ids = texts_of(fcinfo, argument);
    List *numbers = NIL;
    ListCell *cell;

    foreach (cell, ids)
    {
        uint32 number = number_of_id(network, lfirst(cell));

        query_tick();
        if (id_set_add(listed, number))
            numbers = lappend_int(numbers, (int) number);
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

/* One search serves a whole row of the matrix, or going backwards a whole column. */
static void
put_costs(AlgorithmCall *call, CostSearch *search, uint32 start, const List *ends,
          const IdSet *end_set)
{
    const Network *network = search->network;
    ListCell *cell;

    search_restart(search);
    search_add_start(search, start);
    for (uint32 left = list_length(ends), vertex;
         left > 0 && search_next(search, INFINITY, &vertex);)
        left -= id_set_contains(end_set, vertex);
    foreach (cell, ends)
    {
        uint32 end = lfirst_int(cell);
        const Visit *visit = search_visit(search, end);

        if (visit == NULL)
            continue;
        put_element(call, network_vertex(network, search->heading == FORWARD ? start : end));
        put_element(call, network_vertex(network, search->heading == FORWARD ? end : start));
        put_value(call, Float8GetDatum(visit->cost));
    }
}

SQL_FUNCTION(graph_cost_matrix)
{
    AlgorithmCall call;
    ListCell *cell;

    if (!algorithm_begin(&call, fcinfo, 3))
        return (Datum) 0;

    Network *network = open_network(&call, 3);
    IdSet sets[] = {id_set_make(call.memory), id_set_make(call.memory)};
    List *lists[] = {numbers_of_ids(network, fcinfo, 1, &sets[0]), NIL};

    lists[1] = numbers_of_ids(network, fcinfo, 2, &sets[1]);

    Heading heading = list_length(lists[0]) <= list_length(lists[1]) ? FORWARD : BACKWARD;
    CostSearch search = {network, heading};

    foreach (cell, lists[heading])
        put_costs(&call, &search, lfirst_int(cell), lists[!heading], &sets[!heading]);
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
    IdSet listed = id_set_make(call.memory);
    List *sources = numbers_of_ids(network, fcinfo, 1, &listed);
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
