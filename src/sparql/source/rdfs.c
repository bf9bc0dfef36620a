/*
 * rdfs.c: RDFS entailment, worked out backwards from each pattern.
 *
 * These are the rules rdfs2, 3, 5, 7, 9 and 11. The others only make every term a resource and
 * every class its own subclass, which no query gains from.
 */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/source/entailment.h"

/* The ids that a walk over the schema found. */
typedef struct Terms
{
    int64 count;
    const TermId *ids;
} Terms;

typedef enum Walk
{
    WALK_UP,       /* the term, and all that the predicate leads to from it */
    WALK_DOWN,     /* the term, and all that lead to it */
    WALK_SUBJECTS, /* the subjects that the predicate has with the term, or with any */
    WALK_OBJECTS
} Walk;

typedef struct RdfsSource
{
    DerivedSource base;
    const RowSet *axioms;
    TermId type;
    TermId subclass;
    TermId subproperty;
    TermId typing[2]; /* rdfs:domain and rdfs:range */

    RowSet walks; /* a Walk, a predicate and a term */
    Terms *walked;
    int64 walked_capacity;
} RdfsSource;

/* The ends that rdfs:domain and rdfs:range give a class to. */
static const FactColumn typed_columns[2] = {FACT_SUBJECT, FACT_OBJECT};

/* Reads the stated triples that match a pattern, then the axioms that do. */
typedef struct Stated
{
    TripleReader triples;
    Fact pattern;
    const RowSet *axioms;
    int64 axiom; /* -1 while triples lasts */
} Stated;

static Stated
stated_begin(RdfsSource *source, bool named, Fact pattern)
{
    bool is_schema = pattern.predicate == TERM_NONE || pattern.predicate == source->subclass ||
                     pattern.predicate == source->subproperty ||
                     pattern.predicate == source->typing[0] ||
                     pattern.predicate == source->typing[1];

    return (Stated){triples_begin(&source->base, named, pattern), pattern,
                    is_schema && !named ? source->axioms : NULL, -1};
}

static bool
stated_next(Stated *stated, Fact *fact)
{
    if (stated->axiom < 0 && triples_next(&stated->triples, fact))
        return true;
    stated->axiom = Max(stated->axiom, 0);
    while (stated->axioms != NULL && stated->axiom < stated->axioms->count)
    {
        memcpy(fact->term, row_set_row(stated->axioms, stated->axiom++), sizeof fact->term);
        if (fact_matches(fact, &stated->pattern))
            return true;
    }
    return false;
}

static void
take_step(RdfsSource *source, Walk walk, TermId predicate, TermId term, RowSet *found)
{
    bool forward = walk == WALK_UP || walk == WALK_OBJECTS;
    Fact pattern = {.predicate = predicate};
    Fact fact;

    pattern.term[forward ? FACT_SUBJECT : FACT_OBJECT] = term;
    for (int named = 0; named < 2; named++)
        for (Stated stated = stated_begin(source, named, pattern); stated_next(&stated, &fact);)
            row_set_add(found, forward ? &fact.object : &fact.subject);
}

/* Each walk is made once in a call, so only the part of a schema that a query meets is read. */
static Terms
walk_schema(RdfsSource *source, Walk walk, TermId predicate, TermId term)
{
    TermId key[3] = {walk, predicate, term};
    int64 number = row_set_find(&source->walks, key);

    query_tick();
    if (number >= 0)
        return source->walked[number];

    RowSet found = row_set_make(1);

    if (walk == WALK_SUBJECTS || walk == WALK_OBJECTS)
        take_step(source, walk, predicate, term, &found);
    else
    {
        row_set_add(&found, &term);
        for (int64 i = 0; i < found.count; i++)
            take_step(source, walk, predicate, *row_set_row(&found, i), &found);
    }
    number = row_set_number(&source->walks, key);
    source->walked =
        array_grow(source->walked, &source->walked_capacity, number + 1, sizeof(Terms));
    source->walked[number] = (Terms){found.count, found.rows};
    return source->walked[number];
}

static Terms
subproperties(RdfsSource *source, TermId property)
{
    return walk_schema(source, WALK_DOWN, source->subproperty, property);
}

/* The hierarchy up which a predicate's objects carry, or TERM_NONE. */
static TermId
object_hierarchy(const RdfsSource *source, TermId predicate)
{
    if (predicate == source->type || predicate == source->subclass)
        return source->subclass;
    return predicate == source->subproperty ? source->subproperty : TERM_NONE;
}

/*
 * A search runs in one of two ways: to add the triples, or just to add up how many stated ones it
 * would read.
 */
typedef struct Search
{
    RdfsSource *source;
    const Derivation *derivation;
    Derivation *into; /* NULL to count */
    int64 estimate;
    TermId predicate; /* of the triples that it adds */
    bool goes_up;     /* from the objects that it reads, which may not lie below the one wanted */
} Search;

/* Adds a triple for the object, and for all above it in the hierarchy if there is one. */
static void
add_upwards(const Search *search, Fact fact, TermId hierarchy)
{
    TermId wanted = search->goes_up ? TERM_NONE : search->derivation->pattern.object;
    Terms objects = {1, wanted != TERM_NONE ? &wanted : &fact.object};

    if (hierarchy != TERM_NONE && wanted == TERM_NONE)
        objects = walk_schema(search->source, WALK_UP, hierarchy, fact.object);
    for (int64 i = 0; i < objects.count; i++)
        derivation_add(search->into,
                       (Fact){{fact.subject, search->predicate, objects.ids[i], fact.extra}});
}

/*
 * Reads the triples of a property and its subproperties that have the pattern's subject at one
 * end. With a class, gives that class to this end; without, keeps the object.
 */
static void
read_property(Search *search, TermId property, FactColumn end, TermId object, TermId class,
              TermId hierarchy)
{
    const Derivation *derivation = search->derivation;
    Terms properties = subproperties(search->source, property);
    Fact fact;

    for (int64 i = 0; i < properties.count; i++)
    {
        Fact pattern = {{TERM_NONE, properties.ids[i], object, derivation->pattern.extra}};

        pattern.term[end] = derivation->pattern.subject;
        if (search->into == NULL)
        {
            search->estimate += triples_estimate(&search->source->base, derivation->named, pattern);
            continue;
        }
        for (Stated stated = stated_begin(search->source, derivation->named, pattern);
             stated_next(&stated, &fact);)
            add_upwards(search,
                        (Fact){{fact.term[end], property, class ? class : fact.object, fact.extra}},
                        hierarchy);
    }
}

/* Types from the domains or the ranges that name a class, or any class for TERM_NONE. */
static void
read_typing(Search *search, int typing, TermId class)
{
    RdfsSource *source = search->source;
    Terms properties = walk_schema(source, WALK_SUBJECTS, source->typing[typing], class);

    for (int64 i = 0; i < properties.count; i++)
    {
        Terms classes = class != TERM_NONE ? (Terms){1, &class}
                                           : walk_schema(source, WALK_OBJECTS,
                                                         source->typing[typing], properties.ids[i]);

        for (int64 j = 0; j < classes.count; j++)
            read_property(search, properties.ids[i], typed_columns[typing], TERM_NONE,
                          classes.ids[j], source->subclass);
    }
}

/* The same for any class, from the triples of the pattern's subject and not from the schema. */
static void
read_own_typing(Search *search, int typing, Fact pattern)
{
    RdfsSource *source = search->source;
    Fact previous = {0};
    Fact fact;

    search->goes_up = true;
    for (Stated stated = stated_begin(source, search->derivation->named, pattern);
         stated_next(&stated, &fact); previous = fact)
    {
        if (fact.predicate == previous.predicate && fact.extra == previous.extra)
            continue;

        Terms properties = walk_schema(source, WALK_UP, source->subproperty, fact.predicate);

        for (int64 i = 0; i < properties.count; i++)
        {
            Terms classes =
                walk_schema(source, WALK_OBJECTS, source->typing[typing], properties.ids[i]);

            for (int64 j = 0; j < classes.count; j++)
                add_upwards(search,
                            (Fact){{search->derivation->pattern.subject, source->type,
                                    classes.ids[j], fact.extra}},
                            source->subclass);
        }
    }
    search->goes_up = false;
}

/* Types from domains or ranges, through the classes given or the subject's triples if fewer. */
static void
read_typings(Search *search, int typing, Terms classes)
{
    const Derivation *derivation = search->derivation;
    RdfsSource *source = search->source;
    int64 properties = walk_schema(source, WALK_SUBJECTS, source->typing[typing], TERM_NONE).count;
    Fact own = {.extra = derivation->pattern.extra};

    if (properties == 0)
        return;
    own.term[typed_columns[typing]] = derivation->pattern.subject;

    int64 triples = derivation->pattern.subject == TERM_NONE
                        ? PG_INT64_MAX
                        : triples_estimate(&source->base, derivation->named, own);

    if (triples >= classes.count + properties)
        for (int64 i = 0; i < classes.count; i++)
            read_typing(search, typing, classes.ids[i]);
    else if (search->into == NULL)
        search->estimate += triples;
    else
        read_own_typing(search, typing, own);
}

/* For rdf:type, rdfs:subClassOf and rdfs:subPropertyOf. */
static void
read_hierarchical(Search *search, TermId predicate)
{
    RdfsSource *source = search->source;
    TermId hierarchy = object_hierarchy(source, predicate);
    TermId object = search->derivation->pattern.object;
    Terms objects = object == TERM_NONE ? (Terms){1, &object}
                                        : walk_schema(source, WALK_DOWN, hierarchy, object);

    /* A subject has few classes, where a class may have thousands below it. */
    bool from_subject = search->derivation->pattern.subject != TERM_NONE && objects.count > 1;

    search->goes_up = from_subject;
    if (from_subject)
        read_property(search, predicate, FACT_SUBJECT, TERM_NONE, TERM_NONE, hierarchy);
    search->goes_up = false;
    for (int64 i = 0; !from_subject && i < objects.count; i++)
        read_property(search, predicate, FACT_SUBJECT, objects.ids[i], TERM_NONE, hierarchy);
    for (int typing = 0; predicate == source->type && typing < 2; typing++)
        read_typings(search, typing, objects);
}

static void
read_predicate(Search *search, TermId predicate)
{
    Terms below = subproperties(search->source, predicate);

    search->predicate = predicate;
    if (object_hierarchy(search->source, predicate) == TERM_NONE)
        read_property(search, predicate, FACT_SUBJECT, search->derivation->pattern.object,
                      TERM_NONE, TERM_NONE);
    for (int64 i = 0; i < below.count; i++)
        if (object_hierarchy(search->source, below.ids[i]) != TERM_NONE)
            read_hierarchical(search, below.ids[i]);
}

static void
derive_any_predicate(Search *search)
{
    RdfsSource *source = search->source;
    const TermId hierarchical[] = {source->type, source->subclass, source->subproperty};
    Fact fact;

    for (Stated stated = stated_begin(source, search->into->named, search->into->pattern);
         stated_next(&stated, &fact);)
    {
        Terms above = walk_schema(source, WALK_UP, source->subproperty, fact.predicate);

        for (int64 i = 0; i < above.count; i++)
            derivation_add(search->into,
                           (Fact){{fact.subject, above.ids[i], fact.object, fact.extra}});
    }
    for (size_t i = 0; i < lengthof(hierarchical); i++)
    {
        Terms above = walk_schema(source, WALK_UP, source->subproperty, hierarchical[i]);

        for (int64 j = 0; j < above.count; j++)
        {
            search->predicate = above.ids[j];
            read_hierarchical(search, hierarchical[i]);
        }
    }
}

static void
rdfs_derive(Derivation *derivation)
{
    Search search = {(RdfsSource *) derivation->source, derivation, derivation};

    if (derivation->pattern.predicate == TERM_NONE)
        derive_any_predicate(&search);
    else
        read_predicate(&search, derivation->pattern.predicate);
}

static int64
rdfs_estimate(const Derivation *derivation)
{
    Search search = {(RdfsSource *) derivation->source, derivation};

    if (derivation->pattern.predicate == TERM_NONE)
        return triples_estimate(derivation->source, derivation->named, derivation->pattern) + 1;
    read_predicate(&search, derivation->pattern.predicate);
    return search.estimate + 1;
}

static bool
rdfs_adds_to(DerivedSource *base, TermId predicate)
{
    RdfsSource *source = (RdfsSource *) base;

    return predicate == TERM_NONE || object_hierarchy(source, predicate) != TERM_NONE ||
           predicate == source->typing[0] || predicate == source->typing[1] ||
           subproperties(source, predicate).count > 1;
}

Source *
rdfs_source_create(Graph *graph, Source *stated, const RowSet *axioms)
{
    RdfsSource *source = palloc(sizeof(RdfsSource));

    *source = (RdfsSource){
        .base = {.adds_to = rdfs_adds_to, .estimate = rdfs_estimate, .derive = rdfs_derive},
        .axioms = axioms,
        .type = vocabulary_id(graph, RDF_NAMESPACE, "type"),
        .subclass = vocabulary_id(graph, RDFS_NAMESPACE, "subClassOf"),
        .subproperty = vocabulary_id(graph, RDFS_NAMESPACE, "subPropertyOf"),
        .typing = {vocabulary_id(graph, RDFS_NAMESPACE, "domain"),
                   vocabulary_id(graph, RDFS_NAMESPACE, "range")},
        .walks = row_set_make(3)};
    derived_source_init(&source->base, graph, stated);
    return &source->base.base;
}
