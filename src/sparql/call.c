/* call.c: begins and ends a call of a sparql* SQL function. */
#include "graticule.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/params.h"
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
sparql_call_open(SparqlCall *call, const char *name, GraphAccess access)
{
    MemoryContext outer = MemoryContextSwitchTo(call->context);

    call->graph = graph_open(name, access);
    if (access == GRAPH_WRITE)
        graph_require_model(call->graph, MODEL_RDF);
    call->blank_nodes = blank_nodes_begin(call->graph, access);
    MemoryContextSwitchTo(outer);
}

SparqlCall *
sparql_call_begin(FunctionCallInfo fcinfo, int params, RequestKind kind)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        return NULL;

    MemoryContext context =
        AllocSetContextCreate(CurrentMemoryContext, "SPARQL call", ALLOCSET_DEFAULT_SIZES);
    SparqlCall *call = MemoryContextAllocZero(context, sizeof(SparqlCall));

    call->context = context;
    call->outer = MemoryContextSwitchTo(context);
    memory_limit_watch(context);
    sparql_call_open(call, text_to_cstring(PG_GETARG_TEXT_PP(0)),
                     kind == REQUEST_UPDATE ? GRAPH_WRITE : GRAPH_READ);
    call->request = find_request(
        call->graph, kind, PG_GETARG_TEXT_PP(1),
        PG_ARGISNULL(params + 1) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(params + 1)));
    call->parameters = parameters_from_json(params_argument(fcinfo, params), call->request);
    return call;
}

void
sparql_call_end(SparqlCall *call)
{
    if (call->engine != NULL)
        engine_close(call->engine);
    graph_close(call->graph);
    MemoryContextSwitchTo(call->outer);
    MemoryContextDelete(call->context);
}
