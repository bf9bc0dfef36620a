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
    bool by_reifier;
    TermId type;
    TermId reifies;
    FactCursor *cursors[FACT_ORDERS][2]; /* the second for a plain range of edges */

    Fact pattern;
    TermRange objects;
    Segment segments[MAX_SEGMENTS];
    int segment_count;
    int next_segment;
    FactCursor *cursor; /* on the segment before that one, or NULL */
    Fact previous;      /* the segment's last fact, with its integer's width dropped */
    TermId first_width; /* the first stored object that had the value of previous's */

    TermId columns[FACT_COLUMNS][FACT_BATCH_SIZE];
};

static TermId
iri_id(Graph *graph, RdfText iri)
{
    return dictionary_find_or_local(graph, TAG_IRI, iri.data, iri.length);
}

ViewScan *
view_scan_open(Graph *graph, int wanted, bool by_object, bool by_reifier)
{
    ViewScan *scan = palloc(sizeof(ViewScan));

    memset(scan, 0, offsetof(ViewScan, columns));
    scan->graph = graph;
    scan->context = CurrentMemoryContext;
    scan->wants_object = (wanted & WANT_OBJECT) != 0;
    scan->by_object = by_object;
    scan->by_reifier = by_reifier;
    scan->type = iri_id(graph, RDF_TEXT(RDF_NAMESPACE "type"));
    scan->reifies = iri_id(graph, RDF_TEXT(RDF_NAMESPACE "reifies"));
    return scan;
}

static bool
is_any(TermRange range)
{
    return range.first == any_term.first && range.last == any_term.last;
}

static void
add_segment(ViewScan *scan, Segment segment)
{
    scan->segments[scan->segment_count++] = segment;
}

/* key has a stored subject and predicate, either of which may be open. */
static void
add_facts(ViewScan *scan, Fact key, TermRange objects)
{
    bool open_object = is_any(objects);

    if (key.subject != TERM_NONE && key.predicate != TERM_NONE)
        add_segment(scan, (Segment){ORDER_PSOX, key, 2, objects});
    else if (key.predicate != TERM_NONE)
        add_segment(scan, (Segment){open_object && !scan->by_object ? ORDER_PSOX : ORDER_POSX, key,
                                    1, objects});
    else
        add_segment(scan, (Segment){open_object ? ORDER_SPOX : ORDER_OPSX, key, 0, objects});
}

/* Whether a range, which is within one tag or covers all, may hold the objects of a predicate. */
static bool
suits(TermId predicate, TermRange objects)
{
    return is_any(objects) || predicate == TERM_NONE || predicate == TERM_LABEL ||
           term_is_vertex(objects.first) == (term_tag(predicate) == TAG_EDGE_LABEL);
}

static void
add_statements(ViewScan *scan, TermId subject, TermId predicate, const StoredRanges *objects)
{
    Fact key = {.subject = subject, .predicate = predicate};

    if (subject != TERM_NONE && predicate == TERM_NONE)
    {
        add_segment(scan, (Segment){ORDER_SPOX, key, 1, any_term});
        return;
    }
    for (int i = 0; i < objects->count; i++)
        if (suits(predicate, objects->ranges[i]))
            add_facts(scan, key, objects->ranges[i]);
}

static void
add_reifiers_of_triple(ViewScan *scan, TermId triple)
{
    TermId parts[3];

    rdf_triple_parts(scan->graph, triple, parts);

    TermId name = view_iri_target(parts[1]);
    TermId object = view_iri_target(parts[2]);
    bool is_edge = term_is_vertex(object);
    Fact key = {.subject = view_iri_target(parts[0]),
                .predicate = term_retag(name, is_edge ? TAG_EDGE_LABEL : TAG_KEY)};

    if (term_tag(name) == TAG_VERTEX_LABEL)
        add_segment(scan, (Segment){ORDER_PSOX, key, 2,
                                    is_edge ? (TermRange){object, object} : any_term, true});
}

/* Whether each of its facts is an edge that matches, so that only their ends need converting. */
static bool
is_plain_edges(const ViewScan *scan, const Segment *segment)
{
    return !segment->reifies && term_tag(segment->key.predicate) == TAG_EDGE_LABEL &&
           (is_any(scan->objects) || segment->range.first == segment->range.last);
}

static FactCursor *
seek_segment(ViewScan *scan, const Segment *segment)
{
    bool is_plain = is_plain_edges(scan, segment);
    FactCursor **cursor = &scan->cursors[segment->order][is_plain];
    int ends = WANT_SUBJECT | WANT_OBJECT | (scan->by_reifier ? WANT_EXTRA : 0);

    if (*cursor == NULL)
    {
        MemoryContext caller = MemoryContextSwitchTo(scan->context);

        *cursor =
            cursor_open(scan->graph, segment->order, (is_plain ? ends : WANT_ALL) | WANT_ANY_ORDER);
        MemoryContextSwitchTo(caller);
    }
    cursor_seek_range(*cursor, &segment->key, segment->bound, segment->range);
    return *cursor;
}

static bool
has_subjects(ViewScan *scan, TermTag tag)
{
    return cursor_count(seek_segment(scan, &(Segment){ORDER_SPOX, .range = term_tag_range(tag)})) >
           0;
}

static void
add_reifiers(ViewScan *scan, TermId subject)
{
    static const TermTag tags[] = {TAG_EDGE, TAG_NAMED_EDGE, TAG_PROPERTY, TAG_NAMED_PROPERTY};
    TermRange objects = scan->objects;

    if (term_tag(objects.first) > TAG_TRIPLE || term_tag(objects.last) < TAG_TRIPLE ||
        term_is_vertex(subject))
        return;
    if (subject != TERM_NONE)
        add_segment(scan, (Segment){ORDER_XSPO, {.extra = subject}, 1, any_term, true});
    else if (objects.first == objects.last)
        add_reifiers_of_triple(scan, objects.first);
    else
        for (size_t i = 0; i < lengthof(tags); i++)
            if (term_is_edge(term_make(tags[i], 0)) || has_subjects(scan, tags[i]))
                add_segment(scan, (Segment){ORDER_XSPO, {{0}}, 0, term_tag_range(tags[i]), true});
}

void
view_scan_seek(ViewScan *scan, const Fact *pattern, const TermRange *objects)
{
    TermId subject = view_iri_target(pattern->subject);
    TermId name = view_iri_target(pattern->predicate);

    scan->objects = pattern->object != TERM_NONE ? (TermRange){pattern->object, pattern->object}
                    : objects != NULL            ? *objects
                                                 : any_term;
    scan->segment_count = scan->next_segment = 0;
    scan->cursor = NULL;
    scan->pattern = *pattern;
    if (subject == TERM_NONE && pattern->subject != TERM_NONE)
        return;
    if (scan->by_reifier && pattern->extra != TERM_NONE)
    {
        Fact key = {.extra = view_iri_target(pattern->extra)};

        if (key.extra != TERM_NONE)
            add_segment(scan, (Segment){ORDER_XSPO, key, 1, any_term});
        return;
    }

    StoredRanges stored = view_stored_ranges(scan->graph, scan->objects);

    if (term_tag(name) == TAG_VERTEX_LABEL)
    {
        add_statements(scan, subject, term_retag(name, TAG_KEY), &stored);
        add_statements(scan, subject, term_retag(name, TAG_EDGE_LABEL), &stored);
    }
    if (scan->by_reifier)
        return;
    if (pattern->predicate == scan->type)
        add_statements(scan, subject, TERM_LABEL, &stored);
    if (pattern->predicate == TERM_NONE)
        add_statements(scan, subject, TERM_NONE, &stored);
    if (pattern->predicate == TERM_NONE || pattern->predicate == scan->reifies)
        add_reifiers(scan, subject);
}

int64
view_scan_estimate(ViewScan *scan)
{
    int64 count = 0;

    for (int i = 0; i < scan->segment_count; i++)
        count += cursor_size(seek_segment(scan, &scan->segments[i]));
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
is_repeat(ViewScan *scan, const Segment *segment, const Fact *fact)
{
    Fact previous = scan->previous;
    bool is_integer = term_tag(fact->object) == TAG_INTEGER;

    scan->previous = *fact;
    if (is_integer)
        scan->previous.object = property_view_term(scan->graph, fact->object);
    if (scan->previous.object != previous.object)
    {
        scan->first_width = fact->object;
        return false;
    }
    if (fact->subject == previous.subject && fact->predicate == previous.predicate)
        return true;
    return fact->object != scan->first_width &&
           (segment->order == ORDER_POSX || segment->order == ORDER_OPSX) &&
           has_narrower_copy(scan->graph, *fact);
}

/* A vertex property has a reifier only if it has properties of its own. */
static bool
has_reifier(Graph *graph, const Fact *fact)
{
    return term_is_edge(fact->extra) ||
           (fact->extra != TERM_NONE &&
            graph_count(graph, ORDER_SPOX, &(Fact){.subject = fact->extra}, 1) > 0);
}

/* Of the facts that a property graph keeps for itself, only labels are triples. */
static inline bool
is_shown(const Fact *fact)
{
    return fact->predicate == TERM_LABEL ? fact->object != TERM_NO_LABEL
                                         : term_tag(fact->predicate) != TAG_RESERVED;
}

static bool
statement_of(ViewScan *scan, const Segment *segment, const Fact *fact, Fact *triple)
{
    if (!is_shown(fact) ||
        (scan->by_reifier ? !has_reifier(scan->graph, fact) : is_repeat(scan, segment, fact)))
        return false;
    triple->extra = view_iri_of(fact->extra);
    triple->subject = view_iri_of(fact->subject);
    triple->predicate = fact->predicate == TERM_LABEL ? scan->type : view_iri_of(fact->predicate);
    if (scan->wants_object || !is_any(scan->objects))
        triple->object = property_view_term(scan->graph, fact->object);
    return segment->order != ORDER_XSPO ||
           (triple->predicate == scan->pattern.predicate &&
            (scan->pattern.subject == TERM_NONE || triple->subject == scan->pattern.subject));
}

static bool
reification_of(ViewScan *scan, const Fact *fact, Fact *triple)
{
    Graph *graph = scan->graph;

    if (!has_reifier(graph, fact))
        return false;
    triple->subject = view_iri_of(fact->extra);
    triple->predicate = scan->reifies;
    if (!scan->wants_object && is_any(scan->objects))
        return true;

    TermId parts[3] = {view_iri_of(fact->subject), view_iri_of(fact->predicate),
                       property_view_term(graph, fact->object)};

    triple->object = rdf_triple_id(graph, parts, MISSING_IS_LOCAL);
    return triple->object != TERM_NONE;
}

/* Without branches, since most of a large query's facts come through here. */
static int
convert_edges(ViewScan *scan, const Segment *segment, const FactBatch *facts)
{
    const TermId *subjects = facts->column[FACT_SUBJECT];
    const TermId *objects = facts->column[FACT_OBJECT];
    TermId predicate = view_iri_of(segment->key.predicate);
    TermId subject = scan->previous.subject;
    TermId object = scan->previous.object;
    bool keeps_repeats = scan->by_reifier;
    int count = 0;

    for (int i = 0; i < facts->count; i++)
    {
        scan->columns[FACT_SUBJECT][count] = view_iri_of(subjects[i]);
        scan->columns[FACT_PREDICATE][count] = predicate;
        scan->columns[FACT_OBJECT][count] = view_iri_of(objects[i]);
        count += keeps_repeats | (subjects[i] != subject) | (objects[i] != object);
        subject = subjects[i];
        object = objects[i];
    }
    for (int i = 0; scan->by_reifier && i < count; i++)
        scan->columns[FACT_EXTRA][i] = view_iri_of(facts->column[FACT_EXTRA][i]);
    scan->previous.subject = subject;
    scan->previous.object = object;
    return count;
}

/* See view_stored_ranges about dates. */
static inline bool
has_wanted_object(const ViewScan *scan, const Segment *segment, const Fact *fact,
                  const Fact *triple)
{
    TermRange objects = scan->objects;
    bool by_stored_id = term_is_temporal(fact->object) && !segment->reifies &&
                        (objects.first != objects.last || term_is_temporal(objects.first));
    TermId object = by_stored_id ? fact->object : triple->object;

    return object >= objects.first && object <= objects.last;
}

static int
convert_batch(ViewScan *scan, const Segment *segment, const FactBatch *facts)
{
    int count = 0;

    if (is_plain_edges(scan, segment))
        return convert_edges(scan, segment, facts);
    for (int i = 0; i < facts->count; i++)
    {
        Fact fact = {.term = {facts->column[0][i], facts->column[1][i], facts->column[2][i],
                              facts->column[3][i]}};
        Fact triple = {0};
        bool made = segment->reifies ? reification_of(scan, &fact, &triple)
                                     : statement_of(scan, segment, &fact, &triple);

        if (!made || !has_wanted_object(scan, segment, &fact, &triple))
            continue;
        for (int column = 0; column < FACT_COLUMNS; column++)
            scan->columns[column][count] = triple.term[column];
        count++;
    }
    return count;
}

bool
view_scan_next(ViewScan *scan, FactBatch *batch)
{
    *batch =
        (FactBatch){0, {scan->columns[0], scan->columns[1], scan->columns[2], scan->columns[3]}};
    while (batch->count == 0)
    {
        FactBatch facts;

        query_tick();
        if (scan->cursor != NULL && cursor_next(scan->cursor, &facts))
            batch->count = convert_batch(scan, &scan->segments[scan->next_segment - 1], &facts);
        else if (scan->next_segment == scan->segment_count)
            return false;
        else
        {
            scan->cursor = seek_segment(scan, &scan->segments[scan->next_segment++]);
            scan->previous = (Fact){0};
        }
    }
    return true;
}
