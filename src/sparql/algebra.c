/* algebra.c: builds algebra nodes, and works out which variables each one binds and reads. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/algebra.h"
#include "sparql/functions/function.h"

const char *const aggregate_names[] = {[AGGREGATE_COUNT] = "COUNT",
                                       [AGGREGATE_SUM] = "SUM",
                                       [AGGREGATE_MIN] = "MIN",
                                       [AGGREGATE_MAX] = "MAX",
                                       [AGGREGATE_AVG] = "AVG",
                                       [AGGREGATE_SAMPLE] = "SAMPLE",
                                       [AGGREGATE_GROUP_CONCAT] = "GROUP_CONCAT",
                                       [AGGREGATE_BOUNDING_BOX] = GEOF_NAMESPACE "aggBoundingBox",
                                       [AGGREGATE_BOUNDING_CIRCLE] =
                                           GEOF_NAMESPACE "aggBoundingCircle",
                                       [AGGREGATE_CONVEX_HULL] = GEOF_NAMESPACE "aggConvexHull",
                                       [AGGREGATE_CONCAVE_HULL] = GEOF_NAMESPACE "aggConcaveHull",
                                       [AGGREGATE_CENTROID] = GEOF_NAMESPACE "aggCentroid",
                                       [AGGREGATE_UNION] = GEOF_NAMESPACE "aggUnion"};

const char *const update_names[] = {
    [UPDATE_MODIFY] = "MODIFY", [UPDATE_LOAD] = "LOAD", [UPDATE_CREATE] = "CREATE",
    [UPDATE_CLEAR] = "CLEAR",   [UPDATE_DROP] = "DROP", [UPDATE_ADD] = "ADD",
    [UPDATE_COPY] = "COPY",     [UPDATE_MOVE] = "MOVE"};

VariableSet *
expression_add_variables(VariableSet *set, const Expression *expression)
{
    check_stack_depth();
    if (expression->kind == EXPRESSION_VARIABLE)
        return bms_add_member(set, expression->variable);
    if (expression->kind == EXPRESSION_EXISTS)
        return bms_add_members(set, expression->pattern->mentioned);
    for (int i = 0; i < expression->argument_count; i++)
        set = expression_add_variables(set, expression->arguments[i]);
    return set;
}

VariableSet *
expressions_add_variables(VariableSet *set, const List *expressions)
{
    for (int i = 0; i < list_length(expressions); i++)
        set = expression_add_variables(set, list_nth(expressions, i));
    return set;
}

VariableSet *
pattern_term_add_variables(VariableSet *set, const PatternTerm *term)
{
    if (term->kind == PATTERN_VARIABLE)
        return bms_add_member(set, term->variable);
    for (int i = 0; term->kind == PATTERN_TRIPLE && i < 3; i++)
        set = pattern_term_add_variables(set, &term->parts[i]);
    return set;
}

VariableSet *
template_add_variables(VariableSet *set, const List *template)
{
    ListCell *cell;

    foreach (cell, template)
    {
        const QuadPattern *quad = lfirst(cell);

        for (size_t i = 0; i < lengthof(quad->terms); i++)
            set = pattern_term_add_variables(set, &quad->terms[i]);
    }
    return set;
}

VariableSet *
variable_set_of_list(const List *variables)
{
    VariableSet *set = NULL;

    for (int i = 0; i < list_length(variables); i++)
        set = bms_add_member(set, list_nth_int(variables, i));
    return set;
}

bool
expression_calls(const Expression *expression, int flag)
{
    return expression->function != NULL && (expression->function->flags & flag) != 0;
}

bool
expression_is_volatile(const Expression *expression)
{
    check_stack_depth();
    if (expression->kind == EXPRESSION_EXISTS)
        return expression->pattern->is_volatile;
    if (expression_calls(expression, FUNCTION_VOLATILE))
        return true;
    for (int i = 0; i < expression->argument_count; i++)
        if (expression_is_volatile(expression->arguments[i]))
            return true;
    return false;
}

bool
expression_has_exists(const Expression *expression)
{
    check_stack_depth();
    for (int i = 0; i < expression->argument_count; i++)
        if (expression_has_exists(expression->arguments[i]))
            return true;
    return expression->kind == EXPRESSION_EXISTS;
}

int64
expression_size(const Expression *expression)
{
    int64 size = 1;

    check_stack_depth();
    for (int i = 0; i < expression->argument_count; i++)
        size += expression_size(expression->arguments[i]);
    return size;
}

bool
expressions_agree(const Expression *a, const Expression *b)
{
    check_stack_depth();
    if (a->kind != b->kind || a->kind == EXPRESSION_EXISTS ||
        a->argument_count != b->argument_count || a->variable != b->variable ||
        a->function != b->function)
        return false;
    if (a->kind == EXPRESSION_CONSTANT)
        return rdf_term_equal(a->term, b->term);
    if (expression_calls(a, FUNCTION_VOLATILE))
        return false;
    for (int i = 0; i < a->argument_count; i++)
        if (!expressions_agree(a->arguments[i], b->arguments[i]))
            return false;
    return true;
}

Expression *
expression_of_variable(Variable variable)
{
    Expression *expression = palloc(sizeof(Expression));

    *expression = (Expression){.kind = EXPRESSION_VARIABLE, .variable = variable};
    return expression;
}

static void
bind_always(Algebra *node, const VariableSet *variables)
{
    node->in_scope = bms_add_members(node->in_scope, variables);
    node->certain = bms_add_members(node->certain, variables);
}

static void
take_bindings(Algebra *node, const Algebra *child)
{
    node->in_scope = bms_add_members(node->in_scope, child->in_scope);
    node->certain = bms_add_members(node->certain, child->certain);
}

static void
read_pattern(Algebra *node, const Algebra *child)
{
    node->mentioned = bms_add_members(node->mentioned, child->mentioned);
    node->is_volatile |= child->is_volatile;
}

static void
read_expression(Algebra *node, const Expression *expression)
{
    if (expression == NULL)
        return;
    node->mentioned = expression_add_variables(node->mentioned, expression);
    node->is_volatile |= expression_is_volatile(expression);
}

static void
bind_values(Algebra *node)
{
    ListCell *cell;

    bind_always(node, variable_set_of_list(node->variables));
    foreach (cell, node->rows)
    {
        const RdfTerm **row = lfirst(cell);

        for (int i = 0; i < list_length(node->variables); i++)
            if (row[i] == NULL)
                node->certain = bms_del_member(node->certain, list_nth_int(node->variables, i));
    }
}

static void
bind_children(Algebra *node)
{
    ListCell *cell;

    foreach (cell, node->children)
        take_bindings(node, lfirst(cell));
    if (node->kind == ALGEBRA_UNION)
        foreach (cell, node->children)
            node->certain = bms_int_members(node->certain, ((Algebra *) lfirst(cell))->certain);
}

/* GROUP and SELECT let through only the variables that they list. */
static void
bind_listed(Algebra *node)
{
    ListCell *cell;

    node->in_scope = variable_set_of_list(node->variables);
    node->certain = bms_intersect(node->in_scope, node->input->certain);
    foreach (cell, node->aggregates)
        node->in_scope = bms_add_member(node->in_scope, ((Aggregate *) lfirst(cell))->result);
}

static void
derive_bindings(Algebra *node)
{
    for (size_t i = 0; i < lengthof(node->terms); i++)
        bind_always(node, pattern_term_add_variables(NULL, &node->terms[i]));
    if (node->kind == ALGEBRA_GROUP || node->kind == ALGEBRA_SELECT)
        bind_listed(node);
    else if (node->input != NULL)
        take_bindings(node, node->input);

    if (node->kind == ALGEBRA_TRIPLE_TERM)
        bind_always(node, bms_make_singleton(node->variable));
    else if (node->kind == ALGEBRA_VALUES)
        bind_values(node);
    else if (node->kind == ALGEBRA_OPTIONAL)
        node->in_scope = bms_add_members(node->in_scope, node->right->in_scope);
    else if (node->kind == ALGEBRA_LATERAL)
        take_bindings(node, node->right);
    else if (node->kind == ALGEBRA_EXTEND)
        node->in_scope = bms_add_member(node->in_scope, node->variable);
    else
        bind_children(node);
}

static void
derive_reads(Algebra *node)
{
    ListCell *cell;

    if (node->input != NULL)
        read_pattern(node, node->input);
    if (node->right != NULL)
        read_pattern(node, node->right);
    read_expression(node, node->expression);
    foreach (cell, node->children)
        read_pattern(node, lfirst(cell));
    foreach (cell, node->conditions)
        read_expression(node, lfirst(cell));
    foreach (cell, node->aggregates)
        read_expression(node, ((Aggregate *) lfirst(cell))->argument);
    foreach (cell, node->order)
        read_expression(node, ((OrderCondition *) lfirst(cell))->expression);

    /* A subquery's other variables are its own. */
    if (node->kind == ALGEBRA_SELECT)
        node->mentioned = NULL;
    node->mentioned = bms_add_members(node->mentioned, node->in_scope);
}

Algebra *
algebra_make(Algebra node)
{
    Algebra *copy = palloc(sizeof(Algebra));

    query_tick();
    *copy = node;
    derive_bindings(copy);
    derive_reads(copy);
    return copy;
}

Algebra *
algebra_join(Algebra *left, Algebra *right)
{
    if (left->kind != ALGEBRA_JOIN)
        left = algebra_make((Algebra){.kind = ALGEBRA_JOIN, .children = list_make1(left)});
    if (right->kind == ALGEBRA_JOIN)
        left->children = list_concat(left->children, right->children);
    else
        left->children = lappend(left->children, right);
    take_bindings(left, right);
    read_pattern(left, right);
    return left;
}
