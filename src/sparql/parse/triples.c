/* triples.c: parses statements, and spells out their lists, reifiers and annotations. */
#include "graticule.h"

#include "sparql/parse/parser.h"

#define RDF_NAME(name) pattern_constant(parser_term(rdf_iri(RDF_TEXT(RDF_NAMESPACE name))))

static PatternTerm parse_term(Parser *parser);
static PatternTerm parse_node(Parser *parser, bool *has_statements);
static void parse_properties(Parser *parser, PatternTerm subject);

/* A pattern or a template may hold a triple that RDF forbids, but in data it is a mistake. */
static void
check_subject(Parser *parser, PatternTerm subject)
{
    if (!(parser->syntax & ALLOW_VARIABLES) && subject.kind != PATTERN_BLANK &&
        (subject.kind != PATTERN_CONSTANT || subject.constant->kind != RDF_IRI))
        parser_fail(parser, "a subject in data must be an IRI or a blank node");
}

static QuadPattern *
add_statement(Parser *parser, PatternTerm subject, PatternTerm predicate, PatternTerm object)
{
    QuadPattern *quad = palloc(sizeof(QuadPattern));

    check_subject(parser, subject);
    *quad = (QuadPattern){.terms = {subject, predicate, object, parser->graph}};
    parser->quads = lappend(parser->quads, quad);
    return quad;
}

static bool
is_constant(PatternTerm term, RdfKind kind)
{
    return term.kind == PATTERN_CONSTANT && term.constant->kind == kind;
}

/* A constant where it can be. With a literal as subject it stays a pattern that matches nothing. */
static PatternTerm
make_triple_term(Parser *parser, const PatternTerm parts[3])
{
    check_subject(parser, parts[0]);
    if (is_constant(parts[0], RDF_IRI) && is_constant(parts[1], RDF_IRI) &&
        parts[2].kind == PATTERN_CONSTANT)
    {
        RdfTerm *constants = palloc(3 * sizeof(RdfTerm));

        for (int i = 0; i < 3; i++)
            constants[i] = *parts[i].constant;
        return pattern_constant(parser_term(rdf_triple(constants)));
    }

    Size size = 3 * sizeof(PatternTerm);

    return (PatternTerm){.kind = PATTERN_TRIPLE, .parts = memcpy(palloc(size), parts, size)};
}

static PatternTerm
parse_allowed_variable(Parser *parser)
{
    if (!(parser->syntax & ALLOW_VARIABLES))
        parser_fail(parser, "a variable is not allowed here");
    return pattern_variable(parse_variable(parser));
}

static PatternTerm
parse_verb(Parser *parser)
{
    if (parser_at(parser, RDF_TOKEN_VARIABLE))
        return parse_allowed_variable(parser);
    return pattern_constant(parse_predicate(parser));
}

static PatternTerm
parse_triple_term_parts(Parser *parser, bool resource_first)
{
    PatternTerm parts[3];

    parser_descend(parser);
    parser_expect(parser, RDF_TOKEN_OPEN_TRIPLE);
    if (resource_first && (parser_at_literal(parser) || parser_at(parser, RDF_TOKEN_OPEN_TRIPLE)))
        parser_expected(parser, "the subject of a triple term");
    parts[0] = parse_term(parser);
    parts[1] = parse_verb(parser);
    parts[2] = parser_at(parser, RDF_TOKEN_OPEN_TRIPLE)
                   ? parse_triple_term_parts(parser, resource_first)
                   : parse_term(parser);
    parser_expect(parser, RDF_TOKEN_CLOSE_TRIPLE);
    parser_ascend(parser);
    return make_triple_term(parser, parts);
}

PatternTerm
parse_triple_term(Parser *parser, int syntax)
{
    parser->syntax = syntax;
    return parse_triple_term_parts(parser, true);
}

/* A term that brings no statement of its own. */
static PatternTerm
parse_term(Parser *parser)
{
    if (parser_at(parser, RDF_TOKEN_VARIABLE))
        return parse_allowed_variable(parser);
    if (parser_at_iri(parser))
        return pattern_constant(parse_iri(parser));
    if (parser_at_literal(parser))
        return pattern_constant(parse_literal(parser));
    if (parser_at(parser, RDF_TOKEN_BLANK_LABEL))
        return parse_blank_label(parser);
    if (parser_at(parser, RDF_TOKEN_OPEN_TRIPLE))
        return parse_triple_term_parts(parser, false);
    if (!parser_at(parser, RDF_TOKEN_OPEN_BRACKET))
        parser_expected(parser, "a variable or an RDF term");

    PatternTerm blank = parser_new_blank(parser);

    parser_advance(parser);
    parser_expect(parser, RDF_TOKEN_CLOSE_BRACKET);
    return blank;
}

/* Reads "~" and the name after it, either of which may be missing. */
static PatternTerm
parse_reifier(Parser *parser, const PatternTerm triple[3])
{
    bool named =
        parser_accept(parser, RDF_TOKEN_TILDE) &&
        (parser_at_iri(parser) || parser_at(parser, RDF_TOKEN_VARIABLE) ||
         parser_at(parser, RDF_TOKEN_BLANK_LABEL) || parser_at(parser, RDF_TOKEN_OPEN_BRACKET));
    PatternTerm reifier = named ? parse_term(parser) : parser_new_blank(parser);

    add_statement(parser, reifier, RDF_NAME("reifies"), make_triple_term(parser, triple));
    return reifier;
}

static PatternTerm
parse_reified_or_term(Parser *parser)
{
    PatternTerm triple[3];

    if (!parser_accept(parser, RDF_TOKEN_OPEN_REIFIED))
        return parse_term(parser);
    parser_descend(parser);
    triple[0] = parse_reified_or_term(parser);
    triple[1] = parse_verb(parser);
    triple[2] = parse_reified_or_term(parser);

    PatternTerm reifier = parse_reifier(parser, triple);

    parser_expect(parser, RDF_TOKEN_CLOSE_REIFIED);
    parser_ascend(parser);
    return reifier;
}

static PatternTerm
parse_collection(Parser *parser)
{
    PatternTerm head = parser_new_blank(parser);
    PatternTerm cell = head;

    for (bool last = false; !last;)
    {
        bool has_statements;

        add_statement(parser, cell, RDF_NAME("first"), parse_node(parser, &has_statements));
        last = parser_accept(parser, RDF_TOKEN_CLOSE_PARENTHESIS);

        PatternTerm rest = last ? RDF_NAME("nil") : parser_new_blank(parser);

        add_statement(parser, cell, RDF_NAME("rest"), rest);
        cell = rest;
    }
    return head;
}

static PatternTerm
parse_node(Parser *parser, bool *has_statements)
{
    int before = list_length(parser->quads);
    PatternTerm node;

    parser_descend(parser);
    if (parser_accept(parser, RDF_TOKEN_OPEN_PARENTHESIS))
        node = parser_accept(parser, RDF_TOKEN_CLOSE_PARENTHESIS) ? RDF_NAME("nil")
                                                                  : parse_collection(parser);
    else if (parser_at(parser, RDF_TOKEN_OPEN_BRACKET))
    {
        node = parser_new_blank(parser);
        parser_advance(parser);
        if (!parser_at(parser, RDF_TOKEN_CLOSE_BRACKET))
            parse_properties(parser, node);
        parser_expect(parser, RDF_TOKEN_CLOSE_BRACKET);
    }
    else
        node = parse_reified_or_term(parser);
    parser_ascend(parser);
    *has_statements = list_length(parser->quads) > before;
    return node;
}

static void
parse_annotations(Parser *parser, const QuadPattern *statement)
{
    while (parser_at(parser, RDF_TOKEN_TILDE) || parser_at(parser, RDF_TOKEN_OPEN_ANNOTATION))
    {
        if (statement->path != NULL)
            parser_fail(parser, "a property path cannot have a reifier or an annotation");

        PatternTerm reifier = parse_reifier(parser, statement->terms);

        if (parser_accept(parser, RDF_TOKEN_OPEN_ANNOTATION))
        {
            parser_descend(parser);
            parse_properties(parser, reifier);
            parser_expect(parser, RDF_TOKEN_CLOSE_ANNOTATION);
            parser_ascend(parser);
        }
    }
}

static bool
at_verb(const Parser *parser)
{
    if (parser_at(parser, RDF_TOKEN_VARIABLE) || parser_at_predicate(parser))
        return true;
    return (parser->syntax & ALLOW_PATHS) &&
           (parser_at(parser, RDF_TOKEN_CARET) || parser_at(parser, RDF_TOKEN_NOT) ||
            parser_at(parser, RDF_TOKEN_OPEN_PARENTHESIS));
}

static void
parse_verb_and_objects(Parser *parser, PatternTerm subject)
{
    PatternTerm verb = {PATTERN_ABSENT};
    const PropertyPath *path = NULL;

    if ((parser->syntax & ALLOW_PATHS) && !parser_at(parser, RDF_TOKEN_VARIABLE))
        path = parse_path(parser);
    else
        verb = parse_verb(parser);
    if (path != NULL && path->kind == PATH_LINK)
    {
        verb = pattern_constant(path->iri);
        path = NULL;
    }
    do
    {
        bool has_statements;
        QuadPattern *statement = add_statement(parser, subject, verb, subject);

        statement->path = path;
        statement->terms[2] = parse_node(parser, &has_statements);
        parse_annotations(parser, statement);
    } while (parser_accept(parser, RDF_TOKEN_COMMA));
}

static void
parse_properties(Parser *parser, PatternTerm subject)
{
    parse_verb_and_objects(parser, subject);
    while (parser_accept(parser, RDF_TOKEN_SEMICOLON))
        if (at_verb(parser))
            parse_verb_and_objects(parser, subject);
}

bool
parser_at_triples(const Parser *parser)
{
    switch (parser->token.kind)
    {
        case RDF_TOKEN_VARIABLE:
        case RDF_TOKEN_BLANK_LABEL:
        case RDF_TOKEN_OPEN_BRACKET:
        case RDF_TOKEN_OPEN_PARENTHESIS:
        case RDF_TOKEN_OPEN_TRIPLE:
        case RDF_TOKEN_OPEN_REIFIED:
            return true;
        default:
            return parser_at_iri(parser) || parser_at_literal(parser);
    }
}

List *
parse_triples(Parser *parser, int syntax, PatternTerm graph)
{
    parser->syntax = syntax;
    parser->graph = graph;
    parser->quads = NIL;
    while (parser_at_triples(parser))
    {
        bool has_statements;
        PatternTerm subject = parse_node(parser, &has_statements);

        if (!has_statements || at_verb(parser))
            parse_properties(parser, subject);
        if (parser_accept(parser, RDF_TOKEN_DOT))
            continue;
        if (parser_at_triples(parser))
            parser_expected(parser, "\".\", \";\" or \",\"");
    }
    return parser->quads;
}
