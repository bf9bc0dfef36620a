/* actions.c: CREATE, MERGE, SET, REMOVE, DELETE, and the subqueries that hold them. */
#include "graticule.h"

#include "cypher/exec/elements.h"
#include "cypher/write/actions.h"
#include "cypher/write/changes.h"
#include "value/property/number.h"

/* Such a property equals nothing, so each MERGE would create another element. */
static void
require_mergeable(const ValueMap *properties)
{
    for (int i = 0; i < map_count(properties); i++)
        if (value_is_null(properties->values[i]) || value_is_nan(properties->values[i]))
            cypher_fail(
                ERROR_KIND(ERRCODE_NULL_VALUE_NOT_ALLOWED, SemanticError, MergeReadOwnWrites),
                "cannot merge on property \"%.*s\", which is %s",
                (int) map_key(properties, i).length, map_key(properties, i).string,
                value_is_null(properties->values[i]) ? "null" : "NaN");
}

static TermId
create_element(const WriteAction *action, const Creation *creation, const TermId *row)
{
    Execution *execution = action->execution;
    Value given = creation->properties != NULL
                      ? cypher_evaluate_as(execution, creation->properties, row, TYPE_MAP)
                      : value_null();

    execution->offset = creation->span.start;
    if (action->clause->kind == CLAUSE_MERGE && !value_is_null(given))
        require_mergeable(given.map);

    TermId element = creation->from == NO_VARIABLE
                         ? cypher_create_node(execution, creation->labels)
                         : cypher_create_relationship(execution, linitial(creation->labels),
                                                      row[creation->from], row[creation->to]);

    for (int i = 0; !value_is_null(given) && i < map_count(given.map); i++)
        cypher_set_property(execution, element, map_key(given.map, i), given.map->values[i], true);
    return element;
}

static void
create_pattern(const WriteAction *action, TermId *row)
{
    for (int i = 0; i < list_length(action->creations); i++)
    {
        const Creation *creation = list_nth(action->creations, i);
        MemoryContext outer = execution_enter(action->execution);

        query_tick();
        row[creation->variable] = creation->path != NULL
                                      ? cypher_evaluate_term(action->execution, creation->path, row)
                                      : create_element(action, creation, row);
        execution_leave(action->execution, outer);
    }
}

static void
apply_change(Execution *execution, const Change *change, const TermId *row)
{
    Value target = cypher_evaluate_as(execution, change->element, row,
                                      change->labels != NULL ? TYPE_NODE : TYPE_ELEMENT);

    if (value_is_null(target))
        return;

    TermId element = value_element_term(target);
    Value key = change->key ? cypher_evaluate(execution, change->key, row) : value_null();
    Value value = change->value ? cypher_evaluate(execution, change->value, row) : value_null();
    List *labels = change->labels ? cypher_label_names(change->labels, LABEL_AND) : NIL;

    execution->offset = change->element->span.start;
    for (int i = 0; i < list_length(labels); i++)
        cypher_change_label(execution, element, list_nth(labels, i),
                            change->kind == CHANGE_ADD_LABELS);
    if (change->kind == CHANGE_PROPERTY && key.type != VALUE_STRING)
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "a property's key must be STRING, not %s",
                    cypher_type_name(key));
    if (change->kind == CHANGE_PROPERTY)
        cypher_set_property(execution, element, key, value, false);
    else if (labels == NIL)
        cypher_set_properties(execution, element, cypher_members(execution, value),
                              change->kind == CHANGE_REPLACE_PROPERTIES);
}

static void
apply_changes(Execution *execution, const List *changes, const TermId *row)
{
    for (int i = 0; i < list_length(changes); i++)
    {
        MemoryContext outer = execution_enter(execution);

        apply_change(execution, list_nth(changes, i), row);
        execution_leave(execution, outer);
    }
}

static void
run_update(RowAction *self, Operator *barrier, TermId *row)
{
    const WriteAction *action = (WriteAction *) self;
    Execution *execution = action->execution;

    create_pattern(action, row);
    apply_changes(execution, action->changes, row);
    barrier_put(barrier, row, 1);
}

/* Whether a DELETE reads nothing as it goes, and runs once. */
static bool
may_defer(const WriteAction *action)
{
    const Query *query = action->execution->statement->query;

    for (int i = 0; i < list_length(action->targets); i++)
        if (((const Expression *) list_nth(action->targets, i))->kind != EXPRESSION_VARIABLE)
            return false;
    return action->execution->engine->optimize &&
           list_member_ptr(linitial(query->parts), action->clause);
}

static void
run_delete(RowAction *self, Operator *barrier, TermId *row)
{
    WriteAction *action = (WriteAction *) self;
    Execution *execution = action->execution;
    bool detaches = action->clause->detaches;

    for (int i = 0; i < list_length(action->targets); i++)
    {
        const Expression *target = list_nth(action->targets, i);

        if (action->bulk != NULL && bulk_delete_take(action->bulk, row[target->variable]))
            continue;

        MemoryContext outer = execution_enter(execution);

        cypher_delete(execution,
                      cypher_evaluate_as(execution, target, row, TYPE_ELEMENT | TYPE_PATH),
                      detaches);
        execution_leave(execution, outer);
    }
    barrier_put(barrier, row, 1);
}

static void
finish_deleting(RowAction *self, const Operator *barrier)
{
    WriteAction *action = (WriteAction *) self;

    if (action->bulk != NULL)
        bulk_delete_finish(action->bulk, barrier->width > 0);
    cypher_finish_deleting(action->execution, false);
}

/* Runs the branch to its end. Returns how many ids it left in matches. */
static int64
gather_matches(WriteAction *action, const TermId *row)
{
    Operator *branch = action->base.branch;
    int width = bms_num_members(action->base.binds);
    int64 size = 0;

    branch_run_row(branch, row);
    while (operator_next(branch))
        for (int i = 0; i < branch->batch.size; i++, size += width + 1)
        {
            action->matches =
                array_grow(action->matches, &action->capacity, size + width + 1, sizeof(TermId));
            action->matches[size] = branch->batch.counts[i];
            columns_read_row(action->columns, width, i, action->matches + size + 1);
        }
    return size;
}

/* Sets the variables of the match at a position, moves past it, and returns its count. */
static int64
load_match(const WriteAction *action, int64 *position, TermId *row)
{
    int64 count = action->matches[(*position)++];

    query_tick();
    foreach_variable (variable, action->base.binds)
        row[variable] = action->matches[(*position)++];
    return count;
}

static void
run_merge(RowAction *self, Operator *barrier, TermId *row)
{
    WriteAction *action = (WriteAction *) self;
    int64 size = gather_matches(action, row);

    if (size == 0)
    {
        create_pattern(action, row);
        apply_changes(action->execution, action->on_create, row);
        barrier_put(barrier, row, 1);
    }
    for (int64 position = 0; position < size;)
    {
        int64 count = load_match(action, &position, row);

        for (int64 i = 0; i < count; i++)
            apply_changes(action->execution, action->changes, row);
        barrier_put(barrier, row, count);
    }
}

/* One that returns nothing leaves the row as it is. */
static void
run_subquery(RowAction *self, Operator *barrier, TermId *row)
{
    WriteAction *action = (WriteAction *) self;
    int64 size = gather_matches(action, row);

    if (bms_is_empty(self->binds) || (size == 0 && action->clause->is_optional))
    {
        foreach_variable (variable, self->binds)
            row[variable] = TERM_NONE;
        barrier_put(barrier, row, 1);
        return;
    }
    for (int64 position = 0; position < size;)
        barrier_put(barrier, row, load_match(action, &position, row));
}

void
write_action_finish(WriteAction *action)
{
    static const RowAction actions[] = {
        [CLAUSE_SUBQUERY] = {"Call", .run = run_subquery},
        [CLAUSE_CREATE] = {"Create", .run = run_update},
        [CLAUSE_MERGE] = {"Match or create", .run = run_merge},
        [CLAUSE_SET] = {"Set", .run = run_update},
        [CLAUSE_DELETE] = {"Delete", .run = run_delete, .finish = finish_deleting},
        [CLAUSE_FOREACH] = {"For each", .run = run_subquery},
    };
    const RowAction *kind = &actions[action->clause->kind];

    if (action->clause->kind == CLAUSE_DELETE && may_defer(action))
        action->bulk = bulk_delete_create(action->execution, action->clause->detaches);
    action->base.name = kind->name;
    action->base.run = kind->run;
    action->base.finish = kind->finish;
    if (action->base.branch != NULL)
        action->columns = operator_columns(action->base.branch, action->base.binds);
}
