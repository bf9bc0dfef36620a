/* entry.c: reads and writes the parts that the rows of the table "recent" have in common. */
#include "graticule.h"

#include "access/xlog.h"
#include "libpq/pqformat.h"

#include "store/log/entry.h"

#define HEAD_SIZE 24

/* Far above any real counter, and far below where arithmetic on one could overflow. */
#define COUNTER_LIMIT (UINT64CONST(1) << 54)

static uint32
this_database(void)
{
    return (uint32) term_hash(GetSystemIdentifier()) + MyDatabaseId;
}

uint64
entry_read_counter(ByteReader *bytes)
{
    uint64 counter = bytes_number(bytes, 8);

    if (counter > COUNTER_LIMIT)
        fail_damaged("a counter is out of range");
    return counter;
}

GraphModel
entry_read_model(ByteReader *bytes)
{
    uint64 model = bytes_number(bytes, 1);

    if (model != MODEL_PROPERTY && model != MODEL_RDF)
        fail_damaged("the model is unknown");
    return (GraphModel) model;
}

EntryHead
entry_read_head(ByteReader *bytes)
{
    EntryHead head = {.version = (int) bytes_number(bytes, 1)};

    if (head.version < 1 || head.version > STORE_FORMAT_VERSION)
        ereport(ERROR,
                (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                 errmsg("graph has format version %d, and this library reads up to version %d",
                        head.version, STORE_FORMAT_VERSION),
                 errhint("Install the release of Graticule that wrote it, or a later one.")));
    head.kind = bytes_number(bytes, 1);
    if (head.kind != ENTRY_BASE && head.kind != ENTRY_CHANGES)
        fail_damaged("a row of table \"recent\" is of no known kind");
    if (head.version == 1)
        head.stamp = bytes_number(bytes, 8);
    else
    {
        head.flags = (int) bytes_number(bytes, 1);
        head.model = entry_read_model(bytes);
        head.is_local = bytes_number(bytes, 4) == this_database();
        head.settled = (int64) entry_read_counter(bytes);
    }
    head.next_serial = entry_read_counter(bytes);
    return head;
}

EntryHead
entry_peek_head(const RowScan *scan)
{
    Row start = row_read_start(scan, HEAD_SIZE);
    EntryHead head = entry_read_head(&start.bytes);

    pfree(start.memory);
    return head;
}

void
entry_begin(StringInfo row)
{
    row_begin(row);
    appendStringInfoSpaces(row, HEAD_SIZE);
}

void
entry_set_head(StringInfo row, const EntryHead *head)
{
    StringInfoData start = {.data = row_content(row), .maxlen = HEAD_SIZE};

    pq_writeint8(&start, STORE_FORMAT_VERSION);
    pq_writeint8(&start, head->kind);
    pq_writeint8(&start, head->flags);
    pq_writeint8(&start, head->model);
    pq_writeint32(&start, this_database());
    pq_writeint64(&start, head->settled);
    pq_writeint64(&start, head->next_serial);
}

void
entry_write_text(StringInfo row, const char *text, Size length)
{
    pq_sendint32(row, length);
    pq_sendbytes(row, text, (int) length);
}

void
entry_write_prefix(StringInfo row, const Prefix *prefix)
{
    entry_write_text(row, prefix->name, strlen(prefix->name));
    entry_write_text(row, prefix->iri, strlen(prefix->iri));
}

static char *
read_string(ByteReader *bytes)
{
    uint32 length = bytes_number(bytes, 4);

    return pnstrdup(bytes_take(bytes, length), length);
}

void
entry_read_prefix(GraphCache *cache, ByteReader *bytes, uint64 first_use)
{
    char *name = read_string(bytes);
    char *iri = read_string(bytes);

    prefix_table_add(&cache->recent.prefixes, cache->recent_context,
                     (Prefix){name, iri, first_use});
    pfree(name);
    pfree(iri);
}
