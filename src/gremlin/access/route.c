/* route.c: probes the store for an element's facts, or unpacks those of all elements. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/settings.h"
#include "gremlin/access/route.h"
#include "gremlin/access/view_state.h"

#define FIRST_REVIEW 256

/* What all of a statement's unpacked routes may take of graticule.memory_limit. */
#define MEMORY_SHARE 4

/* Ids that lie further apart than this, on average, are not worth an array. */
#define WIDEST_SPREAD 16

/* By detail, how many facts can be unpacked for the cost of one probe. */
static const int facts_for_a_probe[] = {64, 48, 32};

/* A name that the graph lacks may be added by a write. */
static inline bool
route_exists(Route *route)
{
    if (likely(route->predicate != TERM_NONE || route->name == NULL))
        return true;

    uint64 version = graph_version(route->run->graph) + 1;
    if (route->looked_up != version)
        route->predicate = view_name_term(route->run, route->tag, *route->name);
    route->looked_up = version;
    return route->predicate != TERM_NONE;
}

static inline FactColumn
near_column(const Route *route)
{
    return route->inward ? FACT_OBJECT : FACT_SUBJECT;
}

static inline FactColumn
far_column(const Route *route)
{
    return route->inward ? FACT_SUBJECT : FACT_OBJECT;
}

/* Where there is a name, the orders that start with it hold more elements in each block. */
static FactCursor *
open_cursor(const Route *route, RouteDetail detail, int wanted)
{
    static const FactOrder orders[2][2] = {{ORDER_SPOX, ORDER_OPSX}, {ORDER_PSOX, ORDER_POSX}};
    MemoryContext caller = MemoryContextSwitchTo(route->run->memory);

    if (detail >= DETAIL_ENDS)
        wanted |= 1 << far_column(route);
    if (detail == DETAIL_ALL)
        wanted |= WANT_EXTRA | (route->name == NULL ? WANT_PREDICATE : 0);

    FactCursor *cursor =
        cursor_open(route->run->graph, orders[route->name != NULL][route->inward], wanted);
    MemoryContextSwitchTo(caller);
    return cursor;
}

static inline FactCursor *
route_cursor(Route *route, RouteDetail detail)
{
    if (unlikely(route->cursors[detail] == NULL))
        route->cursors[detail] = open_cursor(route, detail, 0);
    return route->cursors[detail];
}

static void
select_elements(const Route *route, FactCursor *cursor, TermRange elements)
{
    cursor_seek_range(cursor, &(Fact){.predicate = route->predicate}, route->name != NULL,
                      elements);
}

static TermId *
allocate_column(const Route *route, bool wanted, int64 count)
{
    return wanted ? MemoryContextAlloc(route->run->memory, count * sizeof(TermId)) : NULL;
}

/* most is how many facts the cursor has, some of which a route without a name may not want. */
static void
unpack(const Route *route, Unpacked *unpacked, int64 most)
{
    RouteDetail detail = unpacked->detail;
    FactCursor *cursor = open_cursor(
        route, detail, 1 << near_column(route) | (route->name == NULL ? WANT_PREDICATE : 0));
    TermId *ends = allocate_column(route, detail >= DETAIL_ENDS, most);
    TermId *ids = allocate_column(route, detail == DETAIL_ALL, most);
    TermId *names = allocate_column(route, detail == DETAIL_ALL && route->name == NULL, most);
    uint32 *starts =
        MemoryContextAllocZero(route->run->memory, (unpacked->span + 1) * sizeof(uint32));
    int64 count = 0;

    select_elements(route, cursor,
                    (TermRange){unpacked->base, unpacked->base + unpacked->span - 1});
    for (FactBatch batch; cursor_next(cursor, &batch); query_tick())
    {
        const TermId *near = batch.column[near_column(route)];
        const TermId *far = batch.column[far_column(route)];

        for (int i = 0; i < batch.count; i++)
        {
            uint64 position = near[i] - unpacked->base;

            if (route->name == NULL && term_tag(batch.column[FACT_PREDICATE][i]) != route->tag)
                continue;
            if (unlikely(position >= unpacked->span || count == most))
                fail(ERRCODE_DATA_CORRUPTED, "graph data is damaged: its facts are out of order");
            starts[position + 1]++;
            if (ends != NULL)
                ends[count] = far[i];
            if (ids != NULL)
                ids[count] = batch.column[FACT_EXTRA][i];
            if (names != NULL)
                names[count] = batch.column[FACT_PREDICATE][i];
            count++;
        }
    }
    for (uint64 position = 0; position < unpacked->span; position++)
        starts[position + 1] += starts[position];
    cursor_close(cursor);
    unpacked->starts = starts;
    unpacked->all = (Slice){count, ends, ids, names};
}

static bool
adopt_unpacked(Route *route, TermId element, RouteDetail detail)
{
    ListCell *cell;

    foreach (cell, route->run->view->unpacked)
    {
        const Unpacked *other = lfirst(cell);

        if (other->route->tag == route->tag && other->route->predicate == route->predicate &&
            other->route->inward == route->inward && other->detail >= detail &&
            term_tag(other->base) == term_tag(element))
        {
            route->unpacked = *other;
            return true;
        }
    }
    return false;
}

/* From the first element that has facts, a span that holds the last one too, and little more. */
static uint64
find_span(const Route *route, FactCursor *cursor, TermId first)
{
    uint64 room = TERM_PAYLOAD_MAX - term_payload(first);
    uint64 span = 1;
    Fact fact;

    for (; span <= room; span += span / 8 + 1)
    {
        cursor_skip_to(cursor, first + span);
        if (!cursor_next_fact(cursor, &fact))
            return span;
        span = Max(span, fact.term[near_column(route)] - first);
    }
    return room + 1;
}

/* Unpacks the facts of the elements that have this one's tag, if by now that pays. */
static void
review(Route *route, TermId element, RouteDetail detail)
{
    View *view = route->run->view;
    FactCursor *cursor = route_cursor(route, DETAIL_COUNT);
    Fact first;

    if (!setting_optimize || route->run->writes || adopt_unpacked(route, element, detail))
        return;
    select_elements(route, cursor, term_tag_range(term_tag(element)));

    int64 count = cursor_count(cursor);
    if (count > run_forecast(route->run, route->probes) * facts_for_a_probe[detail] ||
        !cursor_next_fact(cursor, &first))
        return;

    Unpacked unpacked = {first.term[near_column(route)], .detail = detail, .route = route};
    unpacked.span = find_span(route, cursor, unpacked.base);

    int columns = detail + (detail == DETAIL_ALL && route->name == NULL);
    double size =
        (double) unpacked.span * sizeof(uint32) + (double) count * columns * sizeof(TermId);
    if (unpacked.span / WIDEST_SPREAD > (uint64) count || count > PG_INT32_MAX ||
        size > MaxAllocSize ||
        view->unpacked_size + size > setting_memory_limit * 1024.0 / MEMORY_SHARE)
        return;
    unpack(route, &unpacked, count);
    route->unpacked = unpacked;
    view->unpacked_size += size;

    MemoryContext caller = MemoryContextSwitchTo(route->run->memory);
    view->unpacked = lappend(view->unpacked, &route->unpacked);
    MemoryContextSwitchTo(caller);
}

bool
route_continue(Route *route, Slice *slice)
{
    FactBatch batch;

    query_tick();
    cursor_next(route->reading, &batch);
    *slice = (Slice){batch.count, batch.column[far_column(route)], batch.column[FACT_EXTRA],
                     batch.column[FACT_PREDICATE]};
    return batch.count > 0;
}

static inline void
count_probe(Route *route, TermId element, RouteDetail detail)
{
    int64 probes = ++route->probes;

    if (unlikely(probes >= FIRST_REVIEW && (probes & (probes - 1)) == 0) &&
        !route->run->view->is_rdf && (route->unpacked.span == 0 || route->unpacked.detail < detail))
        review(route, element, detail);
}

bool
route_probe(Route *route, TermId element, RouteDetail detail, Slice *slice)
{
    route->reading = NULL;
    if (!route_exists(route))
        return false;
    count_probe(route, element, detail);

    FactCursor *cursor = route_cursor(route, detail);
    Fact key = {.subject = element, .predicate = route->predicate, .object = element};

    if (route->name != NULL)
        cursor_seek(cursor, &key, 2);
    else if (route->run->view->is_rdf)
        cursor_seek(cursor, &key, 1);
    else
        cursor_seek_range(cursor, &key, 1, term_tag_range(route->tag));
    if (detail == DETAIL_COUNT)
        return (slice->count = cursor_count(cursor)) > 0;
    route->reading = cursor;
    return route_continue(route, slice);
}

int64
route_count_to(Route *route, TermId element, TermId end)
{
    int64 count = 0;
    Slice slice;

    if (route->name == NULL)
    {
        for (bool more = route_first(route, element, DETAIL_ENDS, &slice); more;
             more = route_next(route, &slice))
            for (int64 i = 0; i < slice.count; i++)
                count += slice.ends[i] == end;
        return count;
    }
    if (!route_exists(route))
        return 0;

    FactCursor *cursor = route_cursor(route, DETAIL_COUNT);
    cursor_seek(cursor,
                &(Fact){.subject = route->inward ? end : element,
                        .predicate = route->predicate,
                        .object = route->inward ? element : end},
                3);
    return cursor_count(cursor);
}
