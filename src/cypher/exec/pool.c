/* pool.c: numbers the values of a batch. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "cypher/exec/pool.h"

ValuePool *
pool_create(Execution *execution)
{
    MemoryContext outer = MemoryContextSwitchTo(execution->memory);
    ValuePool *pool = palloc(sizeof(ValuePool));

    *pool = (ValuePool){
        AllocSetContextCreate(execution->memory, "Cypher pool", ALLOCSET_START_SMALL_SIZES),
        value_list_create(0), list_length(execution->pools)};
    execution->pools = lappend(execution->pools, pool);
    MemoryContextSwitchTo(outer);
    return pool;
}

void
pool_clear(ValuePool *pool)
{
    MemoryContextReset(pool->memory);
    pool->values->count = 0;
}

TermId
pool_add(ValuePool *pool, Value value)
{
    value_list_add(pool->values, value);
    return term_make(TAG_HELD,
                     (uint64) (pool->number + 1) << POOL_SHIFT | (pool->values->count - 1));
}

TermId
pool_term(ValuePool *pool, Value value)
{
    TermId term = cypher_inline_term(value);

    if (term != TERM_NONE || value_is_null(value))
        return term;

    MemoryContext outer = MemoryContextSwitchTo(pool->memory);

    term = pool_add(pool, value_copy(value));
    MemoryContextSwitchTo(outer);
    return term;
}
