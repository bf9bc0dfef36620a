/* unparse.h: writes parts of the algebra in SPARQL's syntax, for sparql_explain. */
#ifndef SPARQL_UNPARSE_H
#define SPARQL_UNPARSE_H

#include "sparql/algebra.h"
#include "value/rdf/text_map.h"
#include "lib/stringinfo.h"

typedef struct Unparser
{
    StringInfo out;
    const SparqlQuery *query;
    TextMap *namespaces; /* as turtle_append_term takes them */
} Unparser;

extern void unparse_expression(const Unparser *unparser, const Expression *expression);

/* What a node says besides its children, after a space. */
extern void unparse_node(const Unparser *unparser, const Algebra *node);

#endif
