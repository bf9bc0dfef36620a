/* source.c: V() and E(). A scan starts from the most selective has() after it. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/settings.h"
#include "gremlin/access/column.h"
#include "gremlin/access/join.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/peers.h"
#include "gremlin/steps/steps.h"
#include "store/model/elements.h"

/* A condition that leaves this few is not worth comparing with the others. */
#define FEW_ENOUGH 8

/* A scan that has gone this far says how long it will be, so that later stages can prepare. */
#define WORTH_A_FORECAST 16

/* A probe for one element costs about as much as reading this many facts of a column. */
#define FACTS_FOR_A_PROBE 16

typedef struct Source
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
} Source;

static void
source_create(Stage *stage)
{
    STAGE_STATE(Source, source, stage);

    source->stage = stage;
    source->feeds = stage->step->starts && stage->step->drained && stage->step->count == 0 &&
                    view_is_plain(stage->run);
    source->type = step_is(stage->step, "V") ? VALUE_VERTEX : VALUE_EDGE;
    source->join = join_create(stage, source->type);
}

/* Labels come second, since they are seldom the most selective. */
static void
choose_condition(Source *source, bool labels)
{
    Lookup *best = &source->lookup;

    for (Stage *next = source->stage->next;
         stage_condition(next) != NULL || stage_is_labelling(next); next = next->next)
    {
        Condition *condition = stage_condition(next);
        Lookup lookup = {condition, source->type};

        if (best->condition != NULL && best->estimate <= FEW_ENOUGH)
            return;
        if (condition == NULL || (condition->kind == CONDITION_LABEL) != labels)
            continue;
        if (condition->kind == CONDITION_ID && condition->alternatives != NULL)
            lookup.estimate = condition->alternatives->count;
        else if (!lookup_prepare(condition, source->type, &lookup))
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
choose_lookup(Source *source)
{
    Stage *stage = source->stage;
    uint64 version = graph_version(stage->run->graph) + 1;

    if (source->chosen == version && view_is_stored(stage->run))
        return;
    source->chosen = version;
    if (source->lookup.condition != NULL)
        source->lookup.condition->assured = false;
    source->lookup.condition = NULL;
    source->consumer = stage->next;
    if (!setting_optimize)
        return;

    /* A choice that holds for the whole run is made once. */
    bool lasts = !stage->run->writes && view_is_stored(stage->run);
    MemoryContext caller = MemoryContextSwitchTo(lasts ? stage->run->memory : CurrentMemoryContext);
    choose_condition(source, false);
    choose_condition(source, true);
    MemoryContextSwitchTo(caller);
    if (!lasts)
        source->chosen = 0;
    if (source->lookup.condition != NULL)
        source->lookup.condition->assured = true;
    if (stage->profile == NULL && source->lookup.condition != NULL &&
        stage_condition(stage->next) == source->lookup.condition)
        source->consumer = stage->next->next;
    source->counts = stage_only_counts(source->consumer);
    source->ids_suffice = reads_only_properties(source->consumer);
}

static bool
visit_element(void *context, Value element)
{
    Source *source = context;
    Traverser moved = traverser_extend(source->parent, element);
    Run *run = source->stage->run;

    if (source->feeds && ++run->fed == WORTH_A_FORECAST)
        run->to_feed = source->lookup.condition != NULL ? source->lookup.estimate
                                                        : view_count(run, source->type);

    return source->consumer->push(source->consumer, &moved);
}

/* element need not exist any more. */
static bool
element_of_term(const Source *source, TermId element, ValueEdge *storage, Value *value)
{
    Fact fact = {.extra = element};

    *value = source->type == VALUE_VERTEX ? value_vertex(element) : value_edge_at(storage);
    if (source->type == VALUE_EDGE && !source->ids_suffice &&
        !element_fact(source->stage->run->graph, element, &fact))
        return false;
    *storage = (ValueEdge){fact.subject, fact.predicate, fact.object, fact.extra};
    return true;
}

static bool
visit_term(void *context, TermId element, const ValueEdge *edge)
{
    Source *source = context;
    ValueEdge storage;
    Value value = value_edge_at(edge);

    if (source->counts)
    {
        source->count++;
        return true;
    }
    return (edge == NULL && !element_of_term(source, element, &storage, &value)) ||
           visit_element(source, value);
}

static bool
visit_ids(Source *source, const Value *ids, int count, bool once_each)
{
    TermSet seen = term_set_make(CurrentMemoryContext);
    Value element;

    for (int i = 0; i < count; i++)
    {
        query_tick();
        if (view_find(source->stage->run, source->type, ids[i], &element) &&
            (!once_each || term_set_add(&seen, value_element_term(element))) &&
            !visit_element(source, element))
            return false;
    }
    return true;
}

/* The key whose values are all that the consumer reads, in any order; or NULL. */
static const Value *
column_key(const Source *source)
{
    const Step *step = source->consumer->step;
    const Step *by =
        step_is(step, "groupCount") && step->count == 0 && list_length(step->modulators) == 1
            ? linitial(step->modulators)
            : NULL;

    if (!source->stage->step->unordered || source->stage->step->history != 0 ||
        source->stage->run->productive_by || source->stage->run->has_sacks ||
        source->stage->run->without_bulk)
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
    Source *source = context;
    bool of_values = stage_is(source->consumer, "values");
    Stage *target = of_values ? source->consumer->next : source->consumer;
    Traverser merged = traverser_extend(source->parent, value_vertex(element));
    ValueEdge edge = {.id = element};
    MemoryContext caller = MemoryContextSwitchTo(stage_memory(source->stage));

    merged.bulk = bulk_multiply(merged.bulk, count);
    if (of_values)
        merged.value = value_read_term(&source->stage->run->terms, value);
    else if (source->type == VALUE_EDGE)
        merged.value = value_edge_at(&edge);

    bool more = target->push(target, &merged);
    MemoryContextReset(MemoryContextSwitchTo(caller));
    return more;
}

static bool
add_to_set(void *context, TermId element, const ValueEdge *edge)
{
    term_set_add(context, element);
    return true;
}

static bool
scan_column(Source *source, const Column *column)
{
    const Lookup *lookup = &source->lookup;
    TermSet only = term_set_make(CurrentMemoryContext);
    bool all =
        lookup->condition == NULL || (lookup->condition->kind == CONDITION_LABEL &&
                                      lookup->estimate == view_count(column->run, source->type));

    if (!all)
        lookup_each(lookup, false, add_to_set, &only);
    return column_each_run(column, all ? NULL : &only, stage_is(source->consumer, "groupCount"),
                           visit_run, source);
}

/* The order() after the conditions, if it sorts by a key and a limit follows; or NULL. */
static const Stage *
ranking_stage(const Source *source)
{
    const Stage *stage = source->stage->next;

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
    Source *source = context;
    const Stage *stage = source->stage->next;
    ValueEdge storage;
    Value value;

    if (!element_of_term(source, element, &storage, &value))
        return false;
    for (; !stage_is(stage, "order"); stage = stage->next)
        if (stage_condition(stage) != NULL && !condition_test(stage_condition(stage), value))
            return false;
    return order_has_keys(stage, value);
}

/* The leaders go through all the conditions, as if there were no lookup. */
static bool
visit_leaders(Source *source, const Tally *leaders)
{
    Source plain = {source->stage, source->type, source->parent, .consumer = source->stage->next};
    Condition *condition = source->lookup.condition;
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
open_column(const Source *source, const Value *key, Column *column)
{
    Run *run = source->stage->run;

    if (key == NULL || !setting_optimize || run->writes || !view_is_plain(run) ||
        (source->lookup.condition != NULL && source->lookup.estimate <= FEW_ENOUGH))
        return false;
    *column = column_open(run, source->type, *key);
    return source->lookup.condition == NULL ||
           column->count < source->lookup.estimate * FACTS_FOR_A_PROBE;
}

static bool
find_leaders(Source *source, Tally *leaders)
{
    const Stage *ranking = ranking_stage(source);
    const Step *by = ranking == NULL ? NULL : linitial(ranking->step->modulators);
    Column column;

    return by != NULL && open_column(source, by->arguments, &column) &&
           column_leaders(&column, step_order(by) == TOKEN_ORDER_DESC, stage_wanted(ranking),
                          will_be_ranked, source, leaders);
}

static bool
scan(Source *source)
{
    Run *run = source->stage->run;
    const Condition *condition = source->lookup.condition;
    Tally leaders = {CurrentMemoryContext};
    Column column;

    if (condition != NULL && condition->kind == CONDITION_ID)
        return visit_ids(source, condition->alternatives->items, condition->alternatives->count,
                         true);
    if (open_column(source, column_key(source), &column))
        return scan_column(source, &column);
    if (find_leaders(source, &leaders) ||
        (source->join != NULL &&
         join_partners(source->join, source->parent,
                       condition ? source->lookup.estimate : PG_INT64_MAX, &leaders)))
        return visit_leaders(source, &leaders);
    if (condition == NULL && !(source->counts && view_is_plain(run)))
        return view_each(run, source->type, visit_element, source);

    /* Only in a property graph does each element have exactly one fact for its label. */
    bool by_label = condition != NULL && condition->kind == CONDITION_LABEL && view_is_plain(run);
    source->count = 0;
    if (condition == NULL || (by_label && source->counts))
        source->count = condition == NULL ? view_count(run, source->type) : source->lookup.estimate;
    else if (!lookup_each(&source->lookup,
                          !by_label || !source->stage->step->unordered ||
                              source->stage->step->history != 0,
                          visit_term, source))
        return false;

    Traverser all = traverser_start(value_null());
    all.bulk = bulk_multiply(source->count, source->parent->bulk);
    return all.bulk == 0 || source->consumer->push(source->consumer, &all);
}

static bool
source_push(Stage *stage, Traverser *traverser)
{
    Source *source = stage->state;
    const Step *step = stage->step;

    source->parent = traverser;
    if (step->count == 0)
    {
        choose_lookup(source);
        return scan(source);
    }
    source->consumer = stage->next;
    if (step->count == 1 && value_is_collection(step->arguments[0]))
        return visit_ids(source, step->arguments[0].list->items, step->arguments[0].list->count,
                         false);
    return visit_ids(source, step->arguments, step->count, false);
}

static const char *
source_explain(Stage *stage)
{
    Source *source = stage->state;

    if (stage->step->count > 0)
        return "by id";
    choose_lookup(source);

    const Condition *condition = source->lookup.condition;
    Tally leaders = {CurrentMemoryContext};
    Column column;
    if (condition != NULL && condition->kind == CONDITION_ID)
        return "by id";
    if (open_column(source, column_key(source), &column))
        return psprintf("reads the values of %s", value_to_cstring(*column_key(source), NULL));
    if (find_leaders(source, &leaders))
        return psprintf("index on the sort key, at most %u", leaders.count);
    if (source->join != NULL && source->join->condition->kind == CONDITION_ID)
        return "join by id";
    if (source->join != NULL)
        return psprintf("join by the index on %s",
                        value_to_cstring(source->join->condition->key, NULL));
    if (condition == NULL)
        return source->counts && view_is_plain(stage->run) ? "counted" : "full scan";
    return psprintf("index on %s, at most " INT64_FORMAT,
                    condition->kind == CONDITION_LABEL ? "the label"
                                                       : value_to_cstring(condition->key, NULL),
                    source->lookup.estimate);
}

const StepDef source_steps[] = {
    {"E", "v*", STEP_START, "with", source_create, source_push, .explain = source_explain},
    {"V", "v*", STEP_START, "with", source_create, source_push, .explain = source_explain},
    {0},
};
