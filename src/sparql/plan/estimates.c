/* estimates.c: guesses how many solutions a pattern has, from the counts of its triples. */
#include "graticule.h"

#include <math.h>

#include "engine/plan/estimate.h"
#include "sparql/plan/planning.h"

#define UNKNOWN_SIZE 1000.0
#define ANCHORED_PATH_SIZE 50.0
#define FREE_PATH_SIZE 1e9
#define MAX_DEPTH 6 /* below which a pattern is not looked into */

FactPattern
pattern_of_triple(const Planner *planner, const Algebra *node)
{
    const PatternTerm *terms = node->terms;
    FactPattern pattern = {.places = {planner_place(planner, &terms[0]),
                                      planner_place(planner, &terms[1]),
                                      planner_place(planner, &terms[2]), planner->graph.name},
                           .extra = planner->graph.extra};

    pattern.is_label = terms[1].kind == PATTERN_CONSTANT &&
                       pattern.places[FACT_OBJECT].variable == NO_VARIABLE &&
                       rdf_term_is_iri(terms[1].constant, RDF_TEXT(RDF_NAMESPACE "type"));
    return pattern;
}

static double
estimate_within(const Planner *planner, const Algebra *node, int depth)
{
    double size = node->kind == ALGEBRA_JOIN && node->children != NIL ? INFINITY : 0;
    FactPattern pattern = pattern_of_triple(planner, node);
    ListCell *cell;

    query_tick();
    if (depth > MAX_DEPTH)
        return UNKNOWN_SIZE;
    switch (node->kind)
    {
        case ALGEBRA_TRIPLE:
            return estimate_facts(planner->plan.engine, &pattern, false);
        case ALGEBRA_PATH:
            return pattern.places[0].id || pattern.places[2].id ? ANCHORED_PATH_SIZE
                                                                : FREE_PATH_SIZE;
        case ALGEBRA_TRIPLE_TERM:
            return FREE_PATH_SIZE;
        case ALGEBRA_VALUES:
            return list_length(node->rows);
        case ALGEBRA_JOIN:
        case ALGEBRA_UNION:
        case ALGEBRA_SERVICE:
            foreach (cell, node->children)
            {
                double child = estimate_within(planner, lfirst(cell), depth + 1);

                size = node->kind == ALGEBRA_JOIN ? Min(size, child) : size + child;
            }
            return node->children == NIL ? 1 : size;
        case ALGEBRA_GRAPH:
        {
            Planner inside = *planner;

            inside.graph = (ActiveGraph){EXTRA_GRAPH, {NO_VARIABLE, pattern.places[0].id}};
            return estimate_within(&inside, node->input, depth + 1);
        }
        default:
            if (node->kind == ALGEBRA_GROUP && node->variables == NIL)
                return 1;
            size = estimate_within(planner, node->input, depth + 1);
            return node->kind == ALGEBRA_SELECT && node->limit != NO_LIMIT ? Min(size, node->limit)
                                                                           : size;
    }
}

double
estimate_solutions(const Planner *planner, const Algebra *node)
{
    return estimate_within(planner, node, 0);
}
