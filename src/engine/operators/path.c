/* path.c: joins rows with a path, by searching from an end that is bound. */
#include "graticule.h"

#include "engine/operators/path_search.h"

typedef struct PathJoin
{
    Operator base;
    PathPlan plan;
    InputRef ends[2];
    InputRef graphs;
    OutputRef outputs[2];
    PathSearch *searches[2]; /* from each end, made when first used */
    SourceScan *any_fact;
    TermId previous_object;

    /* For the current row. */
    int near;      /* the end that is searched from */
    TermId start;  /* of that search */
    int64 found;   /* of its nodes, how many have gone; -1 once that is all */
    RowSet starts; /* where neither end is bound */
    int64 next_start;
} PathJoin;

static PathSearch *
search_from(PathJoin *join, int end)
{
    if (join->searches[end] == NULL)
        join->searches[end] = path_search_create(join->base.engine, &join->plan, end == 1);
    return join->searches[end];
}

static bool
is_node(PathJoin *join, TermId term, TermId graph)
{
    SourceScan *scan = join->any_fact;

    scan->seek(scan, &(Fact){.subject = term, .extra = graph}, NULL);
    if (scan_has_any(scan))
        return true;
    scan->seek(scan, &(Fact){.object = term, .extra = graph}, NULL);
    return scan_has_any(scan);
}

static void
add_pair(PathJoin *join, TermId far)
{
    int number = operator_add_row(&join->base, 1);

    output_set(join->outputs[join->near], number, join->start);
    output_set(join->outputs[1 - join->near], number, far);
}

/* Adds what the started search reaches as the other end, as far as there is room. */
static void
add_reached(PathJoin *join)
{
    Operator *self = &join->base;
    PathSearch *search = search_from(join, join->near);
    const Place *ends = join->plan.ends;
    bool is_loop = ends[0].variable != NO_VARIABLE && ends[0].variable == ends[1].variable;
    TermId far = is_loop ? join->start : (*join->ends[1 - join->near])[self->row];

    if (far != TERM_NONE)
    {
        if (path_search_reaches(search, far,
                                self->engine->optimize ? search_from(join, 1 - join->near) : NULL))
            add_pair(join, far);
        join->found = -1;
    }
    while (join->found >= 0 && operator_room(self) > 0)
    {
        far = path_search_node(search, join->found++);
        if (far == TERM_NONE)
            join->found = -1;
        else
            add_pair(join, far);
    }
}

static void
start_search(PathJoin *join, int near, TermId start)
{
    join->near = near;
    join->start = start;
    join->found = 0;
    path_search_start(search_from(join, near), start, (*join->graphs)[join->base.row]);
}

static void
start_row(PathJoin *join)
{
    int row = join->base.row;
    TermId graph = (*join->graphs)[row];
    TermId subject = (*join->ends[0])[row];
    TermId object = (*join->ends[1])[row];

    row_set_clear(&join->starts);
    join->next_start = 0;
    join->found = -1;
    if (subject == TERM_NONE && object == TERM_NONE)
    {
        path_search_list_starts(search_from(join, 0), graph, &join->starts);
        return;
    }

    /* With both ends bound, one search from an end that stays the same serves many rows. */
    int near = subject == TERM_NONE || (object != TERM_NONE && object == join->previous_object &&
                                        join->plan.ends[0].variable != NO_VARIABLE);
    PathSearch *search = search_from(join, near);

    join->previous_object = object;
    start_search(join, near, near == 0 ? subject : object);
    if (!join->plan.is_anchored && path_search_is_nullable(search) &&
        path_search_node(search, 1) == TERM_NONE && !is_node(join, join->start, graph))
        join->found = -1;
}

static void
path_expand(Operator *self)
{
    PathJoin *join = (PathJoin *) self;

    if (!self->resumes)
        start_row(join);
    self->resumes = true;
    if (join->found >= 0)
        add_reached(join);
    else if (join->next_start < join->starts.count)
        start_search(join, 0, *row_set_row(&join->starts, join->next_start++));
    else
        operator_finish_row(self);
}

static void
path_prepare(Operator *self, const VariableSet *needed)
{
    PathJoin *join = (PathJoin *) self;
    const PathPlan *plan = &join->plan;
    Source *source = self->engine->source;
    VariableSet *ends =
        variables_with(variables_with(NULL, plan->ends[0].variable), plan->ends[1].variable);

    operator_prepare_join(self, needed, variables_with(ends, plan->graph.variable),
                          bms_intersect(ends, needed));
    for (int end = 0; end < 2; end++)
    {
        join->ends[end] = operator_place(self->input, plan->ends[end]);
        join->outputs[end] = operator_output(self, plan->ends[end].variable);
    }
    join->graphs = operator_place(self->input, plan->graph);
    join->any_fact = source->open(source, (ScanOptions){plan->extra});
}

static const OperatorClass path_class = {"Path", path_prepare, operator_join_next,
                                         .expand = path_expand};

Operator *
path_create(const PathPlan *plan)
{
    PathJoin *join = operator_create(&path_class, sizeof(PathJoin));

    join->plan = *plan;
    join->starts = row_set_make(1);
    return &join->base;
}
