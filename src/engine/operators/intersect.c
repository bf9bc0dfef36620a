/*
 * intersect.c: closes a cycle of patterns by intersecting sorted lists of neighbours.
 *
 * Joining the patterns one by one would list every path that might close the cycle, and nearly all
 * of those do not. Here they never become rows.
 */
#include "graticule.h"

#include "engine/operators/operators.h"
#include "engine/source/lazy_copy.h"

/* How many neighbours cost as much as one binary search to test, and as one seek to read. */
#define NEIGHBOURS_PER_SEARCH 16
#define NEIGHBOURS_PER_SEEK 32

/* A key that stays for many rows has its neighbours marked in a filter of this many bits. */
#define FILTER_BITS (1 << 17)

#define PREFETCH_DISTANCE 4

typedef struct Leg
{
    IntersectLeg plan;
    InputRef keys;
    LazyCopy lazy;
    SourceScan *scan;

    TermId key;
    int64 repeats;     /* of that key so far */
    int64 count;       /* of its neighbours; a guess until they are loaded */
    const TermId *ids; /* ascending; NULL until they are loaded */
    TermId *buffer;
    int64 capacity;
} Leg;

typedef struct Match
{
    TermId id;
    int64 count;
} Match;

typedef struct Intersect
{
    Operator base;
    Variable variable;
    OutputRef output;
    double lookups;

    /* Those of the current row. */
    Match *matches;
    int64 match_count;
    int64 match_capacity;
    int64 position;

    Leg *marked; /* whose neighbours are in the filter, or NULL */
    uint64 *filter;

    int leg_count;
    Leg legs[FLEXIBLE_ARRAY_MEMBER];
} Intersect;

static void
seek_leg(Leg *leg, TermId far_end)
{
    Fact pattern = leg->lazy.name.pattern;

    pattern.term[leg->plan.key] = leg->key;
    pattern.term[other_end(leg->plan.key)] = far_end;
    leg->scan->seek(leg->scan, &pattern, NULL);
}

static void
load_leg(Leg *leg)
{
    FactColumn far = other_end(leg->plan.key);
    FactBatch batch;

    seek_leg(leg, TERM_NONE);
    leg->buffer = array_grow(leg->buffer, &leg->capacity, 1, sizeof(TermId));
    for (leg->count = 0; leg->scan->next(leg->scan, &batch); leg->count += batch.count)
    {
        query_tick();
        leg->buffer =
            array_grow(leg->buffer, &leg->capacity, leg->count + batch.count, sizeof(TermId));
        memcpy(leg->buffer + leg->count, batch.column[far], batch.count * sizeof(TermId));
    }
    ids_sort(leg->buffer, leg->count);
    leg->ids = leg->buffer;
}

static void
unmark(Intersect *intersect)
{
    const Leg *leg = intersect->marked;

    for (int64 i = 0; leg != NULL && i < leg->count; i++)
        intersect->filter[leg->ids[i] % FILTER_BITS / 64] = 0;
    intersect->marked = NULL;
}

static void
mark(Intersect *intersect, Leg *leg)
{
    unmark(intersect);
    if (intersect->filter == NULL)
        intersect->filter = palloc0(FILTER_BITS / BITS_PER_BYTE);
    for (int64 i = 0; i < leg->count; i++)
        intersect->filter[leg->ids[i] % FILTER_BITS / 64] |= UINT64CONST(1) << leg->ids[i] % 64;
    intersect->marked = leg;
}

static void
move_leg(Intersect *intersect, Leg *leg, TermId key)
{
    bool exact;

    if (leg == intersect->marked)
        unmark(intersect);
    leg->key = key;
    leg->repeats = leg->count = 0;
    leg->ids = NULL;
    if (key == TERM_NONE)
        return;

    const FactCopy *copy = lazy_copy_get(&leg->lazy, intersect->base.engine);

    if (copy != NULL)
    {
        AdjacencyRange range = adjacency_find(copy->adjacency, key);

        leg->ids = copy->adjacency->columns[0] + range.start;
        leg->count = range.end - range.start;
        return;
    }
    seek_leg(leg, TERM_NONE);
    leg->count = leg->scan->estimate(leg->scan, &exact);
    if (!exact)
        leg->count = Max(leg->count, 1);
}

static inline int64
count_neighbour(const Leg *leg, TermId id)
{
    int64 first = ids_lower_bound(leg->ids, leg->count, id);
    int64 end = first;

    while (end < leg->count && leg->ids[end] == id)
        end++;
    return end - first;
}

static void
add_match(Intersect *intersect, const Leg *leg, TermId id)
{
    int64 count = intersect->match_count;

    if (count > 0 && intersect->matches[count - 1].id == id)
        intersect->matches[count - 1].count += leg->plan.is_counted;
    else
    {
        intersect->matches =
            array_grow(intersect->matches, &intersect->match_capacity, count + 1, sizeof(Match));
        intersect->matches[intersect->match_count++] = (Match){id, 1};
    }
}

/* Takes the neighbours of a leg as matches, but for those that the filter rules out. */
static void
list_matches(Intersect *intersect, const Leg *leg)
{
    const uint64 *filter = intersect->filter;
    const TermId *end = leg->ids + leg->count;

    if (intersect->marked == NULL || intersect->marked == leg)
        for (const TermId *id = leg->ids; id < end; id++)
            add_match(intersect, leg, *id);
    else
        for (const TermId *id = leg->ids; id < end; id++)
            if (unlikely(filter[*id % FILTER_BITS / 64] >> *id % 64 & 1))
                add_match(intersect, leg, *id);
}

static void
narrow_matches(Intersect *intersect, Leg *leg)
{
    int64 kept = 0;

    if (leg->ids == NULL &&
        leg->count < intersect->match_count * leg->repeats * NEIGHBOURS_PER_SEEK)
        load_leg(leg);
    for (int64 i = 0; i < intersect->match_count; i++)
    {
        Match match = intersect->matches[i];

        if (leg->ids == NULL)
        {
            query_tick();
            seek_leg(leg, match.id);
        }

        int64 count = leg->ids != NULL ? count_neighbour(leg, match.id) : scan_count(leg->scan);

        if (count > 0)
            intersect->matches[kept++] =
                (Match){match.id, count_times(match.count, leg->plan.is_counted ? count : 1)};
    }
    intersect->match_count = kept;
}

/* The leg whose neighbours are listed. The steadiest is marked, and is listed only if far smaller.
 */
static Leg *
choose_listed_leg(Intersect *intersect)
{
    Leg *end = intersect->legs + intersect->leg_count;
    Leg *steadiest = intersect->legs;
    Leg *smallest = NULL;

    for (Leg *leg = intersect->legs; leg < end; leg++)
        steadiest = leg->repeats > steadiest->repeats ? leg : steadiest;
    for (Leg *leg = intersect->legs; leg < end; leg++)
        if (leg != steadiest && (smallest == NULL || leg->count < smallest->count))
            smallest = leg;
    if (steadiest->count * NEIGHBOURS_PER_SEARCH < smallest->count)
        return steadiest;
    if (intersect->marked != steadiest &&
        steadiest->count < smallest->count * steadiest->repeats * NEIGHBOURS_PER_SEARCH)
    {
        if (steadiest->ids == NULL)
            load_leg(steadiest);
        mark(intersect, steadiest);
    }
    return smallest;
}

static void
find_matches(Intersect *intersect)
{
    const Operator *self = &intersect->base;
    Leg *end = intersect->legs + intersect->leg_count;

    intersect->match_count = intersect->position = 0;
    for (Leg *leg = intersect->legs; leg < end; leg++)
    {
        const TermId *keys = *leg->keys + self->row;

        if (keys[0] != leg->key)
            move_leg(intersect, leg, keys[0]);
        if (leg->lazy.copy != NULL && self->row + PREFETCH_DISTANCE < self->input->batch.size &&
            keys[PREFETCH_DISTANCE] != keys[0])
            adjacency_prefetch(leg->lazy.copy->adjacency, keys[PREFETCH_DISTANCE]);
        leg->repeats++;
        if (leg->count == 0)
            return;
    }

    Leg *listed = choose_listed_leg(intersect);

    if (listed->ids == NULL)
        load_leg(listed);
    list_matches(intersect, listed);
    for (Leg *leg = intersect->legs; leg < end && intersect->match_count > 0; leg++)
        if (leg != listed)
            narrow_matches(intersect, leg);
}

static void
intersect_expand(Operator *self)
{
    Intersect *intersect = (Intersect *) self;
    int64 total = 0;

    if (!self->resumes)
        find_matches(intersect);
    for (; intersect->position < intersect->match_count; intersect->position++)
    {
        const Match *match = &intersect->matches[intersect->position];

        self->resumes = operator_room(self) == 0;
        if (self->resumes)
            return;
        if (intersect->output == NULL)
            total = count_plus(total, match->count);
        else
            output_set(intersect->output, operator_add_row(self, match->count), match->id);
    }
    if (total > 0)
        operator_add_row(self, total);
    operator_finish_row(self);
}

static Variable
key_variable(const Leg *leg)
{
    return leg->plan.pattern.places[leg->plan.key].variable;
}

static void
intersect_prepare(Operator *self, const VariableSet *needed)
{
    Intersect *intersect = (Intersect *) self;
    Source *source = self->engine->source;
    VariableSet *reads = NULL;

    for (int i = 0; i < intersect->leg_count; i++)
        reads = bms_add_member(reads, key_variable(&intersect->legs[i]));
    operator_prepare_join(self, needed, reads,
                          bms_int_members(bms_make_singleton(intersect->variable), needed));
    intersect->output = operator_output(self, intersect->variable);
    for (Leg *leg = intersect->legs; leg < intersect->legs + intersect->leg_count; leg++)
    {
        const FactPattern *pattern = &leg->plan.pattern;
        CopyName name = {pattern_constants(pattern), pattern->extra, leg->plan.key, COPY_ENDS};

        leg->keys = operator_column(self->input, key_variable(leg));
        leg->lazy = lazy_copy_make(name, intersect->lookups);
        leg->scan = source->open(source, (ScanOptions){name.extra, 1 << other_end(name.key)});
    }
}

static void
intersect_reset(Operator *self)
{
    Intersect *intersect = (Intersect *) self;

    for (int i = 0; self->engine->source_changes && i < intersect->leg_count; i++)
        move_leg(intersect, &intersect->legs[i], TERM_NONE);
}

static const OperatorClass intersect_class = {"Intersect", intersect_prepare, operator_join_next,
                                              .expand = intersect_expand, intersect_reset};

Operator *
intersect_create(Variable variable, const IntersectLeg *legs, int count, double lookups)
{
    Intersect *intersect =
        operator_create(&intersect_class, offsetof(Intersect, legs) + count * sizeof(Leg));

    intersect->variable = variable;
    intersect->lookups = lookups;
    intersect->leg_count = count;
    for (int i = 0; i < count; i++)
        intersect->legs[i].plan = legs[i];
    return &intersect->base;
}
