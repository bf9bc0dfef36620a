/* accumulator.c: the aggregates that look at values. One error among them fails the aggregate. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/text.h"
#include "sparql/functions/accumulator.h"
#include "sparql/functions/call.h"
#include "sparql/functions/ordering.h"

/* A query may have millions of groups, so a joined text starts small. */
#define FIRST_TEXT_CAPACITY 32

struct Accumulator
{
    const Aggregate *aggregate;
    int64 count; /* of values so far, or FAILED */
    union
    {
        XsdNumber sum;
        SortKey best;
        StringInfoData joined;
    };
};

#define FAILED (-1)

Accumulator *
accumulator_create(const Aggregate *aggregate)
{
    Accumulator *accumulator = palloc0(sizeof(Accumulator));

    accumulator->aggregate = aggregate;
    if (aggregate->kind == AGGREGATE_GROUP_CONCAT)
        accumulator->joined =
            (StringInfoData){.data = palloc0(FIRST_TEXT_CAPACITY), .maxlen = FIRST_TEXT_CAPACITY};
    return accumulator;
}

static bool
add_number(Graph *graph, Accumulator *accumulator, TermId id)
{
    Numeric old_big = accumulator->sum.big;
    XsdNumber sum;
    Operand value;

    operand_set_id(&value, id);
    operand_read(graph, &value);
    if (value.type != OPERAND_NUMBER ||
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
add_candidate(Graph *graph, Accumulator *accumulator, TermId id)
{
    MemoryContext scratch = MemoryContextSwitchTo(GetMemoryChunkContext(accumulator));
    SortKey key = sort_key_make(graph, id);
    int order = sort_key_compare(&key, &accumulator->best);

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
add_text(Graph *graph, Accumulator *accumulator, TermId id)
{
    const RdfTerm *given = accumulator->aggregate->separator;
    RdfText separator = given != NULL ? given->text : RDF_TEXT(" ");
    char spelling[XSD_INLINE_LENGTH];
    RdfTerm term;

    if (rdf_id_kind(id) == RDF_BLANK || rdf_id_kind(id) == RDF_TRIPLE)
        return false;
    rdf_term_peek(graph, id, spelling, &term);
    if (accumulator->count > 0)
        text_append(&accumulator->joined, separator.data, separator.length);
    text_append(&accumulator->joined, term.text.data, term.text.length);
    rdf_check_text_length(accumulator->joined.len);
    return true;
}

void
accumulator_add(Evaluator *evaluator, Accumulator *accumulator, TermId value)
{
    static bool (*const adders[])(Graph *, Accumulator *, TermId) = {
        [AGGREGATE_SUM] = add_number,        [AGGREGATE_AVG] = add_number,
        [AGGREGATE_MIN] = add_candidate,     [AGGREGATE_MAX] = add_candidate,
        [AGGREGATE_GROUP_CONCAT] = add_text,
    };

    if (accumulator->count == FAILED)
        return;

    MemoryContext caller = MemoryContextSwitchTo(evaluator->scratch);
    bool added = value != TERM_NONE &&
                 adders[accumulator->aggregate->kind](evaluator->graph, accumulator, value);
    accumulator->count = added ? accumulator->count + 1 : FAILED;
    MemoryContextReset(MemoryContextSwitchTo(caller));
}

static bool
final_value(const Accumulator *accumulator, Operand *result)
{
    XsdNumber count = xsd_integer(accumulator->count);
    XsdNumber mean = xsd_integer(0);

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
        default:
            return operand_set_id(result, accumulator->best.id);
    }
}

TermId
accumulator_finish(Evaluator *evaluator, Accumulator *accumulator)
{
    MemoryContext caller = MemoryContextSwitchTo(evaluator->scratch);
    Operand result;
    TermId id = accumulator->count != FAILED && final_value(accumulator, &result)
                    ? operand_id(evaluator->graph, &result)
                    : TERM_NONE;

    MemoryContextReset(MemoryContextSwitchTo(caller));
    return id;
}
