/* projection.c: plans WITH and RETURN. An item is worked out as late as it can be. */
#include "graticule.h"

#include "cypher/exec/ordering.h"
#include "cypher/functions/aggregation.h"
#include "cypher/plan/planning.h"

#define MOST_BOUNDED_ROWS 100000

static void
define_item(Chain *chain, const Item *item)
{
    if (!chain_has(chain, item->variable))
        chain_define(chain, item->variable, item->expression);
}

static Computation *
variable_computation(Chain *chain, Variable variable)
{
    return chain_computation(chain, cypher_variable((Span){0}, variable, TYPE_ANY));
}

/* NULL to count whole rows. */
static Computation *
plan_argument(Chain *chain, const Expression *call)
{
    if (call->has_star)
        return NULL;

    Expression *argument = operand_of(call, 0);
    bool is_variable = argument->kind == EXPRESSION_VARIABLE;
    bool counts = call->function->variant == AGGREGATE_COUNT;

    if (counts && call->is_distinct)
    {
        Variable value = is_variable ? argument->variable : engine_add_variable(chain->plan.engine);

        if (!is_variable)
            chain_define(chain, value, argument);
        return variable_computation(chain, chain_key(chain, value, argument->type));
    }
    if (counts && is_variable && bms_is_member(argument->variable, chain->non_null))
        return NULL;
    if (list_length(call->operands) > 1 && operand_of(call, 1)->kind != EXPRESSION_CONSTANT)
        argument = cypher_expression(EXPRESSION_LIST, call->span, argument, operand_of(call, 1));
    return chain_computation(chain, chain_bind_to_keep(chain, argument));
}

static TermId
read_import(const Computation *self, const TermId *row)
{
    return *(const TermId *) self->state;
}

static void
restore_imports(Chain *chain)
{
    TermId *value = chain->imported;

    foreach_variable (variable, chain->imports)
    {
        Computation *import = palloc(sizeof(Computation));

        *import = (Computation){.variable = NO_VARIABLE, .evaluate = read_import, .state = value++};
        if (chain_has(chain, variable))
            continue;
        plan_append(&chain->plan, extend_create(variable, import, false), NULL);
        chain->plan.last->is_idle = true;
        chain_declare(chain, bms_make_singleton(variable), 1);
    }
}

/* Rows are grouped by the keys of their values, and a group shows the values that came first. */
static void
plan_grouping(Chain *chain, const Projection *projection)
{
    PlanBuilder *plan = &chain->plan;
    VariableSet *results = items_variables(projection->aggregates);
    VariableSet *keys = NULL;
    List *aggregations = NIL;
    ListCell *cell;

    foreach (cell, projection->keys)
    {
        const Item *item = lfirst(cell);

        if (bms_is_member(item->variable, results))
            continue;

        Variable key = chain_key(chain, item->variable, item->expression->type);

        keys = bms_add_member(keys, key);
        results = bms_add_member(results, item->variable);
        if (key == item->variable)
            continue;

        Aggregation *first = cypher_first_value();

        first->result = item->variable;
        first->argument = variable_computation(chain, item->variable);
        aggregations = lappend(aggregations, first);
    }
    foreach (cell, projection->aggregates)
    {
        const Item *item = lfirst(cell);
        Aggregation *aggregation = cypher_aggregation(chain->execution, item->expression);

        aggregation->result = item->variable;
        aggregation->argument = plan_argument(chain, item->expression);
        aggregations = lappend(aggregations, aggregation);
    }
    chain_keep(chain, (SortBound){0});
    plan_append(plan, group_create(keys, aggregations, keys == NULL), NULL);
    plan->possible = plan->certain = results;
    chain->query = NULL;
    plan->rows = plan->last->estimate =
        keys == NULL ? 1 : chain_count_kinds(chain, projection->keys);
    restore_imports(chain);
}

static void
plan_order(Chain *chain, const Projection *projection, int64 wanted)
{
    bool *descending = palloc(list_length(projection->order) * sizeof(bool));
    VariableSet *reads = NULL;
    List *keys = NIL;
    ListCell *cell;

    foreach (cell, projection->order)
        reads = cypher_add_reads(reads, ((const Item *) lfirst(cell))->expression);
    foreach (cell, projection->items)
        if (bms_is_member(((const Item *) lfirst(cell))->variable, reads))
            define_item(chain, lfirst(cell));
    foreach (cell, projection->order)
    {
        const Item *key = lfirst(cell);

        descending[foreach_current_index(cell)] = key->is_descending;
        keys = lappend(keys, chain_computation(chain, chain_bind_to_keep(chain, key->expression)));
    }

    Variable first = ((const Computation *) linitial(keys))->variable;

    chain_keep(chain,
               (SortBound){first != NO_VARIABLE && wanted <= MOST_BOUNDED_ROWS ? Max(wanted, 0) : 0,
                           first, descending[0], list_length(keys) > 1});
    plan_append(&chain->plan,
                sort_create(keys, descending, cypher_term_order(chain->execution), wanted), NULL);
}

static void
plan_order_and_slice(Chain *chain, const Projection *projection)
{
    PlanBuilder *plan = &chain->plan;
    int64 skip = chain_row_count(chain, projection->skip, 0);
    int64 limit = chain_row_count(chain, projection->limit, NO_LIMIT);

    /* A slice of no rows would not ask for any, and so nothing before it would be written. */
    if (limit == 0 && plan->engine->source_changes)
    {
        chain_filter(chain, cypher_constant(projection->limit->span, value_boolean(false)), 0);
        return;
    }
    if (projection->order != NIL)
        plan_order(chain, projection,
                   limit == NO_LIMIT || !chain_optimizes(chain) ? NO_LIMIT
                                                                : count_plus(skip, limit));
    if (skip == 0 && limit == NO_LIMIT)
        return;
    plan_append(plan, slice_create(skip, limit), NULL);
    plan->rows = Max(plan->rows - skip, 0);
    plan->rows = plan->last->estimate = limit == NO_LIMIT ? plan->rows : Min(plan->rows, limit);
}

List *
plan_projection(Chain *chain, const Clause *clause, bool is_result)
{
    const Projection *projection = clause->projection;
    List *results = NIL;
    ListCell *cell;

    foreach (cell, projection->keys)
        define_item(chain, lfirst(cell));
    if (projection->aggregates != NIL)
        plan_grouping(chain, projection);
    else if (projection->is_distinct)
        chain_distinct(chain, projection->keys);
    plan_order_and_slice(chain, projection);
    foreach (cell, projection->items)
    {
        const Item *item = lfirst(cell);

        if (!is_result)
            define_item(chain, item);
        else if (chain_has(chain, item->variable))
            results = lappend(results, cypher_variable(clause->span, item->variable, TYPE_ANY));
        else
            results = lappend(results, chain_bind_for_rows(chain, item->expression));
    }
    chain_where(chain, clause->where);
    return results;
}
