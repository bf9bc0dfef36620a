/* format1.c: a base and its changes in format 1, whose rows number their terms in turn. */
#include "graticule.h"

#include "store/log/base_row.h"
#include "store/log/format1.h"

static void
read_base(GraphCache *cache, Row *row, const EntryHead *head)
{
    ByteReader *bytes = &row->bytes;
    Base base = {.row = row->id, .version = 1, .lineage = {head->stamp}};

    base.model = entry_read_model(bytes);
    base_read_lineage(bytes, &base, 1);
    base.suspects_all_terms = entry_read_counter(bytes) > 0;
    for (TreeId tree = 0; tree <= TREE_SPATIAL; tree++)
        base.roots[tree] = base_read_root(bytes);
    base_adopt(cache, &base);
    while (bytes->next < bytes->end)
        entry_read_prefix(cache, bytes, 0);
}

static void
read_changes(GraphCache *cache, ByteReader *bytes)
{
    for (uint32 terms = bytes_number(bytes, 4); terms > 0; terms--)
    {
        TermTag tag = bytes_number(bytes, 1);
        uint32 length = bytes_number(bytes, 4);
        TermProbe probe = term_probe(tag, bytes_take(bytes, length), length);

        CHECK_FOR_INTERRUPTS();
        term_table_add(&cache->recent.terms, &probe);
    }
    while (bytes->next < bytes->end)
    {
        Change change = {.weight = bytes_number(bytes, 1) ? 1 : -1};

        for (int i = 0; i < FACT_COLUMNS; i++)
            change.key.part[i] = bytes_number(bytes, 8);
        recent_append(cache, &change);
    }
}

void
format1_read(Graph *graph, Row *base, const EntryHead *base_head)
{
    GraphCache *cache = graph->cache;
    Recent *recent = &cache->recent;

    read_base(cache, base, base_head);

    RowScan scan = row_scan_begin(&graph->tables, TABLE_RECENT, base->id + 1, PG_INT64_MAX,
                                  ForwardScanDirection);

    for (Row row; row_scan_next(&scan, &row); pfree(row.memory))
    {
        EntryHead head = entry_read_head(&row.bytes);

        if (head.version != 1)
            break;
        if (row.id != ++recent->holes.last_known)
            fail_damaged("a row of table \"recent\" is missing");
        read_changes(cache, &row.bytes);
        cache->next_serial = Max(cache->next_serial, head.next_serial);
    }
    row_scan_end(&scan);
    recent->doubtful_terms = recent->terms.count;
    graph->upgrade(graph);

    /* Once it is written to, it is converted, and what it has deleted is erased. */
    recent->row_flags = ENTRY_IS_DUE;
}
