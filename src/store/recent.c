/* recent.c: the changes since the last fold, in memory. */
#include "graticule.h"

#include "utils/memutils.h"

#include "store/spatial_key.h"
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

void
recent_append(Replica *replica, const Change *change)
{
    Recent *recent = &replica->recent;

    if (recent->change_count == recent->change_capacity)
    {
        int64 capacity = Max(2 * recent->change_capacity, 64);

        recent->changes =
            recent->changes == NULL
                ? MemoryContextAlloc(replica->recent_context, capacity * sizeof(Change))
                : repalloc_huge(recent->changes, capacity * sizeof(Change));
        recent->change_capacity = capacity;
    }
    recent->changes[recent->change_count++] = *change;
}

static void
catch_up_order(Replica *replica, FactOrder order, Delta *delta)
{
    for (; delta->applied < replica->recent.change_count; delta->applied++)
    {
        const Change *fact = &replica->recent.changes[delta->applied];

        CHECK_FOR_INTERRUPTS();
        if (order_holds(order, fact->key.part))
            delta_apply(delta, &(Change){key_from_fact(order, fact->key.part), fact->weight},
                        replica->recent_context);
    }
}

static void
catch_up_spatial(Replica *replica, Delta *delta)
{
    for (; delta->applied < replica->recent.terms.count; delta->applied++)
    {
        Change change = {.weight = 1};

        CHECK_FOR_INTERRUPTS();
        if (spatial_key(&replica->recent.terms.entries[delta->applied],
                        replica->base.packed_terms + delta->applied, &change.key))
            delta_apply(delta, &change, replica->recent_context);
    }
}

const Delta *
recent_catch_up(Graph *graph, TreeId tree)
{
    Delta *delta = &graph->replica->recent.deltas[tree];

    if (tree == TREE_SPATIAL)
        catch_up_spatial(graph->replica, delta);
    else
        catch_up_order(graph->replica, tree, delta);
    return delta;
}
