/* catalog.c: searches the tables of functions. */
#include "graticule.h"

#include "sparql/functions/call.h"
#include "sparql/functions/catalog.h"

static const SparqlFunction *const keyword_tables[] = {
    term_functions, string_functions, regex_functions, number_functions, time_functions,
};

static const SparqlFunction *const iri_tables[] = {
    cast_functions,         xpath_functions,     math_functions,
    geo_relation_functions, geo_shape_functions, geo_measure_functions,
};

/* The functions of XPath that SPARQL has under a keyword. */
static const struct
{
    const char *iri;
    const char *keyword;
} aliases[] = {
    {FN_NAMESPACE "string", "STR"},
    {FN_NAMESPACE "string-length", "STRLEN"},
    {FN_NAMESPACE "substring", "SUBSTR"},
    {FN_NAMESPACE "upper-case", "UCASE"},
    {FN_NAMESPACE "lower-case", "LCASE"},
    {FN_NAMESPACE "starts-with", "STRSTARTS"},
    {FN_NAMESPACE "ends-with", "STRENDS"},
    {FN_NAMESPACE "contains", "CONTAINS"},
    {FN_NAMESPACE "substring-before", "STRBEFORE"},
    {FN_NAMESPACE "substring-after", "STRAFTER"},
    {FN_NAMESPACE "encode-for-uri", "ENCODE_FOR_URI"},
    {FN_NAMESPACE "matches", "REGEX"},
    {FN_NAMESPACE "replace", "REPLACE"},
    {FN_NAMESPACE "abs", "ABS"},
    {FN_NAMESPACE "ceiling", "CEIL"},
    {FN_NAMESPACE "floor", "FLOOR"},
    {FN_NAMESPACE "current-dateTime", "NOW"},
    {FN_NAMESPACE "year-from-dateTime", "YEAR"},
    {FN_NAMESPACE "year-from-date", "YEAR"},
    {FN_NAMESPACE "month-from-dateTime", "MONTH"},
    {FN_NAMESPACE "month-from-date", "MONTH"},
    {FN_NAMESPACE "day-from-dateTime", "DAY"},
    {FN_NAMESPACE "day-from-date", "DAY"},
    {FN_NAMESPACE "hours-from-dateTime", "HOURS"},
    {FN_NAMESPACE "hours-from-time", "HOURS"},
    {FN_NAMESPACE "minutes-from-dateTime", "MINUTES"},
    {FN_NAMESPACE "minutes-from-time", "MINUTES"},
    {FN_NAMESPACE "seconds-from-dateTime", "SECONDS"},
    {FN_NAMESPACE "seconds-from-time", "SECONDS"},
    {FN_NAMESPACE "timezone-from-dateTime", "TIMEZONE"},
    {FN_NAMESPACE "timezone-from-date", "TIMEZONE"},
    {FN_NAMESPACE "timezone-from-time", "TIMEZONE"},
    {FN_NAMESPACE "adjust-dateTime-to-timezone", "ADJUST"},
    {FN_NAMESPACE "adjust-date-to-timezone", "ADJUST"},
    {FN_NAMESPACE "adjust-time-to-timezone", "ADJUST"},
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
    for (size_t i = 0; i < lengthof(aliases); i++)
        if (rdf_text_equal(iri, rdf_text(aliases[i].iri)))
            return sparql_function_by_keyword(rdf_text(aliases[i].keyword));
    return NULL;
}

List *
sparql_function_iris(void)
{
    List *iris = NIL;

    for (size_t i = 0; i < lengthof(iri_tables); i++)
        for (const SparqlFunction *function = iri_tables[i]; function->name; function++)
            iris = lappend(iris, unconstify(char *, function->name));
    for (size_t i = 0; i < lengthof(aliases); i++)
        iris = lappend(iris, unconstify(char *, aliases[i].iri));
    return iris;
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
