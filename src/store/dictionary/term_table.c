/* term_table.c: keeps the bytes of terms, and indexes them. */
#include "graticule.h"

#include "port/pg_crc32c.h"

#include "store/dictionary/term_table.h"

#define FIRST_CAPACITY 32
#define LARGEST_SPARE (64 * 1024)

TermProbe
term_probe(TermTag tag, const char *data, Size length)
{
    pg_crc32c crc;

    if (length > TERM_LENGTH_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a value of %zu bytes is past the limit of 256 MB",
             length);
    if (length == 0)
        data = "";

    /* The hash is stored, and the server's usual one depends on the host's byte order. */
    INIT_CRC32C(crc);
    COMP_CRC32C(crc, data, length);
    FIN_CRC32C(crc);
    return (TermProbe){{data, length, tag}, (uint32) term_hash(term_make(tag, crc))};
}

static inline bool
entry_matches(const void *table, uint32 position, const void *entry)
{
    return term_entry_equal(&((const TermTable *) table)->entries[position], entry);
}

int64
term_table_find(const TermTable *table, const TermProbe *probe)
{
    return hash_index_find(&table->index, probe->hash, entry_matches, table, &probe->entry);
}

static void
grow(TermTable *table)
{
    Size capacity = Max(table->index.size, FIRST_CAPACITY);
    Size size = capacity * sizeof(TermEntry);

    table->entries = table->entries == NULL ? MemoryContextAlloc(table->context, size)
                                            : repalloc_huge(table->entries, size);
    hash_index_resize(&table->index, table->context, capacity);
}

/* Terms are short and many, so they share allocations. */
static void
keep_bytes(TermTable *table, TermEntry *entry)
{
    Size size = entry->length + 1;

    entry->starts_allocation = size > table->spare_size;
    if (entry->starts_allocation)
    {
        Size spare_size = Max(size, Min(table->byte_count + 512, LARGEST_SPARE));

        table->spare = MemoryContextAlloc(table->context, spare_size);
        table->spare_size = spare_size;
    }

    char *copy = memcpy(table->spare, entry->data, entry->length);

    copy[entry->length] = '\0';
    table->spare += size;
    table->spare_size -= size;
    table->byte_count += size;
    entry->data = copy;
}

/* Undoes keep_bytes for the last entry. */
static void
release_bytes(TermTable *table, const TermEntry *last)
{
    char *bytes = unconstify(char *, last->data);

    table->byte_count -= last->length + 1;
    table->spare = last->starts_allocation ? NULL : bytes;
    table->spare_size = last->starts_allocation ? 0 : table->spare_size + last->length + 1;
    if (last->starts_allocation)
        pfree(bytes);
}

int64
term_table_add(TermTable *table, const TermProbe *probe)
{
    if (hash_index_is_full(&table->index))
        grow(table);
    table->entries[table->count] = probe->entry;
    keep_bytes(table, &table->entries[table->count]);
    hash_index_add(&table->index, probe->hash, table->count);
    return table->count++;
}

static void
remove_last(TermTable *table)
{
    const TermEntry *last = &table->entries[--table->count];

    hash_index_remove(&table->index, term_probe(last->tag, last->data, last->length).hash,
                      table->count);
    release_bytes(table, last);
}

void
term_table_truncate(TermTable *table, uint32 count)
{
    /* Emptying a well-filled table needs no search for each slot. */
    if (count == 0 && table->count > table->index.size / 8)
    {
        hash_index_clear(&table->index);
        while (table->count > 0)
            release_bytes(table, &table->entries[--table->count]);
    }
    while (table->count > count)
    {
        CHECK_FOR_INTERRUPTS();
        remove_last(table);
    }
}
