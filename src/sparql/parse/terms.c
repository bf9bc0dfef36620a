/* terms.c: parses IRIs and literals, and the prologue that gives IRIs their meaning. */
#include "graticule.h"

#include "sparql/parse/parser.h"
#include "value/rdf/iri.h"

const RdfTerm *
parser_term(RdfTerm term)
{
    RdfTerm *copy = palloc(sizeof(RdfTerm));

    *copy = term;
    return copy;
}

static RdfText
parse_iri_reference(Parser *parser)
{
    if (!parser_at(parser, RDF_TOKEN_IRI))
        parser_expected(parser, "an IRI between < and >");

    RdfText iri = iri_resolve(parser->base, parser->token.text);

    if (!iri_is_absolute(iri))
        parser_fail(parser, "relative IRI %s needs BASE or the argument base_iri",
                    rdf_token_describe(&parser->token));
    parser_advance(parser);
    return iri;
}

static void
parse_prefix(Parser *parser)
{
    RdfText name = parser->token.prefix;

    if (!parser_at(parser, RDF_TOKEN_PREFIXED_NAME) || parser->token.text.length > 0)
        parser_expected(parser, "a prefix that ends in \":\"");
    parser_advance(parser);
    parser_declare_prefix(parser, name, parse_iri_reference(parser));
}

void
parse_prologue(Parser *parser)
{
    for (;;)
    {
        if (parser_accept_keyword(parser, "PREFIX"))
            parse_prefix(parser);
        else if (parser_accept_keyword(parser, "BASE"))
            parser->base = rdf_text_copy(parse_iri_reference(parser));
        else if (!parser_accept_keyword(parser, "VERSION"))
            return;
        else if (parser->token.is_long || !parser_accept(parser, RDF_TOKEN_STRING))
            parser_expected(parser, "a version in single or double quotes");
    }
}

const RdfTerm *
parse_iri(Parser *parser)
{
    if (!parser_at_iri(parser))
        parser_expected(parser, "an IRI");
    if (parser_at(parser, RDF_TOKEN_IRI))
        return parser_term(rdf_iri(parse_iri_reference(parser)));

    RdfText start = parser_prefix_iri(parser, parser->token.prefix, parser->token.text);
    RdfText local = parser->token.text;

    rdf_check_text_length((int64) start.length + local.length);

    char *whole = palloc(start.length + local.length);

    memcpy(whole, start.data, start.length);
    if (local.length > 0)
        memcpy(whole + start.length, local.data, local.length);
    parser_advance(parser);
    return parser_term(rdf_iri((RdfText){whole, start.length + local.length}));
}

bool
parser_at_predicate(const Parser *parser)
{
    return parser_at_iri(parser) ||
           (parser_at(parser, RDF_TOKEN_WORD) && rdf_text_equal(parser->token.text, RDF_TEXT("a")));
}

const RdfTerm *
parse_predicate(Parser *parser)
{
    if (!parser_at_predicate(parser))
        parser_expected(parser, "a predicate");
    if (parser_accept(parser, RDF_TOKEN_WORD))
        return parser_term(rdf_iri(RDF_TEXT(RDF_NAMESPACE "type")));
    return parse_iri(parser);
}

/* The datatype of a literal that the next token spells without quotes, if it does. */
static RdfDatatype
bare_datatype(const Parser *parser)
{
    if (parser_at(parser, RDF_TOKEN_INTEGER))
        return XSD_INTEGER;
    if (parser_at(parser, RDF_TOKEN_DECIMAL))
        return XSD_DECIMAL;
    if (parser_at(parser, RDF_TOKEN_DOUBLE))
        return XSD_DOUBLE;
    if (parser_at_keyword(parser, "true") || parser_at_keyword(parser, "false"))
        return XSD_BOOLEAN;
    return RDF_OTHER_DATATYPE;
}

bool
parser_at_literal(const Parser *parser)
{
    return parser_at(parser, RDF_TOKEN_STRING) || bare_datatype(parser) != RDF_OTHER_DATATYPE;
}

const RdfTerm *
parse_literal(Parser *parser)
{
    RdfDatatype bare = bare_datatype(parser);
    RdfText text = parser->token.text;

    if (bare == XSD_BOOLEAN)
        text = rdf_text(parser_at_keyword(parser, "true") ? "true" : "false");
    parser_advance(parser);
    if (bare != RDF_OTHER_DATATYPE)
        return parser_term(rdf_literal(text, bare));

    RdfToken suffix = parser->token;

    if (parser_accept(parser, RDF_TOKEN_LANGUAGE))
        return parser_term(rdf_language_literal(text, suffix.text, suffix.direction));
    if (!parser_accept(parser, RDF_TOKEN_DATATYPE))
        return parser_term(rdf_literal(text, XSD_STRING));

    RdfText datatype = parse_iri(parser)->text;

    if (rdf_datatype_has_language(rdf_datatype_from_iri(datatype)))
        parser_fail(parser, "a literal of that datatype needs a language tag");
    return parser_term(rdf_typed_literal(text, datatype));
}

PatternTerm
parse_variable_or_iri(Parser *parser)
{
    if (parser_at(parser, RDF_TOKEN_VARIABLE))
        return pattern_variable(parse_variable(parser));
    if (!parser_at_iri(parser))
        parser_expected(parser, "a variable or an IRI");
    return pattern_constant(parse_iri(parser));
}
