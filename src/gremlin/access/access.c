/* access.c: reads the edges of one vertex, or the properties of one element. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "gremlin/access/incidence.h"
#include "gremlin/access/view.h"
#include "gremlin/access/view_rdf.h"

/* Up to this many edges are worth sorting before the first is visited. */
#define FEW_EDGES 16

struct Access
{
    Run *run;
    TermTag tag; /* of the predicates */
    int count;
    Incidence *incidences;
    bool keeps_order;
    ValueVisitor shows;
    void *shows_context;
    FarEndsFunction far_ends;
    void *far_ends_context;

    Fact *facts;
    int64 fact_count;
    int64 fact_capacity;
    TermId *terms;
    int64 term_capacity;
};

static Access *
access_make(Run *run, TermTag tag, int incidences)
{
    Access *access = MemoryContextAlloc(run->memory, sizeof(Access));

    *access =
        (Access){run, tag, 0, MemoryContextAlloc(run->memory, incidences * sizeof(Incidence))};
    return access;
}

Access *
access_edges(Run *run, Token direction, const Value *labels, int count)
{
    Access *access = access_make(run, TAG_EDGE_LABEL, 2 * Max(count, 1));

    for (int inward = direction == TOKEN_DIRECTION_IN; inward <= (direction != TOKEN_DIRECTION_OUT);
         inward++)
        for (int i = 0; i < Max(count, 1); i++)
            access->incidences[access->count++] =
                (Incidence){run, TAG_EDGE_LABEL, count == 0 ? NULL : &labels[i], inward};
    return access;
}

Access *
access_properties(Run *run, const Value *keys, int count)
{
    Access *access = access_make(run, TAG_KEY, Max(count, 1));
    ValueSet *distinct = count > 1 ? set_create(count) : NULL;

    for (int i = 0; i < Max(count, 1); i++)
        if (distinct == NULL || set_add(distinct, keys[i]))
            access->incidences[access->count++] =
                (Incidence){run, TAG_KEY, count == 0 ? NULL : &keys[i]};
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

void
access_aim(Access *access, FarEndsFunction far_ends, void *context)
{
    access->far_ends = far_ends;
    access->far_ends_context = context;
}

/* Replaces a first slice by that of the edges to the wanted ends, if seeking those is cheaper. */
static bool
narrow(Access *access, Incidence *incidence, TermId vertex, SliceDetail detail, Slice *slice)
{
    int64 most = (slice->count + incidence_count_rest(incidence)) / EDGES_FOR_A_PROBE;
    const TermId *ends;
    int64 count = access->far_ends(access->far_ends_context, most, &ends);

    return count < 0 || incidence_first_to(incidence, vertex, detail, ends, count, slice);
}

static inline bool
is_worth_narrowing(const Access *access, const Slice *first)
{
    return unlikely(first->count >= MANY_EDGES) && access->far_ends != NULL;
}

static inline Fact *
reserve_facts(Access *access, int64 more)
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
gather_incidence(Access *access, Incidence *incidence, TermId element)
{
    int64 first = access->fact_count;
    Slice slice;

    if (!incidence_first(incidence, element, DETAIL_ALL, &slice))
        return;

    bool sorts = access->tag == TAG_KEY || (access->keeps_order && slice.count <= FEW_EDGES);

    for (bool more = !is_worth_narrowing(access, &slice) ||
                     narrow(access, incidence, element, DETAIL_ALL, &slice);
         more; more = incidence_next(incidence, &slice))
    {
        Fact *facts = reserve_facts(access, slice.count);

        for (int64 i = 0; i < slice.count; i++)
            facts[i] = incidence_fact(incidence, element, &slice, i);
    }

    int64 count = access->fact_count - first;
    if (count == 0)
        return;
    if (access->run->view->is_rdf)
        access->fact_count =
            first + rdf_view_select(access->facts + first, count, access->tag == TAG_EDGE_LABEL);
    else if (count > 1 && sorts)
        sort_by_id(access->facts + first, count);
}

static void
gather(Access *access, TermId element)
{
    for (int i = 0; i < access->count; i++)
        gather_incidence(access, &access->incidences[i], element);
}

static bool
reads_key(const Access *access, Value key)
{
    for (int i = 0; i < access->count; i++)
        if (access->incidences[i].name == NULL || value_same(*access->incidences[i].name, key))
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

/* Valid until the next call. */
static int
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

int
access_terms(Access *access, Value element, const TermId **terms)
{
    const View *view = access->run->view;
    const Fact *facts;
    Slice slice;

    /* Ids are needed only to order several values. */
    require_element(access, element);
    if (access->count == 1 && access->incidences->name != NULL && access->shows == NULL &&
        !view->is_rdf && view->overlays == NIL)
    {
        if (!incidence_first(access->incidences, value_element_term(element), DETAIL_ENDS, &slice))
            return 0;
        *terms = slice.ends;
        if (slice.count == 1)
            return 1;
    }

    int count = access_facts(access, element, &facts);
    if (count > access->term_capacity)
    {
        MemoryContext caller = MemoryContextSwitchTo(access->run->memory);

        access->terms = array_grow(access->terms, &access->term_capacity, count, sizeof(TermId));
        MemoryContextSwitchTo(caller);
    }
    for (int i = 0; i < count; i++)
        access->terms[i] = facts[i].object;
    *terms = access->terms;
    return count;
}

/* Whether edges can be visited straight from the cursor. */
static inline bool
streams(const Access *access)
{
    return access->tag == TAG_EDGE_LABEL && (!access->run->writes || access->run->only_drops) &&
           !access->run->view->is_rdf;
}

static inline bool
edge_precedes(const Slice *slice, int left, int right)
{
    return slice->ids[left] < slice->ids[right] &&
           (slice->names == NULL || slice->names[left] == slice->names[right]);
}

/* A slice is sorted by label already. */
static inline void
order_few_edges(const Slice *slice, uint8 *order)
{
    for (int i = 0; i < slice->count; i++)
    {
        int place = i;

        for (; place > 0 && edge_precedes(slice, i, order[place - 1]); place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

/* Visits the edges, or else their far ends. */
static bool
stream_edges(Access *access, TermId vertex, bool ends, ValueVisitor visit, void *context)
{
    for (Incidence *incidence = access->incidences; incidence < access->incidences + access->count;
         incidence++)
    {
        Slice slice;
        bool more = incidence_first(incidence, vertex, DETAIL_ALL, &slice);
        bool sorts = more && access->keeps_order && slice.count <= FEW_EDGES;
        uint8 order[FEW_EDGES];

        if (sorts)
            order_few_edges(&slice, order);
        else if (more && is_worth_narrowing(access, &slice))
            more = narrow(access, incidence, vertex, DETAIL_ALL, &slice);
        for (; more; more = incidence_next(incidence, &slice), sorts = false)
            for (int64 next = 0; next < slice.count; next++)
            {
                int64 i = sorts ? order[next] : next;
                Fact fact = incidence_fact(incidence, vertex, &slice, i);
                ValueEdge edge = {fact.subject, fact.predicate, fact.object, fact.extra};

                query_tick();
                if (!visit(context, ends ? value_vertex(slice.ends[i]) : value_edge_at(&edge)))
                    return false;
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
    for (Incidence *incidence = access->incidences; incidence < access->incidences + access->count;
         incidence++)
    {
        Slice slice;

        query_tick();
        if (!incidence_first(incidence, vertex, DETAIL_ENDS, &slice))
            continue;
        for (bool more = !is_worth_narrowing(access, &slice) ||
                         narrow(access, incidence, vertex, DETAIL_ENDS, &slice);
             more; more = incidence_next(incidence, &slice))
            for (int64 i = 0; i < slice.count; i++)
                if (!visit(context, value_vertex(slice.ends[i])))
                    return false;
    }
    return true;
}

static bool
each_value(Access *access, Value element, ValueVisitor visit, void *context)
{
    const TermId *terms;

    for (int left = access_terms(access, element, &terms); left > 0; left--, terms++)
    {
        query_tick();
        if (!visit(context, value_read_term(&access->run->terms, *terms)))
            return false;
    }
    return true;
}

bool
access_each_end(Access *access, Value element, ValueVisitor visit, void *context)
{
    const Fact *facts;

    if (access->tag == TAG_KEY)
        return each_value(access, element, visit, context);
    require_element(access, element);
    if (streams(access))
        return access->keeps_order ? stream_edges(access, element.vertex, true, visit, context)
                                   : stream_neighbours(access, element.vertex, visit, context);
    for (int left = access_facts(access, element, &facts); left > 0; left--, facts++)
    {
        query_tick();
        if (!visit(context,
                   value_vertex(facts->subject == element.vertex ? facts->object : facts->subject)))
            return false;
    }
    return true;
}

int64
access_count(Access *access, Value element)
{
    const Fact *facts;
    int64 count = 0;

    if (access->shows != NULL || access->run->view->is_rdf || access->run->view->overlays != NIL)
        return access_facts(access, element, &facts);
    require_element(access, element);
    for (int i = 0; i < access->count; i++)
    {
        Slice slice;

        if (incidence_first(&access->incidences[i], value_element_term(element), DETAIL_COUNT,
                            &slice))
            count += slice.count;
    }
    return count;
}

int64
access_count_between(Access *access, TermId vertex, TermId far_end)
{
    int64 count = 0;

    for (int i = 0; i < access->count; i++)
        count += incidence_count_to(&access->incidences[i], vertex, far_end);
    return count;
}
