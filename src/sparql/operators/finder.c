/*
 * finder.c: binds a variable to the terms that can pass a condition: geometries that the spatial
 * index finds near another, or the one term that can be equal to another.
 *
 * A later scan checks that they are in the graph, and a filter that they really pass. Where the
 * terms cannot be listed the variable stays unbound, and that scan tries all that it has.
 */
#include "graticule.h"

#include "sparql/functions/geo_call.h"
#include "sparql/operators/operators.h"
#include "sparql/operators/quick_test.h"

typedef struct Finder
{
    Operator base;
    FinderPlan plan;
    NearbySearch *search;
} Finder;

static bool
find_reach(const Execution *execution, const FinderPlan *plan, const TermId *row, Reach *reach)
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
    for (int64 i = 0; i < candidates; i++)
    {
        query_tick();
        if (!operator_emit_binding(self, row, count, finder->plan.variable, found[i]))
            return false;
    }
    return true;
}

static VariableSet *
spatial_scan_prepare(Operator *self)
{
    ((Finder *) self)->search = nearby_open(self->execution->graph);
    return self->needed;
}

static bool
equate_push(Operator *self, TermId *row, int64 count)
{
    const FinderPlan *plan = &((Finder *) self)->plan;
    TermId value = operator_evaluate(self, plan->other, row);

    if (value == TERM_NONE)
        return true;
    if (plan->kind == FIND_EQUAL && !term_equals_only_itself(value))
        return operator_emit(self, row, count);
    return operator_emit_binding(self, row, count, plan->variable, value);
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
