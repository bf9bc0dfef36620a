/* match_join.c: describes a conjunction's hops and tests to the engine, and reads its batches. */
#include "graticule.h"

#include <math.h>

#include "utils/memutils.h"

#include "engine/explain.h"
#include "engine/plan/join.h"
#include "engine/source/element_source.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/match/match_join.h"
#include "store/model/elements.h"

#define TEST_SELECTIVITY 0.5

/* A label that each match is given. */
typedef struct Output
{
    const Labels *labels;
    Variable variable;
    bool is_edge;
    InputRef column;
    ValueEdge edge;
} Output;

struct MatchJoin
{
    Run *run;
    const Conjunction *conjunction;
    Engine *engine;
    MemoryContext scratch; /* for one test, or one match */
    Operator *plan;
    TermId *given; /* by Variable */

    int output_count;
    Output *outputs;
    Traverser *path; /* an object for each output */
};

/* A has() step as a member of the join. If it can list what passes, the join may start there. */
typedef struct Test
{
    MatchJoin *join;
    const MatchTest *test;
    Condition *condition;
    Variable variable;
    bool is_edge;
    Lookup lookup;
    double selectivity;

    TermId *passing;
    int64 passing_count;
    int64 capacity;
} Test;

static Value
element_value(const MatchJoin *join, TermId id, bool is_edge, ValueEdge *storage)
{
    Fact fact;

    if (!is_edge)
        return value_vertex(id);
    if (!element_fact(join->run->graph, id, &fact))
        fail(ERRCODE_DATA_CORRUPTED, "graph data is damaged: an edge is missing from an index");
    *storage = (ValueEdge){fact.subject, fact.predicate, fact.object, fact.extra};
    return value_edge_at(storage);
}

static const char *
variable_text(const MatchJoin *join, Variable variable)
{
    ListCell *cell;

    foreach (cell, join->conjunction->labels)
    {
        const MatchLabel *label = lfirst(cell);

        if (conjunction_resolve(join->conjunction, label->variable) == variable)
            return value_to_cstring(label->name->text, NULL);
    }
    return psprintf("#%d", variable);
}

/* As in "a.out("knows") = b". other may be NO_VARIABLE. */
static const char *
describe(const MatchJoin *join, Variable variable, const Step *step, Variable other)
{
    if (!join->run->explains)
        return NULL;

    Step bare = step->written != NULL ? *step->written : *step;

    bare.labels = NIL;
    return psprintf(" %s.%s%s%s", variable_text(join, variable), step_to_cstring(&bare),
                    other == NO_VARIABLE ? "" : " = ",
                    other == NO_VARIABLE ? "" : variable_text(join, other));
}

static JoinMember
member_of_hop(MatchJoin *join, const MatchHop *hop)
{
    const Step *step = hop->step;
    Variable tail = conjunction_resolve(join->conjunction, hop->tail);
    Variable head = conjunction_resolve(join->conjunction, hop->head);
    TermId *labels = palloc(step->count * sizeof(TermId));
    int count = 0;

    for (int i = 0; i < step->count; i++)
    {
        labels[count] = view_name_term(join->run, TAG_EDGE_LABEL, step->arguments[i]);
        count += labels[count] != TERM_NONE;
    }

    TermId relation = element_source_relation(join->engine->source, labels,
                                              step->count == 0 ? -1 : count, hop->is_undirected);
    FactPattern pattern = {.places = {{tail},
                                      {NO_VARIABLE, relation},
                                      {head},
                                      {conjunction_resolve(join->conjunction, hop->edge)}},
                           .extra = EXTRA_EDGE};
    JoinMember member = join_member_of_pattern(join->engine, &pattern);
    bool is_inward = step->def->name[0] == 'i';

    member.detail = describe(join, is_inward ? head : tail, step, is_inward ? tail : head);
    return member;
}

static bool
passes_condition(const Computation *self, const TermId *row)
{
    const Test *test = self->state;
    MemoryContext caller = MemoryContextSwitchTo(test->join->scratch);
    ValueEdge edge = {.id = row[test->variable]};

    /* An edge's id is enough to find its properties. */
    bool passes = condition_test(test->condition,
                                 test->is_edge && test->condition->kind == CONDITION_PROPERTY
                                     ? value_edge_at(&edge)
                                     : element_value(test->join, edge.id, test->is_edge, &edge));

    MemoryContextReset(MemoryContextSwitchTo(caller));
    return passes;
}

static bool
add_passing(void *context, TermId element, const ValueEdge *edge)
{
    Test *test = context;

    test->passing =
        array_grow(test->passing, &test->capacity, test->passing_count + 1, sizeof(TermId));
    test->passing[test->passing_count++] = element;
    return true;
}

static void
list_passing(Test *test)
{
    const ValueList *ids = test->condition->alternatives;
    Value vertex;

    test->passing = array_grow(NULL, &test->capacity, 1, sizeof(TermId));
    if (test->condition->kind != CONDITION_ID)
        lookup_each(&test->lookup, false, add_passing, test);
    for (int i = 0; test->condition->kind == CONDITION_ID && i < ids->count; i++)
    {
        query_tick();
        if (view_find(test->join->run, VALUE_VERTEX, ids->items[i], &vertex))
            add_passing(test, vertex.vertex, NULL);
    }
    test->passing_count = ids_sort_distinct(test->passing, test->passing_count);
}

static double
test_fan_out(const JoinMember *member, const JoinProgress *progress)
{
    const Test *test = member->definition;

    if (!join_has_inputs(progress, member))
        return INFINITY;
    return join_boundness(progress, (Place){test->variable}) == UNBOUND ? member->size
                                                                        : test->selectivity;
}

static void
append_test(PlanBuilder *plan, const JoinMember *member, double fan_out)
{
    Test *test = unconstify(Test *, (const Test *) member->definition);
    Computation *computation = palloc(sizeof(Computation));
    Variable other = conjunction_resolve(test->join->conjunction, test->test->other);
    Operator *step;

    *computation = (Computation){.reads = bms_union(member->binds, member->inputs),
                                 .variable = NO_VARIABLE,
                                 .test = passes_condition,
                                 .state = test};

    /* Ids always tell whether two elements are the same, so such a formula covers every row. */
    if (other != NO_VARIABLE)
        computation->formula =
            formula_make(test->test->wants_same ? FORMULA_EQUAL : FORMULA_NOT_EQUAL,
                         formula_of_term((Place){test->variable}), formula_of_term((Place){other}));
    if (bms_is_member(test->variable, plan->certain))
        step = filter_create(list_make1(computation));
    else
    {
        list_passing(test);
        step = id_list_create(test->variable, test->passing, test->passing_count);
    }
    plan_append(plan, step, member->detail);
    plan_bind(plan, member->binds, member->binds, fan_out);
}

/* The one label that a condition lets a vertex have, or TERM_NONE. */
static TermId
only_label(const Test *test)
{
    const ValueList *labels = test->condition->alternatives;

    if (test->is_edge || test->condition->kind != CONDITION_LABEL || labels == NULL ||
        labels->count != 1 || labels->items[0].type != VALUE_STRING ||
        value_is_text(labels->items[0], DEFAULT_VERTEX_LABEL))
        return TERM_NONE;
    return view_name_term(test->join->run, TAG_VERTEX_LABEL, labels->items[0]);
}

/* How many vertices can pass, if they can be listed; or else -1. */
static int64
count_passing(Test *test)
{
    if (test->is_edge)
        return -1;
    if (test->condition->kind == CONDITION_ID)
        return test->condition->alternatives != NULL ? test->condition->alternatives->count : -1;
    return lookup_prepare(test->condition, VALUE_VERTEX, &test->lookup) ? test->lookup.estimate
                                                                        : -1;
}

static JoinMember
member_of_test(MatchJoin *join, const MatchTest *match_test)
{
    Variable variable = conjunction_resolve(join->conjunction, match_test->variable);
    Test *test = palloc(sizeof(Test));
    JoinMember member = {
        test_fan_out, append_test, test, .selectivity = 1,
        .inputs = variables_with(bms_make_singleton(variable),
                                 conjunction_resolve(join->conjunction, match_test->other))};

    *test = (Test){.join = join,
                   .test = match_test,
                   .variable = variable,
                   .is_edge = conjunction_element(join->conjunction, variable)->is_edge,
                   .selectivity = TEST_SELECTIVITY};
    if (match_test->other == NO_VARIABLE)
    {
        test->condition = condition_create(join->run, match_test->step);

        TermId label = only_label(test);

        if (label != TERM_NONE)
            member = join_member_of_pattern(
                join->engine,
                &(FactPattern){
                    {{variable}, {NO_VARIABLE, TERM_LABEL}, {NO_VARIABLE, label}, {NO_VARIABLE}},
                    .is_label = true});
        else if ((member.size = count_passing(test)) >= 0)
        {
            member.binds = member.certain = member.inputs;
            member.inputs = NULL;
            test->selectivity = fmin(member.size / fmax(view_size(join->run, VALUE_VERTEX), 1), 1);
        }
    }
    member.detail = describe(join, variable, match_test->step, NO_VARIABLE);
    return member;
}

/* Returns their variables. */
static VariableSet *
choose_outputs(MatchJoin *join, const List *wanted)
{
    const Conjunction *conjunction = join->conjunction;
    VariableSet *variables = NULL;
    ListCell *cell;

    join->outputs = palloc(list_length(conjunction->labels) * sizeof(Output));
    join->path = palloc(list_length(conjunction->labels) * sizeof(Traverser));
    foreach (cell, conjunction->labels)
    {
        const MatchLabel *label = lfirst(cell);
        Variable variable = conjunction_resolve(conjunction, label->variable);
        Labels *labels = palloc0(sizeof(Labels));

        if (label->is_given || !list_member_ptr(wanted, label->name))
            continue;
        labels->name = label->name;
        join->outputs[join->output_count++] =
            (Output){labels, variable, conjunction_element(conjunction, variable)->is_edge};
        variables = bms_add_member(variables, variable);
    }
    return variables;
}

static void
build_plan(MatchJoin *join, const Step *step, VariableSet *needed)
{
    const Conjunction *conjunction = join->conjunction;
    JoinMember *members = palloc(
        (list_length(conjunction->hops) + list_length(conjunction->tests)) * sizeof(JoinMember));
    VariableSet *given = NULL;
    int count = 0;
    ListCell *cell;

    foreach (cell, conjunction->elements)
        if (((const MatchElement *) lfirst(cell))->is_given)
            given = bms_add_member(given, foreach_current_index(cell));
    foreach (cell, conjunction->hops)
        members[count++] = member_of_hop(join, lfirst(cell));
    foreach (cell, conjunction->tests)
        members[count++] = member_of_test(join, lfirst(cell));

    PlanBuilder plan = plan_begin(join->engine, given);

    plan.demand = (RowDemand){.stops_early = !step->drained,
                              .may_merge = step->drained && step->unordered,
                              .read_later = needed};
    plan_join(&plan, members, count, NULL);
    join->plan = plan.last;
    operator_prepare(join->plan, needed);
}

MatchJoin *
match_join_create(const Stage *stage, const Conjunction *conjunction, const List *wanted)
{
    Run *run = stage->run;
    MatchJoin *join = palloc(sizeof(MatchJoin));
    int width = list_length(conjunction->elements);

    *join = (MatchJoin){
        .run = run,
        .conjunction = conjunction,
        .engine = engine_create(element_source_create(run->graph), width, true),
        .scratch = AllocSetContextCreate(run->memory, "Gremlin match", ALLOCSET_DEFAULT_SIZES),
        .given = palloc0(width * sizeof(TermId))};
    join->engine->profiler = run->profiler;
    build_plan(join, stage->step, choose_outputs(join, wanted));
    for (Output *output = join->outputs; output < join->outputs + join->output_count; output++)
        output->column = operator_column(join->plan, output->variable);
    return join;
}

static bool
visit_match(MatchJoin *join, Traverser *start, int row, int64 count, ChildVisitor visit,
            void *context)
{
    Traverser first = traverser_twin(start);
    Traverser *last = &first;

    if (count == COUNTLESS)
        bulk_overflow();
    first.bulk = bulk_multiply(first.bulk, count);
    for (int i = 0; i < join->output_count; i++)
    {
        Output *output = &join->outputs[i];

        join->path[i] = traverser_extend(
            last, element_value(join, (*output->column)[row], output->is_edge, &output->edge));
        last = &join->path[i];
        last->labels = output->labels;
    }
    return visit(context, last);
}

static bool
visit_batch(MatchJoin *join, Traverser *start, ChildVisitor visit, void *context)
{
    const Batch *batch = &join->plan->batch;
    int size = join->output_count == 0 ? 1 : batch->size;
    bool more = true;

    for (int row = 0; more && row < size; row++)
    {
        query_tick();
        more = visit_match(join, start, row,
                           join->output_count == 0 ? batch_total_count(batch) : batch->counts[row],
                           visit, context);
        MemoryContextReset(join->scratch);
    }
    return more;
}

bool
match_join_run(MatchJoin *join, Traverser *start, ChildVisitor visit, void *context)
{
    MemoryContext caller = MemoryContextSwitchTo(join->engine->context);
    bool more = true;
    ListCell *cell;

    foreach (cell, join->conjunction->labels)
    {
        const MatchLabel *label = lfirst(cell);

        if (label->is_given)
            join->given[label->variable] = traverser_find_label(start, label->name)->value.vertex;
    }
    branch_run_row(join->plan, join->given);
    while (more && operator_next(join->plan))
    {
        MemoryContextSwitchTo(join->scratch);
        more = visit_batch(join, start, visit, context);
        MemoryContextSwitchTo(join->engine->context);
    }
    MemoryContextSwitchTo(caller);
    return more;
}

List *
match_join_explain(const MatchJoin *join)
{
    return explain_operators(NIL, join->plan);
}
