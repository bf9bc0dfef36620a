/* expressions.c: the evaluator's switch, with logic, comparisons and calls. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/exec/elements.h"
#include "cypher/exec/forms.h"
#include "cypher/values/arithmetic.h"
#include "store/model/elements.h"

Value
cypher_evaluate_as(Execution *execution, const Expression *expression, const TermId *row,
                   TypeSet types)
{
    Value value = cypher_evaluate(execution, expression, row);

    if (value_is_null(value) || (cypher_type(value) & types) != 0)
        return value;
    execution->offset = expression->span.start;
    cypher_fail(TYPE_ERROR(InvalidArgumentType), "expected %s but found %s",
                cypher_type_names(types), cypher_type_name(value));
}

static Truth
decide_connective(Execution *execution, const Expression *expression, const TermId *row)
{
    Truth result = truth_of(expression->kind == EXPRESSION_AND);

    for (int i = 0; i < list_length(expression->operands); i++)
    {
        Truth truth = cypher_decide(execution, operand_of(expression, i), row);

        if (expression->kind != EXPRESSION_XOR &&
            truth == truth_of(expression->kind == EXPRESSION_OR))
            return truth;
        if (truth == TRUTH_UNKNOWN || result == TRUTH_UNKNOWN)
            result = TRUTH_UNKNOWN;
        else if (expression->kind == EXPRESSION_XOR)
            result = truth_of(truth != result);
    }
    return result;
}

static Truth
decide_comparison(Execution *execution, const Expression *comparison, const TermId *row)
{
    Value left = cypher_evaluate(execution, operand_of(comparison, 0), row);
    Value right = cypher_evaluate(execution, operand_of(comparison, 1), row);

    switch (comparison->kind)
    {
        case EXPRESSION_EQUAL:
            return cypher_equal(left, right);
        case EXPRESSION_NOT_EQUAL:
            return TRUTH_TRUE - cypher_equal(left, right);
        case EXPRESSION_LESS:
        case EXPRESSION_LESS_OR_EQUAL:
            return cypher_less(left, right, comparison->kind == EXPRESSION_LESS_OR_EQUAL);
        default:
            return cypher_less(right, left, comparison->kind == EXPRESSION_GREATER_OR_EQUAL);
    }
}

static bool
has_type(Value value, const List *tests)
{
    for (int i = 0; i < list_length(tests); i++)
    {
        const TypeTest *test = list_nth(tests, i);
        bool holds = value_is_null(value) ? test->is_nullable : cypher_type(value) & test->types;

        CHECK_FOR_INTERRUPTS();
        for (int j = 0; holds && test->items && !value_is_null(value) && j < value.list->count; j++)
            holds = has_type(value.list->items[j], test->items);
        if (holds)
            return true;
    }
    return false;
}

static Truth
decide_labels(Execution *execution, const Expression *test, const TermId *row)
{
    Value element = cypher_evaluate_as(execution, operand_of(test, 0), row, TYPE_ELEMENT);

    if (value_is_null(element))
        return TRUTH_UNKNOWN;
    return truth_of(cypher_has_labels(execution, value_element_term(element), test->labels));
}

Truth
cypher_decide(Execution *execution, const Expression *condition, const TermId *row)
{
    Value value;

    check_stack_depth();
    switch (condition->kind)
    {
        case EXPRESSION_LABELS:
            return decide_labels(execution, condition, row);
        case EXPRESSION_AND ... EXPRESSION_XOR:
            return decide_connective(execution, condition, row);
        case EXPRESSION_NOT:
            return TRUTH_TRUE - cypher_decide(execution, operand_of(condition, 0), row);
        case EXPRESSION_EQUAL ... EXPRESSION_GREATER_OR_EQUAL:
            return decide_comparison(execution, condition, row);
        case EXPRESSION_IN:
            return decide_membership(execution, condition, row);
        case EXPRESSION_IS_NULL:
        case EXPRESSION_IS_TYPED:
            value = cypher_evaluate(execution, operand_of(condition, 0), row);
            return truth_of(condition->kind == EXPRESSION_IS_NULL
                                ? value_is_null(value)
                                : has_type(value, condition->type_tests));
        case EXPRESSION_ALL ... EXPRESSION_SINGLE:
            return decide_quantifier(execution, condition, row);
        default:
            value = cypher_evaluate_as(execution, condition, row, TYPE_BOOLEAN);
            return value_is_null(value) ? TRUTH_UNKNOWN : truth_of(value.boolean);
    }
}

static Value
evaluate_arithmetic(Execution *execution, const Expression *expression, const TermId *row)
{
    bool negates = expression->kind == EXPRESSION_NEGATE;
    Value left = cypher_evaluate(execution, operand_of(expression, 0), row);
    Value right = negates ? left : cypher_evaluate(execution, operand_of(expression, 1), row);

    execution->offset = expression->span.start;
    return negates ? cypher_negate(left)
                   : cypher_calculate("+-*/%^"[expression->kind - EXPRESSION_ADD], left, right);
}

static Value
evaluate_case(Execution *execution, const Expression *choice, const TermId *row)
{
    for (int i = 0; i < list_length(choice->operands) - 1; i += 2)
        if (cypher_decide(execution, operand_of(choice, i), row) == TRUTH_TRUE)
            return cypher_evaluate(execution, operand_of(choice, i + 1), row);
    return cypher_evaluate(execution, llast(choice->operands), row);
}

/* It alone stops at the argument that decides it. */
static Value
evaluate_coalesce(Execution *execution, const Expression *call, const TermId *row)
{
    Value value = value_null();

    for (int i = 0; i < list_length(call->operands) && value_is_null(value); i++)
        value = cypher_evaluate(execution, operand_of(call, i), row);
    return value;
}

static Value
evaluate_call(Execution *execution, const Expression *call, const TermId *row)
{
    const FunctionDef *function = call->function;
    int count = list_length(call->operands);
    Value arguments[FUNCTION_ARGUMENTS];
    bool has_null = false;

    if (function->flags & FUNCTION_COALESCES)
        return evaluate_coalesce(execution, call, row);
    for (int i = 0; i < count; i++)
        arguments[i] = cypher_evaluate(execution, operand_of(call, i), row);
    execution->offset = call->span.start;
    for (int i = 0; i < count; i++)
    {
        has_null |= value_is_null(arguments[i]);
        if (!value_is_null(arguments[i]) && !(cypher_type(arguments[i]) & function->arguments[i]))
            cypher_fail(TYPE_ERROR(InvalidArgumentValue), "%s() takes %s, not %s", function->name,
                        cypher_type_names(function->arguments[i]), cypher_type_name(arguments[i]));
    }
    if (has_null && !(function->flags & FUNCTION_TAKES_NULL))
        return value_null();
    return function->call(&(FunctionCall){execution, function, count, arguments});
}

static Value
evaluate_once(Execution *execution, const Expression *once)
{
    KeptValue *kept = once->state;

    if (!kept->is_known)
    {
        MemoryContext outer = execution_enter(execution);
        Value value = cypher_evaluate(execution, operand_of(once, 0), NULL);

        MemoryContextSwitchTo(execution->memory);
        *kept = (KeptValue){true, value_copy(value)};
        execution_leave(execution, outer);
    }
    return kept->value;
}

static Value
evaluate_property(Execution *execution, const Expression *property, const TermId *row)
{
    Value owner = cypher_evaluate(execution, operand_of(property, 0), row);

    execution->offset = property->span.start;
    return cypher_member(execution, owner, value_cstring(property->name), property->key);
}

static Value
evaluate_compound(Execution *execution, const Expression *expression, const TermId *row)
{
    check_stack_depth();
    switch (expression->kind)
    {
        case EXPRESSION_PROPERTY:
            return evaluate_property(execution, expression, row);
        case EXPRESSION_LIST ... EXPRESSION_PATH:
        case EXPRESSION_SUBSCRIPT ... EXPRESSION_SLICE:
            return evaluate_collection(execution, expression, row);
        case EXPRESSION_LABELS ... EXPRESSION_IS_TYPED:
        case EXPRESSION_ALL ... EXPRESSION_SINGLE:
            return truth_value(cypher_decide(execution, expression, row));
        case EXPRESSION_ADD ... EXPRESSION_NEGATE:
            return evaluate_arithmetic(execution, expression, row);
        case EXPRESSION_CASE:
            return evaluate_case(execution, expression, row);
        case EXPRESSION_CALL:
            return evaluate_call(execution, expression, row);
        case EXPRESSION_LET:
            execution->locals[expression->variable] =
                cypher_evaluate(execution, operand_of(expression, 0), row);
            return cypher_evaluate(execution, operand_of(expression, 1), row);
        case EXPRESSION_COMPREHENSION:
            return evaluate_comprehension(execution, expression, row);
        case EXPRESSION_REDUCE:
            return evaluate_reduce(execution, expression, row);
        case EXPRESSION_EXISTS ... EXPRESSION_COLLECT:
            return evaluate_subquery(execution, expression, row);
        case EXPRESSION_ONCE:
            return evaluate_once(execution, expression);
        default:
            elog(ERROR, "an expression of kind %d was not bound", expression->kind);
    }
}

Value
cypher_evaluate(Execution *execution, const Expression *expression, const TermId *row)
{
    if (expression->kind == EXPRESSION_CONSTANT)
        return expression->value;
    if (expression->kind == EXPRESSION_VARIABLE)
        return execution_value(execution, row[expression->variable]);
    if (expression->kind == EXPRESSION_LOCAL)
        return execution->locals[expression->variable];
    return evaluate_compound(execution, expression, row);
}

TermId
cypher_evaluate_term(Execution *execution, const Expression *expression, const TermId *row)
{
    if (expression->kind == EXPRESSION_VARIABLE)
        return row[expression->variable];

    MemoryContext outer = execution_enter(execution);
    TermId term = execution_term(execution, cypher_evaluate(execution, expression, row));

    execution_leave(execution, outer);
    return term;
}

bool
cypher_holds(Execution *execution, const Expression *condition, const TermId *row)
{
    MemoryContext outer = execution_enter(execution);
    Truth truth = cypher_decide(execution, condition, row);

    execution_leave(execution, outer);
    return truth == TRUTH_TRUE;
}
