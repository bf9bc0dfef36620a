/* partition.c: window functions that work out all the rows of a partition at once. */
#include "graticule.h"

#include "utils/memutils.h"

#include "geometry/functions/partition.h"

Datum
partition_argument(const Partition *partition, int index)
{
    bool is_null;
    Datum argument = WinGetFuncArgCurrent(partition->window, index, &is_null);

    if (is_null)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "argument %d of the window function cannot be null",
             index + 1);
    return argument;
}

static NullableDatum *
compute_rows(WindowObject window, int argument_count, void (*compute)(Partition *partition))
{
    int64 row_count = WinGetPartitionRowCount(window);

    check_geometry_count(row_count);

    size_t size = row_count * sizeof(NullableDatum);
    NullableDatum *rows = palloc(size);
    Partition partition = {window, argument_count, .results = palloc(size)};

    for (int row = 0; row < row_count; row++)
    {
        Datum datum = WinGetFuncArgInPartition(window, 0, row, WINDOW_SEEK_HEAD, false,
                                               &rows[row].isnull, NULL);

        partition.results[row].isnull = true;
        if (!rows[row].isnull)
            geometries_append(&partition.geometries, geometry_copy(any_geometry_from_datum(datum)));
    }
    if (partition.geometries.count > 0)
    {
        geometries_srid(partition.geometries);
        compute(&partition);
    }
    for (int row = 0, next = 0; row < row_count; row++)
        if (!rows[row].isnull)
            rows[row] = partition.results[next++];
    return rows;
}

Datum
partition_result(FunctionCallInfo fcinfo, void (*compute)(Partition *partition))
{
    WindowObject window = PG_WINDOW_OBJECT();
    NullableDatum **rows = WinGetPartitionLocalMemory(window, sizeof(NullableDatum *));

    if (*rows == NULL)
    {
        /* That memory's context is emptied at the end of the partition. */
        MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(rows));

        *rows = compute_rows(window, PG_NARGS(), compute);
        MemoryContextSwitchTo(caller);
    }

    NullableDatum result = (*rows)[WinGetCurrentPosition(window)];

    fcinfo->isnull = result.isnull;
    return result.isnull ? (Datum) 0 : result.value;
}
