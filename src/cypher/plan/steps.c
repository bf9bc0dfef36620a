/* steps.c: appends the filters, bindings and DISTINCTs that clauses are made of. */
#include "graticule.h"

#include <math.h>

#include "base/text.h"
#include "cypher/plan/planning.h"
#include "engine/plan/exclusion.h"

#define WHERE_SELECTIVITY 0.5
#define USUAL_KINDS 200 /* as PostgreSQL guesses */

const char *
chain_detail(const Chain *chain, Span span)
{
    const CypherCall *call = chain->execution->call;

    if (!call->explains)
        return NULL;

    char *detail =
        psprintf(" %s", text_excerpt(call->script->text + span.start, span.end - span.start));
    char *out = detail + 1;

    for (const char *in = out; *in != '\0'; in++)
        if (strchr(" \t\r\n", *in) == NULL)
            *out++ = *in;
        else if (out[-1] != ' ')
            *out++ = ' ';
    *out = '\0';
    return detail;
}

void
chain_declare(Chain *chain, const VariableSet *variables, double fan_out)
{
    plan_bind(&chain->plan, variables, variables, fan_out);
}

void
chain_unroll(Chain *chain)
{
    plan_append(&chain->plan,
                unroll_create(engine_add_variable(chain->plan.engine), palloc0(sizeof(uint64))),
                NULL);
}

Expression *
chain_bind_for_rows(Chain *chain, const Expression *expression)
{
    if (expression->holds & HOLDS_VOLATILE)
        chain_unroll(chain);
    return chain_bind_columns(chain, expression);
}

/* The plans of an expression's subqueries are listed under the operator that runs them. */
static List *
add_subplans(List *branches, const Expression *bound)
{
    check_stack_depth();
    if (bound->kind >= EXPRESSION_EXISTS && bound->kind <= EXPRESSION_COLLECT)
        return lappend(branches, ((const Subplan *) bound->state)->last);
    for (int i = 0; (bound->holds & HOLDS_SUBQUERY) && i < list_length(bound->operands); i++)
        branches = add_subplans(branches, operand_of(bound, i));
    return branches;
}

static inline bool
is_node_variable(const Expression *expression)
{
    return expression->kind == EXPRESSION_VARIABLE && expression->type == TYPE_NODE;
}

bool
tells_nodes_apart(const Expression *condition)
{
    return condition->kind == EXPRESSION_NOT_EQUAL && is_node_variable(operand_of(condition, 0)) &&
           is_node_variable(operand_of(condition, 1));
}

static bool
exclude_equal(Chain *chain, const Expression *condition, const char *detail)
{
    return chain_optimizes(chain) && tells_nodes_apart(condition) &&
           plan_exclude_equal(&chain->plan, operand_of(condition, 0)->variable,
                              operand_of(condition, 1)->variable, detail);
}

void
chain_filter(Chain *chain, const Expression *condition, double selectivity)
{
    bool negates = condition->kind == EXPRESSION_NOT;
    const Expression *inner = negates ? operand_of(condition, 0) : condition;
    const char *detail = chain_detail(chain, condition->span);

    if (inner->kind == EXPRESSION_EXISTS && chain_optimizes(chain) && !inner->query->runs_by_row &&
        !inner->query->is_volatile)
    {
        Operator *branch;
        Existence *existence = plan_inner_existence(chain, inner->query, &branch);

        if (!negates || !plan_exclude_matches(&chain->plan, branch, detail))
            plan_append(&chain->plan, semi_join_create(existence, !negates), detail);
    }
    else if (!exclude_equal(chain, condition, detail))
    {
        Expression *bound = chain_bind_for_rows(chain, condition);
        Operator *step = filter_create(list_make1(chain_computation(chain, bound)));

        step->branches = add_subplans(NIL, bound);
        plan_append(&chain->plan, step, detail);
    }
    chain_declare(chain, NULL, selectivity);
}

void
chain_where(Chain *chain, Expression *where)
{
    List *conditions = cypher_add_conjuncts(NIL, where);

    for (int i = 0; i < list_length(conditions); i++)
        chain_filter(chain, list_nth(conditions, i), WHERE_SELECTIVITY);
}

static bool
reads_pooled(const Chain *chain, const Expression *expression)
{
    return chain->pooled != NULL && bms_overlap(cypher_add_reads(NULL, expression), chain->pooled);
}

void
chain_define(Chain *chain, Variable variable, const Expression *value)
{
    if (chain_fetch_as(chain, variable, value))
        return;

    Expression *bound = chain_bind_for_rows(chain, value);
    bool is_pooled = reads_pooled(chain, bound) || bound->kind == EXPRESSION_PATH;
    Operator *step = is_pooled ? pooled_column_create(chain->execution, variable, bound)
                               : extend_create(variable, chain_computation(chain, bound), false);

    if (is_pooled)
        chain->pooled = variables_with(chain->pooled, variable);
    step->branches = add_subplans(NIL, bound);
    plan_append(&chain->plan, step, chain_detail(chain, value->span));
    chain_declare(chain, bms_make_singleton(variable), 1);
}

Expression *
chain_bind_to_keep(Chain *chain, const Expression *expression)
{
    if (expression->kind == EXPRESSION_VARIABLE || !reads_pooled(chain, expression))
        return chain_bind_for_rows(chain, expression);

    Variable column = engine_add_variable(chain->plan.engine);

    chain_define(chain, column, expression);
    return cypher_variable(expression->span, column, expression->type);
}

void
chain_keep(Chain *chain, SortBound bound)
{
    VariableSet *pooled = bms_intersect(chain->pooled, chain->plan.possible);

    if (!bms_is_empty(pooled))
        plan_append(&chain->plan, keep_create(chain->execution, pooled, bound), NULL);
}

Variable
chain_key(Chain *chain, Variable variable, TypeSet type)
{
    if ((type & ~(TYPE_ELEMENT | TYPE_BOOLEAN)) == 0)
        return variable;

    Variable key = engine_add_variable(chain->plan.engine);

    plan_append(&chain->plan, key_create(chain->execution, key, variable), NULL);
    chain_declare(chain, bms_make_singleton(key), 1);
    return key;
}

/* A graph has only so many nodes. Of other values, many are taken to recur. */
double
chain_count_kinds(const Chain *chain, const List *items)
{
    double nodes =
        graph_estimate(chain->execution->graph, ORDER_PSOX, &(Fact){.predicate = TERM_LABEL}, 1);
    double rows = chain->plan.rows;
    double kinds = 1;

    for (int i = 0; i < list_length(items) && kinds < rows; i++)
    {
        const Expression *key = ((const Item *) list_nth(items, i))->expression;

        kinds *= key == NULL || key->type == TYPE_RELATIONSHIP ? rows
                 : key->type == TYPE_NODE                      ? nodes
                                                               : Max(sqrt(rows), USUAL_KINDS);
    }
    return Min(kinds, rows);
}

void
chain_distinct(Chain *chain, const List *items)
{
    VariableSet *keys = NULL;

    for (int i = 0; i < list_length(items); i++)
    {
        const Item *item = list_nth(items, i);

        keys =
            bms_add_member(keys, chain_key(chain, item->variable,
                                           item->expression ? item->expression->type : TYPE_ANY));
    }
    chain_keep(chain, (SortBound){0});
    plan_append(&chain->plan, distinct_create(keys), NULL);
    chain->plan.rows = chain->plan.last->estimate = chain_count_kinds(chain, items);
}

VariableSet *
items_variables(const List *items)
{
    VariableSet *variables = NULL;

    for (int i = 0; i < list_length(items); i++)
        variables = bms_add_member(variables, ((const Item *) list_nth(items, i))->variable);
    return variables;
}
