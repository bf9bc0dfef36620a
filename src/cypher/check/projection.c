/* projection.c: checks WITH and RETURN, and takes their aggregates out of their expressions. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/check/checker.h"

/* How an expression is made to read what is left once rows are grouped. */
typedef struct Regrouping
{
    Checker *checker;
    Projection *projection;
    Scope *names;         /* that the projection gives */
    VariableSet *visible; /* the variables of keys and aggregates, and later of all items */
    bool is_item;         /* or else it is in ORDER BY or WHERE */
    bool has_aggregate;
} Regrouping;

static Variable
declare_result(Checker *checker, const Expression *expression)
{
    return expression->kind == EXPRESSION_VARIABLE
               ? expression->variable
               : checker_declare(checker, NULL, expression->type, expression->items);
}

static Item *
find_same(const Checker *checker, const List *items, const Expression *expression)
{
    for (int i = 0; i < list_length(items); i++)
        if (cypher_same_expression(checker->text, ((Item *) list_nth(items, i))->expression,
                                   expression))
            return list_nth(items, i);
    return NULL;
}

static void
require_visible(const Regrouping *regrouping, const Expression *expression)
{
    const Checker *checker = regrouping->checker;

    check_stack_depth();
    for (int i = 0; i < list_length(expression->operands); i++)
        require_visible(regrouping, operand_of(expression, i));
    if (expression->kind != EXPRESSION_VARIABLE || expression->variable < checker->frame->first ||
        bms_is_member(expression->variable, regrouping->visible))
        return;
    if (!regrouping->is_item)
        checker_fail_undefined(checker, regrouping->names, expression->name, expression->span);
    checker_fail(checker, AmbiguousAggregationExpression, expression->span,
                 "\"%s\" stands beside an aggregate, but the rows are not grouped by it",
                 expression->name);
}

static Expression *
take_aggregate(Regrouping *regrouping, Expression *call)
{
    Checker *checker = regrouping->checker;
    Projection *projection = regrouping->projection;
    Item *aggregate = find_same(checker, projection->aggregates, call);

    if (aggregate == NULL && !regrouping->is_item)
    {
        require_visible(regrouping, call);
        checker_fail(checker, InvalidAggregation, call->span,
                     "an aggregate in ORDER BY must also be among the columns");
    }
    if (aggregate == NULL)
    {
        aggregate = palloc(sizeof(Item));
        *aggregate = (Item){call, .variable = declare_result(checker, call)};
        projection->aggregates = lappend(projection->aggregates, aggregate);
        regrouping->visible = bms_add_member(regrouping->visible, aggregate->variable);
    }
    return checker_reference(checker, aggregate->variable, call->span);
}

static bool
is_simple_key(const Expression *key)
{
    while (key->kind == EXPRESSION_PROPERTY)
        key = operand_of(key, 0);
    return key->kind == EXPRESSION_VARIABLE;
}

static Expression *
regroup_part(Regrouping *regrouping, Expression *expression)
{
    Checker *checker = regrouping->checker;

    check_stack_depth();
    query_tick();
    if (expression->kind == EXPRESSION_AGGREGATE)
        return take_aggregate(regrouping, expression);

    const Item *key =
        (expression->holds & HOLDS_VARIABLE) && expression->kind != EXPRESSION_VARIABLE
            ? find_same(checker, regrouping->projection->keys, expression)
            : NULL;

    if (key != NULL && regrouping->has_aggregate && !is_simple_key(expression))
        checker_fail(checker, AmbiguousAggregationExpression, expression->span,
                     "only a variable or a property can stand for a key beside an aggregate");
    if (key != NULL)
        return checker_reference(checker, key->variable, expression->span);
    expression->holds &= ~HOLDS_AGGREGATE;
    for (int i = 0; i < list_length(expression->operands); i++)
    {
        Expression *operand = regroup_part(regrouping, operand_of(expression, i));

        lfirst(list_nth_cell(expression->operands, i)) = operand;
        expression->holds |= operand->holds;
    }
    return expression;
}

static Expression *
regroup(Regrouping *regrouping, Expression *expression)
{
    regrouping->has_aggregate = (expression->holds & HOLDS_AGGREGATE) != 0;
    expression = regroup_part(regrouping, expression);
    require_visible(regrouping, expression);
    return expression;
}

/* Returns whether any has an aggregate. */
static bool
check_items(Checker *checker, Projection *projection, Scope *names)
{
    int holds = 0;

    for (int i = 0; i < list_length(projection->items); i++)
    {
        Item *item = list_nth(projection->items, i);

        checker->aggregates = projection->keeps_names ? AGGREGATES_REFUSED : AGGREGATES_ALLOWED;
        check_expression(checker, item->expression, TYPE_ANY);
        checker->aggregates = AGGREGATES_REFUSED;
        if (projection->keeps_names)
            checker_require_new(checker, item->name, item->expression->span);
        if (scope_find(names, item->name) != NO_VARIABLE)
            checker_fail(checker, ColumnNameConflict, item->expression->span,
                         "two columns are named \"%s\"", item->name);
        scope_put(names, item->name, 0);
        holds |= item->expression->holds;
    }
    return (holds & HOLDS_AGGREGATE) != 0;
}

/* A subquery does not return what it was given. */
static void
expand_star(Checker *checker, Clause *clause, const Scope *names)
{
    Projection *projection = clause->projection;
    List *all = scope_items(checker->scope);
    List *items = NIL;

    for (int i = 0; i < list_length(all); i++)
    {
        Item *item = list_nth(all, i);

        if (scope_find(names, item->name) != NO_VARIABLE ||
            (clause->kind == CLAUSE_RETURN &&
             scope_find(checker->frame->around, item->name) == item->variable))
            continue;
        item->expression = checker_reference(checker, item->variable, clause->span);
        items = lappend(items, item);
    }
    projection->items = list_concat(items, projection->items);
    if (all == NIL && projection->items == NIL && clause->kind == CLAUSE_RETURN)
        checker_fail(checker, NoVariablesInScope, clause->span, "RETURN * has no variables");
}

static void
declare_items(Regrouping *regrouping, bool is_grouped)
{
    Projection *projection = regrouping->projection;
    List *aggregated = NIL;
    ListCell *cell;

    foreach (cell, projection->items)
    {
        Item *item = lfirst(cell);

        if (item->expression->holds & HOLDS_AGGREGATE)
        {
            aggregated = lappend(aggregated, item);
            continue;
        }
        item->variable = declare_result(regrouping->checker, item->expression);
        regrouping->visible = bms_add_member(regrouping->visible, item->variable);
        if (is_grouped)
            projection->keys = lappend(projection->keys, item);
    }
    foreach (cell, aggregated)
    {
        Item *item = lfirst(cell);

        item->expression = regroup(regrouping, item->expression);
        item->variable = declare_result(regrouping->checker, item->expression);
        regrouping->visible = bms_add_member(regrouping->visible, item->variable);
    }
    foreach (cell, projection->items)
        scope_put(regrouping->names, ((Item *) lfirst(cell))->name,
                  ((Item *) lfirst(cell))->variable);
}

/* Both see the new names over the old ones. */
static void
check_order_and_where(Regrouping *regrouping, Clause *clause, bool is_grouped)
{
    Checker *checker = regrouping->checker;
    Projection *projection = clause->projection;
    Scope both = {regrouping->names->names, checker->scope};

    checker->scope = &both;
    regrouping->is_item = false;
    checker->aggregates = projection->aggregates != NIL ? AGGREGATES_ALLOWED : AGGREGATES_REFUSED;
    for (int i = 0; i < list_length(projection->order); i++)
    {
        Item *key = list_nth(projection->order, i);

        check_expression(checker, key->expression, TYPE_ANY);
        if (is_grouped)
            key->expression = regroup(regrouping, key->expression);
    }
    check_condition(checker, clause->where);
    if (is_grouped && clause->where != NULL)
        clause->where = regroup(regrouping, clause->where);
    checker->aggregates = AGGREGATES_REFUSED;
    check_row_count(checker, projection->skip);
    check_row_count(checker, projection->limit);
    checker->scope = both.outer;
}

void
check_row_count(Checker *checker, Expression *count)
{
    if (count == NULL)
        return;
    check_expression(checker, count, TYPE_INTEGER);
    if (cypher_add_reads(NULL, count) != NULL || (count->holds & HOLDS_SUBQUERY))
        checker_fail(checker, NonConstantExpression, count->span,
                     "a number of rows cannot depend on variables or on the graph");
    if (count->kind == EXPRESSION_CONSTANT && count->value.integer < 0)
        checker_fail(checker, NegativeIntegerArgument, count->span,
                     "a number of rows cannot be negative");
}

void
check_projection(Checker *checker, Clause *clause)
{
    Projection *projection = clause->projection;
    Scope *names = scope_create(NULL);
    bool is_grouped = check_items(checker, projection, names) || projection->is_distinct;
    bool keeps_scope = projection->has_star && !is_grouped && clause->kind == CLAUSE_WITH;
    Regrouping regrouping = {checker, projection, names, .is_item = true};

    if (projection->has_star && !keeps_scope)
        expand_star(checker, clause, names);
    declare_items(&regrouping, is_grouped);
    check_order_and_where(&regrouping, clause, is_grouped);
    checker->frame->query->runs_by_row |= is_grouped || projection->order != NIL ||
                                          projection->skip != NULL || projection->limit != NULL;
    for (int i = 0; i < list_length(projection->items); i++)
    {
        const Item *item = list_nth(projection->items, i);

        if (!item->has_alias && clause->kind == CLAUSE_WITH)
            checker_fail(checker, NoExpressionAlias, item->expression->span,
                         "an expression in WITH needs a name; add AS");
        if (keeps_scope)
            scope_put(checker->scope, item->name, item->variable);
    }
    names->outer = checker->frame->imported;
    if (!keeps_scope)
        checker->scope = names;
}
