/*
 * spatial_scan.c: binds a variable to the geometries that the spatial index finds near another.
 *
 * A later scan checks that they are in the graph, and a filter that they really pass. Where the
 * index is of no help the variable stays unbound, and that scan lists every geometry instead.
 */
#include "graticule.h"

#include "sparql/functions/geo_call.h"
#include "sparql/operators/operators.h"

typedef struct SpatialScan
{
    Operator base;
    SpatialPlan plan;
    NearbySearch *search;
} SpatialScan;

static bool
find_reach(const Execution *execution, const SpatialPlan *plan, const TermId *row, Reach *reach)
{
    Operand distance;
    double unit_size = 1;

    *reach = (Reach){0};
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
spatial_plan_find(const Execution *execution, const SpatialPlan *plan, NearbySearch *search,
                  const TermId *row, const TermId **found)
{
    Reach reach;

    if (!find_reach(execution, plan, row, &reach))
        return -1;
    return nearby_find(search, expression_term(execution->evaluator, plan->other, row), reach,
                       plan->limit, found);
}

static bool
spatial_scan_push(Operator *self, TermId *row, int64 count)
{
    SpatialScan *scan = (SpatialScan *) self;
    const TermId *found;
    int64 candidates =
        row[scan->plan.variable] != TERM_NONE
            ? -1
            : spatial_plan_find(self->execution, &scan->plan, scan->search, row, &found);

    if (candidates < 0)
        return operator_emit(self, row, count);
    for (int64 i = 0; i < candidates; i++)
    {
        query_tick();
        if (!operator_emit_binding(self, row, count, scan->plan.variable, found[i]))
            return false;
    }
    return true;
}

static VariableSet *
spatial_scan_prepare(Operator *self)
{
    ((SpatialScan *) self)->search = nearby_open(self->execution->graph);
    return self->needed;
}

static const OperatorClass spatial_scan_class = {"Spatial index for", spatial_scan_push,
                                                 spatial_scan_prepare};

Operator *
spatial_scan_create(const SpatialPlan *plan)
{
    SpatialScan *scan = operator_create(&spatial_scan_class, sizeof(SpatialScan));

    scan->plan = *plan;
    scan->base.conditions = list_make1(plan->condition);
    return &scan->base;
}
