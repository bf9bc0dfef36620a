/* relations.c: looks through a relation for an edge that breaks a rule, and keeps the verdict. */
#include "graticule.h"

#include "libpq/pqformat.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "engine/source/relations.h"
#include "store/derived.h"

typedef struct EdgeRule
{
    TermId relation;
    FactColumn end;
    TermId label; /* that this end has; or TERM_NONE, for the rule that the ends differ */
} EdgeRule;

typedef struct Verdict
{
    const char *rule; /* its name among the graph's derived items */
    bool holds;
} Verdict;

/* A label's vertices, read in ascending order. */
typedef struct Labelled
{
    FactCursor *cursor;
    FactBatch batch;
    int position;
} Labelled;

static bool
has_loop(SourceScan *edges)
{
    FactBatch batch;
    int loops = 0;

    while (loops == 0 && edges->next(edges, &batch))
    {
        query_tick();
        for (int i = 0; i < batch.count; i++)
            loops += batch.column[FACT_SUBJECT][i] == batch.column[FACT_OBJECT][i];
    }
    return loops > 0;
}

/* Quick for vertices that come in ascending order, and right for any. */
static inline bool
is_labelled(Labelled *labelled, TermId vertex)
{
    const TermId *ids = labelled->batch.column[FACT_SUBJECT];

    if (labelled->batch.count == 0 || vertex < ids[labelled->position] ||
        vertex > ids[labelled->batch.count - 1])
    {
        cursor_skip_to(labelled->cursor, vertex);
        if (!cursor_next(labelled->cursor, &labelled->batch))
            return false;
        ids = labelled->batch.column[FACT_SUBJECT];
        labelled->position = 0;
    }
    while (labelled->position < labelled->batch.count - 1 && ids[labelled->position] < vertex)
        labelled->position++;
    return ids[labelled->position] == vertex;
}

static bool
has_unlabelled_end(Graph *graph, SourceScan *edges, EdgeRule rule)
{
    Labelled labelled = {cursor_open(graph, ORDER_POSX, WANT_SUBJECT)};
    FactBatch batch;

    cursor_seek(labelled.cursor, &(Fact){.predicate = TERM_LABEL, .object = rule.label}, 2);
    while (edges->next(edges, &batch))
    {
        query_tick();
        for (int i = 0; i < batch.count; i++)
            if (!is_labelled(&labelled, batch.column[rule.end][i]))
                return true;
    }
    return false;
}

static bool *
verdict_create(bool holds)
{
    bool *verdict = MemoryContextAlloc(
        AllocSetContextCreate(CurrentMemoryContext, "graph rule", ALLOCSET_SMALL_SIZES),
        sizeof(bool));

    *verdict = holds;
    return verdict;
}

static void
verdict_leave(Graph *graph, const char *rule, bool *verdict)
{
    derived_leave(graph, rule, verdict, GetMemoryChunkContext(verdict));
}

static bool
rule_holds(Engine *engine, EdgeRule rule, double most_edges)
{
    Source *source = engine->source;
    Graph *graph = source->graph;

    if (graph == NULL)
        return false;

    const char *name = psprintf("rule %d " UINT64_FORMAT " %s", rule.end, rule.label,
                                source->name_predicate(source, rule.relation));
    bool *verdict = derived_take(graph, name);

    if (verdict == NULL)
    {
        int wanted = rule.label != TERM_NONE ? 1 << rule.end : WANT_SUBJECT | WANT_OBJECT;
        SourceScan *edges = source->open(source, (ScanOptions){EXTRA_EDGE, wanted, rule.end});
        bool exact;

        edges->seek(edges, &(Fact){.predicate = rule.relation}, NULL);
        if (edges->estimate(edges, &exact) > most_edges)
            return false;
        verdict = verdict_create(
            !(rule.label != TERM_NONE ? has_unlabelled_end(graph, edges, rule) : has_loop(edges)));
    }

    Verdict *used = palloc(sizeof(Verdict));

    *used = (Verdict){name, *verdict};
    engine->verdicts = lappend(engine->verdicts, used);
    verdict_leave(graph, name, verdict);
    engine->rests_on_facts |= used->holds;
    return used->holds;
}

bool
relation_lacks_loops(Engine *engine, TermId relation, double most_edges)
{
    return rule_holds(engine, (EdgeRule){relation, FACT_SUBJECT, TERM_NONE}, most_edges);
}

bool
relation_implies_label(Engine *engine, TermId relation, FactColumn end, TermId label,
                       double most_edges)
{
    return label != TERM_NONE && rule_holds(engine, (EdgeRule){relation, end, label}, most_edges);
}

void
relation_verdicts_write(const Engine *engine, StringInfo message)
{
    pq_sendint32(message, list_length(engine->verdicts));
    for (int i = 0; i < list_length(engine->verdicts); i++)
    {
        const Verdict *verdict = list_nth(engine->verdicts, i);

        pq_sendbytes(message, verdict->rule, (int) strlen(verdict->rule) + 1);
        pq_sendint8(message, verdict->holds);
    }
}

void
relation_verdicts_read(Graph *graph, StringInfo message)
{
    for (uint32 count = pq_getmsgint(message, 4); count > 0; count--)
    {
        const char *rule = pq_getmsgrawstring(message);

        verdict_leave(graph, rule, verdict_create(pq_getmsgint(message, 1)));
    }
}
