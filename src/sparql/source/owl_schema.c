/* owl_schema.c: walks over subproperties, equivalent and inverse properties, and symmetry. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/source/owl_schema.h"

#define OWL_NAMESPACE "http://www.w3.org/2002/07/owl#"

/* OWL's own properties that are symmetric, and what in RDFS each is a subproperty of. */
static const char *const built_in[][2] = {
    {"equivalentProperty", "subPropertyOf"},
    {"equivalentClass", "subClassOf"},
    {"inverseOf", NULL},
};

struct OwlSchema
{
    DerivedSource *reader;
    TermId built_in[lengthof(built_in)][2];
    TermId subproperty;
    TermId equivalent;
    TermId inverse;
    RowSet symmetric;
    RowSet transitive;

    RowSet walks; /* a property, and whether the walk goes up */
    KinList *walked;
    int64 walked_capacity;
};

static RowSet
properties_of_type(DerivedSource *reader, const char *name)
{
    Fact pattern = {.predicate = vocabulary_id(reader->graph, RDF_NAMESPACE, "type"),
                    .object = vocabulary_id(reader->graph, OWL_NAMESPACE, name)};
    RowSet found = row_set_make(1);
    Fact fact;

    for (int named = 0; named < 2; named++)
        for (TripleReader triples = triples_begin(reader, named, pattern);
             triples_next(&triples, &fact);)
            row_set_add(&found, &fact.subject);
    return found;
}

OwlSchema *
owl_schema_create(DerivedSource *reader)
{
    OwlSchema *schema = palloc(sizeof(OwlSchema));
    Graph *graph = reader->graph;

    *schema = (OwlSchema){reader,
                          .subproperty = vocabulary_id(graph, RDFS_NAMESPACE, "subPropertyOf"),
                          .equivalent = vocabulary_id(graph, OWL_NAMESPACE, "equivalentProperty"),
                          .inverse = vocabulary_id(graph, OWL_NAMESPACE, "inverseOf"),
                          .symmetric = properties_of_type(reader, "SymmetricProperty"),
                          .transitive = properties_of_type(reader, "TransitiveProperty"),
                          .walks = row_set_make(2)};
    for (size_t i = 0; i < lengthof(built_in); i++)
    {
        schema->built_in[i][0] = vocabulary_id(graph, OWL_NAMESPACE, built_in[i][0]);
        if (built_in[i][1] != NULL)
            schema->built_in[i][1] = vocabulary_id(graph, RDFS_NAMESPACE, built_in[i][1]);
        row_set_add(&schema->symmetric, &schema->built_in[i][0]);
    }
    return schema;
}

/* Adds, with this turn, the other ends of the schema's triples that have a property at one end. */
static void
follow(const OwlSchema *schema, Kin from, TermId predicate, FactColumn end, RowSet *found)
{
    Fact pattern = {.predicate = predicate};
    Fact fact;

    pattern.term[end] = from.property;
    for (int named = 0; named < 2; named++)
        for (TripleReader triples = triples_begin(schema->reader, named, pattern);
             triples_next(&triples, &fact);)
            row_set_add(found, (TermId[]){fact.term[other_end(end)], from.turn});
}

static void
take_step(const OwlSchema *schema, Kin from, bool goes_up, RowSet *found)
{
    Kin turned = {from.property, from.turn == TURN_ROUND ? TURN_ROUND_AND_BACK : TURN_ROUND};

    follow(schema, from, schema->subproperty, goes_up ? FACT_SUBJECT : FACT_OBJECT, found);
    follow(schema, from, schema->equivalent, FACT_SUBJECT, found);
    follow(schema, from, schema->equivalent, FACT_OBJECT, found);
    follow(schema, turned, schema->inverse, FACT_SUBJECT, found);
    follow(schema, turned, schema->inverse, FACT_OBJECT, found);
    if (row_set_find(&schema->symmetric, &from.property) >= 0)
        row_set_add(found, (TermId[]){turned.property, turned.turn});
    for (size_t i = 0; i < lengthof(built_in); i++)
        if (built_in[i][1] != NULL && schema->built_in[i][!goes_up] == from.property)
            row_set_add(found, (TermId[]){schema->built_in[i][goes_up], from.turn});
}

static Kin
kin_at(const RowSet *found, int64 number)
{
    return (Kin){row_set_row(found, number)[0], row_set_row(found, number)[1]};
}

static KinList
find_kin(const OwlSchema *schema, TermId property, bool goes_up)
{
    RowSet found = row_set_make(2);

    row_set_add(&found, (TermId[]){property, TURN_NONE});
    for (int64 i = 0; i < found.count; i++)
        take_step(schema, kin_at(&found, i), goes_up, &found);

    Kin *items = palloc(found.count * sizeof(Kin));
    KinList list = {0, items};

    for (int64 i = 0; i < found.count; i++)
    {
        Kin kin = kin_at(&found, i);

        /* It would only give some of the same triples again. */
        if (kin.turn == TURN_ROUND_AND_BACK &&
            row_set_find(&found, (TermId[]){kin.property, TURN_NONE}) >= 0)
            continue;
        items[list.count++] = kin;
        list.has_turn |= kin.turn != TURN_NONE;
        list.has_transitive |= row_set_find(&schema->transitive, &kin.property) >= 0;
    }
    row_set_free(&found);
    return list;
}

static KinList
walk(OwlSchema *schema, TermId property, bool goes_up)
{
    TermId key[] = {property, goes_up};
    int64 number = row_set_find(&schema->walks, key);

    if (number >= 0)
        return schema->walked[number];

    MemoryContext caller = MemoryContextSwitchTo(schema->reader->context);
    KinList list = find_kin(schema, property, goes_up);

    number = row_set_number(&schema->walks, key);
    schema->walked =
        array_grow(schema->walked, &schema->walked_capacity, number + 1, sizeof(KinList));
    MemoryContextSwitchTo(caller);
    return schema->walked[number] = list;
}

KinList
owl_properties_below(OwlSchema *schema, TermId property)
{
    return walk(schema, property, false);
}

KinList
owl_properties_above(OwlSchema *schema, TermId property)
{
    return walk(schema, property, true);
}

const RowSet *
owl_transitive_properties(const OwlSchema *schema)
{
    return &schema->transitive;
}
