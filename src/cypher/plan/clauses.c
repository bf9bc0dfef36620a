/* clauses.c: plans statements, unions and subqueries, a clause at a time. */
#include "graticule.h"

#include "cypher/exec/held.h"
#include "cypher/functions/aggregation.h"
#include "cypher/plan/plan.h"
#include "cypher/plan/planning.h"
#include "engine/parallel/placement.h"

#define USUAL_LIST_LENGTH 10

static RowDemand
demand_of_projection(const Clause *clause, RowDemand later)
{
    const Projection *projection = clause->projection;
    RowDemand demand = {.ignores_counts = true, .may_merge = true};

    for (int i = 0; i < list_length(projection->aggregates); i++)
    {
        const Expression *call = ((const Item *) list_nth(projection->aggregates, i))->expression;
        AggregateKind kind = call->function->variant;

        demand.ignores_counts &=
            call->is_distinct || kind == AGGREGATE_MINIMUM || kind == AGGREGATE_MAXIMUM;
        demand.may_merge &= kind != AGGREGATE_COLLECT;
    }
    demand.stops_early = projection->aggregates == NIL && projection->order == NIL &&
                         (projection->limit != NULL || later.stops_early);
    if (projection->aggregates != NIL || projection->is_distinct)
        return demand;
    if (projection->order == NIL && projection->skip == NULL && projection->limit == NULL)
        return later;
    return (RowDemand){demand.stops_early};
}

/* For each clause, and for the end: what it and those after it do with the rows that it is given.
 */
static RowDemand *
find_demands(const Chain *chain, const List *clauses)
{
    int count = list_length(clauses);
    RowDemand *demands = palloc0((count + 1) * sizeof(RowDemand));

    demands[count] = chain->plan.demand;
    for (int i = count - 1; i >= 0 && chain_optimizes(chain); i--)
    {
        const Clause *clause = list_nth(clauses, i);

        if (clause->writes || clause->is_volatile)
            continue;
        demands[i] = clause->projection != NULL ? demand_of_projection(clause, demands[i + 1])
                                                : demands[i + 1];
        if (demands[i].may_merge)
            demands[i].read_later = bms_union(demands[i].read_later, clause->reads);
    }
    return demands;
}

static void
plan_unwind(Chain *chain, const Item *item)
{
    Expression *list = chain_bind_for_rows(chain, item->expression);
    double length = list->kind == EXPRESSION_CONSTANT && list->value.type == VALUE_LIST
                        ? list->value.list->count
                    : item->expression->kind == EXPRESSION_LIST
                        ? list_length(item->expression->operands)
                        : USUAL_LIST_LENGTH;

    plan_append(&chain->plan, unwind_create(chain->execution, item->variable, list),
                chain_detail(chain, list->span));
    chain_declare(chain, bms_make_singleton(item->variable), length);
}

static void
plan_procedure(Chain *chain, const Clause *clause)
{
    plan_unwind(chain, clause->item);
    for (int i = 0; i < list_length(clause->yields); i++)
    {
        const Item *item = list_nth(clause->yields, i);

        chain_define(chain, item->variable, item->expression);
    }
    chain_where(chain, clause->where);
}

/* A property that the branch fetched of an outer variable is lost with a row that has no match. */
static void
plan_optional(Chain *chain, const Clause *clause)
{
    Chain branch = chain_make(chain->execution, plan_branch(&chain->plan, chain->plan.possible));

    branch.known = list_copy(chain->known);
    branch.non_null = chain->non_null;
    branch.pooled = chain->pooled;
    if (clause->kind == CLAUSE_MATCH)
        plan_patterns(&branch, list_make1(unconstify(Clause *, clause)));
    else
        plan_procedure(&branch, clause);
    chain_keep(&branch, (SortBound){0});

    ApplyPlan apply = {bms_difference(branch.plan.possible, chain->plan.possible), true};

    if (clause->is_volatile)
        chain_unroll(chain);
    for (int i = 0; i < list_length(branch.known); i++)
        if (bms_is_member(((const KnownColumn *) list_nth(branch.known, i))->owner, apply.binds))
            chain->known = lappend(chain->known, list_nth(branch.known, i));
    plan_append(&chain->plan, apply_create(&apply, branch.plan.last), NULL);
    chain_declare(chain, apply.binds, Max(branch.plan.rows / Max(chain->plan.rows, 1), 1));
}

static void
plan_call(Chain *chain, const Clause *clause)
{
    const Query *query = clause->query;
    ApplyPlan apply = {items_variables(query->columns), clause->is_optional, query->runs_by_row};

    if (query->columns == NIL)
        return;
    if (query->is_volatile)
        chain_unroll(chain);

    Chain branch = plan_inner_query(chain, query, query->runs_by_row);

    plan_append(&chain->plan, apply_create(&apply, branch.plan.last), NULL);
    chain_declare(chain, apply.binds,
                  branch.plan.rows / (query->runs_by_row ? 1 : Max(chain->plan.rows, 1)));
}

static bool
has_search(const Clause *match, bool counts_repeats)
{
    for (int i = 0; i < list_length(match->paths); i++)
    {
        const PathPattern *path = list_nth(match->paths, i);

        if (path_is_searched_whole(path))
            return true;
        for (int j = 0; counts_repeats && j < list_length(path->segments); j++)
            if (((const Segment *) list_nth(path->segments, j))->is_repeated)
                return true;
    }
    return false;
}

static bool
has_subquery(const List *elements)
{
    for (int i = 0; i < list_length(elements); i++)
    {
        const Expression *properties = ((const ElementPattern *) list_nth(elements, i))->properties;

        if (properties != NULL && (properties->holds & HOLDS_SUBQUERY))
            return true;
    }
    return false;
}

/* Whether a CREATE could tell that an earlier one has not yet run for all rows. */
static bool
searches_graph(const Clause *create)
{
    for (int i = 0; i < list_length(create->paths); i++)
    {
        const PathPattern *path = list_nth(create->paths, i);

        if (has_subquery(path->nodes))
            return true;
        for (int j = 0; j < list_length(path->segments); j++)
            if (has_subquery(((const Segment *) list_nth(path->segments, j))->edges))
                return true;
    }
    return false;
}

static bool
goes_together(const Chain *chain, const Clause *clause, const Clause *next)
{
    if (clause->kind != next->kind)
        return false;
    if (clause->kind == CLAUSE_CREATE)
        return !searches_graph(clause) && !searches_graph(next);
    return clause->kind == CLAUSE_MATCH && chain_optimizes(chain) && !clause->is_optional &&
           !next->is_optional && !clause->is_volatile && !next->is_volatile &&
           !has_search(clause, false) && !has_search(next, true);
}

static void
plan_clauses(Chain *chain, const List *together)
{
    const Clause *clause = linitial(together);

    if (clause->kind == CLAUSE_PROCEDURE)
        (clause->is_optional ? plan_optional : plan_procedure)(chain, clause);
    else if (clause->writes)
        plan_update(chain, together);
    else if (clause->kind == CLAUSE_SUBQUERY)
        plan_call(chain, clause);
    else if (clause->is_optional)
        plan_optional(chain, clause);
    else if (clause->kind == CLAUSE_MATCH)
        plan_patterns(chain, together);
    else if (clause->kind == CLAUSE_UNWIND)
        plan_unwind(chain, clause->item);
    else if (clause->kind != CLAUSE_FINISH)
        plan_projection(chain, clause, false);
}

/* With is_result, returns the items of its RETURN as plan_projection does. */
static List *
plan_part(Chain *chain, const List *clauses, bool is_result)
{
    const RowDemand *demands = find_demands(chain, clauses);

    for (int i = 0; i < list_length(clauses);)
    {
        const Clause *clause = list_nth(clauses, i);
        List *together = NIL;

        query_tick();
        do
            together = lappend(together, list_nth(clauses, i++));
        while (i < list_length(clauses) &&
               goes_together(chain, llast(together), list_nth(clauses, i)));
        chain->plan.demand = clause->is_volatile ? (RowDemand){0} : demands[i];
        chain->next = i < list_length(clauses) ? list_nth(clauses, i) : NULL;
        if (clause->kind == CLAUSE_RETURN && is_result)
            return plan_projection(chain, clause, true);
        plan_clauses(chain, together);
    }
    return NIL;
}

static bool
note_imports(const Computation *self, const TermId *row)
{
    TermId *value = self->state;

    foreach_variable (variable, self->expression)
        *value++ = row[variable];
    return true;
}

/* For plan_projection to bring back after grouping. */
static void
keep_imports(Chain *chain, const Query *query, const List *clauses)
{
    bool groups = false;

    for (int i = 0; i < list_length(clauses); i++)
    {
        const Projection *projection = ((const Clause *) list_nth(clauses, i))->projection;

        groups |= projection != NULL && projection->aggregates != NIL;
    }
    if (!groups || query->imports == NULL)
        return;

    Computation *note = palloc(sizeof(Computation));

    chain->imports = query->imports;
    chain->imported = palloc(bms_num_members(query->imports) * sizeof(TermId));
    *note = (Computation){query->imports, NO_VARIABLE, .test = note_imports,
                          .state = chain->imported, .expression = query->imports};
    plan_append(&chain->plan, filter_create(list_make1(note)), NULL);
    chain->plan.last->is_idle = true;
}

static void
plan_columns(Chain *chain, const Query *query, const List *clauses)
{
    const Clause *last = llast(clauses);

    keep_imports(chain, query, clauses);
    plan_part(chain, clauses, false);
    for (int i = 0; i < list_length(query->columns); i++)
    {
        const Item *column = list_nth(query->columns, i);
        const Item *item = list_nth(last->projection->items, i);

        for (int j = 0; strcmp(item->name, column->name) != 0; j++)
            item = list_nth(last->projection->items, j);
        chain_define(chain, column->variable,
                     cypher_variable(last->span, item->variable, TYPE_ANY));
        chain->plan.last->is_idle = true;
    }
    chain_keep(chain, (SortBound){0});
}

static void
plan_query(Chain *chain, const Query *query)
{
    List *branches = NIL;
    double rows = 0;

    check_stack_depth();
    if (list_length(query->parts) == 1)
    {
        plan_columns(chain, query, linitial(query->parts));
        return;
    }
    for (int i = 0; i < list_length(query->parts); i++)
    {
        Chain branch =
            chain_make(chain->execution, plan_branch(&chain->plan, chain->plan.possible));

        branch.pooled = chain->pooled;
        plan_columns(&branch, query, list_nth(query->parts, i));
        branches = lappend(branches, branch.plan.last);
        rows += branch.plan.rows;
    }
    plan_append(&chain->plan, union_create(branches), NULL);
    chain_declare(chain, items_variables(query->columns), rows / Max(chain->plan.rows, 1));
    if (query->is_distinct)
        chain_distinct(chain, query->columns);
}

/* The imports may be locals, which the outer chain knows nothing of. */
static Chain
begin_inner(const Chain *outer, PlanBuilder plan, RowDemand demand)
{
    plan.certain = plan.possible;
    plan.demand = demand;
    return (Chain){plan, outer->execution, .pooled = outer->pooled};
}

Chain
plan_inner_query(const Chain *outer, const Query *query, bool runs_by_row)
{
    Chain inner = begin_inner(
        outer, (runs_by_row ? plan_subquery : plan_branch)(&outer->plan, query->imports),
        (RowDemand){0});

    plan_query(&inner, query);
    return inner;
}

Existence *
plan_inner_existence(const Chain *outer, const Query *query, Operator **last)
{
    Chain inner =
        begin_inner(outer,
                    query->runs_by_row ? plan_subquery(&outer->plan, query->imports)
                                       : plan_existence(&outer->plan, query->imports, true),
                    (RowDemand){.ignores_counts = chain_optimizes(outer)});

    plan_query(&inner, query);
    if (last != NULL)
        *last = inner.plan.last;
    return existence_create(inner.plan.last, query->is_volatile ||
                                                 outer->plan.engine->source_changes ||
                                                 bms_overlap(query->imports, outer->pooled));
}

static void
allow_workers(Execution *execution, Operator *last)
{
    const CypherCall *call = execution->call;

    if (list_length(call->script->statements) == 1 && !call->script->writes &&
        !execution->statement->query->is_volatile)
        plan_parallel(last, &(Job){call->sql, "graticule_cypher_worker", NULL, cypher_write_held,
                                   cypher_read_held, execution});
}

StatementPlan
cypher_plan(Execution *execution)
{
    const Query *query = execution->statement->query;
    Chain chain = chain_make(execution, plan_begin(execution->engine, NULL));
    StatementPlan plan = {0};

    if (list_length(query->parts) == 1)
        plan.results = plan_part(&chain, linitial(query->parts), true);
    else
        plan_query(&chain, query);
    for (int i = 0; list_length(query->parts) > 1 && i < list_length(query->columns); i++)
        plan.results = lappend(
            plan.results,
            cypher_variable((Span){0}, ((Item *) list_nth(query->columns, i))->variable, TYPE_ANY));
    for (int i = 0; i < list_length(plan.results); i++)
        plan.reads = cypher_add_reads(plan.reads, list_nth(plan.results, i));
    plan.last = chain.plan.last;
    plan.rows = query->columns != NIL ? chain.plan.rows : 0;
    allow_workers(execution, plan.last);
    operator_prepare(plan.last, plan.reads);
    branch_run_row(plan.last, NULL);
    return plan;
}
