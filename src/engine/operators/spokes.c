/*
 * spokes.c: counts the ways to choose different edges at a node, and lists none of them.
 *
 * Of n edges that the row has not used, k can be chosen in n (n - 1) ... (n - k + 1) ways.
 */
#include "graticule.h"

#include "engine/operators/intersection.h"

typedef struct Spokes
{
    Operator base;
    SpokesPlan plan;
    Intersection edges;
    InputRef *used_ends; /* two for each edge */
} Spokes;

/* For the rows from the current one up to end. */
static void
find_degrees(Spokes *spokes, int end, int64 *degrees)
{
    Operator *self = &spokes->base;
    Leg *leg = &spokes->edges.legs[0];
    int first = self->row;

    for (; self->row < end && leg->lazy.copy == NULL; self->row++)
    {
        if (intersection_move(&spokes->edges))
            leg_load(leg);
        degrees[self->row] = leg->count;
    }
    for (int row = self->row; row < end; row++)
    {
        AdjacencyRange range = adjacency_find(leg->lazy.copy->adjacency, (*leg->keys)[row]);

        degrees[row] = range.end - range.start;
    }
    self->row = first;
}

static void
spokes_expand(Operator *self)
{
    Spokes *spokes = (Spokes *) self;
    const TermId *keys = *spokes->edges.legs[0].keys;
    int end = Min(self->input->batch.size, self->row + operator_room(self));
    int count = spokes->plan.count;
    int64 unused[BATCH_ROWS];

    find_degrees(spokes, end, unused);
    for (int i = 0; i < 2 * spokes->plan.used_count; i += 2)
    {
        const TermId *from = *spokes->used_ends[i];
        const TermId *to = *spokes->used_ends[i + 1];

        for (int row = self->row; row < end; row++)
            unused[row] -= (from[row] == keys[row]) | (to[row] == keys[row]);
    }
    for (; self->row < end; self->row++)
    {
        int64 ways = unused[self->row];

        if (ways < count)
            continue;
        for (int i = 1; i < count; i++)
            ways = count_times(ways, unused[self->row] - i);
        operator_add_row(self, ways);
    }
}

static void
spokes_prepare(Operator *self, const VariableSet *needed)
{
    Spokes *spokes = (Spokes *) self;
    const Variable *ends = spokes->plan.used_ends;
    int count = 2 * spokes->plan.used_count;
    VariableSet *reads = intersection_add_reads(NULL, &spokes->edges);

    for (int i = 0; i < count; i++)
        reads = bms_add_member(reads, ends[i]);
    operator_prepare_join(self, needed, reads, NULL);
    intersection_prepare(&spokes->edges);
    spokes->used_ends = palloc(count * sizeof(InputRef));
    for (int i = 0; i < count; i++)
        spokes->used_ends[i] = operator_column(self->input, ends[i]);
}

static void
spokes_reset(Operator *self)
{
    intersection_reset(&((Spokes *) self)->edges);
}

static const OperatorClass spokes_class = {"Spokes",           spokes_prepare,
                                           operator_join_next, .expand = spokes_expand,
                                           spokes_reset,       .is_reusable = true};

Operator *
spokes_create(const SpokesPlan *plan)
{
    Spokes *spokes = operator_create(&spokes_class, sizeof(Spokes));

    spokes->plan = *plan;
    spokes->edges = intersection_make(&spokes->base, &plan->leg, 1, plan->lookups);
    return &spokes->base;
}
