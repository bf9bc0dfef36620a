/* compile.c: decides what of a MATCH, and of the projection after it, goes into SQL. */
#include "graticule.h"

#include "cypher/functions/aggregation.h"
#include "cypher/tables/compile.h"
#include "cypher/tables/conditions.h"
#include "cypher/tables/query.h"

/* From so many rows on, a caller who wants only the first few should not wait for all. */
#define MANY_ROWS 2000000

#define MOST_SORTED_ROWS 1000000

static bool
is_self_contained(const PatternJoin *join)
{
    VariableSet *own = bms_union(join->nodes, join->edges);

    for (int i = 0; i < list_length(join->uses); i++)
    {
        const EdgeUse *use = list_nth(join->uses, i);

        if (!bms_is_member(use->variable, join->edges) || !bms_is_member(use->from, join->nodes) ||
            !bms_is_member(use->to, join->nodes))
            return false;
    }
    for (int i = 0; i < join->label_count; i++)
        if (!bms_is_subset(join->members[i].binds, own))
            return false;
    for (int i = 0; i < list_length(join->conditions); i++)
        if (bms_overlap(((const PendingCondition *) list_nth(join->conditions, i))->reads,
                        join->chain->plan.possible))
            return false;
    return !bms_is_empty(join->nodes) && bms_num_members(join->edges) == list_length(join->uses);
}

static void
push_conditions(PatternJoin *join, List **assignments)
{
    ListCell *cell;
    ListCell *way;

    foreach (cell, join->conditions)
    {
        PendingCondition *condition = lfirst(cell);
        bool is_tested = true;

        foreach (way, *assignments)
        {
            Pushing pushing = push_condition(join->chain, lfirst(way), condition->expression);

            if (pushing == PUSHED_NEVER_TRUE)
                *assignments = foreach_delete_current(*assignments, way);
            is_tested &= pushing != PUSHED_IN_PART;
        }
        condition->selectivity = 1;
        if (is_tested)
            join->conditions = foreach_delete_current(join->conditions, cell);
    }
}

/* A key of ORDER BY may name an item. */
static const Expression *
resolve_item(const Projection *projection, const Expression *key)
{
    for (int i = 0; i < list_length(projection->items); i++)
    {
        const Item *item = list_nth(projection->items, i);

        if (expression_is_variable(key, item->variable))
            return item->expression;
    }
    return key;
}

/* False if SQL cannot sort as Cypher does. Both put nulls after all other values. */
static bool
find_ordering(const Translation *translation, const Projection *projection, const char **ordering)
{
    *ordering = NULL;
    for (int i = 0; i < list_length(projection->order); i++)
    {
        const Item *key = list_nth(projection->order, i);
        ColumnOperand operand;

        if (!find_column_operand(translation, resolve_item(projection, key->expression), &operand))
            return false;
        if (operand.column == NULL)
            continue;

        const char *sql = column_sort_key(operand, i == list_length(projection->order) - 1);

        if (sql == NULL)
            return false;
        *ordering = psprintf("%s%s%s%s", *ordering ? *ordering : "", *ordering ? ", " : "", sql,
                             key->is_descending ? " DESC" : "");
    }
    return true;
}

/* The projection still sorts and slices, since there may be several queries. */
static void
push_limit(Chain *chain, QueryPlan *plan, const Projection *projection)
{
    int64 limit = chain_row_count(chain, projection->limit, NO_LIMIT);
    int64 wanted = count_plus(chain_row_count(chain, projection->skip, 0), limit);
    List *orderings = NIL;

    if (limit == NO_LIMIT || wanted > MOST_SORTED_ROWS || projection->aggregates != NIL ||
        projection->is_distinct)
        return;
    for (int i = 0; i < list_length(plan->assignments); i++)
    {
        const char *ordering;

        if (!find_ordering(&(Translation){chain, list_nth(plan->assignments, i)}, projection,
                           &ordering))
            return;
        orderings = lappend(orderings, unconstify(char *, ordering));
    }
    plan->limit = wanted;
    plan->orderings = orderings;
    plan->pages = plan->groups = false;
}

/* Grouping by what an aggregate adds up would leave about as many rows as there were. */
static bool
only_counts(const Projection *projection)
{
    for (int i = 0; i < list_length(projection->aggregates); i++)
    {
        const Expression *call = ((const Item *) list_nth(projection->aggregates, i))->expression;

        if (!call->has_star && !call->is_distinct && call->function->variant != AGGREGATE_COUNT)
            return false;
    }
    return true;
}

static void
suit_later_clauses(const PatternJoin *join, QueryPlan *plan, double rows)
{
    Chain *chain = join->chain;
    const RowDemand *demand = &chain->plan.demand;
    const Projection *next = chain->next != NULL ? chain->next->projection : NULL;
    bool stops_early = demand->stops_early || chain->plan.is_existence;

    plan->pages =
        stops_early || (rows > MANY_ROWS && !demand->may_merge &&
                        (next == NULL || (next->order == NIL && next->aggregates == NIL)));
    plan->groups = demand->may_merge && !stops_early && join->conditions == NIL &&
                   (list_length(join->uses) > 1 || (next != NULL && only_counts(next)));
    if (next == NULL || join->conditions != NIL)
        return;
    push_limit(chain, plan, next);
    for (int i = 0; chain->next->kind == CLAUSE_RETURN && i < list_length(next->items); i++)
    {
        const Expression *item = ((const Item *) list_nth(next->items, i))->expression;

        if (item->kind == EXPRESSION_VARIABLE && (next->order == NIL || plan->limit != NO_LIMIT))
            plan->results = bms_add_member(plan->results, item->variable);
    }
}

bool
compile_to_sql(PatternJoin *join)
{
    Chain *chain = join->chain;
    List *assignments;
    double rows = 0;

    if (!is_self_contained(join) || !find_assignments(join, &assignments))
        return false;
    join_add_uniqueness(join);
    push_conditions(join, &assignments);
    for (int i = 0; i < list_length(assignments); i++)
        rows += ((const Assignment *) list_nth(assignments, i))->rows;

    QueryPlan *plan = chain->query = palloc(sizeof(QueryPlan));

    *plan = (QueryPlan){chain->execution, assignments, bms_union(join->nodes, join->edges),
                        .limit = NO_LIMIT};
    suit_later_clauses(join, plan, rows);
    plan_append(&chain->plan, sql_query_create(plan), NULL);
    chain_declare(chain, plan->elements, Max(rows, 1));
    join->count = join->label_count = 0;
    return true;
}

bool
select_in_sql(Chain *chain, KnownColumn property)
{
    QueryPlan *plan = chain->query;

    if (plan == NULL || !bms_is_member(property.owner, plan->elements))
        return false;
    plan->properties =
        lappend(plan->properties, memcpy(palloc(sizeof property), &property, sizeof property));
    return true;
}
