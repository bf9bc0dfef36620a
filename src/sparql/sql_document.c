/* sql_document.c: the SQL functions that give a result in a standard format, whole or in pieces. */
#include "graticule.h"

#include "utils/builtins.h"

#include "engine/sql/rows.h"
#include "formats/rdf/results.h"
#include "formats/rdf/writer.h"
#include "sparql/answer.h"

#define BASE_IRI_ARGUMENT (SQL_ROWS_PARAMS + 1)
#define DATASET_ARGUMENTS (BASE_IRI_ARGUMENT + 1)
#define FORMATS_ARGUMENT (DATASET_ARGUMENTS + 2)

#define PIECE_BYTES 32768

typedef struct Document
{
    SparqlCall *call;
    const char *format;
    Sink *sink;
    Answer *answer;        /* NULL before it is begun */
    ResultWriter *results; /* at most one of these two is set */
    RdfWriter *triples;
    bool is_finished;

    Datum piece;
    bool piece_is_null;
} Document;

static bool
gives_graph(const SparqlCall *call)
{
    return call->request->query->form == QUERY_CONSTRUCT ||
           call->request->query->form == QUERY_DESCRIBE;
}

/* -1 if it is no format for a graph. */
static int
layout_of(const char *format)
{
    static const char *const names[] = {[RDF_LAYOUT_LINES] = "ntriples",
                                        [RDF_LAYOUT_TURTLE] = "turtle",
                                        [RDF_LAYOUT_XML] = "rdfxml",
                                        [RDF_LAYOUT_JSONLD] = "jsonld"};

    for (int i = 0; i < lengthof(names); i++)
        if (pg_strcasecmp(format, names[i]) == 0)
            return i;
    return -1;
}

static bool
format_fits(const SparqlCall *call, const char *format)
{
    return gives_graph(call) ? layout_of(format) >= 0 : result_format_find(format) != NULL;
}

static int
errhint_formats(const SparqlCall *call)
{
    return errhint("The formats are %s.", gives_graph(call) ? "turtle, ntriples, rdfxml and jsonld"
                                                            : "json, xml, csv and tsv");
}

static const char *
form_names(const SparqlCall *call)
{
    return gives_graph(call) ? "CONSTRUCT or DESCRIBE" : "SELECT or ASK";
}

static ResultWriter *
begin_results(const Document *document)
{
    List *columns = answer_columns(document->call->request->query);
    const char **names = palloc(list_length(columns) * sizeof(char *));

    for (int i = 0; i < list_length(columns); i++)
        names[i] = list_nth(columns, i);
    return results_begin(result_format_find(document->format), document->call->graph,
                         &document->sink->text, names, list_length(columns));
}

static void
begin_document(Document *document)
{
    SparqlCall *call = document->call;

    document->answer = answer_prepare(call);
    if (gives_graph(call))
        document->triples = rdf_writer_begin(layout_of(document->format), call->graph,
                                             document->sink, call->request->prefixes);
    else if (call->request->query->form == QUERY_SELECT)
        document->results = begin_results(document);
}

/* Writes the next solution or triple, or else the end. */
static void
continue_document(Document *document)
{
    const TermId *ids = answer_next(document->answer);

    document->is_finished = ids == NULL;
    if (document->results != NULL && ids != NULL)
        results_add(document->results, ids);
    else if (document->results != NULL)
        results_end(document->results);
    else if (document->triples != NULL && ids != NULL)
        rdf_writer_add(document->triples,
                       &(Fact){.subject = ids[0], .predicate = ids[1], .object = ids[2]});
    else if (document->triples != NULL)
        rdf_writer_end(document->triples);
    else if (ids != NULL)
        results_write_boolean(result_format_find(document->format), &document->sink->text,
                              ids[0] == term_from_boolean(true));
}

/* The text is written where it is returned from, after room for its length. */
static Datum
write_text(Document *document, int enough)
{
    StringInfo out = &document->sink->text;

    resetStringInfo(out);
    appendStringInfoSpaces(out, VARHDRSZ);
    if (document->answer == NULL)
        begin_document(document);
    else if (document->results != NULL)
        results_forget_text(document->results);
    while (!document->is_finished && out->len < enough)
        continue_document(document);
    SET_VARSIZE(out->data, out->len);
    return PointerGetDatum(out->data);
}

SQL_FUNCTION(sparql_document)
{
    SparqlCall *call = PG_ARGISNULL(2) ? NULL : sparql_call_begin(fcinfo, 3, REQUEST_QUERY);

    if (call == NULL)
        PG_RETURN_NULL();

    Document document = {call, text_to_cstring(PG_GETARG_TEXT_PP(2))};

    if (!format_fits(call, document.format))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("\"%s\" is not a format for the result of %s", document.format,
                               form_names(call)),
                        errhint_formats(call)));
    MemoryContextSwitchTo(call->sql->outer);
    document.sink = sink_open_document();
    MemoryContextSwitchTo(call->context);

    Datum whole = write_text(&document, PG_INT32_MAX);

    sparql_call_end(call);
    return whole;
}

static void *
begin_pieces(SqlCall *sql, FunctionCallInfo fcinfo, TupleDesc columns)
{
    SparqlCall *call = sparql_call_create(sql, fcinfo, BASE_IRI_ARGUMENT, REQUEST_QUERY);
    List *formats = sparql_argument_strings(fcinfo, FORMATS_ARGUMENT);
    Document *document = palloc(sizeof(Document));

    sparql_call_choose_dataset(call, fcinfo, DATASET_ARGUMENTS);
    *document = (Document){call, .sink = sink_open_document()};
    for (int i = 0; i < list_length(formats) && document->format == NULL; i++)
        if (format_fits(call, list_nth(formats, i)))
            document->format = list_nth(formats, i);
    if (document->format == NULL)
        ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
                        errmsg("none of the formats suits the result of %s", form_names(call)),
                        errhint_formats(call)));
    return document;
}

static bool
next_piece(void *state, SqlRow *row)
{
    Document *document = state;

    if (document->is_finished)
        return false;
    document->piece = document->piece == 0 ? CStringGetTextDatum(document->format)
                                           : write_text(document, PIECE_BYTES);
    *row = (SqlRow){&document->piece, &document->piece_is_null};
    return true;
}

SQL_FUNCTION(sparql_stream)
{
    static const RowMethods methods = {begin_pieces, .next = next_piece};

    return sql_rows_return(fcinfo, &methods);
}
