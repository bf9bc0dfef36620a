/* lexer.h: splits Gremlin text into lexemes, and reports where it is wrong. */
#ifndef GREMLIN_LEXER_H
#define GREMLIN_LEXER_H

#include "value/property/value.h"

/* Punctuation stands for itself, as its character. */
enum
{
    LEXEME_END = 0,
    LEXEME_NAME = 256,
    LEXEME_LITERAL, /* a string or a number */
    LEXEME_RANGE    /* .. */
};

typedef struct Lexeme
{
    int kind;
    int offset;
    int length;
    Value value; /* a literal, or a name as a terminated string */
} Lexeme;

/* text must be terminated. The array ends with LEXEME_END. */
extern Lexeme *gremlin_lex(const char *text);

/* "line 2, column 9" */
extern char *gremlin_position(const char *text, int offset);

#define fail_syntax(text, offset, format, ...)                                                     \
    fail(ERRCODE_SYNTAX_ERROR, format " at %s", ##__VA_ARGS__, gremlin_position(text, offset))

#endif
