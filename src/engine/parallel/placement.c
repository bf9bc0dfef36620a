/*
 * placement.c: finds the heaviest stretch of operators that treat each row by itself, and that
 * leads to one which reads all its input at once.
 */
#include "graticule.h"

#include "optimizer/cost.h"

#include "engine/operators/operators.h"
#include "engine/parallel/exchange.h"
#include "engine/parallel/placement.h"

/* With fewer rows to deal, one process would often be left with most of the work. */
#define LEAST_ROWS 32

/* More than the leader needs for briefing the workers, and for their messages. */
#define EXCHANGE_BYTES (2 * 1024 * 1024)

typedef struct Stretch
{
    Operator *first;
    Operator *consumer;
    double work;
} Stretch;

/* Those under which a reusable plan was made. */
typedef struct ParallelSettings
{
    int most_workers;
    double reluctance;
} ParallelSettings;

static bool
settings_stand(void *state)
{
    const ParallelSettings *settings = state;

    return settings->most_workers == max_parallel_workers_per_gather &&
           settings->reluctance == exchange_reluctance();
}

static bool
is_rowwise(const Operator *step)
{
    return step->class->is_rowwise || step->class->next == operator_join_next;
}

/* Each process would merge its own rows, and all would repeat much of what follows a merge. */
static Stretch
heaviest_before(Operator *consumer)
{
    Stretch best = {.work = -1};
    double work = 0;

    for (Operator *step = consumer; step->input->input != NULL; step = step->input)
    {
        if (step != consumer && !is_rowwise(step))
            break;
        work = (operator_merges(step) ? 0 : work) + step->input->estimate;
        if (step->input->estimate >= LEAST_ROWS * Min(exchange_reluctance(), 1) && work > best.work)
            best = (Stretch){step, consumer, work};
    }
    return best;
}

void
plan_parallel(Operator *last, const Job *job)
{
    Engine *engine = last->engine;
    Stretch best = {.work = -1};
    ParallelSettings *settings = palloc(sizeof(ParallelSettings));

    *settings = (ParallelSettings){max_parallel_workers_per_gather, exchange_reluctance()};
    engine_add_renewal(engine, settings_stand, settings);
    if (max_parallel_workers_per_gather == 0 || !engine->optimize || engine->source->is_mapped ||
        engine->source->reads_sparingly)
        return;
    for (Operator *step = last; step != NULL; step = step->input)
    {
        if (step->class->reducer == NULL)
            continue;

        Stretch stretch = heaviest_before(step);

        /* What follows a sort is expected to keep its order. */
        if (stretch.work > best.work || operator_sorts(step))
            best = stretch;
    }
    if (best.first != NULL && (best.first != best.consumer || exchange_reluctance() == 0) &&
        engine_has_room(engine, EXCHANGE_BYTES))
        engine->exchange = exchange_insert(job, best.first, best.consumer);
}
