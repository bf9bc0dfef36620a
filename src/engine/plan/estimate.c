/* estimate.c: counts ranges of a source, and samples the degrees of its predicates. */
#include "graticule.h"

#include <math.h>

#include "libpq/pqformat.h"

#include "engine/plan/estimate.h"
#include "engine/row_set.h"

#define SAMPLES 16
#define DERIVED_DEGREE 4
#define USUAL_PREDICATES 20

/*
 * Sampled degrees last across calls. They steer only the choice of a plan, so it does no harm
 * if one is stale, or was taken of another graph with the same fingerprint.
 */
typedef struct Degree
{
    uint64 fingerprint;
    double degree;
} Degree;

static Degree known_degrees[512];

static SourceScan *
estimator(Engine *engine, ScanExtra extra, FactColumn lead)
{
    SourceScan **scan = &engine->estimators[extra][lead == FACT_OBJECT];

    if (*scan == NULL)
        *scan = engine->source->open(
            engine->source,
            (ScanOptions){extra, WANT_SUBJECT | WANT_OBJECT | WANT_ESTIMATES, lead});
    return *scan;
}

static double
count_facts(Engine *engine, ScanExtra extra, const Fact *constants, const TermRange *objects)
{
    SourceScan *scan = estimator(engine, extra, FACT_SUBJECT);
    bool exact;

    scan->seek(scan, constants, objects);
    return scan->estimate(scan, &exact);
}

double
estimate_facts(Engine *engine, const FactPattern *pattern, bool is_ranged)
{
    Fact constants = pattern_constants(pattern);
    double facts = 0;

    if (!is_ranged)
        return count_facts(engine, pattern->extra, &constants, NULL);
    for (int i = 0; i < pattern->range_count; i++)
        facts += count_facts(engine, pattern->extra, &constants, &pattern->ranges[i]);
    return facts;
}

/*
 * The first facts by the other end are a fair sample of this one, in which a term turns up in
 * proportion to its facts, as it does in a join. The geometric mean tames the hubs.
 */
static double
sample_degree(Engine *engine, ScanExtra extra, Fact pattern, FactColumn column)
{
    SourceScan *scan = estimator(engine, extra, other_end(column));
    TermId samples[SAMPLES];
    FactBatch batch;

    scan->seek(scan, &pattern, NULL);
    if (!scan->next(scan, &batch))
        return 1;

    int count = Min(batch.count, SAMPLES);
    double logarithms = 0;

    for (int i = 0; i < count; i++)
        samples[i] = batch.column[column][i * batch.count / count];
    for (int i = 0; i < count; i++)
    {
        pattern.term[column] = samples[i];

        double facts = count_facts(engine, extra, &pattern, NULL);

        logarithms += log(Max(facts, 1));
    }
    return exp(logarithms / count);
}

double
estimate_distinct(Engine *engine, const FactPattern *pattern, double size, FactColumn column)
{
    if (column == FACT_PREDICATE)
        return USUAL_PREDICATES;

    Fact all = {.predicate = pattern->places[FACT_PREDICATE].id,
                .extra =
                    pattern->extra == EXTRA_GRAPH ? pattern->places[FACT_EXTRA].id : TERM_NONE};
    Fact constants = pattern_constants(pattern);
    double facts = rows_equal(all.term, constants.term, FACT_COLUMNS)
                       ? size
                       : count_facts(engine, pattern->extra, &all, NULL);

    if (column == FACT_EXTRA)
        return Max(facts, 1);
    if (!source_is_stated(engine->source, all.predicate))
        return Max(facts / DERIVED_DEGREE, 1);

    /* A sample stands until the count has moved by about a fifth. */
    uint64 fingerprint = term_hash(term_hash(all.predicate) +
                                   (uint64) (log2(facts + 1) * 4) * FACT_COLUMNS + column);
    Degree *known = &known_degrees[fingerprint % lengthof(known_degrees)];

    if (known->fingerprint != fingerprint || known->degree == 0 || facts <= FACT_BATCH_SIZE)
        *known = (Degree){fingerprint, sample_degree(engine, pattern->extra, all, column)};
    return Max(facts / known->degree, 1);
}

void
estimate_degrees_write(StringInfo message)
{
    pq_sendbytes(message, (const char *) known_degrees, sizeof known_degrees);
}

void
estimate_degrees_read(StringInfo message)
{
    pq_copymsgbytes(message, (char *) known_degrees, sizeof known_degrees);
}
