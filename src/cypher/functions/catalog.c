/* catalog.c: finds a function by name. */
#include "graticule.h"

#include "cypher/functions/function.h"

static const FunctionDef *const tables[] = {
    cypher_aggregates,         cypher_element_functions,    cypher_list_functions,
    cypher_string_functions,   cypher_conversion_functions, cypher_number_functions,
    cypher_geo_functions,      cypher_point_functions,      cypher_moment_functions,
    cypher_duration_functions,
};

const FunctionDef *
cypher_find_function(const char *name, Spelling *nearest)
{
    for (size_t i = 0; i < lengthof(tables); i++)
        for (const FunctionDef *function = tables[i]; function->name != NULL; function++)
        {
            if (pg_strcasecmp(function->name, name) == 0)
                return function;
            if (nearest != NULL)
                spelling_consider(nearest, function->name);
        }
    return NULL;
}
