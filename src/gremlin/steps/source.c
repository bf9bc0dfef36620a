/* source.c: V(), E() and inject(). A scan starts from the most selective has() after it. */
#include "graticule.h"

#include "gremlin/condition.h"
#include "gremlin/hold.h"
#include "gremlin/pipeline.h"
#include "gremlin/steps/steps.h"
#include "settings.h"
#include "store/elements.h"

/* A condition that leaves this few is not worth comparing with the others. */
#define FEW_ENOUGH 8

typedef struct Source
{
    Stage *stage;
    ValueType type;
    Traverser *parent;

    Lookup lookup;   /* its condition is NULL if every element is read */
    uint64 chosen;   /* one more than the graph's version when that was chosen */
    Stage *consumer; /* the first stage that the lookup does not answer for */
    bool counts;     /* the consumer wants only their number */
    bool ids_suffice;
    int64 count;
} Source;

static void
source_create(Stage *stage)
{
    STAGE_STATE(Source, source, stage);

    source->stage = stage;
    source->type = step_is(stage->step, "V") ? VALUE_VERTEX : VALUE_EDGE;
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

    if (source->chosen == version && view_is_plain(stage->run))
        return;
    source->chosen = version;
    if (source->lookup.condition != NULL)
        source->lookup.condition->assured = false;
    source->lookup.condition = NULL;
    source->consumer = stage->next;
    if (!setting_optimize)
        return;

    /* A choice that holds for the whole run is made once. */
    bool lasts = !stage->run->writes && view_is_plain(stage->run);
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

    return source->consumer->push(source->consumer, &moved);
}

static bool
visit_term(void *context, TermId element, const ValueEdge *edge)
{
    Source *source = context;
    Fact fact = {.extra = element};

    if (source->counts)
    {
        source->count++;
        return true;
    }
    if (source->type == VALUE_VERTEX)
        return visit_element(source, value_vertex(element));
    if (edge != NULL)
        return visit_element(source, value_edge_at(edge));
    if (!source->ids_suffice && !element_fact(source->stage->run->graph, element, &fact))
        return true;
    return visit_element(source, value_edge_at((&(ValueEdge){fact.subject, fact.predicate,
                                                             fact.object, fact.extra})));
}

static bool
visit_ids(Source *source, const Value *ids, int count, bool once_each)
{
    TermSet seen = {{CurrentMemoryContext}};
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

static bool
scan(Source *source)
{
    Run *run = source->stage->run;
    const Condition *condition = source->lookup.condition;

    if (condition != NULL && condition->kind == CONDITION_ID)
        return visit_ids(source, condition->alternatives->items, condition->alternatives->count,
                         true);
    if (condition == NULL && !(source->counts && view_is_plain(run)))
        return view_each(run, source->type, visit_element, source);

    bool by_label = condition != NULL && condition->kind == CONDITION_LABEL;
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
    if (condition == NULL)
        return source->counts && view_is_plain(stage->run) ? "counted" : "full scan";
    if (condition->kind == CONDITION_ID)
        return "by id";
    return psprintf("index on %s, at most " INT64_FORMAT,
                    condition->kind == CONDITION_LABEL ? "the label"
                                                       : value_to_cstring(condition->key, NULL),
                    source->lookup.estimate);
}

typedef struct Injection
{
    Hold hold;
    bool done;
} Injection;

static void
inject_create(Stage *stage)
{
    STAGE_STATE(Injection, injection, stage);

    injection->hold = hold_make(stage, !stage->run->without_bulk);
}

/* The injected values come first, and equal ones come together. */
static bool
inject_once(Stage *stage)
{
    Injection *injection = stage->state;

    if (injection->done)
        return true;
    injection->done = true;
    for (int i = 0; i < stage->step->count; i++)
    {
        Traverser start = traverser_start(stage_argument(stage, i));

        hold_add(&injection->hold, &start);
    }
    return hold_release(&injection->hold);
}

static bool
inject_push(Stage *stage, Traverser *traverser)
{
    return inject_once(stage) &&
           (value_is_syntax(traverser->value, SYNTAX_SEED) || stage_pass(stage, traverser));
}

static void
inject_finish(Stage *stage)
{
    inject_once(stage);
}

const StepDef source_steps[] = {
    {"E", "v*", STEP_START, "with", source_create, source_push, .explain = source_explain},
    {"V", "v*", STEP_START, "with", source_create, source_push, .explain = source_explain},
    {"inject", "v*", STEP_START | STEP_SIDE_EFFECT | STEP_LEAN, NULL, inject_create, inject_push,
     .finish = inject_finish},
    {0},
};
