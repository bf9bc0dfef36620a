/* catalog.c: searches the tables of functions. */
#include "graticule.h"

#include "sparql/functions/call.h"
#include "sparql/functions/catalog.h"

static const SparqlFunction *const keyword_tables[] = {
    term_functions, string_functions, regex_functions, number_functions, time_functions,
};

static const SparqlFunction *const iri_tables[] = {
    cast_functions,
    geo_relation_functions,
    geo_shape_functions,
    geo_measure_functions,
};

const SparqlFunction *
sparql_function_by_keyword(RdfText keyword)
{
    for (size_t i = 0; i < lengthof(keyword_tables); i++)
        for (const SparqlFunction *function = keyword_tables[i]; function->name; function++)
            if ((int) strlen(function->name) == keyword.length &&
                pg_strncasecmp(function->name, keyword.data, keyword.length) == 0)
                return function;
    return NULL;
}

const SparqlFunction *
sparql_function_by_iri(RdfText iri)
{
    for (size_t i = 0; i < lengthof(iri_tables); i++)
        for (const SparqlFunction *function = iri_tables[i]; function->name; function++)
            if (rdf_text_equal(iri, rdf_text(function->name)))
                return function;
    return NULL;
}

List *
sparql_function_keywords(void)
{
    List *keywords = NIL;

    for (size_t i = 0; i < lengthof(keyword_tables); i++)
        for (const SparqlFunction *function = keyword_tables[i]; function->name; function++)
            keywords = lappend(keywords, unconstify(char *, function->name));
    return keywords;
}
