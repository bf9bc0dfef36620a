/* incidence.c: probes the store for an element's facts, or unpacks those of all elements. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/settings.h"
#include "gremlin/access/incidence.h"
#include "gremlin/access/view.h"
#include "gremlin/access/view_state.h"
#include "value/id_set.h"
#include "value/generated_id.h"

#define FIRST_REVIEW 256

/* What all of a statement's unpacked incidences may take of graticule.memory_limit. */
#define MEMORY_SHARE 4

/* Ids that lie further apart than this, on average, are not worth an array. */
#define WIDEST_SPREAD 16

/* By detail, how many facts can be unpacked for the cost of one probe. */
static const int facts_for_a_probe[] = {64, 48, 32};

/* A name that the graph lacks may be added by a write. */
static inline bool
incidence_exists(Incidence *incidence)
{
    if (likely(incidence->predicate != TERM_NONE || incidence->name == NULL))
        return true;

    uint64 version = graph_version(incidence->run->graph) + 1;
    if (incidence->looked_up != version)
        incidence->predicate = view_name_term(incidence->run, incidence->tag, *incidence->name);
    incidence->looked_up = version;
    return incidence->predicate != TERM_NONE;
}

static inline FactColumn
near_column(const Incidence *incidence)
{
    return incidence->inward ? FACT_OBJECT : FACT_SUBJECT;
}

static inline FactColumn
far_column(const Incidence *incidence)
{
    return incidence->inward ? FACT_SUBJECT : FACT_OBJECT;
}

/* Where there is a name, the orders that start with it hold more elements in each block. */
static FactCursor *
open_cursor(const Incidence *incidence, SliceDetail detail, int wanted)
{
    static const FactOrder orders[2][2] = {{ORDER_SPOX, ORDER_OPSX}, {ORDER_PSOX, ORDER_POSX}};
    MemoryContext caller = MemoryContextSwitchTo(incidence->run->memory);

    if (detail >= DETAIL_ENDS)
        wanted |= 1 << far_column(incidence);
    if (detail == DETAIL_ALL)
        wanted |= WANT_EXTRA | (incidence->name == NULL ? WANT_PREDICATE : 0);

    FactCursor *cursor = cursor_open(incidence->run->graph,
                                     orders[incidence->name != NULL][incidence->inward], wanted);
    MemoryContextSwitchTo(caller);
    return cursor;
}

static inline FactCursor *
incidence_cursor(Incidence *incidence, SliceDetail detail)
{
    if (unlikely(incidence->cursors[detail] == NULL))
        incidence->cursors[detail] = open_cursor(incidence, detail, 0);
    return incidence->cursors[detail];
}

static void
select_elements(const Incidence *incidence, FactCursor *cursor, TermRange elements)
{
    cursor_seek_range(cursor, &(Fact){.predicate = incidence->predicate}, incidence->name != NULL,
                      elements);
}

/* Without a name, a batch may also have facts of other kinds, between the wanted ones. */
static void
append_batch(const Incidence *incidence, Adjacency *facts, const FactBatch *batch)
{
    const FactColumn sources[] = {[UNPACKED_ENDS] = far_column(incidence),
                                  [UNPACKED_IDS] = FACT_EXTRA,
                                  [UNPACKED_NAMES] = FACT_PREDICATE};
    const TermId *predicates = batch->column[FACT_PREDICATE];
    const TermId *columns[ADJACENCY_COLUMNS];

    for (int start = 0, end; start < batch->count; start = end + 1)
    {
        end = incidence->name != NULL ? batch->count : start;
        while (end < batch->count && term_tag(predicates[end]) == incidence->tag)
            end++;
        if (end == start)
            continue;
        for (int i = 0; i < facts->width; i++)
            columns[i] = batch->column[sources[i]] + start;
        adjacency_append(facts, batch->column[near_column(incidence)] + start, columns,
                         end - start);
    }
}

static void
unpack(const Incidence *incidence, Unpacked *unpacked)
{
    Adjacency *facts = &unpacked->facts;
    FactCursor *cursor =
        open_cursor(incidence, unpacked->detail,
                    1 << near_column(incidence) | (incidence->name == NULL ? WANT_PREDICATE : 0));

    select_elements(incidence, cursor,
                    (TermRange){facts->least_key, facts->least_key + facts->span - 1});
    for (FactBatch batch; cursor_next(cursor, &batch); query_tick())
        append_batch(incidence, facts, &batch);
    adjacency_seal(facts);
    cursor_close(cursor);
}

static bool
adopt_unpacked(Incidence *incidence, TermId element, SliceDetail detail)
{
    ListCell *cell;

    foreach (cell, incidence->run->view->unpacked)
    {
        const Unpacked *other = lfirst(cell);

        if (other->incidence->tag == incidence->tag &&
            other->incidence->predicate == incidence->predicate &&
            other->incidence->inward == incidence->inward && other->detail >= detail &&
            term_neighbourhood(other->facts.least_key).first == term_neighbourhood(element).first)
        {
            incidence->unpacked = *other;
            return true;
        }
    }
    return false;
}

/* From the first element that has facts, a span that holds the last one too, and little more. */
static uint64
find_span(const Incidence *incidence, FactCursor *cursor, TermId first)
{
    uint64 room = term_neighbourhood(first).last - first;
    uint64 span = 1;
    Fact fact;

    for (; span <= room; span += span / 8 + 1)
    {
        cursor_skip_to(cursor, first + span);
        if (!cursor_next_fact(cursor, &fact))
            return span;
        span = Max(span, fact.term[near_column(incidence)] - first);
    }
    return room + 1;
}

/* Unpacks the facts of the elements in this one's neighbourhood, if by now that pays. */
static void
review(Incidence *incidence, TermId element, SliceDetail detail)
{
    View *view = incidence->run->view;
    FactCursor *cursor = incidence_cursor(incidence, DETAIL_COUNT);
    Fact first;

    if (!setting_optimize || incidence->run->writes || view_is_mapped(incidence->run) ||
        adopt_unpacked(incidence, element, detail))
        return;
    select_elements(incidence, cursor, term_neighbourhood(element));

    int64 count = cursor_count(cursor);
    if (count > run_forecast(incidence->run, incidence->probes) * facts_for_a_probe[detail] ||
        !cursor_next_fact(cursor, &first))
        return;

    TermId least = first.term[near_column(incidence)];
    uint64 span = find_span(incidence, cursor, least);
    int width = detail + (detail == DETAIL_ALL && incidence->name == NULL);
    double size = (double) span * sizeof(uint32) + (double) count * width * sizeof(TermId);

    if (span / WIDEST_SPREAD > (uint64) count || count > PG_INT32_MAX || size > MaxAllocSize ||
        view->unpacked_size + size > setting_memory_limit * 1024.0 / MEMORY_SHARE)
        return;

    MemoryContext caller = MemoryContextSwitchTo(incidence->run->memory);

    incidence->unpacked =
        (Unpacked){*adjacency_create(width, count, least, span), detail, incidence};
    unpack(incidence, &incidence->unpacked);
    view->unpacked_size += size;
    view->unpacked = lappend(view->unpacked, &incidence->unpacked);
    MemoryContextSwitchTo(caller);
}

static inline Fact
fact_between(const Incidence *incidence, TermId element, TermId predicate, TermId end)
{
    return (Fact){.subject = incidence->inward ? end : element,
                  .predicate = predicate,
                  .object = incidence->inward ? element : end};
}

static TermRange
predicate_range(const Incidence *incidence)
{
    return incidence->run->view->is_rdf ? (TermRange){TERM_NONE, TERM_MAX}
                                        : term_tag_range(incidence->tag);
}

/* Moves to the element's first predicate from least on. False if there is none. */
static bool
seek_predicate(Incidence *incidence, TermId least)
{
    EndSeek *seek = &incidence->seek;
    Fact fact = fact_between(incidence, seek->element, TERM_NONE, TERM_NONE);

    cursor_seek_range(incidence->reading, &fact, 1,
                      (TermRange){least, predicate_range(incidence).last});
    if (!cursor_next_fact(incidence->reading, &fact))
        return false;
    seek->predicate = fact.predicate;
    seek->next = 0;
    return true;
}

/* Selects the facts of the next wanted end that has any. The two sorted lists leap over each other.
 */
static bool
seek_end(Incidence *incidence)
{
    EndSeek *seek = &incidence->seek;
    FactCursor *cursor = incidence->reading;

    while (seek->next < seek->count)
    {
        Fact fact = fact_between(incidence, seek->element, seek->predicate, TERM_NONE);

        query_tick();
        cursor_seek_range(cursor, &fact, 2, (TermRange){seek->ends[seek->next], TERM_MAX});
        if (!cursor_next_fact(cursor, &fact))
            return false;

        TermId end = fact.term[far_column(incidence)];

        seek->next += ids_lower_bound(seek->ends + seek->next, seek->count - seek->next, end);
        if (seek->next < seek->count && seek->ends[seek->next] == end)
        {
            seek->next++;
            cursor_seek(cursor, &fact, 3);
            return true;
        }
    }
    return false;
}

static bool
seek_next(Incidence *incidence)
{
    while (!seek_end(incidence))
        if (incidence->name != NULL || !seek_predicate(incidence, incidence->seek.predicate + 1))
            return false;
    return true;
}

bool
incidence_continue(Incidence *incidence, Slice *slice)
{
    FactBatch batch;

    query_tick();
    if (!cursor_next(incidence->reading, &batch) && incidence->seek.ends != NULL &&
        seek_next(incidence))
        cursor_next(incidence->reading, &batch);
    *slice = (Slice){batch.count, batch.column[far_column(incidence)], batch.column[FACT_EXTRA],
                     batch.column[FACT_PREDICATE]};
    return batch.count > 0;
}

static inline void
count_probe(Incidence *incidence, TermId element, SliceDetail detail)
{
    int64 probes = ++incidence->probes;

    if (unlikely(probes >= FIRST_REVIEW && (probes & (probes - 1)) == 0) &&
        !incidence->run->view->is_rdf &&
        (incidence->unpacked.facts.span == 0 || incidence->unpacked.detail < detail))
        review(incidence, element, detail);
}

bool
incidence_probe(Incidence *incidence, TermId element, SliceDetail detail, Slice *slice)
{
    incidence->reading = NULL;
    if (!incidence_exists(incidence))
        return false;
    count_probe(incidence, element, detail);

    FactCursor *cursor = incidence_cursor(incidence, detail);
    Fact key = {.subject = element, .predicate = incidence->predicate, .object = element};

    if (incidence->name != NULL)
        cursor_seek(cursor, &key, 2);
    else
        cursor_seek_range(cursor, &key, 1, predicate_range(incidence));
    if (detail == DETAIL_COUNT)
        return (slice->count = cursor_count(cursor)) > 0;
    incidence->reading = cursor;
    incidence->seek.ends = NULL;
    return incidence_continue(incidence, slice);
}

bool
incidence_first_to(Incidence *incidence, TermId element, SliceDetail detail, const TermId *ends,
                   int64 count, Slice *slice)
{
    incidence->reading = incidence_cursor(incidence, detail);
    incidence->seek = (EndSeek){element, incidence->predicate, ends, count};
    return count > 0 &&
           (incidence->name != NULL ||
            seek_predicate(incidence, predicate_range(incidence).first)) &&
           seek_next(incidence) && incidence_continue(incidence, slice);
}

int64
incidence_count_to(Incidence *incidence, TermId element, TermId end)
{
    int64 count = 0;
    Slice slice;

    if (incidence->name == NULL)
    {
        bool more = incidence_first(incidence, element, DETAIL_ENDS, &slice);

        if (more && slice.count >= MANY_EDGES)
            more = incidence_first_to(incidence, element, DETAIL_ENDS, &end, 1, &slice);
        for (; more; more = incidence_next(incidence, &slice))
            for (int64 i = 0; i < slice.count; i++)
                count += slice.ends[i] == end;
        return count;
    }
    if (!incidence_exists(incidence))
        return 0;

    FactCursor *cursor = incidence_cursor(incidence, DETAIL_COUNT);
    Fact key = fact_between(incidence, element, incidence->predicate, end);

    cursor_seek(cursor, &key, 3);
    return cursor_count(cursor);
}
