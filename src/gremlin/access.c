/* access.c: reads the edges of one vertex, or the properties of one element. */
#include "graticule.h"

#include "gremlin/view_rdf.h"
#include "value/memory_limit.h"
#include "value/text.h"

/* Up to this many edges are worth sorting before the first is visited. */
#define FEW_EDGES 16

/* One range of facts for each element: one label or key, or all of them, in one direction. */
typedef struct Route
{
    const Value *name; /* NULL for all */
    bool inward;
    TermId predicate;
    uint64 looked_up; /* one more than the graph's version when predicate was looked for */
    FactCursor *whole;
    FactCursor *ends; /* reads only the far column */
} Route;

struct Access
{
    Run *run;
    TermTag tag; /* of the predicates */
    int count;
    Route *routes;
    bool keeps_order;
    ValueVisitor shows;
    void *shows_context;

    Fact *facts;
    int64 fact_count;
    int64 fact_capacity;
};

static Access *
access_make(Run *run, TermTag tag, int routes)
{
    Access *access = MemoryContextAlloc(run->memory, sizeof(Access));

    *access = (Access){run, tag, 0, MemoryContextAlloc(run->memory, routes * sizeof(Route))};
    return access;
}

Access *
access_edges(Run *run, Token direction, const Value *labels, int count)
{
    Access *access = access_make(run, TAG_EDGE_LABEL, 2 * Max(count, 1));

    for (int inward = direction == TOKEN_DIRECTION_IN; inward <= (direction != TOKEN_DIRECTION_OUT);
         inward++)
        for (int i = 0; i < Max(count, 1); i++)
            access->routes[access->count++] = (Route){count == 0 ? NULL : &labels[i], inward};
    return access;
}

Access *
access_properties(Run *run, const Value *keys, int count)
{
    Access *access = access_make(run, TAG_KEY, Max(count, 1));
    ValueSet *distinct = count > 1 ? set_create(count) : NULL;

    for (int i = 0; i < Max(count, 1); i++)
        if (distinct == NULL || set_add(distinct, keys[i]))
            access->routes[access->count++] = (Route){count == 0 ? NULL : &keys[i]};
    return access;
}

void
access_restrict(Access *access, ValueVisitor shows, void *context)
{
    access->shows = shows;
    access->shows_context = context;
}

void
access_keep_order(Access *access)
{
    access->keeps_order = true;
}

/* A name that the graph lacks may be added by a write. */
static inline bool
route_exists(const Access *access, Route *route)
{
    if (likely(route->predicate != TERM_NONE || route->name == NULL))
        return true;

    uint64 version = graph_version(access->run->graph) + 1;
    if (route->looked_up != version)
        route->predicate = view_name_term(access->run, access->tag, *route->name);
    route->looked_up = version;
    return route->predicate != TERM_NONE;
}

static inline FactColumn
far_column(const Route *route)
{
    return route->inward ? FACT_SUBJECT : FACT_OBJECT;
}

/* Where there is a name, the orders that start with it hold more elements in each block. */
static FactCursor *
route_open(const Access *access, const Route *route, int wanted)
{
    static const FactOrder orders[2][2] = {{ORDER_SPOX, ORDER_OPSX}, {ORDER_PSOX, ORDER_POSX}};
    MemoryContext caller = MemoryContextSwitchTo(access->run->memory);
    FactCursor *cursor =
        cursor_open(access->run->graph, orders[route->name != NULL][route->inward], wanted);

    MemoryContextSwitchTo(caller);
    return cursor;
}

/* NULL if there can be no facts. */
static inline FactCursor *
route_seek(const Access *access, Route *route, TermId element, bool whole)
{
    FactCursor **cursor = whole ? &route->whole : &route->ends;

    if (!route_exists(access, route))
        return NULL;
    if (unlikely(*cursor == NULL))
        *cursor = route_open(access, route, whole ? WANT_ALL : 1 << far_column(route));

    Fact key = {.subject = element, .predicate = route->predicate, .object = element};
    if (route->name != NULL)
        cursor_seek(*cursor, &key, 2);
    else if (access->run->view->is_rdf)
        cursor_seek(*cursor, &key, 1);
    else
        cursor_seek_range(*cursor, &key, 1, term_tag_range(access->tag));
    return *cursor;
}

static inline Fact *
reserve_facts(Access *access, int more)
{
    if (unlikely(access->fact_count + more > access->fact_capacity))
    {
        MemoryContext caller = MemoryContextSwitchTo(access->run->memory);

        access->facts = array_grow(access->facts, &access->fact_capacity, access->fact_count + more,
                                   sizeof(Fact));
        MemoryContextSwitchTo(caller);
    }
    access->fact_count += more;
    return access->facts + access->fact_count - more;
}

static inline int
compare_ids(const Fact *left, const Fact *right)
{
    if (left->predicate != right->predicate)
        return left->predicate < right->predicate ? -1 : 1;
    return (left->extra > right->extra) - (left->extra < right->extra);
}

#define ST_SORT sort_by_id
#define ST_ELEMENT_TYPE Fact
#define ST_COMPARE(left, right) compare_ids(left, right)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static void
gather_route(Access *access, Route *route, TermId element)
{
    FactCursor *cursor = route_seek(access, route, element, true);
    int64 first = access->fact_count;
    FactBatch batch;

    while (cursor != NULL && cursor_next(cursor, &batch))
    {
        Fact *facts = reserve_facts(access, batch.count);

        for (int i = 0; i < batch.count; i++)
            for (int column = 0; column < FACT_COLUMNS; column++)
                facts[i].term[column] = batch.column[column][i];
    }

    int64 count = access->fact_count - first;
    if (count == 0)
        return;
    if (access->run->view->is_rdf)
        access->fact_count =
            first + rdf_view_select(access->facts + first, count, access->tag == TAG_EDGE_LABEL);
    else if (count > 1 && (access->tag == TAG_KEY || (access->keeps_order && count <= FEW_EDGES)))
        sort_by_id(access->facts + first, count);
}

static void
gather(Access *access, TermId element)
{
    for (int i = 0; i < access->count; i++)
        gather_route(access, &access->routes[i], element);
}

static bool
reads_key(const Access *access, Value key)
{
    for (int i = 0; i < access->count; i++)
        if (access->routes[i].name == NULL || value_same(*access->routes[i].name, key))
            return true;
    return false;
}

/* A computed property replaces any other of its key. */
static void
apply_overlay(Access *access, const Overlay *overlay, Value vertex)
{
    const Value *computed = map_find(overlay->facts, vertex);
    int64 kept = 0;

    if (computed == NULL || !reads_key(access, overlay->name))
        return;
    for (int64 i = 0; i < access->fact_count; i++)
        if (access->facts[i].predicate != overlay->key)
            access->facts[kept++] = access->facts[i];
    access->fact_count = kept;
    *reserve_facts(access, 1) = *(const Fact *) computed->opaque;
}

static inline TermId
fact_id(const Access *access, const Fact *fact)
{
    return fact->extra == TERM_NONE && access->run->view->is_rdf ? rdf_view_id(access->run, fact)
                                                                 : fact->extra;
}

static inline bool
visit_property(const Access *access, Value owner, const Fact *fact, ValueVisitor visit,
               void *context)
{
    ValueProperty property = {owner, fact->predicate, fact->object, fact_id(access, fact)};

    return visit(context,
                 VALUE_OF(owner.type == VALUE_VERTEX ? VALUE_VERTEX_PROPERTY : VALUE_PROPERTY,
                          .property = &property));
}

static void
adjust_vertex_properties(Access *access, Value vertex)
{
    ListCell *cell;
    int64 kept = 0;

    foreach (cell, access->run->view->overlays)
        apply_overlay(access, lfirst(cell), vertex);
    if (access->shows == NULL)
        return;
    for (int64 i = 0; i < access->fact_count; i++)
        if (visit_property(access, vertex, &access->facts[i], access->shows, access->shows_context))
            access->facts[kept++] = access->facts[i];
    access->fact_count = kept;
}

static inline void
require_element(const Access *access, Value value)
{
    bool of_edges = access->tag == TAG_EDGE_LABEL;

    if (unlikely(of_edges ? value.type != VALUE_VERTEX : !value_is_element(value)))
        fail(ERRCODE_DATA_EXCEPTION, "only %s, and the traverser is of type %s",
             of_edges ? "a vertex has edges" : "an element has properties",
             value_type_name(value.type));
}

int
access_facts(Access *access, Value element, const Fact **facts)
{
    const View *view = access->run->view;

    require_element(access, element);
    access->fact_count = 0;
    if (view->is_rdf && element.type != VALUE_VERTEX)
    {
        const ValueList *reifiers = rdf_view_reifiers(access->run, element);

        for (int i = 0; i < reifiers->count; i++)
            gather(access, reifiers->items[i].vertex);
    }
    else
        gather(access, value_element_term(element));
    if (unlikely(view->overlays != NIL || access->shows != NULL) && access->tag == TAG_KEY &&
        element.type == VALUE_VERTEX)
        adjust_vertex_properties(access, element);
    *facts = access->facts;
    return access->fact_count;
}

/* Whether edges can be visited straight from the cursor. */
static inline bool
streams(const Access *access)
{
    return access->tag == TAG_EDGE_LABEL && !access->run->writes && !access->run->view->is_rdf;
}

static inline bool
edge_precedes(const FactBatch *batch, int left, int right)
{
    const TermId *labels = batch->column[FACT_PREDICATE];

    return labels[left] == labels[right] &&
           batch->column[FACT_EXTRA][left] < batch->column[FACT_EXTRA][right];
}

/* A batch is sorted by label already. */
static inline void
order_few_edges(const FactBatch *batch, uint8 *order)
{
    for (int i = 0; i < batch->count; i++)
    {
        int place = i;

        for (; place > 0 && edge_precedes(batch, i, order[place - 1]); place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

/* Visits the edges, or else their far ends. */
static bool
stream_edges(Access *access, TermId vertex, bool ends, ValueVisitor visit, void *context)
{
    for (Route *route = access->routes; route < access->routes + access->count; route++)
    {
        FactCursor *cursor = route_seek(access, route, vertex, true);
        bool first = true;

        for (FactBatch batch; cursor != NULL && cursor_next(cursor, &batch); first = false)
        {
            const TermId *const *column = batch.column;
            bool sorts = first && access->keeps_order && batch.count <= FEW_EDGES;
            uint8 order[FEW_EDGES];

            query_tick();
            if (sorts)
                order_few_edges(&batch, order);
            for (int next = 0; next < batch.count; next++)
            {
                int i = sorts ? order[next] : next;
                ValueEdge edge = {column[FACT_SUBJECT][i], column[FACT_PREDICATE][i],
                                  column[FACT_OBJECT][i], column[FACT_EXTRA][i]};

                if (!visit(context, ends ? value_vertex(column[far_column(route)][i])
                                         : value_edge_at(&edge)))
                    return false;
            }
        }
    }
    return true;
}

bool
access_each(Access *access, Value element, ValueVisitor visit, void *context)
{
    const Fact *facts;

    require_element(access, element);
    if (streams(access))
        return stream_edges(access, element.vertex, false, visit, context);
    for (int left = access_facts(access, element, &facts); left > 0; left--, facts++)
    {
        query_tick();
        if (access->tag == TAG_KEY
                ? !visit_property(access, element, facts, visit, context)
                : !visit(context,
                         value_edge_at((&(ValueEdge){facts->subject, facts->predicate,
                                                     facts->object, fact_id(access, facts)}))))
            return false;
    }
    return true;
}

static bool
stream_neighbours(Access *access, TermId vertex, ValueVisitor visit, void *context)
{
    for (Route *route = access->routes; route < access->routes + access->count; route++)
    {
        FactCursor *cursor = route_seek(access, route, vertex, false);

        for (FactBatch batch; cursor != NULL && cursor_next(cursor, &batch); query_tick())
        {
            const TermId *ends = batch.column[far_column(route)];

            for (int i = 0; i < batch.count; i++)
                if (!visit(context, value_vertex(ends[i])))
                    return false;
        }
    }
    return true;
}

bool
access_each_end(Access *access, Value element, ValueVisitor visit, void *context)
{
    const Fact *facts;

    require_element(access, element);
    if (streams(access))
        return access->keeps_order ? stream_edges(access, element.vertex, true, visit, context)
                                   : stream_neighbours(access, element.vertex, visit, context);
    for (int left = access_facts(access, element, &facts); left > 0; left--, facts++)
    {
        query_tick();
        if (!visit(context, access->tag == TAG_KEY
                                ? value_read_term(&access->run->terms, facts->object)
                                : value_vertex(facts->subject == element.vertex ? facts->object
                                                                                : facts->subject)))
            return false;
    }
    return true;
}

int64
access_count(Access *access, Value element)
{
    const Fact *facts;
    int64 count = 0;

    if (access->shows != NULL || !view_is_plain(access->run))
        return access_facts(access, element, &facts);
    require_element(access, element);
    for (int i = 0; i < access->count; i++)
    {
        FactCursor *cursor =
            route_seek(access, &access->routes[i], value_element_term(element), false);

        count += cursor == NULL ? 0 : cursor_count(cursor);
    }
    return count;
}

typedef struct Counting
{
    TermId wanted;
    int64 count;
} Counting;

static bool
count_if_wanted(void *context, Value vertex)
{
    Counting *counting = context;

    counting->count += vertex.vertex == counting->wanted;
    return true;
}

int64
access_count_between(Access *access, TermId vertex, TermId far_end)
{
    Counting counting = {far_end};

    if (access->routes[0].name == NULL || access->run->view->is_rdf)
    {
        access_each_end(access, value_vertex(vertex), count_if_wanted, &counting);
        return counting.count;
    }
    for (Route *route = access->routes; route < access->routes + access->count; route++)
    {
        if (!route_exists(access, route))
            continue;
        if (route->ends == NULL)
            route->ends = route_open(access, route, 1 << far_column(route));
        cursor_seek(route->ends,
                    &(Fact){.subject = route->inward ? far_end : vertex,
                            .predicate = route->predicate,
                            .object = route->inward ? vertex : far_end},
                    3);
        counting.count += cursor_count(route->ends);
    }
    return counting.count;
}
