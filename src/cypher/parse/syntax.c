/* syntax.c: makes, walks and compares expressions. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/parse/syntax.h"

void
cypher_add_operand(Expression *expression, Expression *operand)
{
    expression->operands = lappend(expression->operands, operand);
    expression->holds |= operand->holds;
}

Expression *
cypher_expression(ExpressionKind kind, Span span, Expression *first, Expression *second)
{
    Expression *expression = palloc(sizeof(Expression));

    query_tick();
    *expression = (Expression){
        .kind = kind, .span = span, .variable = NO_VARIABLE, .type = TYPE_ANY, .items = TYPE_ANY};
    if (first != NULL)
        cypher_add_operand(expression, first);
    if (second != NULL)
        cypher_add_operand(expression, second);
    return expression;
}

Expression *
cypher_constant(Span span, Value value)
{
    Expression *constant = cypher_expression(EXPRESSION_CONSTANT, span, NULL, NULL);

    constant->value = value;
    constant->type = value_is_null(value) ? TYPE_ANY : cypher_type(value);
    return constant;
}

Expression *
cypher_variable(Span span, Variable variable, TypeSet type)
{
    Expression *reference = cypher_expression(EXPRESSION_VARIABLE, span, NULL, NULL);

    reference->variable = variable;
    reference->type = type;
    reference->holds = HOLDS_VARIABLE;
    return reference;
}

Expression *
cypher_call(const FunctionDef *function, Expression *first, Expression *second)
{
    Expression *call = cypher_expression(EXPRESSION_CALL, first->span, first, second);

    call->name = function->name;
    call->function = function;
    call->type = function->result;
    return call;
}

VariableSet *
cypher_add_reads(VariableSet *set, const Expression *expression)
{
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (expression->kind == EXPRESSION_VARIABLE)
        return bms_add_member(set, expression->variable);
    for (int i = 0; (expression->holds & HOLDS_VARIABLE) && i < list_length(expression->operands);
         i++)
        set = cypher_add_reads(set, operand_of(expression, i));
    return set;
}

static bool
same_text(const char *text, Span a, Span b)
{
    return a.end - a.start == b.end - b.start &&
           memcmp(text + a.start, text + b.start, a.end - a.start) == 0;
}

static bool
same_keys(const List *a, const List *b)
{
    for (int i = 0; i < list_length(a); i++)
        if (strcmp(list_nth(a, i), list_nth(b, i)) != 0)
            return false;
    return true;
}

/* All but the operands, of which both have as many. */
static bool
same_node(const char *text, const Expression *a, const Expression *b)
{
    switch (a->kind)
    {
        case EXPRESSION_CONSTANT:
            return value_same(a->value, b->value);
        case EXPRESSION_VARIABLE:
            return a->variable == b->variable;
        case EXPRESSION_MAP:
            return same_keys(a->keys, b->keys);
        case EXPRESSION_CALL:
        case EXPRESSION_AGGREGATE:
            return a->function == b->function && a->is_distinct == b->is_distinct;
        case EXPRESSION_LABELS:
        case EXPRESSION_IS_TYPED:
        case EXPRESSION_EXISTS:
        case EXPRESSION_COUNT:
        case EXPRESSION_COLLECT:
            return same_text(text, a->span, b->span);
        default:
            return a->has_star == b->has_star && (a->name == NULL || strcmp(a->name, b->name) == 0);
    }
}

bool
cypher_same_expression(const char *text, const Expression *a, const Expression *b)
{
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (a->kind != b->kind || list_length(a->operands) != list_length(b->operands) ||
        !same_node(text, a, b))
        return false;
    for (int i = 0; i < list_length(a->operands); i++)
        if (!cypher_same_expression(text, operand_of(a, i), operand_of(b, i)))
            return false;
    return true;
}

List *
cypher_add_conjuncts(List *list, Expression *expression)
{
    check_stack_depth();
    if (expression == NULL)
        return list;
    if (expression->kind != EXPRESSION_AND)
        return lappend(list, expression);
    for (int i = 0; i < list_length(expression->operands); i++)
        list = cypher_add_conjuncts(list, operand_of(expression, i));
    return list;
}

List *
cypher_label_names(const LabelExpression *labels, LabelKind connective)
{
    List *names = NIL;

    check_stack_depth();
    if (labels->kind == LABEL_NAME)
        return list_make1(unconstify(char *, labels->name));
    for (int i = 0; labels->kind == connective && i < list_length(labels->operands); i++)
    {
        List *more = cypher_label_names(list_nth(labels->operands, i), connective);

        if (more == NIL)
            return NIL;
        names = list_concat(names, more);
    }
    return names;
}
