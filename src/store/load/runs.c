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
    binaryheap *heap;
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

/* Reversed, because the heap gives its greatest item first. */
static int
compare_runs(Datum left, Datum right, void *unused)
{
    const SortedRun *left_run = (const SortedRun *) DatumGetPointer(left);
    const SortedRun *right_run = (const SortedRun *) DatumGetPointer(right);

    return key_compare(&right_run->keys[right_run->next], &left_run->keys[left_run->next]);
}

static bool
next_in_runs(ChangeStream *stream, Change *change)
{
    RunStream *merge = (RunStream *) stream;

    if (binaryheap_empty(merge->heap))
        return false;

    SortedRun *run = (SortedRun *) DatumGetPointer(binaryheap_first(merge->heap));

    *change = (Change){run->keys[run->next++], 1};
    if (run->next == run->count && run->unread > 0)
        read_next_block(merge->file, run);
    if (run->next < run->count)
        binaryheap_replace_first(merge->heap, PointerGetDatum(run));
    else
        (void) binaryheap_remove_first(merge->heap);
    return true;
}

void
runs_add_to_tree(Runs *runs, FactOrder order, Graph *graph)
{
    int count = list_length(runs->lists[order]);
    RunStream merge = {{next_in_runs}, runs->file, binaryheap_allocate(count, compare_runs, NULL)};
    Key *keys = MemoryContextAllocHuge(CurrentMemoryContext, count * sizeof(Key) * BLOCK_ROWS);

    for (int i = 0; i < count; i++)
    {
        SortedRun *run = list_nth(runs->lists[order], i);

        run->keys = keys + (Size) i * BLOCK_ROWS;
        read_next_block(runs->file, run);
        binaryheap_add(merge.heap, PointerGetDatum(run));
    }
    tree_merge(graph, order, &merge.stream, MERGE_REWRITE);
    binaryheap_free(merge.heap);
    pfree(keys);
}

void
runs_close(Runs *runs)
{
    if (runs->file != NULL)
        BufFileClose(runs->file);
}
