/* shelf.c: keeps the plans on all shelves within bounds. */
#include "graticule.h"

#include "lib/ilist.h"
#include "utils/memutils.h"

#include "cypher/results/shelf.h"

/* A run does not free all that it allocates, so this also has a plan made anew now and then. */
#define MOST_PLAN_BYTES ((Size) 256 * 1024)
#define MOST_BYTES ((Size) 4 * 1024 * 1024)

struct PlanShelf
{
    dlist_node node; /* while it has a plan */
    void *plan;
    MemoryContext memory;
    Size bytes;
    uint64 calls;
    MemoryContextCallback on_reset;
};

/* The one that was filled longest ago is first. */
static dlist_head filled = DLIST_STATIC_INIT(filled);
static Size total_bytes;

static void
empty_shelf(void *argument)
{
    PlanShelf *shelf = argument;

    if (shelf->plan == NULL)
        return;
    dlist_delete(&shelf->node);
    total_bytes -= shelf->bytes;
    shelf->plan = NULL;
}

PlanShelf *
shelf_create(void)
{
    PlanShelf *shelf = palloc0(sizeof(PlanShelf));

    shelf->on_reset = (MemoryContextCallback){.func = empty_shelf, .arg = shelf};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &shelf->on_reset);
    return shelf;
}

void *
shelf_take(PlanShelf *shelf)
{
    void *plan = shelf->plan;

    shelf->calls++;
    if (plan != NULL)
        MemoryContextSetParent(shelf->memory, CurrentMemoryContext);
    empty_shelf(shelf);
    return plan;
}

bool
shelf_is_wanted(const PlanShelf *shelf)
{
    return shelf->calls > 1;
}

void
shelf_put(PlanShelf *shelf, void *plan, MemoryContext memory)
{
    Size bytes = MemoryContextMemAllocated(memory, true);

    if (shelf->plan != NULL || bytes > MOST_PLAN_BYTES)
        return;
    while (total_bytes + bytes > MOST_BYTES)
    {
        PlanShelf *oldest = dlist_head_element(PlanShelf, node, &filled);

        empty_shelf(oldest);
        MemoryContextDelete(oldest->memory);
    }
    MemoryContextSetParent(memory, GetMemoryChunkContext(shelf));
    shelf->plan = plan;
    shelf->memory = memory;
    shelf->bytes = bytes;
    dlist_push_tail(&filled, &shelf->node);
    total_bytes += bytes;
}
