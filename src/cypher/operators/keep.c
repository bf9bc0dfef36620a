/* keep.c: has pooled values held, ahead of an operator that keeps rows. */
#include "graticule.h"

#include "lib/binaryheap.h"

#include "cypher/exec/ordering.h"
#include "cypher/operators/operators.h"

typedef struct Keep
{
    Operator base;
    Execution *execution;
    VariableSet *pooled;
    InputRef *inputs;
    OutputRef *outputs;

    SortBound bound;
    InputRef keys;
    binaryheap *best; /* the keys so far, with the worst on top */
} Keep;

static TermId
held_term(Execution *execution, TermId term)
{
    return term_is_pooled(term) ? execution_convert_term(execution, term) : term;
}

static int
compare_keys(Datum a, Datum b, void *state)
{
    const Keep *keep = state;
    int order = cypher_order_terms(keep->execution, DatumGetUInt64(a), DatumGetUInt64(b));

    return keep->bound.is_descending ? (order < 0) - (order > 0) : order;
}

static bool
may_be_wanted(Keep *keep, TermId key)
{
    binaryheap *best = keep->best;
    bool is_full = best->bh_size == keep->bound.wanted;
    int order = is_full ? compare_keys(UInt64GetDatum(key), binaryheap_first(best), keep) : -1;

    if (order < 0)
        (is_full ? binaryheap_replace_first
                 : binaryheap_add)(best, UInt64GetDatum(held_term(keep->execution, key)));
    return order < 0 || (order == 0 && keep->bound.has_more_keys);
}

static void
keep_expand(Operator *self)
{
    Keep *keep = (Keep *) self;

    if (keep->best == NULL || may_be_wanted(keep, (*keep->keys)[self->row]))
    {
        int number = operator_add_row(self, 1);

        for (int i = bms_num_members(keep->pooled) - 1; i >= 0; i--)
            (*keep->outputs[i])[number] = held_term(keep->execution, (*keep->inputs[i])[self->row]);
    }
    operator_finish_row(self);
}

static bool
keep_next(Operator *self)
{
    return self->is_idle ? operator_pass_next(self) : operator_join_next(self);
}

static void
keep_reset(Operator *self)
{
    if (((Keep *) self)->best != NULL)
        binaryheap_reset(((Keep *) self)->best);
}

static void
keep_prepare(Operator *self, const VariableSet *needed)
{
    Keep *keep = (Keep *) self;

    keep->pooled = bms_intersect(keep->pooled, needed);
    self->is_idle = bms_is_empty(keep->pooled);

    bool is_bounded = !self->is_idle && keep->bound.wanted > 0;

    operator_prepare_join(self, needed,
                          variables_with(keep->pooled, is_bounded ? keep->bound.key : NO_VARIABLE),
                          keep->pooled);
    keep->inputs = operator_columns(self->input, keep->pooled);
    keep->outputs = operator_outputs(self, keep->pooled);
    if (!is_bounded)
        return;
    keep->keys = operator_column(self->input, keep->bound.key);
    keep->best = binaryheap_allocate(keep->bound.wanted, compare_keys, keep);
}

static const OperatorClass keep_class = {
    NULL,        keep_prepare, keep_next,          NULL,
    keep_expand, keep_reset,   .is_rowwise = true, .is_reusable = true};

Operator *
keep_create(Execution *execution, const VariableSet *pooled, SortBound bound)
{
    Keep *keep = operator_create(&keep_class, sizeof(Keep));

    keep->execution = execution;
    keep->pooled = bms_copy(pooled);
    keep->bound = bound;
    return &keep->base;
}
