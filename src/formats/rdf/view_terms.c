/* view_terms.c: converts the values that are not stored alike in both models. */
#include "graticule.h"

#include "utils/memutils.h"

#include "formats/rdf/view_terms.h"
#include "formats/value_json.h"
#include "store/model/rdf_terms.h"
#include "store/model/value_terms.h"
#include "value/property/temporal.h"
#include "value/rdf/geo_literal.h"
#include "value/scalar/decimal.h"
#include "value/xsd/time.h"

#define UUID_NAMESPACE "urn:uuid:"

/* For a duration whose parts differ in sign, which XSD cannot spell. */
#define MIXED_DURATION VIEW_NAMESPACE "duration"

static RdfTerm
number_literal(Value number)
{
    if (number.type == VALUE_FLOAT)
        return rdf_literal(xsd_number_print(&(XsdNumber){NUMBER_FLOAT, .real = number.real}),
                           XSD_FLOAT);
    if (number.type == VALUE_DOUBLE)
        return rdf_literal(xsd_number_print(&(XsdNumber){NUMBER_DOUBLE, .real = number.real}),
                           XSD_DOUBLE);
    return rdf_literal(rdf_text(decimal_to_cstring(number_to_decimal(number))),
                       number.type == VALUE_BIG_DECIMAL ? XSD_DECIMAL : XSD_INTEGER);
}

static RdfTerm
duration_literal(Duration duration)
{
    bool has_plus = duration.months > 0 || duration.days > 0 || duration.seconds > 0 ||
                    (duration.seconds == 0 && duration.nanos > 0);
    bool has_minus = duration.months < 0 || duration.days < 0 || duration.seconds < 0;
    StringInfo text = makeStringInfo();
    Duration size;

    if (has_minus && (has_plus || !duration_multiply(duration, -1, &size)))
    {
        duration_print(text, duration);
        return rdf_typed_literal(rdf_text(text->data), RDF_TEXT(MIXED_DURATION));
    }
    appendStringInfoString(text, has_minus ? "-" : "");
    duration_print(text, has_minus ? size : duration);
    return rdf_literal(rdf_text(text->data), XSD_DURATION);
}

/* XSD has no place for the name of a zone. */
static RdfTerm
moment_literal(Value moment)
{
    int parts = moment_parts(moment.type);
    DateTime datetime = *moment.datetime;
    StringInfo text = makeStringInfo();

    datetime.zone = NULL;
    iso8601_print(text, datetime, parts, TIME_STYLE_EXACT);
    return rdf_literal(rdf_text(text->data + (text->data[0] == '+')),
                       !(parts & CLOCK_TIME) ? XSD_DATE
                       : parts & CLOCK_DATE  ? XSD_DATE_TIME
                                             : XSD_TIME);
}

RdfTerm
view_literal_of_value(Graph *graph, Value value)
{
    StringInfoData text;

    if (value.type == VALUE_STRING)
        return rdf_literal((RdfText){value.string, (int) value.length}, XSD_STRING);
    if (value.type == VALUE_BOOLEAN)
        return rdf_literal(rdf_text(value.boolean ? "true" : "false"), XSD_BOOLEAN);
    if (value_is_number(value))
        return number_literal(value);
    if (value.type == VALUE_GEOMETRY)
        return geo_literal_from_geometry((const Geometry *) value.geometry);
    if (value.type == VALUE_UUID)
        return rdf_iri(rdf_text(psprintf(UUID_NAMESPACE "%s", value_to_cstring(value, NULL))));
    if (value_is_temporal(value))
        return value.type == VALUE_DURATION ? duration_literal(*value.duration)
                                            : moment_literal(value);

    ElementView view = element_view_of_graph(graph);

    initStringInfo(&text);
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
    RdfTerm term = view_literal_of_value(graph, term_value(graph, stored));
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

static void
add_moment(StoredRanges *found, Graph *graph, const RdfTerm *term)
{
    XsdMoment moment;
    int parts = CLOCK_TIME | CLOCK_OFFSET | (term->datatype == XSD_TIME ? 0 : CLOCK_DATE);

    /* A graph's offsets go beyond those of XSD. */
    if (!xsd_moment_parse(term->text, term->datatype, &moment))
    {
        moment.has_zone = true;
        if (!iso8601_parse(term->text.data, term->text.length, parts, &moment.start))
            return;
    }

    ValueType type = term->datatype == XSD_DATE ? VALUE_DATE
                     : term->datatype == XSD_TIME
                         ? (moment.has_zone ? VALUE_TIME : VALUE_LOCAL_TIME)
                     : moment.has_zone ? VALUE_DATETIME
                                       : VALUE_LOCAL_DATETIME;

    add_value(found, graph, value_moment(type, moment.start));

    /* Any named zone may lie behind an offset. */
    if (type == VALUE_DATETIME && (found->count == 0 || term_is_temporal(found->ranges[0].first)))
        found->count++;
    if (type == VALUE_DATETIME)
        found->ranges[found->count - 1] = term_tag_range(TAG_VALUE);
}

static StoredRanges
ranges_of_local_term(Graph *graph, TermId id)
{
    RdfTerm term = rdf_term_read(graph, id);
    RdfText text = term.text;
    int start = strlen(UUID_NAMESPACE);
    StoredRanges found = {0};
    Value uuid;

    if (term.kind == RDF_IRI && text.length > start &&
        uuid_parse(text.data + start, text.length - start, &uuid))
        add_value(&found, graph, uuid);
    else if (term.kind != RDF_LITERAL)
        return found;
    else if (term.datatype == GEO_WKT_LITERAL)
        add_geometry(&found, graph, &term);
    else if (term.datatype == XSD_DATE_TIME || term.datatype == XSD_DATE ||
             term.datatype == XSD_TIME)
        add_moment(&found, graph, &term);
    else if (term_tag(id) == TAG_NUMBER_LITERAL)
        found = large_numbers();
    else if (term.datatype == XSD_DURATION ||
             rdf_text_equal(term.other_datatype, RDF_TEXT(MIXED_DURATION)) ||
             rdf_text_equal(term.other_datatype, RDF_TEXT(RDF_NAMESPACE "JSON")))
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
    if (first >= TAG_VALUE && last <= TAG_NUMBER)
        return (StoredRanges){0};
    if (first == last && first == TAG_LITERAL)
        return one_range(term_tag_range(TAG_VALUE));
    if (first == last && first == TAG_NUMBER_LITERAL)
        return large_numbers();
    if (first == last && first == TAG_GEOMETRY_LITERAL)
        return one_range(term_tag_range(TAG_GEOMETRY));
    return one_range((TermRange){TERM_NONE, TERM_MAX});
}

TermRanges
view_moment_ranges(const DateTime *low, const DateTime *high)
{
    TermRanges ranges =
        value_ranges_between(low != NULL ? &VALUE_OF(VALUE_DATETIME, .datetime = low) : NULL,
                             high != NULL ? &VALUE_OF(VALUE_DATETIME, .datetime = high) : NULL);

    for (int i = 0; i < ranges.count; i++)
        if (term_tag(ranges.ranges[i].first) == TAG_VALUE)
            ranges.ranges[i] = term_tag_range(TAG_LITERAL);
    return ranges;
}
