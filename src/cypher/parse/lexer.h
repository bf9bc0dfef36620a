/* lexer.h: cuts a text into lexemes, all at once, so that the parser may look far ahead. */
#ifndef CYPHER_LEXER_H
#define CYPHER_LEXER_H

#include "cypher/parse/syntax.h"

typedef enum LexemeKind
{
    LEXEME_END,
    LEXEME_WORD, /* a keyword or a name */
    LEXEME_QUOTED_NAME,
    LEXEME_PARAMETER,
    LEXEME_STRING,
    LEXEME_NUMBER, /* without its sign, and perhaps malformed */
    LEXEME_SYMBOL
} LexemeKind;

typedef struct Lexeme
{
    LexemeKind kind;
    Span span;
    int partner; /* of an opening bracket: the number of the closing one, or of the end */
    int length;
    const char *text; /* terminated, and without quotes and escapes */
} Lexeme;

/* The text must be terminated. The last lexeme is LEXEME_END. */
extern Lexeme *cypher_lex(const char *text, int length);

#endif
