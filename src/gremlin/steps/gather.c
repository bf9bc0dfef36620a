/* gather.c: the barrier that the planner puts after a hop, so that each vertex goes on once. */
#include "graticule.h"

#include "gremlin/access/view.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/steps.h"
#include "value/id_map.h"

/* How many different vertices it gathers before it lets them go. */
#define GATHER_LIMIT (1 << 20)

/*
 * Where results go straight on to SQL, which may want only a few, it first lets fewer go: this
 * many, and so many times more each round, for as long as that is a small share of the graph's
 * vertices.
 */
#define FIRST_ROUND 32
#define ROUND_GROWTH 32
#define SMALL_SHARE 8

/* Once it has this many, an array by id is tried, of at most so many places for each. */
#define MANY_VERTICES 2048
#define PLACES_FOR_A_VERTEX 128

typedef struct Gather
{
    IdMap counts;
    uint32 limit;
    uint64 span; /* of bulks, which is for the vertices whose ids are less */
    int64 *bulks;
} Gather;

static bool
feeds_results(const Stage *stage)
{
    for (const Stage *next = stage->next; next != stage->pipeline->sink; next = next->next)
        if (next->step != NULL && (step_flags(next->step) & STEP_BARRIER) != 0 &&
            !stage_is(next, "dedup") && !stage_is(next, "skip"))
            return false;
    return stage->pipeline->parent == NULL && !stage->run->writes;
}

static void
gather_create(Stage *stage)
{
    STAGE_STATE(Gather, gather, stage);

    gather->counts.memory = stage->run->memory;
    gather->limit = feeds_results(stage) ? FIRST_ROUND : GATHER_LIMIT;
}

static void
gather_reset(Stage *stage)
{
    Gather *gather = stage->state;

    id_map_clear(&gather->counts);
    if (gather->bulks != NULL)
        pfree(gather->bulks);
    gather->bulks = NULL;
    gather->span = 0;
}

static bool
pass_vertex(Stage *stage, TermId vertex, int64 bulk)
{
    Traverser merged = traverser_start(value_vertex(vertex));

    query_tick();
    merged.bulk = bulk;
    return stage_pass(stage, &merged);
}

/* In order of id, the next step finds each vertex near the last one. */
static bool
release(Stage *stage, bool feeds)
{
    Gather *gather = stage->state;
    IdMap *counts = &gather->counts;
    Run *run = stage->run;
    bool more = true;

    if (stage->step->unordered)
        id_map_sort(counts);
    if (feeds)
    {
        run->fed = 0;
        run->to_feed = gather->span + counts->count;
    }
    for (uint64 id = 0; more && id < gather->span; id++, run->fed += feeds)
        more = gather->bulks[id] == 0 ||
               pass_vertex(stage, term_make(TAG_VERTEX, id), gather->bulks[id]);
    for (uint32 i = 0; more && i < counts->count; i++, run->fed += feeds)
        more = pass_vertex(stage, counts->entries[i].term, counts->entries[i].count);
    gather_reset(stage);
    return more;
}

/* An array forgets the order of arrival, and misses the processor's cache half as often. */
static void
consider_array(Gather *gather)
{
    IdMap *counts = &gather->counts;
    TermId highest = TERM_NONE;

    for (uint32 i = 0; i < counts->count; i++)
        highest = Max(highest, counts->entries[i].term);
    if (term_tag(highest) != TAG_VERTEX ||
        term_payload(highest) > (uint64) counts->count * PLACES_FOR_A_VERTEX ||
        term_payload(highest) > GATHER_LIMIT * 4)
        return;
    gather->span = term_payload(highest) * 9 / 8 + 1;
    gather->bulks = MemoryContextAllocZero(counts->memory, gather->span * sizeof(int64));
    for (uint32 i = 0; i < counts->count; i++)
        gather->bulks[term_payload(counts->entries[i].term)] = counts->entries[i].count;
    id_map_clear(counts);
}

static uint32
next_limit(Run *run, uint32 limit)
{
    int64 grown = (int64) limit * ROUND_GROWTH;

    return view_is_plain(run) && grown * SMALL_SHARE <= view_size(run, VALUE_VERTEX)
               ? Min(grown, GATHER_LIMIT)
               : GATHER_LIMIT;
}

/* It is given only vertices, whose past nothing reads. */
static bool
gather_push(Stage *stage, Traverser *traverser)
{
    Gather *gather = stage->state;
    uint64 id = traverser->value.vertex - term_make(TAG_VERTEX, 0);
    int64 *bulk = id < gather->span ? &gather->bulks[id]
                                    : id_map_enter(&gather->counts, traverser->value.vertex);
    bool is_new = *bulk == 0;

    *bulk = bulk_add(*bulk, traverser->bulk);
    if (gather->span == 0 && is_new && gather->counts.count >= MANY_VERTICES &&
        gather->counts.count == gather->counts.capacity && stage->step->unordered)
        consider_array(gather);
    if (gather->counts.count < gather->limit)
        return true;
    gather->limit = next_limit(stage->run, gather->limit);
    return release(stage, false);
}

static void
gather_finish(Stage *stage)
{
    release(stage, stage->pipeline->parent == NULL);
}

const StepDef gather_steps[] = {
    {"gather", "", STEP_INTERNAL | STEP_NO_ALLOC, NULL, gather_create, gather_push,
     .finish = gather_finish, .reset = gather_reset},
    {0},
};
