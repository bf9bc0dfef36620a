/* sql_document.c: the SQL function sparql_document, which gives a result in a standard format. */
#include "graticule.h"

#include "utils/builtins.h"

#include "formats/rdf/results.h"
#include "formats/rdf/writer.h"
#include "sparql/answer.h"

static _Noreturn void
refuse_format(const char *format, const char *result, const char *formats)
{
    ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("\"%s\" is not a format for the result of %s", format, result),
                    errhint("The formats are %s.", formats)));
}

static void
write_solution(void *writer, const TermId *ids)
{
    results_add(writer, ids);
}

static void
note_boolean(void *answer, const TermId *ids)
{
    *(bool *) answer = ids[0] == term_from_boolean(true);
}

static void
write_results(SparqlCall *call, const char *format_name, StringInfo out)
{
    const ResultFormat *format = result_format_find(format_name);

    if (format == NULL)
        refuse_format(format_name, "SELECT or ASK", "json, xml, csv and tsv");
    if (call->request->query->form == QUERY_ASK)
    {
        bool answer = false;

        answer_run(answer_prepare(call), note_boolean, &answer);
        results_write_boolean(format, out, answer);
        return;
    }

    List *columns = answer_columns(call->request->query);
    const char **names = palloc(list_length(columns) * sizeof(char *));

    for (int i = 0; i < list_length(columns); i++)
        names[i] = list_nth(columns, i);

    ResultWriter *writer = results_begin(format, call->graph, out, names, list_length(columns));

    answer_run(answer_prepare(call), write_solution, writer);
    results_end(writer);
}

static void
write_triple(void *writer, const TermId *ids)
{
    rdf_writer_add(writer, &(Fact){.subject = ids[0], .predicate = ids[1], .object = ids[2]});
}

static void
write_graph(SparqlCall *call, const char *format_name, Sink *sink)
{
    bool turtle = pg_strcasecmp(format_name, "turtle") == 0;

    if (!turtle && pg_strcasecmp(format_name, "ntriples") != 0)
        refuse_format(format_name, "CONSTRUCT or DESCRIBE", "turtle and ntriples");

    RdfWriter *writer = rdf_writer_begin(turtle ? RDF_LAYOUT_TURTLE : RDF_LAYOUT_LINES, call->graph,
                                         sink, call->request->prefixes);

    answer_run(answer_prepare(call), write_triple, writer);
    rdf_writer_end(writer);
}

SQL_FUNCTION(sparql_document)
{
    SparqlCall *call = PG_ARGISNULL(2) ? NULL : sparql_call_begin(fcinfo, 3, REQUEST_QUERY);

    if (call == NULL)
        PG_RETURN_NULL();

    const char *format = text_to_cstring(PG_GETARG_TEXT_PP(2));
    QueryForm form = call->request->query->form;

    /* The document is written where it is returned from, after room for its length. */
    MemoryContextSwitchTo(call->sql->outer);

    Sink *sink = sink_open_document();
    StringInfo out = &sink->text;

    MemoryContextSwitchTo(call->context);
    appendStringInfoSpaces(out, VARHDRSZ);
    if (form == QUERY_SELECT || form == QUERY_ASK)
        write_results(call, format, out);
    else
        write_graph(call, format, sink);
    sparql_call_end(call);
    SET_VARSIZE(out->data, out->len);
    PG_RETURN_TEXT_P(out->data);
}
