/* history.c: the rows of the table "recent", a base and then one row for each writing call. */
#include "graticule.h"

#include "access/xact.h"
#include "common/pg_prng.h"
#include "libpq/pqformat.h"

#include "store/cache.h"
#include "store/log/history.h"

typedef enum RowKind
{
    ROW_BASE = 'B',
    ROW_CHANGES = 'C'
} RowKind;

typedef struct Entry
{
    Row row; /* its bytes are what follows the fields below */
    int version;
    RowKind kind;
    uint64 stamp;
    uint64 next_serial;
} Entry;

/* Far above any real counter, and far below where arithmetic on one could overflow. */
#define COUNTER_LIMIT (UINT64CONST(1) << 54)

static uint64
read_counter(ByteReader *bytes)
{
    uint64 counter = bytes_number(bytes, 8);

    if (counter > COUNTER_LIMIT)
        fail_damaged("a counter is out of range");
    return counter;
}

static bool
next_entry(RowScan *scan, Entry *entry)
{
    if (!row_scan_next(scan, &entry->row))
        return false;

    ByteReader *bytes = &entry->row.bytes;
    int version = bytes_number(bytes, 1);

    if (version < 1 || version > STORE_FORMAT_VERSION)
        ereport(ERROR,
                (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                 errmsg("graph has format version %d, and this library reads up to version %d",
                        version, STORE_FORMAT_VERSION),
                 errhint("Install the release of Graticule that wrote it, or a later one.")));
    entry->version = version;
    entry->kind = bytes_number(bytes, 1);
    entry->stamp = bytes_number(bytes, 8);
    entry->next_serial = read_counter(bytes);
    if ((entry->kind != ROW_BASE && entry->kind != ROW_CHANGES) || entry->row.id < 1 ||
        (uint64) entry->row.id > COUNTER_LIMIT)
        fail_damaged("row %lld of table \"recent\" is of no known kind", (long long) entry->row.id);
    return true;
}

static void
begin_entry(StringInfo row, RowKind kind, uint64 stamp, uint64 next_serial)
{
    row_begin(row);
    pq_sendint8(row, STORE_FORMAT_VERSION);
    pq_sendint8(row, kind);
    pq_sendint64(row, stamp);
    pq_sendint64(row, next_serial);
}

static void
write_text(StringInfo row, const char *text, Size length)
{
    pq_sendint32(row, length);
    pq_sendbytes(row, text, length);
}

static char *
read_string(ByteReader *bytes)
{
    uint32 length = bytes_number(bytes, 4);

    return pnstrdup(bytes_take(bytes, length), length);
}

static void
insert_base(Tables *tables, const Base *base, uint64 next_serial, const List *prefixes)
{
    StringInfoData row;
    ListCell *cell;

    begin_entry(&row, ROW_BASE, base->lineage[0], next_serial);
    pq_sendint8(&row, base->model);
    for (int i = 1; i < LINEAGE_LENGTH; i++)
        pq_sendint64(&row, base->lineage[i]);
    pq_sendint64(&row, base->next_block);
    pq_sendint64(&row, base->packed_terms);
    pq_sendint64(&row, base->churn);
    for (TreeId tree = 0; tree < TREE_COUNT; tree++)
    {
        pq_sendint64(&row, base->roots[tree].block);
        pq_sendint64(&row, base->roots[tree].count);
        pq_sendint8(&row, base->roots[tree].height);
    }
    foreach (cell, prefixes)
    {
        const Prefix *prefix = lfirst(cell);

        write_text(&row, prefix->name, strlen(prefix->name));
        write_text(&row, prefix->iri, strlen(prefix->iri));
    }
    tables_insert(tables, TABLE_RECENT, base->sequence, &row);
    tables_advance(tables);
}

static Base
read_base(Entry *entry)
{
    ByteReader *bytes = &entry->row.bytes;
    Base base = {.sequence = entry->row.id, .version = entry->version, .lineage = {entry->stamp}};

    base.model = bytes_number(bytes, 1);
    if (base.model != MODEL_PROPERTY && base.model != MODEL_RDF)
        fail_damaged("the model is unknown");
    for (int i = 1; i < LINEAGE_LENGTH; i++)
        base.lineage[i] = bytes_number(bytes, 8);
    base.next_block = read_counter(bytes);
    base.packed_terms = read_counter(bytes);
    base.churn = read_counter(bytes);
    for (TreeId tree = 0; tree < TREE_COUNT; tree++)
    {
        base.roots[tree].block = read_counter(bytes);
        base.roots[tree].count = read_counter(bytes);
        base.roots[tree].height = bytes_number(bytes, 1);
        if (base.roots[tree].height >= MAX_TREE_HEIGHT)
            fail_damaged("a tree is too high");
    }
    return base;
}

static void
apply_base(GraphCache *cache, Entry *entry)
{
    Base base = read_base(entry);
    bool descends = false;

    /* On another branch of history, such as a rolled-back one, numbers meant other things. */
    for (int i = 0; i < LINEAGE_LENGTH; i++)
        descends |= base.lineage[i] == cache->base.lineage[0];
    if (!descends)
        cache_clear(cache);
    cache->base = base;
    recent_clear(cache);
    for (ByteReader *bytes = &entry->row.bytes; bytes->next < bytes->end;)
    {
        char *name = read_string(bytes);
        char *iri = read_string(bytes);

        prefix_table_add(&cache->recent.prefixes, cache->recent_context, (Prefix){name, iri});
        pfree(name);
        pfree(iri);
    }
}

static void
apply_changes(GraphCache *cache, ByteReader *bytes)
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

/*
 * Whether the marks can be gone back to. Not after a compaction has begun or a prefix was added,
 * and not once terms that were undone have left too many bytes behind.
 */
static bool
can_rewind(const GraphCache *cache)
{
    const Recent *recent = &cache->recent;

    return recent->mark_count > 0 && recent->marks[0].stamp == cache->base.lineage[0] &&
           !recent->has_new_prefixes && recent->terms.byte_count < RECENT_TERM_BYTES;
}

static bool
has_mark(const GraphCache *cache, const Entry *entry)
{
    int64 index = entry->row.id - cache->base.sequence;

    return index >= 0 && index < cache->recent.mark_count &&
           cache->recent.marks[index].stamp == entry->stamp;
}

/* The usual case, in one short scan however many rows a writer has yet to commit. */
static bool
is_current(Graph *graph)
{
    int64 last = cache_sequence(graph->cache);
    RowScan scan =
        row_scan_begin(&graph->tables, TABLE_RECENT, last, last + 1, BackwardScanDirection);
    Entry entry;
    bool current = next_entry(&scan, &entry) && has_mark(graph->cache, &entry);

    row_scan_end(&scan);
    return current;
}

/* Rewinds the cache to the last row that it shares with the table. Lists the rest, newest first. */
static List *
rewind_to_shared_row(Graph *graph)
{
    RowScan scan =
        row_scan_begin(&graph->tables, TABLE_RECENT, 0, PG_INT64_MAX, BackwardScanDirection);
    List *entries = NIL;

    for (const Entry *newer = NULL; newer == NULL || newer->kind != ROW_BASE;)
    {
        Entry *entry = palloc(sizeof(Entry));
        bool found = next_entry(&scan, entry);

        if (!found && newer == NULL && tables_has_latest(&graph->tables, TABLE_RECENT, 0))
            fail(ERRCODE_UNDEFINED_OBJECT, "graph \"%s\" did not exist when the snapshot was taken",
                 graph->name);
        if (!found || (newer != NULL && entry->row.id != newer->row.id - 1))
            fail_damaged("a row of table \"recent\" is missing");
        if (has_mark(graph->cache, entry))
        {
            recent_rewind(graph->cache, entry->row.id);
            break;
        }
        entries = lappend(entries, entry);
        newer = entry;
    }
    row_scan_end(&scan);
    return entries;
}

static void
apply_entry(GraphCache *cache, Entry *entry)
{
    if (entry->kind == ROW_BASE)
        apply_base(cache, entry);
    else
        apply_changes(cache, &entry->row.bytes);
    cache->next_serial = entry->next_serial;
    recent_add_mark(cache, entry->stamp);
    pfree(entry->row.memory);
}

void
history_read(Graph *graph)
{
    GraphCache *cache = graph->cache;

    if (!can_rewind(cache))
        recent_clear(cache);
    if (cache->recent.mark_count > 0 && is_current(graph))
        recent_rewind(cache, cache_sequence(cache));
    else
    {
        List *entries = rewind_to_shared_row(graph);

        for (int i = list_length(entries) - 1; i >= 0; i--)
            apply_entry(cache, list_nth(entries, i));
        list_free_deep(entries);
    }
    if (graph->access == GRAPH_WRITE && IsolationUsesXactSnapshot() &&
        tables_has_latest(&graph->tables, TABLE_RECENT, cache_sequence(cache) + 1))
        fail(ERRCODE_T_R_SERIALIZATION_FAILURE,
             "could not serialize access: graph \"%s\" changed after the snapshot was taken",
             graph->name);
}

static uint64
new_stamp(void)
{
    return pg_prng_uint64(&pg_global_prng_state);
}

void
history_start(Tables *tables, GraphModel model)
{
    Base base = {.sequence = 1, .model = model, .lineage = {new_stamp()}, .next_block = 1};

    insert_base(tables, &base, 0, NIL);
}

void
history_write_changes(Graph *graph)
{
    GraphCache *cache = graph->cache;
    const Recent *recent = &cache->recent;
    const LogMark *logged = &recent->marks[recent->mark_count - 1];
    uint64 stamp = new_stamp();
    StringInfoData row;

    if (recent->change_count == logged->change_count && recent->terms.count == logged->term_count)
        return;
    begin_entry(&row, ROW_CHANGES, stamp, cache->next_serial);
    pq_sendint32(&row, recent->terms.count - logged->term_count);
    for (uint32 i = logged->term_count; i < recent->terms.count; i++)
    {
        pq_sendint8(&row, recent->terms.entries[i].tag);
        write_text(&row, recent->terms.entries[i].data, recent->terms.entries[i].length);
    }
    for (int64 i = logged->change_count; i < recent->change_count; i++)
    {
        pq_sendint8(&row, recent->changes[i].weight > 0);
        for (int column = 0; column < FACT_COLUMNS; column++)
            pq_sendint64(&row, recent->changes[i].key.part[column]);
    }
    tables_insert(&graph->tables, TABLE_RECENT, cache_sequence(cache) + 1, &row);
    tables_advance(&graph->tables);
    recent_add_mark(cache, stamp);
}

void
history_begin_base(GraphCache *cache)
{
    uint64 *lineage = cache->base.lineage;

    memmove(lineage + 1, lineage, (LINEAGE_LENGTH - 1) * sizeof(uint64));
    lineage[0] = new_stamp();
}

void
history_write_base(Graph *graph)
{
    GraphCache *cache = graph->cache;
    int64 last = cache_sequence(cache);

    tables_delete_range(&graph->tables, TABLE_RECENT, cache->base.sequence, last);
    cache->base.sequence = last + 1;
    cache->base.version = STORE_FORMAT_VERSION;
    insert_base(&graph->tables, &cache->base, cache->next_serial, cache->recent.prefixes.prefixes);

    /* Reading the row back leaves the cache just as any other backend's would be. */
    history_read(graph);
    graph->version++;
    cache_generation++;
}
