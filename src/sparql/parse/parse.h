/* parse.h: turns the text of a SPARQL 1.2 query or update into algebra. */
#ifndef SPARQL_PARSE_H
#define SPARQL_PARSE_H

#include "sparql/algebra.h"

#define SPARQL_MAX_NESTING 256
#define SPARQL_MAX_VARIABLES 10000 /* in one query, with its blank nodes and path steps */
#define SPARQL_MAX_PATTERNS 100000 /* triple patterns, path steps and other parts of a WHERE */

typedef enum RequestKind
{
    REQUEST_QUERY = 1,
    REQUEST_UPDATE = 2,
    REQUEST_EITHER = 3
} RequestKind;

/* The terms of an array parameter. */
typedef struct GivenValues
{
    const char *name;
    List *rows; /* as in an ALGEBRA_VALUES */
} GivenValues;

typedef struct RequestText
{
    RdfText text;
    RdfText base_iri; /* may be empty */
    RequestKind kind;
    bool on_property_graph; /* declares the prefixes "v:", "e:" and ":" */

    /* Optional. Fills in the rest of a prefix from its name and local. False if there is none. */
    bool (*borrow_prefix)(void *lender, BorrowedPrefix *prefix);
    void *lender;

    /*
     * Each of these opens the WHERE of every query and subquery that names its variable. Which do
     * is known from the levels of an earlier parse.
     */
    const List *values; /* of GivenValues */
    const List *levels;
} RequestText;

/* Raises 42601. The result lies in the current memory context, and points into the texts. */
extern Request *sparql_parse(const RequestText *request);

#endif
