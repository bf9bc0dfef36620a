/* graph_step.c: V() and E(). A scan starts from the most selective has() after it. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/settings.h"
#include "gremlin/access/column.h"
#include "gremlin/access/join.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/match/match.h"
#include "gremlin/steps/lookahead.h"
#include "gremlin/steps/steps.h"
#include "store/model/elements.h"

/* A condition that leaves this few is not worth comparing with the others. */
#define FEW_ENOUGH 8

/* A scan that has gone this far says how long it will be, so that later stages can prepare. */
#define WORTH_A_FORECAST 16

/* A probe for one element costs about as much as reading this many facts of a column. */
#define FACTS_FOR_A_PROBE 16

typedef struct GraphStep
{
    Stage *stage;
    ValueType type;
    Traverser *parent;
    Join *join; /* may be NULL */

    Lookup lookup;   /* its condition is NULL if every element is read */
    uint64 chosen;   /* one more than the graph's version when that was chosen */
    Stage *consumer; /* the first stage that the lookup does not answer for */
    bool counts;     /* the consumer wants only their number */
    bool ids_suffice;
    bool feeds; /* it is the statement's first step, and all of it is read */
    int64 count;
} GraphStep;

static void
graph_step_create(Stage *stage)
{
    STAGE_STATE(GraphStep, scan, stage);

    scan->stage = stage;
    scan->feeds = stage->step->starts && stage->step->drained && stage->step->count == 0 &&
                  view_is_plain(stage->run);
    scan->type = step_is(stage->step, "V") ? VALUE_VERTEX : VALUE_EDGE;
    scan->join = join_create(stage, scan->type);
}

/* Labels come second, since they are seldom the most selective. */
static void
choose_condition(GraphStep *scan, bool labels)
{
    Lookup *best = &scan->lookup;

    for (Stage *next = scan->stage->next; stage_condition(next) != NULL || stage_is_labelling(next);
         next = next->next)
    {
        Condition *condition = stage_condition(next);
        Lookup lookup = {condition, scan->type};

        if (best->condition != NULL && best->estimate <= FEW_ENOUGH)
            return;
        if (condition == NULL || (condition->kind == CONDITION_LABEL) != labels)
            continue;
        if (condition->kind == CONDITION_ID && condition->alternatives != NULL)
            lookup.estimate = condition->alternatives->count;
        else if (!lookup_prepare(condition, scan->type, &lookup))
            continue;
        if (best->condition == NULL || lookup.estimate < best->estimate)
            *best = lookup;
    }
}

/* Whether the stages from this one on read nothing of an edge but its properties. */
static bool
reads_only_properties(const Stage *stage)
{
    while (stage_condition(stage) != NULL && stage_condition(stage)->kind == CONDITION_PROPERTY)
        stage = stage->next;
    return stage_only_counts(stage) || (stage_is(stage, "values") && stage->step->history == 0);
}

static void
choose_lookup(GraphStep *scan)
{
    Stage *stage = scan->stage;
    uint64 version = graph_version(stage->run->graph) + 1;

    if (scan->chosen == version && view_is_stored(stage->run))
        return;
    scan->chosen = version;
    if (scan->lookup.condition != NULL)
        scan->lookup.condition->assured = false;
    scan->lookup.condition = NULL;
    scan->consumer = stage->next;
    if (!setting_optimize)
        return;

    /* A choice that holds for the whole run is made once. */
    bool lasts = !stage->run->writes && view_is_stored(stage->run);
    MemoryContext caller = MemoryContextSwitchTo(lasts ? stage->run->memory : CurrentMemoryContext);
    choose_condition(scan, false);
    choose_condition(scan, true);
    MemoryContextSwitchTo(caller);
    if (!lasts)
        scan->chosen = 0;
    if (scan->lookup.condition != NULL)
        scan->lookup.condition->assured = true;
    if (stage->profile == NULL && scan->lookup.condition != NULL &&
        stage_condition(stage->next) == scan->lookup.condition)
        scan->consumer = stage->next->next;
    scan->counts = stage_only_counts(scan->consumer);
    scan->ids_suffice = reads_only_properties(scan->consumer);
}

static bool
visit_element(void *context, Value element)
{
    GraphStep *scan = context;
    Traverser moved = traverser_extend(scan->parent, element);
    Run *run = scan->stage->run;

    if (scan->feeds && ++run->fed == WORTH_A_FORECAST)
        run->to_feed =
            scan->lookup.condition != NULL ? scan->lookup.estimate : view_size(run, scan->type);

    return scan->consumer->push(scan->consumer, &moved);
}

/* element need not exist any more. */
static bool
element_of_term(const GraphStep *scan, TermId element, ValueEdge *storage, Value *value)
{
    Fact fact = {.extra = element};

    *value = scan->type == VALUE_VERTEX ? value_vertex(element) : value_edge_at(storage);
    if (scan->type == VALUE_EDGE && !scan->ids_suffice &&
        !element_fact(scan->stage->run->graph, element, &fact))
        return false;
    *storage = (ValueEdge){fact.subject, fact.predicate, fact.object, fact.extra};
    return true;
}

static bool
visit_term(void *context, TermId element, const ValueEdge *edge)
{
    GraphStep *scan = context;
    ValueEdge storage;
    Value value = value_edge_at(edge);

    if (scan->counts)
    {
        scan->count++;
        return true;
    }
    return (edge == NULL && !element_of_term(scan, element, &storage, &value)) ||
           visit_element(scan, value);
}

static bool
visit_ids(GraphStep *scan, const Value *ids, int count, bool once_each)
{
    IdSet seen = id_set_make(CurrentMemoryContext);
    Value element;

    for (int i = 0; i < count; i++)
    {
        query_tick();
        if (view_find(scan->stage->run, scan->type, ids[i], &element) &&
            (!once_each || id_set_add(&seen, value_element_term(element))) &&
            !visit_element(scan, element))
            return false;
    }
    return true;
}

/* The key whose values are all that the consumer reads, in any order; or NULL. */
static const Value *
column_key(const GraphStep *scan)
{
    const Step *step = scan->consumer->step;
    const Step *by =
        step_is(step, "groupCount") && step->count == 0 && list_length(step->modulators) == 1
            ? linitial(step->modulators)
            : NULL;

    if (!scan->stage->step->unordered || scan->stage->step->history != 0 ||
        scan->stage->run->productive_by || scan->stage->run->has_sacks ||
        scan->stage->run->without_bulk)
        return NULL;
    if (step_is(step, "values") && step->count == 1 && step->modulators == NIL)
        return step->arguments;
    return by != NULL && by->count == 1 && by->arguments[0].type == VALUE_STRING ? by->arguments
                                                                                 : NULL;
}

/* groupCount() is given one element for all that share its value. */
static bool
visit_run(void *context, TermId value, int64 count, TermId element)
{
    GraphStep *scan = context;
    bool of_values = stage_is(scan->consumer, "values");
    Stage *target = of_values ? scan->consumer->next : scan->consumer;
    Traverser merged = traverser_extend(scan->parent, value_vertex(element));
    ValueEdge edge = {.id = element};
    MemoryContext caller = MemoryContextSwitchTo(stage_memory(scan->stage));

    merged.bulk = bulk_multiply(merged.bulk, count);
    if (of_values)
        merged.value = value_read_term(&scan->stage->run->terms, value);
    else if (scan->type == VALUE_EDGE)
        merged.value = value_edge_at(&edge);

    bool more = target->push(target, &merged);
    MemoryContextReset(MemoryContextSwitchTo(caller));
    return more;
}

static bool
add_to_set(void *context, TermId element, const ValueEdge *edge)
{
    id_set_add(context, element);
    return true;
}

static bool
scan_column(GraphStep *scan, const Column *column)
{
    const Lookup *lookup = &scan->lookup;
    IdSet only = id_set_make(CurrentMemoryContext);
    bool all = lookup->condition == NULL ||
               (lookup_is_exact(lookup) && lookup->estimate == view_count(column->run, scan->type));

    if (!all)
        lookup_each(lookup, false, add_to_set, &only);
    return column_each_run(column, all ? NULL : &only, stage_is(scan->consumer, "groupCount"),
                           visit_run, scan);
}

/* The order() after the conditions, if it sorts by a key and a limit follows; or NULL. */
static const Stage *
ranking_stage(const GraphStep *scan)
{
    const Stage *stage = scan->stage->next;

    while (stage_condition(stage) != NULL || stage_is_labelling(stage))
        stage = stage->next;
    if (!stage_is(stage, "order") || stage->step->local || stage->run->productive_by ||
        stage->run->without_bulk || stage->step->modulators == NIL || stage_wanted(stage) == 0)
        return NULL;

    /* A later by() might drop one of the leaders, unless it always has a result. */
    ListCell *cell;
    foreach (cell, stage->step->modulators)
    {
        const Step *by = lfirst(cell);

        if (by->count == 0 || step_order(by) == TOKEN_ORDER_SHUFFLE ||
            (by->arguments[0].type != VALUE_STRING &&
             (foreach_current_index(cell) == 0 || !value_is_token(by->arguments[0], TOKEN_T_ID))))
            return NULL;
    }
    return stage;
}

static bool
will_be_ranked(void *context, TermId element)
{
    GraphStep *scan = context;
    const Stage *stage = scan->stage->next;
    ValueEdge storage;
    Value value;

    if (!element_of_term(scan, element, &storage, &value))
        return false;
    for (; !stage_is(stage, "order"); stage = stage->next)
        if (stage_condition(stage) != NULL && !condition_test(stage_condition(stage), value))
            return false;
    return order_has_keys(stage, value);
}

/* The leaders go through all the conditions, as if there were no lookup. */
static bool
visit_leaders(GraphStep *scan, const IdMap *leaders)
{
    GraphStep plain = {scan->stage, scan->type, scan->parent, .consumer = scan->stage->next};
    Condition *condition = scan->lookup.condition;
    bool more = true;

    if (condition != NULL)
        condition->assured = false;
    for (uint32 i = 0; more && i < leaders->count; i++)
    {
        query_tick();
        more = visit_term(&plain, leaders->entries[i].term, NULL);
    }
    if (condition != NULL)
        condition->assured = true;
    return more;
}

/* Whether the scan may be answered from one key's values, given that a lookup reads so many. */
static bool
open_column(const GraphStep *scan, const Value *key, Column *column)
{
    Run *run = scan->stage->run;

    if (key == NULL || !setting_optimize || run->writes || !view_is_plain(run) ||
        view_is_mapped(run) ||
        (scan->lookup.condition != NULL && scan->lookup.estimate <= FEW_ENOUGH))
        return false;
    *column = column_open(run, scan->type, *key);
    return scan->lookup.condition == NULL ||
           column->count < scan->lookup.estimate * FACTS_FOR_A_PROBE;
}

static bool
find_leaders(GraphStep *scan, IdMap *leaders)
{
    const Stage *ranking = ranking_stage(scan);
    const Step *by = ranking == NULL ? NULL : linitial(ranking->step->modulators);
    Column column;

    return by != NULL && open_column(scan, by->arguments, &column) &&
           column_leaders(&column, step_order(by) == TOKEN_ORDER_DESC, stage_wanted(ranking),
                          will_be_ranked, scan, leaders);
}

static bool
scan_elements(GraphStep *scan)
{
    Run *run = scan->stage->run;
    const Condition *condition = scan->lookup.condition;
    IdMap leaders = {CurrentMemoryContext};
    Column column;

    if (condition != NULL && condition->kind == CONDITION_ID)
        return visit_ids(scan, condition->alternatives->items, condition->alternatives->count,
                         true);
    if (open_column(scan, column_key(scan), &column))
        return scan_column(scan, &column);
    if (find_leaders(scan, &leaders) ||
        (scan->join != NULL &&
         join_partners(scan->join, scan->parent, condition ? scan->lookup.estimate : PG_INT64_MAX,
                       &leaders)))
        return visit_leaders(scan, &leaders);
    if (condition == NULL && !(scan->counts && view_is_plain(run)))
        return view_each(run, scan->type, visit_element, scan);

    bool by_label = condition != NULL && lookup_is_exact(&scan->lookup);
    scan->count = 0;
    if (condition == NULL || (by_label && scan->counts && !graph_tracks_reads(run->graph)))
        scan->count = condition == NULL ? view_count(run, scan->type) : lookup_count(&scan->lookup);
    else if (!lookup_each(&scan->lookup,
                          !by_label || !scan->stage->step->unordered ||
                              scan->stage->step->history != 0,
                          visit_term, scan))
        return false;

    Traverser all = traverser_start(value_null());
    all.bulk = bulk_multiply(scan->count, scan->parent->bulk);
    return all.bulk == 0 || scan->consumer->push(scan->consumer, &all);
}

static bool
graph_step_push(Stage *stage, Traverser *traverser)
{
    GraphStep *scan = stage->state;
    const Step *step = stage->step;

    scan->parent = traverser;
    if (step->count == 0)
    {
        Stage *match = match_after_scan(stage);

        if (match != NULL)
            return match_all_vertices(match, traverser);
        choose_lookup(scan);
        return scan_elements(scan);
    }
    scan->consumer = stage->next;
    if (step->count == 1 && value_is_collection(step->arguments[0]))
        return visit_ids(scan, step->arguments[0].list->items, step->arguments[0].list->count,
                         false);
    return visit_ids(scan, step->arguments, step->count, false);
}

static const char *
graph_step_explain(Stage *stage)
{
    GraphStep *scan = stage->state;

    if (stage->step->count > 0)
        return "by id";
    if (match_after_scan(stage) != NULL)
        return "left to the match";
    choose_lookup(scan);

    const Condition *condition = scan->lookup.condition;
    IdMap leaders = {CurrentMemoryContext};
    Column column;
    if (condition != NULL && condition->kind == CONDITION_ID)
        return "by id";
    if (open_column(scan, column_key(scan), &column))
        return psprintf("reads the values of %s", value_to_cstring(*column_key(scan), NULL));
    if (find_leaders(scan, &leaders))
        return psprintf("index on the sort key, at most %u", leaders.count);
    if (scan->join != NULL && scan->join->condition->kind == CONDITION_ID)
        return "join by id";
    if (scan->join != NULL)
        return psprintf("join by the index on %s",
                        value_to_cstring(scan->join->condition->key, NULL));
    if (condition == NULL)
        return scan->counts && view_is_plain(stage->run) ? "counted" : "full scan";
    return psprintf("index on %s, at most " INT64_FORMAT,
                    condition->kind == CONDITION_LABEL ? "the label"
                                                       : value_to_cstring(condition->key, NULL),
                    scan->lookup.estimate);
}

const StepDef graph_steps[] = {
    {"E", "v*", STEP_START, "with", graph_step_create, graph_step_push,
     .explain = graph_step_explain},
    {"V", "v*", STEP_START, "with", graph_step_create, graph_step_push,
     .explain = graph_step_explain},
    {0},
};
