/* walker.c: a depth-first search with a stack of its own, which keeps to the path's mode. */
#include "graticule.h"

#include "cypher/paths/walker.h"

/* The elements of so many frames are sought one by one, and those of later ones by hashing. */
#define UNINDEXED_FRAMES 16

typedef enum Phase
{
    PHASE_LEAVE, /* the leg may end here */
    PHASE_LOAD,
    PHASE_STEP
} Phase;

/* A vertex at a place in the program. Each leg starts with a frame that no edge leads to. */
typedef struct WalkFrame
{
    PathStep arrival;
    int leg;
    int hop; /* the next */
    int64 rounds;
    int64 length;
    Phase phase;
    int64 first_step; /* its steps are those from here on in the walker's */
    int64 next_step;
} WalkFrame;

struct Walker
{
    PathProgram *program;
    TermId *row;
    WalkLimit *limit;
    WalkFrame *frames;
    int64 depth;
    int64 capacity;
    PathSteps steps;
    HashIndex index; /* of the frames' edges, or in the stricter modes of their vertices */
};

Walker *
path_walker_create(PathProgram *program)
{
    Walker *walker = palloc0(sizeof(Walker));

    walker->program = program;
    return walker;
}

static inline TermId
unique_element(const Walker *walker, PathStep step)
{
    return walker->program->mode >= MODE_SIMPLE ? step.vertex : step.edge;
}

static bool
frame_has(const void *walker, uint32 position, const void *element)
{
    return unique_element(walker, ((const Walker *) walker)->frames[position].arrival) ==
           *(const TermId *) element;
}

static inline bool
is_indexed(const Walker *walker, int64 position)
{
    return position >= UNINDEXED_FRAMES && walker->program->mode != MODE_WALK &&
           walker->frames[position].arrival.edge != TERM_NONE;
}

static void
push(Walker *walker, PathStep arrival, int leg, int hop, int64 rounds, int64 length)
{
    int64 position = walker->depth++;

    if (unlikely(position == walker->capacity))
        walker->frames =
            array_grow(walker->frames, &walker->capacity, walker->depth, sizeof(WalkFrame));
    walker->frames[position] =
        (WalkFrame){arrival, leg, hop, rounds, length, PHASE_LEAVE, walker->steps.count};
    if (!is_indexed(walker, position))
        return;
    if (hash_index_is_full(&walker->index))
        hash_index_grow(&walker->index, CurrentMemoryContext);
    hash_index_add(&walker->index, term_hash(unique_element(walker, arrival)), position);
}

static void
pop(Walker *walker)
{
    int64 position = --walker->depth;
    const WalkFrame *frame = &walker->frames[position];

    walker->steps.count = frame->first_step;
    if (is_indexed(walker, position))
        hash_index_remove(&walker->index, term_hash(unique_element(walker, frame->arrival)),
                          position);
}

static bool
has_edge(const Walker *walker, TermId edge, int64 frames)
{
    for (int64 i = 1; i < frames; i++)
        if (walker->frames[i].arrival.edge == edge)
            return true;
    return false;
}

static bool
mode_allows(const Walker *walker, PathStep step)
{
    PathMode mode = walker->program->mode;
    TermId element = unique_element(walker, step);
    int64 unindexed = Min(walker->depth, UNINDEXED_FRAMES);

    if (mode == MODE_WALK)
        return true;
    if (mode == MODE_SIMPLE && step.vertex == walker->frames[0].arrival.vertex)
        return !has_edge(walker, step.edge, walker->depth);
    for (int64 i = 0; i < unindexed; i++)
        if (unique_element(walker, walker->frames[i].arrival) == element)
            return false;
    return hash_index_find(&walker->index, term_hash(element), frame_has, walker, &element) < 0;
}

/* The search came the other way, so it arrived by the hop that the walk is about to take. */
static bool
limit_allows(WalkLimit *limit, const ProgramHop *hop, const WalkFrame *frame)
{
    const Breadth *breadth = limit->breadth;
    int64 rest = breadth_distance(&breadth->reached[hop->number], frame->arrival.vertex);

    if (rest == UNREACHED && breadth->is_exhausted)
        return false;

    int64 length = frame->length + (rest == UNREACHED ? breadth->depth + 1 : Max(rest, 1));

    if (length > limit->length)
        limit->next = Min(limit->next, length);
    return length <= limit->length;
}

static void
load_steps(Walker *walker, WalkFrame *frame)
{
    const ProgramLeg *leg = &walker->program->legs[frame->leg];
    ProgramHop *hop = &leg->hops[frame->hop];
    bool is_closed = walker->program->mode == MODE_SIMPLE && frame->length > 0 &&
                     frame->arrival.vertex == walker->frames[0].arrival.vertex;

    frame->next_step = frame->first_step;
    if (frame->rounds < leg->most && !is_closed &&
        (walker->limit == NULL || limit_allows(walker->limit, hop, frame)))
        hop_add_steps(walker->program, hop, frame->arrival.vertex, &walker->steps);
}

/* The round ends with a step from the top frame. */
static bool
round_admits(const Walker *walker, const ProgramLeg *leg, PathStep step)
{
    const WalkFrame *first = &walker->frames[walker->depth - leg->hop_count];

    for (int i = 0; i < leg->hop_count; i++)
        hop_set_variables(&leg->hops[i], first[i].arrival.vertex,
                          i + 1 < leg->hop_count ? first[i + 1].arrival : step, walker->row);
    return cypher_all_hold(walker->program->execution, leg->conditions, walker->row);
}

static void
try_step(Walker *walker, WalkFrame *frame)
{
    const ProgramLeg *leg = &walker->program->legs[frame->leg];
    PathStep step = walker->steps.items[frame->next_step++];
    bool ends_round = frame->hop + 1 == leg->hop_count;

    if (mode_allows(walker, step) &&
        hop_admits(walker->program, &leg->hops[frame->hop], frame->arrival.vertex, step,
                   walker->row) &&
        (!ends_round || leg->conditions == NIL || round_admits(walker, leg, step)))
        push(walker, step, frame->leg, ends_round ? 0 : frame->hop + 1, frame->rounds + ends_round,
             frame->length + 1);
}

/* True if a match ends here. */
static bool
try_leaving(Walker *walker, const WalkFrame *frame)
{
    const PathProgram *program = walker->program;
    const WalkLimit *limit = walker->limit;

    if (frame->hop > 0 || frame->rounds < program->legs[frame->leg].least ||
        !stop_admits(program, frame->leg + 1, frame->arrival.vertex, walker->row))
        return false;
    if (frame->leg + 1 == program->leg_count)
        return limit == NULL || limit->takes_shorter || frame->length == limit->length;
    push(walker, (PathStep){frame->arrival.vertex}, frame->leg + 1, 0, 0, frame->length);
    return false;
}

void
path_walker_start(Walker *walker, TermId vertex, TermId *row, WalkLimit *limit)
{
    while (walker->depth > 0)
        pop(walker);
    walker->row = row;
    walker->limit = limit;
    if (stop_admits(walker->program, 0, vertex, row))
        push(walker, (PathStep){vertex}, 0, 0, 0, 0);
}

bool
path_walker_next(Walker *walker)
{
    while (walker->depth > 0)
    {
        WalkFrame *frame = &walker->frames[walker->depth - 1];

        query_tick();
        if (frame->phase == PHASE_LEAVE)
        {
            frame->phase = PHASE_LOAD;
            if (try_leaving(walker, frame))
                return true;
            continue;
        }
        if (frame->phase == PHASE_LOAD)
            load_steps(walker, frame);
        frame->phase = PHASE_STEP;
        if (frame->next_step < walker->steps.count)
            try_step(walker, frame);
        else
            pop(walker);
    }
    return false;
}

static TermId
path_of_frames(const PathProgram *program, const WalkFrame *frames, int count, ValuePool *pool)
{
    MemoryContext outer = MemoryContextSwitchTo(pool->memory);
    Value path = value_path(2 * count - 1);
    int last = 2 * count - 2;

    for (int i = 0; i <= last; i++)
    {
        PathStep arrival = frames[(i + 1) / 2].arrival;

        path.list->items[program->is_reversed ? last - i : i] =
            i % 2 == 0 ? value_vertex(arrival.vertex) : cypher_relationship(arrival.edge);
    }
    MemoryContextSwitchTo(outer);
    return pool_add(pool, path);
}

void
path_walker_describe(const Walker *walker, const VariableSet *wanted, ValuePool *pool)
{
    const PathProgram *program = walker->program;
    const WalkFrame *last = &walker->frames[walker->depth - 1];

    for (int number = program->leg_count - 1; number >= 0; number--)
    {
        const ProgramLeg *leg = &program->legs[number];
        int64 length = last->rounds * leg->hop_count;

        if (leg->path == NO_VARIABLE)
            walker->row[leg->hops[0].edge] = last->arrival.edge;
        else
        {
            walker->row[leg->length] = term_from_integer(length, WIDTH_UNBOUNDED);
            if (bms_is_member(leg->path, wanted))
                walker->row[leg->path] = path_of_frames(program, last - length, length + 1, pool);
        }
        last -= number > 0 ? length + 1 : 0;
    }
}
