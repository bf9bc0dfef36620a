/* turtle_reader.c: reads Turtle and TriG, and their line-based subsets N-Triples and N-Quads. */
#include "graticule.h"

#include "utils/memutils.h"

#include "formats/rdf/lexer.h"
#include "formats/rdf/load.h"
#include "formats/rdf/reader.h"
#include "value/rdf/iri.h"
#include "value/rdf/text_map.h"

#define MAX_NESTING 2000

/* The forms that a term may take. Every place allows an IRI. */
#define ALLOW_BLANK 0x01
#define ALLOW_LITERAL 0x02
#define ALLOW_TRIPLE 0x04
#define ALLOW_REIFIED 0x08
#define ALLOW_NESTED 0x10 /* a collection, or properties in brackets */
#define ALLOW_OBJECT (ALLOW_BLANK | ALLOW_LITERAL | ALLOW_TRIPLE | ALLOW_REIFIED | ALLOW_NESTED)

/* The parser holds only ids between terms, so the current memory context is reset at each. */
typedef struct Parser
{
    RdfLoad load;
    RdfLexer *lexer;
    RdfToken token;
    bool has_graphs;
    bool is_line_based;
    bool expects_new_line;
    int depth;
    TextMap *prefixes;
    StringInfoData base;
    StringInfoData iri;      /* a prefixed name, expanded */
    StringInfoData spelling; /* a string, kept while the tokens after it are read */
} Parser;

static TermId read_term(Parser *parser, int allowed, const char *role);
static void read_properties(Parser *parser, TermId subject);

static RdfText
text_of(const StringInfoData *buffer)
{
    return (RdfText){buffer->data, buffer->len};
}

static void
set_text(StringInfo buffer, RdfText text)
{
    buffer->len = 0;
    appendBinaryStringInfoNT(buffer, text.data, text.length);
}

static _Noreturn void
fail_expecting(Parser *parser, const char *expected)
{
    rdf_lexer_fail(parser->lexer,
                   psprintf("expected %s, found %s", expected, rdf_token_describe(&parser->token)));
}

/* The line-based formats are Turtle with fewer tokens, and one statement a line. */
static void
check_line_token(Parser *parser)
{
    const RdfToken *token = &parser->token;

    switch (token->kind)
    {
        case RDF_TOKEN_END:
            return;
        case RDF_TOKEN_IRI:
            if (!iri_is_absolute(token->text))
                fail_expecting(parser, "an absolute IRI");
            break;
        case RDF_TOKEN_STRING:
            if (token->is_long || token->source.data[0] != '"')
                fail_expecting(parser, "a string in one pair of double quotes");
            break;
        case RDF_TOKEN_BLANK_LABEL:
        case RDF_TOKEN_LANGUAGE:
        case RDF_TOKEN_DATATYPE:
        case RDF_TOKEN_DOT:
        case RDF_TOKEN_OPEN_TRIPLE:
        case RDF_TOKEN_CLOSE_TRIPLE:
            break;
        default:
            if (!parser->expects_new_line || !rdf_text_equal(token->source, RDF_TEXT("VERSION")))
                rdf_lexer_fail(parser->lexer, psprintf("%s has no place in this format",
                                                       rdf_token_describe(token)));
    }
    if (token->starts_line != parser->expects_new_line)
        rdf_lexer_fail(parser->lexer, token->starts_line
                                          ? "the statement on the line before has no final \".\""
                                          : "a line holds only one statement");
    parser->expects_new_line = token->kind == RDF_TOKEN_DOT;
}

static void
advance(Parser *parser)
{
    rdf_lexer_next(parser->lexer, &parser->token);
    if (parser->is_line_based)
        check_line_token(parser);
}

static bool
accept_token(Parser *parser, RdfTokenKind kind)
{
    if (parser->token.kind != kind)
        return false;
    advance(parser);
    return true;
}

static void
expect_token(Parser *parser, RdfTokenKind kind)
{
    if (!accept_token(parser, kind))
        fail_expecting(parser, psprintf("\"%s\"", rdf_token_spelling(kind)));
}

static bool
at_word(const Parser *parser, const char *word)
{
    return parser->token.kind == RDF_TOKEN_WORD &&
           rdf_text_equal(parser->token.text, rdf_text(word));
}

static bool
at_iri(const Parser *parser)
{
    return parser->token.kind == RDF_TOKEN_IRI || parser->token.kind == RDF_TOKEN_PREFIXED_NAME;
}

/* Moves past an opening bracket of any kind. */
static void
descend(Parser *parser)
{
    check_stack_depth();
    if (++parser->depth > MAX_NESTING)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "RDF at line %lld nests deeper than the limit of %d",
             (long long) rdf_lexer_position(parser->lexer).line, MAX_NESTING);
    advance(parser);
}

static void
ascend(Parser *parser, RdfTokenKind closing)
{
    parser->depth--;
    expect_token(parser, closing);
}

/* The absolute IRI that the current token stands for. */
static RdfText
token_iri(Parser *parser)
{
    const RdfToken *token = &parser->token;

    if (token->kind == RDF_TOKEN_IRI)
    {
        if (parser->is_line_based)
            return token->text;

        const char *problem = rdf_reference_problem(text_of(&parser->base), token->text);
        if (problem != NULL)
            rdf_lexer_fail(parser->lexer, problem);
        return iri_resolve(text_of(&parser->base), token->text);
    }

    const RdfText *stem = text_map_find(parser->prefixes, token->prefix);
    if (stem == NULL)
        rdf_lexer_fail(parser->lexer,
                       psprintf("prefix \"%s:\" is not declared", rdf_text_excerpt(token->prefix)));
    set_text(&parser->iri, *stem);
    appendBinaryStringInfoNT(&parser->iri, token->text.data, token->text.length);
    return text_of(&parser->iri);
}

/* Gives an id to a term that ends with the current token, and moves past that. */
static TermId
take_term(Parser *parser, RdfTerm term)
{
    TermId id = rdf_load_term(&parser->load, term);

    advance(parser);
    return id;
}

static TermId
read_string_literal(Parser *parser)
{
    const RdfToken *token = &parser->token;

    set_text(&parser->spelling, token->text);
    advance(parser);

    RdfText spelling = text_of(&parser->spelling);
    if (token->kind == RDF_TOKEN_LANGUAGE)
        return take_term(parser, rdf_language_literal(spelling, token->text, token->direction));
    if (!accept_token(parser, RDF_TOKEN_DATATYPE))
        return rdf_load_term(&parser->load, rdf_literal(spelling, XSD_STRING));
    if (!at_iri(parser))
        fail_expecting(parser, "the IRI of a datatype");

    RdfTerm literal = rdf_typed_literal(spelling, token_iri(parser));
    if (rdf_datatype_has_language(literal.datatype))
        rdf_lexer_fail(parser->lexer, "a literal of this datatype is written with a language tag");
    return take_term(parser, literal);
}

/* TERM_NONE if no literal starts here. */
static TermId
read_literal(Parser *parser)
{
    RdfText text = parser->token.text;

    switch (parser->token.kind)
    {
        case RDF_TOKEN_STRING:
            return read_string_literal(parser);
        case RDF_TOKEN_INTEGER:
            return take_term(parser, rdf_literal(text, XSD_INTEGER));
        case RDF_TOKEN_DECIMAL:
            return take_term(parser, rdf_literal(text, XSD_DECIMAL));
        case RDF_TOKEN_DOUBLE:
            return take_term(parser, rdf_literal(text, XSD_DOUBLE));
        default:
            if (at_word(parser, "true") || at_word(parser, "false"))
                return take_term(parser, rdf_literal(text, XSD_BOOLEAN));
            return TERM_NONE;
    }
}

static TermId
read_predicate(Parser *parser)
{
    if (at_word(parser, "a"))
        return take_term(parser, rdf_iri(RDF_TEXT(RDF_NAMESPACE "type")));
    return read_term(parser, 0, "a predicate");
}

/* Reads what follows a "~", which may be nothing. */
static TermId
read_reifier(Parser *parser)
{
    RdfTokenKind kind = parser->token.kind;

    if (at_iri(parser) || kind == RDF_TOKEN_BLANK_LABEL || kind == RDF_TOKEN_OPEN_BRACKET)
        return read_term(parser, ALLOW_BLANK, "a reifier");
    return blank_node_new(parser->load.blank_nodes);
}

/* Reads the three terms after "<<" or "<<(". */
static void
read_quoted_terms(Parser *parser, int also_allowed, TermId triple[3])
{
    descend(parser);
    triple[0] = read_term(parser, ALLOW_BLANK | also_allowed, "a subject");
    triple[1] = read_predicate(parser);
    triple[2] =
        read_term(parser, ALLOW_BLANK | ALLOW_LITERAL | ALLOW_TRIPLE | also_allowed, "an object");
}

static TermId
read_triple_term(Parser *parser)
{
    TermId triple[3];

    read_quoted_terms(parser, 0, triple);
    ascend(parser, RDF_TOKEN_CLOSE_TRIPLE);
    return rdf_triple_id(parser->load.graph, triple, MISSING_IS_ADDED);
}

static TermId
read_reified_triple(Parser *parser)
{
    TermId triple[3];

    read_quoted_terms(parser, ALLOW_REIFIED, triple);

    TermId reifier = accept_token(parser, RDF_TOKEN_TILDE)
                         ? read_reifier(parser)
                         : blank_node_new(parser->load.blank_nodes);
    ascend(parser, RDF_TOKEN_CLOSE_REIFIED);
    rdf_load_reifier(&parser->load, reifier, triple);
    return reifier;
}

static TermId
read_collection(Parser *parser)
{
    RdfList list = {0};

    descend(parser);
    while (parser->token.kind != RDF_TOKEN_CLOSE_PARENTHESIS)
        rdf_load_list_item(&parser->load, &list,
                           read_term(parser, ALLOW_OBJECT, "an item or \")\""));
    ascend(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
    return rdf_load_list_end(&parser->load, &list);
}

/* Reads "[]" or "[ properties ]". Returns whether there were properties. */
static bool
read_brackets(Parser *parser, bool may_have_properties, TermId *node)
{
    *node = blank_node_new(parser->load.blank_nodes);
    descend(parser);

    bool has_properties = may_have_properties && parser->token.kind != RDF_TOKEN_CLOSE_BRACKET;
    if (has_properties)
        read_properties(parser, *node);
    ascend(parser, RDF_TOKEN_CLOSE_BRACKET);
    return has_properties;
}

static TermId
read_term(Parser *parser, int allowed, const char *role)
{
    RdfTokenKind kind = parser->token.kind;
    TermId id = TERM_NONE;

    MemoryContextReset(CurrentMemoryContext);
    if (at_iri(parser))
        id = take_term(parser, rdf_iri(token_iri(parser)));
    else if (kind == RDF_TOKEN_BLANK_LABEL && (allowed & ALLOW_BLANK))
    {
        id = blank_node_labelled(parser->load.blank_nodes, parser->token.text);
        advance(parser);
    }
    else if (kind == RDF_TOKEN_OPEN_BRACKET && (allowed & ALLOW_BLANK))
        read_brackets(parser, allowed & ALLOW_NESTED, &id);
    else if (kind == RDF_TOKEN_OPEN_PARENTHESIS && (allowed & ALLOW_NESTED))
        id = read_collection(parser);
    else if (kind == RDF_TOKEN_OPEN_TRIPLE && (allowed & ALLOW_TRIPLE))
        id = read_triple_term(parser);
    else if (kind == RDF_TOKEN_OPEN_REIFIED && (allowed & ALLOW_REIFIED))
        id = read_reified_triple(parser);
    else if (allowed & ALLOW_LITERAL)
        id = read_literal(parser);
    if (id == TERM_NONE)
        fail_expecting(parser, role);
    return id;
}

/* A block describes the reifier just before it, or else a new one. */
static void
read_annotations(Parser *parser, const TermId triple[3])
{
    while (parser->token.kind == RDF_TOKEN_TILDE || parser->token.kind == RDF_TOKEN_OPEN_ANNOTATION)
    {
        TermId reifier = accept_token(parser, RDF_TOKEN_TILDE)
                             ? read_reifier(parser)
                             : blank_node_new(parser->load.blank_nodes);

        rdf_load_reifier(&parser->load, reifier, triple);
        if (parser->token.kind == RDF_TOKEN_OPEN_ANNOTATION)
        {
            descend(parser);
            read_properties(parser, reifier);
            ascend(parser, RDF_TOKEN_CLOSE_ANNOTATION);
        }
    }
}

static bool
at_predicate(const Parser *parser)
{
    return at_iri(parser) || at_word(parser, "a");
}

static void
read_properties(Parser *parser, TermId subject)
{
    bool more;

    do
    {
        TermId triple[3] = {subject, read_predicate(parser)};

        do
        {
            triple[2] = read_term(parser, ALLOW_OBJECT, "an object");
            rdf_load_triple(&parser->load, triple[0], triple[1], triple[2]);
            read_annotations(parser, triple);
        } while (accept_token(parser, RDF_TOKEN_COMMA));

        for (more = false; accept_token(parser, RDF_TOKEN_SEMICOLON);)
            more = at_predicate(parser);
    } while (more);
}

/*
 * Reads a subject and its properties. Where a graph may open and what was read turns out to be
 * its name, stops at the "{" and returns the name; otherwise returns TERM_NONE.
 */
static TermId
read_triples(Parser *parser, bool may_name_graph)
{
    RdfTokenKind kind = parser->token.kind;
    bool stands_alone = kind == RDF_TOKEN_OPEN_REIFIED;
    TermId subject;

    if (kind == RDF_TOKEN_OPEN_BRACKET)
        stands_alone = read_brackets(parser, true, &subject);
    else
        subject = read_term(parser, ALLOW_BLANK | ALLOW_REIFIED | ALLOW_NESTED, "a subject");
    if (may_name_graph && parser->token.kind == RDF_TOKEN_OPEN_BRACE && !stands_alone &&
        kind != RDF_TOKEN_OPEN_PARENTHESIS)
        return subject;
    if (!stands_alone || at_predicate(parser))
        read_properties(parser, subject);
    return TERM_NONE;
}

static void
read_graph(Parser *parser, TermId name)
{
    parser->load.current_graph = rdf_term_keep(parser->load.graph, name);
    expect_token(parser, RDF_TOKEN_OPEN_BRACE);
    while (parser->token.kind != RDF_TOKEN_CLOSE_BRACE)
    {
        rdf_load_between_statements(&parser->load);
        read_triples(parser, false);
        if (!accept_token(parser, RDF_TOKEN_DOT))
            break;
    }
    expect_token(parser, RDF_TOKEN_CLOSE_BRACE);
    parser->load.current_graph = parser->load.default_graph;
}

static RdfText
directive_iri(Parser *parser)
{
    if (parser->token.kind != RDF_TOKEN_IRI)
        fail_expecting(parser, "an IRI between \"<\" and \">\"");
    return token_iri(parser);
}

/* Each of these three reads a directive up to its last token, and stays there. */

static void
read_prefix(Parser *parser)
{
    if (parser->token.kind != RDF_TOKEN_PREFIXED_NAME || parser->token.text.length > 0)
        fail_expecting(parser, "a prefix and a colon");

    RdfText name = rdf_text_copy(parser->token.prefix);
    advance(parser);

    RdfText iri = directive_iri(parser);
    text_map_put(parser->prefixes, name, iri);
    rdf_load_prefix(&parser->load, name, iri);
}

static void
read_base(Parser *parser)
{
    set_text(&parser->base, directive_iri(parser));
}

static void
read_version(Parser *parser)
{
    if (parser->token.kind != RDF_TOKEN_STRING || parser->token.is_long)
        fail_expecting(parser, "a version in one pair of quotes");
}

static const struct
{
    const char *name;
    void (*read)(Parser *parser);
} directives[] = {{"prefix", read_prefix}, {"base", read_base}, {"version", read_version}};

/* A directive is "@name ... ." or "NAME ...". False if none starts here. */
static bool
read_directive(Parser *parser)
{
    const RdfToken *token = &parser->token;
    bool has_at = token->kind == RDF_TOKEN_LANGUAGE && !parser->is_line_based;

    if (!has_at && token->kind != RDF_TOKEN_WORD)
        return false;
    for (size_t i = 0; i < lengthof(directives); i++)
    {
        if (has_at ? !rdf_text_equal(rdf_text_after(token->source, 1), rdf_text(directives[i].name))
                   : !rdf_token_is_keyword(token, directives[i].name))
            continue;
        MemoryContextReset(CurrentMemoryContext);
        advance(parser);
        directives[i].read(parser);
        parser->expects_new_line = true;
        advance(parser);
        if (has_at)
            expect_token(parser, RDF_TOKEN_DOT);
        return true;
    }
    return false;
}

static void
read_statement(Parser *parser)
{
    if (parser->has_graphs && parser->token.kind == RDF_TOKEN_OPEN_BRACE)
        read_graph(parser, parser->load.default_graph);
    else if (parser->has_graphs && rdf_token_is_keyword(&parser->token, "graph"))
    {
        advance(parser);
        read_graph(parser, read_term(parser, ALLOW_BLANK, "the name of a graph"));
    }
    else
    {
        TermId name = read_triples(parser, parser->has_graphs);

        if (name != TERM_NONE)
            read_graph(parser, name);
        else
            expect_token(parser, RDF_TOKEN_DOT);
    }
}

static void
read_line(Parser *parser)
{
    RdfLoad *load = &parser->load;
    TermId subject = read_term(parser, ALLOW_BLANK, "a subject");
    TermId predicate = read_term(parser, 0, "a predicate");
    TermId object = read_term(parser, ALLOW_OBJECT, "an object");

    load->current_graph = load->default_graph;
    if (parser->has_graphs && parser->token.kind != RDF_TOKEN_DOT)
        load->current_graph = read_term(parser, ALLOW_BLANK, "the name of a graph or \".\"");
    expect_token(parser, RDF_TOKEN_DOT);
    rdf_load_triple(load, subject, predicate, object);
}

static int64
read_document(const LoadRequest *request, Parser parser)
{
    parser.load = rdf_load_begin(request);

    MemoryContext caller = MemoryContextSwitchTo(parser.load.memory);
    parser.lexer = rdf_lexer_for_document(request->input);
    parser.prefixes = text_map_create();
    parser.expects_new_line = true;
    initStringInfo(&parser.base);
    initStringInfo(&parser.iri);
    initStringInfo(&parser.spelling);
    set_text(&parser.base, parser.load.base_iri);

    MemoryContextSwitchTo(
        AllocSetContextCreate(parser.load.memory, "RDF term", ALLOCSET_DEFAULT_SIZES));
    for (advance(&parser); parser.token.kind != RDF_TOKEN_END;)
    {
        rdf_load_between_statements(&parser.load);
        if (!read_directive(&parser))
            (parser.is_line_based ? read_line : read_statement)(&parser);
    }
    MemoryContextSwitchTo(caller);
    return rdf_load_finish(&parser.load);
}

int64
turtle_load(const LoadRequest *request)
{
    return read_document(request, (Parser){0});
}

int64
trig_load(const LoadRequest *request)
{
    return read_document(request, (Parser){.has_graphs = true});
}

int64
ntriples_load(const LoadRequest *request)
{
    return read_document(request, (Parser){.is_line_based = true});
}

int64
nquads_load(const LoadRequest *request)
{
    return read_document(request, (Parser){.is_line_based = true, .has_graphs = true});
}
