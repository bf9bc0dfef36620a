/* operand.c: moves an operand between its id, its spelling and its value. */
#include "graticule.h"

#include "sparql/functions/operand.h"
#include "store/dictionary/dictionary.h"

static bool
parse_boolean(RdfText spelling, bool *value)
{
    *value = rdf_text_equal(spelling, RDF_TEXT("true")) || rdf_text_equal(spelling, RDF_TEXT("1"));
    return *value || rdf_text_equal(spelling, RDF_TEXT("false")) ||
           rdf_text_equal(spelling, RDF_TEXT("0"));
}

static OperandType
parse_literal(Operand *operand)
{
    RdfText spelling = operand->term.text;
    RdfDatatype datatype = operand->term.datatype;

    if (datatype == XSD_STRING)
        return OPERAND_STRING;
    if (rdf_datatype_has_language(datatype))
        return OPERAND_LANGUAGE_STRING;
    if (datatype == XSD_BOOLEAN && parse_boolean(spelling, &operand->boolean))
        return OPERAND_BOOLEAN;
    if (xsd_is_numeric(datatype) && xsd_number_parse(spelling, datatype, &operand->number))
        return OPERAND_NUMBER;
    if (xsd_is_moment(datatype) && xsd_moment_parse(spelling, datatype, &operand->moment))
        return OPERAND_MOMENT;
    if (xsd_is_duration(datatype) && xsd_duration_parse(spelling, datatype, &operand->duration))
        return OPERAND_DURATION;
    return OPERAND_OPAQUE;
}

bool
operand_set_term(Operand *operand, RdfTerm term)
{
    operand->id = TERM_NONE;
    operand->term = term;
    if (term.text.data == NULL)
        operand->term.text = RDF_TEXT("");
    if (term.kind == RDF_LITERAL)
        operand->type = parse_literal(operand);
    else
        operand->type = term.kind == RDF_IRI ? OPERAND_IRI : OPERAND_BLANK;
    return true;
}

void
operand_read(Graph *graph, Operand *operand)
{
    TermId id = operand->id;

    if (operand->type != OPERAND_UNREAD || rdf_id_kind(id) == RDF_TRIPLE)
        return;
    if (term_is_inline_number(id))
    {
        operand_set_value(operand, OPERAND_NUMBER, xsd_inline_datatype(id));
        operand->number = xsd_number_of_id(id);
    }
    else if (term_is_inline_literal(id))
        operand_set_boolean(operand, term_payload(id) != 0);
    else if (term_tag(id) == TAG_STRING)
    {
        TermBytes bytes = dictionary_copy(graph, id);

        operand_set_string(operand, (RdfText){bytes.data, bytes.length});
    }
    else
        operand_set_term(operand, rdf_term_read(graph, id));
    operand->id = id;
}

static RdfText
spell(const Operand *operand)
{
    if (term_is_inline_literal(operand->id))
        return xsd_inline_literal(operand->id, palloc(XSD_INLINE_LENGTH)).text;
    switch (operand->type)
    {
        case OPERAND_BOOLEAN:
            return operand->boolean ? RDF_TEXT("true") : RDF_TEXT("false");
        case OPERAND_NUMBER:
            return xsd_number_print(&operand->number);
        case OPERAND_MOMENT:
            return xsd_moment_print(operand->moment, operand->term.datatype);
        default:
            return xsd_duration_print(operand->duration, operand->term.datatype);
    }
}

RdfText
operand_text(Operand *operand)
{
    if (operand->term.text.data == NULL)
        operand->term.text = spell(operand);
    return operand->term.text;
}

TermId
operand_id(Graph *graph, Operand *operand)
{
    if (operand->id == TERM_NONE && operand->term.text.data == NULL)
    {
        if (operand->type == OPERAND_BOOLEAN)
            operand->id = term_from_boolean(operand->boolean);
        else if (operand->type == OPERAND_NUMBER)
            operand->id = xsd_inline_number(&operand->number);
    }
    if (operand->id == TERM_NONE)
    {
        operand_text(operand);
        operand->id = rdf_term_id(graph, &operand->term, MISSING_IS_LOCAL);
    }
    return operand->id;
}
