/* spill.c: sorts rows into chunks on disk, and keeps a file of probes for each chunk. */
#include "graticule.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "commands/tablespace.h"
#include "executor/tuptable.h"
#include "storage/buffile.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"

#include "geometry/join/spill.h"

/* The rest of a tree's memory is for grids, and for the buffers of the files. */
#define CHUNK_SHARE 0.75

typedef struct Chunk
{
    Box box;
    uint32 row_count;
    int segment; /* with the offset, where its rows start */
    off_t offset;
    BufFile *probes;
    int64 probe_count;
} Chunk;

struct Spill
{
    MemoryContext context;
    Size chunk_limit;
    Tuplesortstate *sort; /* of a place on the curve, and a row as a bytea */
    TupleDesc sorted_columns;
    TupleTableSlot *slot;
    BufFile *rows;
    Chunk *chunks;
    int chunk_count, current;
};

static void
seek(BufFile *file, int segment, off_t offset)
{
    if (BufFileSeek(file, segment, offset, SEEK_SET) != 0)
        fail(ERRCODE_IO_ERROR, "could not seek in a temporary file of a spatial join");
}

static void
read_bytes(BufFile *file, void *bytes, size_t size)
{
    if (BufFileRead(file, bytes, size) != size)
        fail(ERRCODE_IO_ERROR, "could not read a temporary file of a spatial join");
}

static Row *
read_row(BufFile *file, Arena *arena)
{
    Row head;

    CHECK_FOR_INTERRUPTS();
    read_bytes(file, &head, sizeof head);

    Row *row = arena_alloc(arena, head.size);

    /* A grid stays behind in memory. */
    if (head.points_located > 0)
        head.grid = NULL;
    head.points_located = 0;
    *row = head;
    read_bytes(file, row + 1, head.size - sizeof head);
    return row;
}

static void
begin_sort(Spill *spill)
{
    TupleDesc columns = CreateTemplateTupleDesc(2);

    TupleDescInitEntry(columns, 1, NULL, INT8OID, -1, 0);
    TupleDescInitEntry(columns, 2, NULL, BYTEAOID, -1, 0);
    spill->sorted_columns = columns;
    spill->slot = MakeSingleTupleTableSlot(columns, &TTSOpsVirtual);
    spill->sort = tuplesort_begin_heap(columns, 1, (AttrNumber[]){1}, (Oid[]){Int8LessOperator},
                                       (Oid[]){InvalidOid}, (bool[]){false},
                                       (int) (row_tree_limit() / 1024), NULL, TUPLESORT_NONE);
}

/* The tree's rows wait in a file, so that it and the sort never hold their memory together. */
Spill *
spill_begin(RowTree *tree)
{
    MemoryContext context =
        AllocSetContextCreate(CurrentMemoryContext, "spatial join spill", ALLOCSET_DEFAULT_SIZES);
    MemoryContext outer = MemoryContextSwitchTo(context);
    Spill *spill = palloc(sizeof(Spill));
    uint32 count = tree->count;

    *spill = (Spill){context, (Size) ((double) tree->arena.limit * CHUNK_SHARE), .current = -1};
    PrepareTempTablespaces();
    spill->rows = BufFileCreateTemp(false);
    for (uint32 i = 0; i < count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        BufFileWrite(spill->rows, tree->rows[i], tree->rows[i]->size);
    }
    row_tree_clear(tree);
    begin_sort(spill);
    seek(spill->rows, 0, 0);
    for (uint32 i = 0; i < count; i++)
    {
        spill_add(spill, read_row(spill->rows, &tree->arena));
        arena_reset(&tree->arena);
    }
    seek(spill->rows, 0, 0);
    MemoryContextSwitchTo(outer);
    return spill;
}

void
spill_add(Spill *spill, const Row *row)
{
    bytea *bytes = palloc(VARHDRSZ + row->size);

    SET_VARSIZE(bytes, VARHDRSZ + row->size);
    memcpy(VARDATA(bytes), row, row->size);
    ExecClearTuple(spill->slot);
    spill->slot->tts_values[0] = Int64GetDatum((int64) (box_hilbert_key(row->box) >> 1));
    spill->slot->tts_values[1] = PointerGetDatum(bytes);
    spill->slot->tts_isnull[0] = spill->slot->tts_isnull[1] = false;
    tuplesort_puttupleslot(spill->sort, ExecStoreVirtualTuple(spill->slot));
    pfree(bytes);
}

static Chunk *
add_chunk(Spill *spill)
{
    int count = spill->chunk_count++;

    if (count == 0)
        spill->chunks = palloc(sizeof(Chunk));
    else if ((count & (count - 1)) == 0)
        spill->chunks = repalloc_huge(spill->chunks, 2 * sizeof(Chunk) * count);

    Chunk *chunk = &spill->chunks[count];

    *chunk = (Chunk){EMPTY_BOX};
    BufFileTell(spill->rows, &chunk->segment, &chunk->offset);
    return chunk;
}

int
spill_cut(Spill *spill)
{
    MemoryContext outer = MemoryContextSwitchTo(spill->context);
    TupleTableSlot *slot = MakeSingleTupleTableSlot(spill->sorted_columns, &TTSOpsMinimalTuple);
    Chunk *chunk = NULL;
    Size used = 0;
    bool is_null;

    tuplesort_performsort(spill->sort);
    while (tuplesort_gettupleslot(spill->sort, true, false, slot, NULL))
    {
        bytea *bytes = (bytea *) DatumGetPointer(slot_getattr(slot, 2, &is_null));
        Size size = VARSIZE_ANY_EXHDR(bytes);
        FloatBox box;

        CHECK_FOR_INTERRUPTS();
        if (chunk == NULL || used + size + ROW_OVERHEAD > spill->chunk_limit)
        {
            chunk = add_chunk(spill);
            used = 0;
        }
        memcpy(&box, VARDATA_ANY(bytes), sizeof box);
        chunk->box = box_union(chunk->box, box_from_float(box));
        chunk->row_count++;
        used += size + ROW_OVERHEAD;
        BufFileWrite(spill->rows, VARDATA_ANY(bytes), size);
    }
    tuplesort_end(spill->sort);
    spill->sort = NULL;
    MemoryContextSwitchTo(outer);
    return spill->chunk_count;
}

bool
spill_pass_on(Spill *spill, const Row *probe)
{
    Chunk *chunk = spill->chunks + spill->current + 1;
    const Chunk *end = spill->chunks + spill->chunk_count;
    Box box = box_from_float(probe->box);

    while (chunk < end && !box_intersects(chunk->box, box))
        chunk++;
    if (chunk == end)
        return false;
    if (chunk->probes == NULL)
    {
        MemoryContext outer = MemoryContextSwitchTo(spill->context);

        chunk->probes = BufFileCreateTemp(false);
        MemoryContextSwitchTo(outer);
    }
    BufFileWrite(chunk->probes, (void *) probe, probe->size);
    chunk->probe_count++;
    return true;
}

static void
close_probes(Chunk *chunk)
{
    if (chunk->probes != NULL)
        BufFileClose(chunk->probes);
    chunk->probes = NULL;
}

bool
spill_next_chunk(Spill *spill, RowTree *tree, bool all)
{
    if (spill->current >= 0)
        close_probes(&spill->chunks[spill->current]);
    row_tree_clear(tree);
    do
        if (++spill->current == spill->chunk_count)
            return false;
    while (!all && spill->chunks[spill->current].probes == NULL);

    const Chunk *chunk = &spill->chunks[spill->current];

    seek(spill->rows, chunk->segment, chunk->offset);
    for (uint32 i = 0; i < chunk->row_count; i++)
        row_tree_add(tree, read_row(spill->rows, &tree->arena));
    row_tree_build(tree);
    if (chunk->probes != NULL)
        seek(chunk->probes, 0, 0);
    return true;
}

Row *
spill_next_probe(Spill *spill, Arena *arena)
{
    Chunk *chunk = &spill->chunks[spill->current];

    return chunk->probe_count-- > 0 ? read_row(chunk->probes, arena) : NULL;
}

void
spill_end(Spill *spill)
{
    for (int i = 0; i < spill->chunk_count; i++)
        close_probes(&spill->chunks[i]);
    if (spill->sort != NULL)
        tuplesort_end(spill->sort);
    BufFileClose(spill->rows);
    MemoryContextDelete(spill->context);
}
