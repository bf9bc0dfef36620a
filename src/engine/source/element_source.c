/* element_source.c: reads a relation as a range of facts for each label and direction. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "engine/source/element_source.h"
#include "store/model/labels.h"

/* Relations are numbered from here, among the reserved ids, which no graph uses. */
#define FIRST_RELATION 256

#define MOST_LISTED_LABELS 8

typedef struct Relation
{
    TermId *labels;
    int count;
    bool is_undirected;
} Relation;

typedef struct ElementSource
{
    Source base;
    Graph *graph;
    List *relations;
    bool matches_loops_once;
    bool is_changing;
} ElementSource;

typedef struct ElementScan
{
    SourceScan base;
    ElementSource *source;
    ScanOptions options;
    MemoryContext context;
    FactCursor *cursors[FACT_ORDERS][2]; /* the second index: whether the ends are swapped */

    Fact pattern;
    TermRange objects;
    Relation relation;
    int part;           /* the next label, and then each again for the other direction */
    FactCursor *cursor; /* on the part before, or NULL */
    bool is_swapped;
    Fact edge; /* where the pattern gives one */

    /* For a scan of vertices that have several labels. */
    TermId *vertices;
    TermId last_vertex;

    TermId (*sifted)[FACT_BATCH_SIZE]; /* by column */
} ElementScan;

static inline Relation
find_relation(const ElementSource *source, TermId *predicate)
{
    if (term_tag(*predicate) == TAG_RESERVED && *predicate >= FIRST_RELATION)
        return *(Relation *) list_nth(source->relations, *predicate - FIRST_RELATION);
    return (Relation){predicate, 1};
}

static void
element_seek(SourceScan *base, const Fact *pattern, const TermRange *objects)
{
    ElementScan *scan = (ElementScan *) base;

    scan->pattern = *pattern;
    scan->objects = objects != NULL ? *objects : (TermRange){TERM_NONE, TERM_MAX};
    scan->relation = find_relation(scan->source, &scan->pattern.predicate);
    scan->part = 0;
    scan->last_vertex = TERM_NONE;
    scan->cursor = NULL;
}

static inline int
count_parts(const ElementScan *scan)
{
    bool is_loop =
        scan->pattern.subject != TERM_NONE && scan->pattern.subject == scan->pattern.object;

    return scan->relation.count << (scan->relation.is_undirected &&
                                    !(is_loop && scan->source->matches_loops_once));
}

/* Whether the way back may meet loops that it must leave out. */
static inline bool
drops_loops(const ElementScan *scan)
{
    return scan->relation.is_undirected && scan->source->matches_loops_once &&
           (scan->pattern.subject == TERM_NONE || scan->pattern.object == TERM_NONE);
}

static inline bool
has_any_label(const ElementScan *scan)
{
    return scan->relation.count == 1 && scan->relation.labels[0] == TERM_NONE;
}

/* No order has both ends before the label, so the edges of one are read for those to the other. */
static inline bool
tests_far_end(const ElementScan *scan)
{
    return has_any_label(scan) && scan->pattern.subject != TERM_NONE &&
           scan->pattern.object != TERM_NONE;
}

/* The stored fact that a part must have, with the pattern's ends swapped for the way back. */
static Fact
key_of_part(ElementScan *scan, int part)
{
    const Fact *pattern = &scan->pattern;

    scan->is_swapped = part >= scan->relation.count;
    return (Fact){.subject = scan->is_swapped ? pattern->object : pattern->subject,
                  .predicate = scan->relation.labels[part % scan->relation.count],
                  .object = scan->is_swapped ? pattern->subject : pattern->object,
                  .extra = pattern->extra};
}

static int
swap_ends(int columns)
{
    return (columns & ~(WANT_SUBJECT | WANT_OBJECT)) | (columns & WANT_SUBJECT ? WANT_OBJECT : 0) |
           (columns & WANT_OBJECT ? WANT_SUBJECT : 0);
}

static inline bool
lists_vertices(const ElementScan *scan)
{
    return scan->pattern.predicate == TERM_LABEL && scan->pattern.object == TERM_NONE &&
           !(scan->options.wanted & WANT_OBJECT);
}

static FactCursor *
cursor_for(ElementScan *scan, FactOrder order)
{
    FactCursor **cursor = &scan->cursors[order][scan->is_swapped];

    if (*cursor == NULL)
    {
        MemoryContext caller = MemoryContextSwitchTo(scan->context);
        int wanted = scan->options.wanted | WANT_ANY_ORDER |
                     (scan->pattern.predicate == TERM_LABEL ? WANT_SUBJECT : 0);

        if (order == ORDER_SPOX || (scan->is_swapped && scan->source->matches_loops_once))
            wanted |= WANT_SUBJECT | WANT_OBJECT;
        *cursor =
            cursor_open(scan->source->graph, order, scan->is_swapped ? swap_ends(wanted) : wanted);
        MemoryContextSwitchTo(caller);
    }
    return *cursor;
}

static FactCursor *
seek_any_label(ElementScan *scan, const Fact *key)
{
    FactOrder order = key->subject != TERM_NONE  ? ORDER_SPOX
                      : key->object != TERM_NONE ? ORDER_OPSX
                                                 : ORDER_PSOX;
    FactCursor *cursor = cursor_for(scan, order);

    cursor_seek_range(cursor, key, order != ORDER_PSOX, term_tag_range(TAG_EDGE_LABEL));
    return cursor;
}

static FactCursor *
seek_part(ElementScan *scan, int part)
{
    Fact key = key_of_part(scan, part);

    if (has_any_label(scan))
        return seek_any_label(scan, &key);

    bool is_ranged = scan->objects.first != TERM_NONE && key.object == TERM_NONE;
    bool by_object = key.subject == TERM_NONE && !lists_vertices(scan) &&
                     (key.object != TERM_NONE || is_ranged ||
                      (scan->options.lead == FACT_OBJECT) != scan->is_swapped);
    FactCursor *cursor = cursor_for(scan, by_object ? ORDER_POSX : ORDER_PSOX);
    int bound = 1 + (key.subject != TERM_NONE) + (key.object != TERM_NONE);

    if (is_ranged)
        cursor_seek_range(cursor, &key, bound, scan->objects);
    else
        cursor_seek(cursor, &key, bound);
    return cursor;
}

static bool
next_of_given_edge(ElementScan *scan, FactBatch *batch)
{
    const Fact *edge = &scan->edge;

    if (scan->part == 0 && !element_fact(scan->source->graph, scan->pattern.extra, &scan->edge))
        return false;
    while (scan->part < count_parts(scan))
    {
        Fact key = key_of_part(scan, scan->part++);

        *batch = (FactBatch){1, {&edge->subject, &edge->predicate, &edge->object, &edge->extra}};
        if ((key.predicate == edge->predicate || has_any_label(scan)) &&
            (key.subject == TERM_NONE || key.subject == edge->subject) &&
            (key.object == TERM_NONE || key.object == edge->object))
            return true;
    }
    return false;
}

static bool
next_of_parts(ElementScan *scan, FactBatch *batch)
{
    while (scan->cursor == NULL || !cursor_next(scan->cursor, batch))
    {
        if (scan->part == count_parts(scan))
            return false;
        query_tick();
        scan->cursor = seek_part(scan, scan->part++);
    }
    return true;
}

static bool
next_vertices(ElementScan *scan, FactBatch *batch)
{
    int count = 0;

    if (scan->vertices == NULL)
        scan->vertices = MemoryContextAlloc(scan->context, FACT_BATCH_SIZE * sizeof(TermId));
    while (count == 0 && next_of_parts(scan, batch))
        for (int i = 0; i < batch->count; i++)
        {
            scan->vertices[count] = batch->column[FACT_SUBJECT][i];
            count += scan->vertices[count] != scan->last_vertex;
            scan->last_vertex = batch->column[FACT_SUBJECT][i];
        }
    batch->count = count;
    batch->column[FACT_SUBJECT] = scan->vertices;
    return count > 0;
}

/* Keeps the edges that lead to an object; or with TERM_NONE, those that are no loops. */
static void
sift(ElementScan *scan, FactBatch *batch, TermId object)
{
    const TermId *subjects = batch->column[FACT_SUBJECT];
    const TermId *objects = batch->column[FACT_OBJECT];
    int wanted = scan->options.wanted | WANT_SUBJECT | WANT_OBJECT;
    uint16 kept[FACT_BATCH_SIZE];
    int count = 0;

    for (int i = 0; i < batch->count; i++)
    {
        kept[count] = i;
        count += object != TERM_NONE ? objects[i] == object : objects[i] != subjects[i];
    }
    if (count == batch->count)
        return;
    if (scan->sifted == NULL)
        scan->sifted = MemoryContextAlloc(scan->context, FACT_COLUMNS * sizeof *scan->sifted);
    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        for (int i = 0; (wanted & 1 << column) && i < count; i++)
            scan->sifted[column][i] = batch->column[column][kept[i]];
        batch->column[column] = scan->sifted[column];
    }
    batch->count = count;
}

static bool
element_next(SourceScan *base, FactBatch *batch)
{
    ElementScan *scan = (ElementScan *) base;

    if (lists_vertices(scan))
        return next_vertices(scan, batch);
    do
    {
        if (!(scan->pattern.extra != TERM_NONE ? next_of_given_edge : next_of_parts)(scan, batch))
            return false;
        if (tests_far_end(scan))
            sift(scan, batch, scan->is_swapped ? scan->pattern.subject : scan->pattern.object);
        else if (scan->is_swapped && drops_loops(scan))
            sift(scan, batch, TERM_NONE);
    } while (batch->count == 0);

    const TermId *subjects = batch->column[FACT_SUBJECT];

    if (scan->is_swapped)
    {
        batch->column[FACT_SUBJECT] = batch->column[FACT_OBJECT];
        batch->column[FACT_OBJECT] = subjects;
    }
    return true;
}

static int64
element_estimate(SourceScan *base, bool *exact)
{
    ElementScan *scan = (ElementScan *) base;
    int64 count = 0;
    bool is_mapped = scan->source->base.is_mapped;

    *exact = scan->pattern.extra == TERM_NONE;
    if (lists_vertices(scan) && !is_mapped)
        return scan->pattern.subject == TERM_NONE
                   ? graph_count_vertices(scan->source->graph)
                   : vertex_exists(scan->source->graph, scan->pattern.subject);
    for (int part = 0; *exact && part < count_parts(scan); part++)
        count += cursor_size(seek_part(scan, part));
    *exact &= !drops_loops(scan) && !tests_far_end(scan) && !is_mapped;
    return scan->pattern.extra == TERM_NONE ? count : 1;
}

static SourceScan *
element_open(Source *source, ScanOptions options)
{
    ElementScan *scan = palloc(sizeof(ElementScan));

    *scan = (ElementScan){.base = {element_seek, element_next, element_estimate},
                          .source = (ElementSource *) source,
                          .options = options,
                          .context = CurrentMemoryContext};
    return &scan->base;
}

Source *
element_source_create(Graph *graph)
{
    ElementSource *source = palloc(sizeof(ElementSource));

    *source = (ElementSource){{element_open, .reads_sparingly = graph_tracks_reads(graph),
                               .is_mapped = graph_mapped(graph) != NULL},
                              graph};
    return &source->base;
}

static const char *
name_relation(Source *base, TermId predicate)
{
    Relation relation = find_relation((ElementSource *) base, &predicate);
    StringInfoData name;

    initStringInfo(&name);
    appendStringInfoString(&name, relation.is_undirected ? "both" : "out");
    for (int i = 0; i < relation.count; i++)
        appendStringInfo(&name, " " UINT64_FORMAT, relation.labels[i]);
    return name.data;
}

Source *
element_source_for_cypher(Graph *graph, bool is_changing)
{
    ElementSource *source = (ElementSource *) element_source_create(graph);

    source->matches_loops_once = true;
    source->is_changing = is_changing;
    if (!is_changing && !source->base.reads_sparingly && !source->base.is_mapped)
        source->base.graph = graph;
    source->base.name_predicate = name_relation;
    return &source->base;
}

/* Every label; or TERM_NONE, which is any, where that takes fewer seeks or reads less. */
static void
add_every_label(const ElementSource *source, Relation *relation)
{
    relation->labels = palloc0((MOST_LISTED_LABELS + 1) * sizeof(TermId));
    relation->count = 1;
    if (source->base.reads_sparingly || source->base.is_mapped || source->is_changing)
        return;

    FactCursor *cursor = cursor_open(source->graph, ORDER_PSOX, 0);
    Fact fact = {0};
    int count = 0;

    cursor_seek_range(cursor, &fact, 0, term_tag_range(TAG_EDGE_LABEL));
    for (; count <= MOST_LISTED_LABELS && cursor_next_fact(cursor, &fact);
         cursor_skip_to(cursor, fact.predicate + 1))
        relation->labels[count++] = fact.predicate;
    cursor_close(cursor);
    if (count <= MOST_LISTED_LABELS)
        relation->count = count;
    else
        relation->labels[0] = TERM_NONE;
}

TermId
element_source_relation(Source *base, const TermId *labels, int count, bool is_undirected)
{
    ElementSource *source = (ElementSource *) base;
    Relation relation = {unconstify(TermId *, labels), count, is_undirected};
    ListCell *cell;

    if (count < 0)
        add_every_label(source, &relation);
    if (relation.count == 1 && relation.labels[0] != TERM_NONE && !is_undirected)
        return relation.labels[0];

    Size size = relation.count * sizeof(TermId);

    /* Patterns with the same relation share their copies of its edges. */
    foreach (cell, source->relations)
    {
        const Relation *known = lfirst(cell);

        if (known->count == relation.count && known->is_undirected == is_undirected &&
            (size == 0 || memcmp(known->labels, relation.labels, size) == 0))
            return FIRST_RELATION + foreach_current_index(cell);
    }
    relation.labels = size == 0 ? NULL : memcpy(palloc(size), relation.labels, size);
    source->relations =
        lappend(source->relations, memcpy(palloc(sizeof relation), &relation, sizeof relation));
    return FIRST_RELATION + list_length(source->relations) - 1;
}
