/* path_search.c: a breadth-first search over a graph and a path's automaton together. */
#include "graticule.h"

#include "engine/operators/path_search.h"
#include "engine/source/lazy_copy.h"

/* A search that has found this many nodes also marks those with low numbers in a bitmap. */
#define NODES_BEFORE_MARKING 2048
#define MARKED_NUMBERS (1 << 22)

/* A link of the path, and the state of having just followed it. */
typedef struct Link
{
    TermId predicate; /* TERM_NONE for a negated set */
    TermId *excluded;
    int64 excluded_count;
    FactColumn from;
    FactColumn to;
    Bitmapset *follow; /* the links that may come next */
    bool is_last;      /* the path may end here */
    SourceScan *scan;
    LazyCopy lazy;
} Link;

/* A part of the path, by the links that can begin and end it. */
typedef struct Fragment
{
    Bitmapset *first;
    Bitmapset *last;
    bool nullable;
} Fragment;

struct PathSearch
{
    Engine *engine;
    const PathPlan *plan;
    List *links;
    Fragment whole;

    TermId start;
    TermId graph;
    RowSet reached;
    RowSet visited; /* nodes and links, in the order to expand them */

    /* visited; but with a single link, reached says the same and serves as both. */
    RowSet *queue;
    int64 expanded; /* how many of the queue; -1 before the start itself */

    /* With a single link: some of reached, by their distance from least_marked. Stays in cache. */
    uint8 *marks;
    TermId least_marked;
};

static Fragment
add_link(PathSearch *search, const PathExpression *path, bool backward)
{
    Engine *engine = search->engine;
    Link *link = palloc0(sizeof(Link));
    int number = list_length(search->links);
    ScanOptions options = {search->plan->extra, WANT_SUBJECT | WANT_OBJECT, FACT_SUBJECT};

    link->from = options.lead = backward ? FACT_OBJECT : FACT_SUBJECT;
    link->to = other_end(link->from);
    link->lazy = NEVER_COPIED;
    link->predicate = path->predicate;
    if (path->kind == PATH_NEGATED)
    {
        options.wanted |= WANT_PREDICATE;
        link->excluded = palloc(list_length(path->parts) * sizeof(TermId));
        for (int i = 0; i < list_length(path->parts); i++)
            link->excluded[i] = ((const PathExpression *) list_nth(path->parts, i))->predicate;
        link->excluded_count = ids_sort_distinct(link->excluded, list_length(path->parts));
    }
    else if (engine->optimize && search->plan->graph.variable == NO_VARIABLE)
    {
        Fact pattern = {.predicate = link->predicate, .extra = search->plan->graph.id};

        link->lazy = lazy_copy_make((CopyName){pattern, options.extra, link->from, COPY_ENDS}, 0);
    }
    link->scan = engine->source->open(engine->source, options);
    search->links = lappend(search->links, link);
    return (Fragment){bms_make_singleton(number), bms_make_singleton(number), false};
}

static void
connect_links(PathSearch *search, const Bitmapset *before, const Bitmapset *after)
{
    for (int i = bms_next_member(before, -1); i >= 0; i = bms_next_member(before, i))
    {
        Link *link = list_nth(search->links, i);

        query_tick();
        link->follow = bms_add_members(link->follow, after);
    }
}

static Fragment
compile(PathSearch *search, const PathExpression *path, bool backward)
{
    int count = list_length(path->parts);
    Fragment whole = {.nullable = path->kind == PATH_SEQUENCE};

    check_stack_depth();
    query_tick();
    if (path->kind == PATH_LINK || path->kind == PATH_NEGATED)
        return add_link(search, path, backward);
    if (path->kind == PATH_INVERSE)
        return compile(search, linitial(path->parts), !backward);
    for (int i = 0; i < count; i++)
    {
        Fragment part =
            compile(search, list_nth(path->parts, backward ? count - 1 - i : i), backward);

        if (path->kind != PATH_SEQUENCE)
        {
            whole = (Fragment){bms_join(whole.first, part.first), bms_join(whole.last, part.last),
                               whole.nullable || part.nullable};
            continue;
        }
        connect_links(search, whole.last, part.first);
        whole = (Fragment){whole.nullable ? bms_join(whole.first, part.first) : whole.first,
                           part.nullable ? bms_join(whole.last, part.last) : part.last,
                           whole.nullable && part.nullable};
    }
    if (path->kind == PATH_ZERO_OR_MORE || path->kind == PATH_ONE_OR_MORE)
        connect_links(search, whole.last, whole.first);
    whole.nullable |= path->kind == PATH_ZERO_OR_MORE || path->kind == PATH_ZERO_OR_ONE;
    return whole;
}

PathSearch *
path_search_create(Engine *engine, const PathPlan *plan, bool backward)
{
    PathSearch *search = palloc(sizeof(PathSearch));

    *search = (PathSearch){
        .engine = engine, .plan = plan, .reached = row_set_make(1), .visited = row_set_make(2)};
    search->whole = compile(search, plan->path, backward);
    search->queue = list_length(search->links) == 1 ? &search->reached : &search->visited;
    for (int i = 0; i < list_length(search->links); i++)
        ((Link *) list_nth(search->links, i))->is_last = bms_is_member(i, search->whole.last);
    return search;
}

bool
path_search_is_nullable(const PathSearch *search)
{
    return search->whole.nullable;
}

void
path_search_start(PathSearch *search, TermId start, TermId graph)
{
    if (start == search->start && graph == search->graph)
        return;
    search->start = start;
    search->graph = graph;
    search->expanded = -1;
    for (int64 i = 0; search->marks != NULL && i < search->reached.count; i++)
    {
        uint64 number = *row_set_row(&search->reached, i) - search->least_marked;

        if (number < MARKED_NUMBERS)
            search->marks[number / BITS_PER_BYTE] = 0;
    }
    row_set_clear(&search->reached);
    row_set_clear(&search->visited);
    if (search->whole.nullable)
        row_set_add(&search->reached, &start);
}

static inline void
visit(PathSearch *search, const Link *link, int number, TermId node)
{
    TermId state[2] = {node, number};
    uint64 place = node - search->least_marked;

    if (search->marks != NULL && place < MARKED_NUMBERS)
    {
        if (search->marks[place / BITS_PER_BYTE] & 1 << place % BITS_PER_BYTE)
            return;
        search->marks[place / BITS_PER_BYTE] |= 1 << place % BITS_PER_BYTE;
    }
    if (row_set_add(search->queue, state) && link->is_last && search->queue != &search->reached)
        row_set_add(&search->reached, &node);
}

static void
follow_link(PathSearch *search, int number, TermId node)
{
    Link *link = list_nth(search->links, number);
    const FactCopy *copy = lazy_copy_get(&link->lazy, search->engine);

    query_tick();
    if (copy != NULL)
    {
        AdjacencyRange range = adjacency_find(copy->adjacency, node);

        for (uint32 i = range.start; i < range.end; i++)
            visit(search, link, number, copy->adjacency->columns[0][i]);
        return;
    }

    Fact pattern = {.predicate = link->predicate, .extra = search->graph};
    FactBatch batch;

    pattern.term[link->from] = node;
    link->scan->seek(link->scan, &pattern, NULL);
    while (link->scan->next(link->scan, &batch))
    {
        query_tick();
        for (int i = 0; i < batch.count; i++)
            if (link->excluded_count == 0 ||
                !ids_contain(link->excluded, link->excluded_count, batch.column[FACT_PREDICATE][i]))
                visit(search, link, number, batch.column[link->to][i]);
    }
}

/* Expands one node. False when none is left. */
static bool
advance(PathSearch *search)
{
    const Bitmapset *next = search->whole.first;
    TermId node = search->start;

    if (search->expanded == search->queue->count)
        return false;
    if (search->expanded >= 0)
    {
        const TermId *state = row_set_row(search->queue, search->expanded);

        node = state[0];
        next = ((Link *) list_nth(search->links, search->queue->width > 1 ? state[1] : 0))->follow;
    }
    if (search->marks == NULL && search->queue == &search->reached &&
        search->reached.count >= NODES_BEFORE_MARKING && search->engine->optimize)
    {
        search->marks = palloc0(MARKED_NUMBERS / BITS_PER_BYTE);
        search->least_marked = node - term_payload(node);
    }
    search->expanded++;
    for (int i = bms_next_member(next, -1); i >= 0; i = bms_next_member(next, i))
        follow_link(search, i, node);
    return true;
}

TermId
path_search_node(PathSearch *search, int64 place)
{
    while (place >= search->reached.count)
        if (!advance(search))
            return TERM_NONE;
    return *row_set_row(&search->reached, place);
}

/* Whether a node that one search found from a place on is one that the other has found. */
static bool
searches_meet(const PathSearch *search, int64 place, const PathSearch *opposite)
{
    /* Only for :p+ and :p* are two paths end to end a path again. */
    if (search->queue != &search->reached || ((Link *) linitial(search->links))->follow == NULL)
        return false;
    for (; place < search->reached.count; place++)
        if (row_set_find(&opposite->reached, row_set_row(&search->reached, place)) >= 0)
            return true;
    return false;
}

bool
path_search_reaches(PathSearch *search, TermId node, PathSearch *opposite)
{
    PathSearch *sides[2] = {search, opposite};
    TermId goals[2] = {node, search->start};

    if (row_set_find(&search->reached, &node) >= 0)
        return true;
    if (search->expanded == search->queue->count)
        return false;
    if (opposite != NULL)
        path_search_start(opposite, node, search->graph);
    for (int side = 0;; side = opposite != NULL ? 1 - side : 0)
    {
        int64 known = sides[side]->reached.count;
        bool has_advanced = advance(sides[side]);

        if (row_set_find(&sides[side]->reached, &goals[side]) >= 0 ||
            (opposite != NULL && searches_meet(sides[side], known, sides[1 - side])))
            return true;
        if (!has_advanced)
            return false;
    }
}

static void
list_column(SourceScan *scan, const Fact *pattern, FactColumn column, RowSet *nodes)
{
    FactBatch batch;

    scan->seek(scan, pattern, NULL);
    while (scan->next(scan, &batch))
    {
        query_tick();
        for (int i = 0; i < batch.count; i++)
            row_set_add(nodes, &batch.column[column][i]);
    }
}

void
path_search_list_starts(PathSearch *search, TermId graph, RowSet *starts)
{
    const Bitmapset *first = search->whole.first;
    Fact pattern = {.extra = graph};

    if (search->whole.nullable)
    {
        SourceScan *scan = ((Link *) linitial(search->links))->scan;

        list_column(scan, &pattern, FACT_SUBJECT, starts);
        list_column(scan, &pattern, FACT_OBJECT, starts);
        return;
    }
    for (int i = bms_next_member(first, -1); i >= 0; i = bms_next_member(first, i))
    {
        const Link *link = list_nth(search->links, i);

        pattern.predicate = link->predicate;
        list_column(link->scan, &pattern, link->from, starts);
    }
}
