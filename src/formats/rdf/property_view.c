/* property_view.c: turns a triple pattern into ranges of facts, and those facts into triples. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "formats/rdf/property_view.h"
#include "store/model/elements.h"
#include "store/model/rdf_terms.h"

/* A name can be a key and an edge label, each with its ranges; then four kinds of reifier. */
#define MAX_SEGMENTS (2 * STORED_RANGES_LIMIT + 4)

static const TermRange any_term = {TERM_NONE, TERM_MAX};

/* A range of facts, which may give triples that the pattern does not match. */
typedef struct Segment
{
    FactOrder order;
    Fact key;
    int bound;
    TermRange range;
    bool reifies; /* each fact gives the triple of its reifier, and not its own */
} Segment;

struct ViewScan
{
    Graph *graph;
    MemoryContext context;
    bool wants_object;
    bool by_object;
    TermId type;
    TermId reifies;
    FactCursor *cursors[FACT_ORDERS];

    TermRange objects;
    Segment segments[MAX_SEGMENTS];
    int segment_count;
    int next_segment;
    FactCursor *cursor; /* on the segment before that one, or NULL */
    Fact previous;      /* the segment's last fact, with its integer's width dropped */
    TermId first_width; /* the first stored object that had the value of previous's */

    TermId columns[3][FACT_BATCH_SIZE];
};

static TermId
iri_id(Graph *graph, RdfText iri)
{
    return dictionary_find_or_local(graph, TAG_IRI, iri.data, iri.length);
}

ViewScan *
view_scan_open(Graph *graph, int wanted, bool by_object)
{
    ViewScan *scanner = palloc(sizeof(ViewScan));

    memset(scanner, 0, offsetof(ViewScan, columns));
    scanner->graph = graph;
    scanner->context = CurrentMemoryContext;
    scanner->wants_object = (wanted & WANT_OBJECT) != 0;
    scanner->by_object = by_object;
    scanner->type = iri_id(graph, RDF_TEXT(RDF_NAMESPACE "type"));
    scanner->reifies = iri_id(graph, RDF_TEXT(RDF_NAMESPACE "reifies"));
    return scanner;
}

static bool
is_any(TermRange range)
{
    return range.first == any_term.first && range.last == any_term.last;
}

static void
add_segment(ViewScan *scanner, Segment segment)
{
    scanner->segments[scanner->segment_count++] = segment;
}

/* key has a stored subject and predicate, either of which may be open. */
static void
add_facts(ViewScan *scanner, Fact key, TermRange objects)
{
    bool open_object = is_any(objects);

    if (key.subject != TERM_NONE && key.predicate != TERM_NONE)
        add_segment(scanner, (Segment){ORDER_PSOX, key, 2, objects});
    else if (key.predicate != TERM_NONE)
        add_segment(scanner, (Segment){open_object && !scanner->by_object ? ORDER_PSOX : ORDER_POSX,
                                       key, 1, objects});
    else
        add_segment(scanner, (Segment){open_object ? ORDER_SPOX : ORDER_OPSX, key, 0, objects});
}

/* Whether a range, which is within one tag or covers all, may hold the objects of a predicate. */
static bool
suits(TermId predicate, TermRange objects)
{
    return is_any(objects) || predicate == TERM_NONE || predicate == TERM_LABEL ||
           term_is_vertex(objects.first) == (term_tag(predicate) == TAG_EDGE_LABEL);
}

static void
add_statements(ViewScan *scanner, TermId subject, TermId predicate, const StoredRanges *objects)
{
    Fact key = {.subject = subject, .predicate = predicate};

    if (subject != TERM_NONE && predicate == TERM_NONE)
    {
        add_segment(scanner, (Segment){ORDER_SPOX, key, 1, any_term});
        return;
    }
    for (int i = 0; i < objects->count; i++)
        if (suits(predicate, objects->ranges[i]))
            add_facts(scanner, key, objects->ranges[i]);
}

static void
add_reifiers_of_triple(ViewScan *scanner, TermId triple)
{
    TermId parts[3];

    rdf_triple_parts(scanner->graph, triple, parts);

    TermId name = view_iri_target(parts[1]);
    TermId object = view_iri_target(parts[2]);
    bool is_edge = term_is_vertex(object);
    Fact key = {.subject = view_iri_target(parts[0]),
                .predicate = term_retag(name, is_edge ? TAG_EDGE_LABEL : TAG_KEY)};

    if (term_tag(name) == TAG_VERTEX_LABEL)
        add_segment(scanner, (Segment){ORDER_PSOX, key, 2,
                                       is_edge ? (TermRange){object, object} : any_term, true});
}

static FactCursor *
seek_segment(ViewScan *scanner, const Segment *segment)
{
    FactCursor **cursor = &scanner->cursors[segment->order];

    if (*cursor == NULL)
    {
        MemoryContext caller = MemoryContextSwitchTo(scanner->context);

        *cursor = cursor_open(scanner->graph, segment->order, WANT_ALL);
        MemoryContextSwitchTo(caller);
    }
    cursor_seek_range(*cursor, &segment->key, segment->bound, segment->range);
    return *cursor;
}

static bool
has_subjects(ViewScan *scanner, TermTag tag)
{
    return cursor_count(
               seek_segment(scanner, &(Segment){ORDER_SPOX, .range = term_tag_range(tag)})) > 0;
}

static void
add_reifiers(ViewScan *scanner, TermId subject)
{
    static const TermTag tags[] = {TAG_EDGE, TAG_NAMED_EDGE, TAG_PROPERTY, TAG_NAMED_PROPERTY};
    TermRange objects = scanner->objects;

    if (term_tag(objects.first) > TAG_TRIPLE || term_tag(objects.last) < TAG_TRIPLE ||
        term_is_vertex(subject))
        return;
    if (subject != TERM_NONE)
        add_segment(scanner, (Segment){ORDER_XSPO, {.extra = subject}, 1, any_term, true});
    else if (objects.first == objects.last)
        add_reifiers_of_triple(scanner, objects.first);
    else
        for (size_t i = 0; i < lengthof(tags); i++)
            if (term_is_edge(term_make(tags[i], 0)) || has_subjects(scanner, tags[i]))
                add_segment(scanner,
                            (Segment){ORDER_XSPO, {{0}}, 0, term_tag_range(tags[i]), true});
}

void
view_scan_seek(ViewScan *scanner, const Fact *pattern, const TermRange *objects)
{
    TermId subject = view_iri_target(pattern->subject);
    TermId name = view_iri_target(pattern->predicate);

    scanner->objects = pattern->object != TERM_NONE ? (TermRange){pattern->object, pattern->object}
                       : objects != NULL            ? *objects
                                                    : any_term;
    scanner->segment_count = scanner->next_segment = 0;
    scanner->cursor = NULL;
    if (subject == TERM_NONE && pattern->subject != TERM_NONE)
        return;

    StoredRanges stored = view_stored_ranges(scanner->graph, scanner->objects);

    if (term_tag(name) == TAG_VERTEX_LABEL)
    {
        add_statements(scanner, subject, term_retag(name, TAG_KEY), &stored);
        add_statements(scanner, subject, term_retag(name, TAG_EDGE_LABEL), &stored);
    }
    if (pattern->predicate == scanner->type)
        add_statements(scanner, subject, TERM_LABEL, &stored);
    if (pattern->predicate == TERM_NONE)
        add_statements(scanner, subject, TERM_NONE, &stored);
    if (pattern->predicate == TERM_NONE || pattern->predicate == scanner->reifies)
        add_reifiers(scanner, subject);
}

int64
view_scan_estimate(ViewScan *scanner)
{
    int64 count = 0;

    for (int i = 0; i < scanner->segment_count; i++)
        count += cursor_count(seek_segment(scanner, &scanner->segments[i]));
    return count;
}

/* Whether the subject has this integer under the same key in a width that sorts earlier. */
static bool
has_narrower_copy(Graph *graph, Fact fact)
{
    while ((fact.object & TERM_VARIANT_MASK) != 0)
    {
        fact.object--;
        if (graph_count(graph, ORDER_POSX, &fact, 3) > 0)
            return true;
    }
    return false;
}

/* Repeats are adjacent, except where an order by object has one integer in several widths. */
static bool
is_repeat(ViewScan *scanner, const Segment *segment, const Fact *fact)
{
    Fact previous = scanner->previous;
    bool is_integer = term_tag(fact->object) == TAG_INTEGER;

    scanner->previous = *fact;
    if (is_integer)
        scanner->previous.object = property_view_term(scanner->graph, fact->object);
    if (scanner->previous.object != previous.object)
    {
        scanner->first_width = fact->object;
        return false;
    }
    if (fact->subject == previous.subject && fact->predicate == previous.predicate)
        return true;
    return fact->object != scanner->first_width &&
           (segment->order == ORDER_POSX || segment->order == ORDER_OPSX) &&
           has_narrower_copy(scanner->graph, *fact);
}

static bool
statement_of(ViewScan *scanner, const Segment *segment, const Fact *fact, Fact *triple)
{
    if (fact->predicate == TERM_SUPPLIED_ID || is_repeat(scanner, segment, fact))
        return false;
    triple->subject = view_iri_of(fact->subject);
    triple->predicate =
        fact->predicate == TERM_LABEL ? scanner->type : view_iri_of(fact->predicate);
    if (scanner->wants_object || !is_any(scanner->objects))
        triple->object = property_view_term(scanner->graph, fact->object);
    return true;
}

static bool
reification_of(ViewScan *scanner, const Fact *fact, Fact *triple)
{
    Graph *graph = scanner->graph;

    if (!term_is_edge(fact->extra) &&
        graph_count(graph, ORDER_SPOX, &(Fact){.subject = fact->extra}, 1) == 0)
        return false;
    triple->subject = view_iri_of(fact->extra);
    triple->predicate = scanner->reifies;
    if (!scanner->wants_object && is_any(scanner->objects))
        return true;

    TermId parts[3] = {view_iri_of(fact->subject), view_iri_of(fact->predicate),
                       property_view_term(graph, fact->object)};

    triple->object = rdf_triple_id(graph, parts, MISSING_IS_LOCAL);
    return triple->object != TERM_NONE;
}

static int
convert_batch(ViewScan *scanner, const Segment *segment, const FactBatch *facts)
{
    int count = 0;

    for (int i = 0; i < facts->count; i++)
    {
        Fact fact = {.term = {facts->column[0][i], facts->column[1][i], facts->column[2][i],
                              facts->column[3][i]}};
        Fact triple = {0};
        bool made = segment->reifies ? reification_of(scanner, &fact, &triple)
                                     : statement_of(scanner, segment, &fact, &triple);

        if (!made || triple.object < scanner->objects.first ||
            triple.object > scanner->objects.last)
            continue;
        for (int column = 0; column < 3; column++)
            scanner->columns[column][count] = triple.term[column];
        count++;
    }
    return count;
}

bool
view_scan_next(ViewScan *scanner, FactBatch *batch)
{
    *batch = (FactBatch){0, {scanner->columns[0], scanner->columns[1], scanner->columns[2]}};
    while (batch->count == 0)
    {
        FactBatch facts;

        query_tick();
        if (scanner->cursor != NULL && cursor_next(scanner->cursor, &facts))
            batch->count =
                convert_batch(scanner, &scanner->segments[scanner->next_segment - 1], &facts);
        else if (scanner->next_segment == scanner->segment_count)
            return false;
        else
        {
            scanner->cursor = seek_segment(scanner, &scanner->segments[scanner->next_segment++]);
            scanner->previous = (Fact){0};
        }
    }
    return true;
}
