/* expressions.c: resolves an expression's names, and refuses it if no value could have its type. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/check/checker.h"

#define HAS_PROPERTIES (TYPE_MAP | TYPE_ELEMENT | TYPE_TEMPORAL | TYPE_GEOMETRY)

static void infer(Checker *checker, Expression *expression);

static void
require_type(const Checker *checker, const Expression *expression, TypeSet expected)
{
    if ((expression->type & expected) == 0)
        checker_fail(checker, InvalidArgumentType, expression->span, "expected %s but found %s",
                     cypher_type_names(expected), cypher_type_names(expression->type));
}

void
check_expression(Checker *checker, Expression *expression, TypeSet expected)
{
    if (expression->kind == EXPRESSION_EXISTS && expression->is_pattern)
        checker_fail(checker, UnexpectedSyntax, expression->span,
                     "a bare pattern can only be a condition; use EXISTS { }, COUNT { } or a "
                     "pattern comprehension");
    infer(checker, expression);
    require_type(checker, expression, expected);
}

void
check_condition(Checker *checker, Expression *condition)
{
    if (condition == NULL)
        return;
    infer(checker, condition);
    require_type(checker, condition, TYPE_BOOLEAN);
}

/* Returns the types of them all. */
static TypeSet
check_operands(Checker *checker, Expression *expression, TypeSet expected)
{
    TypeSet types = 0;

    for (int i = 0; i < list_length(expression->operands); i++)
    {
        check_expression(checker, operand_of(expression, i), expected);
        types |= operand_of(expression, i)->type;
    }
    return types != 0 ? types : TYPE_ANY;
}

static TypeSet
item_types(const Expression *list)
{
    return list->type == TYPE_LIST ? list->items : TYPE_ANY;
}

static void
check_property(Checker *checker, Expression *property)
{
    TypeSet owner = check_operands(checker, property, TYPE_ANY);

    if ((owner & HAS_PROPERTIES) == 0)
        cypher_fail_at(owner == TYPE_PATH
                           ? SYNTAX_ERROR(InvalidArgumentType)
                           : ERROR_KIND(ERRCODE_SYNTAX_ERROR, TypeError, InvalidArgumentType),
                       checker->text, property->span.start, NULL, "%s has no property \"%s\"",
                       cypher_type_names(owner), property->name);
}

static TypeSet
check_arithmetic(Checker *checker, Expression *expression)
{
    static const TypeSet takes[] = {TYPE_ANY,
                                    TYPE_NUMBER | TYPE_TEMPORAL,
                                    TYPE_NUMBER | TYPE_DURATION,
                                    TYPE_NUMBER | TYPE_DURATION,
                                    TYPE_NUMBER,
                                    TYPE_NUMBER,
                                    TYPE_NUMBER | TYPE_DURATION};
    TypeSet types = check_operands(checker, expression, takes[expression->kind - EXPRESSION_ADD]);

    if (expression->kind == EXPRESSION_POWER)
        return TYPE_FLOAT;
    if (types == TYPE_LIST)
        expression->items = operand_of(expression, 0)->items | operand_of(expression, 1)->items;
    if ((types & ~TYPE_NUMBER) == 0 || types == TYPE_LIST || types == TYPE_STRING)
        return types;
    return TYPE_ANY & ~(TYPE_ELEMENT | TYPE_PATH | TYPE_MAP);
}

static TypeSet
check_case(Checker *checker, Expression *choice)
{
    int count = list_length(choice->operands);
    TypeSet types = 0;

    for (int i = 0; i < count; i++)
    {
        if (i % 2 == 0 && i < count - 1)
            check_condition(checker, operand_of(choice, i));
        else
        {
            check_expression(checker, operand_of(choice, i), TYPE_ANY);
            types |= operand_of(choice, i)->type;
        }
    }
    return types;
}

void
check_arguments(Checker *checker, Expression *call)
{
    const FunctionDef *function = call->function;
    bool is_variadic = (function->flags & FUNCTION_COALESCES) != 0;
    int count = list_length(call->operands);
    int most = 0;

    while (most < FUNCTION_ARGUMENTS && function->arguments[most] != 0)
        most++;
    if (!call->has_star && (count < function->required || (count > most && !is_variadic)))
        checker_fail(checker, InvalidNumberOfArguments, call->span, "too %s arguments for %s()",
                     count < function->required ? "few" : "many", function->name);
    for (int i = 0; i < count; i++)
        check_expression(checker, operand_of(call, i), function->arguments[is_variadic ? 0 : i]);
    if (function->flags & FUNCTION_VOLATILE)
    {
        call->holds |= HOLDS_VOLATILE;
        for (QueryFrame *frame = checker->frame; frame != NULL; frame = frame->outer)
            frame->query->is_volatile = frame->clause->is_volatile = true;
    }
}

static void
check_aggregate(Checker *checker, Expression *call)
{
    if (checker->aggregates == AGGREGATES_NESTED)
        checker_fail(checker, NestedAggregation, call->span, "%s() cannot be inside an aggregate",
                     call->function->name);
    if (checker->aggregates == AGGREGATES_REFUSED)
        checker_fail(checker, InvalidAggregation, call->span,
                     "the aggregate %s() cannot be used here", call->function->name);
    call->kind = EXPRESSION_AGGREGATE;
    call->holds |= HOLDS_AGGREGATE;
    checker->aggregates = AGGREGATES_NESTED;
    check_arguments(checker, call);
    checker->aggregates = AGGREGATES_ALLOWED;
    if (call->has_star)
        return;
    if (operand_of(call, 0)->holds & HOLDS_VOLATILE)
        checker_fail(checker, NonConstantExpression, call->span,
                     "an aggregate cannot take a random value; compute it in a WITH first");
    if (call->function->result == TYPE_LIST)
        call->items = operand_of(call, 0)->type;
}

static TypeSet
check_call(Checker *checker, Expression *call)
{
    call->function = cypher_find_function(call->name, NULL);
    if (call->function == NULL)
    {
        Spelling nearest = spelling_start(call->name);

        cypher_find_function(call->name, &nearest);
        cypher_fail_at(SYNTAX_ERROR(UnknownFunction), checker->text, call->span.start, &nearest,
                       "unknown function \"%s\"", call->name);
    }
    if (call->function->items != 0)
        call->items = call->function->items;
    if (call->function->call == NULL)
        check_aggregate(checker, call);
    else if (call->is_distinct)
        checker_fail(checker, InvalidAggregation, call->span,
                     "%s() is no aggregate, so it cannot take DISTINCT", call->function->name);
    else
        check_arguments(checker, call);
    return call->function->result;
}

static void
declare_local(Checker *checker, Expression *binder)
{
    const Expression *source = operand_of(binder, 0);
    bool is_let = binder->kind == EXPRESSION_LET;
    TypeSet type = is_let                              ? source->type
                   : binder->kind == EXPRESSION_REDUCE ? TYPE_ANY
                                                       : item_types(source);

    checker->scope = scope_create(checker->scope);
    binder->variable =
        checker_declare(checker, binder->name, type, is_let ? source->items : TYPE_ANY);
    checker->declarations[binder->variable].is_local = true;
}

/* An aggregate may give the list, but cannot be applied for each item. */
static void
check_iteration(Checker *checker, Expression *iteration)
{
    AggregateRule rule = checker->aggregates;

    checker->aggregates = AGGREGATES_REFUSED;
    declare_local(checker, iteration);
    check_condition(checker, operand_of(iteration, 1));
    if (iteration->kind == EXPRESSION_COMPREHENSION)
    {
        check_expression(checker, operand_of(iteration, 2), TYPE_ANY);
        iteration->items = operand_of(iteration, 2)->type;
    }
    checker->aggregates = rule;
    for (int i = 0; i < list_length(iteration->operands); i++)
        iteration->holds |= operand_of(iteration, i)->holds;
}

static TypeSet
check_binder(Checker *checker, Expression *binder)
{
    Scope *outer = checker->scope;
    Expression *second = operand_of(binder, 1);
    TypeSet type = binder->kind == EXPRESSION_COMPREHENSION ? TYPE_LIST : TYPE_BOOLEAN;

    if (binder->kind == EXPRESSION_LET)
    {
        check_expression(checker, operand_of(binder, 0), TYPE_ANY);
        declare_local(checker, binder);
        check_expression(checker, second, TYPE_ANY);
        type = second->type;
    }
    else if (binder->kind == EXPRESSION_REDUCE)
    {
        check_expression(checker, operand_of(binder, 0), TYPE_ANY);
        check_expression(checker, operand_of(second, 0), TYPE_LIST);
        declare_local(checker, binder);
        check_iteration(checker, second);
        type = TYPE_ANY;
    }
    else
    {
        check_expression(checker, operand_of(binder, 0), TYPE_LIST);
        check_iteration(checker, binder);
    }
    checker->scope = outer;
    return type;
}

static void
require_known(const Checker *checker, const List *elements)
{
    for (int i = 0; i < list_length(elements); i++)
    {
        const ElementPattern *element = list_nth(elements, i);

        if (element->name != NULL && scope_find(checker->scope, element->name) == NO_VARIABLE)
            checker_fail_undefined(checker, checker->scope, element->name, element->span);
    }
}

/* A bare pattern declares nothing. */
static void
require_known_elements(const Checker *checker, const Query *query)
{
    const Clause *match = linitial((List *) linitial(query->parts));
    const PathPattern *path = linitial(match->paths);

    require_known(checker, path->nodes);
    for (int i = 0; i < list_length(path->segments); i++)
        require_known(checker, ((const Segment *) list_nth(path->segments, i))->edges);
}

static TypeSet
check_subquery(Checker *checker, Expression *subquery)
{
    Query *query = subquery->query;

    if (subquery->kind == EXPRESSION_EXISTS && subquery->is_pattern)
        require_known_elements(checker, query);
    check_inner_query(checker, query);
    if (query->writes)
        checker_fail(checker, InvalidClauseComposition, subquery->span,
                     "a subquery in an expression cannot write");
    if (subquery->is_pattern && query->runs_by_row)
        checker_fail(checker, InvalidAggregation, subquery->span,
                     "a pattern comprehension cannot hold an aggregate");
    foreach_variable (variable, query->imports)
        cypher_add_operand(subquery, checker_reference(checker, variable, subquery->span));
    subquery->holds |= HOLDS_SUBQUERY | (query->is_volatile ? HOLDS_VOLATILE : 0);
    if (subquery->kind != EXPRESSION_COLLECT)
        return subquery->kind == EXPRESSION_COUNT ? TYPE_INTEGER : TYPE_BOOLEAN;
    if (list_length(query->columns) != 1)
        checker_fail(checker, InvalidClauseComposition, subquery->span,
                     "COLLECT { } must return one column");
    subquery->items = checker->declarations[((Item *) linitial(query->columns))->variable].type;
    return TYPE_LIST;
}

/* The kinds that make a collection, or take one apart. */
static TypeSet
check_structure(Checker *checker, Expression *expression)
{
    TypeSet types = check_operands(checker, expression, TYPE_ANY);

    switch (expression->kind)
    {
        case EXPRESSION_LIST:
            expression->items = types;
            return TYPE_LIST;
        case EXPRESSION_MAP_PROJECTION:
            require_type(checker, operand_of(expression, 0), TYPE_MAP | TYPE_ELEMENT);
            return TYPE_MAP;
        case EXPRESSION_SUBSCRIPT:
            return item_types(operand_of(expression, 0));
        case EXPRESSION_SLICE:
            require_type(checker, operand_of(expression, 0), TYPE_LIST);
            expression->items = item_types(operand_of(expression, 0));
            return TYPE_LIST;
        default:
            return TYPE_MAP;
    }
}

static TypeSet
infer_type(Checker *checker, Expression *expression)
{
    switch (expression->kind)
    {
        case EXPRESSION_VARIABLE:
            checker_resolve(checker, expression);
            return expression->type;
        case EXPRESSION_LIST ... EXPRESSION_MAP_PROJECTION:
        case EXPRESSION_SUBSCRIPT ... EXPRESSION_SLICE:
            return check_structure(checker, expression);
        case EXPRESSION_PROPERTY:
            check_property(checker, expression);
            return TYPE_ANY;
        case EXPRESSION_LABELS:
            check_operands(checker, expression, TYPE_ELEMENT);
            return TYPE_BOOLEAN;
        case EXPRESSION_AND ... EXPRESSION_NOT:
            for (int i = 0; i < list_length(expression->operands); i++)
                check_condition(checker, operand_of(expression, i));
            return TYPE_BOOLEAN;
        case EXPRESSION_EQUAL ... EXPRESSION_IS_TYPED:
            check_operands(checker, expression, TYPE_ANY);
            if (expression->kind == EXPRESSION_IN)
                require_type(checker, operand_of(expression, 1), TYPE_LIST);
            return TYPE_BOOLEAN;
        case EXPRESSION_ADD ... EXPRESSION_NEGATE:
            return check_arithmetic(checker, expression);
        case EXPRESSION_CASE:
            return check_case(checker, expression);
        case EXPRESSION_CALL:
            return check_call(checker, expression);
        case EXPRESSION_LET ... EXPRESSION_REDUCE:
            return check_binder(checker, expression);
        case EXPRESSION_EXISTS ... EXPRESSION_COLLECT:
            return check_subquery(checker, expression);
        default:
            return expression->type;
    }
}

static void
infer(Checker *checker, Expression *expression)
{
    check_stack_depth();
    query_tick();
    expression->type = infer_type(checker, expression);
    for (int i = 0; i < list_length(expression->operands); i++)
        expression->holds |= operand_of(expression, i)->holds;
}
