/* change_row.c: turns a call's ids into places in a list of terms, and those into a reader's ids.
 */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "store/cache.h"
#include "store/dictionary/lookup.h"
#include "store/log/change_row.h"
#include "value/id_map.h"

/* Every backend that uses the graph must read the row, and every writer beside it check it. */
#define LARGEST_ROW (64 * 1024 * 1024)

typedef struct TermList
{
    Graph *graph;
    StringInfo row;
    IdMap places; /* by number, from 1 */
    uint32 count;
    uint32 new_count; /* of those that this call added */
    bool is_too_large;
} TermList;

static TermId list_term(TermList *list, TermId id);

static void
append_term(TermList *list, uint64 number, TermEntry term)
{
    const GraphCache *cache = list->graph->cache;

    list->is_too_large |= (Size) list->row->len + term.length > LARGEST_ROW;
    if (list->is_too_large)
        return;
    pq_sendint8(list->row, term.tag);
    pq_sendint64(list->row, number < cache->base.packed_terms ? number + 1 : 0);
    entry_write_text(list->row, term.data, term.length);
    list->new_count +=
        number >= cache->base.packed_terms + recent_last_mark(&cache->recent)->term_count;
}

/* The id as the row has it. A triple term holds ids, so its parts are listed before it. */
static TermId
list_term(TermList *list, TermId id)
{
    if (!term_in_dictionary(id))
        return id;

    uint64 number = term_payload(id);
    int64 place = id_map_get(&list->places, number);

    if (place == 0)
    {
        TermEntry term = term_by_number(list->graph, number);
        TermId parts[TRIPLE_PARTS];

        if (triple_term_read(term, parts))
        {
            check_stack_depth();
            for (int i = 0; i < TRIPLE_PARTS; i++)
                parts[i] = list_term(list, parts[i]);
            term = triple_term_make(parts);
        }
        append_term(list, number, term);
        if (list->places.count == list->places.capacity)
            id_map_grow(&list->places, false);
        place = *id_map_enter(&list->places, number) = ++list->count;
    }
    return term_make(term_tag(id), place - 1);
}

static void
write_prefixes(const List *prefixes, StringInfo row)
{
    ListCell *cell;

    pq_sendint32(row, list_length(prefixes));
    foreach (cell, prefixes)
        entry_write_prefix(row, lfirst(cell));
}

bool
change_row_write(Graph *graph, StringInfo row, int *flags)
{
    Recent *recent = &graph->cache->recent;
    const LogMark *stored = recent_last_mark(recent);
    TermList list = {graph, row, {CurrentMemoryContext}};
    StringInfoData facts;

    entry_begin(row);
    pq_sendint64(row, graph->cache->base.row);
    write_prefixes(graph->writing.prefixes.prefixes, row);
    initStringInfo(&facts);
    for (int64 i = stored->change_count; i < recent->change_count && !list.is_too_large; i++)
    {
        const Change *change = &recent->changes[i];

        CHECK_FOR_INTERRUPTS();
        *flags |= change->weight < 0 ? ENTRY_REMOVES : 0;
        pq_sendint8(&facts, change->weight > 0);
        for (int column = 0; column < FACT_COLUMNS; column++)
            pq_sendint64(&facts, list_term(&list, change->key.part[column]));
    }
    pq_sendint8(row, TAG_RESERVED);
    pq_sendbytes(row, facts.data, facts.len);
    pfree(facts.data);
    id_map_free(&list.places);
    if (list.new_count < recent->terms.count - stored->term_count)
        recent->doubtful_terms = recent->terms.count;
    return !list.is_too_large;
}

static TermId
own_id(const ChangeReader *reader, TermId listed)
{
    if (!term_in_dictionary(listed))
        return listed;
    if (term_payload(listed) >= reader->term_count)
        fail_damaged("a change holds a term that its row lacks");
    return term_make(term_tag(listed), reader->numbers[term_payload(listed)]);
}

static uint64
own_number(const ChangeReader *reader, TermEntry term, bool is_new, bool adopts)
{
    GraphCache *cache = reader->graph->cache;
    TermId parts[TRIPLE_PARTS];

    if (triple_term_read(term, parts))
    {
        for (int i = 0; i < TRIPLE_PARTS; i++)
            parts[i] = own_id(reader, parts[i]);
        term = triple_term_make(parts);
    }

    TermProbe probe = term_probe(term.tag, term.data, term.length);
    TermId found =
        is_new ? term_find_recent(reader->graph, &probe) : term_find(reader->graph, &probe);

    cache_trim();
    if (found != TERM_NONE)
        return term_payload(found);
    return adopts ? cache->base.packed_terms + term_table_add(&cache->recent.terms, &probe)
                  : UNKNOWN_TERM;
}

/* On the writer's own base, the row tells which terms are packed, and under which numbers. */
static void
read_terms(ChangeReader *reader, bool has_same_base, bool adopts)
{
    ByteReader *bytes = &reader->bytes;
    Size capacity = 8;

    reader->terms = palloc(capacity * sizeof(TermEntry));
    reader->numbers = palloc(capacity * sizeof(uint64));
    for (TermEntry term; (term.tag = bytes_number(bytes, 1)) != TAG_RESERVED;)
    {
        uint64 packed = bytes_number(bytes, 8);

        CHECK_FOR_INTERRUPTS();
        term.length = bytes_number(bytes, 4);
        term.data = bytes_take(bytes, term.length);
        if (has_same_base && packed > reader->graph->cache->base.packed_terms)
            fail_damaged("a change holds a term that its base lacks");
        if (reader->term_count == capacity)
        {
            capacity *= 2;
            reader->terms = repalloc_huge(reader->terms, capacity * sizeof(TermEntry));
            reader->numbers = repalloc_huge(reader->numbers, capacity * sizeof(uint64));
        }
        reader->numbers[reader->term_count] = has_same_base && packed > 0
                                                  ? packed - 1
                                                  : own_number(reader, term, has_same_base, adopts);
        reader->terms[reader->term_count++] = term;
    }
}

ChangeReader
change_reader_begin(Graph *graph, ByteReader bytes, bool adopts)
{
    ChangeReader reader = {graph, bytes};
    bool has_same_base = (int64) bytes_number(&reader.bytes, 8) == graph->cache->base.row;

    for (uint32 count = bytes_number(&reader.bytes, 4); count > 0; count--)
    {
        for (int text = 0; !adopts && text < 2; text++)
            (void) bytes_take(&reader.bytes, bytes_number(&reader.bytes, 4));
        if (adopts)
            entry_read_prefix(graph->cache, &reader.bytes, 0);
    }
    read_terms(&reader, has_same_base, adopts);
    return reader;
}

bool
change_reader_next(ChangeReader *reader, Change *change)
{
    if (reader->bytes.next == reader->bytes.end)
        return false;
    CHECK_FOR_INTERRUPTS();
    change->weight = bytes_number(&reader->bytes, 1) ? 1 : -1;
    for (int column = 0; column < FACT_COLUMNS; column++)
        change->key.part[column] = own_id(reader, bytes_number(&reader->bytes, 8));
    return true;
}

void
change_reader_end(ChangeReader *reader)
{
    pfree(reader->terms);
    pfree(reader->numbers);
}
