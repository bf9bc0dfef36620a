/* call.c: begins and ends a call of a sparql* SQL function. */
#include "graticule.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "base/memory_limit.h"
#include "base/parse_cache.h"
#include "sparql/call.h"
#include "sparql/parameters.h"
#include "sparql/prefixes.h"
#include "store/graph.h"
#include "value/rdf/iri.h"

/* A request's cache key: this header, the base IRI, then the text. */
typedef struct RequestKey
{
    int kind;
    int on_property_graph;
    int base_length;
} RequestKey;

static void *parse_key(const char *key, int length);

static ParseCache requests = {.parse = parse_key, .is_current = prefixes_still_hold};

static RequestText
request_text(Graph *graph, RequestKind kind, RdfText source, RdfText base_iri)
{
    return (RequestText){source,        base_iri, kind, graph_model(graph) != MODEL_RDF,
                         prefix_borrow, graph};
}

static void *
parse_key(const char *key, int length)
{
    RequestKey header;

    memcpy(&header, key, sizeof header);

    RdfText texts = rdf_text_after((RdfText){key, length}, sizeof header);
    RequestText request =
        request_text(requests.setting, header.kind, rdf_text_after(texts, header.base_length),
                     (RdfText){texts.data, header.base_length});

    return sparql_parse(&request);
}

static const Request *
find_request(Graph *graph, const RequestText *request)
{
    RequestKey header = {request->kind, request->on_property_graph, request->base_iri.length};
    StringInfoData key;

    initStringInfo(&key);
    memory_limit_reserve(sizeof header + request->base_iri.length + request->text.length);
    appendBinaryStringInfo(&key, (const char *) &header, sizeof header);
    if (request->base_iri.length > 0)
        appendBinaryStringInfo(&key, request->base_iri.data, request->base_iri.length);
    appendBinaryStringInfo(&key, request->text.data, request->text.length);
    requests.setting = graph;
    return parse_cache_get(&requests, key.data, key.len);
}

/* Arrays become part of the algebra, so a text that has some is parsed again for each call. */
static void
read_request(SparqlCall *call, RequestKind kind)
{
    const text *source = call->sql->query;
    RequestText request =
        request_text(call->graph, kind, (RdfText){VARDATA_ANY(source), VARSIZE_ANY_EXHDR(source)},
                     iri_from_argument(call->base_iri, "base_iri"));

    call->request = find_request(call->graph, &request);
    call->parameters = parameters_from_json(call->sql->params, call->request);
    request.values = parameters_as_values(call->parameters, call->graph);
    if (request.values == NIL)
        return;
    request.text = rdf_text_copy(request.text);
    request.levels = call->request->levels;
    call->request = sparql_parse(&request);
}

void
sparql_call_open(SparqlCall *call, GraphAccess access)
{
    MemoryContext outer = MemoryContextSwitchTo(call->context);

    call->graph = sql_call_open(call->sql, access);
    if (access == GRAPH_WRITE)
        graph_require_model(call->graph, MODEL_RDF);
    call->blank_nodes = blank_nodes_begin(call->graph, access);
    MemoryContextSwitchTo(outer);
}

void
sparql_call_reopen_alone(SparqlCall *call)
{
    graph_withdraw(call->graph);
    graph_lock_for_packing(call->sql->graph_name);
    sparql_call_open(call, GRAPH_WRITE);
}

SparqlCall *
sparql_call_with_base(SqlCall *sql, const char *base_iri, RequestKind kind)
{
    SparqlCall *call = palloc(sizeof(SparqlCall));

    *call = (SparqlCall){.sql = sql, .context = sql->memory, .base_iri = base_iri};
    sparql_call_open(call, kind == REQUEST_QUERY    ? GRAPH_READ_STABLE
                           : kind == REQUEST_UPDATE ? GRAPH_WRITE
                                                    : GRAPH_READ);
    read_request(call, kind);
    return call;
}

SparqlCall *
sparql_call_create(SqlCall *sql, FunctionCallInfo fcinfo, int base_iri, RequestKind kind)
{
    return sparql_call_with_base(
        sql, PG_ARGISNULL(base_iri) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(base_iri)), kind);
}

SparqlCall *
sparql_call_begin(FunctionCallInfo fcinfo, int params, RequestKind kind)
{
    SqlCall *sql = sql_call_begin(fcinfo, params, CurrentMemoryContext);

    return sql == NULL ? NULL : sparql_call_create(sql, fcinfo, params + 1, kind);
}

List *
sparql_argument_strings(FunctionCallInfo fcinfo, int number)
{
    List *strings = NIL;
    Datum *items;
    int count = 0;

    if (!PG_ARGISNULL(number))
        deconstruct_array(PG_GETARG_ARRAYTYPE_P(number), TEXTOID, -1, false, TYPALIGN_INT, &items,
                          NULL, &count);
    for (int i = 0; i < count; i++)
    {
        query_tick();
        strings = lappend(strings, TextDatumGetCString(items[i]));
    }
    return strings;
}

static List *
argument_iris(FunctionCallInfo fcinfo, int number, const char *name)
{
    List *iris = sparql_argument_strings(fcinfo, number);
    ListCell *cell;

    foreach (cell, iris)
    {
        RdfTerm *term = palloc(sizeof(RdfTerm));

        query_tick();
        *term = rdf_iri(iri_from_argument(lfirst(cell), name));
        lfirst(cell) = term;
    }
    return iris;
}

void
sparql_call_choose_dataset(SparqlCall *call, FunctionCallInfo fcinfo, int number)
{
    call->dataset = (DatasetClause){argument_iris(fcinfo, number, "a default graph"),
                                    argument_iris(fcinfo, number + 1, "a named graph")};
}

void
sparql_call_end(SparqlCall *call)
{
    sql_call_end(call->sql);
}
