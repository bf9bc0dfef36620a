/* estimates.c: guesses how many rows a pattern gives, from the store's counts and small samples. */
#include "graticule.h"

#include <math.h>

#include "sparql/plan/stream.h"

#define SAMPLES 16
#define DERIVED_DEGREE 4
#define USUAL_PREDICATES 20
#define UNKNOWN_SIZE 1000.0
#define ANCHORED_PATH_SIZE 50.0
#define FREE_PATH_SIZE 1e9
#define MAX_DEPTH 6 /* below which a pattern is not looked into */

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

static TripleScan *
estimator(const Stream *stream, FactColumn lead)
{
    Execution *execution = stream->execution;
    TripleScan **scan = &execution->estimators[stream->graph.named][lead == FACT_OBJECT];

    if (*scan == NULL)
        *scan = execution->source->open(
            execution->source,
            (ScanOptions){stream->graph.named, WANT_SUBJECT | WANT_OBJECT, lead});
    return *scan;
}

double
estimate_triples(const Stream *stream, const Fact *pattern, const ObjectRanges *objects)
{
    TripleScan *scan = estimator(stream, FACT_SUBJECT);
    Fact in_graph = *pattern;
    double triples = 0;
    bool exact;

    in_graph.extra = stream->graph.name.id;
    for (int i = 0; i < (objects == NULL ? 1 : objects->count); i++)
    {
        scan->seek(scan, &in_graph, objects == NULL ? NULL : &objects->ranges[i]);
        triples += scan->estimate(scan, &exact);
    }
    return triples;
}

/*
 * The first triples by the other end are a fair sample of this one, in which a term turns up in
 * proportion to its triples, as it does in a join. The geometric mean tames the hubs.
 */
static double
sample_degree(const Stream *stream, TermId predicate, FactColumn column)
{
    TripleScan *scan = estimator(stream, other_end(column));
    Fact pattern = {.predicate = predicate, .extra = stream->graph.name.id};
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

        double triples = estimate_triples(stream, &pattern, NULL);

        logarithms += log(Max(triples, 1));
    }
    return exp(logarithms / count);
}

double
estimate_distinct(const Stream *stream, TermId predicate, FactColumn column)
{
    if (column == FACT_PREDICATE)
        return USUAL_PREDICATES;

    double triples = estimate_triples(stream, &(Fact){.predicate = predicate}, NULL);

    if (!source_is_stated(stream->execution->source, predicate))
        return Max(triples / DERIVED_DEGREE, 1);

    /* A sample stands until the count has moved by about a fifth. */
    uint64 fingerprint =
        term_hash(term_hash(predicate) + (uint64) (log2(triples + 1) * 4) * FACT_COLUMNS + column);
    Degree *known = &known_degrees[fingerprint % lengthof(known_degrees)];

    if (known->fingerprint != fingerprint || known->degree == 0 || triples <= FACT_BATCH_SIZE)
        *known = (Degree){fingerprint, sample_degree(stream, predicate, column)};
    return Max(triples / known->degree, 1);
}

static double
estimate_within(const Stream *stream, const Algebra *node, int depth)
{
    double size = node->kind == ALGEBRA_JOIN && node->children != NIL ? INFINITY : 0;
    Fact pattern = {0};
    ListCell *cell;

    query_tick();
    if (depth > MAX_DEPTH)
        return UNKNOWN_SIZE;
    for (int i = 0; i < 3; i++)
        pattern.term[i] = execution_fixed_term(stream->execution, &node->terms[i]);
    switch (node->kind)
    {
        case ALGEBRA_TRIPLE:
            return estimate_triples(stream, &pattern, NULL);
        case ALGEBRA_PATH:
            return pattern.subject || pattern.object ? ANCHORED_PATH_SIZE : FREE_PATH_SIZE;
        case ALGEBRA_TRIPLE_TERM:
            return FREE_PATH_SIZE;
        case ALGEBRA_VALUES:
            return list_length(node->rows);
        case ALGEBRA_JOIN:
        case ALGEBRA_UNION:
        case ALGEBRA_SERVICE:
            foreach (cell, node->children)
            {
                double child = estimate_within(stream, lfirst(cell), depth + 1);

                size = node->kind == ALGEBRA_JOIN ? Min(size, child) : size + child;
            }
            return node->children == NIL ? 1 : size;
        case ALGEBRA_GRAPH:
        {
            Stream inside = *stream;

            inside.graph = (ActiveGraph){true, {NO_VARIABLE, pattern.term[0]}};
            return estimate_within(&inside, node->input, depth + 1);
        }
        default:
            if (node->kind == ALGEBRA_GROUP && node->variables == NIL)
                return 1;
            size = estimate_within(stream, node->input, depth + 1);
            return node->kind == ALGEBRA_SELECT && node->limit != NO_LIMIT ? Min(size, node->limit)
                                                                           : size;
    }
}

double
estimate_solutions(const Stream *stream, const Algebra *node)
{
    return estimate_within(stream, node, 0);
}
