/* syntax.c: builds, copies and inspects the syntax tree. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "gremlin/parse/step_def.h"
#include "gremlin/parse/syntax.h"

static Value *
collect_arguments(int count, va_list given)
{
    Value *arguments = palloc(count * sizeof(Value));

    for (int i = 0; i < count; i++)
        arguments[i] = va_arg(given, Value);
    return arguments;
}

Step *
step_make(const char *name, int count, ...)
{
    Step *step = palloc0(sizeof(Step));
    va_list given;

    va_start(given, count);
    step->def = step_find(name, strlen(name));
    step->count = count;
    step->arguments = collect_arguments(count, given);
    va_end(given);
    Assert(step->def != NULL);
    return step;
}

Value
predicate_call_make(const char *name, int count, ...)
{
    Call *call = palloc(sizeof(Call));
    va_list given;

    va_start(given, count);
    *call = (Call){name, true, count, collect_arguments(count, given)};
    va_end(given);
    return value_opaque(SYNTAX_CALL, call);
}

Value
traversal_make(List *steps)
{
    Traversal *traversal = palloc(sizeof(Traversal));

    traversal->steps = steps;
    return value_traversal(traversal);
}

static bool
any_holds_syntax(const Value *values, int count, int tags)
{
    check_stack_depth();
    for (int i = 0; i < count; i++)
        if (value_holds_syntax(values[i], tags))
            return true;
    return false;
}

bool
value_holds_syntax(Value value, int tags)
{
    if (value.type == VALUE_OPAQUE)
        return (tags & 1 << value.length) != 0 ||
               ((tags & 1 << SYNTAX_PREDICATE) != 0 && value_is_any_predicate(value));
    if (value_is_collection(value))
        return any_holds_syntax(value.list->items, value.list->count, tags);
    return value_is_map(value) &&
           (any_holds_syntax(value.map->keys.members.items, map_count(value.map), tags) ||
            any_holds_syntax(value.map->values, map_count(value.map), tags));
}

bool
step_is(const Step *step, const char *name)
{
    return step != NULL && step->def->name[0] == name[0] && strcmp(step->def->name, name) == 0;
}

bool
step_takes(const Step *step, const char *name)
{
    size_t length = strlen(name);

    for (const char *word = step->def->modulators; word != NULL && *word != '\0';)
    {
        size_t span = strcspn(word, " ");

        if (span == length && memcmp(word, name, length) == 0)
            return true;
        word += span + (word[span] == ' ');
    }
    return false;
}

Token
step_order(const Step *by)
{
    Value last = by->count == 0 ? value_null() : by->arguments[by->count - 1];

    return value_is_token(last, TOKEN_ORDER_DESC) || value_is_token(last, TOKEN_ORDER_SHUFFLE)
               ? last.token
               : TOKEN_ORDER_ASC;
}

int
step_flags(const Step *step)
{
    int flags = step->def->flags;
    ListCell *cell;

    if (step->local)
        flags &=
            ~(STEP_BARRIER | STEP_REDUCES | STEP_ANY_ORDER | STEP_NO_ALLOC | STEP_READS_LABELS);
    if ((flags & STEP_KEYED) != 0 && step->count > 0)
        flags = (flags & ~(STEP_REDUCES | STEP_ANY_ORDER)) | STEP_SIDE_EFFECT;
    if (step->count == 0 && step_is(step, "dedup"))
        flags &= ~STEP_READS_LABELS;
    foreach (cell, step->modulators)
    {
        const Step *modulator = lfirst(cell);

        flags |= modulator->def->flags & (STEP_WRITES | STEP_READS_LABELS);
        if (step_is(modulator, "to"))
            flags |= STEP_READS_LABELS;
        if (step_order(modulator) == TOKEN_ORDER_SHUFFLE)
            flags |= STEP_SIDE_EFFECT;
    }
    return flags;
}

Step *
step_modulator(const Step *step, const char *name)
{
    ListCell *cell;

    foreach (cell, step->modulators)
        if (step_is(lfirst(cell), name))
            return lfirst(cell);
    return NULL;
}

bool
step_option(const Step *step, const char *key, Value *value)
{
    for (int i = list_length(step->modulators) - 1; i >= 0; i--)
    {
        const Step *with = list_nth(step->modulators, i);

        if (step_is(with, "with") && value_is_text(with->arguments[0], key))
        {
            *value = with->count == 1 ? value_boolean(true) : with->arguments[1];
            return true;
        }
    }
    return false;
}

List *
step_modulators(const Step *step, const char *name)
{
    List *found = NIL;
    ListCell *cell;

    foreach (cell, step->modulators)
        if (step_is(lfirst(cell), name))
            found = lappend(found, lfirst(cell));
    return found;
}

static List *
append_traversals(List *found, const Value *values, int count)
{
    check_stack_depth();
    for (int i = 0; i < count; i++)
    {
        Value value = values[i];

        if (value_is_traversal(value))
            found = lappend(found, value.opaque);
        else if (value.type == VALUE_LIST)
            found = append_traversals(found, value.list->items, value.list->count);
        else if (value.type == VALUE_MAP)
            found = append_traversals(found, value.map->values, map_count(value.map));
        else if (value_is_syntax(value, SYNTAX_CALL))
            found = append_traversals(found, ((Call *) value.opaque)->arguments,
                                      ((Call *) value.opaque)->count);
    }
    return found;
}

List *
step_children(const Step *step)
{
    List *children = append_traversals(NIL, step->arguments, step->count);
    ListCell *cell;

    foreach (cell, step->modulators)
    {
        const Step *modulator = lfirst(cell);

        children = append_traversals(children, modulator->arguments, modulator->count);
    }
    return children;
}

int
step_flags_within(const Step *step)
{
    int flags = step_flags(step);
    List *children = step_children(step);
    ListCell *cell;

    foreach (cell, children)
        flags |= traversal_flags(lfirst(cell));
    list_free(children);
    return flags;
}

int
traversal_flags(const Traversal *traversal)
{
    int flags = 0;
    ListCell *cell;

    CHECK_FOR_INTERRUPTS();
    foreach (cell, traversal->steps)
        flags |= step_flags_within(lfirst(cell));
    return flags;
}

bool
traversal_has_step(const Traversal *traversal, const char *name)
{
    ListCell *cell;
    ListCell *child;

    foreach (cell, traversal->steps)
    {
        if (step_is(lfirst(cell), name))
            return true;
        foreach (child, step_children(lfirst(cell)))
            if (traversal_has_step(lfirst(child), name))
                return true;
    }
    return false;
}

void
traversal_walk(Traversal *traversal, void (*visit)(Traversal *, void *), void *context)
{
    ListCell *cell;
    ListCell *child;

    query_tick();
    foreach (cell, traversal->steps)
        foreach (child, step_children(lfirst(cell)))
            traversal_walk(lfirst(child), visit, context);
    visit(traversal, context);
}

static Value *copy_arguments(const Value *arguments, int count);
static Step *step_copy(const Step *step);

/* Data is shared, since nothing rewrites it. */
static Value
copy_argument(Value value)
{
    if (value_is_traversal(value))
        return value_traversal(traversal_copy(value.opaque));
    if (value.type == VALUE_MAP && value_holds_syntax(value, 1 << SYNTAX_TRAVERSAL))
    {
        value = value_copy(value);
        value.map->values = copy_arguments(value.map->values, map_count(value.map));
    }
    return value;
}

static Value *
copy_arguments(const Value *arguments, int count)
{
    Value *copies = palloc(count * sizeof(Value));

    for (int i = 0; i < count; i++)
        copies[i] = copy_argument(arguments[i]);
    return copies;
}

static List *
copy_steps(List *steps)
{
    List *copies = NIL;
    ListCell *cell;

    check_stack_depth();
    foreach (cell, steps)
        copies = lappend(copies, step_copy(lfirst(cell)));
    return copies;
}

static Step *
step_copy(const Step *step)
{
    Step *copy = palloc(sizeof(Step));

    query_tick();
    *copy = *step;
    copy->arguments = copy_arguments(step->arguments, step->count);
    copy->modulators = copy_steps(step->modulators);
    copy->labels = list_copy(step->labels);
    return copy;
}

Traversal *
traversal_copy(const Traversal *traversal)
{
    return traversal_make(copy_steps(traversal->steps)).opaque;
}
