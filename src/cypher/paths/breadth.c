/* breadth.c: finds how far each vertex is from the start, at each place in a program. */
#include "graticule.h"

#include "cypher/paths/breadth.h"

#define BRANCH_SHIFT 32

Breadth *
breadth_create(PathProgram *program, bool is_plain, bool is_undirected)
{
    Breadth *breadth = palloc(sizeof(Breadth));
    int count = program->hop_count;

    *breadth = (Breadth){program,
                         is_plain,
                         is_undirected,
                         program_longest(program),
                         .reached = palloc((count + 1) * sizeof(IdMap)),
                         .frontier = palloc(count * sizeof(uint32))};
    for (int i = 0; i <= count; i++)
        breadth->reached[i] = (IdMap){CurrentMemoryContext};
    breadth->seen = id_set_make(CurrentMemoryContext);
    return breadth;
}

static void
note_cycle(Breadth *breadth, int64 length)
{
    if (length <= breadth->longest && (breadth->cycle == 0 || length < breadth->cycle))
        breadth->cycle = length;
}

static inline bool
is_on_the_way(const Breadth *breadth, TermId vertex, int64 length)
{
    return breadth->guide == NULL ||
           breadth_distance(breadth->guide->ends, vertex) == breadth->guided_length - length;
}

/* Without a direction, an edge between two branches of the search closes a trail to the start. */
static void
expand_plain(Breadth *breadth, IdMapEntry from)
{
    ProgramHop *hop = breadth->program->legs[0].hops;
    int64 branch = from.count >> BRANCH_SHIFT;

    breadth->steps.count = 0;
    hop_add_steps(breadth->program, hop, from.term, &breadth->steps);
    for (int64 i = 0; i < breadth->steps.count; i++)
    {
        PathStep step = breadth->steps.items[i];

        if (!is_on_the_way(breadth, step.vertex, breadth->depth + 1) ||
            !hop_admits(breadth->program, hop, from.term, step, breadth->row))
            continue;

        int64 *count = id_map_enter(breadth->ends, step.vertex);

        if (*count == 0)
            *count = (branch > 0 ? branch : i + 1) << BRANCH_SHIFT | (breadth->depth + 2);
        else if (step.vertex == breadth->start)
        {
            if (!breadth->is_undirected || branch == 0 || breadth->program->mode == MODE_WALK)
                note_cycle(breadth, breadth->depth + 1);
        }
        else if (breadth->is_undirected && *count >> BRANCH_SHIFT != branch)
            note_cycle(breadth, breadth->depth + breadth_length(*count) + 1);
    }
}

static inline void
list_end(Breadth *breadth, TermId vertex, int64 length)
{
    IdMap *listed = &breadth->listed;

    if (unlikely(listed->count == breadth->list_capacity))
        listed->entries = array_grow(listed->entries, &breadth->list_capacity, listed->count + 1,
                                     sizeof(IdMapEntry));
    listed->entries[listed->count++] = (IdMapEntry){vertex, length + 1};
}

static void
expand_listing(Breadth *breadth, IdMapEntry from)
{
    ProgramHop *hop = breadth->program->legs[0].hops;

    breadth->steps.count = 0;
    hop_add_steps(breadth->program, hop, from.term, &breadth->steps);
    for (int64 i = 0; i < breadth->steps.count; i++)
    {
        PathStep step = breadth->steps.items[i];

        if (!hop_admits(breadth->program, hop, from.term, step, breadth->row))
            continue;
        if (id_set_add(&breadth->seen, step.vertex))
            list_end(breadth, step.vertex, breadth->depth + 1);
        else if (step.vertex == breadth->start && !breadth->is_undirected)
            note_cycle(breadth, breadth->depth + 1);
    }
}

/* What follows a vertex is walked twice: for the ends when it is reached, and later to expand. */
typedef enum Purpose
{
    FIND_ENDS,
    EXPAND
} Purpose;

static void
depart(Breadth *breadth, Purpose purpose, ProgramHop *hop, TermId vertex)
{
    if (purpose != EXPAND)
        return;
    breadth->steps.count = 0;
    hop_add_steps(breadth->program, hop, vertex, &breadth->steps);
    for (int64 i = 0; i < breadth->steps.count; i++)
    {
        PathStep step = breadth->steps.items[i];
        IdMap *reached = &breadth->reached[hop->number];

        if (id_map_get(reached, step.vertex) == 0 &&
            hop_admits(breadth->program, hop, vertex, step, breadth->row))
            *id_map_enter(reached, step.vertex) = breadth->depth + 2;
    }
}

/* Passes a stop, and those after it whose legs may be left out. */
static void
pass_stops(Breadth *breadth, Purpose purpose, int number, TermId vertex)
{
    PathProgram *program = breadth->program;

    for (; number < program->leg_count; number++)
    {
        if (!stop_admits(program, number, vertex, breadth->row))
            return;
        if (program->legs[number].most > 0)
            depart(breadth, purpose, program->legs[number].hops, vertex);
        if (program->legs[number].least > 0)
            return;
    }
    if (purpose == FIND_ENDS && id_map_get(breadth->ends, vertex) == 0 &&
        stop_admits(program, number, vertex, breadth->row))
        *id_map_enter(breadth->ends, vertex) = breadth->depth + 1;
}

static void
follow_hop(Breadth *breadth, Purpose purpose, int leg, int hop, TermId vertex)
{
    const ProgramLeg *current = &breadth->program->legs[leg];
    bool ends_round = hop + 1 == current->hop_count;

    if (!ends_round || current->most > 1)
        depart(breadth, purpose, &current->hops[ends_round ? 0 : hop + 1], vertex);
    if (ends_round)
        pass_stops(breadth, purpose, leg + 1, vertex);
}

/* Goes on from all that is at the current depth. */
static void
visit_frontier(Breadth *breadth, Purpose purpose)
{
    const PathProgram *program = breadth->program;

    if (breadth->depth == 0)
        pass_stops(breadth, purpose, 0, breadth->start);
    for (int leg = 0; leg < program->leg_count; leg++)
        for (int hop = 0; hop < program->legs[leg].hop_count; hop++)
        {
            int number = program->legs[leg].hops[hop].number;
            const IdMap *reached = &breadth->reached[number];
            uint32 i = breadth->frontier[number];

            for (; i < reached->count && reached->entries[i].count == breadth->depth + 1; i++)
            {
                query_tick();
                follow_hop(breadth, purpose, leg, hop, reached->entries[i].term);
            }
            if (purpose == EXPAND)
                breadth->frontier[number] = i;
        }
}

void
breadth_start(Breadth *breadth, TermId start, TermId *row)
{
    for (int i = 0; i <= breadth->program->hop_count; i++)
        id_map_clear(&breadth->reached[i]);
    memset(breadth->frontier, 0, breadth->program->hop_count * sizeof(uint32));
    breadth->row = row;
    breadth->start = start;
    breadth->depth = breadth->cycle = 0;
    breadth->is_exhausted = false;
    breadth->guide = NULL;
    breadth->ends = &breadth->reached[breadth->is_plain ? 0 : breadth->program->hop_count];
    if (breadth->is_plain)
        *id_map_enter(breadth->ends, start) = 1;
    else
        visit_frontier(breadth, FIND_ENDS);
}

void
breadth_start_listing(Breadth *breadth, TermId start, TermId *row)
{
    breadth_start(breadth, start, row);
    breadth->ends = &breadth->listed;
    breadth->listed.count = 0;
    id_set_clear(&breadth->seen);
    id_set_add(&breadth->seen, start);
    list_end(breadth, start, 0);
}

static int64
frontier_size(const Breadth *breadth)
{
    int64 size = 0;

    if (breadth->is_plain)
        return breadth->ends->count - breadth->frontier[0];
    for (int i = 0; i < breadth->program->hop_count; i++)
        size += breadth->reached[i].count - breadth->frontier[i];
    return size;
}

bool
breadth_advance(Breadth *breadth)
{
    breadth->is_exhausted |= breadth->depth == breadth->longest;
    if (breadth->is_exhausted)
        return false;
    if (!breadth->is_plain)
        visit_frontier(breadth, EXPAND);
    for (uint32 end = breadth->ends->count; breadth->is_plain && breadth->frontier[0] < end;)
    {
        IdMapEntry from = breadth->ends->entries[breadth->frontier[0]++];

        query_tick();
        if (breadth->ends == &breadth->listed)
            expand_listing(breadth, from);
        else if (breadth->guide == NULL || is_on_the_way(breadth, from.term, breadth->depth))
            expand_plain(breadth, from);
    }
    breadth->depth++;
    if (!breadth->is_plain)
        visit_frontier(breadth, FIND_ENDS);
    breadth->is_exhausted = frontier_size(breadth) == 0;
    return !breadth->is_exhausted;
}

int64
breadth_meet(Breadth *forward, Breadth *backward)
{
    while (forward->depth + backward->depth < forward->longest)
    {
        Breadth *smaller = frontier_size(forward) <= frontier_size(backward) ? forward : backward;
        const Breadth *other = smaller == forward ? backward : forward;

        if (!breadth_advance(smaller))
            break;
        for (uint32 i = smaller->frontier[0]; i < smaller->ends->count; i++)
            if (id_map_get(other->ends, smaller->ends->entries[i].term) != 0)
                return forward->depth + backward->depth;
    }
    return UNREACHED;
}

void
breadth_follow(Breadth *forward, const Breadth *backward, int64 distance)
{
    forward->guide = backward;
    forward->guided_length = distance;
    while (forward->depth < distance && breadth_advance(forward))
        continue;
    forward->is_exhausted = true;
}
