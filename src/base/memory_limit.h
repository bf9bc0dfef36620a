/* memory_limit.h: holds a graph query, load or export to graticule.memory_limit. */
#ifndef MEMORY_LIMIT_H
#define MEMORY_LIMIT_H

typedef struct MemoryWatch MemoryWatch;

/*
 * Counts a query's context and its children against the limit, until it is reset or deleted. While
 * watches nest, only the innermost counts.
 */
extern MemoryWatch *memory_limit_watch(MemoryContext context);

/* For a query that lets others run for a while. When it resumes, its watch is the innermost. */
extern void memory_limit_suspend(MemoryWatch *watch);
extern void memory_limit_resume(MemoryWatch *watch);

/* A new child of the current context, watched in the same way. work names it in the error. */
extern MemoryContext memory_limit_create_context(const char *work);

/*
 * Raises 53200 if the watched context plus more bytes would pass the limit, and 54000 if more is
 * too large for one allocation. Call it before an allocation whose size a query controls.
 */
extern void memory_limit_reserve(Size more);

/* Returns array, which may be NULL, with room for needed items. Doubles, within the limit. */
extern void *array_grow(void *array, int64 *capacity, int64 needed, Size item_size);

extern int memory_limit_countdown;

/* For any loop that may run long or allocate: checks interrupts, and memory at times. */
static inline void
query_tick(void)
{
    CHECK_FOR_INTERRUPTS();
    if (unlikely(--memory_limit_countdown <= 0))
        memory_limit_reserve(0);
}

#endif
