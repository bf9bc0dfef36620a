/* functions.c: graph_load, graph_load_file and graph_export. */
#include "graticule.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "formats/format.h"
#include "store/graph.h"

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

static Datum
load(FunctionCallInfo fcinfo, const Format *format, Input *input)
{
    require_argument(fcinfo, 0, "graph");

    LoadRequest request = {
        .graph = graph_open(optional_text(fcinfo, 0), GRAPH_WRITE),
        .input = input,
        .base_iri = optional_text(fcinfo, 3),
        .named_graph = optional_text(fcinfo, 4),
    };
    int64 added = format_load(format, &request);

    graph_close(request.graph);
    PG_RETURN_INT64(added);
}

static Datum
load_data(FunctionCallInfo fcinfo, bool is_text)
{
    require_argument(fcinfo, 1, "data");
    require_argument(fcinfo, 2, "format");

    struct varlena *data = PG_GETARG_VARLENA_PP(1);
    return load(fcinfo, format_named(optional_text(fcinfo, 2)),
                input_open_bytes(VARDATA_ANY(data), VARSIZE_ANY_EXHDR(data), is_text));
}

SQL_FUNCTION(graph_load_text)
{
    return load_data(fcinfo, true);
}

SQL_FUNCTION(graph_load_bytea)
{
    return load_data(fcinfo, false);
}

SQL_FUNCTION(graph_load_file)
{
    require_argument(fcinfo, 1, "path");

    const char *path = optional_text(fcinfo, 1);
    const char *name = optional_text(fcinfo, 2);
    Input *input = input_open_file(path);

    return load(fcinfo, name != NULL ? format_named(name) : format_of_path(path), input);
}

SQL_FUNCTION(graph_export)
{
    const Format *format = format_named(optional_text(fcinfo, 1));
    MemoryContext memory = memory_limit_create_context("export");
    MemoryContext caller = MemoryContextSwitchTo(memory);
    Sink *sink = sink_open_rows(fcinfo);
    Graph *graph = graph_open(optional_text(fcinfo, 0), GRAPH_READ);

    format_export(format, graph, sink);
    graph_close(graph);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
    return (Datum) 0;
}
