/* transfer.c: a message is the counts, each column, and then the values of the private ids. */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "engine/parallel/transfer.h"
#include "store/dictionary/dictionary.h"
#include "store/model/rdf_terms.h"

/* A message ends with the row that takes its values past this. */
#define VALUE_BYTES (32 * 1024)

#define TRIPLE_PARTS 3

static inline bool
is_private(TermId id)
{
    return term_tag(id) == TAG_HELD || term_is_local(id);
}

bool
ids_are_portable(const TermId *ids, int64 count)
{
    for (int64 i = 0; i < count; i++)
        if (unlikely((ids[i] & LOCAL_TERM_FLAG) || ids[i] >> TERM_PAYLOAD_BITS == TAG_HELD) &&
            is_private(ids[i]))
            return false;
    return true;
}

static void
write_term(const Job *job, TermId id, StringInfo message)
{
    pq_sendint64(message, id);
    if (likely(!is_private(id)))
        return;
    if (term_tag(id) == TAG_HELD)
        job->write_held(job->state, id, message);
    else if (term_tag(id) == TAG_TRIPLE)
    {
        TermId parts[TRIPLE_PARTS];

        check_stack_depth();
        rdf_triple_parts(job->call->graph, id, parts);
        for (int i = 0; i < TRIPLE_PARTS; i++)
            write_term(job, parts[i], message);
    }
    else
    {
        TermBytes bytes = dictionary_peek(job->call->graph, id);

        pq_sendint32(message, bytes.length);
        pq_sendbytes(message, bytes.data, bytes.length);
    }
}

static TermId
read_local_term(Graph *graph, TermTag tag, StringInfo message)
{
    int length = (int) pq_getmsgint(message, 4);
    const char *bytes = pq_getmsgbytes(message, length);

    return term_retag(
        dictionary_find_or_local(graph, tag < TAG_IRI ? TAG_STRING : tag, bytes, length), tag);
}

static TermId
read_term(const Job *job, StringInfo message)
{
    TermId id = pq_getmsgint64(message);
    TermId parts[TRIPLE_PARTS];

    if (likely(!is_private(id)))
        return id;
    if (term_tag(id) == TAG_HELD)
        return job->read_held(job->state, message);
    if (term_tag(id) != TAG_TRIPLE)
        return read_local_term(job->call->graph, term_tag(id), message);
    check_stack_depth();
    for (int i = 0; i < TRIPLE_PARTS; i++)
        parts[i] = read_term(job, message);
    return rdf_triple_id(job->call->graph, parts, MISSING_IS_LOCAL);
}

static bool
rows_are_portable(const Operator *giver, int first)
{
    for (int column = 0; column < giver->width; column++)
        if (!ids_are_portable(giver->batch.columns[column] + first, giver->batch.size - first))
            return false;
    return true;
}

/* Returns the row after the last. */
static int
write_values(const Job *job, const Operator *giver, int row, StringInfo values)
{
    const Batch *batch = &giver->batch;

    if (rows_are_portable(giver, row))
        return batch->size;
    for (; row < batch->size && values->len < VALUE_BYTES; row++)
        for (int column = 0; column < giver->width; column++)
            if (is_private(batch->columns[column][row]))
                write_term(job, batch->columns[column][row], values);
    return row;
}

int
transfer_write(const Job *job, const Operator *giver, int row, StringInfo message)
{
    const Batch *batch = &giver->batch;
    StringInfoData values;

    initStringInfo(&values);

    int count = write_values(job, giver, row, &values) - row;
    int bytes = count * (int) sizeof(TermId);

    resetStringInfo(message);
    pq_sendint32(message, count);
    pq_sendbytes(message, (const char *) (batch->counts + row), bytes);
    for (int column = 0; column < giver->width; column++)
        pq_sendbytes(message, (const char *) (batch->columns[column] + row), bytes);
    pq_sendbytes(message, values.data, values.len);
    pfree(values.data);
    return row + count;
}

void
transfer_read(const Job *job, Operator *taker, StringInfo message)
{
    int count = (int) pq_getmsgint(message, 4);
    int bytes = count * (int) sizeof(TermId);

    operator_begin_batch(taker, count);
    taker->batch.size = count;
    pq_copymsgbytes(message, (char *) taker->counts, bytes);
    for (int column = 0; column < taker->width; column++)
        pq_copymsgbytes(message, (char *) taker->storage[column], bytes);
    for (int row = 0; message->cursor < message->len; row++)
        for (int column = 0; column < taker->width; column++)
            if (is_private(taker->storage[column][row]))
                taker->storage[column][row] = read_term(job, message);
}
