/* lexer.h: reads a document or a query token by token. */
#ifndef RDF_LEXER_H
#define RDF_LEXER_H

#include "formats/input.h"
#include "formats/rdf/token.h"

typedef TextPosition RdfPosition;

typedef struct RdfLexer RdfLexer;

/* Reads a SPARQL text. Errors are 42601. Tokens last as long as the current memory context. */
extern RdfLexer *rdf_lexer_for_query(const char *text, int length);

/*
 * Reads a document, of which only the current token is in memory: a token's texts last until the
 * next one is read. Errors are 22P02.
 */
extern RdfLexer *rdf_lexer_for_document(Input *input);

/* Reads the next token, past space and comments. */
extern void rdf_lexer_next(RdfLexer *lexer, RdfToken *token);

/* Where the last token read starts. Cheap enough to ask for every token. */
extern RdfPosition rdf_lexer_position(RdfLexer *lexer);

/* Raises the lexer's kind of error at the last token read. */
extern _Noreturn void rdf_lexer_fail(RdfLexer *lexer, const char *problem);

/* A token in quotes, or "the end of the input", for a message. */
extern const char *rdf_token_describe(const RdfToken *token);

/* Whether a token is this word, whatever its case. */
extern bool rdf_token_is_keyword(const RdfToken *token, const char *keyword);

#endif
