/* upsert.c: mergeV() and mergeE(). */
#include "graticule.h"

#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/steps.h"
#include "gremlin/steps/writing.h"
#include "store/model/element_search.h"

#define OPTION_COUNT (TOKEN_MERGE_IN_V - TOKEN_MERGE_ON_CREATE + 1)
#define upsert_option(upsert, token) ((upsert)->options[(token) -TOKEN_MERGE_ON_CREATE])

typedef struct Upsert
{
    Run *run;
    Editor editor;
    const char *name;
    ValueType type;
    Child *description;
    bool written_null; /* the query itself says mergeV(null) */
    Child *options[OPTION_COUNT];
} Upsert;

/* The keys for an edge's ends, and the options that may stand for them. */
static const struct
{
    Token direction;
    Token option;
    const char *title;
} ends[] = {
    {TOKEN_DIRECTION_OUT, TOKEN_MERGE_OUT_V, "Out"},
    {TOKEN_DIRECTION_IN, TOKEN_MERGE_IN_V, "In"},
};

static char *
printed(const Upsert *upsert, Value value)
{
    return value_to_cstring(value, &upsert->run->terms);
}

static Value
lookup(const ValueMap *map, Token token)
{
    const Value *value = map_find(map, value_token(token));

    return value != NULL ? *value : value_null();
}

static void
check_description(const Upsert *upsert, ValueType type, const ValueMap *map)
{
    for (int i = 0; i < map_count(map); i++)
    {
        Value key = map_key(map, i);
        bool is_end =
            value_is_token(key, TOKEN_DIRECTION_OUT) || value_is_token(key, TOKEN_DIRECTION_IN);

        if (key.type == VALUE_STRING)
            check_key(key);
        else if (!value_is_token(key, TOKEN_T_ID) && !value_is_token(key, TOKEN_T_LABEL) &&
                 !(is_end && type == VALUE_EDGE))
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "%s() and option(onCreate) args expect keys in Map to be either String or %s - "
                 "check: %s",
                 upsert->name, type == VALUE_EDGE ? "[id, label, IN, OUT]" : "[id, label]",
                 printed(upsert, key));
        else if (value_is_null(map->values[i]))
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s() does not allow null Map values - check: %s",
                 upsert->name, printed(upsert, key));
        else if (key.token == TOKEN_T_LABEL)
            check_label(map->values[i]);
    }
}

static void
check_changes(const Upsert *upsert, const ValueMap *map)
{
    for (int i = 0; i < map_count(map); i++)
    {
        if (map_key(map, i).type != VALUE_STRING)
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "option(onMatch) expects keys in Map to be of String - check: %s",
                 printed(upsert, map_key(map, i)));
        check_key(map_key(map, i));
    }
}

static void
check_no_overrides(const Upsert *upsert, const ValueMap *description, const ValueMap *additions)
{
    for (int i = 0; i < map_count(additions); i++)
    {
        const Value *value = map_find(description, map_key(additions, i));

        if (value != NULL && !value_same(*value, additions->values[i]))
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "option(onCreate) cannot override values from merge() argument: (%s, %s)",
                 printed(upsert, map_key(additions, i)), printed(upsert, additions->values[i]));
    }
}

/* The map of option(token, map, cardinality), with that cardinality on each value without one. */
static Value
with_cardinality(Value map, Value cardinality)
{
    ValueMap *marked = map_create(0);

    for (int i = 0; map.type == VALUE_MAP && i < map_count(map.map); i++)
    {
        Value value = map.map->values[i];

        if (map_key(map.map, i).type == VALUE_STRING && !value_is_syntax(value, SYNTAX_CARDINALITY))
            value =
                value_opaque(SYNTAX_CARDINALITY, (void *) value_entry(cardinality, value).entry);
        map_put(marked, map_key(map.map, i), value);
    }
    return value_map(marked);
}

/* Maps that are written out are checked now, whether or not a traverser comes to need them. */
static void
add_option(Stage *stage, const Step *option, Value description)
{
    Upsert *upsert = stage->state;
    Value token = option->arguments[0];
    Token last = upsert->type == VALUE_EDGE ? TOKEN_MERGE_IN_V : TOKEN_MERGE_ON_MATCH;

    if (option->count < 2 || token.type != VALUE_TOKEN || token.token < TOKEN_MERGE_ON_CREATE ||
        token.token > last)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s() takes the options onCreate%s", upsert->name,
             upsert->type == VALUE_EDGE ? ", onMatch, outV and inV" : " and onMatch");

    Value argument = option->arguments[1];
    if (argument.type == VALUE_MAP && token.token == TOKEN_MERGE_ON_MATCH)
        check_changes(upsert, argument.map);
    if (argument.type == VALUE_MAP && token.token == TOKEN_MERGE_ON_CREATE &&
        description.type == VALUE_MAP)
        check_no_overrides(upsert, description.map, argument.map);
    if (option->count > 2 && upsert->type == VALUE_EDGE)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "only the options of mergeV() take a cardinality");
    if (option->count > 2)
        argument = with_cardinality(argument, option->arguments[2]);
    upsert_option(upsert, token.token) = child_create(stage, argument);
}

static void
upsert_create(Stage *stage)
{
    STAGE_STATE(Upsert, upsert, stage);
    Value description = stage->step->count > 0 ? stage_argument(stage, 0) : value_null();
    ListCell *cell;

    upsert->run = stage->run;
    upsert->editor = run_editor(stage->run);
    upsert->name = stage->step->def->name;
    upsert->type = step_is(stage->step, "mergeE") ? VALUE_EDGE : VALUE_VERTEX;
    upsert->description =
        stage->step->count > 0 ? child_create(stage, description) : child_from_by(stage, NULL);
    upsert->written_null =
        stage->step->count > 0 &&
        value_is_null((stage->step->written ? stage->step->written : stage->step)->arguments[0]);
    if (description.type == VALUE_MAP)
        check_description(upsert, upsert->type, description.map);
    foreach (cell, step_modulators(stage->step, "option"))
        add_option(stage, lfirst(cell), description);
}

/* A copy of a map, in the partition that is being written. Null is empty. */
static ValueMap *
copy_map(const Upsert *upsert, Value value)
{
    ValueMap *map = map_create(0);

    if (value.type == VALUE_MAP)
        map_put_all(map, value.map);
    else if (!value_is_null(value))
        fail(ERRCODE_DATA_EXCEPTION, "%s() needs a Map, not %s", upsert->name,
             value_is_syntax(value, SYNTAX_SEED) ? "nothing" : value_type_name(value.type));
    if (!value_is_null(upsert->editor.partition.name))
        map_put(map, upsert->editor.partition.key, upsert->editor.partition.name);
    return map;
}

static ValueMap *
evaluate_map(Upsert *upsert, Child *child, Traverser *traverser)
{
    return child == NULL ? map_create(0) : copy_map(upsert, child_require(child, traverser));
}

/* A value's cardinality plays no part in finding it. */
static const ValueList *
search(Upsert *upsert, ValueType type, const ValueMap *description)
{
    ValueMap *plain = map_create(map_count(description));

    for (int i = 0; i < map_count(description); i++)
    {
        Value value = description->values[i];

        if (value_is_syntax(value, SYNTAX_CARDINALITY))
            value = ((const ValueEntry *) value.opaque)->value;
        map_put(plain, map_key(description, i), value);
    }
    return search_elements(&upsert->editor, type, plain);
}

static Value
vertex_from_option(Upsert *upsert, Token option, Traverser *traverser)
{
    if (upsert_option(upsert, option) == NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "option(%s) must be specified if it is used",
             token_name(option));

    Value value = child_require(upsert_option(upsert, option), traverser);
    if (value.type == VALUE_MAP)
    {
        check_description(upsert, VALUE_VERTEX, value.map);

        const ValueList *matches = search(upsert, VALUE_VERTEX, value.map);
        if (matches->count > 0)
            return matches->items[0];
    }
    if (value.type != VALUE_VERTEX)
        fail(ERRCODE_DATA_EXCEPTION, "Vertex could not be resolved from mergeE: %s",
             printed(upsert, value));
    return value;
}

/* A copy of the map with Merge.outV and Merge.inV replaced by their vertices. */
static ValueMap *
resolve_ends(Upsert *upsert, ValueMap *map, Traverser *traverser)
{
    if (upsert->type == VALUE_VERTEX)
        return map;

    ValueMap *resolved = map_create(map_count(map));
    map_put_all(resolved, map);
    for (size_t i = 0; i < lengthof(ends); i++)
    {
        Value *end = map_find(resolved, value_token(ends[i].direction));

        if (end == NULL || end->type != VALUE_TOKEN)
            continue;
        if (end->token != ends[i].option)
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "Only Merge.%s token may be used for Direction.%s, found: %s",
                 token_name(ends[i].option), token_name(ends[i].direction), token_name(end->token));
        *end = vertex_from_option(upsert, ends[i].option, traverser);
    }
    return resolved;
}

static void
set_properties(Upsert *upsert, Value element, const ValueMap *map)
{
    for (int i = 0; i < map_count(map); i++)
    {
        Token cardinality = TOKEN_CARDINALITY_SINGLE;
        Value value = map->values[i];

        if (value_is_syntax(value, SYNTAX_CARDINALITY))
        {
            cardinality = ((const ValueEntry *) value.opaque)->key.token;
            value = ((const ValueEntry *) value.opaque)->value;
        }
        if (map_key(map, i).type == VALUE_STRING)
            editor_set(&upsert->editor, element, cardinality, map_key(map, i), value, NULL);
    }
}

static Value
add_edge(Upsert *upsert, const ValueMap *map)
{
    TermId vertices[lengthof(ends)];

    for (size_t i = 0; i < lengthof(ends); i++)
        if (value_is_null(lookup(map, ends[i].direction)))
            fail(ERRCODE_DATA_EXCEPTION,
                 "%s Vertex not specified in onCreate - edge cannot be created", ends[i].title);
    for (size_t i = 0; i < lengthof(ends); i++)
    {
        Value id = lookup(map, ends[i].direction);

        vertices[i] = editor_find_vertex(&upsert->editor, id);
        if (vertices[i] == TERM_NONE)
            fail(ERRCODE_DATA_EXCEPTION, "Vertex id could not be resolved from mergeE: %s",
                 printed(upsert, id));
    }
    return editor_add_edge(&upsert->editor, lookup(map, TOKEN_T_ID), lookup(map, TOKEN_T_LABEL),
                           vertices[0], vertices[1]);
}

static Value
create_element(Upsert *upsert, Traverser *traverser, const ValueMap *description,
               const ValueMap *resolved)
{
    ValueMap *map = evaluate_map(upsert, upsert_option(upsert, TOKEN_MERGE_ON_CREATE), traverser);

    check_description(upsert, upsert->type, map);
    check_no_overrides(upsert, description, map);
    map_put_all(map, resolved);
    map = resolve_ends(upsert, map, traverser);

    Value element = upsert->type == VALUE_EDGE
                        ? add_edge(upsert, map)
                        : editor_add_vertex(&upsert->editor, lookup(map, TOKEN_T_ID),
                                            lookup(map, TOKEN_T_LABEL));
    set_properties(upsert, element, map);
    return element;
}

static void
update_element(Upsert *upsert, Traverser *traverser, Value element)
{
    Traverser at_match = traverser_extend(traverser, element);
    ValueMap *changes =
        evaluate_map(upsert, upsert_option(upsert, TOKEN_MERGE_ON_MATCH), &at_match);

    check_changes(upsert, changes);
    editor_require_element(&upsert->editor, element);
    set_properties(upsert, element, changes);
}

/*
 * TinkerPop takes null for the empty map, which matches every element. A null that came as data is
 * far more likely a mistake, so it may do no more than find a graph's only element for the caller.
 */
static void
check_null_description(const Stage *stage, int matches)
{
    const Upsert *upsert = stage->state;
    bool only_returns = upsert_option(upsert, TOKEN_MERGE_ON_MATCH) == NULL &&
                        stage->pipeline->parent == NULL && stage->next == stage->pipeline->sink;

    if (!upsert->written_null && matches > (only_returns ? 1 : 0))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("%s() was given null, which would match everything", upsert->name),
                        errhint("If that is meant, give it an empty map.")));
}

static bool
upsert_push(Stage *stage, Traverser *traverser)
{
    Upsert *upsert = stage->state;
    Value given = child_require(upsert->description, traverser);
    ValueMap *description = copy_map(upsert, given);

    check_description(upsert, upsert->type, description);

    const ValueMap *resolved = resolve_ends(upsert, description, traverser);
    const ValueList *matches = search(upsert, upsert->type, resolved);
    if (value_is_null(given))
        check_null_description(stage, matches->count);
    if (matches->count == 0)
        return stage_emit(stage, traverser,
                          create_element(upsert, traverser, description, resolved));
    for (int i = 0; i < matches->count; i++)
    {
        query_tick();
        if (upsert_option(upsert, TOKEN_MERGE_ON_MATCH) != NULL)
            update_element(upsert, traverser, matches->items[i]);
        if (!stage_emit(stage, traverser, matches->items[i]))
            return false;
    }
    return true;
}

#define UPSERTS (STEP_START | STEP_WRITES | STEP_SIDE_EFFECT)

const StepDef upsert_steps[] = {
    {"mergeE", "|m|t", UPSERTS, "option with", upsert_create, upsert_push},
    {"mergeV", "|m|t", UPSERTS, "option with", upsert_create, upsert_push},
    {0},
};
