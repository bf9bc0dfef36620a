/*
 * candidates.c: binds a variable to the terms that can pass a condition: geometries that the
 * spatial index finds near another, or the terms that can be equal to another.
 *
 * A later scan checks that they are in the graph, and a filter that they really pass. Where the
 * terms cannot be listed the variable stays unbound, and that scan tries all that it has.
 */
#include "graticule.h"

#include "engine/row_set.h"
#include "sparql/functions/geo_call.h"
#include "sparql/operators/operators.h"

typedef struct Candidates
{
    Operator base;
    const Execution *execution;
    CandidatePlan plan;
    InputRef *inputs;
    OutputRef output;
    NearbySearch *search;
    SourceScan *numbers;
    RowSet equal_numbers;

    /* Those of the current row. */
    const TermId *found;
    int64 count;
    int64 position;
    TermId only;
} Candidates;

static bool
find_reach(const Execution *execution, const CandidatePlan *plan, const TermId *row, Reach *reach)
{
    Operand distance;
    double unit_size = 1;

    *reach = (Reach){.is_from_first = plan->other_is_first};
    if (plan->distance == NULL)
        return true;

    TermId unit = plan->unit ? expression_term(execution->evaluator, plan->unit, row) : TERM_NONE;

    if (!operand_set_id(&distance, expression_term(execution->evaluator, plan->distance, row)) ||
        (plan->unit != NULL && (unit == TERM_NONE || rdf_id_kind(unit) != RDF_IRI)))
        return false;
    operand_read(execution->graph, &distance);
    if (distance.type != OPERAND_NUMBER)
        return false;
    if (unit != TERM_NONE)
    {
        char spelling[XSD_INLINE_LENGTH];
        RdfTerm iri;

        rdf_term_peek(execution->graph, unit, spelling, &iri);
        if (!geo_unit_size(iri.text, &unit_size, &reach->in_degrees))
            return false;
    }
    reach->distance = xsd_number_to_double(&distance.number) * unit_size;
    return true;
}

int64
candidates_search_index(const Execution *execution, const CandidatePlan *plan, NearbySearch *search,
                        const TermId *row, const TermId **found)
{
    Reach reach;

    if (!find_reach(execution, plan, row, &reach))
        return -1;
    return nearby_find(search, expression_term(execution->evaluator, plan->other, row), reach,
                       plan->limit, found);
}

/* A number has many spellings and types, so we look which of them the graph has. */
static void
find_numbers(Candidates *candidates, NumberInterval interval)
{
    Source *source = candidates->base.engine->source;
    ObjectRanges objects = interval_ranges(interval);
    RowSet *found = &candidates->equal_numbers;
    SourceScan *scan = candidates->numbers;
    FactBatch batch;

    if (scan == NULL)
        scan = candidates->numbers =
            source->open(source, (ScanOptions){candidates->plan.extra, WANT_OBJECT, FACT_OBJECT});
    row_set_clear(found);
    for (int range = 0; range < objects.count; range++)
    {
        scan->seek(scan, &(Fact){.predicate = candidates->plan.predicate}, &objects.ranges[range]);
        while (scan->next(scan, &batch))
        {
            query_tick();
            for (int i = 0; i < batch.count; i++)
                row_set_add(found, &batch.column[FACT_OBJECT][i]);
        }
    }
    candidates->found = found->rows;
    candidates->count = found->count;
}

/* Leaves the count negative if they cannot be listed. */
static void
find_candidates(Candidates *candidates, const TermId *row)
{
    const CandidatePlan *plan = &candidates->plan;
    NumberInterval interval;

    if (plan->kind == CANDIDATES_NEARBY)
    {
        candidates->count = candidates_search_index(candidates->execution, plan, candidates->search,
                                                    row, &candidates->found);
        return;
    }

    TermId value = expression_term(candidates->execution->evaluator, plan->other, row);

    candidates->only = value;
    candidates->found = &candidates->only;
    if (value == TERM_NONE || plan->kind == CANDIDATES_SAME_TERM || term_equals_only_itself(value))
        candidates->count = value != TERM_NONE;
    else if (interval_around(value, &interval) &&
             source_is_stated(candidates->base.engine->source, plan->predicate))
        find_numbers(candidates, interval);
    else
        candidates->count = -1;
}

static void
start_row(Candidates *candidates)
{
    Operator *self = &candidates->base;
    const InputRef *input = candidates->inputs;
    TermId *row = engine_borrow_row(self->engine);

    foreach_variable (variable, candidates->plan.inputs)
        row[variable] = (**input++)[self->row];
    find_candidates(candidates, row);
    engine_return_row(self->engine, candidates->plan.inputs);
    candidates->position = 0;
    if (candidates->count < 0)
        output_set(candidates->output, operator_add_row(self, 1), TERM_NONE);
}

static void
candidates_expand(Operator *self)
{
    Candidates *candidates = (Candidates *) self;

    if (!self->resumes)
        start_row(candidates);
    self->resumes = true;
    while (candidates->position < candidates->count && operator_room(self) > 0)
        output_set(candidates->output, operator_add_row(self, 1),
                   candidates->found[candidates->position++]);
    if (candidates->position >= candidates->count)
        operator_finish_row(self);
}

static void
candidates_prepare(Operator *self, const VariableSet *needed)
{
    Candidates *candidates = (Candidates *) self;
    const CandidatePlan *plan = &candidates->plan;

    operator_prepare_join(self, needed, plan->inputs, bms_make_singleton(plan->variable));
    candidates->inputs = operator_columns(self->input, plan->inputs);
    candidates->output = operator_output(self, plan->variable);
    candidates->equal_numbers = row_set_make(1);
    if (plan->kind == CANDIDATES_NEARBY)
        candidates->search = nearby_open(candidates->execution->graph);
}

static const OperatorClass nearby_class = {"Spatial index for", candidates_prepare,
                                           operator_join_next, .expand = candidates_expand};
static const OperatorClass equal_class = {"Bind for", candidates_prepare, operator_join_next,
                                          .expand = candidates_expand};

Operator *
candidates_create(const Execution *execution, const CandidatePlan *plan)
{
    Candidates *candidates = operator_create(
        plan->kind == CANDIDATES_NEARBY ? &nearby_class : &equal_class, sizeof(Candidates));

    candidates->execution = execution;
    candidates->plan = *plan;
    return &candidates->base;
}
