/* match.c: describes the patterns of MATCH to the engine as a join, and places its filters. */
#include "graticule.h"

#include <math.h>

#include "cypher/plan/patterns.h"
#include "cypher/tables/compile.h"
#include "engine/plan/estimate.h"
#include "engine/source/element_source.h"
#include "value/id_set.h"

#define CONDITION_SELECTIVITY 0.5
#define LEAST_FAN_OUT 4

/* What a node may come to have while a query writes. */
#define GROWN_DEGREE 8

/* Reading a whole relation pays if the join starts from one row for so many of its edges. */
#define EDGES_PER_START 256

/* With more relationships than this, a start may lead to more rows than that. */
#define SHORT_PATTERN 2

JoinMember *
join_add_member(PatternJoin *join, JoinMember member)
{
    query_tick();
    join->members = array_grow(join->members, &join->capacity, join->count + 1, sizeof(JoinMember));
    join->members[join->count] = member;
    return &join->members[join->count++];
}

void
join_add_condition(PatternJoin *join, Expression *condition)
{
    PendingCondition *pending = palloc(sizeof(PendingCondition));

    *pending =
        (PendingCondition){condition, cypher_add_reads(NULL, condition),
                           condition->kind == EXPRESSION_NOT_EQUAL ? 1 : CONDITION_SELECTIVITY};
    join->conditions = lappend(join->conditions, pending);
    join->read = bms_add_members(join->read, pending->reads);
}

TermId
join_relation(const PatternJoin *join, const ElementPattern *edge)
{
    Execution *execution = join->chain->execution;
    int count = list_length(edge->types);
    TermId *types = palloc(count * sizeof(TermId));

    for (int i = 0; i < count; i++)
    {
        query_tick();
        types[i] = execution_name(execution, TAG_EDGE_LABEL, list_nth(edge->types, i));
    }
    /* Any type stands for those that the graph has now. */
    execution->engine->rests_on_facts |= count == 0 && !execution->engine->source_changes;
    return element_source_relation(execution->engine->source, types,
                                   count > 0 ? ids_sort_distinct(types, count) : -1,
                                   edge->direction == DIRECTION_BOTH);
}

static double
allowance(const PatternJoin *join)
{
    return join->chain->plan.engine->source_changes ? GROWTH_ALLOWANCE : 0;
}

double
join_count_nodes(const PatternJoin *join)
{
    return graph_estimate(join->chain->execution->graph, ORDER_PSOX,
                          &(Fact){.predicate = TERM_LABEL}, 1) +
           2 * allowance(join);
}

double
join_edges_to_read(const PatternJoin *join)
{
    const PlanBuilder *plan = &join->chain->plan;
    double starts = INFINITY;

    for (int i = 0; i < join->count; i++)
        if (join->members[i].inputs == NULL)
            starts = Min(starts, join->members[i].size);
    for (int i = 0; i < list_length(join->uses); i++)
    {
        const EdgeUse *use = list_nth(join->uses, i);

        if (chain_has(join->chain, use->from) || chain_has(join->chain, use->to))
            starts = Min(starts, 1);
    }
    return plan->demand.stops_early || plan->rows <= 0
               ? 0
               : starts * plan->rows * Max(EDGES_PER_START, join->rows_per_start);
}

static FactPattern
make_pattern(Variable subject, TermId predicate, Place object, ScanExtra extra)
{
    return (FactPattern){{{subject}, {NO_VARIABLE, predicate}, object, {NO_VARIABLE}}, extra};
}

JoinMember
join_edge_member(const PatternJoin *join, TermId relation, Variable from, Variable to,
                 bool with_degrees)
{
    Engine *engine = join->chain->plan.engine;
    FactPattern pattern = make_pattern(from, relation, (Place){to}, EXTRA_EDGE);
    JoinMember member = join_member_of_pattern(engine, &pattern);
    double size = member.size;

    member.size += GROWN_DEGREE * allowance(join);
    for (int end = FACT_SUBJECT; (with_degrees || engine->source_changes) && end <= FACT_OBJECT;
         end += FACT_OBJECT)
        member.distinct[end] =
            (engine->optimize ? estimate_distinct(engine, &pattern, size, end) : 1) +
            allowance(join);
    return member;
}

static void
add_label(PatternJoin *join, const Expression *test, const char *name)
{
    Chain *chain = join->chain;
    Place label = {NO_VARIABLE, execution_name(chain->execution, TAG_VERTEX_LABEL, name)};
    FactPattern pattern =
        make_pattern(operand_of(test, 0)->variable, TERM_LABEL, label, EXTRA_NONE);

    pattern.is_label = true;

    JoinMember *member =
        join_add_member(join, join_member_of_pattern(chain->plan.engine, &pattern));

    member->size += allowance(join);
    member->detail = chain_detail(chain, test->span);
    member->definition = test;
    join->label_count++;
}

static void
add_condition_or_labels(PatternJoin *join, Expression *condition)
{
    const Expression *node = condition->kind == EXPRESSION_LABELS ? operand_of(condition, 0) : NULL;
    List *names = NIL;

    if (node != NULL && node->kind == EXPRESSION_VARIABLE && node->type == TYPE_NODE &&
        chain_optimizes(join->chain) &&
        (chain_has(join->chain, node->variable) || bms_is_member(node->variable, join->nodes)))
        names = cypher_label_names(condition->labels, LABEL_AND);
    if (names == NIL)
        join_add_condition(join, condition);
    for (int i = 0; i < list_length(names); i++)
        add_label(join, condition, list_nth(names, i));
}

static void
add_definition(PatternJoin *join, Variable variable, Expression *value)
{
    Item *definition = palloc(sizeof(Item));

    *definition = (Item){value, .variable = variable};
    join->definitions = lappend(join->definitions, definition);
    join->read = cypher_add_reads(join->read, value);
}

/* length() of a named path then needs no path. */
static void
add_length(PatternJoin *join, const PathPattern *path)
{
    Variable column = engine_add_variable(join->chain->plan.engine);
    Expression *fixed = cypher_constant(path->span, value_long(0));
    Expression *sum = fixed;

    for (int i = 0; i < list_length(path->segments); i++)
    {
        const Segment *segment = list_nth(path->segments, i);

        fixed->value.integer += !segment->is_repeated;
        if (segment->is_repeated)
            sum = cypher_expression(EXPRESSION_ADD, path->span, sum,
                                    cypher_variable(path->span, segment->length, TYPE_INTEGER));
    }
    add_definition(join, column, sum);
    chain_note_column(join->chain, path->variable, TERM_NONE, column);
}

static void
add_segment(PatternJoin *join, const Clause *clause, const PathPattern *path, int number)
{
    const Segment *segment = list_nth(path->segments, number);
    const ElementPattern *edge = linitial(segment->edges);
    int is_left = edge->direction == DIRECTION_LEFT;
    EdgeUse *use = palloc(sizeof(EdgeUse));

    *use = (EdgeUse){clause,
                     path,
                     segment,
                     segment->is_repeated ? segment->path : edge->variable,
                     node_variable(path, number + is_left),
                     node_variable(path, number + !is_left),
                     .loops = -1};
    join->uses = lappend(join->uses, use);
    if (!segment->is_repeated && !path_is_searched_whole(path))
    {
        use->relation = join_relation(join, edge);
        if (!chain_has(join->chain, edge->variable))
            join->edges = bms_add_member(join->edges, edge->variable);
        if (clause->kind == CLAUSE_MERGE)
            join->read = bms_add_member(join->read, edge->variable);
    }
    for (int i = 0; i < list_length(segment->groups); i++)
    {
        const Item *group = list_nth(segment->groups, i);

        if (bms_is_member(group->variable, join->read))
            add_definition(join, group->variable, group->expression);
    }
}

static void
add_path(PatternJoin *join, const Clause *clause, const PathPattern *path)
{
    int last = list_length(path->segments);

    if (path->name != NULL && bms_is_member(path->variable, join->read))
    {
        if (chain_optimizes(join->chain))
            add_length(join, path);
        add_definition(join, path->variable, path->value);
        if (chain_optimizes(join->chain))
            join->chain->non_null = variables_with(join->chain->non_null, path->variable);
    }
    for (int i = 0; i <= last; i++)
        if (!chain_has(join->chain, node_variable(path, i)) &&
            (i == 0 || i == last || !path_is_searched_whole(path)))
            join->nodes = bms_add_member(join->nodes, node_variable(path, i));
    for (int i = 0; i < last; i++)
        add_segment(join, clause, path, i);
    if (last == 0 && chain_has(join->chain, node_variable(path, 0)))
        join_add_condition(
            join,
            cypher_call(&cypher_require_node,
                        cypher_variable(path->span, node_variable(path, 0), TYPE_NODE), NULL));
}

/* An edge that nothing reads has no variable, so that the engine may count it. */
static void
add_edge(PatternJoin *join, const EdgeUse *use, int number)
{
    JoinMember *member =
        join_add_member(join, join_edge_member(join, use->relation, use->from, use->to, false));
    const ElementPattern *before = list_nth(use->path->nodes, number);
    const ElementPattern *after = list_nth(use->path->nodes, number + 1);

    member->detail = chain_detail(join->chain, (Span){before->span.start, after->span.end});
    member->implies = use->labels;
    if (bms_is_member(use->variable, join->read) || !chain_optimizes(join->chain))
    {
        member->pattern.places[FACT_EXTRA].variable = use->variable;
        member->certain = member->binds = bms_add_member(member->binds, use->variable);
    }
}

static void
add_edges_and_searches(PatternJoin *join)
{
    int number = 0;

    for (int i = 0; i < list_length(join->uses); i++)
    {
        const EdgeUse *use = list_nth(join->uses, i);
        bool is_whole = path_is_searched_whole(use->path);

        number = use->segment == linitial(use->path->segments) ? 0 : number + 1;
        if (is_whole && number == 0)
            join_add_search(join, use->clause, use->path, 0, list_length(use->path->segments));
        else if (!is_whole && use->segment->is_repeated)
            join_add_search(join, use->clause, use->path, number, 1);
        else if (!is_whole && !use->is_spoke)
            add_edge(join, use, number);
    }
}

static double
all_nodes_fan_out(const JoinMember *self, const JoinProgress *state)
{
    return join_boundness(state, self->pattern.places[FACT_SUBJECT]) == UNBOUND ? self->size : 1;
}

static double
all_nodes_cost(const JoinMember *self, const JoinProgress *state)
{
    return 0;
}

static void
append_all_nodes(PlanBuilder *plan, const JoinMember *self, double fan_out)
{
    if (bms_is_subset(self->binds, plan->possible))
        return;
    plan_append(plan, scan_create(&(ScanPlan){self->pattern, .key = -1}), " all nodes");
    plan_bind(plan, self->binds, self->binds, fan_out);
}

/* For each node that no pattern of facts would bind. It does nothing if another member has. */
static void
add_all_nodes(PatternJoin *join)
{
    VariableSet *unbound = bms_copy(join->nodes);

    for (int i = 0; i < join->count; i++)
        if (join->members[i].append == NULL)
            unbound = bms_del_members(unbound, join->members[i].binds);
    foreach_variable (node, unbound)
        join_add_member(join, (JoinMember){.fan_out = all_nodes_fan_out,
                                           .append = append_all_nodes,
                                           .cost = all_nodes_cost,
                                           .pattern = make_pattern(
                                               node, TERM_LABEL, (Place){NO_VARIABLE}, EXTRA_NONE),
                                           .binds = bms_make_singleton(node),
                                           .certain = bms_make_singleton(node),
                                           .size = join_count_nodes(join),
                                           .selectivity = 1});
}

/* A condition waits for its nodes' labels, so that it does not fail on a node of another kind. */
static void
place_conditions(PatternJoin *join, int refused)
{
    VariableSet *ready = bms_copy(join->chain->plan.possible);
    ListCell *cell;

    for (int i = 0; i < join->label_count; i++)
        if (!join->members[i].is_joined)
            ready = bms_del_members(ready, join->members[i].binds);
    foreach (cell, join->conditions)
    {
        const PendingCondition *condition = lfirst(cell);

        CHECK_FOR_INTERRUPTS();
        if ((condition->expression->holds & refused) || !bms_is_subset(condition->reads, ready))
            continue;
        chain_filter(join->chain, condition->expression, condition->selectivity);
        join->conditions = foreach_delete_current(join->conditions, cell);
    }
    bms_free(ready);
}

/* A property is fetched once for a row, and not again for each that the next member makes of it. */
static void
fetch_before_fan_out(PatternJoin *join)
{
    const PlanBuilder *plan = &join->chain->plan;
    bool pays = plan->next_fan_out >= LEAST_FAN_OUT && plan->rows >= BATCH_ROWS &&
                !plan->engine->source->is_mapped;

    for (int i = 0; pays && i < list_length(join->conditions); i++)
        chain_fetch_ahead(join->chain,
                          ((const PendingCondition *) list_nth(join->conditions, i))->expression);
}

static void
place_ready(PlanBuilder *plan)
{
    PatternJoin *join = ((Chain *) plan)->join;
    ListCell *cell;

    place_conditions(join, HOLDS_SUBQUERY | HOLDS_VOLATILE);
    foreach (cell, join->definitions)
    {
        const Item *definition = lfirst(cell);
        VariableSet *reads = cypher_add_reads(NULL, definition->expression);

        if (bms_is_subset(reads, plan->possible))
        {
            chain_define(join->chain, definition->variable, definition->expression);
            plan->last->is_idle = true;
            join->definitions = foreach_delete_current(join->definitions, cell);
        }
        bms_free(reads);
    }
    place_conditions(join, HOLDS_VOLATILE);
    fetch_before_fan_out(join);
}

/* Whether it is likely to fold into a scan. */
static bool
is_exclusion(const PendingCondition *condition)
{
    const Expression *test = condition->expression;

    return tells_nodes_apart(test) ||
           (test->kind == EXPRESSION_NOT && operand_of(test, 0)->kind == EXPRESSION_EXISTS &&
            bms_num_members(condition->reads) == 2);
}

/* A condition on one variable is tested as soon as that is bound, and does not keep it alive. */
static void
note_later_reads(PatternJoin *join)
{
    RowDemand *demand = &join->chain->plan.demand;

    /* Merging keeps rows, which those with pooled values must not be. */
    demand->may_merge &= bms_is_empty(join->chain->pooled) && join->definitions == NIL;
    if (!demand->may_merge)
        return;
    demand->read_later = bms_union(demand->read_later, join->spoke_reads);
    for (int i = 0; i < list_length(join->conditions); i++)
    {
        const PendingCondition *condition = list_nth(join->conditions, i);

        if (bms_membership(condition->reads) != BMS_MULTIPLE)
            continue;

        RowTest *test = palloc(sizeof(RowTest));

        *test = (RowTest){condition->reads, is_exclusion(condition)};
        demand->tests = lappend(demand->tests, test);
    }
}

/* Each relationship is taken in the direction that fans out least. */
static double
estimate_rows_per_start(const PatternJoin *join)
{
    double rows = 1;

    for (int i = 0; i < list_length(join->uses); i++)
    {
        const EdgeUse *use = list_nth(join->uses, i);

        if (use->relation == TERM_NONE)
            continue;

        JoinMember edges = join_edge_member(join, use->relation, use->from, use->to, true);

        rows *= edges.size / Max(Max(edges.distinct[FACT_SUBJECT], edges.distinct[FACT_OBJECT]), 1);
    }
    return rows;
}

static void
add_members(PatternJoin *join)
{
    if (chain_optimizes(join->chain))
    {
        join_add_lookups(join);
        if (list_length(join->uses) > SHORT_PATTERN && !join->chain->plan.engine->source->is_mapped)
            join->rows_per_start = estimate_rows_per_start(join);
        join_imply_labels(join);
        join_take_out_spokes(join);
    }
    join_add_uniqueness(join);
    add_edges_and_searches(join);
    add_all_nodes(join);
    note_later_reads(join);
}

void
plan_patterns(Chain *chain, const List *clauses)
{
    PatternJoin join = {chain, .read = bms_copy(chain->execution->statement->read)};
    ListCell *cell;

    foreach (cell, clauses)
        for (int i = 0; i < list_length(((const Clause *) lfirst(cell))->paths); i++)
            add_path(&join, lfirst(cell), list_nth(((const Clause *) lfirst(cell))->paths, i));
    foreach (cell, clauses)
        for (int i = 0; i < list_length(((const Clause *) lfirst(cell))->conditions); i++)
            add_condition_or_labels(&join,
                                    list_nth(((const Clause *) lfirst(cell))->conditions, i));
    if (!chain->plan.engine->source->is_mapped || !chain_optimizes(chain) || !compile_to_sql(&join))
        add_members(&join);
    chain->join = &join;
    place_ready(&chain->plan);
    if (join.count > 0)
        plan_join(&chain->plan, join.members, (int) join.count, place_ready);
    join_append_spokes(&join);
    place_conditions(&join, 0);
    if (join.conditions != NIL || join.definitions != NIL)
        elog(ERROR, "a condition of a pattern reads a variable that nothing binds");
    chain->join = NULL;
    if (chain_optimizes(chain))
        chain->non_null = bms_add_members(bms_union(chain->non_null, join.nodes), join.edges);
}
