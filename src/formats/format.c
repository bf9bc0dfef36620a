/* format.c: the table of graph formats. */
#include "graticule.h"

#include "formats/format.h"
#include "formats/property/property.h"
#include "formats/rdf/export.h"
#include "formats/rdf/reader.h"

static const Format formats[] = {
    {"csv", "CSV", {"csv", "tsv"}, MODEL_PROPERTY, csv_load, csv_export},
    {"csv_vertices", "CSV", {NULL}, MODEL_PROPERTY, csv_load, csv_export_vertices},
    {"csv_edges", "CSV", {NULL}, MODEL_PROPERTY, csv_load, csv_export_edges},
    {"graphson",
     "GraphSON",
     {"json", "graphson", "jsonl"},
     MODEL_PROPERTY,
     graphson_load,
     graphson_export},
    {"graphml", "GraphML", {"graphml", "xml"}, MODEL_PROPERTY, graphml_load, graphml_export},
    {"dot", "dot", {"dot", "gv"}, MODEL_PROPERTY, NULL, dot_export},

    {"turtle", "Turtle", {"ttl"}, MODEL_RDF, turtle_load, .layout = RDF_LAYOUT_TURTLE},
    {"trig", "TriG", {"trig"}, MODEL_RDF, trig_load, .layout = RDF_LAYOUT_TURTLE, true},
    {"ntriples", "N-Triples", {"nt"}, MODEL_RDF, ntriples_load, .layout = RDF_LAYOUT_LINES},
    {"nquads", "N-Quads", {"nq"}, MODEL_RDF, nquads_load, .layout = RDF_LAYOUT_LINES, true},
    {"rdfxml", "RDF/XML", {"rdf", "owl"}, MODEL_RDF, rdfxml_load, .layout = RDF_LAYOUT_XML},
    {"jsonld", "JSON-LD", {"jsonld"}, MODEL_RDF, jsonld_load, .layout = RDF_LAYOUT_JSONLD, true},
};

static char *
format_names(void)
{
    StringInfoData names;

    initStringInfo(&names);
    for (size_t i = 0; i < lengthof(formats); i++)
        appendStringInfo(&names, "%s%s", i > 0 ? ", " : "", formats[i].name);
    return names.data;
}

const Format *
format_named(const char *name)
{
    for (size_t i = 0; i < lengthof(formats); i++)
        if (pg_strcasecmp(formats[i].name, name) == 0)
            return &formats[i];
    ereport(ERROR,
            (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown graph format \"%s\"", name),
             errhint("The formats are %s.", format_names())));
}

const Format *
format_of_path(const char *path)
{
    char *name = pstrdup(path);
    char *dot = strrchr(name, '.');

    if (dot != NULL && pg_strcasecmp(dot, ".gz") == 0)
    {
        *dot = '\0';
        dot = strrchr(name, '.');
    }
    for (size_t i = 0; dot != NULL && i < lengthof(formats); i++)
        for (const char *const *ending = formats[i].endings; *ending != NULL; ending++)
            if (pg_strcasecmp(*ending, dot + 1) == 0)
                return &formats[i];
    ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("cannot tell the format of \"%s\" from its ending", path),
                    errhint("Name the format: one of %s.", format_names())));
}

static const char *
model_phrase(GraphModel model)
{
    return model == MODEL_RDF ? "an RDF graph" : "a property graph";
}

static void
require_model(const Format *format, const Graph *graph)
{
    if (graph_model(graph) != format->model)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "%s holds %s, and \"%s\" is %s", format->title,
             model_phrase(format->model), graph_name(graph), model_phrase(graph_model(graph)));
}

int64
format_load(const Format *format, const LoadRequest *request)
{
    if (format->load == NULL)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "%s cannot be loaded", format->title);
    require_model(format, request->graph);
    if (format->model != MODEL_RDF && (request->base_iri != NULL || request->named_graph != NULL))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "base_iri and named_graph do not apply to %s",
             format->title);
    load_options_check(&request->options,
                       OPTION_ON_CONFLICT | OPTION_ENCODING |
                           (format->model == MODEL_RDF ? 0 : OPTION_LABEL) |
                           (format->load == jsonld_load ? OPTION_CONTEXTS : 0),
                       format->title);
    if (request->options.given & OPTION_ENCODING)
        input_set_encoding(request->input, request->options.encoding);
    request->input->format = format->title;

    int64 added = format->load(request);
    input_close(request->input);
    return added;
}

void
format_export_part(const Format *format, Graph *graph, const char *named_graph, Sink *sink)
{
    if (format->model == MODEL_RDF)
    {
        rdf_export(
            graph, sink,
            (RdfExport){format->title, format->layout, format->holds_named_graphs, named_graph});
        return;
    }
    require_model(format, graph);
    if (named_graph != NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "named_graph does not apply to %s", format->title);
    format->export(graph, sink);
}

void
format_export(const Format *format, Graph *graph, Sink *sink)
{
    format_export_part(format, graph, NULL, sink);
}
