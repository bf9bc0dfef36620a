/* searches.c: turns a path, or one repeated segment of it, into a program for a search. */
#include "graticule.h"

#include <math.h>

#include "cypher/paths/search.h"
#include "cypher/plan/patterns.h"

/* An estimate goes so many rounds beyond the least. */
#define ESTIMATED_ROUNDS 3

/* What it costs to go on from one vertex, in rows made. */
#define STEP_COST 4
#define START_COST 32

typedef struct SearchMember
{
    SearchPlan plan; /* as written, with neither end given */
    double paths;    /* expected from one start */
    double nodes;    /* in the graph */
} SearchMember;

typedef struct ProgramBuilder
{
    PatternJoin *join;
    const PathPattern *path;
    SearchMember *member;
    PathProgram *program;
    VariableSet *ends;
    VariableSet *own; /* all that the search sets, but for what is derived */
    List *conditions; /* of the whole path, still to be placed */
} ProgramBuilder;

static void
add_condition(ProgramBuilder *builder, List **place, const Expression *condition)
{
    SearchPlan *plan = &builder->member->plan;
    VariableSet *reads = cypher_add_reads(NULL, condition);

    /* A whole match has both its ends, but what is tested on the way needs them beforehand. */
    plan->reads = bms_add_members(
        plan->reads, place == &plan->conditions ? bms_del_members(reads, builder->ends) : reads);
    *place = lappend(*place, chain_bind(builder->join->chain, condition));
}

/* A variable that has a value already gets a stand-in, which must turn out the same. */
static Variable
own_variable(ProgramBuilder *builder, const ElementPattern *element, List **conditions)
{
    Chain *chain = builder->join->chain;
    Variable variable = element->variable;

    if (chain_has(chain, variable) || bms_is_member(variable, builder->own) ||
        bms_is_member(variable, builder->ends) || bms_is_member(variable, builder->join->edges))
    {
        variable = engine_add_variable(chain->plan.engine);
        *conditions =
            lappend(*conditions,
                    cypher_expression(EXPRESSION_EQUAL, element->span,
                                      cypher_variable(element->span, variable, TYPE_ANY),
                                      cypher_variable(element->span, element->variable, TYPE_ANY)));
    }
    builder->own = bms_add_member(builder->own, variable);
    return variable;
}

static ProgramHop
make_hop(ProgramBuilder *builder, const ElementPattern *edge, Variable from, Variable variable,
         Variable to)
{
    builder->member->plan.is_undirected |= edge->direction == DIRECTION_BOTH;
    return (ProgramHop){from,
                        variable,
                        to,
                        join_relation(builder->join, edge),
                        edge->direction == DIRECTION_LEFT ? FACT_OBJECT : FACT_SUBJECT,
                        .number = builder->program->hop_count++};
}

/* The hop that sets all of some variables; or NULL. */
static ProgramHop *
hop_that_sets(const ProgramLeg *leg, const VariableSet *variables)
{
    for (ProgramHop *hop = leg->hops; hop < leg->hops + leg->hop_count; hop++)
        if (bms_is_subset(
                variables,
                variables_with(variables_with(bms_make_singleton(hop->edge), hop->from), hop->to)))
            return hop;
    return NULL;
}

/* For all() or none() of a whole segment's elements: what it asks of one of them; or NULL. */
static Expression *
condition_on_each(const ProgramBuilder *builder, const Segment *segment, const Expression *test,
                  bool *is_of_nodes)
{
    if (test->kind != EXPRESSION_ALL && test->kind != EXPRESSION_NONE)
        return NULL;

    const Expression *list = operand_of(test, 0);
    Expression *each = operand_of(test, 1);
    bool is_group =
        segment->is_starred && segment->groups != NIL &&
        expression_is_variable(list, ((const Item *) linitial(segment->groups))->variable);

    *is_of_nodes = expression_calls(list, "nodes");
    if (!is_group && !((*is_of_nodes || expression_calls(list, "relationships")) &&
                       expression_is_variable(operand_of(list, 0), builder->path->variable)))
        return NULL;
    if ((each->holds & HOLDS_VOLATILE) ||
        !bms_is_subset(cypher_add_reads(NULL, each), builder->join->chain->plan.possible))
        return NULL;
    return test->kind == EXPRESSION_ALL ? each
                                        : cypher_expression(EXPRESSION_NOT, each->span, each, NULL);
}

static void
add_to_hop(ProgramBuilder *builder, ProgramHop *hop, const Expression *test, Expression *each,
           Variable element)
{
    Expression *let = cypher_expression(EXPRESSION_LET, test->span,
                                        cypher_variable(test->span, element, TYPE_ANY), each);

    let->variable = test->variable;
    add_condition(builder, &hop->conditions, let);
}

/* Has the hops test it too, so that no path is followed in vain. True if that is all it takes. */
static bool
push_to_hops(ProgramBuilder *builder, const Segment *segment, ProgramLeg *leg,
             const Expression *test)
{
    bool is_of_nodes;
    Expression *each = condition_on_each(builder, segment, test, &is_of_nodes);

    for (ProgramHop *hop = leg->hops; each != NULL && hop < leg->hops + leg->hop_count; hop++)
    {
        add_to_hop(builder, hop, test, each, is_of_nodes ? hop->from : hop->edge);
        if (is_of_nodes)
            add_to_hop(builder, hop, test, each, hop->to);
    }
    return each != NULL && list_length(builder->path->segments) == 1 &&
           (!is_of_nodes || leg->least > 0);
}

/* A filter on the paths that have been selected must not change which those are. */
static void
push_quantifiers(ProgramBuilder *builder, const Segment *segment, ProgramLeg *leg)
{
    const List *filters = builder->path->selector == SELECT_ALL ? builder->join->conditions : NIL;
    ListCell *cell;

    foreach (cell, builder->conditions)
        if (push_to_hops(builder, segment, leg, lfirst(cell)))
            builder->conditions = foreach_delete_current(builder->conditions, cell);
    foreach (cell, filters)
        push_to_hops(builder, segment, leg, ((const PendingCondition *) lfirst(cell))->expression);
}

static void
build_repeated_leg(ProgramBuilder *builder, const Segment *segment, ProgramLeg *leg)
{
    int count = list_length(segment->edges);
    List *conditions = list_copy(segment->conditions);
    Variable from = own_variable(builder, linitial(segment->nodes), &conditions);

    *leg =
        (ProgramLeg){segment->least, segment->most,  count, palloc(count * sizeof(ProgramHop)), NIL,
                     segment->path,  segment->length};
    for (int i = 0; i < count; i++)
    {
        const ElementPattern *edge = list_nth(segment->edges, i);
        Variable variable = own_variable(builder, edge, &conditions);

        leg->hops[i] =
            make_hop(builder, edge, from, variable,
                     own_variable(builder, list_nth(segment->nodes, i + 1), &conditions));
        from = leg->hops[i].to;
    }
    for (int i = 0; i < list_length(conditions); i++)
    {
        ProgramHop *hop = hop_that_sets(
            leg, bms_int_members(cypher_add_reads(NULL, list_nth(conditions, i)), builder->own));

        add_condition(builder, hop != NULL ? &hop->conditions : &leg->conditions,
                      list_nth(conditions, i));
    }
    if (bms_is_member(leg->path, builder->join->read))
        builder->join->chain->pooled = variables_with(builder->join->chain->pooled, leg->path);
    if (chain_optimizes(builder->join->chain))
        push_quantifiers(builder, segment, leg);
    builder->member->plan.binds =
        bms_add_member(bms_add_member(builder->member->plan.binds, leg->path), leg->length);
}

static void
build_leg(ProgramBuilder *builder, const Segment *segment, ProgramLeg *leg)
{
    if (segment->is_repeated)
    {
        build_repeated_leg(builder, segment, leg);
        return;
    }

    Variable edge = own_variable(builder, linitial(segment->edges), &builder->conditions);

    *leg = (ProgramLeg){1, 1, 1, palloc(sizeof(ProgramHop)), NIL, NO_VARIABLE, NO_VARIABLE};
    leg->hops[0] = make_hop(builder, linitial(segment->edges), NO_VARIABLE, edge, NO_VARIABLE);
    builder->member->plan.binds = bms_add_member(builder->member->plan.binds, edge);
}

/* With the one stop or relationship that it reads, if that is all it reads of the path. */
static List **
place_of(ProgramBuilder *builder, const Expression *condition, const VariableSet *derived)
{
    PathProgram *program = builder->program;
    VariableSet *reads = cypher_add_reads(NULL, condition);
    VariableSet *own = bms_intersect(reads, builder->member->plan.binds);
    int variable;

    if (bms_overlap(reads, derived) || !bms_get_singleton_member(own, &variable))
        return &builder->member->plan.conditions;
    for (int i = 0; i < program->leg_count; i++)
    {
        if (i > 0 && program->stops[i].variable == variable)
            return &program->stops[i].conditions;
        if (program->legs[i].hops[0].edge == variable)
            return &program->legs[i].hops[0].conditions;
    }
    return &builder->member->plan.conditions;
}

/* Returns the variables that the search derives for them. */
static VariableSet *
place_conditions(ProgramBuilder *builder)
{
    const PathPattern *path = builder->path;
    SearchPlan *plan = &builder->member->plan;
    Item whole = {path->value, .variable = path->variable};
    List *items = NIL;
    ListCell *cell;

    foreach (cell, path->segments)
        items = list_concat(items, ((const Segment *) lfirst(cell))->groups);
    if (path->name != NULL)
        items = lappend(items, &whole);

    VariableSet *derived = items_variables(items);

    builder->join->chain->pooled = bms_union(builder->join->chain->pooled, derived);
    foreach (cell, builder->conditions)
        add_condition(builder, place_of(builder, lfirst(cell), derived), lfirst(cell));
    foreach (cell, items)
    {
        const Item *item = lfirst(cell);

        if (!bms_is_member(item->variable, plan->reads))
            continue;

        Item *bound = palloc(sizeof(Item));

        *bound =
            (Item){chain_bind(builder->join->chain, item->expression), .variable = item->variable};
        plan->derived = lappend(plan->derived, bound);
        plan->reads = bms_add_members(
            plan->reads, bms_del_members(cypher_add_reads(NULL, item->expression), plan->binds));
    }
    return derived;
}

static double
estimate_paths(const PatternJoin *join, const PathProgram *program)
{
    double paths = 1;

    for (const ProgramLeg *leg = program->legs; leg < program->legs + program->leg_count; leg++)
    {
        double degree = 1;
        double sum = 0;

        for (int i = 0; i < leg->hop_count; i++)
        {
            JoinMember edges = join_edge_member(join, leg->hops[i].relation, 0, 0, true);

            degree *= edges.size / Max(edges.distinct[FACT_SUBJECT], edges.distinct[FACT_OBJECT]);
        }
        for (int64 more = 0; more <= Min(leg->most - leg->least, ESTIMATED_ROUNDS); more++)
            sum += pow(degree, (double) leg->least + (double) more);
        paths = Min(paths * Min(sum, 1e15), 1e15);
    }
    return paths;
}

static int
count_bound_ends(const JoinMember *self, const JoinProgress *state)
{
    const PathProgram *program = ((const SearchMember *) self->definition)->plan.program;

    return (join_boundness(state, (Place){program->stops[0].variable}) != UNBOUND) +
           (join_boundness(state, (Place){program->stops[program->leg_count].variable}) != UNBOUND);
}

static double
search_fan_out(const JoinMember *self, const JoinProgress *state)
{
    const SearchMember *member = self->definition;
    int bound = count_bound_ends(self, state);

    if (bound == 0 || !join_has_inputs(state, self))
        return INFINITY;
    return bound == 1 ? member->paths : member->paths / member->nodes;
}

static double
search_cost(const JoinMember *self, const JoinProgress *state)
{
    const SearchMember *member = self->definition;
    bool meets = member->plan.selector != SELECT_ALL && count_bound_ends(self, state) == 2;

    return START_COST + (meets ? START_COST * sqrt(member->paths) : STEP_COST * member->paths);
}

static void
append_search(PlanBuilder *builder, const JoinMember *self, double fan_out)
{
    SearchPlan plan = ((const SearchMember *) self->definition)->plan;
    int last = plan.program->leg_count;

    for (int i = 0; i <= last; i += last)
    {
        ProgramStop *stop = &plan.program->stops[i];

        stop->is_given = bms_is_member(stop->variable, builder->possible);
        if (stop->is_given)
        {
            plan.reads = variables_with(plan.reads, stop->variable);
            plan.binds = bms_del_member(bms_copy(plan.binds), stop->variable);
        }
    }
    if (!plan.program->stops[0].is_given)
        plan.program = program_reverse(plan.program);
    plan_append(builder, path_search_operator(&plan), self->detail);
    plan_bind(builder, self->binds, self->binds, fan_out);
}

/* Where only the ends count, and not how often they occur, one path to each is as good as all. */
static bool
needs_one_path(const ProgramBuilder *builder)
{
    const PatternJoin *join = builder->join;
    const ProgramLeg *leg = builder->program->legs;

    return join->chain->plan.demand.ignores_counts && chain_optimizes(join->chain) &&
           builder->program->hop_count == 1 && leg->least <= 1 && leg->most > 1 &&
           builder->member->plan.conditions == NIL && !bms_is_member(leg->path, join->read);
}

void
join_add_search(PatternJoin *join, const Clause *clause, const PathPattern *path, int first,
                int count)
{
    SearchMember *member = palloc0(sizeof(SearchMember));
    SearchPlan *plan = &member->plan;
    PathProgram *program = palloc(sizeof(PathProgram));
    ProgramBuilder builder = {join, path, member, program,
                              .conditions = list_copy(path->conditions)};
    const ElementPattern *start = list_nth(path->nodes, first);
    const ElementPattern *end = list_nth(path->nodes, first + count);
    const Segment *segment = list_nth(path->segments, first);

    *program = (PathProgram){join->chain->execution,
                             mode_of(clause, path),
                             false,
                             count,
                             0,
                             palloc(count * sizeof(ProgramLeg)),
                             palloc0((count + 1) * sizeof(ProgramStop))};
    builder.ends = variables_with(bms_make_singleton(start->variable), end->variable);
    *plan = (SearchPlan){program, .selector = path->selector,
                         .count = chain_row_count(join->chain, path->count, 1),
                         .skips_cycles = path->is_function};
    for (int i = 0; i <= count; i++)
    {
        const ElementPattern *node = list_nth(path->nodes, first + i);

        program->stops[i].variable = i == 0 || i == count
                                         ? node->variable
                                         : own_variable(&builder, node, &builder.conditions);
        plan->binds = bms_add_member(plan->binds, program->stops[i].variable);
        if (i < count)
            build_leg(&builder, list_nth(path->segments, first + i), &program->legs[i]);
    }

    VariableSet *derived = place_conditions(&builder);
    VariableSet *given = bms_del_members(bms_difference(plan->reads, builder.own), derived);

    plan->reads = given;
    if (plan->selector == SELECT_ALL && needs_one_path(&builder))
        plan->selector = SELECT_PATHS;
    member->nodes = Max(join_count_nodes(join), 1);
    member->paths = estimate_paths(join, program);
    if (plan->selector != SELECT_ALL)
        member->paths = Min(member->paths, member->nodes);
    join_add_member(
        join, (JoinMember){.fan_out = search_fan_out,
                           .append = append_search,
                           .cost = search_cost,
                           .definition = member,
                           .binds = plan->binds,
                           .certain = plan->binds,
                           .inputs = given,
                           .selectivity = 1,
                           .detail = chain_detail(join->chain, count == list_length(path->segments)
                                                                   ? path->span
                                                                   : segment->span)});
}
