/* results.c: the four W3C formats of query results, as fixed pieces of text around their terms. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "formats/csv_field.h"
#include "formats/rdf/results.h"
#include "formats/rdf/term_text.h"
#include "geometry/io/xml_support.h"
#include "value/xsd/number.h"

#define XML_START                                                                                  \
    "<?xml version=\"1.0\"?>\n<sparql xmlns=\"http://www.w3.org/2005/sparql-results#\">\n"

/* What stands around something, and between its parts. */
typedef struct Wrapping
{
    const char *before;
    const char *after;
    const char *between;
} Wrapping;

struct ResultFormat
{
    const char *name;
    void (*append_term)(StringInfo out, const RdfTerm *term);
    Wrapping head;
    Wrapping variable; /* its name, in the head */
    Wrapping solutions;
    Wrapping solution;
    Wrapping binding; /* its variable's name, then between, then the term; unused in a table */
    Wrapping boolean;
};

/* Where a column's last term stands in the document, since rows often repeat one. */
typedef struct Column
{
    RdfText opening;
    TermId last;
    int start;
    int length;
} Column;

struct ResultWriter
{
    const ResultFormat *format;
    Graph *graph;
    StringInfo out;
    MemoryContext scratch;
    RdfText next_solution;  /* what opens the next solution */
    RdfText later_solution; /* what opens any but the first */
    RdfText end_solution;
    RdfText separator;
    RdfText end_binding;
    int column_count;
    Column columns[FLEXIBLE_ARRAY_MEMBER];
};

static const char *const part_names[] = {"subject", "predicate", "object"};

static inline void
append_json_string(StringInfo out, RdfText text)
{
    text_append_json(out, text.data, text.length);
}

static void
append_json_qualifiers(StringInfo out, const RdfTerm *literal)
{
    if (rdf_datatype_has_language(literal->datatype))
    {
        rdf_append(out, RDF_TEXT(",\"xml:lang\":"));
        append_json_string(out, literal->language);
    }
    else if (literal->datatype != XSD_STRING)
    {
        rdf_append(out, RDF_TEXT(",\"datatype\":"));
        append_json_string(out, rdf_datatype_iri(literal));
    }
    if (literal->direction != RDF_NO_DIRECTION)
    {
        rdf_append(out, RDF_TEXT(",\"its:dir\":"));
        append_json_string(out, rdf_direction_name(literal->direction));
    }
}

static void
append_json_term(StringInfo out, const RdfTerm *term)
{
    switch (term->kind)
    {
        case RDF_IRI:
            rdf_append(out, RDF_TEXT("{\"type\":\"uri\",\"value\":"));
            append_json_string(out, term->text);
            break;
        case RDF_BLANK:
            rdf_append(out, RDF_TEXT("{\"type\":\"bnode\",\"value\":"));
            append_json_string(out, term->text);
            break;
        case RDF_LITERAL:
            rdf_append(out, RDF_TEXT("{\"type\":\"literal\",\"value\":"));
            append_json_string(out, term->text);
            append_json_qualifiers(out, term);
            break;
        case RDF_TRIPLE:
            rdf_append(out, RDF_TEXT("{\"type\":\"triple\",\"value\":"));
            for (int i = 0; i < 3; i++)
            {
                appendStringInfo(out, "%c\"%s\":", i == 0 ? '{' : ',', part_names[i]);
                append_json_term(out, &term->parts[i]);
            }
            rdf_append(out, RDF_TEXT("}"));
    }
    rdf_append(out, RDF_TEXT("}"));
}

static void
append_xml_text(StringInfo out, const char *before, RdfText text, const char *after)
{
    rdf_append(out, rdf_text(before));
    xml_append_escaped(out, text.data, text.length);
    rdf_append(out, rdf_text(after));
}

static void
append_xml_literal(StringInfo out, const RdfTerm *literal)
{
    rdf_append(out, RDF_TEXT("<literal"));
    if (rdf_datatype_has_language(literal->datatype))
        append_xml_text(out, " xml:lang=\"", literal->language, "\"");
    else if (literal->datatype != XSD_STRING)
        append_xml_text(out, " datatype=\"", rdf_datatype_iri(literal), "\"");
    if (literal->direction != RDF_NO_DIRECTION)
        append_xml_text(out, " xmlns:its=\"" ITS_NAMESPACE "\" its:version=\"2.0\" its:dir=\"",
                        rdf_direction_name(literal->direction), "\"");
    append_xml_text(out, ">", literal->text, "</literal>");
}

static void
append_xml_term(StringInfo out, const RdfTerm *term)
{
    switch (term->kind)
    {
        case RDF_IRI:
            append_xml_text(out, "<uri>", term->text, "</uri>");
            break;
        case RDF_BLANK:
            append_xml_text(out, "<bnode>", term->text, "</bnode>");
            break;
        case RDF_LITERAL:
            append_xml_literal(out, term);
            break;
        case RDF_TRIPLE:
            rdf_append(out, RDF_TEXT("<triple>"));
            for (int i = 0; i < 3; i++)
            {
                appendStringInfo(out, "<%s>", part_names[i]);
                append_xml_term(out, &term->parts[i]);
                appendStringInfo(out, "</%s>", part_names[i]);
            }
            rdf_append(out, RDF_TEXT("</triple>"));
    }
}

/* The text of a triple term's field, in which strings have quotes of their own. */
static void
append_csv_part(StringInfo out, const RdfTerm *term)
{
    if (term->kind == RDF_TRIPLE)
    {
        rdf_append(out, RDF_TEXT("<<( "));
        for (int i = 0; i < 3; i++)
        {
            append_csv_part(out, &term->parts[i]);
            rdf_append(out, RDF_TEXT(" "));
        }
        rdf_append(out, RDF_TEXT(")>>"));
    }
    else if (term->kind == RDF_LITERAL)
        csv_append_field(out, term->text.data, term->text.length, !xsd_is_numeric(term->datatype));
    else
    {
        rdf_append(out, term->kind == RDF_BLANK ? RDF_TEXT("_:") : RDF_TEXT(""));
        rdf_append(out, term->text);
    }
}

/* A literal's datatype alone proves nothing, since its text need not be valid. */
static bool
is_number(const RdfTerm *term)
{
    XsdNumber number;

    return term->kind == RDF_LITERAL && xsd_is_numeric(term->datatype) &&
           xsd_number_parse(term->text, term->datatype, &number);
}

static void
append_csv_term(StringInfo out, const RdfTerm *term)
{
    RdfText text = term->text;

    if (term->kind == RDF_BLANK || term->kind == RDF_TRIPLE)
    {
        StringInfoData field;

        initStringInfo(&field);
        append_csv_part(&field, term);
        text = (RdfText){field.data, field.len};
    }
    (is_number(term) ? csv_append_field : csv_append_text)(out, text.data, text.length, false);
}

/* A signed number, date or duration, which with its datatype after it is no formula. */
static bool
is_signed_value(const RdfTerm *term, const StringInfoData *written)
{
    for (int i = 0; i < term->text.length; i++)
        if (!isalnum((uint8) term->text.data[i]) && strchr("+-.:", term->text.data[i]) == NULL)
            return false;
    return written->data[written->len - 1] == '>';
}

/*
 * A spreadsheet takes off a string's quotes and computes what is left. So a formula's first
 * character is written as an escape, which is the same string to a reader of Turtle.
 */
static void
append_tsv_term(StringInfo out, const RdfTerm *term)
{
    int start = out->len + 1;

    turtle_append_term(out, term, NULL);
    if (out->data[start - 1] != '"' || !starts_formula(out->data + start, out->len - start) ||
        is_signed_value(term, out))
        return;

    Size length = out->len - start;
    char *written = memcpy(palloc(length), out->data + start, length);
    Size taken = 0;

    out->len = start;
    appendStringInfo(out, "\\u%04X", utf8_next(written, length, &taken));
    text_append(out, written + taken, length - taken);
    pfree(written);
}

/* A variable's name holds nothing that any of the formats would have to escape. */
static const ResultFormat formats[] = {
    {
        .name = "json",
        .append_term = append_json_term,
        .head = {"{\"head\":{\"vars\":[", "]},", ","},
        .variable = {"\"", "\""},
        .solutions = {"\"results\":{\"bindings\":[", "]}}\n", ","},
        .solution = {"\n{", "}", ","},
        .binding = {"\"", "", "\":"},
        .boolean = {"{\"head\":{},\"boolean\":", "}\n"},
    },
    {
        .name = "xml",
        .append_term = append_xml_term,
        .head = {XML_START "<head>", "</head>\n", ""},
        .variable = {"<variable name=\"", "\"/>"},
        .solutions = {"<results>\n", "</results>\n</sparql>\n", ""},
        .solution = {"<result>", "</result>\n", ""},
        .binding = {"<binding name=\"", "</binding>", "\">"},
        .boolean = {XML_START "<head/>\n<boolean>", "</boolean>\n</sparql>\n"},
    },
    {
        .name = "csv",
        .append_term = append_csv_term,
        .head = {"", "\r\n", ","},
        .variable = {"", ""},
        .solutions = {"", "", ""},
        .solution = {"", "\r\n", ","},
        .boolean = {"", "\r\n"},
    },
    {
        .name = "tsv",
        .append_term = append_tsv_term,
        .head = {"", "\n", "\t"},
        .variable = {"?", ""},
        .solutions = {"", "", ""},
        .solution = {"", "\n", "\t"},
        .boolean = {"", "\n"},
    },
};

const ResultFormat *
result_format_find(const char *name)
{
    for (size_t i = 0; i < lengthof(formats); i++)
        if (pg_strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

/* A table has a field for each variable, bound or not, where the others name what is bound. */
static bool
is_table(const ResultFormat *format)
{
    return format->binding.before == NULL;
}

ResultWriter *
results_begin(const ResultFormat *format, Graph *graph, StringInfo out,
              const char *const *variables, int variable_count)
{
    ResultWriter *writer = palloc0(sizeof(ResultWriter) + variable_count * sizeof(Column));

    *writer = (ResultWriter){
        .format = format,
        .graph = graph,
        .out = out,
        .scratch = AllocSetContextCreate(CurrentMemoryContext, "RDF term", ALLOCSET_SMALL_SIZES),
        .next_solution = rdf_text(format->solution.before),
        .later_solution =
            rdf_text(psprintf("%s%s", format->solutions.between, format->solution.before)),
        .end_solution = rdf_text(format->solution.after),
        .separator = rdf_text(format->solution.between),
        .end_binding = rdf_text(is_table(format) ? "" : format->binding.after),
        .column_count = variable_count,
    };
    appendStringInfoString(out, format->head.before);
    for (int i = 0; i < variable_count; i++)
    {
        appendStringInfo(out, "%s%s%s%s", i > 0 ? format->head.between : "",
                         format->variable.before, variables[i], format->variable.after);
        if (!is_table(format))
            writer->columns[i].opening = rdf_text(
                psprintf("%s%s%s", format->binding.before, variables[i], format->binding.between));
    }
    appendStringInfo(out, "%s%s", format->head.after, format->solutions.before);
    return writer;
}

static void
append_binding(ResultWriter *writer, Column *column, TermId id)
{
    StringInfo out = writer->out;

    /* The buffer must not move while it is copied from. */
    if (id == column->last && column->length < out->maxlen - out->len)
    {
        rdf_append(out, (RdfText){out->data + column->start, column->length});
        return;
    }

    char spelling[XSD_INLINE_LENGTH];
    RdfTerm term;
    column->last = id;
    column->start = out->len;
    rdf_append(out, column->opening);
    rdf_term_peek(writer->graph, id, spelling, &term);
    writer->format->append_term(out, &term);
    rdf_append(out, writer->end_binding);
    column->length = out->len - column->start;
}

void
results_add(ResultWriter *writer, const TermId *solution)
{
    MemoryContext caller = MemoryContextSwitchTo(writer->scratch);
    bool is_first = true;

    query_tick();
    rdf_append(writer->out, writer->next_solution);
    writer->next_solution = writer->later_solution;
    for (int i = 0; i < writer->column_count; i++)
    {
        if (solution[i] == TERM_NONE && !is_table(writer->format))
            continue;
        if (!is_first)
            rdf_append(writer->out, writer->separator);
        is_first = false;
        if (solution[i] != TERM_NONE)
            append_binding(writer, &writer->columns[i], solution[i]);
    }
    rdf_append(writer->out, writer->end_solution);
    MemoryContextReset(MemoryContextSwitchTo(caller));
}

void
results_forget_text(ResultWriter *writer)
{
    for (int i = 0; i < writer->column_count; i++)
        writer->columns[i].last = TERM_NONE;
}

void
results_end(ResultWriter *writer)
{
    appendStringInfoString(writer->out, writer->format->solutions.after);
    MemoryContextDelete(writer->scratch);
}

void
results_write_boolean(const ResultFormat *format, StringInfo out, bool answer)
{
    appendStringInfo(out, "%s%s%s", format->boolean.before, answer ? "true" : "false",
                     format->boolean.after);
}
