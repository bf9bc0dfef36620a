/* normalize.c: rewrites the forms that have no stage of their own, and refuses illegal ones. */
#include "graticule.h"

#include "gremlin/parse/step_def.h"
#include "gremlin/plan/plan.h"

static bool
is_infix(const Step *step, const char *name)
{
    return step->count == 0 && step_is(step, name);
}

/* Makes a.and().b.or().c into or(and(a, b), c). */
static List *
join_infix(List *steps, const char *name)
{
    ValueList *operands = value_list_create(2);
    List *current = NIL;
    ListCell *cell;

    foreach (cell, steps)
    {
        Step *step = lfirst(cell);

        if (!is_infix(step, name))
        {
            current = lappend(current, step);
            continue;
        }
        value_list_add(operands, traversal_make(current));
        current = NIL;
        if (step->labels != NIL)
        {
            current = list_make1(step_make("start", 0));
            ((Step *) linitial(current))->labels = step->labels;
        }
    }
    if (operands->count == 0)
        return steps;
    value_list_add(operands, traversal_make(current));

    Step *joined = step_make(name, 0);
    joined->count = operands->count;
    joined->arguments = operands->items;
    for (int i = 0; step_is(joined, "or") && i < joined->count; i++)
    {
        Traversal *operand = joined->arguments[i].opaque;

        operand->steps = join_infix(operand->steps, "and");
    }
    return list_make1(joined);
}

static void
normalize_connectives(Traversal *traversal)
{
    bool any = false;
    ListCell *cell;

    foreach (cell, traversal->steps)
        any |= is_infix(lfirst(cell), "or") || is_infix(lfirst(cell), "and");
    if (!any)
        return;

    int kept = ((const Step *) linitial(traversal->steps))->starts;
    List *joined = join_infix(join_infix(list_copy_tail(traversal->steps, kept), "or"), "and");
    traversal->steps = list_concat(list_truncate(traversal->steps, kept), joined);
}

Value
step_take_only_label(Step *step, const char *place)
{
    if (list_length(step->labels) > 1)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "The %s can only have one label", place);

    Value label = step->labels == NIL ? value_null() : *(const Value *) linitial(step->labels);
    step->labels = NIL;
    return label;
}

void
where_normalize(Traversal *traversal)
{
    if (traversal->steps == NIL)
        return;

    Step *first = linitial(traversal->steps);
    check_stack_depth();
    if (step_is(first, "and") || step_is(first, "or") || step_is(first, "not"))
        for (int i = 0; i < first->count; i++)
            where_normalize(first->arguments[i].opaque);
    else if (step_is(first, "start") && list_length(first->labels) == 1)
        linitial(traversal->steps) =
            step_make("startAt", 1, *(const Value *) linitial(first->labels));

    Value end = step_take_only_label(llast(traversal->steps), "end step of a where()-traversal");
    if (!value_is_null(end))
        traversal->steps = lappend(traversal->steps, step_make("endAt", 1, end));
}

static void
verify_repeat(const Step *repeat)
{
    ListCell *cell;

    if (repeat->count == 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "The repeat()-traversal was not defined: %s",
             step_to_cstring(repeat));

    const Traversal *body = repeat->arguments[repeat->count - 1].opaque;
    if (traversal_has_step(body, "inject"))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "The parent of inject()-step can not be repeat()-step");
    foreach (cell, body->steps)
        if ((step_flags(lfirst(cell)) & STEP_REDUCES) != 0)
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "The parent of a reducing/supplying barrier can not be repeat()-step: %s",
                 step_to_cstring(lfirst(cell)));
}

static Step *
where_to_filter(const Step *where)
{
    if (where->modulators != NIL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "where() of a traversal takes no by()");
    where_normalize(where->arguments[0].opaque);
    return step_make("filter", 1, where->arguments[0]);
}

void
traversal_normalize(Traversal *traversal, void *statement)
{
    List *steps = NIL;
    ListCell *cell;

    foreach (cell, traversal->steps)
    {
        Step *step = lfirst(cell);
        List *labels = step->labels;

        if (step_is(step, "repeat"))
            verify_repeat(step);
        else if (step_is(step, "where") && value_is_traversal(step->arguments[0]))
            step = where_to_filter(step);
        else if (step_is(step, "match"))
            step = match_normalize(step);
        else if (step_is(step, "has") && step->count == 3)
        {
            steps = lappend(steps, step_make("hasLabel", 1, step->arguments[0]));
            step = step_make("has", 2, step->arguments[1], step->arguments[2]);
        }
        step->labels = labels;
        steps = lappend(steps, step);
    }
    traversal->steps = steps;
    if (!((const Statement *) statement)->without_infix)
        normalize_connectives(traversal);
}
