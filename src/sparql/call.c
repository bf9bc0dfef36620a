/* call.c: begins and ends a call of a sparql* SQL function. */
#include "graticule.h"

#include "utils/builtins.h"

#include "base/memory_limit.h"
#include "base/parse_cache.h"
#include "sparql/call.h"
#include "sparql/parameters.h"
#include "store/graph.h"
#include "value/rdf/iri.h"

/* A request's cache key: this header, the base IRI, then the text. */
typedef struct RequestKey
{
    int kind;
    int on_property_graph;
    int base_length;
} RequestKey;

static void *
parse_key(const char *key, int length)
{
    RequestKey header;

    memcpy(&header, key, sizeof header);

    RdfText texts = rdf_text_after((RdfText){key, length}, sizeof header);

    return sparql_parse(&(RequestText){.text = rdf_text_after(texts, header.base_length),
                                       .base_iri = {texts.data, header.base_length},
                                       .kind = header.kind,
                                       .on_property_graph = header.on_property_graph});
}

static const Request *
find_request(const Graph *graph, RequestKind kind, const text *source, const char *base_argument)
{
    static ParseCache cache = {.parse = parse_key};
    RdfText base = iri_from_argument(base_argument, "base_iri");
    RequestKey header = {kind, graph_model(graph) == MODEL_PROPERTY, base.length};
    StringInfoData key;

    initStringInfo(&key);
    memory_limit_reserve(sizeof header + base.length + VARSIZE_ANY_EXHDR(source));
    appendBinaryStringInfo(&key, (const char *) &header, sizeof header);
    if (base.length > 0)
        appendBinaryStringInfo(&key, base.data, base.length);
    appendBinaryStringInfo(&key, VARDATA_ANY(source), VARSIZE_ANY_EXHDR(source));
    return parse_cache_get(&cache, key.data, key.len);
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
sparql_call_create(SqlCall *sql, FunctionCallInfo fcinfo, int base_iri, RequestKind kind)
{
    SparqlCall *call = palloc(sizeof(SparqlCall));

    *call = (SparqlCall){.sql = sql, .context = sql->memory};
    sparql_call_open(call, kind == REQUEST_QUERY    ? GRAPH_READ_STABLE
                           : kind == REQUEST_UPDATE ? GRAPH_WRITE
                                                    : GRAPH_READ);
    call->request =
        find_request(call->graph, kind, sql->query,
                     PG_ARGISNULL(base_iri) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(base_iri)));
    call->parameters = parameters_from_json(sql->params, call->request);
    return call;
}

SparqlCall *
sparql_call_begin(FunctionCallInfo fcinfo, int params, RequestKind kind)
{
    SqlCall *sql = sql_call_begin(fcinfo, params, CurrentMemoryContext);

    return sql == NULL ? NULL : sparql_call_create(sql, fcinfo, params + 1, kind);
}

void
sparql_call_end(SparqlCall *call)
{
    sql_call_end(call->sql);
}
