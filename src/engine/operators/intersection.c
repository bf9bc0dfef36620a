/* intersection.c: lists the neighbours of one key, and looks each up among those of the others. */
#include "graticule.h"

#include "engine/operators/intersection.h"

/* How many neighbours cost as much as one binary search to test, and as one seek to read. */
#define NEIGHBOURS_PER_SEARCH 40
#define NEIGHBOURS_PER_SEEK 32

#define PREFETCH_DISTANCE 4

static void
seek_leg(Leg *leg, TermId far_end)
{
    Fact pattern = leg->lazy.name.pattern;

    pattern.term[leg->plan.key] = leg->key;
    pattern.term[other_end(leg->plan.key)] = far_end;
    leg->scan->seek(leg->scan, &pattern, NULL);
}

void
leg_load(Leg *leg)
{
    FactColumn far = other_end(leg->plan.key);
    FactBatch batch;

    if (leg->ids != NULL)
        return;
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
unmark(Intersection *intersection)
{
    const Leg *leg = intersection->marked;

    if (leg != NULL)
        id_filter_clear(intersection->filter, leg->ids, leg->count);
    intersection->marked = NULL;
}

static void
mark(Intersection *intersection, Leg *leg)
{
    unmark(intersection);
    if (intersection->filter == NULL)
        intersection->filter = palloc0(sizeof(IdFilter));
    id_filter_add(intersection->filter, leg->ids, leg->count);
    intersection->marked = leg;
    intersection->is_exact =
        leg->count > 0 && leg->ids[leg->count - 1] - leg->ids[0] < ID_FILTER_SLOTS;
    for (int64 i = 1; leg->plan.is_counted && i < leg->count; i++)
        intersection->is_exact &= leg->ids[i] != leg->ids[i - 1];
}

static void
move_leg(Intersection *intersection, Leg *leg, TermId key)
{
    bool exact;

    if (leg == intersection->marked)
        unmark(intersection);
    leg->key = key;
    leg->repeats = leg->count = 0;
    leg->ids = NULL;
    if (key == TERM_NONE)
        return;

    const FactCopy *copy = lazy_copy_get(&leg->lazy, intersection->owner->engine);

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

/* Adds some of a leg's neighbours to the matches, if they lie in a range. */
static inline void
add_matches(Intersection *intersection, const Leg *leg, const TermId *ids, int count,
            TermRange range)
{
    int64 size = intersection->match_count;

    if (size + count > intersection->match_capacity)
        intersection->matches = array_grow(intersection->matches, &intersection->match_capacity,
                                           size + count, sizeof(Match));

    Match *matches = intersection->matches;

    for (int i = 0; i < count; i++)
    {
        if (size > 0 && matches[size - 1].id == ids[i])
            matches[size - 1].count += leg->plan.is_counted;
        else if (ids[i] >= range.first && ids[i] <= range.last)
            matches[size++] = (Match){ids[i], 1};
    }
    intersection->match_count = size;
}

/* Takes the neighbours of a leg as matches, but for those that the filter rules out. */
static void
list_matches(Intersection *intersection, const Leg *leg)
{
    const Leg *marked = intersection->marked != leg ? intersection->marked : NULL;
    TermRange range = {TERM_NONE, TERM_MAX};
    TermId admitted[FACT_BATCH_SIZE];

    if (marked != NULL && intersection->is_exact)
        range = (TermRange){marked->ids[0], marked->ids[marked->count - 1]};
    for (int64 start = 0; start < leg->count; start += FACT_BATCH_SIZE)
    {
        const TermId *ids = leg->ids + start;
        int count = Min(leg->count - start, FACT_BATCH_SIZE);

        if (marked != NULL)
        {
            count = id_filter_select(intersection->filter, ids, count, admitted);
            ids = admitted;
        }
        add_matches(intersection, leg, ids, count, range);
    }
}

static void
narrow_matches(Intersection *intersection, Leg *leg)
{
    int64 kept = 0;

    if (leg->ids == NULL &&
        leg->count < intersection->match_count * leg->repeats * NEIGHBOURS_PER_SEEK)
        leg_load(leg);
    for (int64 i = 0; i < intersection->match_count; i++)
    {
        Match match = intersection->matches[i];

        if (leg->ids == NULL)
        {
            query_tick();
            seek_leg(leg, match.id);
        }

        int64 count = leg->ids != NULL ? leg_count_neighbour(leg, match.id) : scan_count(leg->scan);

        if (count > 0)
            intersection->matches[kept++] =
                (Match){match.id, count_times(match.count, leg->plan.is_counted ? count : 1)};
    }
    intersection->match_count = kept;
}

/* The leg whose neighbours are listed. The steadiest is marked, and is listed only if far smaller.
 */
static Leg *
choose_listed_leg(Intersection *intersection)
{
    Leg *end = intersection->legs + intersection->leg_count;
    Leg *steadiest = intersection->legs;
    Leg *smallest = NULL;

    for (Leg *leg = intersection->legs; leg < end; leg++)
        steadiest = leg->repeats > steadiest->repeats ? leg : steadiest;
    for (Leg *leg = intersection->legs; leg < end; leg++)
        if (leg != steadiest && (smallest == NULL || leg->count < smallest->count))
            smallest = leg;
    if (steadiest->count * NEIGHBOURS_PER_SEARCH < smallest->count)
        return steadiest;
    if (intersection->marked != steadiest &&
        steadiest->count < smallest->count * steadiest->repeats * NEIGHBOURS_PER_SEARCH)
    {
        leg_load(steadiest);
        mark(intersection, steadiest);
    }
    return smallest;
}

bool
intersection_move(Intersection *intersection)
{
    const Operator *owner = intersection->owner;

    intersection->match_count = 0;
    for (Leg *leg = intersection->legs; leg < intersection->legs + intersection->leg_count; leg++)
    {
        const TermId *keys = *leg->keys + owner->row;

        if (keys[0] != leg->key)
            move_leg(intersection, leg, keys[0]);
        if (leg->lazy.copy != NULL && owner->row + PREFETCH_DISTANCE < owner->input->batch.size &&
            keys[PREFETCH_DISTANCE] != keys[0])
            adjacency_prefetch(leg->lazy.copy->adjacency, keys[PREFETCH_DISTANCE]);
        leg->repeats++;
        if (leg->count == 0)
            return false;
    }
    return true;
}

void
intersection_find(Intersection *intersection)
{
    Leg *end = intersection->legs + intersection->leg_count;
    Leg *listed = choose_listed_leg(intersection);

    leg_load(listed);
    list_matches(intersection, listed);
    for (Leg *leg = intersection->legs; leg < end && intersection->match_count > 0; leg++)
        if (leg != listed && !(leg == intersection->marked && intersection->is_exact))
            narrow_matches(intersection, leg);
}

static Variable
key_variable(const Leg *leg)
{
    return leg->plan.pattern.places[leg->plan.key].variable;
}

VariableSet *
intersection_add_reads(VariableSet *set, const Intersection *intersection)
{
    for (int i = 0; i < intersection->leg_count; i++)
        set = bms_add_member(set, key_variable(&intersection->legs[i]));
    return set;
}

/* The marked neighbours may have been in a copy that is gone. */
static bool
renew_intersection(void *state)
{
    Intersection *intersection = state;

    if (intersection->marked != NULL)
        memset(intersection->filter, 0, sizeof(IdFilter));
    intersection->marked = NULL;
    for (Leg *leg = intersection->legs; leg < intersection->legs + intersection->leg_count; leg++)
    {
        move_leg(intersection, leg, TERM_NONE);
        lazy_copy_renew(&leg->lazy);
    }
    return true;
}

void
intersection_prepare(Intersection *intersection)
{
    Source *source = intersection->owner->engine->source;

    for (Leg *leg = intersection->legs; leg < intersection->legs + intersection->leg_count; leg++)
    {
        const FactPattern *pattern = &leg->plan.pattern;
        CopyName name = {pattern_constants(pattern), pattern->extra, leg->plan.key, COPY_ENDS};

        leg->keys = operator_column(intersection->owner->input, key_variable(leg));
        leg->lazy = lazy_copy_make(name, intersection->lookups);
        leg->scan = source->open(source, (ScanOptions){name.extra, 1 << other_end(name.key)});
    }
    engine_add_renewal(intersection->owner->engine, renew_intersection, intersection);
}

void
intersection_reset(Intersection *intersection)
{
    for (int i = 0; intersection->owner->engine->source_changes && i < intersection->leg_count; i++)
        move_leg(intersection, &intersection->legs[i], TERM_NONE);
}

Intersection
intersection_make(const Operator *owner, const IntersectLeg *legs, int count, double lookups)
{
    Intersection intersection = {owner, lookups, count, palloc0(count * sizeof(Leg))};

    for (int i = 0; i < count; i++)
        intersection.legs[i].plan = legs[i];
    return intersection;
}
