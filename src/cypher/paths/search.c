/*
 * search.c: lists all the paths of a program, or selects the shortest for each pair of ends.
 *
 * To select, a breadth-first search from the start gives the ends and lower bounds on all lengths.
 * Each end is then walked back from, for one length after another. The bounds keep that walk to the
 * edges that could give a path of the length, and the walk tests all that the bounds leave out.
 */
#include "graticule.h"

#include "cypher/operators/row_reader.h"
#include "cypher/paths/search.h"
#include "cypher/paths/walker.h"

/* Paths to a given end that may be longer than this are worth the bounds. */
#define LONGEST_UNBOUNDED 2

typedef struct PathSearch
{
    Operator base;
    SearchPlan plan;
    RowReader reader;
    VariableSet *own;
    OutputRef *outputs;
    Variable *output_variables;
    int output_count;
    ValuePool *pool;  /* of the batch */
    ValuePool *trial; /* of a match that is being tested */
    TermId *row;

    Walker *walker;
    Breadth *breadth;  /* NULL if the walk goes forward, with no bounds */
    Breadth *backward; /* if a search from both ends gives all that is asked */
    bool needs_walk;   /* or else the search's own lengths are the answer */

    /* For the current row. */
    TermId start;
    TermId target; /* if it is given */
    int64 next_end;
    bool has_tried_last;

    /* For the current end. */
    TermId end;
    WalkLimit limit;
    bool is_walking;
    int64 paths;
    int64 groups;
    int64 paths_before; /* this length */
} PathSearch;

static const ProgramStop *
last_stop(const PathProgram *program)
{
    return &program->stops[program->leg_count];
}

static bool
passes_conditions(PathSearch *search)
{
    Execution *execution = search->plan.program->execution;
    MemoryContext outer = execution_enter(execution);

    pool_clear(search->trial);
    path_walker_describe(search->walker, search->plan.binds, search->trial);
    for (int i = 0; i < list_length(search->plan.derived); i++)
    {
        const Item *item = list_nth(search->plan.derived, i);

        search->row[item->variable] =
            pool_term(search->trial, cypher_evaluate(execution, item->expression, search->row));
    }
    execution_leave(execution, outer);
    return cypher_all_hold(execution, search->plan.conditions, search->row);
}

static bool
next_walked(PathSearch *search)
{
    while (path_walker_next(search->walker))
        if (search->plan.conditions == NIL || passes_conditions(search))
        {
            path_walker_describe(search->walker, search->own, search->pool);
            return true;
        }
    return false;
}

static void
walk_length(PathSearch *search, int64 length)
{
    bool takes_all = search->plan.selector == SELECT_ALL;

    search->limit = (WalkLimit){search->breadth, takes_all ? search->breadth->longest : length,
                                takes_all, NO_MAXIMUM};
    while (search->breadth->depth < search->limit.length && breadth_advance(search->breadth))
        continue;
    search->paths_before = search->paths;
    search->is_walking = true;
    path_walker_start(search->walker, search->end, search->row, &search->limit);
}

/* The start is no end of a plain search until a cycle leads back to it. */
static int64
length_to_start(PathSearch *search)
{
    Breadth *breadth = search->breadth;

    if (breadth->program->legs[0].least == 0)
        return 0;
    if (breadth->program->mode == MODE_ACYCLIC || search->plan.skips_cycles)
        return UNREACHED;
    if (breadth->is_undirected && breadth->ends == &breadth->listed)
        breadth_start(breadth, search->start, search->row);
    while (breadth->cycle == 0 && breadth_advance(breadth))
        continue;
    return breadth->cycle > 0 ? breadth->cycle : UNREACHED;
}

static int64
length_to(PathSearch *search, TermId end)
{
    Breadth *breadth = search->breadth;

    if (end == search->start && breadth->is_plain)
        return length_to_start(search);
    if (search->backward != NULL)
    {
        breadth_start(search->backward, end, search->row);

        int64 distance = breadth_meet(breadth, search->backward);

        if (distance != UNREACHED && search->needs_walk)
            breadth_follow(breadth, search->backward, distance);
        return distance;
    }
    while (id_map_get(breadth->ends, end) == 0 && breadth_advance(breadth))
        continue;
    return breadth_distance(breadth->ends, end);
}

/* Sets the end, and returns a lower bound on its paths; or UNREACHED if there are no more ends. */
static int64
next_end(PathSearch *search)
{
    Breadth *breadth = search->breadth;

    while (search->target == TERM_NONE && !search->has_tried_last)
    {
        if (search->next_end < breadth->ends->count)
        {
            IdMapEntry entry = breadth->ends->entries[search->next_end++];

            search->end = entry.term;
            if (!(breadth->is_plain && entry.term == search->start))
                return breadth_length(entry.count);
        }
        else if (!breadth_advance(breadth))
            break;
    }
    if (search->has_tried_last || (search->target == TERM_NONE && !breadth->is_plain))
        return UNREACHED;
    search->has_tried_last = true;
    search->end = search->target != TERM_NONE ? search->target : search->start;
    return length_to(search, search->end);
}

/* False when the end has all its paths. */
static bool
next_for_end(PathSearch *search)
{
    const SearchPlan *plan = &search->plan;

    while (plan->selector != SELECT_PATHS || search->paths < plan->count)
    {
        if (next_walked(search))
        {
            search->paths++;
            return true;
        }
        search->groups += search->paths > search->paths_before;
        if (plan->selector == SELECT_ALL || search->groups == plan->count ||
            search->limit.next == NO_MAXIMUM || search->limit.next > search->breadth->longest)
            break;
        walk_length(search, search->limit.next);
    }
    return false;
}

static bool
next_bounded(PathSearch *search)
{
    const PathProgram *program = search->plan.program;

    while (!search->is_walking || !next_for_end(search))
    {
        int64 length = next_end(search);

        search->is_walking = false;
        if (length == UNREACHED)
            return false;
        if (!search->needs_walk)
        {
            search->row[last_stop(program)->variable] = search->end;
            search->row[program->legs[0].length] = term_from_integer(length, WIDTH_UNBOUNDED);
            return true;
        }
        search->paths = search->groups = 0;
        if (!search->plan.skips_cycles || search->end != search->start ||
            program->legs[0].least == 0)
            walk_length(search, length);
    }
    return true;
}

/* False if the row can match nothing. */
static bool
begin_row(PathSearch *search)
{
    const PathProgram *program = search->plan.program;
    Engine *engine = search->base.engine;

    if (search->row == NULL)
        search->row = palloc0(engine->width * sizeof(TermId));
    row_reader_load(&search->reader, &search->base, search->row);
    for (int i = 0; i <= program->leg_count; i++)
        if (program->stops[i].is_given && search->row[program->stops[i].variable] == TERM_NONE)
            return false;
    search->start = search->row[program->stops[0].variable];
    search->target =
        last_stop(program)->is_given ? search->row[last_stop(program)->variable] : TERM_NONE;
    search->next_end = 0;
    search->has_tried_last = search->is_walking = false;
    if (!search->needs_walk && search->target == TERM_NONE)
        breadth_start_listing(search->breadth, search->start, search->row);
    else if (search->breadth != NULL)
        breadth_start(search->breadth, search->start, search->row);
    else
        path_walker_start(search->walker, search->start, search->row, NULL);
    return search->plan.selector == SELECT_ALL || search->plan.count > 0;
}

static void
search_expand(Operator *self)
{
    PathSearch *search = (PathSearch *) self;
    bool has_more = self->resumes || begin_row(search);

    self->resumes = true;
    if (self->batch.size == 0)
        pool_clear(search->pool);
    while (has_more && operator_room(self) > 0)
    {
        has_more = search->breadth != NULL ? next_bounded(search) : next_walked(search);
        if (!has_more)
            break;

        int number = operator_add_row(self, 1);

        for (int i = 0; i < search->output_count; i++)
            (*search->outputs[i])[number] = search->row[search->output_variables[i]];
    }
    if (!has_more)
        operator_finish_row(self);
}

/* Whether every shortest way that a search finds is a match. */
static bool
is_plain(const SearchPlan *plan)
{
    const PathProgram *program = plan->program;
    const ProgramLeg *leg = program->legs;
    const ProgramHop *hop = leg->hops;
    VariableSet *reads = NULL;

    if (program->hop_count > 1 || leg->path == NO_VARIABLE || leg->least > 1 ||
        leg->least > leg->most || leg->conditions != NIL || program->stops[0].conditions != NIL ||
        program->stops[1].conditions != NIL)
        return false;

    /* A cycle is found from both its sides, so the hop must not tell them apart. */
    for (int i = 0; plan->is_undirected && !plan->skips_cycles && i < list_length(hop->conditions);
         i++)
        reads = cypher_add_reads(reads, list_nth(hop->conditions, i));
    return !bms_is_member(hop->from, reads) && !bms_is_member(hop->to, reads);
}

static void
choose_method(PathSearch *search)
{
    const SearchPlan *plan = &search->plan;
    PathProgram *program = plan->program;
    bool optimize = search->base.engine->optimize;
    bool has_target = last_stop(program)->is_given;

    search->needs_walk = true;
    if (plan->selector == SELECT_ALL &&
        !(optimize && has_target && program_longest(program) > LONGEST_UNBOUNDED))
    {
        search->walker = path_walker_create(program);
        return;
    }

    bool plain = is_plain(plan);
    bool takes_least = optimize && plain && plan->conditions == NIL &&
                       plan->selector != SELECT_ALL && plan->count == 1;

    search->breadth = breadth_create(program, plain, plan->is_undirected);
    search->walker = path_walker_create(program_reverse(program));
    if (takes_least && has_target)
        search->backward = breadth_create(program_reverse(program), true, plan->is_undirected);
    search->needs_walk = !takes_least || plan->selector != SELECT_PATHS ||
                         bms_is_member(program->legs[0].path, search->own);
}

static void
search_prepare(Operator *self, const VariableSet *needed)
{
    PathSearch *search = (PathSearch *) self;
    const SearchPlan *plan = &search->plan;

    search->own = bms_intersect(plan->binds, needed);
    operator_prepare_join(self, needed, plan->reads, search->own);
    search->reader = row_reader_make(self, plan->reads);
    search->outputs = operator_outputs(self, search->own);
    search->output_variables = palloc(bms_num_members(search->own) * sizeof(Variable));
    foreach_variable (variable, search->own)
        search->output_variables[search->output_count++] = variable;
    search->pool = pool_create(plan->program->execution);
    search->trial = plan->conditions != NIL ? pool_create(plan->program->execution) : NULL;
    choose_method(search);
}

static const char *
search_note(const Operator *self)
{
    const PathSearch *search = (const PathSearch *) self;

    if (search->breadth == NULL)
        return "depth first";
    return search->backward != NULL ? "from both ends" : "breadth first";
}

static const OperatorClass search_class = {"Paths", search_prepare, operator_join_next,
                                           .expand = search_expand, .note = search_note};

Operator *
path_search_operator(const SearchPlan *plan)
{
    PathSearch *search = operator_create(&search_class, sizeof(PathSearch));

    search->plan = *plan;
    return &search->base;
}
