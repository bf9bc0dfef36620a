/* sample.c: coin() and sample(). */
#include "graticule.h"

#include "common/pg_prng.h"

#include "gremlin/exec/traverser_set.h"
#include "gremlin/steps/accessors.h"
#include "gremlin/steps/random.h"
#include "gremlin/steps/steps.h"
#include "value/id_map.h"
#include "value/property/number.h"

/* A larger bulk is scaled by the probability, instead of being tossed for one by one. */
#define TOSS_LIMIT 100

static void
coin_create(Stage *stage)
{
    STAGE_STATE(Random, random, stage);

    *random = random_start(stage->run);
}

static bool
coin_push(Stage *stage, Traverser *traverser)
{
    double probability = fmin(fmax(number_to_double(stage_argument(stage, 0)), 0), 1);
    Traverser kept = traverser_twin(traverser);

    kept.bulk =
        traverser->bulk < TOSS_LIMIT ? 0 : llround(fmin(probability * traverser->bulk, 9e18));
    for (int i = 0; traverser->bulk < TOSS_LIMIT && i < traverser->bulk; i++)
        kept.bulk += random_fraction(stage->state) < probability;
    return kept.bulk == 0 || stage_pass(stage, &kept);
}

typedef struct Sample
{
    int64 wanted;
    Random random;
    Child *weigher; /* NULL if all weigh the same */
    TraverserSet held;
    double *weights;
    int64 capacity;
} Sample;

static void
sample_create(Stage *stage)
{
    STAGE_STATE(Sample, sample, stage);

    sample->wanted = Max(stage_argument(stage, 0).integer, 0);
    sample->random = random_start(stage->run);
    if (step_modulator(stage->step, "by") != NULL)
        sample->weigher = child_from_only_by(stage, "Sample");
    sample->held = traverser_set_make(stage, true);
    sample->weights = array_grow(NULL, &sample->capacity, 1, sizeof(double));
}

static bool
sample_push(Stage *stage, Traverser *traverser)
{
    Sample *sample = stage->state;
    Value weight = value_int(1);

    if (sample->weigher != NULL && !child_first(sample->weigher, traverser, &weight))
        return true;
    if (!value_is_number(weight))
        fail(ERRCODE_DATA_EXCEPTION, "the by() of sample() gave %s, which is not a number",
             value_type_name(weight.type));
    if (traverser_set_add(&sample->held, traverser))
    {
        sample->weights =
            array_grow(sample->weights, &sample->capacity, sample->held.count, sizeof(double));
        sample->weights[sample->held.count - 1] = fmax(number_to_double(weight), 0);
    }
    return true;
}

/*
 * As TinkerPop draws, for SeedStrategy: walks what is left, and takes each with the chance that its
 * weight has among those not yet passed. Returns the position taken, or -1 if the walk ran off the
 * end.
 */
static int64
draw_by_walking(Sample *sample, const IdMap *taken, double total)
{
    for (int64 i = 0; i < sample->held.count; i++)
        for (int64 left = sample->held.items[i].bulk - id_map_get(taken, i); left > 0; left--)
        {
            query_tick();
            if (random_fraction(&sample->random) < sample->weights[i] / total)
                return i;
            total -= sample->weights[i];
        }
    return -1;
}

/* How many can be drawn, and the sum of their weights. */
static int64
count_draws(const Sample *sample, double *total)
{
    int64 candidates = 0;

    *total = 0;
    for (int64 i = 0; i < sample->held.count; i++)
    {
        candidates += sample->weights[i] > 0 ? sample->held.items[i].bulk : 0;
        *total += sample->weights[i] * sample->held.items[i].bulk;
    }
    if (!isfinite(*total))
        fail(ERRCODE_DATA_EXCEPTION, "the weights of sample() must have a finite sum");
    return Min(sample->wanted, candidates);
}

static void
draw_seeded(Sample *sample, IdMap *taken)
{
    double total;

    for (int64 left = count_draws(sample, &total); left > 0;)
    {
        int64 position = draw_by_walking(sample, taken, total);

        if (position >= 0)
        {
            (*id_map_enter(taken, position))++;
            left--;
        }
    }
}

/*
 * Draws each from what is left, with a chance in proportion to its weight. In the tree of sums,
 * node n has the children 2n and 2n + 1, and the traversers are the nodes from count on.
 */
static void
draw_weighted(Sample *sample, IdMap *taken)
{
    const Traverser *items = sample->held.items;
    int64 count = sample->held.count;
    int64 capacity = 0;
    double *sums = array_grow(NULL, &capacity, 2 * count, sizeof(double));
    double total;

    for (int64 node = 2 * count - 1; node > 0; node--)
        sums[node] = node < count ? sums[2 * node] + sums[2 * node + 1]
                                  : sample->weights[node - count] * items[node - count].bulk;
    for (int64 left = count_draws(sample, &total); left > 0; left--)
    {
        int64 node = 1;

        query_tick();
        while (node < count)
            node = 2 * node + (random_fraction(&sample->random) >= sums[2 * node] / sums[node]);

        int64 position = node - count;
        int64 times = ++*id_map_enter(taken, position);

        sums[node] = sample->weights[position] * (items[position].bulk - times);
        for (node /= 2; node > 0; node /= 2)
            sums[node] = sums[2 * node] + sums[2 * node + 1];
    }
    pfree(sums);
}

/* Floyd's choice of distinct places among all the bulks, in time that does not depend on them. */
static void
draw_evenly(Sample *sample, int64 total, IdMap *taken)
{
    IdMap places = {CurrentMemoryContext};
    int64 position = 0;
    int64 passed = 0;

    for (int64 last = total - sample->wanted; last < total; last++)
    {
        uint64 place = pg_prng_uint64_range(&pg_global_prng_state, 0, last);

        query_tick();
        *id_map_enter(&places, id_map_get(&places, place) == 0 ? place : (uint64) last) = 1;
    }
    id_map_sort(&places);
    for (uint32 i = 0; i < places.count; i++)
    {
        while (passed + sample->held.items[position].bulk <= (int64) places.entries[i].term)
            passed += sample->held.items[position++].bulk;
        (*id_map_enter(taken, position))++;
    }
}

static void
sample_finish(Stage *stage)
{
    Sample *sample = stage->state;
    IdMap taken = {CurrentMemoryContext}; /* by position */
    int64 total = 0;

    for (int64 i = 0; i < sample->held.count; i++)
        total = bulk_add(total, sample->held.items[i].bulk);
    if (total <= sample->wanted)
    {
        traverser_set_release(&sample->held);
        return;
    }
    if (!value_is_null(stage->run->seed))
        draw_seeded(sample, &taken);
    else if (sample->weigher != NULL)
        draw_weighted(sample, &taken);
    else
        draw_evenly(sample, total, &taken);
    for (uint32 i = 0; i < taken.count; i++)
    {
        Traverser *item = &sample->held.items[taken.entries[i].term];

        item->bulk = taken.entries[i].count;
        if (!stage_pass(stage, item))
            break;
    }
    traverser_set_clear(&sample->held);
}

static void
sample_reset(Stage *stage)
{
    traverser_set_clear(&((Sample *) stage->state)->held);
}

static Value
sample_local(Stage *stage, Value value)
{
    Sample *sample = stage->state;

    if (!value_is_collection(value) && !value_is_map(value))
        return value;

    ValueList *pool =
        value_is_map(value) ? map_entries(value.map) : value_list_create(value.list->count);
    if (!value_is_map(value))
        value_list_add_all(pool, value.list);
    if (pool->count <= sample->wanted)
        return value;

    ValueList *taken = value_list_create(sample->wanted);
    while (taken->count < sample->wanted)
    {
        int position = random_below(&sample->random, pool->count--);

        query_tick();
        value_list_add(taken, pool->items[position]);
        if (value_is_null(stage->run->seed))
            pool->items[position] = pool->items[pool->count];
        else
            memmove(pool->items + position, pool->items + position + 1,
                    (pool->count - position) * sizeof(Value));
    }
    return value_is_map(value) ? value_map(map_from_entries(taken)) : value_list(taken);
}

const StepDef sample_steps[] = {
    {"coin", "d", STEP_SIDE_EFFECT, NULL, coin_create, coin_push},
    {"sample", "S?i", STEP_BARRIER | STEP_SIDE_EFFECT, "by", sample_create, sample_push,
     .local = sample_local, .finish = sample_finish, .reset = sample_reset},
    {0},
};
