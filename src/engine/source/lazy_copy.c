/* lazy_copy.c: decides when to copy a pattern's facts into memory, and copies them. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/settings.h"
#include "engine/source/lazy_copy.h"
#include "store/derived.h"
#include "store/dictionary/dictionary.h"

#define SEEKS_BEFORE_PRICING 32
#define FACTS_PER_SEEK 32       /* copying this many costs about one seek */
#define KEYS_PER_LOOKUP 8       /* indexing this many costs what the index saves in one lookup */
#define CACHE_PER_WALKED_COPY 4 /* one that is only walked may take this share of the cache */

LazyCopy
lazy_copy_make(CopyName name, double expected_seeks)
{
    return (LazyCopy){
        .countdown = SEEKS_BEFORE_PRICING, .expected_seeks = expected_seeks, .name = name};
}

bool
lazy_copy_renew(void *state)
{
    LazyCopy *lazy = state;

    *lazy = lazy_copy_make(lazy->name, lazy->expected_seeks);
    return true;
}

static bool
has_single_facts(const Adjacency *adjacency)
{
    for (uint64 number = 0; number < adjacency->span; number++)
        if (adjacency->starts[number + 1] - adjacency->starts[number] > 1)
            return false;
    return adjacency->span > 0;
}

static void
index_single_facts(FactCopy *copy)
{
    const Adjacency *adjacency = copy->adjacency;
    const uint32 *starts = adjacency->starts;

    copy->is_indexed = true;
    if (!has_single_facts(adjacency) || !AllocSizeIsValid((adjacency->span + 1) * sizeof(TermId)))
        return;
    copy->bitmap =
        MemoryContextAllocZero(copy->memory, (adjacency->span / 64 + 1) * sizeof(uint64));
    for (uint64 number = 0; number < adjacency->span; number++)
        copy->bitmap[number / 64] |= (uint64) (starts[number + 1] - starts[number]) << number % 64;
    if (copy->name.detail != COPY_ENDS)
        return;
    copy->only_ends = MemoryContextAlloc(copy->memory, (adjacency->span + 1) * sizeof(TermId));
    for (uint64 number = 0; number < adjacency->span; number++)
        copy->only_ends[number] =
            starts[number + 1] > starts[number] ? adjacency->columns[0][starts[number]] : TERM_NONE;
    copy->only_ends[adjacency->span] = TERM_NONE;
    for (int64 i = 0; i < adjacency->count; i++)
        copy->has_fractions |= term_tag(adjacency->columns[0][i]) == TAG_DECIMAL ||
                               term_tag(adjacency->columns[0][i]) == TAG_FLOAT;
}

static bool
has_local_id(const TermId *ids, int count)
{
    TermId all = 0;

    for (int i = 0; i < count; i++)
        all |= ids[i];
    for (int i = 0; (all & LOCAL_TERM_FLAG) && i < count; i++)
        if (term_is_local(ids[i]))
            return true;
    return false;
}

static bool
batch_has_local_id(const FactBatch *batch, const CopyName *name)
{
    return has_local_id(batch->column[name->key], batch->count) ||
           (name->detail >= COPY_ENDS &&
            has_local_id(batch->column[other_end(name->key)], batch->count));
}

/* A source can name a predicate in a lasting way, but not the other constants. */
static bool
has_lasting_name(const Source *source, const CopyName *name)
{
    const Fact *pattern = &name->pattern;

    return source->graph != NULL && !term_is_local(pattern->subject) &&
           !term_is_local(pattern->object) && !term_is_local(pattern->extra);
}

static FactCopy *
copy_facts(Engine *engine, const CopyName *name, SourceScan *scan, int64 expected)
{
    MemoryContext memory =
        AllocSetContextCreate(engine->context, "graph copy", ALLOCSET_SMALL_SIZES);
    MemoryContext outer = MemoryContextSwitchTo(memory);
    FactCopy *copy = palloc0(sizeof(FactCopy));
    AdjacencyBuilder *builder = adjacency_begin(name->detail, expected);
    bool has_local_ids = false;
    FactBatch batch;

    /* What the source allocates as it reads is not the copy's. */
    for (MemoryContextSwitchTo(outer); scan->next(scan, &batch); MemoryContextSwitchTo(outer))
    {
        const TermId *columns[] = {batch.column[other_end(name->key)], batch.column[FACT_EXTRA]};

        query_tick();
        has_local_ids |= engine->source->makes_terms && batch_has_local_id(&batch, name);
        MemoryContextSwitchTo(memory);
        adjacency_add(builder, batch.column[name->key], columns, batch.count);
    }
    MemoryContextSwitchTo(memory);
    *copy = (FactCopy){*name, adjacency_finish(builder), memory, has_local_ids};
    MemoryContextSwitchTo(outer);
    return copy;
}

static const char *
lasting_name(Source *source, const CopyName *name)
{
    const Fact *pattern = &name->pattern;

    return psprintf("copy %d %d %d " UINT64_FORMAT " " UINT64_FORMAT " " UINT64_FORMAT " %s",
                    name->detail, name->key, name->extra, pattern->subject, pattern->object,
                    pattern->extra, source->name_predicate(source, pattern->predicate));
}

/* One that an earlier call left, if the query has room for it. */
static FactCopy *
take_copy(Engine *engine, CopyName name)
{
    Source *source = engine->source;

    for (; has_lasting_name(source, &name) && name.detail <= COPY_EDGES; name.detail++)
    {
        const char *text = lasting_name(source, &name);
        FactCopy *copy = derived_take(source->graph, text);

        if (copy == NULL)
            continue;
        MemoryContextSetParent(copy->memory, engine->context);
        copy->name = name;
        if (engine_has_room(engine, 0))
            return copy;
        derived_leave(source->graph, text, copy, copy->memory);
    }
    return NULL;
}

void
lazy_copies_leave(Engine *engine)
{
    Source *source = engine->source;

    for (int i = 0; i < list_length(engine->copies); i++)
    {
        FactCopy *copy = list_nth(engine->copies, i);

        if (has_lasting_name(source, &copy->name) && !copy->has_local_ids)
            derived_leave(source->graph, lasting_name(source, &copy->name), copy, copy->memory);
    }
    engine->copies = NIL;
}

static FactCopy *
find_copy(const Engine *engine, const CopyName *name)
{
    ListCell *cell;

    foreach (cell, engine->copies)
    {
        const CopyName *other = &((const FactCopy *) lfirst(cell))->name;

        if (other->key == name->key && other->extra == name->extra &&
            other->detail >= name->detail &&
            rows_equal(other->pattern.term, name->pattern.term, FACT_COLUMNS))
            return lfirst(cell);
    }
    return NULL;
}

static SourceScan *
select_all(Source *source, const CopyName *name)
{
    int wanted = 1 << name->key | (name->detail >= COPY_ENDS) << other_end(name->key) |
                 (name->detail == COPY_EDGES) << FACT_EXTRA;
    SourceScan *scan = source->open(source, (ScanOptions){name->extra, wanted, name->key});

    scan->seek(scan, &name->pattern, NULL);
    return scan;
}

/* NULL if it is not to be made, or not yet. */
static FactCopy *
make_copy(LazyCopy *lazy, Engine *engine)
{
    bool exact;
    SourceScan *scan = select_all(engine->source, &lazy->name);
    int64 facts = scan->estimate(scan, &exact);
    int64 price = facts / FACTS_PER_SEEK;

    if (!lazy->is_priced && price > SEEKS_BEFORE_PRICING && lazy->expected_seeks < price)
    {
        lazy->is_priced = true;
        lazy->countdown = price;
        return NULL;
    }
    if (!engine_has_room(engine, adjacency_peak_bytes(lazy->name.detail, facts)))
        return NULL;
    return copy_facts(engine, &lazy->name, scan, facts);
}

void
lazy_copy_decide(LazyCopy *lazy, Engine *engine)
{
    if (engine->source_changes || engine->source->reads_sparingly ||
        !source_is_stated(engine->source, lazy->name.pattern.predicate))
        return;

    FactCopy *copy = find_copy(engine, &lazy->name);
    bool is_reused = copy != NULL || (copy = take_copy(engine, lazy->name)) != NULL;

    if (!is_reused && (copy = make_copy(lazy, engine)) == NULL)
        return;
    if (!copy->is_indexed &&
        (is_reused || lazy->expected_seeks * KEYS_PER_LOOKUP >= (double) copy->adjacency->span))
        index_single_facts(copy);
    engine->copies = list_append_unique_ptr(engine->copies, copy);
    lazy->copy = copy;
}

static const char *
walk_mark_name(Engine *engine, const CopyName *name)
{
    return psprintf("walked %s", lasting_name(engine->source, name));
}

/* Making it costs more than one walk saves, so it takes a mark that an earlier walk left. */
static FactCopy *
make_copy_if_walked(const CopyName *name, Engine *engine)
{
    void *mark = derived_take(engine->source->graph, walk_mark_name(engine, name));
    bool exact;

    if (mark == NULL)
        return NULL;
    MemoryContextDelete(GetMemoryChunkContext(mark));

    SourceScan *scan = select_all(engine->source, name);
    int64 facts = scan->estimate(scan, &exact);
    double bytes = adjacency_peak_bytes(name->detail, facts);

    return bytes * CACHE_PER_WALKED_COPY < setting_cache_size * 1024.0 &&
                   engine_has_room(engine, bytes)
               ? copy_facts(engine, name, scan, facts)
               : NULL;
}

const FactCopy *
lazy_copy_for_walk(LazyCopy *lazy, Engine *engine)
{
    if (lazy->is_priced)
        return lazy->copy;
    lazy->is_priced = true;
    if ((lazy->copy = find_copy(engine, &lazy->name)) != NULL)
        return lazy->copy;

    FactCopy *copy = take_copy(engine, lazy->name);

    if (copy != NULL || (copy = make_copy_if_walked(&lazy->name, engine)) != NULL)
        engine->copies = lappend(engine->copies, copy);
    return lazy->copy = copy;
}

void
lazy_copy_note_walk(LazyCopy *lazy, Engine *engine)
{
    if (lazy->copy != NULL || lazy->countdown < 0)
        return;

    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "graph walk", ALLOCSET_SMALL_SIZES);

    derived_leave(engine->source->graph, walk_mark_name(engine, &lazy->name),
                  MemoryContextAlloc(memory, 1), memory);
    lazy->countdown = -1;
}
