/*
 * owl.c: a part of OWL, as one source below RDFS and one above it.
 *
 * The lower turns triples round, and makes subclasses and subproperties of equivalences, so that
 * RDFS sees them. The upper joins the chains of transitive properties. Those have no new ends, so
 * RDFS finds all the types without them.
 */
#include "graticule.h"

#include "sparql/source/owl_schema.h"
#include "store/model/rdf_terms.h"

#define CHAINED_GUESS 4 /* triples for each link */

typedef struct OwlSource
{
    DerivedSource base;
    OwlSchema *schema;

    /* Terms with their graphs, in the upper source. */
    RowSet starts;
    RowSet reached;
} OwlSource;

static OwlSchema *
schema_of(const Derivation *derivation)
{
    return ((OwlSource *) derivation->source)->schema;
}

/* A triple or a pattern, with another predicate and perhaps its ends exchanged. */
static Fact
as_kin(Fact fact, TermId predicate, Turn turn)
{
    if (turn == TURN_ROUND)
        return (Fact){{fact.object, predicate, fact.subject, fact.extra}};
    return (Fact){{fact.subject, predicate, fact.object, fact.extra}};
}

static void
add_as(Derivation *derivation, Fact fact, TermId predicate, Turn turn)
{
    if (turn == TURN_NONE || rdf_id_kind(fact.object) <= RDF_IRI)
        derivation_add(derivation, as_kin(fact, predicate, turn));
}

static TripleReader
read_inner(const Derivation *derivation, Fact pattern)
{
    return triples_begin(derivation->source, derivation->named, pattern);
}

static void
turn_any_predicate(Derivation *derivation, Turn turn)
{
    Fact fact;

    for (TripleReader triples =
             read_inner(derivation, as_kin(derivation->pattern, TERM_NONE, turn));
         triples_next(&triples, &fact);)
    {
        KinList above = owl_properties_above(schema_of(derivation), fact.predicate);

        for (const Kin *kin = above.items; kin < above.items + above.count; kin++)
            if ((kin->turn == TURN_ROUND) == (turn == TURN_ROUND))
                add_as(derivation, fact, kin->property, kin->turn);
    }
}

static void
turning_derive(Derivation *derivation)
{
    Fact pattern = derivation->pattern;
    Fact fact;

    if (pattern.predicate == TERM_NONE)
    {
        turn_any_predicate(derivation, TURN_NONE);
        turn_any_predicate(derivation, TURN_ROUND);
        return;
    }

    KinList below = owl_properties_below(schema_of(derivation), pattern.predicate);

    for (const Kin *kin = below.items; kin < below.items + below.count; kin++)
        for (TripleReader triples =
                 read_inner(derivation, as_kin(pattern, kin->property, kin->turn));
             triples_next(&triples, &fact);)
            add_as(derivation, fact, pattern.predicate, kin->turn);
}

static int64
turning_estimate(const Derivation *derivation)
{
    static const Kin any[] = {{TERM_NONE, TURN_NONE}, {TERM_NONE, TURN_ROUND}};
    Fact pattern = derivation->pattern;
    KinList below = pattern.predicate == TERM_NONE
                        ? (KinList){lengthof(any), any}
                        : owl_properties_below(schema_of(derivation), pattern.predicate);
    int64 estimate = 1;

    for (const Kin *kin = below.items; kin < below.items + below.count; kin++)
        estimate += triples_estimate(derivation->source, derivation->named,
                                     as_kin(pattern, kin->property, kin->turn));
    return estimate;
}

/* RDFS sees to the rest, since an equivalence is a subproperty to it. */
static bool
turning_adds_to(DerivedSource *source, TermId predicate)
{
    return predicate == TERM_NONE ||
           owl_properties_below(((OwlSource *) source)->schema, predicate).has_turn;
}

/* The chains of one transitive property, and the predicate that they are wanted under. */
typedef struct Chains
{
    Derivation *derivation;
    Fact pattern; /* as it is for the transitive property */
    TermId predicate;
    Turn turn;
} Chains;

/* A pattern with nothing open matches one triple at most. */
static bool
is_answered(const Derivation *derivation)
{
    const Fact *pattern = &derivation->pattern;

    return derivation->found.count > 0 && pattern->subject != TERM_NONE &&
           pattern->predicate != TERM_NONE && pattern->object != TERM_NONE &&
           (!derivation->named || pattern->extra != TERM_NONE);
}

/* From a term at one end. A chain keeps to one graph. */
static void
follow_chains(const Chains *chains, FactColumn end, TermId start, TermId graph)
{
    RowSet *reached = &((OwlSource *) chains->derivation->source)->reached;
    Fact fact;

    row_set_clear(reached);
    row_set_add(reached, (TermId[]){start, graph});
    for (int64 i = 0; i < reached->count && !is_answered(chains->derivation); i++)
    {
        Fact link = {.predicate = chains->pattern.predicate, .extra = row_set_row(reached, i)[1]};

        link.term[end] = row_set_row(reached, i)[0];
        for (TripleReader triples = read_inner(chains->derivation, link);
             triples_next(&triples, &fact);)
        {
            row_set_add(reached, (TermId[]){fact.term[other_end(end)], fact.extra});
            fact.term[end] = start;
            add_as(chains->derivation, fact, chains->predicate, chains->turn);
        }
    }
}

static void
add_chains(Derivation *derivation, TermId transitive, TermId predicate, Turn turn)
{
    Fact pattern = as_kin(derivation->pattern, transitive, turn);
    Chains chains = {derivation, pattern, predicate, turn};
    FactColumn end = pattern.subject != TERM_NONE ? FACT_SUBJECT : FACT_OBJECT;
    RowSet *starts = &((OwlSource *) derivation->source)->starts;
    Fact fact;

    if (pattern.term[end] != TERM_NONE)
    {
        follow_chains(&chains, end, pattern.term[end], pattern.extra);
        return;
    }
    row_set_clear(starts);
    for (TripleReader triples = read_inner(derivation, pattern); triples_next(&triples, &fact);)
        row_set_add(starts, (TermId[]){fact.subject, fact.extra});
    for (int64 i = 0; i < starts->count; i++)
        follow_chains(&chains, FACT_SUBJECT, row_set_row(starts, i)[0], row_set_row(starts, i)[1]);
}

static void
chaining_derive(Derivation *derivation)
{
    OwlSchema *schema = schema_of(derivation);
    const RowSet *transitive = owl_transitive_properties(schema);
    TermId predicate = derivation->pattern.predicate;
    Fact fact;

    for (TripleReader triples = read_inner(derivation, derivation->pattern);
         triples_next(&triples, &fact);)
        derivation_add(derivation, fact);
    for (int64 i = 0; predicate == TERM_NONE && i < transitive->count; i++)
    {
        KinList above = owl_properties_above(schema, *row_set_row(transitive, i));

        for (const Kin *kin = above.items; kin < above.items + above.count; kin++)
            add_chains(derivation, above.items[0].property, kin->property, kin->turn);
    }
    if (predicate == TERM_NONE)
        return;

    KinList below = owl_properties_below(schema, predicate);

    for (const Kin *kin = below.items; kin < below.items + below.count; kin++)
        if (row_set_find(transitive, &kin->property) >= 0)
            add_chains(derivation, kin->property, predicate, kin->turn);
}

static int64
chaining_estimate(const Derivation *derivation)
{
    return 1 + CHAINED_GUESS *
                   triples_estimate(derivation->source, derivation->named, derivation->pattern);
}

static bool
chaining_adds_to(DerivedSource *source, TermId predicate)
{
    return predicate == TERM_NONE ||
           owl_properties_below(((OwlSource *) source)->schema, predicate).has_transitive;
}

Source *
owl_source_create(Graph *graph, Source *stated)
{
    OwlSource *lower = palloc(sizeof(OwlSource));

    *lower = (OwlSource){
        {.adds_to = turning_adds_to, .estimate = turning_estimate, .derive = turning_derive}};
    derived_source_init(&lower->base, graph, stated);
    lower->schema = owl_schema_create(&lower->base);

    Source *rdfs = rdfs_source_create(graph, &lower->base.base, NULL);

    if (owl_transitive_properties(lower->schema)->count == 0)
        return rdfs;

    OwlSource *upper = palloc(sizeof(OwlSource));

    *upper = (OwlSource){
        {.adds_to = chaining_adds_to, .estimate = chaining_estimate, .derive = chaining_derive},
        lower->schema,
        row_set_make(2),
        row_set_make(2)};
    derived_source_init(&upper->base, graph, rdfs);
    return &upper->base.base;
}
