/* closure.c: joins rows with a path that ends in ?, * or +, searching from an end that is bound. */
#include "graticule.h"

#include "sparql/operators/path_search.h"

typedef struct Closure
{
    Operator base;
    Place ends[2];
    const PropertyPath *path;
    ActiveGraph graph;
    bool anchored;
    PathSearch *searches[2]; /* from each end, made when first used */
    TermId previous_object;
    TripleScan *any_triple;
    RowSet starts;
} Closure;

static PathSearch *
search_from(Closure *closure, int end)
{
    if (closure->searches[end] == NULL)
        closure->searches[end] =
            path_search_create(closure->base.execution, closure->path, end == 1, closure->graph);
    return closure->searches[end];
}

static bool
is_node(Closure *closure, TermId term, TermId graph)
{
    TripleScan *scan = closure->any_triple;

    scan->seek(scan, &(Fact){.subject = term, .extra = graph}, NULL);
    if (scan_has_any(scan))
        return true;
    scan->seek(scan, &(Fact){.object = term, .extra = graph}, NULL);
    return scan_has_any(scan);
}

/* Joins the row with what the started search from one end reaches, as the other end. */
static bool
emit_reached(Closure *closure, TermId *row, int64 count, int near)
{
    PathSearch *search = search_from(closure, near);
    Place far = closure->ends[1 - near];
    TermId node = place_value(far, row);
    int64 found = 0;

    query_tick();
    if (node != TERM_NONE)
        return !path_search_reaches(
                   search, node,
                   closure->base.execution->optimize ? search_from(closure, 1 - near) : NULL) ||
               operator_emit(&closure->base, row, count);
    for (; (node = path_search_node(search, found)) != TERM_NONE; found++)
    {
        query_tick();
        if (!operator_emit_binding(&closure->base, row, count, far.variable, node))
            return false;
    }
    return true;
}

static bool
emit_from_every_node(Closure *closure, TermId *row, int64 count, TermId graph)
{
    PathSearch *search = search_from(closure, 0);
    TermId *start = &row[closure->ends[0].variable];
    bool more = true;

    row_set_clear(&closure->starts);
    path_search_list_starts(search, graph, &closure->starts);
    for (int64 i = 0; more && i < closure->starts.count; i++)
    {
        *start = *row_set_row(&closure->starts, i);
        path_search_start(search, *start, graph);
        more = emit_reached(closure, row, count, 0);
    }
    *start = TERM_NONE;
    return more;
}

static bool
closure_push(Operator *self, TermId *row, int64 count)
{
    Closure *closure = (Closure *) self;
    TermId graph = place_value(closure->graph.name, row);
    TermId subject = place_value(closure->ends[0], row);
    TermId object = place_value(closure->ends[1], row);

    if (subject == TERM_NONE && object == TERM_NONE)
        return emit_from_every_node(closure, row, count, graph);

    /* With both ends bound, one search from an end that stays the same serves many rows. */
    int near = subject == TERM_NONE || (object != TERM_NONE && object == closure->previous_object &&
                                        closure->ends[0].variable != NO_VARIABLE);
    TermId start = near == 0 ? subject : object;
    PathSearch *search = search_from(closure, near);

    closure->previous_object = object;
    path_search_start(search, start, graph);
    if (!closure->anchored && path_search_is_nullable(search) &&
        path_search_node(search, 1) == TERM_NONE && !is_node(closure, start, graph))
        return true;
    return emit_reached(closure, row, count, near);
}

static VariableSet *
closure_prepare(Operator *self)
{
    Closure *closure = (Closure *) self;
    TripleSource *source = self->execution->source;

    closure->any_triple = source->open(source, (ScanOptions){.named = closure->graph.named});
    return self->needed;
}

static const OperatorClass closure_class = {"Path", closure_push, closure_prepare};

Operator *
closure_create(Place from, const PropertyPath *path, Place to, ActiveGraph graph, bool anchored)
{
    Closure *closure = operator_create(&closure_class, sizeof(Closure));

    closure->ends[0] = from;
    closure->ends[1] = to;
    closure->path = path;
    closure->graph = graph;
    closure->anchored = anchored;
    closure->starts = row_set_make(1);
    return &closure->base;
}
