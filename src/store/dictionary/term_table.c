/* term_table.c: an open-addressed table of terms. */
#include "graticule.h"

#include "port/pg_crc32c.h"

#include "store/dictionary/dictionary.h"
#include "store/dictionary/term_table.h"

#define FIRST_SLOT_COUNT 64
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

int64
term_table_find(const TermTable *table, const TermProbe *probe)
{
    uint32 mask = table->slot_count - 1;

    if (table->count == 0)
        return -1;
    for (uint32 i = probe->hash & mask; table->slots[i].position != 0; i = (i + 1) & mask)
    {
        TermSlot slot = table->slots[i];

        if (slot.hash == probe->hash &&
            term_entry_equal(&table->entries[slot.position - 1], &probe->entry))
            return slot.position - 1;
    }
    return -1;
}

static void
place(TermSlot *slots, uint32 slot_count, TermSlot slot)
{
    uint32 i = slot.hash & (slot_count - 1);

    while (slots[i].position != 0)
        i = (i + 1) & (slot_count - 1);
    slots[i] = slot;
}

static void
grow(TermTable *table)
{
    if (table->slot_count > PG_INT32_MAX)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "too many terms to hold in memory");

    uint32 slot_count = Max(table->slot_count * 2, FIRST_SLOT_COUNT);
    Size entry_bytes = slot_count / 2 * sizeof(TermEntry);
    TermSlot *slots = MemoryContextAllocExtended(table->context, slot_count * sizeof(TermSlot),
                                                 MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);

    table->entries = table->entries == NULL ? MemoryContextAlloc(table->context, entry_bytes)
                                            : repalloc_huge(table->entries, entry_bytes);
    for (uint32 i = 0; i < table->slot_count; i++)
        if (table->slots[i].position != 0)
            place(slots, slot_count, table->slots[i]);
    if (table->slots != NULL)
        pfree(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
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

    table->spare = last->starts_allocation ? NULL : bytes;
    table->spare_size = last->starts_allocation ? 0 : table->spare_size + last->length + 1;
    if (last->starts_allocation)
        pfree(bytes);
}

int64
term_table_add(TermTable *table, const TermProbe *probe)
{
    if (table->count >= table->slot_count / 2)
        grow(table);
    table->entries[table->count] = probe->entry;
    keep_bytes(table, &table->entries[table->count]);
    place(table->slots, table->slot_count, (TermSlot){probe->hash, ++table->count});
    return table->count - 1;
}

static void
remove_last(TermTable *table)
{
    const TermEntry *last = &table->entries[table->count - 1];
    uint32 mask = table->slot_count - 1;
    uint32 i = term_probe(last->tag, last->data, last->length).hash & mask;

    while (table->slots[i].position != table->count)
        i = (i + 1) & mask;
    table->slots[i].position = 0;
    table->count--;
    release_bytes(table, last);

    /* The gap would hide the slots after it from a search that starts before it. */
    for (i = (i + 1) & mask; table->slots[i].position != 0; i = (i + 1) & mask)
    {
        TermSlot slot = table->slots[i];

        table->slots[i].position = 0;
        place(table->slots, table->slot_count, slot);
    }
}

void
term_table_truncate(TermTable *table, uint32 count)
{
    /* Emptying a well-filled table needs no search for each slot. */
    if (count == 0 && table->count > table->slot_count / 8)
    {
        memset(table->slots, 0, table->slot_count * sizeof(TermSlot));
        while (table->count > 0)
            release_bytes(table, &table->entries[--table->count]);
    }
    while (table->count > count)
    {
        CHECK_FOR_INTERRUPTS();
        remove_last(table);
    }
}
