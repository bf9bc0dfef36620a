/* recent.c: the changes since the last fold, in memory. */
#include "graticule.h"

#include "utils/memutils.h"

#include "store/spatial/spatial_key.h"
#include "store/state.h"

const uint8 fact_order_columns[TREE_COUNT][FACT_COLUMNS] = {
    [ORDER_SPOX] = {FACT_SUBJECT, FACT_PREDICATE, FACT_OBJECT, FACT_EXTRA},
    [ORDER_PSOX] = {FACT_PREDICATE, FACT_SUBJECT, FACT_OBJECT, FACT_EXTRA},
    [ORDER_POSX] = {FACT_PREDICATE, FACT_OBJECT, FACT_SUBJECT, FACT_EXTRA},
    [ORDER_OPSX] = {FACT_OBJECT, FACT_PREDICATE, FACT_SUBJECT, FACT_EXTRA},
    [ORDER_XSPO] = {FACT_EXTRA, FACT_SUBJECT, FACT_PREDICATE, FACT_OBJECT},
    [TREE_TERM_HASHES] = {0, 1, 2, 3},
    [TREE_SPATIAL] = {0, 1, 2, 3},
};

void
recent_clear(Replica *replica)
{
    replica->recent = (Recent){.terms.context = replica->recent_context};
    MemoryContextReset(replica->recent_context);
}

/* Returns an array, perhaps a new one, with room for one more item than count. */
static void *
make_room(Replica *replica, void *array, int64 count, int64 *capacity, Size item_size)
{
    int64 larger = Max(2 * count, 64);

    if (count < *capacity)
        return array;
    array = array == NULL ? MemoryContextAlloc(replica->recent_context, larger * item_size)
                          : repalloc_huge(array, larger * item_size);
    *capacity = larger;
    return array;
}

void
recent_append(Replica *replica, const Change *change)
{
    Recent *recent = &replica->recent;

    recent->changes = make_room(replica, recent->changes, recent->change_count,
                                &recent->change_capacity, sizeof(Change));
    recent->changes[recent->change_count++] = *change;
}

void
recent_add_checkpoint(Replica *replica, uint64 stamp)
{
    Recent *recent = &replica->recent;

    recent->checkpoints = make_room(replica, recent->checkpoints, recent->checkpoint_count,
                                    &recent->checkpoint_capacity, sizeof(Checkpoint));
    recent->checkpoints[recent->checkpoint_count++] =
        (Checkpoint){stamp, replica->next_serial, recent->change_count, recent->terms.count};
}

/* What one change, or for the spatial tree one term, does to a tree. False if nothing. */
static inline bool
effect_on_tree(const Replica *replica, TreeId tree, int64 index, Change *effect)
{
    if (tree == TREE_SPATIAL)
    {
        effect->weight = 1;
        return spatial_key(&replica->recent.terms.entries[index],
                           replica->base.packed_terms + index, &effect->key);
    }

    const Change *fact = &replica->recent.changes[index];

    *effect = (Change){key_from_fact(tree, fact->key.part), fact->weight};
    return order_holds(tree, fact->key.part);
}

/* Moves a tree's delta forwards or back, until it reflects so many changes or terms. */
static void
move_delta(Replica *replica, TreeId tree, int64 target)
{
    Delta *delta = &replica->recent.deltas[tree];
    int step = delta->applied < target ? 1 : -1;
    Change effect;

    for (; delta->applied != target; delta->applied += step)
    {
        CHECK_FOR_INTERRUPTS();
        if (effect_on_tree(replica, tree, delta->applied - (step < 0), &effect))
        {
            effect.weight *= step;
            delta_apply(delta, &effect, replica->recent_context);
        }
    }
}

const Delta *
recent_catch_up(Graph *graph, TreeId tree)
{
    Recent *recent = &graph->replica->recent;

    move_delta(graph->replica, tree,
               tree == TREE_SPATIAL ? recent->terms.count : recent->change_count);
    return &recent->deltas[tree];
}

void
recent_rewind(Replica *replica, int64 sequence)
{
    Recent *recent = &replica->recent;
    const Checkpoint *point = &recent->checkpoints[sequence - replica->base.sequence];

    recent->checkpoint_count = point - recent->checkpoints + 1;
    for (TreeId tree = 0; tree < TREE_COUNT; tree++)
    {
        int64 kept = tree == TREE_SPATIAL ? point->term_count : point->change_count;

        if (recent->deltas[tree].applied > kept)
            move_delta(replica, tree, kept);
    }
    recent->change_count = point->change_count;
    term_table_truncate(&recent->terms, point->term_count);
    replica->next_serial = point->next_serial;
}
