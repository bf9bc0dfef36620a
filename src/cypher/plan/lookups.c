/* lookups.c: finds the conditions that the store's indexes can answer, and prices them. */
#include "graticule.h"

#include <math.h>

#include "cypher/operators/probe.h"
#include "cypher/plan/patterns.h"
#include "engine/plan/estimate.h"

/* Guesses, for a probe that depends on the row. */
#define ITEMS_OF_A_LIST 10
#define SHARE_OF_AN_INTERVAL 0.3
#define NEAR_A_PLACE 10

typedef struct PlannedProbe
{
    Probe probe;
    const Expression *first; /* these as they were before they were bound */
    const Expression *second;
    Execution *execution;
    int64 count; /* of what it finds, if no row has a say in that; or else -1 */
} PlannedProbe;

/* The probes for one element that can be aimed once the same variables are bound. */
typedef struct LookupPlan
{
    Execution *execution;
    Variable element;
    VariableSet *inputs;
    List *probes;
    Span span;
} LookupPlan;

/* A condition that is being looked at. */
typedef struct ProbeSearch
{
    PatternJoin *join;
    PendingCondition *condition;
    List *lookups;
} ProbeSearch;

static LookupPlan *
lookup_for(ProbeSearch *search, Variable element, VariableSet *inputs)
{
    for (int i = 0; i < list_length(search->lookups); i++)
    {
        LookupPlan *lookup = list_nth(search->lookups, i);

        if (lookup->element == element && bms_equal(lookup->inputs, inputs))
            return lookup;
    }

    LookupPlan *lookup = palloc(sizeof(LookupPlan));

    *lookup = (LookupPlan){search->join->chain->execution, element, inputs,
                           .span = search->condition->expression->span};
    search->lookups = lappend(search->lookups, lookup);
    return lookup;
}

/* Two bounds on one key are one interval. */
static bool
close_interval(const LookupPlan *lookup, const Probe *probe)
{
    for (int i = 0; probe->kind == PROBE_BETWEEN && i < list_length(lookup->probes); i++)
    {
        Probe *other = list_nth(lookup->probes, i);

        if (other->kind == PROBE_BETWEEN && other->key == probe->key &&
            (probe->first != NULL ? other->first : other->second) == NULL)
        {
            *(probe->first != NULL ? &other->first : &other->second) =
                probe->first != NULL ? probe->first : probe->second;
            return true;
        }
    }
    return false;
}

/* subject is the element, or for most kinds a property of it. Does nothing if that cannot be. */
static void
add_probe(ProbeSearch *search, const Expression *subject, Probe probe)
{
    PatternJoin *join = search->join;
    Chain *chain = join->chain;
    bool takes_key = !probe_finds_elements(&probe) && probe.kind != PROBE_LABELS;

    if (takes_key && subject->kind != EXPRESSION_PROPERTY)
        return;

    const Expression *element = takes_key ? operand_of(subject, 0) : subject;
    VariableSet *free = bms_union(join->nodes, join->edges);
    VariableSet *inputs = bms_del_members(probe_add_reads(NULL, &probe), chain->plan.possible);

    if (element->kind != EXPRESSION_VARIABLE || !bms_is_member(element->variable, free) ||
        !bms_is_subset(inputs, bms_del_member(free, element->variable)))
        return;

    LookupPlan *lookup = lookup_for(search, element->variable, inputs);

    probe.type = bms_is_member(element->variable, join->nodes) ? TYPE_NODE : TYPE_RELATIONSHIP;
    probe.key = takes_key ? execution_name(chain->execution, TAG_KEY, subject->name) : TERM_LABEL;

    PlannedProbe *planned = palloc(sizeof(PlannedProbe));

    *planned = (PlannedProbe){probe, probe.first, probe.second, chain->execution, -1};
    probe.first = chain_bind(chain, probe.first);
    probe.second = chain_bind(chain, probe.second);
    search->condition->selectivity = 1;
    planned->probe = probe;
    if (!close_interval(lookup, &probe))
        lookup->probes = lappend(lookup->probes, planned);
}

/* The labels that the join asks of some nodes, as conditions. */
static List *
label_tests(const PatternJoin *join, const VariableSet *nodes, bool only_pending)
{
    List *tests = NIL;

    for (const JoinMember *label = join->members; label < join->members + join->label_count;
         label++)
        if (bms_overlap(label->binds, nodes) && !(only_pending && label->is_joined))
            tests = list_append_unique_ptr(tests, unconstify(void *, label->definition));
    return tests;
}

/* The nodes that the join's relationships connect with one. */
static VariableSet *
connected_nodes(const PatternJoin *join, Variable node)
{
    VariableSet *nodes = bms_make_singleton(node);

    for (int count = 0; count < bms_num_members(nodes);)
    {
        count = bms_num_members(nodes);
        for (int i = 0; i < list_length(join->uses); i++)
        {
            const EdgeUse *use = list_nth(join->uses, i);

            query_tick();
            if (bms_is_member(use->from, nodes) || bms_is_member(use->to, nodes))
                nodes = bms_add_member(bms_add_member(nodes, use->from), use->to);
        }
    }
    return nodes;
}

/* A property without which the expression is null; or NULL. */
static const Expression *
required_property(const Expression *expression)
{
    bool is_strict =
        (expression->kind >= EXPRESSION_ADD && expression->kind <= EXPRESSION_NEGATE) ||
        (expression->kind == EXPRESSION_CALL &&
         !(expression->function->flags & (FUNCTION_TAKES_NULL | FUNCTION_COALESCES)));
    const Expression *property = NULL;

    check_stack_depth();
    if (expression->kind == EXPRESSION_PROPERTY &&
        operand_of(expression, 0)->kind == EXPRESSION_VARIABLE)
        return expression;
    for (int i = 0; is_strict && property == NULL && i < list_length(expression->operands); i++)
        property = required_property(operand_of(expression, i));
    return property;
}

/*
 * Makes a hash join of what would be a product. It works the expression out for all the nodes with
 * the right labels, so a node that only its relationships narrow is left to them.
 */
static void
find_computed(ProbeSearch *search, const Expression *computed, const Expression *value)
{
    PatternJoin *join = search->join;
    VariableSet *given = cypher_add_reads(NULL, value);
    Probe probe = {PROBE_COMPUTED, 0, value, computed};

    if (given == NULL || join->chain->plan.engine->source_changes ||
        !bms_get_singleton_member(cypher_add_reads(NULL, computed), &probe.element) ||
        !bms_is_member(probe.element, join->nodes))
        return;

    VariableSet *connected = connected_nodes(join, probe.element);
    const Expression *required = required_property(computed);

    if ((label_tests(join, bms_make_singleton(probe.element), false) == NIL &&
         bms_membership(connected) != BMS_SINGLETON) ||
        bms_overlap(connected, given) || bms_overlap(connected, join->chain->plan.possible))
        return;
    if (required != NULL)
        add_probe(search, required, (Probe){PROBE_PRESENT});
    add_probe(search, cypher_variable(computed->span, probe.element, TYPE_NODE), probe);
}

static void
find_equality(ProbeSearch *search, const Expression *subject, const Expression *value, bool is_list)
{
    if (expression_calls(subject, "id") || expression_calls(subject, "elementId") ||
        expression_calls(subject, "element_id"))
        add_probe(search, operand_of(subject, 0), (Probe){PROBE_IDENTITY, 0, value, NULL, is_list});
    else if (subject->kind == EXPRESSION_VARIABLE)
        add_probe(search, subject, (Probe){PROBE_IDENTITY, 0, value, NULL, is_list});
    else if (subject->kind == EXPRESSION_PROPERTY)
        add_probe(search, subject, (Probe){PROBE_EQUAL, 0, value, NULL, is_list});
    else if (!is_list)
        find_computed(search, subject, value);
}

static void
find_near(ProbeSearch *search, const Expression *call, const Expression *metres)
{
    ProbeKind kind = expression_calls(call, "point.distance") ? PROBE_AROUND : PROBE_NEAR;

    for (int side = 0; side < 2; side++)
        add_probe(search, operand_of(call, side),
                  (Probe){kind, 0, operand_of(call, !side), metres});
}

static void
find_order(ProbeSearch *search, const Expression *lesser, const Expression *greater)
{
    add_probe(search, lesser, (Probe){PROBE_BETWEEN, .second = greater});
    add_probe(search, greater, (Probe){PROBE_BETWEEN, .first = lesser});
    if (expression_calls(lesser, "geo.distance") || expression_calls(lesser, "point.distance"))
        find_near(search, lesser, greater);
}

static void
find_labels(ProbeSearch *search, const Expression *test)
{
    List *names = cypher_label_names(test->labels, LABEL_OR);
    ValueList *labels = value_list_create(list_length(names));

    for (int i = 0; i < list_length(names); i++)
        value_list_add(labels, value_cstring(list_nth(names, i)));
    if (names != NIL && operand_of(test, 0)->type == TYPE_NODE)
        add_probe(
            search, operand_of(test, 0),
            (Probe){PROBE_LABELS, 0, cypher_constant(test->span, value_list(labels)), NULL, true});
}

static void
find_probes(ProbeSearch *search, const Expression *condition)
{
    ExpressionKind kind = condition->kind;
    const Expression *left = condition->operands != NIL ? operand_of(condition, 0) : NULL;
    const Expression *right =
        list_length(condition->operands) > 1 ? operand_of(condition, 1) : NULL;

    if (left == NULL || (condition->holds & (HOLDS_VOLATILE | HOLDS_SUBQUERY)))
        return;
    if (kind == EXPRESSION_EQUAL || kind == EXPRESSION_IN)
        find_equality(search, left, right, kind == EXPRESSION_IN);
    if (kind == EXPRESSION_EQUAL)
        find_equality(search, right, left, false);
    else if (kind == EXPRESSION_LESS || kind == EXPRESSION_LESS_OR_EQUAL)
        find_order(search, left, right);
    else if (kind == EXPRESSION_GREATER || kind == EXPRESSION_GREATER_OR_EQUAL)
        find_order(search, right, left);
    else if (kind == EXPRESSION_NOT && left->kind == EXPRESSION_IS_NULL)
        add_probe(search, operand_of(left, 0), (Probe){PROBE_PRESENT});
    else if (kind == EXPRESSION_LABELS)
        find_labels(search, condition);
    else if (expression_calls(condition, "geo.withinDistance"))
        find_near(search, condition, operand_of(condition, 2));
    else if (expression_calls(condition, "point.withinBBox"))
        add_probe(search, left, (Probe){PROBE_BOX, 0, right, operand_of(condition, 2)});
    else if (expression_calls(condition, "geo.intersects") ||
             expression_calls(condition, "geo.within") ||
             expression_calls(condition, "geo.contains"))
    {
        add_probe(search, left, (Probe){PROBE_MEETS, 0, right});
        add_probe(search, right, (Probe){PROBE_MEETS, 0, left});
    }
}

/* What every row of a write asks for may soon be common. */
static int
growth_of_probe(const Engine *engine)
{
    return engine->source_changes ? 2 : 0;
}

static int64
aim_and_count(Probe *probe, Execution *execution)
{
    probe_aim(probe, execution, NULL);
    return probe->is_fixed ? probe_narrow(probe, execution)
                           : probe_count(probe, execution, PG_INT64_MAX);
}

/* Another value may be so much rarer or more common that another plan is better. */
static bool
renew_probe(void *state)
{
    PlannedProbe *planned = state;

    planned->probe.unordered = 0;
    if (planned->count < 0)
        return true;

    int allowance = growth_of_probe(planned->execution->engine);

    return count_is_alike(planned->count + allowance,
                          aim_and_count(&planned->probe, planned->execution) + allowance);
}

/* How many elements it finds, and of how many. */
static double
estimate_probe(PlannedProbe *planned, double *total)
{
    Execution *execution = planned->execution;
    Probe *probe = &planned->probe;
    Engine *engine = execution->engine;
    FactPattern pattern = {.places[FACT_PREDICATE].id = probe->key};
    double items = probe->is_list ? ITEMS_OF_A_LIST : 1;

    engine->is_reusable &= !probe_is_spatial(probe) && probe->kind != PROBE_COMPUTED;
    engine_add_renewal(engine, renew_probe, planned);
    *total = Max(estimate_facts(engine, &pattern, false), 1);
    if (probe_add_reads(NULL, probe) == NULL)
    {
        probe->is_fixed = !engine->source_changes;
        planned->count = aim_and_count(probe, execution);
        return planned->count + growth_of_probe(engine);
    }
    if (probe_finds_elements(probe))
        return items;
    if (probe->kind == PROBE_EQUAL)
        return items * *total / estimate_distinct(engine, &pattern, *total, FACT_OBJECT);
    return probe->kind == PROBE_BETWEEN ? *total * SHARE_OF_AN_INTERVAL : Min(*total, NEAR_A_PLACE);
}

static bool
is_bound(const JoinMember *self, const JoinProgress *state)
{
    return join_boundness(state, (Place){((const LookupPlan *) self->definition)->element}) !=
           UNBOUND;
}

/* If another member has bound the element, the filters alone do the work. */
static double
lookup_fan_out(const JoinMember *self, const JoinProgress *state)
{
    if (!join_has_inputs(state, self))
        return INFINITY;
    return is_bound(self, state) ? Min(self->size / self->distinct[0], 1) : self->size;
}

/* A branch that gives the nodes of a hash join, with the properties that it needs of them. */
static void
plan_hashed_nodes(const Chain *chain, PlannedProbe *planned)
{
    Probe *probe = &planned->probe;
    Span span = planned->second->span;
    const Expression *required = required_property(planned->second);
    ElementPattern node = {span, .variable = probe->element};
    PathPattern path = {span, .nodes = list_make1(&node)};
    Clause match = {CLAUSE_MATCH, span, .paths = list_make1(&path),
                    .conditions =
                        label_tests(chain->join, bms_make_singleton(probe->element), false)};
    Chain branch = chain_make(chain->execution, plan_begin(chain->plan.engine, NULL));

    if (required != NULL)
        match.conditions =
            lappend(match.conditions,
                    cypher_expression(EXPRESSION_NOT, span,
                                      cypher_expression(EXPRESSION_IS_NULL, span,
                                                        unconstify(Expression *, required), NULL),
                                      NULL));
    plan_patterns(&branch, list_make1(&match));
    probe->second = chain_bind_columns(&branch, planned->second);
    probe->branch = branch.plan.last;
    operator_prepare(probe->branch,
                     cypher_add_reads(bms_make_singleton(probe->element), probe->second));
}

/* As a filter does, a probe must not fail on a node that lacks its labels. */
static void
require_labels(Chain *chain, const VariableSet *nodes)
{
    List *tests = label_tests(chain->join, nodes, true);

    for (int i = 0; i < list_length(tests); i++)
        chain_filter(chain, list_nth(tests, i), 1);
}

static bool
is_plain(const Expression *expression)
{
    while (expression != NULL && expression->kind == EXPRESSION_PROPERTY)
        expression = operand_of(expression, 0);
    return expression == NULL || expression->kind <= EXPRESSION_VARIABLE;
}

static void
append_lookup(PlanBuilder *plan, const JoinMember *self, double fan_out)
{
    Chain *chain = (Chain *) plan;
    const LookupPlan *lookup = self->definition;
    bool is_needed = !chain_has(chain, lookup->element);

    for (int i = 0; is_needed && i < list_length(lookup->probes); i++)
    {
        PlannedProbe *planned = list_nth(lookup->probes, i);
        const Probe *probe = &planned->probe;

        if (!is_plain(probe->first) || (probe->kind != PROBE_COMPUTED && !is_plain(probe->second)))
            require_labels(chain, probe_add_reads(NULL, probe));
        if (probe->kind == PROBE_COMPUTED)
            plan_hashed_nodes(chain, planned);
        if (planned->first != NULL && (planned->first->holds & HOLDS_VARIABLE))
            planned->probe.first = chain_bind_columns(chain, planned->first);
    }
    if (is_needed)
        plan_append(plan, index_lookup_create(lookup->execution, lookup->element, lookup->probes),
                    self->detail);
    plan_bind(plan, self->binds, self->binds, fan_out);
}

/* A probe that is fixed and no better than another is of no use. */
static void
add_lookup(PatternJoin *join, LookupPlan *lookup)
{
    JoinMember member = {.fan_out = lookup_fan_out,
                         .append = append_lookup,
                         .definition = lookup,
                         .binds = bms_make_singleton(lookup->element),
                         .inputs = lookup->inputs,
                         .size = INFINITY,
                         .selectivity = 1,
                         .detail = chain_detail(join->chain, lookup->span)};
    List *probes = NIL;

    for (int i = 0; i < list_length(lookup->probes); i++)
    {
        Probe *probe = list_nth(lookup->probes, i);
        double total;
        double size = estimate_probe(list_nth(lookup->probes, i), &total);

        if (size >= member.size)
            probes = probe->is_fixed ? probes : lappend(probes, probe);
        else
        {
            if (probes != NIL && ((Probe *) linitial(probes))->is_fixed)
                probes = list_delete_first(probes);
            probes = lcons(probe, probes);
            member.size = size;
            member.distinct[0] = total;
        }
    }
    lookup->probes = probes;
    member.certain = member.binds;
    join_add_member(join, member);
}

void
join_add_lookups(PatternJoin *join)
{
    ProbeSearch search = {join};

    for (int i = 0; i < list_length(join->conditions); i++)
    {
        query_tick();
        search.condition = list_nth(join->conditions, i);
        find_probes(&search, search.condition->expression);
    }
    for (int i = 0; i < list_length(search.lookups); i++)
        add_lookup(join, list_nth(search.lookups, i));
}
