/* view_rdf.c: shows RDF triples as vertices, edges and properties. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "gremlin/access/view_rdf.h"
#include "store/model/rdf_terms.h"
#include "store/model/value_terms.h"
#include "value/property/number.h"
#include "value/rdf/geo_literal.h"

#define SHOWN_CHARACTERS 2000

static Value
string_of(RdfText text)
{
    return value_string(text.data, text.length);
}

static ValueType
number_type(RdfDatatype datatype)
{
    switch (datatype)
    {
        case XSD_DOUBLE:
            return VALUE_DOUBLE;
        case XSD_FLOAT:
            return VALUE_FLOAT;
        case XSD_DECIMAL:
            return VALUE_BIG_DECIMAL;
        case XSD_LONG:
            return VALUE_LONG;
        case XSD_INT:
            return VALUE_INT;
        case XSD_SHORT:
            return VALUE_SHORT;
        case XSD_BYTE:
            return VALUE_BYTE;
        default:
            return datatype >= XSD_INTEGER && datatype <= XSD_UNSIGNED_BYTE ? VALUE_BIG_INTEGER
                                                                            : VALUE_NULL;
    }
}

/* A literal that Gremlin has no type for, or that is malformed, is its text. */
static Value
literal_value(const RdfTerm *literal)
{
    Value text = string_of(literal->text);
    ValueType type = number_type(literal->datatype);
    DateTime datetime;
    Value value;

    if (type == VALUE_BIG_INTEGER && number_parse(text.string, text.length, VALUE_LONG, &value))
        return value_whole(value.integer);
    if ((type == VALUE_DOUBLE || type == VALUE_FLOAT) &&
        (value_is_text(text, "INF") || value_is_text(text, "+INF") || value_is_text(text, "-INF")))
        return VALUE_OF(type, .real = text.string[0] == '-' ? -INFINITY : INFINITY);
    if (type != VALUE_NULL && number_parse(text.string, text.length, type, &value))
        return value;
    if (literal->datatype == XSD_BOOLEAN &&
        (value_is_text(text, "true") || value_is_text(text, "1")))
        return value_boolean(true);
    if (literal->datatype == XSD_BOOLEAN &&
        (value_is_text(text, "false") || value_is_text(text, "0")))
        return value_boolean(false);
    if (literal->datatype >= XSD_DATE_TIME && literal->datatype <= XSD_DATE &&
        datetime_parse(text.string, text.length, &datetime))
        return value_datetime(datetime);

    /* In longitude and latitude, as the spatial index has it. */
    const Geometry *geometry = rdf_is_geo_literal(literal) ? geo_literal_lon_lat(literal) : NULL;

    return geometry != NULL ? value_geometry(geometry) : text;
}

static void
append_term(StringInfo out, const RdfTerm *term)
{
    if (term->kind == RDF_LITERAL)
        text_append_json(out, term->text.data, term->text.length);
    else if (term->kind != RDF_TRIPLE)
    {
        appendStringInfoString(out, term->kind == RDF_BLANK ? "_:" : "");
        text_append(out, term->text.data, term->text.length);
    }
    else
        for (int i = 0; i < 3; i++)
        {
            appendStringInfoString(out, i == 0 ? "" : " ");
            append_term(out, &term->parts[i]);
        }
}

Value
rdf_view_read(void *source, TermId id)
{
    Graph *graph = ((Run *) source)->graph;

    /* What an algorithm lays over the graph is in a property graph's terms. */
    if (term_tag(id) < TAG_IRI || term_is_temporal(id) ||
        (term_tag(id) >= TAG_VALUE && term_tag(id) <= TAG_NUMBER))
        return term_value(graph, id);

    RdfTerm term = rdf_term_read(graph, id);
    if (term.kind == RDF_IRI)
        return string_of(term.text);
    if (term.kind == RDF_LITERAL)
        return literal_value(&term);

    StringInfo text = makeStringInfo();
    append_term(text, &term);
    return value_string(text->data, text->len);
}

static TermId
find_iri(Run *run, RdfText iri)
{
    RdfTerm term = rdf_iri(iri);

    return rdf_term_id(run->graph, &term, MISSING_IS_NONE);
}

/* Two IRIs may differ only after more than an excerpt shows. */
static char *
shown_iri(RdfText iri)
{
    return pnstrdup(iri.data, utf8_skip(iri.data, iri.length, SHOWN_CHARACTERS));
}

static __attribute__((noreturn)) void
fail_ambiguous(RdfText name, RdfText first, RdfText second)
{
    ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("\"%s\" could be <%s> or <%s>", rdf_text_excerpt(name), shown_iri(first),
                           shown_iri(second)),
                    errdetail("The graph's loads gave its prefix both meanings."),
                    errhint("Write the IRI in full.")));
}

/* Where loads have given the prefix several IRIs, the graph must know the name under only one. */
static TermId
find_prefixed(Run *run, RdfText name)
{
    const char *colon = memchr(name.data, ':', name.length);
    TermId found = TERM_NONE;
    RdfText found_iri = {0};
    ListCell *cell;

    if (colon == NULL || memchr(name.data, '\0', colon - name.data) != NULL)
        return TERM_NONE;
    foreach (cell, graph_prefix_iris(run->graph, pnstrdup(name.data, colon - name.data)))
    {
        RdfText local = rdf_text_after(name, colon - name.data + 1);
        StringInfo text = makeStringInfo();

        query_tick();
        appendStringInfoString(text, lfirst(cell));
        text_append(text, local.data, local.length);

        RdfText iri = {text->data, text->len};
        TermId term = find_iri(run, iri);

        if (term == TERM_NONE)
            continue;
        if (found != TERM_NONE)
            fail_ambiguous(name, iri, found_iri);
        found = term;
        found_iri = iri;
    }
    return found;
}

/* An edge's id is the ids of its subject, predicate and object, parted by spaces. */
static TermId
find_triple(Run *run, Value id)
{
    TermId parts[3];

    for (int i = 0; i < 3; i++)
    {
        const char *space = memchr(id.string, ' ', id.length);
        uint32 length = space == NULL ? id.length : space - id.string;

        if ((space == NULL) != (i == 2))
            return TERM_NONE;
        parts[i] = rdf_view_term(run, value_string(id.string, length));
        id = value_string(id.string + length + (i < 2), id.length - length - (i < 2));
    }
    return rdf_triple_id(run->graph, parts, MISSING_IS_LOCAL);
}

TermId
rdf_view_term(Run *run, Value name)
{
    if (name.type != VALUE_STRING)
        return TERM_NONE;
    if (memchr(name.string, ' ', name.length) != NULL)
        return find_triple(run, name);

    RdfText text = {name.string, name.length};
    if (rdf_text_starts_with(text, RDF_TEXT("_:")))
    {
        RdfTerm blank = rdf_blank(rdf_text_after(text, 2));

        return rdf_term_id(run->graph, &blank, MISSING_IS_NONE);
    }

    TermId term = find_iri(run, text);

    return term != TERM_NONE ? term : find_prefixed(run, text);
}

static bool
same_triple(const Fact *left, const Fact *right)
{
    return left->subject == right->subject && left->predicate == right->predicate &&
           left->object == right->object;
}

int64
rdf_view_select(Fact *facts, int64 count, bool edges)
{
    int64 kept = 0;

    for (int64 i = 0; i < count; i++)
    {
        TermId object = facts[i].object;

        query_tick();
        if (!(edges ? rdf_view_is_vertex(object) : rdf_id_kind(object) == RDF_LITERAL) ||
            (kept > 0 && same_triple(&facts[kept - 1], &facts[i])))
            continue;
        facts[kept] = facts[i];
        facts[kept++].extra = TERM_NONE;
    }
    return kept;
}

TermId
rdf_view_id(Run *run, const Fact *fact)
{
    return rdf_triple_id(run->graph, fact->term, MISSING_IS_LOCAL);
}

ValueList *
rdf_view_reifiers(Run *run, Value element)
{
    ValueSet *reifiers = set_create(1);
    Fact fact = {.object = value_element_term(element)};

    if (term_is_local(fact.object))
        return &reifiers->members;

    FactCursor *cursor = cursor_open(run->graph, ORDER_OPSX, WANT_ALL);
    fact.predicate = find_iri(run, RDF_TEXT(RDF_NAMESPACE "reifies"));
    cursor_seek(cursor, &fact, 2);
    while (cursor_next_fact(cursor, &fact))
        set_add(reifiers, value_vertex(fact.subject));
    cursor_close(cursor);
    return &reifiers->members;
}

bool
rdf_view_has_vertex(Run *run, TermId term)
{
    Fact key = {.subject = term, .object = term};
    Fact found;

    return rdf_view_is_vertex(term) && (graph_first(run->graph, ORDER_SPOX, &key, 1, &found) ||
                                        graph_first(run->graph, ORDER_OPSX, &key, 1, &found));
}

bool
rdf_view_find_edge(Run *run, TermId triple, Value *edge)
{
    Fact key = {0};
    Fact found;

    if (term_tag(triple) != TAG_TRIPLE)
        return false;
    rdf_triple_parts(run->graph, triple, key.term);
    *edge = value_edge(key.subject, key.predicate, key.object, triple);
    return rdf_view_is_vertex(key.object) && graph_first(run->graph, ORDER_SPOX, &key, 3, &found);
}

/* The first term from least on in the cursor's leading column, or TERM_MAX. */
static TermId
next_distinct(FactCursor *cursor, FactColumn column, TermId least)
{
    Fact fact;

    cursor_skip_to(cursor, least);
    return cursor_next_fact(cursor, &fact) ? fact.term[column] : TERM_MAX;
}

static bool
each_vertex(Run *run, ValueVisitor visit, void *context)
{
    FactCursor *subjects = cursor_open(run->graph, ORDER_SPOX, WANT_ALL);
    FactCursor *objects = cursor_open(run->graph, ORDER_OPSX, WANT_ALL);
    TermId subject = TERM_NONE;
    TermId object = TERM_NONE;
    bool more = true;

    cursor_seek(subjects, &(Fact){0}, 0);
    cursor_seek(objects, &(Fact){0}, 0);
    for (TermId least = term_make(TAG_IRI, 0); more; least++)
    {
        query_tick();
        if (subject < least)
            subject = next_distinct(subjects, FACT_SUBJECT, least);
        if (object < least)
            object = next_distinct(objects, FACT_OBJECT, least);
        least = Min(subject, object);
        if (!rdf_view_is_vertex(least))
            break;
        more = visit(context, value_vertex(least));
    }
    cursor_close(subjects);
    cursor_close(objects);
    return more;
}

bool
rdf_view_each(Run *run, ValueType type, ValueVisitor visit, void *context)
{
    if (type == VALUE_VERTEX)
        return each_vertex(run, visit, context);

    FactCursor *cursor = cursor_open(run->graph, ORDER_SPOX, WANT_ALL);
    Fact last = {0};
    Fact fact;
    bool more = true;

    cursor_seek(cursor, &last, 0);
    for (; more && cursor_next_fact(cursor, &fact); last = fact)
        if (!same_triple(&fact, &last) && rdf_view_select(&fact, 1, true) == 1)
            more =
                visit(context, value_edge_at((&(ValueEdge){fact.subject, fact.predicate,
                                                           fact.object, rdf_view_id(run, &fact)})));
    cursor_close(cursor);
    return more;
}
