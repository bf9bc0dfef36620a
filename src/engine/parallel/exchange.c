/* exchange.c: paces the rows, decides when workers would pay, and brings their rows back. */
#include "graticule.h"

#include <unistd.h>

#include "access/parallel.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "portability/instr_time.h"

#include "engine/operators/operators.h"
#include "engine/parallel/copy_file.h"
#include "engine/parallel/exchange.h"
#include "engine/parallel/team.h"
#include "engine/parallel/transfer.h"

/* A morsel is the rows that a process takes at once. Short ones let all processes end together. */
#define MORSEL_MS 0.25
#define FIRST_MORSEL 16

/* The first worker is started for this much work, and each further one for three times more. */
#define LEAST_WORK_MS 20.0
#define WORK_PER_WORKER 3
#define TRIAL_MS 2.0 /* of running alone, before the rest is judged by it */
#define LENT_BYTES_PER_MS 1e6

typedef struct Split
{
    Operator base;
    Exchange *exchange;
    int position;     /* in the input's batch */
    bool is_portable; /* that batch is */
    int morsel;
    double morsel_start;

    /* The trial starts again whenever facts have been copied, which takes long and speeds it up. */
    bool has_decided;
    int64 rows_passed;
    int64 rows_before_trial;
    double trial_ms;   /* spent on those since, in the operators that follow */
    double longest_ms; /* of one morsel, which is left out: it may have met a hub, or been paused */
    int copy_count;

    bool is_renewed; /* its plan is an earlier call's, and a worker might make another */
} Split;

typedef struct Gathering
{
    Operator base;
    Exchange *exchange;
} Gathering;

double
exchange_reluctance(void)
{
    return parallel_setup_cost / DEFAULT_PARALLEL_SETUP_COST;
}

static double
clock_ms(void)
{
    instr_time now;

    INSTR_TIME_SET_CURRENT(now);
    return INSTR_TIME_GET_MILLISEC(now);
}

static void
pace(Split *split)
{
    double took = split->base.batch.size > 0 ? clock_ms() - split->morsel_start : 0;

    split->trial_ms += Min(took, split->longest_ms);
    split->longest_ms = Max(took, split->longest_ms);
    if (split->base.batch.size >= split->morsel && took < MORSEL_MS)
        split->morsel = Min(split->morsel * 2, split->base.most_rows);
    else if (took > 4 * MORSEL_MS)
        split->morsel = Max(split->morsel / 2, 1);
}

/* If the input has outrun its estimate, as much again is expected. */
static double
remaining_ms(Split *split)
{
    double estimate = split->base.estimate;
    double passed = (double) split->rows_passed;
    double tried = Max(passed - (double) split->rows_before_trial, 1);

    if (split->copy_count != list_length(split->base.engine->copies))
    {
        split->copy_count = list_length(split->base.engine->copies);
        split->rows_before_trial = split->rows_passed;
        split->trial_ms = split->longest_ms = 0;
    }
    if (split->trial_ms < TRIAL_MS * exchange_reluctance())
        return 0;
    return split->trial_ms / tried * (passed < estimate ? estimate - passed : passed);
}

/* Beyond one process for each processor, workers would only add the cost of starting them. */
static long
most_workers(void)
{
    if (exchange_reluctance() == 0)
        return max_parallel_workers_per_gather;
    return Min(max_parallel_workers_per_gather, sysconf(_SC_NPROCESSORS_ONLN) - 1);
}

static int
workers_for(const Engine *engine, double remaining)
{
    double least = LEAST_WORK_MS * exchange_reluctance();
    int workers = 0;

    if (remaining >= least)
        least += (double) copy_file_size(engine) / LENT_BYTES_PER_MS * exchange_reluctance();
    for (; remaining >= least && workers < most_workers(); workers++)
        least *= WORK_PER_WORKER;
    return workers;
}

static void
check_portable(Split *split)
{
    const Batch *input = &split->base.input->batch;

    split->is_portable = true;
    for (int column = 0; column < split->base.width; column++)
        split->is_portable &= ids_are_portable(input->columns[column], input->size);
}

static void
consider_workers(Split *split)
{
    Exchange *exchange = split->exchange;
    Operator *consumer = exchange->consumer;
    int workers = workers_for(consumer->engine, remaining_ms(split));

    if (workers == 0)
        return;
    split->has_decided = true;
    consumer->engine->is_reusable = false;
    if (split->is_renewed || !team_is_possible(consumer->engine) ||
        split->base.width > RING_MOST_COLUMNS || consumer->class->reducer(consumer) == NULL)
        return;
    exchange->team = team_launch(&exchange->job, consumer->input, split->base.width, workers);
    if (exchange->team == NULL)
        return;
    exchange->ring = team_ring(exchange->team);
    exchange->workers = team_size(exchange->team);
    exchange->split->is_idle = exchange->gather->is_idle = false;
    check_portable(split);
}

/* Whether the input has rows that have not been handed on. */
static bool
has_input(Split *split)
{
    Operator *input = split->base.input;

    if (split->position < input->batch.size)
        return true;
    split->position = 0;
    return operator_next(input);
}

/* A batch with ids that only the leader understands is left for the leader. */
static void
fill_ring(Split *split)
{
    Ring *ring = split->exchange->ring;

    while (has_input(split))
    {
        if (split->position == 0)
            check_portable(split);

        int count =
            split->is_portable ? ring_put(ring, &split->base.input->batch, split->position) : 0;

        if (count == 0)
            return;
        split->position += count;
    }
    ring_close(ring);
}

/* Without parallel_leader_participation, it keeps out until the workers have results for it. */
static void
deal_rows(Split *split)
{
    for (fill_ring(split); !parallel_leader_participation; fill_ring(split))
    {
        if (!split->is_portable || team_has_stirred(split->exchange->team) ||
            ring_is_spent(split->exchange->ring))
            return;
        CHECK_FOR_INTERRUPTS();
        pg_usleep(100);
    }
}

static void
pass_morsel(Split *split)
{
    Operator *self = &split->base;
    const Batch *input = &self->input->batch;

    self->batch.size = Min(split->morsel, input->size - split->position);
    self->batch.counts =
        input->counts == counts_of_one ? counts_of_one : input->counts + split->position;
    for (int column = 0; column < self->width; column++)
        self->batch.columns[column] = input->columns[column] + split->position;
    split->position += self->batch.size;
    split->rows_passed = count_plus(split->rows_passed, batch_total_count(&self->batch));
}

static bool
next_in_leader(Split *split)
{
    Exchange *exchange = split->exchange;

    if (!split->has_decided && has_input(split))
        consider_workers(split);
    if (exchange->team != NULL)
        deal_rows(split);
    if (!has_input(split))
        return exchange->team != NULL && ring_take(exchange->ring, &split->base, split->morsel);
    pass_morsel(split);
    return true;
}

static bool
next_in_worker(Split *split)
{
    Ring *ring = split->exchange->ring;

    while (!ring_take(ring, &split->base, split->morsel))
        if (!ring_wait(ring))
            return false;
    return true;
}

static bool
split_next(Operator *self)
{
    Split *split = (Split *) self;
    bool is_worker = split->exchange->ring != NULL && split->exchange->team == NULL;

    pace(split);

    bool has_rows = is_worker ? next_in_worker(split) : next_in_leader(split);

    split->morsel_start = clock_ms();
    return has_rows;
}

static bool
split_renew(void *state)
{
    Split *split = state;

    *split = (Split){split->base, split->exchange,
                     .morsel = Min(FIRST_MORSEL, split->base.most_rows), .is_renewed = true};
    return true;
}

/* It has all the columns of its input, in the same order. */
static void
split_prepare(Operator *self, const VariableSet *needed)
{
    operator_prepare(self->input, needed);
    operator_set_layout(self, self->input->layout, NULL);
    ((Split *) self)->morsel = Min(FIRST_MORSEL, self->most_rows);
    engine_add_renewal(self->engine, split_renew, self);
}

static void
end_team(Exchange *exchange)
{
    int64 own_rows = exchange->split->rows;

    team_end(exchange->team);
    exchange->dealt_rows = exchange->split->rows - own_rows;
    exchange->team = NULL;
    exchange->ring = NULL;
}

static bool
gather_next(Operator *self)
{
    Exchange *exchange = ((Gathering *) self)->exchange;

    if (exchange->team != NULL && team_receive(exchange->team, self, false))
        return true;
    if (operator_pass_next(self))
        return true;
    if (exchange->team == NULL)
        return false;
    if (team_receive(exchange->team, self, true))
        return true;
    end_team(exchange);
    return false;
}

/* In a worker, the reducer prepares it a second time. */
static void
gather_prepare(Operator *self, const VariableSet *needed)
{
    if (self->carried == NULL)
        operator_prepare_join(self, needed, NULL, NULL);
}

static const char *
split_note(const Operator *self)
{
    const Exchange *exchange = ((const Split *) self)->exchange;

    return psprintf("%lld rows to %d %s", (long long) exchange->dealt_rows, exchange->workers,
                    exchange->workers == 1 ? "worker" : "workers");
}

static const OperatorClass split_class = {"Split", split_prepare, split_next, .note = split_note,
                                          .is_reusable = true};
static const OperatorClass gather_class = {"Gather", gather_prepare, gather_next,
                                           .is_reusable = true};

static Operator *
insert_before(Operator *later, Operator *step)
{
    step->is_idle = true;
    return later->input = operator_after(later->input, step);
}

Exchange *
exchange_insert(const Job *job, Operator *first, Operator *consumer)
{
    Exchange *exchange = palloc(sizeof(Exchange));
    Split *split = operator_create(&split_class, sizeof(Split));
    Gathering *gather = operator_create(&gather_class, sizeof(Gathering));

    *exchange = (Exchange){*job, .consumer = consumer};
    exchange->split = insert_before(first, &split->base);
    group_bind_arguments(consumer);
    exchange->gather = insert_before(consumer, &gather->base);
    return split->exchange = gather->exchange = exchange;
}
