/*
 * intersect.c: closes a cycle of patterns by intersecting sorted lists of neighbours.
 *
 * Joining the patterns one by one would list every path that might close the cycle, and nearly all
 * of those do not. Here they never become rows.
 */
#include "graticule.h"

#include "engine/operators/intersection.h"

typedef struct Intersect
{
    Operator base;
    Variable variable;
    OutputRef output;
    Intersection shared;
    int64 position; /* among its matches */
} Intersect;

static void
intersect_expand(Operator *self)
{
    Intersect *intersect = (Intersect *) self;
    Intersection *shared = &intersect->shared;
    int64 total = 0;

    if (!self->resumes)
    {
        intersect->position = 0;
        if (intersection_move(shared))
            intersection_find(shared);
    }
    for (; intersect->position < shared->match_count; intersect->position++)
    {
        const Match *match = &shared->matches[intersect->position];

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

static void
intersect_prepare(Operator *self, const VariableSet *needed)
{
    Intersect *intersect = (Intersect *) self;

    operator_prepare_join(self, needed, intersection_add_reads(NULL, &intersect->shared),
                          bms_int_members(bms_make_singleton(intersect->variable), needed));
    intersect->output = operator_output(self, intersect->variable);
    intersection_prepare(&intersect->shared);
}

static void
intersect_reset(Operator *self)
{
    intersection_reset(&((Intersect *) self)->shared);
}

static const OperatorClass intersect_class = {"Intersect",        intersect_prepare,
                                              operator_join_next, .expand = intersect_expand,
                                              intersect_reset,    .is_reusable = true};

Operator *
intersect_create(Variable variable, const IntersectLeg *legs, int count, double lookups)
{
    Intersect *intersect = operator_create(&intersect_class, sizeof(Intersect));

    intersect->variable = variable;
    intersect->shared = intersection_make(&intersect->base, legs, count, lookups);
    return &intersect->base;
}
