/* source.c: what all sources of triples share. */
#include "graticule.h"

#include "sparql/source/source.h"
#include "value/memory_limit.h"

#define ST_SORT sort_ids
#define ST_ELEMENT_TYPE TermId
#define ST_COMPARE(a, b) ((*(a) > *(b)) - (*(a) < *(b)))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

int64
ids_sort_distinct(TermId *ids, int64 count)
{
    int64 kept = 0;

    sort_ids(ids, count);
    for (int64 i = 0; i < count; i++)
        if (kept == 0 || ids[i] != ids[kept - 1])
            ids[kept++] = ids[i];
    return kept;
}

int64
scan_count(TripleScan *scan)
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
