/* hash_file.c: sorts rows by their hashes into a spool, and searches that. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "engine/spill/hash_file.h"
#include "engine/spill/sorter.h"
#include "value/id_set.h"

/* A stored row starts with its hash. */
struct HashFile
{
    int width;
    Sorter *sorter; /* NULL once the rows are in the spool */
    Spool *spool;
    TermId *first_hashes; /* by page */
    int64 page_count;
    int64 page_capacity;

    uint32 sought;
    int64 position;
    TermId row[FLEXIBLE_ARRAY_MEMBER];
};

HashFile *
hash_file_create(Engine *engine, int width)
{
    HashFile *file = palloc0(offsetof(HashFile, row) + (width + 1) * sizeof(TermId));

    file->width = width;
    file->sorter = sorter_create_by_ids(engine, width + 1, 1);
    file->spool = spool_create(engine, width + 1);
    return file;
}

void
hash_file_free(HashFile *file)
{
    if (file->sorter != NULL)
        sorter_free(file->sorter);
    if (file->first_hashes != NULL)
        pfree(file->first_hashes);
    spool_free(file->spool);
    pfree(file);
}

void
hash_file_add(HashFile *file, uint32 hash, const TermId *row)
{
    file->row[0] = hash;
    memcpy(file->row + 1, row, file->width * sizeof(TermId));
    sorter_put(file->sorter, file->row, 1);
}

static void
write_sorted(HashFile *file)
{
    const TermId *row;
    int64 count;

    while ((row = sorter_next(file->sorter, &count)) != NULL)
    {
        query_tick();
        if (spool_count(file->spool) % spool_page_rows(file->spool) == 0)
        {
            file->first_hashes = array_grow(file->first_hashes, &file->page_capacity,
                                            file->page_count + 1, sizeof(TermId));
            file->first_hashes[file->page_count++] = row[0];
        }
        memcpy(spool_append(file->spool), row, (file->width + 1) * sizeof(TermId));
    }
    sorter_free(file->sorter);
    file->sorter = NULL;
}

void
hash_file_search(HashFile *file, uint32 hash)
{
    if (file->sorter != NULL)
        write_sorted(file);

    /* The rows start in the last page that starts with a smaller hash, or just after it. */
    int64 page = Max(ids_lower_bound(file->first_hashes, file->page_count, hash) - 1, 0);
    int64 low = page * spool_page_rows(file->spool);
    int64 high = Min(low + spool_page_rows(file->spool), spool_count(file->spool));

    while (low < high)
    {
        int64 middle = low + (high - low) / 2;

        if (spool_row(file->spool, middle)[0] < hash)
            low = middle + 1;
        else
            high = middle;
    }
    file->sought = hash;
    file->position = low;
}

const TermId *
hash_file_next(HashFile *file)
{
    if (file->position == spool_count(file->spool))
        return NULL;

    const TermId *row = spool_row(file->spool, file->position);

    if (row[0] != file->sought)
        return NULL;
    file->position++;
    return row + 1;
}
