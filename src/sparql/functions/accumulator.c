/* accumulator.c: the aggregates. One error among their values fails any but COUNT and SAMPLE. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/text.h"
#include "sparql/functions/accumulator.h"
#include "sparql/functions/call.h"
#include "sparql/functions/geo_aggregates.h"
#include "sparql/functions/ordering.h"

/* A query may have millions of groups, so a joined text starts small. */
#define FIRST_TEXT_CAPACITY 32

typedef struct Accumulator
{
    const Aggregate *aggregate;
    int64 count; /* of values so far, or FAILED */
    union
    {
        XsdNumber sum;
        SortKey best;
        StringInfoData joined;
        GeoGroup *geometries;
    };
} Accumulator;

#define FAILED (-1)

static Accumulator *
accumulator_create(const Aggregate *aggregate)
{
    Accumulator *accumulator = palloc0(sizeof(Accumulator));

    accumulator->aggregate = aggregate;
    if (aggregate->kind == AGGREGATE_GROUP_CONCAT)
        accumulator->joined =
            (StringInfoData){.data = palloc0(FIRST_TEXT_CAPACITY), .maxlen = FIRST_TEXT_CAPACITY};
    if (aggregate->kind >= AGGREGATE_BOUNDING_BOX)
        accumulator->geometries = geo_group_create(aggregate);
    return accumulator;
}

static bool
add_number(Graph *graph, Accumulator *accumulator, TermId id, int64 times)
{
    XsdNumber factor = xsd_integer(times);
    Numeric old_big = accumulator->sum.big;
    XsdNumber sum;
    Operand value;

    operand_set_id(&value, id);
    operand_read(graph, &value);
    if (value.type != OPERAND_NUMBER ||
        (times > 1 &&
         !xsd_number_calculate(ARITHMETIC_MULTIPLY, &value.number, &factor, &value.number)) ||
        !xsd_number_calculate(ARITHMETIC_ADD, &accumulator->sum, &value.number, &sum))
        return false;
    if (sum.big != NULL)
        sum.big = memcpy(MemoryContextAlloc(GetMemoryChunkContext(accumulator), VARSIZE(sum.big)),
                         sum.big, VARSIZE(sum.big));
    if (old_big != NULL)
        pfree(old_big);
    accumulator->sum = sum;
    return true;
}

static bool
add_candidate(Graph *graph, Accumulator *accumulator, TermId id, int64 times)
{
    MemoryContext scratch = MemoryContextSwitchTo(GetMemoryChunkContext(accumulator));
    SortKey key = sort_key_make(graph, id);
    int order = sort_keys_compare(&key, &accumulator->best);

    if (accumulator->count == 0 ||
        (accumulator->aggregate->kind == AGGREGATE_MIN ? order < 0 : order > 0))
    {
        sort_key_free(&accumulator->best);
        accumulator->best = key;
    }
    else
        sort_key_free(&key);
    MemoryContextSwitchTo(scratch);
    return true;
}

static bool
add_text(Graph *graph, Accumulator *accumulator, TermId id, int64 times)
{
    const RdfTerm *given = accumulator->aggregate->separator;
    RdfText separator = given != NULL ? given->text : RDF_TEXT(" ");
    char spelling[XSD_INLINE_LENGTH];
    RdfTerm term;

    if (rdf_id_kind(id) == RDF_BLANK || rdf_id_kind(id) == RDF_TRIPLE)
        return false;
    rdf_term_peek(graph, id, spelling, &term);
    for (int64 i = 0; i < times; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (accumulator->count > 0 || i > 0)
            text_append(&accumulator->joined, separator.data, separator.length);
        text_append(&accumulator->joined, term.text.data, term.text.length);
        rdf_check_text_length(accumulator->joined.len);
    }
    return true;
}

/* The commonest sum, which needs no memory to work in. */
static bool
add_small_integer(Accumulator *accumulator, TermId id, int64 times)
{
    XsdNumber *sum = &accumulator->sum;
    int64 total;

    if (term_tag(id) != TAG_INTEGER || sum->type != NUMBER_INTEGER || sum->big != NULL ||
        pg_mul_s64_overflow(term_integer(id), times, &total) ||
        pg_add_s64_overflow(sum->digits, total, &total))
        return false;
    sum->digits = total;
    return true;
}

static void
require_exact(int64 count)
{
    if (count == COUNTLESS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "an aggregate has passed its limit of 2^63 solutions");
}

static void
add_value(const Aggregation *aggregation, AggregateValue *value, TermId id, int64 times)
{
    static bool (*const adders[AGGREGATE_KINDS])(Graph *, Accumulator *, TermId, int64) = {
        [AGGREGATE_SUM] = add_number,        [AGGREGATE_AVG] = add_number,
        [AGGREGATE_MIN] = add_candidate,     [AGGREGATE_MAX] = add_candidate,
        [AGGREGATE_GROUP_CONCAT] = add_text,
    };
    Evaluator *evaluator = aggregation->state;
    const Aggregate *aggregate = aggregation->definition;
    Accumulator *accumulator = value->pointer;

    if (accumulator == NULL)
        accumulator = value->pointer = accumulator_create(aggregate);
    if (accumulator->count == FAILED)
        return;

    bool added = adders[aggregate->kind] == add_number && add_small_integer(accumulator, id, times);

    if (!added && id != TERM_NONE)
    {
        MemoryContext caller = MemoryContextSwitchTo(evaluator->scratch);

        query_tick();
        added = aggregate->kind >= AGGREGATE_BOUNDING_BOX
                    ? geo_group_add(accumulator->geometries, evaluator->graph, id, times)
                    : adders[aggregate->kind](evaluator->graph, accumulator, id, times);
        MemoryContextReset(MemoryContextSwitchTo(caller));
    }
    accumulator->count = added ? count_plus(accumulator->count, times) : FAILED;
}

static bool
final_value(const Accumulator *accumulator, Operand *result)
{
    XsdNumber count = xsd_integer(accumulator->count);
    XsdNumber mean = xsd_integer(0);

    if (accumulator->aggregate->kind == AGGREGATE_SUM ||
        accumulator->aggregate->kind == AGGREGATE_AVG)
        require_exact(accumulator->count);
    switch (accumulator->aggregate->kind)
    {
        case AGGREGATE_SUM:
            return operand_set_number(result, accumulator->sum);
        case AGGREGATE_AVG:
            return (accumulator->count == 0 ||
                    xsd_number_calculate(ARITHMETIC_DIVIDE, &accumulator->sum, &count, &mean)) &&
                   operand_set_number(result, mean);
        case AGGREGATE_GROUP_CONCAT:
            return operand_set_string(result,
                                      (RdfText){accumulator->joined.data, accumulator->joined.len});
        case AGGREGATE_MIN:
        case AGGREGATE_MAX:
            return operand_set_id(result, accumulator->best.id);
        default:
            return geo_group_result(accumulator->geometries, result);
    }
}

static TermId
finish_value(const Aggregation *aggregation, AggregateValue value)
{
    Evaluator *evaluator = aggregation->state;
    MemoryContext caller = MemoryContextSwitchTo(evaluator->scratch);
    const Accumulator *accumulator =
        value.pointer != NULL ? value.pointer : accumulator_create(aggregation->definition);
    Operand result;
    TermId id = accumulator->count != FAILED && final_value(accumulator, &result)
                    ? operand_id(evaluator->graph, &result)
                    : TERM_NONE;

    MemoryContextReset(MemoryContextSwitchTo(caller));
    return id;
}

/* For SUM, AVG, MIN and MAX. With no stand-in the rows have no value, which fails them too. */
static void
summarize_value(const Aggregation *aggregation, AggregateValue value, StandIn *stand_ins)
{
    Evaluator *evaluator = aggregation->state;
    const Accumulator *accumulator = value.pointer;
    AggregateKind kind = accumulator->aggregate->kind;
    Operand sum;

    if (accumulator->count == FAILED)
        return;
    if (kind == AGGREGATE_MIN || kind == AGGREGATE_MAX)
    {
        stand_ins[0] = (StandIn){accumulator->best.id, accumulator->count};
        return;
    }

    MemoryContext caller = MemoryContextSwitchTo(evaluator->scratch);

    operand_set_number(&sum, accumulator->sum);
    stand_ins[0] = (StandIn){operand_id(evaluator->graph, &sum), 1};
    stand_ins[1] = (StandIn){term_from_integer(0, WIDTH_UNBOUNDED), accumulator->count - 1};
    MemoryContextReset(MemoryContextSwitchTo(caller));
}

static TermId
finish_count(const Aggregation *aggregation, AggregateValue value)
{
    Operand count;

    require_exact(value.count);
    if (value.count <= TERM_INTEGER_MAX)
        return term_from_integer(value.count, WIDTH_UNBOUNDED);
    operand_set_number(&count, xsd_integer(value.count));
    return operand_id(((Evaluator *) aggregation->state)->graph, &count);
}

static void
add_sample(const Aggregation *aggregation, AggregateValue *value, TermId id, int64 times)
{
    if (value->term == TERM_NONE)
        value->term = id;
}

static TermId
finish_sample(const Aggregation *aggregation, AggregateValue value)
{
    return value.term;
}

Aggregation *
aggregation_create(Evaluator *evaluator, const Aggregate *aggregate)
{
    Aggregation *aggregation = palloc(sizeof(Aggregation));

    *aggregation = (Aggregation){.result = aggregate->result,
                                 .is_distinct = aggregate->distinct,
                                 .is_ordered = aggregate->kind >= AGGREGATE_SAMPLE,
                                 .finish = finish_count,
                                 .state = evaluator,
                                 .definition = aggregate};
    if (aggregate->kind != AGGREGATE_COUNT)
    {
        aggregation->add = aggregate->kind == AGGREGATE_SAMPLE ? add_sample : add_value;
        aggregation->finish = aggregate->kind == AGGREGATE_SAMPLE ? finish_sample : finish_value;
        aggregation->summarize = aggregation->is_ordered ? NULL : summarize_value;
    }
    return aggregation;
}
