/* mutate.c: addV(), addE() and property(). */
#include "graticule.h"

#include "gremlin/plan/strategy.h"
#include "gremlin/steps/steps.h"
#include "gremlin/steps/writing.h"

/* One key and value of a property(), which may give a map of them. */
typedef struct Assignment
{
    Value cardinality; /* a token, or null where none was named */
    Child *key;
    Child *value;
    bool to_token; /* the key is T.id or T.label */
    int meta_count;
    Child **meta; /* keys and values in turn */
} Assignment;

typedef struct Mutation
{
    Run *run;
    Editor editor;
    Child *label;
    List *early; /* Assignments worked out from the incoming traverser, before the element exists */
    List *late;  /* those that see the element */
    Child *ends[2];
    const Symbol *end_labels[2];
} Mutation;

static const char *const end_names[] = {"from", "to"};

static Assignment *
assignment_create(Stage *stage, Value cardinality, Value key, Value value)
{
    Assignment *assignment = palloc0(sizeof(Assignment));
    const ValueMap *reserved = run_strategy(stage->run, "ReservedKeysVerificationStrategy");

    if (reserved != NULL)
        strategy_verify_key(reserved, key);
    if (value_is_syntax(value, SYNTAX_CARDINALITY))
    {
        cardinality = ((const ValueEntry *) value.opaque)->key;
        value = ((const ValueEntry *) value.opaque)->value;
    }
    if (key.type == VALUE_TOKEN && value_is_null(value))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "Value of T cannot be null");
    *assignment = (Assignment){cardinality, child_create(stage, key), child_create(stage, value),
                               key.type == VALUE_TOKEN};
    return assignment;
}

static List *
assignments_of(Stage *stage, const Step *property)
{
    const Value *arguments = property->arguments;
    int count = property->count;
    Value cardinality = value_null();
    List *assignments = NIL;

    if (arguments[0].type == VALUE_TOKEN &&
        strcmp(token_family(arguments[0].token), "Cardinality") == 0)
    {
        cardinality = *arguments++;
        count--;
    }
    if (count == 1 && (arguments[0].type == VALUE_MAP || value_is_null(arguments[0])))
    {
        const ValueMap *map = value_is_null(arguments[0]) ? map_create(0) : arguments[0].map;

        for (int i = 0; i < map_count(map); i++)
            assignments = lappend(assignments, assignment_create(stage, cardinality,
                                                                 map_key(map, i), map->values[i]));
        return assignments;
    }
    if (count == 0 || count % 2 != 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "property() needs a value for each key, or a map");

    Assignment *assignment = assignment_create(stage, cardinality, arguments[0], arguments[1]);
    assignment->meta_count = count - 2;
    assignment->meta = palloc(count * sizeof(Child *));
    for (int i = 0; i < assignment->meta_count; i++)
        assignment->meta[i] = child_create(stage, arguments[i + 2]);
    return list_make1(assignment);
}

static void
assign(Mutation *mutation, const Assignment *assignment, Traverser *traverser)
{
    Editor *editor = &mutation->editor;
    Value element = traverser->value;
    Value key = child_require(assignment->key, traverser);

    if (key.type == VALUE_TOKEN)
        fail(ERRCODE_DATA_EXCEPTION, "%s.%s is immutable on existing elements",
             token_family(key.token), token_name(key.token));

    Value value = child_require(assignment->value, traverser);
    ValueMap *meta = assignment->meta_count > 0 ? map_create(assignment->meta_count / 2) : NULL;
    for (int i = 0; i < assignment->meta_count; i += 2)
    {
        Value meta_key = child_require(assignment->meta[i], traverser);

        map_put(meta, meta_key, child_require(assignment->meta[i + 1], traverser));
    }

    bool named = !value_is_null(assignment->cardinality);
    editor_require_element(editor, element);
    if (named && element.type != VALUE_VERTEX)
        fail(ERRCODE_DATA_EXCEPTION,
             "Property cardinality can only be set for a Vertex but the traversal encountered %s "
             "for key: %s",
             value_type_name(element.type), value_to_cstring(key, &mutation->run->terms));
    editor_set(editor, element, named ? assignment->cardinality.token : TOKEN_CARDINALITY_SINGLE,
               key, value, meta);
}

Editor
run_editor(Run *run)
{
    const ValueMap *options = run_strategy(run, "PartitionStrategy");
    Partition partition = {
        strategy_option(options, "partitionKey"),
        strategy_option(options, "writePartition"),
        value_same(strategy_option(options, "includeMetaProperties"), value_boolean(true)),
    };

    return editor_open(run->graph, run->memory, partition);
}

static Mutation *
mutation_create(Stage *stage)
{
    STAGE_STATE(Mutation, mutation, stage);

    mutation->run = stage->run;
    mutation->editor = run_editor(stage->run);
    return mutation;
}

static void
property_create(Stage *stage)
{
    mutation_create(stage)->late = assignments_of(stage, stage->step);
}

static bool
property_push(Stage *stage, Traverser *traverser)
{
    Mutation *mutation = stage->state;
    ListCell *cell;

    foreach (cell, mutation->late)
        assign(mutation, lfirst(cell), traverser);
    return stage_pass(stage, traverser);
}

/* As in TinkerPop, a property() with a cardinality or meta-properties is a step of its own. */
static Mutation *
addition_create(Stage *stage, bool for_edge)
{
    Mutation *mutation = mutation_create(stage);
    ListCell *property, *cell;

    if (stage->step->count > 0)
        mutation->label = child_create(stage, stage_argument(stage, 0));
    foreach (property, step_modulators(stage->step, "property"))
        foreach (cell, assignments_of(stage, lfirst(property)))
        {
            Assignment *assignment = lfirst(cell);
            bool named = !value_is_null(assignment->cardinality);

            if (for_edge && named && assignment->cardinality.token != TOKEN_CARDINALITY_SINGLE)
                fail(ERRCODE_INVALID_PARAMETER_VALUE,
                     "Multi-property cardinality of [%s] can only be set for a Vertex",
                     token_name(assignment->cardinality.token));
            if (for_edge || (assignment->meta_count == 0 && (!named || assignment->to_token)))
                mutation->early = lappend(mutation->early, assignment);
            else
                mutation->late = lappend(mutation->late, assignment);
        }
    return mutation;
}

/* What a new element is made of. */
typedef struct Parts
{
    Value id;
    Value label;
    ValueList *properties; /* keys and values in turn */
} Parts;

static Parts
gather_parts(Mutation *mutation, Traverser *traverser)
{
    Parts parts = {.properties = value_list_create(2 * list_length(mutation->early) + 2)};
    ListCell *cell;

    if (mutation->label != NULL)
    {
        parts.label = child_require(mutation->label, traverser);
        check_label(parts.label);
    }
    foreach (cell, mutation->early)
    {
        const Assignment *assignment = lfirst(cell);
        Value key = child_require(assignment->key, traverser);
        Value value = child_require(assignment->value, traverser);
        Value *part = value_is_token(key, TOKEN_T_ID)      ? &parts.id
                      : value_is_token(key, TOKEN_T_LABEL) ? &parts.label
                                                           : NULL;

        if (part == NULL)
        {
            value_list_add(parts.properties, key);
            value_list_add(parts.properties, value);
        }
        else if (value_is_null(*part))
            *part = value;
        else
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "T.%s has already been set to [%s]",
                 token_name(key.token), value_to_cstring(*part, &mutation->run->terms));
    }
    if (!value_is_null(mutation->editor.partition.name))
    {
        value_list_add(parts.properties, mutation->editor.partition.key);
        value_list_add(parts.properties, mutation->editor.partition.name);
    }
    return parts;
}

/* A key that is repeated gives a new vertex several values, unless a null clears them. */
static bool
finish_addition(Stage *stage, Traverser *traverser, Value element, const ValueList *properties)
{
    Mutation *mutation = stage->state;
    Traverser moved = traverser_extend(traverser, element);
    ListCell *cell;

    for (int i = 0; i < properties->count; i += 2)
    {
        Value value = properties->items[i + 1];

        editor_set(&mutation->editor, element,
                   value_is_null(value) ? TOKEN_CARDINALITY_SINGLE : TOKEN_CARDINALITY_LIST,
                   properties->items[i], value, NULL);
    }
    if (mutation->late != NIL)
    {
        foreach (cell, stage->step->labels)
        {
            Labels *labels = palloc(sizeof(Labels));

            *labels = (Labels){run_name(stage->run, *(Value *) lfirst(cell)), moved.labels};
            moved.labels = labels;
        }
        foreach (cell, mutation->late)
            assign(mutation, lfirst(cell), &moved);
    }
    return stage_emit(stage, traverser, element);
}

static void
add_vertex_create(Stage *stage)
{
    addition_create(stage, false);
}

static bool
add_vertex_push(Stage *stage, Traverser *traverser)
{
    Mutation *mutation = stage->state;
    Parts parts = gather_parts(mutation, traverser);

    return finish_addition(stage, traverser,
                           editor_add_vertex(&mutation->editor, parts.id, parts.label),
                           parts.properties);
}

static void
add_edge_create(Stage *stage)
{
    Mutation *mutation = addition_create(stage, true);

    for (size_t end = 0; end < lengthof(end_names); end++)
    {
        List *modulators = step_modulators(stage->step, end_names[end]);

        if (modulators == NIL)
            continue;

        Value argument = ((const Step *) linitial(modulators))->arguments[0];
        if (argument.type == VALUE_STRING)
            mutation->end_labels[end] = run_name(stage->run, argument);
        else
            mutation->ends[end] = child_create(stage, argument);
    }
}

static TermId
resolve_end(Stage *stage, Traverser *traverser, Value label, int end)
{
    Mutation *mutation = stage->state;
    Value vertex = traverser->value;
    bool found = !value_is_syntax(vertex, SYNTAX_SEED);

    if (mutation->end_labels[end] != NULL)
        found = traverser_select(traverser, mutation->end_labels[end], TOKEN_POP_LAST, &vertex);
    else if (mutation->ends[end] != NULL)
        found = child_first(mutation->ends[end], traverser, &vertex);

    TermId term = found ? editor_find_vertex(&mutation->editor, vertex) : TERM_NONE;
    if (term == TERM_NONE)
        fail(ERRCODE_DATA_EXCEPTION,
             "The value given to addE(%s).%s() must resolve to a Vertex or the ID of a Vertex "
             "present in the graph, but it is %s",
             value_to_cstring(label, &stage->run->terms), end_names[end],
             found ? value_to_cstring(vertex, &stage->run->terms) : "missing");
    return term;
}

static bool
add_edge_push(Stage *stage, Traverser *traverser)
{
    Mutation *mutation = stage->state;
    Parts parts = gather_parts(mutation, traverser);
    TermId to = resolve_end(stage, traverser, parts.label, 1);
    TermId from = resolve_end(stage, traverser, parts.label, 0);

    /* The traversal for one end may have dropped the other. */
    editor_require_element(&mutation->editor, value_vertex(to));
    return finish_addition(stage, traverser,
                           editor_add_edge(&mutation->editor, parts.id, parts.label, from, to),
                           parts.properties);
}

#define MUTATES (STEP_WRITES | STEP_SIDE_EFFECT)

const StepDef mutate_steps[] = {
    {"addE", "s|t", MUTATES | STEP_START, "from to property with", add_edge_create, add_edge_push},
    {"addV", "|n|t", MUTATES | STEP_START, "property with", add_vertex_create, add_vertex_push},
    {"property", "K?m|xxx*", MUTATES, "with", property_create, property_push},
    {0},
};
