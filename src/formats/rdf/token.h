/* token.h: the tokens that Turtle, TriG, N-Triples, N-Quads and SPARQL share. */
#ifndef FORMATS_TOKEN_H
#define FORMATS_TOKEN_H

#include "value/rdf/rdf_term.h"

typedef enum RdfTokenKind
{
    RDF_TOKEN_END,
    RDF_TOKEN_IRI,           /* text is between < and >, not yet resolved */
    RDF_TOKEN_PREFIXED_NAME, /* prefix is before the colon and text after; either may be empty */
    RDF_TOKEN_BLANK_LABEL,   /* text is after "_:" */
    RDF_TOKEN_VARIABLE,      /* text is after "?" or "$" */
    RDF_TOKEN_STRING,        /* text is between the quotes */
    RDF_TOKEN_LANGUAGE,      /* text is after "@" and before any "--"; also "@prefix" and so on */
    RDF_TOKEN_INTEGER,       /* a number's text includes a sign that touches it */
    RDF_TOKEN_DECIMAL,
    RDF_TOKEN_DOUBLE,
    RDF_TOKEN_WORD, /* a keyword, "a", "true" or a function's name, as written */
    RDF_TOKEN_DOT,
    RDF_TOKEN_COMMA,
    RDF_TOKEN_SEMICOLON,
    RDF_TOKEN_OPEN_PARENTHESIS,
    RDF_TOKEN_CLOSE_PARENTHESIS,
    RDF_TOKEN_OPEN_BRACKET,
    RDF_TOKEN_CLOSE_BRACKET,
    RDF_TOKEN_OPEN_BRACE,
    RDF_TOKEN_CLOSE_BRACE,
    RDF_TOKEN_OPEN_TRIPLE,      /* <<( */
    RDF_TOKEN_CLOSE_TRIPLE,     /* )>> */
    RDF_TOKEN_OPEN_REIFIED,     /* << */
    RDF_TOKEN_CLOSE_REIFIED,    /* >> */
    RDF_TOKEN_OPEN_ANNOTATION,  /* {| */
    RDF_TOKEN_CLOSE_ANNOTATION, /* |} */
    RDF_TOKEN_TILDE,
    RDF_TOKEN_DATATYPE, /* ^^ */
    RDF_TOKEN_CARET,
    RDF_TOKEN_BAR,
    RDF_TOKEN_SLASH,
    RDF_TOKEN_STAR,
    RDF_TOKEN_PLUS,
    RDF_TOKEN_MINUS,
    RDF_TOKEN_QUESTION,
    RDF_TOKEN_NOT,
    RDF_TOKEN_AND,
    RDF_TOKEN_OR,
    RDF_TOKEN_EQUAL,
    RDF_TOKEN_NOT_EQUAL,
    RDF_TOKEN_LESS,
    RDF_TOKEN_LESS_EQUAL,
    RDF_TOKEN_GREATER,
    RDF_TOKEN_GREATER_EQUAL
} RdfTokenKind;

typedef struct RdfToken
{
    RdfTokenKind kind;
    RdfText text; /* with escapes undone */
    RdfText prefix;
    RdfText source;         /* the whole token, as written */
    RdfDirection direction; /* of a language tag */
    bool is_long;           /* a string in triple quotes */
    bool starts_line;
} RdfToken;

/* How a punctuation token is written, as in "{|". */
extern const char *rdf_token_spelling(RdfTokenKind kind);

#endif
