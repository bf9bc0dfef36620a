/*
 * lookup.c: finds elements in the store's index, by whichever of its probes is rarest for the row.
 *
 * Choosing for each row keeps MERGE linear while it fills a graph that was empty when planned.
 */
#include "graticule.h"

#include "cypher/operators/probe.h"
#include "cypher/operators/row_reader.h"
#include "store/model/elements.h"

/* A probe that finds no more than this is not worth comparing with the others. */
#define FEW_CANDIDATES 2

typedef struct IndexLookup
{
    Operator base;
    Execution *execution;
    Variable element;
    List *probes;
    RowReader reader;
    OutputRef output;
    FactCursor *cursor;

    /* For the current row. */
    Probe *probe;
    int64 range; /* the next */
    bool is_reading;
    FactBatch batch;
    int position;
    IdSet seen;
} IndexLookup;

static void
choose_probe(IndexLookup *lookup)
{
    Operator *self = &lookup->base;
    TermId *row = row_reader_load(&lookup->reader, self, engine_borrow_row(self->engine));
    int count = list_length(lookup->probes);
    int64 least = PG_INT64_MAX;

    for (int i = 0; i < count && least > FEW_CANDIDATES; i++)
    {
        Probe *probe = list_nth(lookup->probes, i);

        if (!probe->is_fixed)
            probe_aim(probe, lookup->execution, row);

        int64 candidates = count > 1 ? probe_count(probe, lookup->execution, least) : 0;

        if (candidates < least)
            lookup->probe = probe;
        least = Min(least, candidates);
    }
    engine_return_row(self->engine, lookup->reader.reads);
    lookup->range = lookup->position = lookup->batch.count = 0;
    lookup->is_reading = false;
    if (lookup->probe->may_repeat)
        id_set_clear(&lookup->seen);
}

/* False if the row has no more candidates. */
static bool
next_candidates(IndexLookup *lookup)
{
    const Probe *probe = lookup->probe;

    lookup->position = 0;
    while (!lookup->is_reading || !cursor_next(lookup->cursor, &lookup->batch))
    {
        if (lookup->range == probe->count)
            return false;

        const TermRange *range = &probe->ranges[lookup->range++];

        query_tick();
        if (probe_finds_elements(probe))
        {
            lookup->batch = (FactBatch){element_exists(lookup->execution->graph, range->first),
                                        {&range->first}};
            return true;
        }
        cursor_seek_range(lookup->cursor, &(Fact){.predicate = probe->key}, 1, *range);
        lookup->is_reading = true;
    }
    return true;
}

static void
lookup_expand(Operator *self)
{
    IndexLookup *lookup = (IndexLookup *) self;

    if (!self->resumes)
        choose_probe(lookup);
    self->resumes = true;
    while (operator_room(self) > 0)
    {
        if (lookup->position < lookup->batch.count)
        {
            TermId element = lookup->batch.column[FACT_SUBJECT][lookup->position++];

            if ((lookup->probe->type == TYPE_NODE ? term_is_vertex(element)
                                                  : term_is_edge(element)) &&
                (!lookup->probe->may_repeat || id_set_add(&lookup->seen, element)))
                output_set(lookup->output, operator_add_row(self, 1), element);
        }
        else if (!next_candidates(lookup))
        {
            operator_finish_row(self);
            return;
        }
    }
}

static void
lookup_prepare(Operator *self, const VariableSet *needed)
{
    IndexLookup *lookup = (IndexLookup *) self;
    VariableSet *reads = NULL;

    for (int i = 0; i < list_length(lookup->probes); i++)
        reads = probe_add_reads(reads, list_nth(lookup->probes, i));
    operator_prepare_join(self, needed, reads, bms_make_singleton(lookup->element));
    lookup->reader = row_reader_make(self, reads);
    lookup->output = operator_output(self, lookup->element);
    lookup->cursor = cursor_open(lookup->execution->graph, ORDER_POSX,
                                 WANT_SUBJECT | WANT_ANY_ORDER |
                                     (((const Probe *) linitial(lookup->probes))->type == TYPE_NODE
                                          ? WANT_NO_EDGES
                                          : WANT_NO_VERTICES));
    lookup->seen = id_set_make(CurrentMemoryContext);
}

static const char *
lookup_note(const Operator *self)
{
    const List *probes = ((const IndexLookup *) self)->probes;

    for (int i = 0; i < list_length(probes); i++)
        if (probe_is_spatial((const Probe *) list_nth(probes, i)))
            return "spatial index";
        else if (((const Probe *) list_nth(probes, i))->kind == PROBE_COMPUTED)
            return "hashed";
    return NULL;
}

static const OperatorClass lookup_class = {"Lookup",
                                           lookup_prepare,
                                           operator_join_next,
                                           .expand = lookup_expand,
                                           .note = lookup_note,
                                           .is_reusable = true};

Operator *
index_lookup_create(Execution *execution, Variable element, List *probes)
{
    IndexLookup *lookup = operator_create(&lookup_class, sizeof(IndexLookup));

    lookup->execution = execution;
    lookup->element = element;
    lookup->probes = probes;
    return &lookup->base;
}
