/* atoms.c: parses the expressions that hold no operator outside brackets. */
#include "graticule.h"

#include "cypher/parse/grammar.h"

/* The local that holds what a CASE compares. */
#define CASE_SUBJECT " subject"

Expression *
cypher_named_expression(ExpressionKind kind, Span span, const char *name, Expression *first,
                        Expression *second)
{
    Expression *expression = cypher_expression(kind, span, first, second);

    expression->name = name;
    return expression;
}

static Expression *
constant(const Parser *parser, Value value)
{
    return cypher_constant(peek(parser, 0)->span, value);
}

Expression *
cypher_parse_variable(Parser *parser)
{
    Span span = peek(parser, 0)->span;

    return name_reference(span, expect_name(parser, "a variable"));
}

static void
parse_operands(Parser *parser, Expression *expression, const char *close)
{
    if (take(parser, close))
        return;
    do
        parse_operand(parser, expression);
    while (take(parser, ","));
    expect(parser, close);
}

/* The last "|" directly inside the brackets that open at the position; or 0. */
static int
find_bar(const Parser *parser)
{
    int end = past_brackets(parser, 0) - 1;
    int bar = 0;

    for (int i = 1; i<end; i = peek(parser, i)->partner> 0 ? past_brackets(parser, i) : i + 1)
        if (is_at(parser, i, "|"))
            bar = parser->position + i;
    return bar;
}

/* x IN list WHERE condition, and for a comprehension "| result". */
static Expression *
parse_iteration(Parser *parser, ExpressionKind kind, int bar)
{
    Expression *iteration = begin_expression(parser, kind);
    int outer_bar = parser->bar;

    parser->bar = bar;
    iteration->name = expect_name(parser, "a variable");
    expect(parser, "IN");
    parse_operand(parser, iteration);
    if (take(parser, "WHERE"))
        parse_operand(parser, iteration);
    else if (kind == EXPRESSION_COMPREHENSION)
        cypher_add_operand(iteration, constant(parser, value_boolean(true)));
    else
        fail_expected(parser, "WHERE");
    parser->bar = outer_bar;
    if (kind == EXPRESSION_COMPREHENSION)
        cypher_add_operand(iteration, take(parser, "|")
                                          ? cypher_parse_expression(parser)
                                          : name_reference(iteration->span, iteration->name));
    return iteration;
}

/* [a IN b, c] is a list of two. */
static bool
has_comma(const Parser *parser)
{
    int end = past_brackets(parser, 0) - 1;

    for (int i = 1; i<end; i = peek(parser, i)->partner> 0 ? past_brackets(parser, i) : i + 1)
        if (is_at(parser, i, ","))
            return true;
    return false;
}

static Expression *
parse_brackets(Parser *parser)
{
    int bar = find_bar(parser);
    bool is_named = is_at_name(parser, 1) && is_at(parser, 2, "=");
    bool iterates = is_at_name(parser, 1) && is_at(parser, 2, "IN") && !is_at(parser, 1, "NULL") &&
                    !is_at(parser, 1, "TRUE") && !is_at(parser, 1, "FALSE") &&
                    (bar > 0 || !has_comma(parser));
    Expression *result;

    parser->position++;
    if (iterates)
        result = parse_iteration(parser, EXPRESSION_COMPREHENSION, bar);
    else if (bar > 0 && cypher_is_at_pattern(parser, is_named ? 2 : 0))
        result = cypher_parse_pattern_comprehension(parser, bar);
    else
    {
        result = begin_expression(parser, EXPRESSION_LIST);
        parse_operands(parser, result, "]");
        return result;
    }
    expect(parser, "]");
    return result;
}

static void
parse_entry(Parser *parser, Expression *map, Expression *projection)
{
    Span span = peek(parser, 0)->span;
    bool is_property = projection != NULL && take(parser, ".");

    if (is_property && take(parser, "*"))
    {
        projection->has_star = true;
        return;
    }

    const char *key = expect_name(parser, "a key");

    map->keys = lappend(map->keys, unconstify(char *, key));
    if (is_property)
        cypher_add_operand(map, cypher_named_expression(
                                    EXPRESSION_PROPERTY, span_from(parser, span.start), key,
                                    name_reference(span, operand_of(projection, 0)->name), NULL));
    else if (projection != NULL && !is_at(parser, 0, ":"))
        cypher_add_operand(map, name_reference(span, key));
    else
    {
        expect(parser, ":");
        parse_operand(parser, map);
    }
}

/* projection is NULL for a plain map. */
static Expression *
parse_map(Parser *parser, Expression *projection)
{
    Expression *map = begin_expression(parser, EXPRESSION_MAP);

    expect(parser, "{");
    if (take(parser, "}"))
        return map;
    do
        parse_entry(parser, map, projection);
    while (take(parser, ","));
    expect(parser, "}");
    return map;
}

static Expression *
parse_map_projection(Parser *parser)
{
    Expression *projection = begin_expression(parser, EXPRESSION_MAP_PROJECTION);

    cypher_add_operand(projection, cypher_parse_variable(parser));
    cypher_add_operand(projection, parse_map(parser, projection));
    return projection;
}

/* After the WHEN of a CASE that has a subject: values, or tests that lack their left side. */
static Expression *
parse_alternatives(Parser *parser)
{
    Expression *any = begin_expression(parser, EXPRESSION_OR);

    do
    {
        Expression *subject = name_reference(peek(parser, 0)->span, CASE_SUBJECT);
        Expression *test = cypher_parse_test(parser, subject);

        if (test == NULL)
            test = cypher_expression(EXPRESSION_EQUAL, subject->span, subject,
                                     cypher_parse_expression(parser));
        cypher_add_operand(any, test);
    } while (take(parser, ","));
    return any;
}

static Expression *
parse_case(Parser *parser)
{
    Expression *choice = begin_expression(parser, EXPRESSION_CASE);
    Expression *subject = is_at(parser, 0, "WHEN") ? NULL : cypher_parse_expression(parser);

    expect(parser, "WHEN");
    do
    {
        cypher_add_operand(choice,
                           subject ? parse_alternatives(parser) : cypher_parse_expression(parser));
        expect(parser, "THEN");
        parse_operand(parser, choice);
    } while (take(parser, "WHEN"));
    cypher_add_operand(choice, take(parser, "ELSE") ? cypher_parse_expression(parser)
                                                    : constant(parser, value_null()));
    expect(parser, "END");
    if (subject == NULL)
        return choice;
    return cypher_named_expression(EXPRESSION_LET, choice->span, CASE_SUBJECT, subject, choice);
}

/* At the parenthesis. */
static Expression *
parse_reduce(Parser *parser)
{
    Expression *reduce = begin_expression(parser, EXPRESSION_REDUCE);
    int bar = find_bar(parser);

    parser->position++;
    reduce->name = expect_name(parser, "a variable");
    expect(parser, "=");
    parse_operand(parser, reduce);
    expect(parser, ",");
    cypher_add_operand(reduce, parse_iteration(parser, EXPRESSION_COMPREHENSION, bar));
    if (bar == 0)
        fail_expected(parser, "\"|\"");
    expect(parser, ")");
    return reduce;
}

/* After the parenthesis: trim([[LEADING | TRAILING | BOTH] [characters] FROM] text). */
static void
parse_trim(Parser *parser, Expression *call)
{
    bool has_side = !is_at(parser, 1, ")") && !is_at(parser, 1, ".");

    call->name = has_side && take(parser, "LEADING")    ? "ltrim"
                 : has_side && take(parser, "TRAILING") ? "rtrim"
                 : has_side && take(parser, "BOTH")     ? "btrim"
                                                        : "trim";
    if (!is_at(parser, 0, "FROM") || is_at(parser, 1, ")") || is_at(parser, 1, "."))
        parse_operand(parser, call);
    if (take(parser, "FROM"))
        call->operands = lcons(cypher_parse_expression(parser), call->operands);
    expect(parser, ")");
}

static void
parse_arguments(Parser *parser, Expression *call)
{
    if (pg_strcasecmp(call->name, "trim") == 0)
        parse_trim(parser, call);
    else if (pg_strcasecmp(call->name, "count") == 0 && take_pair(parser, "*", ")"))
        call->has_star = true;
    else
    {
        call->is_distinct = !is_at(parser, 1, ")") && take(parser, "DISTINCT");
        parse_operands(parser, call, ")");
    }

    /* The form is a keyword. */
    if (pg_strcasecmp(call->name, "normalize") == 0 && list_length(call->operands) == 2 &&
        operand_of(call, 1)->kind == EXPRESSION_VARIABLE)
        llast(call->operands) =
            cypher_constant(operand_of(call, 1)->span, value_cstring(operand_of(call, 1)->name));
}

Expression *
cypher_parse_call(Parser *parser, bool needs_arguments)
{
    Expression *call = begin_expression(parser, EXPRESSION_CALL);
    StringInfoData name;

    initStringInfo(&name);
    do
        appendStringInfo(&name, "%s%s", name.len > 0 ? "." : "", expect_name(parser, "a name"));
    while (take(parser, "."));
    call->name = pstrdup(name.data);
    pfree(name.data);
    if (needs_arguments || is_at(parser, 0, "("))
    {
        expect(parser, "(");
        parse_arguments(parser, call);
    }
    call->span = span_from(parser, call->span.start);
    return call;
}

static bool
is_at_call(const Parser *parser)
{
    int ahead = 1;

    while (is_at(parser, ahead, ".") && is_at_name(parser, ahead + 1))
        ahead += 2;
    return is_at(parser, ahead, "(");
}

/* GQL's DATE '2024-01-31' and its kin. NULL for another word. */
static Expression *
parse_temporal_literal(Parser *parser)
{
    static const char *const functions[][2] = {{"DATE", "date"},
                                               {"TIME", "time"},
                                               {"DATETIME", "datetime"},
                                               {"TIMESTAMP", "datetime"},
                                               {"DURATION", "duration"}};

    for (size_t i = 0; i < lengthof(functions); i++)
        if (take(parser, functions[i][0]))
            return cypher_named_expression(EXPRESSION_CALL, peek(parser, 0)->span, functions[i][1],
                                           cypher_parse_atom(parser), NULL);
    return NULL;
}

/* What starts with a keyword. NULL if nothing does. */
static Expression *
parse_special_form(Parser *parser)
{
    static const char *const quantifiers[] = {"ALL", "ANY", "NONE", "SINGLE"};

    if (take(parser, "TRUE") || take(parser, "FALSE"))
        return constant(parser, value_boolean(is_at(parser, -1, "TRUE")));
    if (take(parser, "NULL"))
        return constant(parser, value_null());
    if (take(parser, "CASE"))
        return parse_case(parser);
    if (peek(parser, 1)->kind == LEXEME_STRING)
        return parse_temporal_literal(parser);
    if (is_at(parser, 1, "{") && (take(parser, "COUNT") || take(parser, "COLLECT")))
        return cypher_parse_subquery(
            parser, is_at(parser, -1, "COUNT") ? EXPRESSION_COUNT : EXPRESSION_COLLECT, "}");
    if ((is_at(parser, 1, "{") || is_at(parser, 1, "(")) && take(parser, "EXISTS"))
        return cypher_parse_exists(parser);
    if (!is_at(parser, 1, "("))
        return NULL;
    if (take(parser, "REDUCE"))
        return parse_reduce(parser);
    if (is_at(parser, 0, "SHORTESTPATH") || is_at(parser, 0, "ALLSHORTESTPATHS"))
        return cypher_parse_shortest(parser);
    for (size_t i = 0; i < lengthof(quantifiers); i++)
        if (take_pair(parser, quantifiers[i], "("))
        {
            Expression *quantifier = parse_iteration(parser, EXPRESSION_ALL + i, 0);

            expect(parser, ")");
            return quantifier;
        }
    return NULL;
}

static Expression *
parse_any_atom(Parser *parser)
{
    const Lexeme *first = peek(parser, 0);
    Expression *atom;

    if (first->kind == LEXEME_NUMBER)
        return constant(parser, cypher_parse_number(parser, false));
    if (first->kind == LEXEME_STRING || first->kind == LEXEME_PARAMETER)
    {
        parser->position++;
        return first->kind == LEXEME_STRING
                   ? constant(parser, value_string(first->text, first->length))
                   : cypher_named_expression(EXPRESSION_PARAMETER, first->span, first->text, NULL,
                                             NULL);
    }
    if (is_at(parser, 0, "["))
        return parse_brackets(parser);
    if (is_at(parser, 0, "{"))
        return parse_map(parser, NULL);
    if (cypher_is_at_pattern(parser, 0))
        return cypher_parse_bare_path(parser, EXPRESSION_EXISTS);
    if (take(parser, "("))
    {
        atom = cypher_parse_expression(parser);
        expect(parser, ")");
        return atom;
    }
    if (!is_at_name(parser, 0))
        fail_expected(parser, "an expression");
    if ((atom = parse_special_form(parser)) != NULL)
        return atom;
    if (is_at_call(parser))
        return cypher_parse_call(parser, true);
    return is_at(parser, 1, "{") ? parse_map_projection(parser) : cypher_parse_variable(parser);
}

Expression *
cypher_parse_atom(Parser *parser)
{
    int start = next_offset(parser);

    cypher_descend(parser);

    Expression *atom = parse_any_atom(parser);

    parser->depth--;
    atom->span = span_from(parser, start);
    return atom;
}
