/* routes.c: the procedures that find routes, their costs, and where to start them. */
#include "graticule.h"

#include <math.h>

#include "algorithms/nearest.h"
#include "algorithms/search.h"
#include "cypher/algorithms/request.h"
#include "value/property/number.h"

static uint32
number_of_node(const Request *request, Network *network, Value node)
{
    TermId vertex = request_check_type(request, node, TYPE_NODE, "an end of a route").vertex;

    query_tick();
    cypher_require_element(request->call->execution, vertex);
    return network_number(network, vertex);
}

static List *
numbers_of_nodes(const Request *request, Network *network, int argument)
{
    const ValueList *nodes = one_or_many(request->call->arguments[argument]);
    List *numbers = NIL;

    for (int i = 0; i < nodes->count; i++)
        if (!value_is_null(nodes->items[i]))
            numbers = lappend_int(numbers, (int) number_of_node(request, network, nodes->items[i]));
    return numbers;
}

static void
add_route(Request *request, const Network *network, const Route *route)
{
    Value path = value_path(2 * route->count - 1);
    ValueList *costs = value_list_create(route->count - 1);
    Value *object = path.list->items;

    for (int i = 0; i < route->count; i++)
    {
        if (i > 0)
        {
            *object++ = cypher_relationship(route->steps[i].edge);
            value_list_add(costs, value_double(route->steps[i].cost));
        }
        *object++ = value_vertex(network_vertex(network, route->steps[i].vertex));
    }
    ADD_ROW(request, path, value_double(route->total), value_list(costs));
}

static void
find_routes(Request *request, Network *network)
{
    const Value *arguments = request->call->arguments;
    int count = request->call->function->required > 2 ? count_at_least(arguments[2], "k", 0) : 1;
    uint32 source = number_of_node(request, network, arguments[0]);
    const List *routes =
        routes_find(network, source, number_of_node(request, network, arguments[1]), count);
    ListCell *cell;

    foreach (cell, routes)
        add_route(request, network, lfirst(cell));
}

static void
add_cost(void *request, TermId source, TermId target, double cost)
{
    ADD_ROW(request, value_vertex(source), value_vertex(target), value_double(cost));
}

static void
find_costs(Request *request, Network *network)
{
    const List *sources = numbers_of_nodes(request, network, 0);

    cost_matrix(network, sources, numbers_of_nodes(request, network, 1), add_cost, request);
}

static void
find_reach(Request *request, Network *network)
{
    const List *sources = numbers_of_nodes(request, network, 0);
    double max_cost = number_to_double(request->call->arguments[1]);
    CostSearch search = {network, FORWARD};
    ListCell *cell;

    if (isnan(max_cost))
        cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue), "maxCost must be a number");
    search_restart(&search);
    foreach (cell, sources)
        search_add_start(&search, lfirst_int(cell));
    for (uint32 vertex; search_next(&search, max_cost, &vertex);)
    {
        const Visit *visit = search_visit(&search, vertex);

        ADD_ROW(request, value_vertex(network_vertex(network, vertex)), value_double(visit->cost),
                value_vertex(network_vertex(network, visit->start)),
                visit->arc == 0 ? value_null() : cypher_relationship(network->edges[visit->arc]));
    }
}

static Value
search_network(const FunctionCall *call, void (*search)(Request *, Network *))
{
    Request request;

    if (request_read(&request, call))
    {
        Network *network = network_open(request.graph, &request.edges);

        search(&request, network);
        network_close(network);
    }
    return value_list(request.rows);
}

static Value
routes(const FunctionCall *call)
{
    return search_network(call, find_routes);
}

static Value
costs(const FunctionCall *call)
{
    return search_network(call, find_costs);
}

static Value
reach(const FunctionCall *call)
{
    return search_network(call, find_reach);
}

static Value
nearest(const FunctionCall *call)
{
    Request request;

    if (!request_read(&request, call))
        return value_list(request.rows);

    const Value *arguments = call->arguments;
    int count =
        call->count > 2 && !value_is_null(arguments[2]) ? count_at_least(arguments[2], "k", 0) : 1;
    const NearVertex *found = nearest_vertices(request.graph, value_to_cstring(arguments[0], NULL),
                                               (const Geometry *) arguments[1].geometry, &count);

    for (int i = 0; i < count; i++)
        ADD_ROW(&request, value_vertex(found[i].vertex), value_double(found[i].distance));
    return value_list(request.rows);
}

#define NODES (TYPE_NODE | TYPE_LIST)
#define SEARCH(name, call, required, ...)                                                          \
    {                                                                                              \
        name, call, TYPE_LIST, required, {__VA_ARGS__, TYPE_MAP}, FUNCTION_TAKES_NULL,             \
            TAKES(TYPES) | TAKES(WEIGHT) | TAKES(REVERSE_WEIGHT)                                   \
    }

const ProcedureDef cypher_route_procedures[] = {
    {SEARCH("graph.route", routes, 2, TYPE_NODE, TYPE_NODE), {"path", "total", "costs"}},
    {SEARCH("graph.routes", routes, 3, TYPE_NODE, TYPE_NODE, TYPE_INTEGER),
     {"path", "total", "costs"}},
    {SEARCH("graph.costMatrix", costs, 2, NODES, NODES), {"source", "target", "total"}},
    {SEARCH("graph.reach", reach, 2, NODES, TYPE_NUMBER),
     {"node", "total", "source", "relationship"}},
    {{"graph.nearest",
      nearest,
      TYPE_LIST,
      2,
      {TYPE_STRING, TYPE_GEOMETRY, TYPE_INTEGER},
      FUNCTION_TAKES_NULL},
     {"node", "distance"}},
    {{NULL}},
};
