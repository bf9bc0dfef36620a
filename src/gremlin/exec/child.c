/* child.c: evaluates child traversals and by() modulators, the simple ones without a pipeline. */
#include "graticule.h"

#include "base/settings.h"
#include "base/text.h"
#include "gremlin/access/view.h"
#include "gremlin/exec/child.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/predicate/predicate.h"
#include "gremlin/steps/accessors.h"

/* Gives the first result without a pipeline. */
typedef bool (*Shortcut)(Child *child, Value input, Value *result);

struct Child
{
    Run *run;
    Shortcut shortcut;
    Value operand;
    Access *access;
    bool is_hop;     /* and nothing more, so that counting tells whether it has results */
    bool gives_null; /* in place of no result */

    Pipeline *pipeline; /* NULL if the shortcut gives the only result */
    ChildVisitor visit;
    void *context;
    bool stopped;
};

static bool
give_input(Child *child, Value input, Value *result)
{
    *result = input;
    return true;
}

static bool
give_operand(Child *child, Value input, Value *result)
{
    *result = child->operand;
    return true;
}

static bool
give_if_passes(Child *child, Value input, Value *result)
{
    *result = input;
    return predicate_test(child->operand.opaque, input, &child->run->terms);
}

static bool
give_part(Child *child, Value input, Value *result)
{
    *result = value_part(child->run, input, child->operand.token);
    return true;
}

static bool
give_count(Child *child, Value input, Value *result)
{
    *result = value_long(access_count(child->access, input));
    return true;
}

static bool
give_first_value(Child *child, Value input, Value *result)
{
    const TermId *terms;

    if (access_terms(child->access, input, &terms) == 0)
        return false;
    *result = value_read_term(&child->run->terms, terms[0]);
    return true;
}

static TermId
property_term(Child *child, Value element)
{
    const TermId *terms;
    int count = access_terms(child->access, element, &terms);

    if (count > 1)
        fail(ERRCODE_DATA_EXCEPTION,
             "Multiple properties exist for the provided key, use Vertex.properties(%s)",
             text_excerpt(child->operand.string, child->operand.length));
    return count == 0 ? TERM_NONE : terms[0];
}

static bool
give_property(Child *child, Value input, Value *result)
{
    if (value_is_map(input))
    {
        const Value *entry = map_find(input.map, child->operand);

        if (entry == NULL)
            entry = map_find(input.map, view_full_name(child->run, child->operand));
        *result = entry != NULL ? *entry : value_null();
        return true;
    }
    if (!value_is_element(input))
        fail(ERRCODE_DATA_EXCEPTION,
             "The by(\"%s\") modulator can only be applied to a traverser that is an Element or a "
             "Map, not to %s",
             text_excerpt(child->operand.string, child->operand.length),
             value_type_name(input.type));

    TermId term = property_term(child, input);
    if (term != TERM_NONE)
        *result = value_read_term(&child->run->terms, term);
    return term != TERM_NONE;
}

bool
child_first_term(Child *child, Value input, TermId *term)
{
    if (!value_is_element(input) || child->gives_null)
        return false;
    if (child->shortcut == give_property)
        *term = property_term(child, input);
    else if (child->shortcut == give_part && child->operand.token == TOKEN_T_LABEL)
        return (*term = view_label_term(child->run, input)) != TERM_NONE;
    else
        return false;
    return true;
}

static bool
child_sink(Stage *sink, Traverser *traverser)
{
    Child *child = sink->state;

    if (!child->stopped)
        child->stopped = !child->visit(child->context, traverser);
    return !child->stopped;
}

static Child *
child_make(Stage *parent, Shortcut shortcut, Value operand)
{
    Child *child = palloc(sizeof(Child));

    *child = (Child){parent->run, shortcut, operand};
    return child;
}

static void
choose_shortcut(Child *child, List *steps)
{
    const Step *first = linitial(steps);
    const Step *last = llast(steps);

    if (list_length(steps) == 1 && step_is(first, "values") && first->modulators == NIL)
    {
        child->access = step_access(child->run, run_bind_step(child->run, first));
        child->shortcut = give_first_value;
    }
    else if (list_length(steps) == 1 && step_is_hop(first))
    {
        child->access = step_access(child->run, run_bind_step(child->run, first));
        child->is_hop = true;
    }
    else if (list_length(steps) == 2 && step_is(last, "count") && !last->local &&
             step_is_hop(first))
    {
        child->access = step_access(child->run, run_bind_step(child->run, first));
        child->shortcut = give_count;
    }
}

Child *
child_create(Stage *parent, Value argument)
{
    if (!value_is_traversal(argument))
        return child_make(parent, value_is_predicate(argument) ? give_if_passes : give_operand,
                          argument);

    List *steps = ((const Traversal *) argument.opaque)->steps;
    Child *child = child_make(parent, NULL, argument);

    if (setting_optimize && steps != NIL && !parent->run->explains)
        choose_shortcut(child, steps);
    child->pipeline = pipeline_create(parent->run, parent, steps, child_sink, child);
    return child;
}

Child *
child_from_token(Stage *parent, Token token)
{
    return child_make(parent, give_part, value_token(token));
}

Child *
child_from_by(Stage *parent, const Step *by)
{
    Value argument = by == NULL || by->count == 0 ? value_null() : by->arguments[0];
    Child *child;

    if (value_is_traversal(argument))
        child = child_create(parent, argument);
    else if (argument.type == VALUE_STRING)
    {
        child = child_make(parent, give_property, argument);
        child->access = access_properties(parent->run, &child->operand, 1);
        access_restrict_for(parent, child->access);
    }
    else if (argument.type == VALUE_TOKEN && strcmp(token_family(argument.token), "Order") != 0)
        child = child_from_token(parent, argument.token);
    else
        child = child_make(parent, give_input, argument);

    /* As in TinkerPop, ProductiveByStrategy leaves a reducing traversal alone. */
    List *steps = value_is_traversal(argument) ? ((const Traversal *) argument.opaque)->steps : NIL;
    child->gives_null = parent->run->productive_by &&
                        (steps == NIL || (step_flags(llast(steps)) & STEP_REDUCES) == 0);
    return child;
}

Child *
child_from_only_by(Stage *parent, const char *title)
{
    if (list_length(step_modulators(parent->step, "by")) > 1)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s step can only have one by modulator", title);
    return child_from_by(parent, step_modulator(parent->step, "by"));
}

void
stage_create_child(Stage *stage)
{
    stage->state = child_create(stage, stage_argument(stage, 0));
}

void
stage_create_children(Stage *stage)
{
    Child **children = stage->state = palloc(stage->step->count * sizeof(Child *));

    for (int i = 0; i < stage->step->count; i++)
        children[i] = child_create(stage, stage_argument(stage, i));
}

ByRing
by_ring_create(Stage *parent)
{
    List *modulators = step_modulators(parent->step, "by");
    ByRing ring = {Max(list_length(modulators), 1)};

    ring.children = palloc(ring.count * sizeof(Child *));
    for (int i = 0; i < ring.count; i++)
        ring.children[i] =
            child_from_by(parent, modulators == NIL ? NULL : list_nth(modulators, i));
    return ring;
}

const Stage *
child_first_stage(const Child *child)
{
    return child->pipeline != NULL ? child->pipeline->first : NULL;
}

bool
child_is_identity(const Child *child)
{
    return child->shortcut == give_input;
}

bool
child_each_in_bulk(Child *child, Traverser *start, ChildVisitor visit, void *context)
{
    Pipeline *pipeline = child->pipeline;

    child->visit = visit;
    child->context = context;
    child->stopped = false;
    pipeline->start = start;
    pipeline_push(pipeline, start);
    if (!child->stopped)
        pipeline_finish(pipeline);
    pipeline_reset(pipeline);
    pipeline->start = NULL;
    return !child->stopped;
}

bool
child_each(Child *child, Traverser *traverser, ChildVisitor visit, void *context)
{
    Traverser start = traverser_twin(traverser);
    Value value;

    start.bulk = 1;
    if (child->pipeline != NULL)
        return child_each_in_bulk(child, &start, visit, context);
    if (!child->shortcut(child, traverser->value, &value))
        return true;

    Traverser result = traverser_extend(&start, value);
    return visit(context, &result);
}

typedef struct Capture
{
    MemoryContext memory;
    Value value;
} Capture;

static bool
capture_first(void *context, Traverser *result)
{
    Capture *capture = context;

    capture->value = value_copy_to(capture->memory, result->value);
    return false;
}

bool
child_first(Child *child, Traverser *traverser, Value *result)
{
    if (child->shortcut != NULL)
    {
        if (child->shortcut(child, traverser->value, result))
            return true;
        *result = value_null();
        return child->gives_null;
    }

    Capture capture = {CurrentMemoryContext};
    bool found = !child_each(child, traverser, capture_first, &capture);
    *result = capture.value;
    return found || child->gives_null;
}

bool
child_first_of(Child *child, Value value, Value *result)
{
    Traverser start = traverser_start(value);

    return child_first(child, &start, result);
}

Value
child_require(Child *child, Traverser *traverser)
{
    Value result;

    if (!child_first(child, traverser, &result))
    {
        char *text = value_to_cstring(traverser->value, &child->run->terms);

        fail(ERRCODE_DATA_EXCEPTION, "The provided traverser does not map to a value: %s",
             text_excerpt(text, strlen(text)));
    }
    return result;
}

static bool
stop_at_first(void *context, Traverser *result)
{
    return false;
}

bool
child_test(Child *child, Traverser *traverser)
{
    if (child->is_hop)
        return access_count(child->access, traverser->value) > 0;
    return !child_each(child, traverser, stop_at_first, NULL);
}
