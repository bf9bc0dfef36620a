/*
 * finder.c: binds a variable to the terms that can pass a condition: geometries that the spatial
 * index finds near another, or the terms that can be equal to another.
 *
 * A later scan checks that they are in the graph, and a filter that they really pass. Where the
 * terms cannot be listed the variable stays unbound, and that scan tries all that it has.
 */
#include "graticule.h"

#include "sparql/functions/geo_call.h"
#include "sparql/operators/operators.h"
#include "sparql/operators/row_set.h"

typedef struct Finder
{
    Operator base;
    FinderPlan plan;
    NearbySearch *search;
    TripleScan *numbers;
    RowSet equal_numbers;
} Finder;

static bool
find_reach(const Execution *execution, const FinderPlan *plan, const TermId *row, Reach *reach)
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
finder_search_index(const Execution *execution, const FinderPlan *plan, NearbySearch *search,
                    const TermId *row, const TermId **found)
{
    Reach reach;

    if (!find_reach(execution, plan, row, &reach))
        return -1;
    return nearby_find(search, expression_term(execution->evaluator, plan->other, row), reach,
                       plan->limit, found);
}

static bool
emit_candidates(Finder *finder, TermId *row, int64 count, const TermId *found, int64 candidates)
{
    for (int64 i = 0; i < candidates; i++)
    {
        query_tick();
        if (!operator_emit_binding(&finder->base, row, count, finder->plan.variable, found[i]))
            return false;
    }
    return true;
}

static bool
spatial_scan_push(Operator *self, TermId *row, int64 count)
{
    Finder *finder = (Finder *) self;
    const TermId *found;
    int64 candidates =
        row[finder->plan.variable] != TERM_NONE
            ? -1
            : finder_search_index(self->execution, &finder->plan, finder->search, row, &found);

    if (candidates < 0)
        return operator_emit(self, row, count);
    return emit_candidates(finder, row, count, found, candidates);
}

static VariableSet *
spatial_scan_prepare(Operator *self)
{
    ((Finder *) self)->search = nearby_open(self->execution->graph);
    return self->needed;
}

/* A number has many spellings and types, so we look which of them the graph has. */
static bool
emit_numbers(Finder *finder, TermId *row, int64 count, NumberInterval interval)
{
    TripleSource *source = finder->base.execution->source;
    ObjectRanges objects = interval_ranges(interval);
    RowSet *found = &finder->equal_numbers;
    FactBatch batch;

    if (finder->numbers == NULL)
    {
        finder->numbers =
            source->open(source, (ScanOptions){finder->plan.named, WANT_OBJECT, FACT_OBJECT});
        *found = row_set_make(1);
    }
    row_set_clear(found);
    for (int range = 0; range < objects.count; range++)
    {
        finder->numbers->seek(finder->numbers, &(Fact){.predicate = finder->plan.predicate},
                              &objects.ranges[range]);
        while (finder->numbers->next(finder->numbers, &batch))
        {
            query_tick();
            for (int i = 0; i < batch.count; i++)
                row_set_add(found, &batch.column[FACT_OBJECT][i]);
        }
    }
    return emit_candidates(finder, row, count, found->rows, found->count);
}

static bool
equate_push(Operator *self, TermId *row, int64 count)
{
    const FinderPlan *plan = &((Finder *) self)->plan;
    TermId value = operator_evaluate(self, plan->other, row);
    NumberInterval interval;

    if (value == TERM_NONE)
        return true;
    if (plan->kind == FIND_SAME_TERM || term_equals_only_itself(value))
        return operator_emit_binding(self, row, count, plan->variable, value);
    if (interval_around(value, &interval) &&
        source_is_stated(self->execution->source, plan->predicate))
        return emit_numbers((Finder *) self, row, count, interval);
    return operator_emit(self, row, count);
}

static const OperatorClass spatial_scan_class = {"Spatial index for", spatial_scan_push,
                                                 spatial_scan_prepare};
static const OperatorClass equate_class = {"Bind for", equate_push};

Operator *
finder_create(const FinderPlan *plan)
{
    Finder *finder = operator_create(
        plan->kind == FIND_NEARBY ? &spatial_scan_class : &equate_class, sizeof(Finder));

    finder->plan = *plan;
    finder->base.conditions = list_make1(plan->condition);
    return &finder->base;
}
