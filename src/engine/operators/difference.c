/*
 * difference.c: binds a variable to a key's neighbours, but for some that are ruled out.
 *
 * It stands for a scan and the "is not" tests that follow it. If nothing else reads the variable,
 * the few that fail are subtracted from the number of neighbours, and no row is made for any.
 */
#include "graticule.h"

#include "engine/operators/intersection.h"

typedef struct Difference
{
    Operator base;
    DifferencePlan plan;
    Intersection excluded; /* of the neighbours with those of the second leg, if there is one */
    OutputRef output;
    int other_count;
    InputRef *other_columns;

    /* For the current row. */
    TermId *others;
    int64 position; /* among the neighbours */
    int64 next_excluded;
} Difference;

static inline bool
is_among(const TermId *ids, int count, TermId id)
{
    bool is_found = false;

    for (int i = 0; i < count; i++)
        is_found |= ids[i] == id;
    return is_found;
}

/* False if the row has no result. */
static bool
start_row(Difference *difference)
{
    Intersection *excluded = &difference->excluded;

    columns_read_row(difference->other_columns, difference->other_count, difference->base.row,
                     difference->others);
    if (is_among(difference->others, difference->other_count, TERM_NONE))
        return false;
    difference->position = difference->next_excluded = 0;
    if (intersection_move(excluded) && excluded->leg_count > 1)
        intersection_find(excluded);
    if (excluded->legs[0].count == 0)
        return false;
    leg_load(&excluded->legs[0]);
    return true;
}

static inline bool
is_excluded(const Intersection *excluded, TermId id)
{
    bool is_found = false;

    if (excluded->marked == &excluded->legs[1] && !id_filter_admits(excluded->filter, id))
        return false;
    for (int64 i = 0; i < excluded->match_count; i++)
        is_found |= excluded->matches[i].id == id;
    return is_found;
}

static int64
count_remaining(const Difference *difference)
{
    const Intersection *excluded = &difference->excluded;
    const TermId *others = difference->others;
    int64 count = excluded->legs[0].count;

    for (int64 i = 0; i < excluded->match_count; i++)
        count -= excluded->matches[i].count;
    for (int i = 0; i < difference->other_count; i++)
        if (!is_among(others, i, others[i]) && !is_excluded(excluded, others[i]))
            count -= leg_count_neighbour(&excluded->legs[0], others[i]);
    return count;
}

/* True if the row is finished. */
static bool
list_remaining(Difference *difference)
{
    Operator *self = &difference->base;
    const Intersection *excluded = &difference->excluded;
    const TermId *ids = excluded->legs[0].ids;
    int64 end = Min(excluded->legs[0].count, difference->position + operator_room(self));
    int64 next = difference->next_excluded;
    TermId *out = *difference->output + self->batch.size;
    int count = 0;

    for (int64 i = difference->position; i < end; i++)
    {
        while (next < excluded->match_count && excluded->matches[next].id < ids[i])
            next++;
        out[count] = ids[i];
        count += !(next < excluded->match_count && excluded->matches[next].id == ids[i]) &&
                 !is_among(difference->others, difference->other_count, ids[i]);
    }
    operator_add_rows(self, count);
    difference->next_excluded = next;
    difference->position = end;
    return end == excluded->legs[0].count;
}

static void
difference_expand(Operator *self)
{
    Difference *difference = (Difference *) self;
    bool has_neighbours = self->resumes || start_row(difference);
    int64 count = has_neighbours && difference->output == NULL ? count_remaining(difference) : 0;

    if (count > 0)
        operator_add_row(self, count);
    self->resumes = has_neighbours && difference->output != NULL && !list_remaining(difference);
    if (!self->resumes)
        operator_finish_row(self);
}

static void
difference_prepare(Operator *self, const VariableSet *needed)
{
    Difference *difference = (Difference *) self;
    const DifferencePlan *plan = &difference->plan;

    operator_prepare_join(self, needed,
                          intersection_add_reads(bms_copy(plan->others), &difference->excluded),
                          bms_int_members(bms_make_singleton(plan->variable), needed));
    intersection_prepare(&difference->excluded);
    difference->output = operator_output(self, plan->variable);
    difference->other_count = bms_num_members(plan->others);
    difference->other_columns = operator_columns(self->input, plan->others);
    difference->others = palloc(difference->other_count * sizeof(TermId));
}

static void
difference_reset(Operator *self)
{
    intersection_reset(&((Difference *) self)->excluded);
}

static const char *
difference_note(const Operator *self)
{
    return ((const Difference *) self)->output == NULL ? "counted" : NULL;
}

static const OperatorClass difference_class = {
    "Difference",     difference_prepare, operator_join_next, .expand = difference_expand,
    difference_reset, difference_note,    .is_reusable = true};

Operator *
difference_create(const DifferencePlan *plan)
{
    Difference *difference = operator_create(&difference_class, sizeof(Difference));

    difference->plan = *plan;
    difference->excluded =
        intersection_make(&difference->base, plan->legs, plan->leg_count, plan->lookups);
    return &difference->base;
}

const DifferencePlan *
difference_plan(const Operator *step)
{
    return step->class == &difference_class ? &((const Difference *) step)->plan : NULL;
}
