/* source.c: what all sources of facts share. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "engine/source/source.h"

int64
scan_count(SourceScan *scan)
{
    bool exact;
    int64 count = scan->estimate(scan, &exact);
    FactBatch batch;

    if (exact)
        return count;
    for (count = 0; scan->next(scan, &batch); count += batch.count)
        query_tick();
    return count;
}
