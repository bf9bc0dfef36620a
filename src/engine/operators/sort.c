/* sort.c: puts rows in a language's order, through a Sorter. */
#include "graticule.h"

#include "engine/operators/operators.h"

typedef struct Sort
{
    Operator base;
    List *keys;
    SortOrder order;
    Sorter *sorter; /* NULL if nothing later can tell one row from another */
    const TermId **key_values;
    TermId *row; /* the keys, and then the columns */
} Sort;

/*
 * Ids that certainly come after the sorter's bound, and so need no keys. Every language orders two
 * integers, or two doubles, as their ids are ordered, but for an integer's width and the sign of 0.
 */
static TermRange
find_unwanted(const Sort *sort)
{
    TermId bound = sorter_bound(sort->sorter);
    TermTag tag = term_tag(bound);
    TermId variants = tag == TAG_INTEGER ? TERM_VARIANT_MASK : 0;

    if (tag != TAG_INTEGER && (tag != TAG_DOUBLE || term_double(bound) == 0))
        return (TermRange){TERM_MAX, TERM_NONE};
    if (sort->order.descending != NULL && sort->order.descending[0])
        return (TermRange){term_tag_range(tag).first, (bound & ~variants) - 1};
    return (TermRange){(bound | variants) + 1, term_tag_range(tag).last};
}

static void
take_batch(Sort *sort)
{
    Operator *self = &sort->base;
    const Batch *input = &self->input->batch;
    int key_count = sort->order.key_count;
    TermRange unwanted = find_unwanted(sort);

    for (int key = 0; key < key_count; key++)
        sort->key_values[key] = computation_values(list_nth(sort->keys, key), input->size);

    const TermId *firsts = sort->key_values[0];

    for (int row = 0, size = input->size; row < size; row++)
    {
        if (firsts[row] >= unwanted.first && firsts[row] <= unwanted.last)
            continue;
        for (int key = 0; key < key_count; key++)
            sort->row[key] = sort->key_values[key][row];
        columns_read_row(self->carried, self->width, row, sort->row + key_count);
        sorter_put(sort->sorter, sort->row, input->counts[row]);
    }
}

static bool
sort_next(Operator *self)
{
    Sort *sort = (Sort *) self;
    const TermId *row;
    int64 count;

    if (sort->sorter == NULL)
        return operator_pass_next(self);
    while (operator_next(self->input))
        take_batch(sort);
    operator_begin_batch(self, 0);
    while (operator_room(self) > 0 && (row = sorter_next(sort->sorter, &count)) != NULL)
        operator_put_row(self, row + sort->order.key_count, count);
    return self->batch.size > 0;
}

static void
sort_reset(Operator *self)
{
    if (((Sort *) self)->sorter != NULL)
        sorter_clear(((Sort *) self)->sorter);
}

static void
sort_prepare(Operator *self, const VariableSet *needed)
{
    Sort *sort = (Sort *) self;

    if (self->engine->optimize && bms_is_empty(needed))
    {
        operator_prepare_join(self, NULL, NULL, NULL);
        return;
    }
    operator_prepare_join(self, needed, computations_add_reads(NULL, sort->keys), NULL);
    computations_bind(sort->keys, self->input);
    sort->order.width = sort->order.key_count + self->width;
    sort->sorter = sorter_create(self->engine, sort->order);
    sort->key_values = palloc(sort->order.key_count * sizeof(TermId *));
    sort->row = palloc(sort->order.width * sizeof(TermId));
}

static const char *
sort_note(const Operator *self)
{
    const Sort *sort = (const Sort *) self;

    if (sort->sorter == NULL)
        return "skipped";
    if (sorter_has_spilled(sort->sorter))
        return "on disk";
    return sort->order.wanted == NO_LIMIT ? NULL
                                          : psprintf("top %lld", (long long) sort->order.wanted);
}

static Operator *
sort_reducer(const Operator *self)
{
    const Sort *sort = (const Sort *) self;

    if (sort->sorter == NULL)
        return NULL;
    if (sort->order.wanted == NO_LIMIT)
        return self->input;
    return operator_after(self->input, sort_create(sort->keys, sort->order.descending,
                                                   sort->order.terms, sort->order.wanted));
}

static const OperatorClass sort_class = {"Order",
                                         sort_prepare,
                                         sort_next,
                                         .reset = sort_reset,
                                         .note = sort_note,
                                         .reducer = sort_reducer,
                                         .is_reusable = true};

Operator *
sort_create(List *keys, const bool *descending, const TermOrder *terms, int64 wanted)
{
    Sort *sort = operator_create(&sort_class, sizeof(Sort));

    sort->keys = keys;
    sort->order = (SortOrder){
        .key_count = list_length(keys), .descending = descending, .terms = terms, .wanted = wanted};
    return &sort->base;
}

bool
operator_sorts(const Operator *step)
{
    return step->class == &sort_class;
}
