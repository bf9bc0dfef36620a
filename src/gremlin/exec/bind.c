/* bind.c: binds a plan's variables and predicates for one call, and keeps the call's names. */
#include "graticule.h"

#include "utils/timestamp.h"

#include "base/memory_limit.h"
#include "base/spelling.h"
#include "base/text.h"
#include "gremlin/access/view.h"
#include "gremlin/exec/bind.h"
#include "gremlin/parse/signature.h"
#include "gremlin/parse/step_def.h"
#include "gremlin/plan/strategy.h"
#include "gremlin/predicate/predicate.h"
#include "value/property/number.h"

Symbol *
run_name(Run *run, Value text)
{
    MemoryContext caller = MemoryContextSwitchTo(run->memory);

    if (run->names == NULL)
        run->names = map_create(4);

    Value *known = map_find(run->names, text);
    Symbol *name = known != NULL ? known->opaque : palloc0(sizeof(Symbol));
    if (known == NULL)
    {
        name->text = value_copy(text);
        name->full_text = view_full_name(run, name->text);
        map_put(run->names, name->text, value_opaque(0, name));
    }
    MemoryContextSwitchTo(caller);
    return name;
}

static Value
random_uuid(void)
{
    pg_uuid_t uuid;

    if (!pg_strong_random(uuid.data, UUID_LEN))
        fail(ERRCODE_SYSTEM_ERROR, "could not generate random values");
    uuid.data[6] = (uuid.data[6] & 0x0F) | 0x40;
    uuid.data[8] = (uuid.data[8] & 0x3F) | 0x80;
    return value_uuid(&uuid);
}

Value
literal_from_call(const char *name, const Value *arguments, int count)
{
    bool is_uuid = strcmp(name, "UUID") == 0;
    Token cardinality;
    DateTime datetime;
    Value uuid;

    if (token_find("Cardinality", name, &cardinality))
        return value_opaque(
            SYNTAX_CARDINALITY,
            unconstify(ValueEntry *, value_entry(value_token(cardinality), arguments[0]).entry));
    if (count == 0)
        return is_uuid ? random_uuid()
                       : value_datetime(datetime_from_timestamp(GetCurrentTimestamp()));

    Value text = arguments[0];
    if (strcmp(name, "geometry") == 0)
        return geometry_literal(text);
    if (text.type != VALUE_STRING)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s() takes a string, not %s", name,
             value_type_name(text.type));
    if (is_uuid ? !uuid_parse(text.string, text.length, &uuid)
                : !datetime_parse(text.string, text.length, &datetime))
        fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "\"%s\" is not %s",
             text_excerpt(text.string, text.length), is_uuid ? "a UUID" : "an ISO 8601 date");
    return is_uuid ? uuid : value_datetime(datetime);
}

static Value run_bind(Run *run, Value value);

static Value *
bind_values(Run *run, const Value *values, int count)
{
    Value *bound = palloc(count * sizeof(Value));

    check_stack_depth();
    for (int i = 0; i < count; i++)
        bound[i] = run_bind(run, values[i]);
    return bound;
}

static Value
bind_call(Run *run, const Call *call)
{
    Value *arguments = bind_values(run, call->arguments, call->count);
    Predicate *predicate;

    if (!call->is_predicate)
        return literal_from_call(call->name, arguments, call->count);
    if (strcmp(call->name, "and") == 0)
        predicate = predicate_and(arguments[0].opaque, arguments[1].opaque);
    else if (strcmp(call->name, "or") == 0)
        predicate = predicate_or(arguments[0].opaque, arguments[1].opaque);
    else if (strcmp(call->name, "not") == 0)
        predicate = predicate_not(arguments[0].opaque);
    else
        predicate = predicate_create(call->name, arguments, call->count);
    return value_opaque(SYNTAX_PREDICATE, predicate);
}

static __attribute__((noreturn)) void
fail_unbound(Run *run, const char *name)
{
    Spelling spelling = spelling_start(name);
    Token token;

    for (int i = 0; i < map_count(run->parameters); i++)
        spelling_consider(&spelling, value_to_cstring(map_key(run->parameters, i), &run->terms));
    ereport(ERROR,
            (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
             errmsg("no parameter binds the variable \"%s\"", text_excerpt(name, strlen(name))),
             token_find(NULL, name, &token)
                 ? errdetail("To use the token as a value, write %s.%s.", token_family(token), name)
                 : 0,
             errhint_spelling(&spelling)));
}

static Value
bind_variable(Run *run, const ParameterName *variable)
{
    const char *name = variable->name;
    const Value *value = map_find(run->parameters, value_cstring(name));

    if (value == NULL)
        fail_unbound(run, name);
    if (value_is_null(*value) && variable->needed_by != NULL)
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("the parameter \"%s\" must not be null in %s()",
                               text_excerpt(name, strlen(name)), variable->needed_by),
                        errhint("If null is meant, write it in the query.")));
    return *value;
}

static Value
run_bind(Run *run, Value value)
{
    if (!value_holds_syntax(value, SYNTAX_UNBOUND))
        return value;
    query_tick();
    if (value_is_syntax(value, SYNTAX_VARIABLE))
        return bind_variable(run, value.opaque);
    if (value_is_syntax(value, SYNTAX_CALL))
        return bind_call(run, value.opaque);
    if (value_is_syntax(value, SYNTAX_STATEMENT))
        return run->evaluate(run, value.opaque);
    if (value_is_map(value))
    {
        int count = map_count(value.map);
        Value *keys = bind_values(run, value.map->keys.members.items, count);
        Value *values = bind_values(run, value.map->values, count);
        ValueMap *map = map_create(count);

        for (int i = 0; i < count; i++)
            map_put(map, keys[i], values[i]);
        return value_map(map);
    }

    ValueList *items = value_list_create(value.list->count);
    value_list_add_all(items, &(ValueList){value.list->count, value.list->count,
                                           bind_values(run, value.list->items, value.list->count)});
    return value.type == VALUE_SET ? value_set(set_from_list(items)) : value_list(items);
}

const Step *
run_bind_step(Run *run, const Step *step)
{
    if (!step->unbound)
        return step;

    Step *bound = palloc(sizeof(Step));
    ListCell *cell;

    *bound = *step;
    bound->written = step;
    bound->unbound = false;
    bound->arguments = bind_values(run, step->arguments, step->count);
    bound->modulators = NIL;
    foreach (cell, step->modulators)
        bound->modulators =
            lappend(bound->modulators, unconstify(Step *, run_bind_step(run, lfirst(cell))));
    if (!step_arguments_fit(bound))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("a parameter has the wrong type for %s", step_to_cstring(step)),
                        errhint("Its forms are: %s.",
                                signature_describe(step->def->name, step->def->signatures))));
    return bound;
}

ValueMap *
run_strategy(Run *run, const char *name)
{
    ListCell *cell;

    foreach (cell, run->statement->strategies)
    {
        Strategy *strategy = lfirst(cell);

        if (strcmp(strategy->def->name, name) == 0)
            return run_bind(run, value_map(strategy->options)).map;
    }
    return NULL;
}

bool
run_option(Run *run, const char *key, Value *value)
{
    ValueMap *options = run_strategy(run, "OptionsStrategy");
    const Value *found = options == NULL ? NULL : map_find(options, value_cstring(key));
    bool given = found != NULL;
    ListCell *cell;

    if (given)
        *value = *found;
    foreach (cell, run->statement->configuration)
    {
        const Step *step = lfirst(cell);

        if (step_is(step, "with") && value_is_text(run_bind(run, step->arguments[0]), key))
        {
            *value = step->count == 1 ? value_boolean(true) : run_bind(run, step->arguments[1]);
            given = true;
        }
    }
    return given;
}
