/* functions.c: the SQL functions that load documents, and graph_export. */
#include "graticule.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "formats/format.h"
#include "store/graph.h"
#include "store/write/attempt.h"

static const char *
optional_text(FunctionCallInfo fcinfo, int argument)
{
    return PG_ARGISNULL(argument) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(argument));
}

/* The loading functions cannot be strict, since their last arguments default to NULL. */
static void
require_argument(FunctionCallInfo fcinfo, int argument, const char *name)
{
    if (PG_ARGISNULL(argument))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s must not be null", name);
}

typedef enum DataSource
{
    DATA_TEXT,
    DATA_BYTES,
    DATA_FILE,
    DATA_LARGE_OBJECT
} DataSource;

typedef struct LoadCall
{
    FunctionCallInfo fcinfo;
    DataSource source;
    Graph *graph;
    int64 added;
    StringInfo warning;
} LoadCall;

static Input *
open_input(FunctionCallInfo fcinfo, DataSource source)
{
    if (source == DATA_FILE)
        return input_open_file(optional_text(fcinfo, 1));
    if (source == DATA_LARGE_OBJECT)
        return input_open_large_object(PG_GETARG_OID(1));

    struct varlena *data = PG_GETARG_VARLENA_PP(1);

    return input_open_bytes(VARDATA_ANY(data), VARSIZE_ANY_EXHDR(data), source == DATA_TEXT);
}

static void
load_input(void *argument)
{
    LoadCall *call = argument;
    FunctionCallInfo fcinfo = call->fcinfo;
    LoadRequest request = {
        .graph = call->graph,
        .input = open_input(fcinfo, call->source),
        .base_iri = optional_text(fcinfo, 3),
        .named_graph = optional_text(fcinfo, 4),
        .options = load_options_argument(fcinfo, 5),
        .warning = call->warning,
    };

    resetStringInfo(call->warning);
    call->added = format_load(PG_ARGISNULL(2) ? format_of_path(optional_text(fcinfo, 1))
                                              : format_named(optional_text(fcinfo, 2)),
                              &request);
}

static Datum
load(FunctionCallInfo fcinfo, DataSource source)
{
    LoadCall call = {fcinfo, source, .warning = makeStringInfo()};

    require_argument(fcinfo, 0, "graph");
    require_argument(fcinfo, 1,
                     source == DATA_FILE           ? "path"
                     : source == DATA_LARGE_OBJECT ? "object"
                                                   : "data");
    if (source != DATA_FILE)
        require_argument(fcinfo, 2, "format");
    graph_open_and_write(optional_text(fcinfo, 0), &call.graph, load_input, &call);
    if (call.warning->len > 0)
        ereport(WARNING, (errmsg("%s", call.warning->data)));
    PG_RETURN_INT64(call.added);
}

SQL_FUNCTION(graph_load_text)
{
    return load(fcinfo, DATA_TEXT);
}

SQL_FUNCTION(graph_load_bytea)
{
    return load(fcinfo, DATA_BYTES);
}

SQL_FUNCTION(graph_load_file)
{
    return load(fcinfo, DATA_FILE);
}

SQL_FUNCTION(graph_load_object)
{
    return load(fcinfo, DATA_LARGE_OBJECT);
}

SQL_FUNCTION(graph_export)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
    {
        sink_open_rows(fcinfo);
        return (Datum) 0;
    }

    const Format *format = format_named(optional_text(fcinfo, 1));
    MemoryContext memory = memory_limit_create_context("export");
    MemoryContext caller = MemoryContextSwitchTo(memory);
    Sink *sink = sink_open_rows(fcinfo);
    Graph *graph = graph_open(optional_text(fcinfo, 0), GRAPH_READ);

    format_export_part(format, graph, PG_NARGS() > 2 ? optional_text(fcinfo, 2) : NULL, sink);
    graph_close(graph);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
    return (Datum) 0;
}
