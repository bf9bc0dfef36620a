/* lexer.c: turns a source into tokens, moving its window along as they are read. */
#include "graticule.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"

#include "formats/rdf/scan.h"

struct RdfLexer
{
    Source *source;
    Scan scan;
    bool exhausted; /* the window holds all that is left */
    bool at_line_start;
    const char *token_start;
    StringInfoData unescaped; /* of a document's current token */
};

static bool
refill(RdfLexer *lexer)
{
    if (lexer->exhausted)
        return false;
    lexer->exhausted = !source_fill(lexer->source);
    lexer->scan.end = lexer->source->end;
    lexer->scan.no_prefix_before = NULL;
    return true;
}

RdfLexer *
rdf_lexer_for_document(Source *source)
{
    RdfLexer *lexer = palloc(sizeof(RdfLexer));

    *lexer = (RdfLexer){
        .source = source,
        .scan.end = source->end,
        .at_line_start = true,
        .token_start = source->next,
    };
    initStringInfo(&lexer->unescaped);
    return lexer;
}

RdfLexer *
rdf_lexer_for_query(const char *text, int length)
{
    RdfLexer *lexer = rdf_lexer_for_document(source_open_bytes(text, length, true));

    lexer->source->format = "SPARQL";
    lexer->scan.is_query = true;
    while (refill(lexer))
        ;
    lexer->token_start = lexer->source->next;
    return lexer;
}

static _Noreturn void
fail_at(RdfLexer *lexer, const char *at, const char *problem)
{
    SourcePosition position = source_position(lexer->source, at);

    if (!lexer->scan.is_query)
        source_raise(lexer->source, position, problem);
    fail(ERRCODE_SYNTAX_ERROR, "SPARQL syntax error at line %lld, column %lld: %s",
         (long long) position.line, (long long) position.column, problem);
}

static _Noreturn void
fail_to_scan(RdfLexer *lexer)
{
    const char *at = lexer->scan.reach;
    const char *problem = lexer->scan.problem;

    /* A string that runs to the end of the input went wrong where it started. */
    if (at == lexer->scan.end)
        fail_at(lexer, lexer->token_start, problem);
    if (strstr(problem, SCAN_BAD_CHARACTER) != NULL)
        problem = psprintf((uint8) *at > ' ' && (uint8) *at < 0x7F ? "%s \"%c\"" : "%s U+%04X",
                           problem, utf8_to_unicode((const unsigned char *) at));
    fail_at(lexer, at, problem);
}

/* Space and comments are consumed as they are read, so they may be of any length. */
static void
skip_space(RdfLexer *lexer)
{
    Source *source = lexer->source;
    bool in_comment = false;

    do
    {
        const char *p = source->next;

        for (; p < source->end; p++)
        {
            if (*p == '\n' || *p == '\r')
            {
                lexer->at_line_start = true;
                in_comment = false;
            }
            else if (*p == '#')
                in_comment = true;
            else if (!in_comment && *p != ' ' && *p != '\t')
                break;
        }
        source->next = p;
    } while (source->next == source->end && refill(lexer));
}

static RdfText
unescape(RdfLexer *lexer, RdfText text)
{
    char *out;

    if (lexer->scan.is_query)
        out = palloc(text.length);
    else
    {
        enlargeStringInfo(&lexer->unescaped, text.length);
        out = lexer->unescaped.data;
    }
    return (RdfText){out, scan_unescape(text, out)};
}

void
rdf_lexer_next(RdfLexer *lexer, RdfToken *token)
{
    Source *source = lexer->source;
    Scan *scan = &lexer->scan;

    CHECK_FOR_INTERRUPTS();
    skip_space(lexer);

    /* A token that comes near the window's end may go on past it, so it is scanned again. */
    do
        scan_token(scan, source->next, token);
    while (scan->end - scan->reach < SCAN_LOOKAHEAD && refill(lexer));

    lexer->token_start = source->next;
    if (scan->problem != NULL)
        fail_to_scan(lexer);
    if (scan->has_escapes)
        token->text = unescape(lexer, token->text);
    token->starts_line = lexer->at_line_start;
    lexer->at_line_start = false;
    source->next += token->source.length;
}

RdfPosition
rdf_lexer_position(RdfLexer *lexer)
{
    return source_position(lexer->source, lexer->token_start);
}

void
rdf_lexer_fail(RdfLexer *lexer, const char *problem)
{
    fail_at(lexer, lexer->token_start, problem);
}

const char *
rdf_token_describe(const RdfToken *token)
{
    if (token->kind == RDF_TOKEN_END)
        return "the end of the input";
    if (token->kind == RDF_TOKEN_STRING)
        return rdf_text_excerpt(token->source);
    return psprintf("\"%s\"", rdf_text_excerpt(token->source));
}

bool
rdf_token_is_keyword(const RdfToken *token, const char *keyword)
{
    return token->kind == RDF_TOKEN_WORD && token->text.length == (int) strlen(keyword) &&
           pg_strncasecmp(token->text.data, keyword, token->text.length) == 0;
}
