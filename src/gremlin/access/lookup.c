/* lookup.c: finds the elements that pass a condition by reading ranges of the store. */
#include "graticule.h"

#include "utils/memutils.h"

#include "gremlin/access/condition.h"
#include "gremlin/access/view_rdf.h"
#include "store/cursor.h"
#include "store/model/labels.h"

/* Past this share of a key's facts, reading them all by element beats sorting those that pass. */
#define SELECTIVE_SHARE 8

static bool
finds_edge_facts(const Lookup *lookup)
{
    return lookup->condition->kind == CONDITION_LABEL && lookup->type == VALUE_EDGE;
}

static void
prepare_labels(Lookup *lookup)
{
    const ValueList *labels = lookup->condition->alternatives;
    IdMap terms = {CurrentMemoryContext};

    for (int i = 0; i < labels->count; i++)
    {
        if (!finds_edge_facts(lookup) && value_is_text(labels->items[i], DEFAULT_VERTEX_LABEL))
            id_map_enter(&terms, TERM_NO_LABEL);
        id_map_enter(&terms,
                     view_name_term(lookup->condition->run,
                                    finds_edge_facts(lookup) ? TAG_EDGE_LABEL : TAG_VERTEX_LABEL,
                                    labels->items[i]));
    }
    id_map_sort(&terms);
    lookup->predicate = lookup->condition->run->view->label_predicate;
    lookup->ranges = palloc(terms.count * sizeof(TermRange));
    for (uint32 i = 0; i < terms.count; i++)
        if (terms.entries[i].term != TERM_NONE)
            lookup->ranges[lookup->range_count++] =
                (TermRange){terms.entries[i].term, terms.entries[i].term};
}

static FactCursor *
open_by(const Lookup *lookup, FactOrder order, int wanted)
{
    return cursor_open(lookup->condition->run->graph, order,
                       wanted | WANT_ANY_ORDER |
                           (lookup->type == VALUE_EDGE ? WANT_NO_VERTICES : WANT_NO_EDGES));
}

static FactCursor *
open_ranges(const Lookup *lookup)
{
    return finds_edge_facts(lookup) ? open_by(lookup, ORDER_PSOX, WANT_ALL)
                                    : open_by(lookup, ORDER_POSX, WANT_SUBJECT | WANT_OBJECT);
}

static void
seek_range(const Lookup *lookup, FactCursor *cursor, int position)
{
    query_tick();
    cursor_seek_range(cursor, &(Fact){.predicate = lookup->predicate}, !finds_edge_facts(lookup),
                      lookup->ranges[position]);
}

static int64
count_under_predicate(const Lookup *lookup)
{
    return graph_estimate(lookup->condition->run->graph, ORDER_PSOX,
                          &(Fact){.predicate = lookup->predicate}, 1);
}

/* In an RDF graph, edges have no facts of their own, and nor has the label of an untyped vertex. */
static bool
has_facts(const Condition *condition, ValueType type)
{
    Run *run = condition->run;

    if (!run->view->is_rdf)
        return true;
    return type == VALUE_VERTEX &&
           (condition->kind != CONDITION_LABEL ||
            !predicate_test(condition->predicate, value_cstring(DEFAULT_VERTEX_LABEL),
                            &run->terms));
}

bool
lookup_prepare(Condition *condition, ValueType type, Lookup *lookup)
{
    Run *run = condition->run;

    *lookup = (Lookup){condition, type};
    if (!view_is_stored(run) || !has_facts(condition, type))
        return false;
    if (condition->kind == CONDITION_LABEL && condition->alternatives != NULL)
        prepare_labels(lookup);
    else if (condition->kind != CONDITION_PROPERTY)
        return false;
    else if ((lookup->predicate = view_name_term(run, TAG_KEY, condition->key)) != TERM_NONE)
        lookup->range_count = condition->predicate == NULL
                                  ? -1
                                  : predicate_term_ranges(condition->predicate, run->graph,
                                                          lookup->predicate, &lookup->ranges);
    if (lookup->range_count < 0)
    {
        lookup->estimate = count_under_predicate(lookup);
        return true;
    }

    /*
     * Most ranges are for types that the key never has, and are not looked at again. A writer must
     * read them all the same, if this is the lookup that it chooses.
     */
    FactCursor *cursor = open_ranges(lookup);
    int kept = 0;
    for (int i = 0; i < lookup->range_count; i++)
    {
        seek_range(lookup, cursor, i);

        int64 count = cursor_estimate(cursor);
        if (count > 0 || graph_tracks_reads(run->graph))
            lookup->ranges[kept++] = lookup->ranges[i];
        lookup->estimate += count;
    }
    lookup->range_count = kept;
    cursor_close(cursor);
    return true;
}

bool
lookup_is_exact(const Lookup *lookup)
{
    Run *run = lookup->condition->run;

    return lookup->condition->kind == CONDITION_LABEL && view_is_plain(run) &&
           (lookup->type == VALUE_EDGE || lookup->range_count <= 1 ||
            !graph_has_later_labels(run->graph));
}

int64
lookup_count(const Lookup *lookup)
{
    FactCursor *cursor = open_ranges(lookup);
    int64 count = 0;

    for (int i = 0; i < lookup->range_count; i++)
    {
        seek_range(lookup, cursor, i);
        count += cursor_count(cursor);
    }
    cursor_close(cursor);
    return count;
}

typedef struct Reading
{
    const Lookup *lookup;
    TermVisitor visit;
    void *context;
    MemoryContext scratch; /* for tests that decode, in a long reading */
    TermId last_object;
    bool last_passed;
    TermId last_element;
} Reading;

static inline bool
in_ranges(const Lookup *lookup, TermId term)
{
    int low = 0;

    for (int high = lookup->range_count; low < high;)
    {
        int middle = (low + high) / 2;

        if (lookup->ranges[middle].last < term)
            low = middle + 1;
        else
            high = middle;
    }
    return low < lookup->range_count && lookup->ranges[low].first <= term;
}

static inline bool
object_passes(Reading *reading, TermId object)
{
    const Lookup *lookup = reading->lookup;
    const Condition *condition = lookup->condition;

    if (object == reading->last_object)
        return reading->last_passed;
    reading->last_object = object;
    reading->last_passed = lookup->range_count < 0 || in_ranges(lookup, object);
    if (reading->last_passed && condition->kind == CONDITION_PROPERTY)
        reading->last_passed = condition_passes_term(condition, object);
    return reading->last_passed;
}

/* Returns how many of a batch's subjects pass, having put them in found. */
static int
filter_batch(Reading *reading, const FactBatch *batch, TermId *found)
{
    MemoryContext caller = CurrentMemoryContext;
    bool of_vertices = reading->lookup->type == VALUE_VERTEX;
    int count = 0;

    if (reading->scratch != NULL)
        MemoryContextSwitchTo(reading->scratch);
    for (int i = 0; i < batch->count; i++)
    {
        TermId subject = batch->column[FACT_SUBJECT][i];

        if (subject != reading->last_element &&
            (of_vertices ? term_is_vertex(subject) || rdf_view_is_vertex(subject)
                         : term_is_edge(subject)) &&
            object_passes(reading, batch->column[FACT_OBJECT][i]))
            reading->last_element = found[count++] = subject;
    }
    MemoryContextSwitchTo(caller);
    if (reading->scratch != NULL)
        MemoryContextReset(reading->scratch);
    return count;
}

static bool
read_selection(Reading *reading, FactCursor *cursor)
{
    bool edge_facts = finds_edge_facts(reading->lookup);
    TermId found[FACT_BATCH_SIZE];

    for (FactBatch batch; cursor_next(cursor, &batch);)
    {
        const TermId *const *column = batch.column;
        int count = edge_facts ? batch.count : filter_batch(reading, &batch, found);

        query_tick();
        for (int i = 0; i < count && !edge_facts; i++)
            if (!reading->visit(reading->context, found[i], NULL))
                return false;
        for (int i = 0; i < count && edge_facts; i++)
            if (!reading->visit(reading->context, column[FACT_EXTRA][i],
                                &(ValueEdge){column[FACT_SUBJECT][i], column[FACT_PREDICATE][i],
                                             column[FACT_OBJECT][i], column[FACT_EXTRA][i]}))
                return false;
    }
    return true;
}

/* Reads either the ranges, or else all facts of the predicate in the order of their subjects. */
static bool
read_facts(const Lookup *lookup, bool by_subject, TermVisitor visit, void *context)
{
    Reading reading = {lookup, visit, context};
    FactCursor *cursor =
        by_subject ? open_by(lookup, ORDER_PSOX, WANT_SUBJECT | WANT_OBJECT) : open_ranges(lookup);
    bool more = true;

    if (lookup->estimate > FACT_BATCH_SIZE)
        reading.scratch =
            AllocSetContextCreate(CurrentMemoryContext, "Gremlin lookup", ALLOCSET_DEFAULT_SIZES);
    if (by_subject)
    {
        cursor_seek(cursor, &(Fact){.predicate = lookup->predicate}, 1);
        more = read_selection(&reading, cursor);
    }
    for (int i = 0; !by_subject && more && i < lookup->range_count; i++)
    {
        seek_range(lookup, cursor, i);
        more = read_selection(&reading, cursor);
    }
    cursor_close(cursor);
    if (reading.scratch != NULL)
        MemoryContextDelete(reading.scratch);
    return more;
}

static bool
add_to_counts(void *context, TermId element, const ValueEdge *edge)
{
    id_map_enter(context, element);
    return true;
}

/* Whether the ranges give each element once, and in order. */
static bool
is_one_term(const Lookup *lookup)
{
    return lookup->range_count == 1 && lookup->ranges[0].first == lookup->ranges[0].last &&
           !finds_edge_facts(lookup);
}

static bool
visit_labelled_edge(void *context, Value edge)
{
    const Reading *reading = context;

    return !in_ranges(reading->lookup, edge.edge->label) ||
           reading->visit(reading->context, edge.edge->id, edge.edge);
}

/* Reading all edges in order then beats sorting those that pass, and gives the first at once. */
static bool
finds_many_edges(const Lookup *lookup)
{
    return finds_edge_facts(lookup) && lookup->estimate > FACT_BATCH_SIZE &&
           lookup->estimate * SELECTIVE_SHARE > view_size(lookup->condition->run, VALUE_EDGE);
}

bool
lookup_each(const Lookup *lookup, bool in_order, TermVisitor visit, void *context)
{
    const Run *run = lookup->condition->run;

    /* The rows of a table have no order to keep, and one value under each key. */
    bool ranges_suffice = !in_order || run->only_drops || view_is_mapped(run) ||
                          lookup->estimate <= 1 || is_one_term(lookup);
    bool by_subject =
        lookup->range_count < 0 ||
        (!ranges_suffice && !finds_edge_facts(lookup) && lookup->estimate > FACT_BATCH_SIZE &&
         lookup->estimate * SELECTIVE_SHARE > count_under_predicate(lookup));

    if (lookup->estimate == 0 && !graph_tracks_reads(run->graph))
        return true;
    if ((!run->writes || run->only_drops) && (by_subject || ranges_suffice))
        return read_facts(lookup, by_subject, visit, context);
    if (finds_many_edges(lookup))
        return view_each(lookup->condition->run, VALUE_EDGE, visit_labelled_edge,
                         &(Reading){lookup, visit, context});

    IdMap found = {CurrentMemoryContext};
    read_facts(lookup, by_subject, add_to_counts, &found);
    id_map_sort(&found);
    for (uint32 i = 0; i < found.count; i++)
    {
        query_tick();
        if (!visit(context, found.entries[i].term, NULL))
            return false;
    }
    return true;
}
