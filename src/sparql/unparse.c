/* unparse.c: writes parts of the algebra in SPARQL's syntax, for sparql_explain. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "formats/rdf/term_text.h"
#include "sparql/unparse.h"

typedef struct Unparser
{
    StringInfo out;
    const SparqlQuery *query;
    TextMap *namespaces;
} Unparser;

static void unparse_expression(const Unparser *unparser, const Expression *expression);

static const char *const operator_spellings[] = {
    [EXPRESSION_OR] = " || ",        [EXPRESSION_AND] = " && ",
    [EXPRESSION_NOT] = "!",          [EXPRESSION_EQUAL] = " = ",
    [EXPRESSION_NOT_EQUAL] = " != ", [EXPRESSION_LESS] = " < ",
    [EXPRESSION_GREATER] = " > ",    [EXPRESSION_LESS_OR_EQUAL] = " <= ",
    [EXPRESSION_ADD] = " + ",        [EXPRESSION_GREATER_OR_EQUAL] = " >= ",
    [EXPRESSION_SUBTRACT] = " - ",   [EXPRESSION_MULTIPLY] = " * ",
    [EXPRESSION_DIVIDE] = " / ",     [EXPRESSION_UNARY_PLUS] = "+",
    [EXPRESSION_UNARY_MINUS] = "-"};

/* What stands before a path's parts, between them, and after them. */
static const char *const path_spellings[][3] = {
    [PATH_NEGATED] = {"!(", "|", ")"},  [PATH_INVERSE] = {"^", "", ""},
    [PATH_SEQUENCE] = {"(", "/", ")"},  [PATH_ALTERNATIVE] = {"(", "|", ")"},
    [PATH_ZERO_OR_ONE] = {"", "", "?"}, [PATH_ZERO_OR_MORE] = {"", "", "*"},
    [PATH_ONE_OR_MORE] = {"", "", "+"}};

static void
put(const Unparser *unparser, const char *text)
{
    query_tick();
    rdf_append(unparser->out, rdf_text(text));
}

static void
put_variable(const Unparser *unparser, Variable variable)
{
    const char *name = list_nth(unparser->query->variable_names, variable);

    put(unparser, "?");
    put(unparser, name != NULL ? name : psprintf("#%d", variable));
}

static void
put_term(const Unparser *unparser, const PatternTerm *term)
{
    if (term->kind == PATTERN_VARIABLE)
        put_variable(unparser, term->variable);
    else
        turtle_append_term(unparser->out, term->constant, unparser->namespaces);
}

static void
put_path(const Unparser *unparser, const PropertyPath *path)
{
    check_stack_depth();
    if (path->kind == PATH_LINK)
    {
        turtle_append_term(unparser->out, path->iri, unparser->namespaces);
        return;
    }
    put(unparser, path_spellings[path->kind][0]);
    for (int i = 0; i < list_length(path->parts); i++)
    {
        put(unparser, i > 0 ? path_spellings[path->kind][1] : "");
        put_path(unparser, list_nth(path->parts, i));
    }
    put(unparser, path_spellings[path->kind][2]);
}

static void
put_arguments(const Unparser *unparser, const Expression *expression, int first,
              const char *separator)
{
    put(unparser, "(");
    for (int i = first; i < expression->argument_count; i++)
    {
        put(unparser, i > first ? separator : "");
        unparse_expression(unparser, expression->arguments[i]);
    }
    put(unparser, ")");
}

/* A function's keyword or IRI. */
static void
put_name(const Unparser *unparser, const char *name)
{
    RdfTerm iri = rdf_iri(rdf_text(name));

    if (strchr(name, ':') != NULL)
        turtle_append_term(unparser->out, &iri, unparser->namespaces);
    else
        put(unparser, name);
}

static void
put_call(const Unparser *unparser, const Expression *call)
{
    put_name(unparser, call->name);
    put_arguments(unparser, call, 0, ", ");
}

static void
unparse_expression(const Unparser *unparser, const Expression *expression)
{
    check_stack_depth();
    if (expression->kind == EXPRESSION_CONSTANT)
        turtle_append_term(unparser->out, expression->term, unparser->namespaces);
    else if (expression->kind == EXPRESSION_VARIABLE)
        put_variable(unparser, expression->variable);
    else if (expression->kind == EXPRESSION_EXISTS)
        put(unparser, "EXISTS {...}");
    else if (expression->kind == EXPRESSION_CALL)
        put_call(unparser, expression);
    else if (expression->kind == EXPRESSION_IN)
    {
        put(unparser, "(");
        unparse_expression(unparser, expression->arguments[0]);
        put(unparser, " IN ");
        put_arguments(unparser, expression, 1, ", ");
        put(unparser, ")");
    }
    else if (expression->argument_count > 1)
        put_arguments(unparser, expression, 0, operator_spellings[expression->kind]);
    else
    {
        put(unparser, operator_spellings[expression->kind]);
        unparse_expression(unparser, expression->arguments[0]);
    }
}

static void
put_aggregate(const Unparser *unparser, const Aggregate *aggregate)
{
    put(unparser, " (");
    put_name(unparser, aggregate_names[aggregate->kind]);
    put(unparser, aggregate->distinct ? "(DISTINCT " : "(");
    if (aggregate->argument == NULL)
        put(unparser, "*");
    else
        unparse_expression(unparser, aggregate->argument);
    put(unparser, ") AS ");
    put_variable(unparser, aggregate->result);
    put(unparser, ")");
}

static void
unparse_node(const Unparser *unparser, const Algebra *node)
{
    ListCell *cell;

    for (size_t i = 0; i < lengthof(node->terms) && node->terms[0].kind != PATTERN_ABSENT; i++)
    {
        put(unparser, " ");
        if (node->terms[i].kind == PATTERN_ABSENT)
            put_path(unparser, node->path);
        else
            put_term(unparser, &node->terms[i]);
    }
    if (node->kind == ALGEBRA_EXTEND)
    {
        put(unparser, " ");
        unparse_expression(unparser, node->expression);
    }
    if (node->kind == ALGEBRA_EXTEND || node->kind == ALGEBRA_TRIPLE_TERM)
    {
        put(unparser, " AS ");
        put_variable(unparser, node->variable);
    }
    for (int i = 0; node->kind != ALGEBRA_SELECT && i < list_length(node->variables); i++)
    {
        put(unparser, " ");
        put_variable(unparser, list_nth_int(node->variables, i));
    }
    foreach (cell, node->aggregates)
        put_aggregate(unparser, lfirst(cell));
    foreach (cell, node->order)
    {
        const OrderCondition *condition = lfirst(cell);

        put(unparser, condition->descending ? " DESC(" : " ");
        unparse_expression(unparser, condition->expression);
        put(unparser, condition->descending ? ")" : "");
    }
}

static Unparser
unparser_for(const Execution *execution)
{
    return (Unparser){makeStringInfo(), execution->query, execution->call->namespaces};
}

/* A plan may have thousands of lines, each in a buffer that is mostly empty. */
static const char *
finish(const Unparser *unparser)
{
    char *text = pstrdup(unparser->out->data);

    pfree(unparser->out->data);
    return text;
}

const char *
describe_node(const Execution *execution, const Algebra *node)
{
    if (execution->call->namespaces == NULL)
        return NULL;

    Unparser unparser = unparser_for(execution);

    unparse_node(&unparser, node);
    return finish(&unparser);
}

const char *
describe_conditions(const Execution *execution, const List *conditions)
{
    if (execution->call->namespaces == NULL)
        return NULL;

    Unparser unparser = unparser_for(execution);

    for (int i = 0; i < list_length(conditions); i++)
    {
        put(&unparser, i > 0 ? " && " : " ");
        unparse_expression(&unparser, list_nth(conditions, i));
    }
    return finish(&unparser);
}

const char *
describe_edge(const Execution *execution, const Algebra *term, const Algebra *reification)
{
    if (execution->call->namespaces == NULL)
        return NULL;

    Unparser unparser = unparser_for(execution);

    for (size_t i = 0; i < lengthof(term->terms); i++)
    {
        put(&unparser, " ");
        put_term(&unparser, &term->terms[i]);
    }
    put(&unparser, " ~ ");
    put_term(&unparser, &reification->terms[0]);
    return finish(&unparser);
}
