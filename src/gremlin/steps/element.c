/* element.c: steps that read an element's id, label and properties. */
#include "graticule.h"

#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/accessors.h"
#include "gremlin/steps/steps.h"

/* The bits of WithOptions. */
#define WITH_IDS 1
#define WITH_LABELS 2
#define WITH_KEYS 4
#define WITH_VALUES 8
#define WITH_ALL 15

static Value
list_of(const Value *items, int count)
{
    ValueList *list = value_list_create(count);

    for (int i = 0; i < count; i++)
        value_list_add(list, items[i]);
    return value_list(list);
}

static Value
column_of(Value value, bool keys)
{
    if (value.type == VALUE_ENTRY)
        return keys ? value.entry->key : value.entry->value;
    if (value_is_map(value))
        return keys ? value_set(set_from_list(&value.map->keys.members))
                    : list_of(value.map->values, map_count(value.map));
    if (value.type != VALUE_PATH)
        fail(ERRCODE_DATA_EXCEPTION, "The provided object does not have accessible %s: %s",
             keys ? "keys" : "values", value_type_name(value.type));

    Value column = list_of(keys ? value.path->labels : value.list->items, value.list->count);
    for (int i = 0; keys && i < column.list->count; i++)
        if (value_is_null(column.list->items[i]))
            column.list->items[i] = value_set(set_create(0));
    return column;
}

Value
value_part(Run *run, Value value, Token part)
{
    if (part == TOKEN_COLUMN_KEYS || part == TOKEN_COLUMN_VALUES)
        return column_of(value, part == TOKEN_COLUMN_KEYS);
    if (part == TOKEN_T_ID && value_is_element(value))
        return view_id(run, value);
    if (part == TOKEN_T_LABEL && value_is_element(value))
        return view_label(run, value);
    if ((part == TOKEN_T_KEY || part == TOKEN_T_VALUE) && value_is_property(value))
        return value_read_term(&run->terms,
                               part == TOKEN_T_KEY ? value.property->key : value.property->value);
    fail(ERRCODE_DATA_EXCEPTION, "a traverser of type %s has no %s", value_type_name(value.type),
         token_name(part));
}

static Value
id_map(Stage *stage, Value value)
{
    return value_part(stage->run, value, TOKEN_T_ID);
}

static Value
label_map(Stage *stage, Value value)
{
    return value_part(stage->run, value, TOKEN_T_LABEL);
}

static Value
key_map(Stage *stage, Value value)
{
    return value_part(stage->run, value, TOKEN_T_KEY);
}

static Value
value_of_map(Stage *stage, Value value)
{
    return value_part(stage->run, value, TOKEN_T_VALUE);
}

static Value
owner_map(Stage *stage, Value value)
{
    if (!value_is_property(value))
        fail(ERRCODE_DATA_EXCEPTION, "element() needs a property, and the traverser is of type %s",
             value_type_name(value.type));
    return value.property->owner;
}

static bool
passes_all(void *tests, Value property)
{
    Traverser start = traverser_start(property);
    ListCell *cell;

    foreach (cell, tests)
        if (!child_test(lfirst(cell), &start))
            return false;
    return true;
}

/* Strategies put visible() after all that was written, which may be thousands of by(). */
void
access_restrict_for(Stage *stage, Access *access)
{
    const List *modulators = stage->step->modulators;
    List *tests = NIL;

    for (int i = list_length(modulators) - 1; i >= 0; i--)
    {
        const Step *visible = list_nth(modulators, i);

        if (step_is(visible, "by"))
            break;
        if (step_is(visible, "visible"))
            tests = lappend(tests, child_create(stage, visible->arguments[0]));
    }
    if (tests != NIL)
        access_restrict(access, passes_all, tests);
}

typedef struct Properties
{
    Stage *stage;
    Access *access;
    Traverser *parent;

    /* For the steps that make maps. */
    int tokens;
    bool whole; /* properties, and not just their values */
    bool lists; /* a vertex has a list under each key */
    Child *by;
    ValueMap *map;
} Properties;

static void
properties_create(Stage *stage)
{
    STAGE_STATE(Properties, properties, stage);
    const Step *step = stage->step;
    int skipped = step->count > 0 && step->arguments[0].type == VALUE_BOOLEAN;

    properties->stage = stage;
    properties->access =
        access_properties(stage->run, step->arguments + skipped, step->count - skipped);
    properties->tokens = skipped && step->arguments[0].boolean ? WITH_ALL : 0;
    access_restrict_for(stage, properties->access);
}

static bool
visit_next(void *context, Value value)
{
    Properties *properties = context;

    return stage_emit(properties->stage, properties->parent, value);
}

static bool
properties_push(Stage *stage, Traverser *traverser)
{
    Properties *properties = stage->state;

    properties->parent = traverser;
    return access_each(properties->access, traverser->value, visit_next, properties);
}

static bool
values_push(Stage *stage, Traverser *traverser)
{
    Properties *properties = stage->state;

    properties->parent = traverser;
    return access_each_end(properties->access, traverser->value, visit_next, properties);
}

static int
apply_tokens_option(const Step *with, int tokens)
{
    Value choice = with->count == 1 ? value_boolean(true) : with->arguments[1];

    if (!value_is_text(with->arguments[0], "~tinkerpop.valueMap.tokens"))
        return tokens;
    if (choice.type == VALUE_BOOLEAN)
        return choice.boolean ? WITH_ALL : 0;
    if (!value_is_integer(choice))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "WithOptions.tokens takes WithOptions.none, ids, labels, keys, values or all");
    return tokens | (choice.integer & WITH_ALL);
}

static void
property_map_create(Stage *stage)
{
    properties_create(stage);

    Properties *properties = stage->state;
    ListCell *cell;

    properties->whole = stage_is(stage, "propertyMap");
    properties->lists = true;
    if (step_modulator(stage->step, "by") != NULL)
        properties->by = child_from_only_by(stage, "valueMap()/propertyMap()");
    foreach (cell, step_modulators(stage->step, "with"))
        if (!properties->whole)
            properties->tokens = apply_tokens_option(lfirst(cell), properties->tokens);
}

static void
put_tokens(Run *run, ValueMap *map, Value element, int tokens)
{
    static const Token parts[] = {TOKEN_T_ID, TOKEN_T_LABEL, TOKEN_T_KEY, TOKEN_T_VALUE};

    tokens &= element.type == VALUE_VERTEX_PROPERTY ? WITH_IDS | WITH_KEYS | WITH_VALUES
                                                    : WITH_IDS | WITH_LABELS;
    for (size_t i = 0; i < lengthof(parts); i++)
        if ((tokens & 1 << i) != 0)
            map_put(map, value_token(parts[i]), value_part(run, element, parts[i]));
}

static bool
put_property(void *context, Value property)
{
    Properties *properties = context;
    Run *run = properties->stage->run;
    Value value =
        properties->whole ? value_copy(property) : value_part(run, property, TOKEN_T_VALUE);
    bool added;
    Value *slot = map_slot(properties->map, value_part(run, property, TOKEN_T_KEY), &added);

    if (!properties->lists || property.type != VALUE_VERTEX_PROPERTY)
        *slot = value;
    else if (added)
        *slot = list_of(&value, 1);
    else
        value_list_add(slot->list, value);
    return true;
}

static Value
property_map_map(Stage *stage, Value element)
{
    Properties *properties = stage->state;
    ValueMap *map = properties->map = map_create(4);
    Value value;

    put_tokens(stage->run, map, element, properties->tokens);
    access_each(properties->access, element, put_property, properties);
    if (properties->by == NULL)
        return value_map(map);

    ValueMap *modulated = map_create(map_count(map));
    for (int i = 0; i < map_count(map); i++)
        if (child_first_of(properties->by, map->values[i], &value) && !value_is_null(value))
            map_put(modulated, map_key(map, i), value);
    return value_map(modulated);
}

static Value
end_of_edge(Run *run, TermId vertex)
{
    ValueMap *map = map_create(2);

    put_tokens(run, map, value_vertex(vertex), WITH_ALL);
    return value_map(map);
}

static Value
element_map_map(Stage *stage, Value element)
{
    Properties *properties = stage->state;
    ValueMap *map = properties->map = map_create(8);

    put_tokens(stage->run, map, element, WITH_ALL);
    if (element.type == VALUE_EDGE)
    {
        map_put(map, value_token(TOKEN_DIRECTION_IN), end_of_edge(stage->run, element.edge->to));
        map_put(map, value_token(TOKEN_DIRECTION_OUT), end_of_edge(stage->run, element.edge->from));
    }
    access_each(properties->access, element, put_property, properties);
    return value_map(map);
}

static void
materialize_create(Stage *stage)
{
    access_restrict_for(stage, view_shown_properties(stage->run));
}

const StepDef element_steps[] = {
    {"element", "", STEP_NO_ALLOC, .map = owner_map},
    {"elementMap", "n*", 0, NULL, properties_create, .map = element_map_map},
    {"id", "", .map = id_map},
    {"key", "", .map = key_map},
    {"label", "", .map = label_map},
    {"materialize", "", STEP_INTERNAL | STEP_NO_ALLOC, NULL, materialize_create, stage_pass},
    {"properties", "n*", 0, "with", properties_create, properties_push},
    {"propertyMap", "n*", 0, "by with", property_map_create, .map = property_map_map},
    {"value", "", .map = value_of_map},
    {"valueMap", "b?n*", 0, "by with", property_map_create, .map = property_map_map},
    {"values", "n*", 0, "with", properties_create, values_push},
    {0},
};
