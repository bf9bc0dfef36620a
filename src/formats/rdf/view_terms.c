/* view_terms.c: converts the values that are not stored alike in both models. */
#include "graticule.h"

#include "utils/memutils.h"

#include "formats/rdf/view_terms.h"
#include "formats/value_json.h"
#include "store/model/rdf_terms.h"
#include "store/model/value_terms.h"
#include "value/rdf/geo_literal.h"
#include "value/scalar/decimal.h"

#define UUID_NAMESPACE "urn:uuid:"

static RdfTerm
number_literal(Value number)
{
    if (value_is_real(number))
        return rdf_literal(xsd_number_print(&(XsdNumber){NUMBER_DOUBLE, .real = number.real}),
                           XSD_DOUBLE);
    return rdf_literal(rdf_text(decimal_to_cstring(number_to_decimal(number))),
                       number.type == VALUE_BIG_DECIMAL ? XSD_DECIMAL : XSD_INTEGER);
}

static RdfTerm
term_of_value(Graph *graph, Value value)
{
    StringInfoData text;

    if (value_is_number(value))
        return number_literal(value);
    if (value.type == VALUE_GEOMETRY)
        return geo_literal_from_geometry((const Geometry *) value.geometry);
    if (value.type == VALUE_UUID)
        return rdf_iri(rdf_text(psprintf(UUID_NAMESPACE "%s", value_to_cstring(value, NULL))));

    initStringInfo(&text);
    if (value.type == VALUE_DATETIME)
    {
        datetime_print(&text, *value.datetime, true);
        return rdf_literal(rdf_text(text.data), XSD_DATE_TIME);
    }

    ElementView view = element_view_of_graph(graph);

    JsonbToCString(&text, &value_to_jsonb(value, &view)->root, 0);
    return rdf_typed_literal(rdf_text(text.data), RDF_TEXT(RDF_NAMESPACE "JSON"));
}

static MemoryContext
enter_scratch(void)
{
    return MemoryContextSwitchTo(
        AllocSetContextCreate(CurrentMemoryContext, "viewed term", ALLOCSET_DEFAULT_SIZES));
}

TermId
view_term_of_value(Graph *graph, TermId stored)
{
    MemoryContext caller = enter_scratch();
    RdfTerm term = term_of_value(graph, term_value(graph, stored));
    TermId id = rdf_term_id(graph, &term, MISSING_IS_LOCAL);

    MemoryContextDelete(MemoryContextSwitchTo(caller));
    return id;
}

static StoredRanges
one_range(TermRange range)
{
    return (StoredRanges){1, {range}};
}

/* Those that do not fit in an id. Decimals among them are under TAG_VALUE. */
static StoredRanges
large_numbers(void)
{
    return (StoredRanges){2, {term_tag_range(TAG_VALUE), term_tag_range(TAG_NUMBER)}};
}

static void
add_value(StoredRanges *found, Graph *graph, Value value)
{
    TermId stored = value_term_find(graph, value);

    if (stored != TERM_NONE)
        found->ranges[found->count++] = (TermRange){stored, stored};
}

static void
add_geometry(StoredRanges *found, Graph *graph, const RdfTerm *term)
{
    GeoLiteral literal;

    if (!geo_literal_read(term, &literal))
        return;
    add_value(found, graph, value_geometry(literal.geometry));
    if (geometry_srid(literal.geometry) != SRID_UNKNOWN)
        add_value(found, graph,
                  value_geometry(geometry_set_srid(geometry_copy(literal.geometry), SRID_UNKNOWN)));
}

static StoredRanges
ranges_of_local_term(Graph *graph, TermId id)
{
    RdfTerm term = rdf_term_read(graph, id);
    RdfText text = term.text;
    int start = strlen(UUID_NAMESPACE);
    StoredRanges found = {0};
    DateTime datetime;
    Value uuid;

    if (term.kind == RDF_IRI && text.length > start &&
        uuid_parse(text.data + start, text.length - start, &uuid))
        add_value(&found, graph, uuid);
    else if (term.kind != RDF_LITERAL)
        return found;
    else if (term.datatype == GEO_WKT_LITERAL)
        add_geometry(&found, graph, &term);
    else if (term.datatype == XSD_DATE_TIME && datetime_parse(text.data, text.length, &datetime))
        add_value(&found, graph, value_datetime(datetime));
    else if (term_tag(id) == TAG_NUMBER_LITERAL)
        found = large_numbers();
    else if (rdf_text_equal(term.other_datatype, RDF_TEXT(RDF_NAMESPACE "JSON")))
        found = one_range(term_tag_range(TAG_VALUE));
    return found;
}

static StoredRanges
ranges_of_term(Graph *graph, TermId id)
{
    TermId target = view_iri_target(id);

    if (target != TERM_NONE)
        return one_range((TermRange){target, target});
    if (!term_is_local(id))
        return one_range((TermRange){id, id});

    MemoryContext caller = enter_scratch();
    StoredRanges found = ranges_of_local_term(graph, id);

    MemoryContextDelete(MemoryContextSwitchTo(caller));
    return found;
}

StoredRanges
view_stored_ranges(Graph *graph, TermRange viewed)
{
    TermTag first = term_tag(viewed.first);
    TermTag last = term_tag(viewed.last);

    if (first >= TAG_BOOLEAN)
        return one_range(
            (TermRange){viewed.first, viewed.last | (last == TAG_INTEGER ? TERM_VARIANT_MASK : 0)});
    if (viewed.first == viewed.last)
        return ranges_of_term(graph, viewed.first);
    if (first == last && first == TAG_STRING)
        return one_range(viewed);
    if (first == last && first == TAG_NUMBER_LITERAL)
        return large_numbers();
    if (first == last && first == TAG_GEOMETRY_LITERAL)
        return one_range(term_tag_range(TAG_GEOMETRY));
    return one_range((TermRange){TERM_NONE, TERM_MAX});
}
