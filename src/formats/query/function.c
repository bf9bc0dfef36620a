/* function.c: graph_load_query. */
#include "graticule.h"

#include "utils/builtins.h"

#include "formats/query/rows.h"
#include "store/write/attempt.h"

typedef struct QueryLoad
{
    LoadRequest request;
    QueryRows rows;
    int64 added;
} QueryLoad;

static void
check_graph(const Graph *graph, const LoadOptions *options)
{
    int allowed = OPTION_ON_CONFLICT | OPTION_LABEL;

    if (graph_model(graph) == MODEL_RDF)
        load_options_check(options, allowed | OPTION_BASE_IRI | OPTION_PREFIXES, "a query");
    else
    {
        graph_require_model(graph, MODEL_PROPERTY);
        load_options_check(options, allowed, "a query into a property graph");
    }
}

static void
load_rows(void *argument)
{
    QueryLoad *load = argument;
    const Graph *graph = load->request.graph;

    check_graph(graph, &load->request.options);
    load->added = graph_model(graph) == MODEL_RDF ? rows_load_quads(&load->request, &load->rows)
                                                  : rows_load_elements(&load->request, &load->rows);
}

SQL_FUNCTION(graph_load_query)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        PG_RETURN_NULL();

    const char *name = text_to_cstring(PG_GETARG_TEXT_PP(0));
    QueryLoad load = {.request.options = load_options_argument(fcinfo, 2)};

    /* A stranger is refused before the query runs. */
    Graph *graph = graph_open(name, GRAPH_WRITE);
    check_graph(graph, &load.request.options);
    graph_withdraw(graph);
    load.request.base_iri = load.request.options.base_iri;
    load.rows = rows_fetch(text_to_cstring(PG_GETARG_TEXT_PP(1)));
    graph_open_and_write(name, &load.request.graph, load_rows, &load);
    rows_free(&load.rows);
    PG_RETURN_INT64(load.added);
}
