/*
 * catch_up.c: brings a tree's delta up to date with the recent changes, as far as a read needs.
 *
 * Beside many writers, a backend sees far more changes than it ever reads. So a change to facts is
 * at first only chained by the hash of its start, and is sorted in when a read asks for that start.
 */
#include "graticule.h"

#include "store/spatial/spatial_key.h"
#include "store/state.h"

#define BUCKETS 4096

/* In place of a link. */
#define SORTED_IN PG_UINT32_MAX

/* Many facts share a predicate, so the orders that start with one chain by two columns. */
static inline int
chained_columns(TreeId tree)
{
    return fact_order_columns[tree][0] == FACT_PREDICATE ? 2 : 1;
}

static inline uint32 *
chain_of(const Unsorted *unsorted, TreeId tree, const Key *key)
{
    return &unsorted->heads[delta_filter_bit(key, chained_columns(tree)) % BUCKETS];
}

/* What one change, or for the spatial tree one term, does to a tree. False if nothing. */
static inline bool
effect_on_tree(const GraphCache *cache, TreeId tree, int64 index, Change *effect)
{
    if (tree >= FACT_ORDERS)
    {
        effect->weight = 1;
        return tree == TREE_SPATIAL && spatial_key(&cache->recent.terms.entries[index],
                                                   cache->base.packed_terms + index, &effect->key);
    }

    const Change *fact = &cache->recent.changes[index];

    *effect = (Change){key_from_fact(tree, fact->key.part), fact->weight};
    return order_holds(tree, fact->key.part);
}

static void
apply_effect(GraphCache *cache, TreeId tree, int64 index, int sign)
{
    Change effect;

    if (!effect_on_tree(cache, tree, index, &effect))
        return;
    effect.weight *= sign;
    delta_apply(&cache->recent.deltas[tree], &effect, cache->recent_context);
}

static void
make_room(GraphCache *cache, Unsorted *unsorted)
{
    int64 capacity = cache->recent.change_capacity;

    if (capacity >= SORTED_IN)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a graph has too many changes that await compaction");
    if (unsorted->heads == NULL)
        unsorted->heads = MemoryContextAllocZero(cache->recent_context, BUCKETS * sizeof(uint32));
    unsorted->links = unsorted->links == NULL
                          ? MemoryContextAllocHuge(cache->recent_context, capacity * sizeof(uint32))
                          : repalloc_huge(unsorted->links, capacity * sizeof(uint32));
    unsorted->capacity = capacity;
}

static void
chain_changes(GraphCache *cache, TreeId tree)
{
    Recent *recent = &cache->recent;
    Delta *delta = &recent->deltas[tree];
    Unsorted *unsorted = &recent->unsorted[tree];
    Change effect;

    if (unsorted->capacity < recent->change_count)
        make_room(cache, unsorted);
    for (; delta->applied < recent->change_count; delta->applied++)
    {
        CHECK_FOR_INTERRUPTS();
        unsorted->links[delta->applied] = SORTED_IN;
        if (!effect_on_tree(cache, tree, delta->applied, &effect))
            continue;

        uint32 *head = chain_of(unsorted, tree, &effect.key);

        delta_expect(delta, &effect.key, cache->recent_context);
        unsorted->links[delta->applied] = *head;
        *head = delta->applied + 1;
        unsorted->count++;
    }
}

const Delta *
recent_catch_up(Graph *graph, TreeId tree)
{
    GraphCache *cache = graph->cache;
    Delta *delta = &cache->recent.deltas[tree];

    if (tree < FACT_ORDERS)
        chain_changes(cache, tree);
    for (; tree >= FACT_ORDERS && delta->applied < cache->recent.terms.count; delta->applied++)
    {
        CHECK_FOR_INTERRUPTS();
        apply_effect(cache, tree, delta->applied, 1);
    }
    return delta;
}

static void
unchain_first(Unsorted *unsorted, uint32 *head)
{
    uint32 *link = &unsorted->links[*head - 1];

    *head = *link;
    *link = SORTED_IN;
    unsorted->count--;
}

static void
sort_in_chain(GraphCache *cache, TreeId tree, uint32 *head)
{
    while (*head != 0)
    {
        CHECK_FOR_INTERRUPTS();
        apply_effect(cache, tree, *head - 1, 1);
        unchain_first(&cache->recent.unsorted[tree], head);
    }
}

void
recent_sort_in(Graph *graph, TreeId tree, const Key *key, int bound)
{
    GraphCache *cache = graph->cache;
    const Unsorted *unsorted = &cache->recent.unsorted[tree];
    Change effect;

    if (bound >= chained_columns(tree))
    {
        sort_in_chain(cache, tree, chain_of(unsorted, tree, key));
        return;
    }
    for (int64 i = cache->recent.deltas[tree].applied - 1; unsorted->count > 0; i--)
        if (unsorted->links[i] != SORTED_IN && effect_on_tree(cache, tree, i, &effect))
            sort_in_chain(cache, tree, chain_of(unsorted, tree, &effect.key));
}

/* The last change is the first of its chain, if it is still in one. */
void
recent_fall_back(GraphCache *cache, TreeId tree, int64 kept)
{
    Delta *delta = &cache->recent.deltas[tree];
    Unsorted *unsorted = &cache->recent.unsorted[tree];
    Change effect;

    for (; delta->applied > kept; delta->applied--)
    {
        int64 last = delta->applied - 1;

        CHECK_FOR_INTERRUPTS();
        if (tree >= FACT_ORDERS || unsorted->links[last] == SORTED_IN)
            apply_effect(cache, tree, last, -1);
        else if (effect_on_tree(cache, tree, last, &effect))
            unchain_first(unsorted, chain_of(unsorted, tree, &effect.key));
    }
}
