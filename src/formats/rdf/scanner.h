/* scanner.h: recognises one token in a window of valid UTF-8 that ends in a zero byte. */
#ifndef RDF_SCANNER_H
#define RDF_SCANNER_H

#include "formats/rdf/token.h"

/* A scan looks at no more than this many bytes past its reach. */
#define SCAN_LOOKAHEAD 16

/* Ends a problem that is to be followed by the name of the character at reach. */
#define SCAN_BAD_CHARACTER "unexpected character"

typedef struct RdfScanner
{
    const char *end; /* of the window */
    bool is_query;   /* "<" may then be an operator */

    /* No prefixed name starts before this, which keeps "true-1true-1..." linear. May be NULL. */
    const char *no_prefix_before;

    /* What the last scan found. */
    const char *reach;   /* how far it read, or where the problem is */
    const char *problem; /* NULL for a good token */
    bool has_escapes;
} RdfScanner;

/* Fills token, whose text still has its escapes, from start, which is not space. */
extern void scanner_token(RdfScanner *scanner, const char *start, RdfToken *token);

/* Undoes the escapes in a good token's text, and returns the new length, which is no greater. */
extern int scanner_unescape(RdfText text, char *out);

#endif
