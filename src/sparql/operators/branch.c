/* branch.c: UNION and OPTIONAL, which send each row down pipelines that rejoin the main one. */
#include "graticule.h"

#include "sparql/operators/operators.h"

typedef struct Branching
{
    Operator base;
    bool matched; /* a branch has given something for the current row */
} Branching;

typedef struct BranchEnd
{
    Operator base;
    Branching *owner;
} BranchEnd;

static bool
branch_end_push(Operator *self, TermId *row, int64 count)
{
    Branching *owner = ((BranchEnd *) self)->owner;

    owner->matched = true;
    return operator_emit(&owner->base, row, count);
}

static VariableSet *
branch_end_prepare(Operator *self)
{
    return ((BranchEnd *) self)->owner->base.needed;
}

static bool
union_push(Operator *self, TermId *row, int64 count)
{
    ListCell *cell;

    query_tick();
    foreach (cell, self->branches)
        if (!operator_push(lfirst(cell), row, count))
            return false;
    return true;
}

static bool
optional_push(Operator *self, TermId *row, int64 count)
{
    Branching *optional = (Branching *) self;

    optional->matched = false;
    if (!operator_push(linitial(self->branches), row, count))
        return false;
    return optional->matched || operator_emit(self, row, count);
}

static VariableSet *
branching_prepare(Operator *self)
{
    VariableSet *needed = bms_copy(self->needed);
    ListCell *cell;

    foreach (cell, self->branches)
        needed = bms_add_members(needed, pipeline_prepare(lfirst(cell)));
    return needed;
}

static const OperatorClass branch_end_class = {NULL, branch_end_push, branch_end_prepare};
static const OperatorClass union_class = {"Union", union_push, branching_prepare};
static const OperatorClass optional_class = {"Optional", optional_push, branching_prepare};

Operator *
union_create(void)
{
    return operator_create(&union_class, sizeof(Branching));
}

Operator *
optional_create(void)
{
    return operator_create(&optional_class, sizeof(Branching));
}

Operator *
branch_end_create(Operator *owner)
{
    BranchEnd *end = operator_create(&branch_end_class, sizeof(BranchEnd));

    end->owner = (Branching *) owner;
    return &end->base;
}
