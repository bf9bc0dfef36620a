/* runs.c: the part of a load that does not fit in memory. */
#include "graticule.h"

#include "commands/tablespace.h"
#include "lib/binaryheap.h"

#include "store/load/runs.h"

typedef struct SortedRun
{
    int file_number;
    off_t offset;
    int64 unread; /* keys still in the file */
    Key *keys;    /* the current block */
    int count;
    int next;
} SortedRun;

typedef struct RunStream
{
    ChangeStream stream;
    BufFile *file;
    SortedRun *current; /* has the least key; NULL at the end */
    binaryheap *others;
    int weight;
} RunStream;

void
runs_write(Runs *runs, FactOrder order, const Key *keys, int64 count)
{
    StringInfoData block;

    if (count == 0)
        return;
    if (runs->file == NULL)
    {
        PrepareTempTablespaces();
        runs->file = BufFileCreateTemp(false);
    }

    SortedRun *run = palloc0(sizeof(SortedRun));

    BufFileTell(runs->file, &run->file_number, &run->offset);
    run->unread = count;
    runs->lists[order] = lappend(runs->lists[order], run);
    initStringInfo(&block);
    for (int64 done = 0; done < count; done += BLOCK_ROWS)
    {
        CHECK_FOR_INTERRUPTS();
        resetStringInfo(&block);
        block_write(&block, keys[done].part, Min(count - done, BLOCK_ROWS), FACT_COLUMNS);
        BufFileWrite(runs->file, &block.len, sizeof block.len);
        BufFileWrite(runs->file, block.data, block.len);
    }
    pfree(block.data);
}

static void
read_exactly(BufFile *file, void *into, Size length)
{
    if (BufFileRead(file, into, length) != length)
        fail(ERRCODE_IO_ERROR, "could not read the temporary file of a graph load");
}

static void
read_next_block(BufFile *file, SortedRun *run)
{
    int length;

    CHECK_FOR_INTERRUPTS();
    if (BufFileSeek(file, run->file_number, run->offset, SEEK_SET) != 0)
        fail(ERRCODE_IO_ERROR, "could not seek in the temporary file of a graph load");
    read_exactly(file, &length, sizeof length);

    char *data = palloc(length);

    read_exactly(file, data, length);
    BufFileTell(file, &run->file_number, &run->offset);

    PackedBlock *block =
        block_read(&(ByteReader){data, data + length}, FACT_COLUMNS, 0, CurrentMemoryContext);

    block_unpack(block, FACT_COLUMNS, (uint64 *) run->keys);
    run->count = block->count;
    run->unread -= block->count;
    run->next = 0;
    pfree(block);
    pfree(data);
}

static inline const Key *
next_key(Datum run)
{
    const SortedRun *sorted = (const SortedRun *) DatumGetPointer(run);

    return &sorted->keys[sorted->next];
}

/* Reversed, because the heap gives its greatest item first. */
static int
compare_runs(Datum left, Datum right, void *unused)
{
    return key_compare(next_key(right), next_key(left));
}

static SortedRun *
take_least(binaryheap *runs)
{
    return binaryheap_empty(runs) ? NULL
                                  : (SortedRun *) DatumGetPointer(binaryheap_remove_first(runs));
}

/* A file has long stretches in order, so most keys cost one comparison and no work in the heap. */
static bool
next_in_runs(ChangeStream *stream, Change *change)
{
    RunStream *merge = (RunStream *) stream;
    SortedRun *run = merge->current;
    binaryheap *others = merge->others;

    if (run == NULL)
        return false;
    *change = (Change){run->keys[run->next++], merge->weight};
    if (run->next == run->count && run->unread > 0)
        read_next_block(merge->file, run);
    if (run->next == run->count)
        merge->current = take_least(others);
    else if (!binaryheap_empty(others) &&
             key_compare(next_key(others->bh_nodes[0]), &run->keys[run->next]) < 0)
    {
        merge->current = (SortedRun *) DatumGetPointer(binaryheap_first(others));
        binaryheap_replace_first(others, PointerGetDatum(run));
    }
    return true;
}

ChangeStream *
runs_merge(Runs *runs, FactOrder order, int weight)
{
    int count = list_length(runs->lists[order]);
    RunStream *merge = palloc(sizeof(RunStream));
    Key *keys = MemoryContextAllocHuge(CurrentMemoryContext, count * sizeof(Key) * BLOCK_ROWS);

    *merge = (RunStream){
        {next_in_runs}, runs->file, NULL, binaryheap_allocate(count, compare_runs, NULL), weight};
    for (int i = 0; i < count; i++)
    {
        SortedRun *run = list_nth(runs->lists[order], i);

        run->keys = keys + (Size) i * BLOCK_ROWS;
        read_next_block(runs->file, run);
        binaryheap_add(merge->others, PointerGetDatum(run));
    }
    merge->current = take_least(merge->others);
    return &merge->stream;
}

void
runs_close(Runs *runs)
{
    if (runs->file != NULL)
        BufFileClose(runs->file);
}
