/* memory_limit.c: holds a graph query, load or export to graticule.memory_limit. */
#include "graticule.h"

#include "lib/ilist.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/settings.h"

/* Adding up a context's children is too slow for every tick or every small allocation. */
#define TICKS_PER_CHECK 256
#define SMALL_REQUEST 1024

struct MemoryWatch
{
    dlist_node node; /* unless it is suspended */
    bool suspended;
    MemoryContext context;
    const char *work; /* NULL for a query */
    MemoryContextCallback on_reset;
};

/* Of the calls that are running, which can nest. The innermost is first. */
static dlist_head watches = DLIST_STATIC_INIT(watches);

int memory_limit_countdown;

void
memory_limit_suspend(MemoryWatch *watch)
{
    if (!watch->suspended)
        dlist_delete(&watch->node);
    watch->suspended = true;
}

void
memory_limit_resume(MemoryWatch *watch)
{
    Assert(watch->suspended);
    dlist_push_head(&watches, &watch->node);
    watch->suspended = false;
}

static void
end_watch(void *watch)
{
    memory_limit_suspend(watch);
}

static MemoryWatch *
begin_watch(MemoryContext context, const char *work)
{
    MemoryWatch *watch = MemoryContextAlloc(context, sizeof(MemoryWatch));

    watch->context = context;
    watch->work = work;
    watch->suspended = true;
    watch->on_reset = (MemoryContextCallback){.func = end_watch, .arg = watch};
    MemoryContextRegisterResetCallback(context, &watch->on_reset);
    memory_limit_resume(watch);
    return watch;
}

MemoryWatch *
memory_limit_watch(MemoryContext context)
{
    return begin_watch(context, NULL);
}

MemoryContext
memory_limit_create_context(const char *work)
{
    MemoryContext context =
        AllocSetContextCreate(CurrentMemoryContext, "graph file", ALLOCSET_DEFAULT_SIZES);

    begin_watch(context, work);
    return context;
}

static void
check_limit(Size more)
{
    memory_limit_countdown = TICKS_PER_CHECK;
    if (dlist_is_empty(&watches))
        return;

    const MemoryWatch *watch = dlist_head_element(MemoryWatch, node, &watches);
    Size limit = (Size) setting_memory_limit * 1024;
    Size used = MemoryContextMemAllocated(watch->context, true);

    if (more > limit || used > limit - more)
        ereport(ERROR, (errcode(ERRCODE_OUT_OF_MEMORY),
                        errmsg("graph %s needs more memory than graticule.memory_limit (%d kB)",
                               watch->work ? watch->work : "query", setting_memory_limit),
                        errhint("%s graticule.memory_limit.",
                                watch->work ? "Raise" : "Narrow the query, or raise")));
}

void
memory_limit_reserve(Size more)
{
    if (more <= SMALL_REQUEST && --memory_limit_countdown > 0)
        return;
    check_limit(more);
    if (more >= MaxAllocSize)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a value would be larger than the limit of 1 GB");
}

void *
array_grow(void *array, int64 *capacity, int64 needed, Size item_size)
{
    if (likely(needed <= *capacity))
        return array;

    int64 grown = Max(Max(*capacity * 2, needed), 8);

    if ((Size) grown > MaxAllocHugeSize / item_size)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "too many items to hold in memory");
    if (grown * item_size > SMALL_REQUEST)
        check_limit((grown - *capacity) * item_size);
    array = array == NULL ? MemoryContextAllocHuge(CurrentMemoryContext, grown * item_size)
                          : repalloc_huge(array, grown * item_size);
    *capacity = grown;
    return array;
}
