/* derived.c: the items that hang on a graph's cache. */
#include "graticule.h"

#include "utils/memutils.h"

#include "store/cache.h"
#include "store/derived.h"
#include "store/handle.h"

void *
derived_take(Graph *graph, const char *name)
{
    dlist_iter each;

    dlist_foreach (each, &graph->cache->derived)
    {
        Derived *derived = dlist_container(Derived, node, each.cur);

        if (strcmp(derived->name, name) != 0)
            continue;

        void *item = derived->item;

        dlist_delete(&derived->node);
        cache_bytes -= derived->bytes;
        MemoryContextSetParent(derived->memory, CurrentMemoryContext);
        if (graph_tracks_reads(graph))
        {
            MemoryContextDelete(derived->memory);
            return NULL;
        }
        pfree(derived);
        return item;
    }
    return NULL;
}

/* Half the cache is always left to the blocks that the items are made from. */
void
derived_leave(Graph *graph, const char *name, void *item, MemoryContext memory)
{
    Size room = (Size) setting_cache_size * 1024 / 2;
    Size bytes = MemoryContextMemAllocated(memory, true);

    if (bytes > room || graph_mapped(graph) != NULL)
    {
        MemoryContextDelete(memory);
        return;
    }

    Derived *derived = MemoryContextAlloc(memory, sizeof(Derived) + strlen(name) + 1);

    *derived = (Derived){.item = item, .memory = memory, .bytes = bytes};
    memcpy(derived->name, name, strlen(name) + 1);
    cache_limit_derived(room - bytes);
    MemoryContextSetParent(memory, graph->cache->context);
    dlist_push_tail(&graph->cache->derived, &derived->node);
    cache_bytes += bytes;
}
