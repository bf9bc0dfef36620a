/* lexer.c: turns a source into tokens, moving its window along as they are read. */
#include "graticule.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"

#include "formats/rdf/lexer.h"
#include "formats/rdf/scanner.h"

struct RdfLexer
{
    Input *input;
    RdfScanner scanner;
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
    lexer->exhausted = !input_fill(lexer->input);
    lexer->scanner.end = lexer->input->end;
    lexer->scanner.no_prefix_before = NULL;
    return true;
}

RdfLexer *
rdf_lexer_for_document(Input *input)
{
    RdfLexer *lexer = palloc(sizeof(RdfLexer));

    *lexer = (RdfLexer){
        .input = input,
        .scanner.end = input->end,
        .at_line_start = true,
        .token_start = input->next,
    };
    initStringInfo(&lexer->unescaped);
    return lexer;
}

RdfLexer *
rdf_lexer_for_query(const char *text, int length)
{
    RdfLexer *lexer = rdf_lexer_for_document(input_open_bytes(text, length, true));

    lexer->input->format = "SPARQL";
    lexer->scanner.is_query = true;
    while (refill(lexer))
        ;
    lexer->token_start = lexer->input->next;
    return lexer;
}

static _Noreturn void
fail_at(RdfLexer *lexer, const char *at, const char *problem)
{
    TextPosition position = input_position(lexer->input, at);

    if (!lexer->scanner.is_query)
        input_raise(lexer->input, position, problem);
    fail(ERRCODE_SYNTAX_ERROR, "SPARQL syntax error at line %lld, column %lld: %s",
         (long long) position.line, (long long) position.column, problem);
}

static _Noreturn void
fail_to_scan(RdfLexer *lexer)
{
    const char *at = lexer->scanner.reach;
    const char *problem = lexer->scanner.problem;

    /* A string that runs to the end of the input went wrong where it started. */
    if (at == lexer->scanner.end)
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
    Input *input = lexer->input;
    bool in_comment = false;

    do
    {
        const char *p = input->next;

        for (; p < input->end; p++)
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
        input->next = p;
    } while (input->next == input->end && refill(lexer));
}

static RdfText
unescape(RdfLexer *lexer, RdfText text)
{
    char *out;

    if (lexer->scanner.is_query)
        out = palloc(text.length);
    else
    {
        enlargeStringInfo(&lexer->unescaped, text.length);
        out = lexer->unescaped.data;
    }
    return (RdfText){out, scanner_unescape(text, out)};
}

void
rdf_lexer_next(RdfLexer *lexer, RdfToken *token)
{
    Input *input = lexer->input;
    RdfScanner *scanner = &lexer->scanner;

    CHECK_FOR_INTERRUPTS();
    skip_space(lexer);

    /* A token that comes near the window's end may go on past it, so it is scanned again. */
    do
        scanner_token(scanner, input->next, token);
    while (scanner->end - scanner->reach < SCAN_LOOKAHEAD && refill(lexer));

    lexer->token_start = input->next;
    if (scanner->problem != NULL)
        fail_to_scan(lexer);
    if (scanner->has_escapes)
        token->text = unescape(lexer, token->text);
    token->starts_line = lexer->at_line_start;
    lexer->at_line_start = false;
    input->next += token->source.length;
}

RdfPosition
rdf_lexer_position(RdfLexer *lexer)
{
    return input_position(lexer->input, lexer->token_start);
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
