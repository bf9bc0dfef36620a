/* procedures.c: carries out the statements on constraints and indexes. */
#include "graticule.h"

#include "cypher/exec/execution.h"
#include "cypher/schema/schema.h"
#include "store/model/constraints.h"

static Value
no_rows(const FunctionCall *call)
{
    return value_list(value_list_create(0));
}

/* As in person_email_unique, with a number if that is taken. */
static Value
made_up_name(const GraphConstraint *constraint, const List *existing)
{
    static const char *const endings[] = {NULL, "unique", "exists", "key"};
    ValueSet *taken = set_create(list_length(existing));
    StringInfo stem = makeStringInfo();
    ListCell *cell;

    foreach (cell, existing)
        set_add(taken, ((GraphConstraint *) lfirst(cell))->name);
    value_print(stem, constraint->label, NULL);
    for (int i = 0; i < constraint->keys->count; i++)
        appendStringInfo(stem, "_%s", value_to_cstring(constraint->keys->items[i], NULL));
    appendStringInfo(stem, "_%s", endings[constraint->rules]);

    Value name = value_cstring(stem->data);

    for (int number = 2; set_find(taken, name) >= 0; number++)
        name = value_cstring(psprintf("%s_%d", stem->data, number));
    return name;
}

static bool
is_equivalent(const GraphConstraint *a, const GraphConstraint *b)
{
    return a->rules == b->rules && a->is_on_edges == b->is_on_edges &&
           value_same(a->label, b->label) &&
           value_same(value_list((ValueList *) a->keys), value_list((ValueList *) b->keys));
}

static Value
create_constraint(const FunctionCall *call)
{
    Graph *graph = call->execution->graph;
    const Value *definition = call->arguments[2].list->items;
    GraphConstraint constraint = {call->arguments[0], (int) definition[DEFINITION_RULES].integer,
                                  definition[DEFINITION_IS_ON_EDGES].boolean,
                                  definition[DEFINITION_LABEL], definition[DEFINITION_KEYS].list};
    const List *existing = constraints_read(graph);
    ListCell *cell;

    check_label(constraint.label);
    for (int i = 0; i < constraint.keys->count; i++)
        check_key(constraint.keys->items[i]);
    foreach (cell, existing)
    {
        const GraphConstraint *other = lfirst(cell);
        bool has_name = value_same(other->name, constraint.name);

        if (!has_name && !is_equivalent(other, &constraint))
            continue;
        if (call->arguments[1].boolean)
            return no_rows(call);
        cypher_fail(ERROR_KIND(ERRCODE_DUPLICATE_OBJECT, SemanticError, ConstraintAlreadyExists),
                    "constraint \"%s\" already %s", value_excerpt(other->name, NULL),
                    has_name ? "exists" : "says the same");
    }
    if (value_is_null(constraint.name))
        constraint.name = made_up_name(&constraint, existing);
    constraint_add(graph, &constraint);
    return no_rows(call);
}

static Value
drop_constraint(const FunctionCall *call)
{
    Graph *graph = call->execution->graph;
    Value name = call->arguments[0];

    if (constraint_remove(graph, name) || call->arguments[1].boolean)
        return no_rows(call);

    Spelling spelling = spelling_start(value_excerpt(name, NULL));
    const List *existing = constraints_read(graph);
    ListCell *cell;

    foreach (cell, existing)
        spelling_consider(&spelling, value_excerpt(((GraphConstraint *) lfirst(cell))->name, NULL));
    ereport(ERROR, errkind(ERROR_KIND(ERRCODE_UNDEFINED_OBJECT, SemanticError, ConstraintNotFound)),
            errmsg("constraint \"%s\" does not exist", spelling.given),
            errhint_spelling(&spelling));
}

static void
append_name(StringInfo out, const char *before, Value name)
{
    appendStringInfo(out, "%s`", before);
    for (uint32 i = 0; i < name.length; i++)
    {
        if (name.string[i] == '`')
            appendStringInfoChar(out, '`');
        appendStringInfoChar(out, name.string[i]);
    }
    appendStringInfoChar(out, '`');
}

static Value
create_statement(const GraphConstraint *constraint)
{
    static const char *const rules[] = {NULL, "UNIQUE", "NOT NULL", "KEY"};
    StringInfoData text;

    initStringInfo(&text);
    append_name(&text, "CREATE CONSTRAINT ", constraint->name);
    append_name(&text, constraint->is_on_edges ? " FOR ()-[e:" : " FOR (e:", constraint->label);
    appendStringInfoString(&text, constraint->is_on_edges ? "]-()" : ")");
    for (int i = 0; i < constraint->keys->count; i++)
        append_name(&text, i == 0 ? " REQUIRE (e." : ", e.", constraint->keys->items[i]);
    appendStringInfo(&text, ") IS %s", rules[constraint->rules]);
    return value_from_buffer(&text);
}

static Value
list_of(const Value *items, int count)
{
    ValueList *list = value_list_create(count);

    for (int i = 0; i < count; i++)
        value_list_add(list, items[i]);
    return value_list(list);
}

static Value
show_constraints(const FunctionCall *call)
{
    static const char *const types[][4] = {
        {NULL, "UNIQUENESS", "NODE_PROPERTY_EXISTENCE", "NODE_KEY"},
        {NULL, "RELATIONSHIP_UNIQUENESS", "RELATIONSHIP_PROPERTY_EXISTENCE", "RELATIONSHIP_KEY"}};
    const List *constraints = constraints_read(call->execution->graph);
    int64 rules = call->arguments[0].integer;
    ValueList *rows = value_list_create(0);
    ListCell *cell;

    foreach (cell, constraints)
    {
        const GraphConstraint *each = lfirst(cell);
        Value row[] = {each->name,
                       value_cstring(types[each->is_on_edges][each->rules]),
                       value_cstring(each->is_on_edges ? "RELATIONSHIP" : "NODE"),
                       list_of(&each->label, 1),
                       list_of(each->keys->items, each->keys->count),
                       create_statement(each)};

        if (rules == 0 || rules == each->rules)
            value_list_add(rows, list_of(row, lengthof(row)));
    }
    return value_list(rows);
}

const ProcedureDef schema_create_constraint = {{"CREATE CONSTRAINT",
                                                create_constraint,
                                                TYPE_LIST,
                                                3,
                                                {TYPE_STRING, TYPE_BOOLEAN, TYPE_LIST},
                                                FUNCTION_TAKES_NULL},
                                               .writes = true};

const ProcedureDef schema_drop_constraint = {{"DROP CONSTRAINT",
                                              drop_constraint,
                                              TYPE_LIST,
                                              2,
                                              {TYPE_STRING, TYPE_BOOLEAN},
                                              FUNCTION_TAKES_NULL},
                                             .writes = true};

const ProcedureDef schema_show_constraints = {
    {"SHOW CONSTRAINTS", show_constraints, TYPE_LIST, 1, {TYPE_INTEGER}},
    {"name", "type", "entityType", "labelsOrTypes", "properties", "createStatement"}};

const ProcedureDef schema_change_index = {{"INDEX", no_rows, TYPE_LIST}};

const ProcedureDef schema_show_indexes = {
    {"SHOW INDEXES", no_rows, TYPE_LIST},
    {"name", "state", "type", "entityType", "labelsOrTypes", "properties"}};
