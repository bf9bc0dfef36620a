/* scan.c: joins rows with the triples that match a pattern, by seeks or through a hash table. */
#include "graticule.h"

#include "sparql/operators/neighbourhood.h"
#include "sparql/operators/operators.h"

typedef struct Scan
{
    Operator base;
    ScanPlan plan;
    TripleScan *triples;
    int wanted;                /* the columns to bind, where a row leaves them open */
    int same_as[FACT_COLUMNS]; /* an earlier column with the same variable, or -1 */
    bool repeats_variable;

    LazyAdjacency adjacency;
    Variable key;
    Place other;         /* the end that is not the key */
    bool other_wanted;   /* whether to bind it */
    Neighbourhood *near; /* NULL unless both ends are variables that every row binds */
} Scan;

/* The columns that one look-up binds. */
typedef struct Outputs
{
    int count;
    int columns[FACT_COLUMNS];
    Variable variables[FACT_COLUMNS];
} Outputs;

/* Equal neighbours go as one row, which is how a scan in the right order groups for free. */
static bool
emit_one_column(Scan *scan, TermId *row, int64 count, Variable variable, const TermId *ids,
                int length)
{
    for (int i = 0, end; i < length; i = end)
    {
        for (end = i + 1; end < length && ids[end] == ids[i];)
            end++;
        row[variable] = ids[i];
        if (!operator_emit(&scan->base, row, count_times(count, end - i)))
            return false;
    }
    return true;
}

static bool
repeats_agree(const Scan *scan, const Outputs *outputs, const FactBatch *batch, int i)
{
    for (int output = 0; output < outputs->count; output++)
    {
        int column = outputs->columns[output];
        int earlier = scan->same_as[column];

        if (earlier >= 0 && batch->column[column][i] != batch->column[earlier][i])
            return false;
    }
    return true;
}

static bool
emit_batch(Scan *scan, TermId *row, int64 count, const Outputs *outputs, const FactBatch *batch)
{
    if (outputs->count == 1)
        return emit_one_column(scan, row, count, outputs->variables[0],
                               batch->column[outputs->columns[0]], batch->count);
    for (int i = 0; i < batch->count; i++)
    {
        if (unlikely(scan->repeats_variable) && !repeats_agree(scan, outputs, batch, i))
            continue;
        for (int output = 0; output < outputs->count; output++)
            row[outputs->variables[output]] = batch->column[outputs->columns[output]][i];
        if (!operator_emit(&scan->base, row, count))
            return false;
    }
    return true;
}

static bool
emit_selection(Scan *scan, TermId *row, int64 count, const Outputs *outputs)
{
    FactBatch batch;
    bool more = true;

    query_tick();
    if (outputs->count == 0)
    {
        int64 matches =
            scan->plan.ignores_counts ? scan_has_any(scan->triples) : scan_count(scan->triples);

        return matches == 0 || operator_emit(&scan->base, row, count_times(count, matches));
    }
    while (more && scan->triples->next(scan->triples, &batch))
    {
        query_tick();
        more = emit_batch(scan, row, count, outputs, &batch);
    }
    for (int output = 0; output < outputs->count; output++)
        row[outputs->variables[output]] = TERM_NONE;
    return more;
}

static pg_noinline bool
join_by_seek(Scan *scan, TermId *row, int64 count)
{
    const ObjectRanges *objects = &scan->plan.objects;
    Outputs outputs = {0};
    Fact pattern;

    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        pattern.term[column] = place_value(scan->plan.places[column], row);
        if (pattern.term[column] != TERM_NONE || !(scan->wanted & 1 << column))
            continue;
        outputs.columns[outputs.count] = column;
        outputs.variables[outputs.count++] = scan->plan.places[column].variable;
    }
    if (objects->count == 0 || pattern.object != TERM_NONE)
    {
        scan->triples->seek(scan->triples, &pattern, NULL);
        return emit_selection(scan, row, count, &outputs);
    }
    for (int i = 0; i < objects->count; i++)
    {
        scan->triples->seek(scan->triples, &pattern, &objects->ranges[i]);
        if (!emit_selection(scan, row, count, &outputs))
            return false;
    }
    return true;
}

static pg_noinline bool
emit_neighbours(Scan *scan, TermId *row, int64 count, Neighbours neighbours)
{
    TermId *bound = &row[scan->other.variable];
    bool more = true;

    for (int64 i = 0; more && i < neighbours.count; i++)
    {
        if (i % FACT_BATCH_SIZE == 0)
            query_tick();
        *bound = neighbours.ids[i];
        more = operator_emit(&scan->base, row, count);
    }
    *bound = TERM_NONE;
    return more;
}

static pg_noinline bool
join_row(Scan *scan, TermId *row, int64 count)
{
    Operator *self = &scan->base;

    if (scan->key == NO_VARIABLE || row[scan->key] == TERM_NONE ||
        lazy_adjacency_get(&scan->adjacency, self->execution) == NULL)
        return join_by_seek(scan, row, count);

    Neighbours neighbours = adjacency_find(scan->adjacency.built, row[scan->key]);
    TermId other = place_value(scan->other, row);

    if (neighbours.count == 0)
        return true;
    if (other != TERM_NONE)
        return !ids_contain(neighbours.ids, neighbours.count, other) ||
               operator_emit(self, row, count);
    if (scan->other_wanted)
        return emit_neighbours(scan, row, count, neighbours);
    return operator_emit(self, row, count_times(count, neighbours.count));
}

static bool
scan_push(Operator *self, TermId *row, int64 count)
{
    Scan *scan = (Scan *) self;

    if (scan->near == NULL ||
        !neighbourhood_covers(scan->near, row[scan->key], &scan->adjacency, self->execution))
        return join_row(scan, row, count);
    return !neighbourhood_contains(scan->near, row[scan->other.variable]) ||
           operator_emit(self, row, count);
}

static void
choose_wanted_columns(Scan *scan)
{
    const Place *places = scan->plan.places;

    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        Variable variable = places[column].variable;

        scan->same_as[column] = -1;
        if (variable == NO_VARIABLE || (scan->plan.given & 1 << column))
            continue;
        if (!scan->base.execution->optimize || bms_is_member(variable, scan->base.needed))
            scan->wanted |= 1 << column;
        for (int earlier = 0; earlier < column; earlier++)
            if (places[earlier].variable == variable)
            {
                scan->same_as[column] = earlier;
                scan->wanted |= 1 << column | 1 << earlier;
                scan->repeats_variable = true;
            }
    }
}

static void
allow_hashing(Scan *scan)
{
    const ScanPlan *plan = &scan->plan;
    int other = other_end(plan->key);
    AdjacencyName name = {.named = plan->named, .key = plan->key};

    if (plan->key < 0 || plan->places[FACT_PREDICATE].variable != NO_VARIABLE ||
        plan->places[FACT_EXTRA].variable != NO_VARIABLE)
        return;
    for (int column = 0; column < FACT_COLUMNS; column++)
        name.pattern.term[column] = plan->places[column].id;
    scan->key = plan->places[plan->key].variable;
    scan->other = plan->places[other];
    scan->other_wanted = scan->wanted & 1 << other;
    scan->adjacency = lazy_adjacency(name, plan->lookups);
    if ((plan->given & WANT_SUBJECT) && (plan->given & WANT_OBJECT) &&
        source_is_stated(scan->base.execution->source, name.pattern.predicate))
        scan->near = palloc0(sizeof(Neighbourhood));
}

static VariableSet *
scan_prepare(Operator *self)
{
    Scan *scan = (Scan *) self;
    TripleSource *source = self->execution->source;

    choose_wanted_columns(scan);
    allow_hashing(scan);
    scan->triples = source->open(
        source, (ScanOptions){scan->plan.named, scan->wanted,
                              scan->wanted == WANT_OBJECT ? FACT_OBJECT : FACT_SUBJECT});
    return self->needed;
}

static const char *
scan_note(const Operator *self)
{
    const Scan *scan = (const Scan *) self;

    if (scan->adjacency.built != NULL)
        return "hashed";
    if (scan->plan.objects.count > 0)
        return "by ranges of objects";
    return scan->wanted == 0 ? "counted" : NULL;
}

static const OperatorClass scan_class = {"Scan", scan_push, scan_prepare, .note = scan_note};

Operator *
scan_create(const ScanPlan *plan)
{
    Scan *scan = operator_create(&scan_class, sizeof(Scan));

    scan->plan = *plan;
    scan->key = NO_VARIABLE;
    return &scan->base;
}
