/* runs.c: the part of a load that does not fit in memory. */
#include "graticule.h"

#include "commands/tablespace.h"

#include "base/settings.h"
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

/* A run's next key, or past_all. */
typedef struct Entrant
{
    const Key *key;
    int64 run;
} Entrant;

/* A tournament, in which run r comes in at node (count + r) / 2, and node n leads to n / 2. */
typedef struct RunStream
{
    ChangeStream stream;
    BufFile *file;
    SortedRun *runs;
    int count;
    Entrant *losers; /* by node; the first is the winner */
    int64 remaining;
    int weight;
} RunStream;

static const Key past_all = {{PG_UINT64_MAX, PG_UINT64_MAX, PG_UINT64_MAX, PG_UINT64_MAX}};

Size
sorting_memory(void)
{
    return (Size) Min(maintenance_work_mem, setting_memory_limit / 2) * 1024;
}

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

static inline Entrant
entrant_of(RunStream *merge, int64 number)
{
    SortedRun *run = &merge->runs[number];

    if (unlikely(run->next >= run->count))
    {
        if (run->unread == 0)
            return (Entrant){&past_all, number};
        read_next_block(merge->file, run);
    }
    return (Entrant){&run->keys[run->next], number};
}

/* With no branch on the first two columns, whose outcome the processor could not predict. */
static inline bool
precedes(const Key *left, const Key *right)
{
    if (unlikely(((left->part[0] ^ right->part[0]) | (left->part[1] ^ right->part[1])) == 0))
        return key_compare(left, right) < 0;
    return (left->part[0] < right->part[0]) |
           ((left->part[0] == right->part[0]) & (left->part[1] < right->part[1]));
}

/* Leaves the loser at the node. */
static inline Entrant
play(Entrant *node, Entrant challenger)
{
    Entrant both[2] = {challenger, *node};
    int winner = precedes(node->key, challenger.key);

    *node = both[1 - winner];
    return both[winner];
}

static bool
next_in_runs(ChangeStream *stream, Change *change)
{
    RunStream *merge = (RunStream *) stream;

    if (merge->remaining == 0)
        return false;

    Entrant entrant = merge->losers[0];

    *change = (Change){*entrant.key, merge->weight};
    merge->remaining--;
    merge->runs[entrant.run].next++;
    entrant = entrant_of(merge, entrant.run);
    for (int64 node = (merge->count + entrant.run) / 2; node > 0; node /= 2)
        entrant = play(&merge->losers[node], entrant);
    merge->losers[0] = entrant;
    return true;
}

/* The first of two to reach a node waits there for the other. */
static void
enter_run(RunStream *merge, int number)
{
    Entrant entrant = entrant_of(merge, number);
    int node = (merge->count + number) / 2;

    for (; node > 0 && merge->losers[node].key != NULL; node /= 2)
        entrant = play(&merge->losers[node], entrant);
    merge->losers[node] = entrant;
}

ChangeStream *
runs_merge(Runs *runs, FactOrder order, int weight)
{
    int count = list_length(runs->lists[order]);
    RunStream *merge = palloc(sizeof(RunStream));
    Key *keys = MemoryContextAllocHuge(CurrentMemoryContext, count * sizeof(Key) * BLOCK_ROWS);

    *merge = (RunStream){{next_in_runs},
                         runs->file,
                         palloc(count * sizeof(SortedRun)),
                         count,
                         palloc0(count * sizeof(Entrant)),
                         .weight = weight};
    for (int i = 0; i < count; i++)
    {
        merge->runs[i] = *(SortedRun *) list_nth(runs->lists[order], i);
        merge->runs[i].keys = keys + (Size) i * BLOCK_ROWS;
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
