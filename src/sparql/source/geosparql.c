/*
 * geosparql.c: GeoSPARQL's query rewrite.
 *
 * A triple such as "?a geo:sfWithin ?b" also holds when the function of that name does, for a
 * literal of each end. An end is a geometry, or a feature that has it as its default geometry.
 */
#include "graticule.h"

#include "sparql/functions/evaluator.h"
#include "sparql/functions/geo_call.h"
#include "sparql/source/entailment.h"
#include "sparql/source/nearby.h"

#define RELATED_GUESS 10 /* for each geometry */

typedef struct GeoSource
{
    DerivedSource base;
    bool use_index;
    TermId default_geometry;
    TermId serialization;
    RowSet relations; /* predicates, numbered as their functions are */
    Evaluator *evaluator;
    NearbySearch *nearby;

    /* Literals and their graphs, at the end that a search starts from and at the other. */
    RowSet near;
    RowSet far;
} GeoSource;

typedef struct Rewrite
{
    GeoSource *source;
    Derivation *derivation;
    const SparqlFunction *function;
    FactColumn near_end;
    FactColumn far_end;
} Rewrite;

static TripleReader
read_triples(const Rewrite *rewrite, TermId subject, TermId predicate, TermId object, TermId graph)
{
    return triples_begin(&rewrite->source->base, rewrite->derivation->named,
                         (Fact){{subject, predicate, object, graph}});
}

static void
add_own_literals(const Rewrite *rewrite, TermId geometry, TermId graph, RowSet *literals)
{
    Fact fact;

    for (TripleReader reader =
             read_triples(rewrite, geometry, rewrite->source->serialization, TERM_NONE, graph);
         triples_next(&reader, &fact);)
        row_set_add(literals, (TermId[]){fact.object, fact.extra});
}

/* The literals of one end of the pattern: of a geometry, a feature, or all if the end is open. */
static void
list_literals(const Rewrite *rewrite, FactColumn end, RowSet *literals)
{
    const Fact *pattern = &rewrite->derivation->pattern;
    Fact fact;

    row_set_clear(literals);
    add_own_literals(rewrite, pattern->term[end], pattern->extra, literals);
    if (pattern->term[end] == TERM_NONE)
        return;
    for (TripleReader reader =
             read_triples(rewrite, pattern->term[end], rewrite->source->default_geometry, TERM_NONE,
                          pattern->extra);
         triples_next(&reader, &fact);)
        add_own_literals(rewrite, fact.object, fact.extra, literals);
}

/* With the near end filled, adds a triple for each term that an end's literal belongs to. */
static void
add_owners(const Rewrite *rewrite, Fact triple, const TermId literals[FACT_COLUMNS])
{
    FactColumn end = triple.subject == TERM_NONE ? FACT_SUBJECT : FACT_OBJECT;
    Fact geometry;
    Fact feature;

    if (triple.term[end] != TERM_NONE)
    {
        derivation_add(rewrite->derivation, triple);
        return;
    }
    for (TripleReader geometries = read_triples(rewrite, TERM_NONE, rewrite->source->serialization,
                                                literals[end], triple.extra);
         triples_next(&geometries, &geometry);)
    {
        triple.term[end] = geometry.subject;
        add_owners(rewrite, triple, literals);
        for (TripleReader features =
                 read_triples(rewrite, TERM_NONE, rewrite->source->default_geometry,
                              geometry.subject, triple.extra);
             triples_next(&features, &feature);)
        {
            triple.term[end] = feature.subject;
            add_owners(rewrite, triple, literals);
        }
    }
}

static void
test_pair(const Rewrite *rewrite, TermId near, TermId far, TermId graph)
{
    Expression subject = {.kind = EXPRESSION_VARIABLE, .variable = FACT_SUBJECT};
    Expression object = {.kind = EXPRESSION_VARIABLE, .variable = FACT_OBJECT};
    Expression call = {.kind = EXPRESSION_CALL,
                       .argument_count = 2,
                       .arguments = (Expression *[]){&subject, &object},
                       .function = rewrite->function};
    TermId literals[FACT_COLUMNS] = {0};
    Fact triple = rewrite->derivation->pattern;

    CHECK_FOR_INTERRUPTS();
    literals[rewrite->near_end] = near;
    literals[rewrite->far_end] = far;
    triple.extra = graph;
    if (expression_test(rewrite->source->evaluator, &call, literals))
        add_owners(rewrite, triple, literals);
}

/* False if the index cannot narrow down the far end. */
static bool
test_nearby(const Rewrite *rewrite, TermId near, TermId graph)
{
    GeoSource *source = rewrite->source;
    const TermId *candidates;

    if (!source->use_index || rewrite->derivation->pattern.term[rewrite->far_end] != TERM_NONE ||
        !(rewrite->function->flags & FUNCTION_NEEDS_CONTACT))
        return false;
    if (source->nearby == NULL)
        source->nearby = nearby_open(source->base.graph);

    Reach reach = {.is_from_first = rewrite->near_end == FACT_SUBJECT};
    int64 count = nearby_find(source->nearby, near, reach, PG_INT32_MAX, &candidates);

    for (int64 i = 0; i < count; i++)
        test_pair(rewrite, near, candidates[i], graph);
    return count >= 0;
}

/* NULL for any other predicate. */
static const SparqlFunction *
relation_function(const GeoSource *source, TermId predicate)
{
    int64 number = row_set_find(&source->relations, &predicate);

    return number < 0 ? NULL : &geo_relation_functions[number];
}

static void
geosparql_derive(Derivation *derivation)
{
    GeoSource *source = (GeoSource *) derivation->source;
    const Fact *pattern = &derivation->pattern;
    bool from_object = pattern->subject == TERM_NONE && pattern->object != TERM_NONE;
    Rewrite rewrite = {source, derivation, relation_function(source, pattern->predicate),
                       from_object ? FACT_OBJECT : FACT_SUBJECT,
                       from_object ? FACT_SUBJECT : FACT_OBJECT};
    bool has_listed_far = false;
    Fact fact;

    for (TripleReader stated = triples_begin(&source->base, derivation->named, *pattern);
         triples_next(&stated, &fact);)
        derivation_add(derivation, fact);
    list_literals(&rewrite, rewrite.near_end, &source->near);
    for (int64 i = 0; i < source->near.count; i++)
    {
        const TermId *near = row_set_row(&source->near, i);

        if (test_nearby(&rewrite, near[0], near[1]))
            continue;
        if (!has_listed_far)
            list_literals(&rewrite, rewrite.far_end, &source->far);
        has_listed_far = true;
        for (int64 j = 0; j < source->far.count; j++)
            if (row_set_row(&source->far, j)[1] == near[1])
                test_pair(&rewrite, near[0], row_set_row(&source->far, j)[0], near[1]);
    }
}

static int64
geosparql_estimate(const Derivation *derivation)
{
    const Fact *pattern = &derivation->pattern;
    Fact literals = {.predicate = ((GeoSource *) derivation->source)->serialization};

    if (pattern->subject != TERM_NONE || pattern->object != TERM_NONE)
        return RELATED_GUESS;
    return triples_estimate(derivation->source, derivation->named, literals) * RELATED_GUESS;
}

static bool
geosparql_adds_to(DerivedSource *source, TermId predicate)
{
    return relation_function((GeoSource *) source, predicate) != NULL;
}

Source *
geosparql_source_create(Graph *graph, Source *stated, bool use_index)
{
    GeoSource *source = palloc(sizeof(GeoSource));

    *source =
        (GeoSource){.base = {.adds_to = geosparql_adds_to,
                             .estimate = geosparql_estimate,
                             .derive = geosparql_derive},
                    .use_index = use_index,
                    .default_geometry = vocabulary_id(graph, GEO_NAMESPACE, "hasDefaultGeometry"),
                    .serialization = vocabulary_id(graph, GEO_NAMESPACE, "hasSerialization"),
                    .relations = row_set_make(1),
                    .evaluator = evaluator_create(graph, NULL, 1, NULL, NULL),
                    .near = row_set_make(2),
                    .far = row_set_make(2)};

    /* The relations come first in their table, before geof:relate. */
    for (const SparqlFunction *row = geo_relation_functions; row->min_arguments == 2; row++)
        row_set_add(
            &source->relations,
            (TermId[]){vocabulary_id(graph, GEO_NAMESPACE, row->name + strlen(GEOF_NAMESPACE))});
    derived_source_init(&source->base, graph,
                        rdfs_source_create(graph, stated, geosparql_axioms(graph)));
    return &source->base.base;
}
