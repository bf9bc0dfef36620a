/* lexemes.c: how the parser looks at lexemes, takes them, and says what it missed. */
#include "graticule.h"

#include "base/text.h"
#include "cypher/parse/grammar.h"

const Lexeme *
cypher_peek(const Parser *parser, int ahead)
{
    return &parser->lexemes[Min(parser->position + ahead, parser->last)];
}

static inline bool
is_keyword(const char *word)
{
    return *word >= 'A' && *word <= 'Z';
}

bool
cypher_is_at(const Parser *parser, int ahead, const char *word)
{
    const Lexeme *lexeme = peek(parser, ahead);

    if (is_keyword(word))
        return lexeme->kind == LEXEME_WORD && pg_strcasecmp(lexeme->text, word) == 0;
    return lexeme->kind == LEXEME_SYMBOL && strcmp(lexeme->text, word) == 0;
}

static void
note_tried(Parser *parser, const char *word)
{
    if (parser->tried_at != parser->position)
        parser->tried_count = 0;
    parser->tried_at = parser->position;
    if (is_keyword(word) && parser->tried_count < MAX_TRIED)
        parser->tried[parser->tried_count++] = word;
}

bool
cypher_accept(Parser *parser, const char *word)
{
    bool is_there = is_at(parser, 0, word);

    if (!is_there)
        note_tried(parser, word);
    parser->position += is_there;
    return is_there;
}

bool
cypher_accept_pair(Parser *parser, const char *first, const char *second)
{
    if (!is_at(parser, 0, first))
        note_tried(parser, first);
    else if (is_at(parser, 1, second))
    {
        parser->position += 2;
        return true;
    }
    return false;
}

void
cypher_fail_expected(Parser *parser, const char *what)
{
    const Lexeme *found = peek(parser, 0);
    Spelling nearest = spelling_start(found->kind == LEXEME_WORD ? found->text : "");

    if (found->kind == LEXEME_END)
        parser_fail(parser, SYNTAX_ERROR(UnexpectedSyntax), "expected %s but the query ends", what);
    for (int i = 0; parser->tried_at == parser->position && i < parser->tried_count; i++)
        if (!is_at(parser, 0, parser->tried[i]))
            spelling_consider(&nearest, parser->tried[i]);
    cypher_fail_at(
        SYNTAX_ERROR(UnexpectedSyntax), parser->text, found->span.start, &nearest,
        "expected %s but found \"%s\"", what,
        text_excerpt(parser->text + found->span.start, found->span.end - found->span.start));
}

void
cypher_expect(Parser *parser, const char *word)
{
    if (!take(parser, word))
        fail_expected(parser, is_keyword(word) ? word : psprintf("\"%s\"", word));
}

const char *
cypher_expect_name(Parser *parser, const char *what)
{
    if (!is_at_name(parser, 0))
        fail_expected(parser, what);
    return parser->lexemes[parser->position++].text;
}

void
cypher_descend(Parser *parser)
{
    check_stack_depth();
    if (++parser->depth > MAX_NESTING)
        parser_fail(parser, ERROR_KIND(ERRCODE_STATEMENT_TOO_COMPLEX, SyntaxError, TooDeeplyNested),
                    "the query is nested more than %d levels deep", MAX_NESTING);
}
