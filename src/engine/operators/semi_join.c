/*
 * semi_join.c: asks a branch whether it gives anything, for a whole batch of rows at once.
 *
 * A row is settled by its first match. The branch's operators see that, and do no more for it.
 */
#include "graticule.h"

#include "engine/operators/operators.h"
#include "engine/spill/distinct_set.h"

/* Remembering is given up when so many answers have hardly been asked for again. */
#define TRIAL_ANSWERS 4096
#define ANSWERS_PER_REUSE 16
#define MAX_ANSWERS (1 << 20)

struct Existence
{
    Operator *branch;
    InputRef origins;
    VariableSet *reads;
    bool settled[BATCH_ROWS];

    bool remembers;
    TermId *key;
    RowSet keys; /* the values of reads */
    bool *answers;
    int64 answer_capacity;
    int64 reuses;
};

typedef struct SemiJoin
{
    Operator base;
    Existence *existence;
    bool keeps_matches;
    InputRef *keys;
} SemiJoin;

typedef struct Trickle
{
    Operator base;
    int least_rank; /* among the rows of an origin, of those in the next batch; -1 if none are left
                     */
} Trickle;

static bool
forget_answers(void *state)
{
    Existence *existence = state;

    row_set_clear(&existence->keys);
    existence->reuses = 0;
    existence->remembers = true;
    return true;
}

Existence *
existence_create(Operator *branch, bool is_volatile)
{
    Existence *existence = palloc0(sizeof(Existence));
    Engine *engine = branch->engine;
    const bool *outer_settled = engine->settled;

    /* A single operator answers as quickly as a memory of its answers would. */
    bool is_cheap = branch->branches == NIL && (branch->input == NULL || !branch->input->input);

    engine->settled = existence->settled;
    operator_prepare(branch, bms_make_singleton(engine->origin));
    engine->settled = outer_settled;
    existence->branch = branch;
    existence->origins = operator_column(branch, engine->origin);
    existence->reads = bms_del_member(bms_copy(branch_argument(branch)->layout), engine->origin);
    existence->remembers = engine->optimize && !is_volatile && !is_cheap;
    existence->keys = row_set_make(bms_num_members(existence->reads));
    existence->key = palloc(existence->keys.width * sizeof(TermId));
    if (existence->remembers)
        engine_add_renewal(engine, forget_answers, existence);
    return existence;
}

/* Runs the branch until it ends, or has settled all of count rows. */
static void
settle(Existence *existence, int count)
{
    while (count > 0 && operator_next(existence->branch))
        for (int i = 0; i < existence->branch->batch.size; i++)
        {
            bool *settled = &existence->settled[(*existence->origins)[i]];

            count -= !*settled;
            *settled = true;
        }
}

/* The number of the answer for the key, which is the old count of keys if it is new. Or -1. */
static int64
find_answer(Existence *existence)
{
    RowSet *keys = &existence->keys;
    int64 known = keys->count;

    if (!existence->remembers)
        return -1;

    int64 number = known < MAX_ANSWERS && row_set_has_room(keys, existence->branch->engine, 1)
                       ? row_set_number(keys, existence->key)
                       : row_set_find(keys, existence->key);

    existence->reuses += number >= 0 && number < known;
    if (number == known || number < 0)
        existence->remembers =
            number >= 0 ? known < TRIAL_ANSWERS || known < existence->reuses * ANSWERS_PER_REUSE
                        : known >= MAX_ANSWERS;
    existence->answers =
        array_grow(existence->answers, &existence->answer_capacity, keys->count, sizeof(bool));
    return number;
}

bool
existence_holds(Existence *existence, const TermId *row)
{
    int64 known = existence->keys.count;
    int column = 0;

    foreach_variable (variable, existence->reads)
        existence->key[column++] = row[variable];

    int64 number = find_answer(existence);

    if (number >= 0 && number < known)
        return existence->answers[number];
    existence->settled[0] = false;
    branch_run_row(existence->branch, row);
    settle(existence, 1);
    if (number >= 0)
        existence->answers[number] = existence->settled[0];
    return existence->settled[0];
}

/* Leaves each row's answer in settled. */
static void
ask_for_all(Existence *existence, const Batch *input)
{
    memset(existence->settled, false, input->size);
    branch_run(existence->branch, input, all_rows, input->size, true);
    settle(existence, input->size);
}

/* The same, but only the first row with a new key is put to the branch. */
static void
answer_batch(SemiJoin *join)
{
    Existence *existence = join->existence;
    const Batch *input = &join->base.input->batch;
    RowNumber *asked = join->base.parents;
    int64 *numbers = join->base.counts; /* which are free until the batch is gathered */
    int count = 0;

    for (int row = 0; row < input->size; row++)
    {
        int64 known = existence->keys.count;

        if (existence->remembers)
            columns_read_row(join->keys, existence->keys.width, row, existence->key);
        numbers[row] = find_answer(existence);
        existence->settled[row] = false;
        if (numbers[row] < 0 || numbers[row] == known)
            asked[count++] = row;
    }
    if (count > 0)
        branch_run(existence->branch, input, asked, count, true);
    settle(existence, count);
    for (int i = 0; i < count; i++)
        if (numbers[asked[i]] >= 0)
            existence->answers[numbers[asked[i]]] = existence->settled[asked[i]];
    for (int row = 0; row < input->size; row++)
        if (numbers[row] >= 0)
            existence->settled[row] = existence->answers[numbers[row]];
}

static bool
semi_join_next(Operator *self)
{
    SemiJoin *join = (SemiJoin *) self;
    const Batch *input = &self->input->batch;

    do
    {
        if (!operator_next(self->input))
            return false;
        operator_begin_batch(self, input->size);
        if (join->existence->remembers)
            answer_batch(join);
        else
            ask_for_all(join->existence, input);
        self->batch.size = select_rows((const uint8 *) join->existence->settled, input->size,
                                       join->keeps_matches, self->parents);
    } while (self->batch.size == 0);
    operator_gather(self, input);
    return true;
}

static void
semi_join_prepare(Operator *self, const VariableSet *needed)
{
    SemiJoin *join = (SemiJoin *) self;

    operator_prepare_join(self, needed, join->existence->reads, NULL);
    branch_connect(join->existence->branch, self->input);
    join->keys = operator_columns(self->input, join->existence->reads);
}

static const OperatorClass semi_join_class = {"Semi join", semi_join_prepare, semi_join_next,
                                              .is_rowwise = true, .is_reusable = true};
static const OperatorClass anti_join_class = {"Anti join", semi_join_prepare, semi_join_next,
                                              .is_rowwise = true, .is_reusable = true};

Operator *
semi_join_create(Existence *existence, bool keeps_matches)
{
    SemiJoin *join =
        operator_create(keeps_matches ? &semi_join_class : &anti_join_class, sizeof(SemiJoin));

    join->existence = existence;
    join->keeps_matches = keeps_matches;
    join->base.branches = list_make1(existence->branch);
    return &join->base;
}

/* Each wave takes twice as many rows of each origin as the one before. */
static void
take_wave(Trickle *trickle)
{
    Operator *self = &trickle->base;
    const TermId *origins = *self->origins;
    int end_rank = 2 * trickle->least_rank + 1;
    bool has_more = false;

    for (int row = 0, rank = 0; row < self->input->batch.size; row++)
    {
        bool is_open = !self->settled[origins[row]];

        rank = row > 0 && origins[row] == origins[row - 1] ? rank + 1 : 0;
        has_more |= is_open & (rank >= end_rank);
        self->parents[self->batch.size] = row;
        self->batch.size += is_open & (rank >= trickle->least_rank) & (rank < end_rank);
    }
    trickle->least_rank = has_more ? end_rank : -1;
}

static bool
trickle_next(Operator *self)
{
    Trickle *trickle = (Trickle *) self;

    do
    {
        if (trickle->least_rank < 0 && !operator_next(self->input))
            return false;
        trickle->least_rank = Max(trickle->least_rank, 0);
        operator_begin_batch(self, self->input->batch.size);
        take_wave(trickle);
    } while (self->batch.size == 0);
    operator_gather(self, &self->input->batch);
    return true;
}

static void
trickle_reset(Operator *self)
{
    ((Trickle *) self)->least_rank = -1;
}

static void
trickle_prepare(Operator *self, const VariableSet *needed)
{
    operator_prepare_join(self, needed, NULL, NULL);
}

static const OperatorClass trickle_class = {NULL, trickle_prepare, trickle_next,
                                            .reset = trickle_reset, .is_reusable = true};

Operator *
trickle_create(void)
{
    Operator *self = operator_create(&trickle_class, sizeof(Trickle));

    self->reorders = true;
    return self;
}
