/* runs.c: the part of a load that does not fit in memory. */
#include "graticule.h"

#include "commands/tablespace.h"

#include "base/settings.h"
#include "store/load/runs.h"

typedef struct SortedRun
{
    int file_number;
    off_t offset;
    int64 unread;   /* keys still in the file */
    const Key *end; /* of the current block */
} SortedRun;

/* A tournament, in which run r comes in at node (count + r) / 2, and node n leads to n / 2. */
typedef struct RunStream
{
    ChangeStream stream;
    BufFile *file;
    SortedRun *runs;
    int count;
    Key *blocks;        /* one for each run, so that a key's place tells its run */
    const Key **losers; /* by node; the first is the winner */
    int sure_wins;      /* that the winner's run has ahead of it */
    int64 remaining;
    int weight;
} RunStream;

/* The only key of a run that has ended. */
static const Key past_all = {{PG_UINT64_MAX, PG_UINT64_MAX, PG_UINT64_MAX, PG_UINT64_MAX}};

Size
sorting_memory(void)
{
    return (Size) Min(maintenance_work_mem, setting_memory_limit / 2) * 1024;
}

void
runs_write(Runs *runs, FactOrder order, const Key *facts, int64 count)
{
    StringInfoData block;
    Key keys[BLOCK_ROWS];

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
        int rows = Min(count - done, BLOCK_ROWS);

        CHECK_FOR_INTERRUPTS();
        for (int i = 0; i < rows; i++)
            keys[i] = key_from_fact(order, facts[done + i].part);
        resetStringInfo(&block);
        block_write(&block, (const uint64 *) keys, rows, FACT_COLUMNS);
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
read_next_block(BufFile *file, SortedRun *run, Key *keys)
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

    block_unpack(block, FACT_COLUMNS, (uint64 *) keys);
    run->end = keys + block->count;
    run->unread -= block->count;
    pfree(block);
    pfree(data);
}

/* Returns the block's first key. */
static const Key *
refill(RunStream *merge, Size number)
{
    SortedRun *run = &merge->runs[number];
    Key *keys = merge->blocks + number * BLOCK_ROWS;

    if (run->unread > 0)
        read_next_block(merge->file, run, keys);
    else
    {
        *keys = past_all;
        run->end = keys + 1;
    }
    return keys;
}

/* With no branch, whose outcome the processor could not predict. */
static inline bool
precedes(const Key *left, const Key *right)
{
    bool is_less = left->part[3] < right->part[3];

    for (int i = 2; i >= 0; i--)
        is_less = (left->part[i] < right->part[i]) | ((left->part[i] == right->part[i]) & is_less);
    return is_less;
}

/* Leaves the loser at the node, again with no branch. */
static inline const Key *
play(const Key **node, const Key *challenger)
{
    ptrdiff_t step = (*node - challenger) & -(ptrdiff_t) precedes(*node, challenger);

    *node -= step;
    return challenger + step;
}

/* A file has long stretches in order, in which a whole block comes before all other runs. */
static bool
block_wins(const RunStream *merge, Size number)
{
    for (Size node = (merge->count + number) / 2; node > 0; node /= 2)
        if (precedes(merge->losers[node], merge->runs[number].end - 1))
            return false;
    return true;
}

static pg_noinline void
replace_winner(RunStream *merge)
{
    Size number = (Size) (merge->losers[0] - merge->blocks) / BLOCK_ROWS;
    const Key *key = merge->losers[0] + 1;

    if (unlikely(key == merge->runs[number].end))
    {
        key = refill(merge, number);
        if (block_wins(merge, number))
            merge->sure_wins = (int) (merge->runs[number].end - key) - 1;
    }
    for (Size node = (merge->count + number) / 2; node > 0; node /= 2)
        key = play(&merge->losers[node], key);
    merge->losers[0] = key;
}

static bool
next_in_runs(ChangeStream *stream, Change *change)
{
    RunStream *merge = (RunStream *) stream;

    if (merge->remaining == 0)
        return false;
    merge->remaining--;
    *change = (Change){*merge->losers[0], merge->weight};
    if (merge->sure_wins > 0)
    {
        merge->sure_wins--;
        merge->losers[0]++;
    }
    else
        replace_winner(merge);
    return true;
}

/* The first of two to reach a node waits there for the other. */
static void
enter_run(RunStream *merge, int number)
{
    const Key *key = refill(merge, number);
    int node = (merge->count + number) / 2;

    for (; node > 0 && merge->losers[node] != NULL; node /= 2)
        key = play(&merge->losers[node], key);
    merge->losers[node] = key;
}

ChangeStream *
runs_merge(Runs *runs, FactOrder order, int weight)
{
    int count = list_length(runs->lists[order]);
    RunStream *merge = palloc(sizeof(RunStream));

    *merge =
        (RunStream){{next_in_runs},
                    runs->file,
                    palloc(count * sizeof(SortedRun)),
                    count,
                    MemoryContextAllocHuge(CurrentMemoryContext, count * sizeof(Key) * BLOCK_ROWS),
                    palloc0(count * sizeof(Key *)),
                    .weight = weight};
    for (int i = 0; i < count; i++)
    {
        merge->runs[i] = *(SortedRun *) list_nth(runs->lists[order], i);
        merge->remaining += merge->runs[i].unread;
        enter_run(merge, i);
    }
    return &merge->stream;
}

void
runs_close(Runs *runs)
{
    if (runs->file != NULL)
        BufFileClose(runs->file);
}
