/* expressions.c: parses expressions, calls and aggregates. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/functions/catalog.h"
#include "sparql/functions/member_index.h"
#include "sparql/parse/parser.h"

static const struct
{
    RdfTokenKind token;
    ExpressionKind kind;
} comparisons[] = {
    {RDF_TOKEN_EQUAL, EXPRESSION_EQUAL},     {RDF_TOKEN_NOT_EQUAL, EXPRESSION_NOT_EQUAL},
    {RDF_TOKEN_LESS, EXPRESSION_LESS},       {RDF_TOKEN_LESS_EQUAL, EXPRESSION_LESS_OR_EQUAL},
    {RDF_TOKEN_GREATER, EXPRESSION_GREATER}, {RDF_TOKEN_GREATER_EQUAL, EXPRESSION_GREATER_OR_EQUAL},
};

static Expression *
make_operation(ExpressionKind kind, List *arguments)
{
    Expression *expression = palloc0(sizeof(Expression));

    expression->kind = kind;
    expression->variable = NO_VARIABLE;
    expression->argument_count = list_length(arguments);
    expression->arguments = palloc(list_length(arguments) * sizeof(Expression *));
    for (int i = 0; i < list_length(arguments); i++)
        expression->arguments[i] = list_nth(arguments, i);
    list_free(arguments);
    return expression;
}

static Expression *
make_slotted(Parser *parser, ExpressionKind kind, List *arguments)
{
    Expression *expression = make_operation(kind, arguments);

    expression->slot = parser->query->slot_count++;
    return expression;
}

Expression *
parser_constant(Parser *parser, const RdfTerm *term)
{
    Expression *expression = make_slotted(parser, EXPRESSION_CONSTANT, NIL);

    expression->term = term;
    return expression;
}

static Expression *
negate(Expression *expression)
{
    return make_operation(EXPRESSION_NOT, list_make1(expression));
}

Expression *
parser_membership(Parser *parser, List *arguments, bool negated)
{
    Expression *membership = make_slotted(parser, EXPRESSION_IN, arguments);

    return negated ? negate(membership) : membership;
}

static Expression *
make_call(Parser *parser, const SparqlFunction *function, const char *name, List *arguments)
{
    int count = list_length(arguments);

    if (function != NULL && (count < function->min_arguments || count > function->max_arguments))
    {
        /* The grammar fixes the arguments of keywords only; an IRI's misuse is refused when run. */
        if (sparql_function_by_keyword(rdf_text(name)) != NULL)
            parser_fail(parser, "%s cannot take %d argument%s", name, count, count == 1 ? "" : "s");
        function = NULL;
    }

    Expression *call = make_slotted(parser, EXPRESSION_CALL, arguments);

    call->function = function;
    call->name = name;
    call->base_iri = parser->base.length > 0 ? parser->base.data : NULL;
    if (function == NULL && parser->query->unknown_call == NULL)
        parser->query->unknown_call = call;
    return call;
}

/* Reads a list up to its closing parenthesis, the opening one being read already. */
static List *
parse_arguments(Parser *parser, List *arguments)
{
    if (!parser_at(parser, RDF_TOKEN_CLOSE_PARENTHESIS))
        do
            arguments = lappend(arguments, parse_expression(parser));
        while (parser_accept(parser, RDF_TOKEN_COMMA));
    parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
    return arguments;
}

static void
require_place_for_aggregate(Parser *parser, AggregateKind kind)
{
    if (parser->aggregates == NULL)
        parser_fail(parser, "the aggregate %s is not allowed here", aggregate_names[kind]);
}

/* From after its opening parenthesis. */
static Expression *
parse_aggregate(Parser *parser, AggregateKind kind)
{
    List **aggregates = parser->aggregates;
    Aggregate *aggregate = palloc0(sizeof(Aggregate));

    parser->aggregates = NULL;
    aggregate->kind = kind;
    aggregate->distinct = parser_accept_keyword(parser, "DISTINCT");
    if (kind != AGGREGATE_COUNT || !parser_accept(parser, RDF_TOKEN_STAR))
        aggregate->argument = parse_expression(parser);
    if (kind == AGGREGATE_GROUP_CONCAT && parser_accept(parser, RDF_TOKEN_SEMICOLON))
    {
        parser_expect_keyword(parser, "SEPARATOR");
        parser_expect(parser, RDF_TOKEN_EQUAL);
        aggregate->separator = parser_term(rdf_literal(parser->token.text, XSD_STRING));
        if (!parser_accept(parser, RDF_TOKEN_STRING))
            parser_expected(parser, "a string");
    }
    if (kind == AGGREGATE_CONCAVE_HULL && parser_accept(parser, RDF_TOKEN_COMMA))
    {
        if (!parser_at_literal(parser))
            parser_expected(parser, "a number from 0 to 1");
        aggregate->ratio = parse_literal(parser);
    }
    parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
    aggregate->result = parser_hidden_variable(parser);
    *aggregates = lappend(*aggregates, aggregate);
    parser->aggregates = aggregates;
    return expression_of_variable(aggregate->result);
}

static Expression *
parse_exists(Parser *parser)
{
    bool negated = parser_accept_keyword(parser, "NOT");
    Expression *exists = make_slotted(parser, EXPRESSION_EXISTS, NIL);

    parser_expect_keyword(parser, "EXISTS");
    exists->pattern = parse_group(parser);
    return negated ? negate(exists) : exists;
}

static int
aggregate_at(const Parser *parser)
{
    for (int kind = 0; kind <= AGGREGATE_GROUP_CONCAT; kind++)
        if (parser_at_keyword(parser, aggregate_names[kind]))
            return kind;
    return -1;
}

static bool
at_exists(const Parser *parser)
{
    return parser_at_keyword(parser, "NOT") || parser_at_keyword(parser, "EXISTS");
}

static Expression *
parse_built_in(Parser *parser)
{
    if (at_exists(parser))
        return parse_exists(parser);
    if (aggregate_at(parser) >= 0)
    {
        AggregateKind kind = aggregate_at(parser);

        require_place_for_aggregate(parser, kind);
        parser_advance(parser);
        parser_expect(parser, RDF_TOKEN_OPEN_PARENTHESIS);
        return parse_aggregate(parser, kind);
    }

    const SparqlFunction *function = sparql_function_by_keyword(parser->token.text);
    bool takes_variable = parser_at_keyword(parser, "BOUND");

    if (function == NULL)
        parser_fail(parser, "unknown function %s", rdf_token_describe(&parser->token));
    parser_advance(parser);
    parser_expect(parser, RDF_TOKEN_OPEN_PARENTHESIS);
    if (!takes_variable)
        return make_call(parser, function, function->name, parse_arguments(parser, NIL));

    Expression *variable = expression_of_variable(parse_variable(parser));

    parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
    return make_call(parser, function, function->name, list_make1(variable));
}

static Expression *
parse_iri_or_call(Parser *parser)
{
    const RdfTerm *iri = parse_iri(parser);

    if (!parser_accept(parser, RDF_TOKEN_OPEN_PARENTHESIS))
        return parser_constant(parser, iri);
    for (int kind = AGGREGATE_BOUNDING_BOX; kind < AGGREGATE_KINDS; kind++)
        if (rdf_text_equal(iri->text, rdf_text(aggregate_names[kind])))
        {
            require_place_for_aggregate(parser, kind);
            return parse_aggregate(parser, kind);
        }
    if (parser_at_keyword(parser, "DISTINCT"))
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "custom aggregates are not supported");
    return make_call(parser, sparql_function_by_iri(iri->text), rdf_text_copy(iri->text).data,
                     parse_arguments(parser, NIL));
}

static Expression *
term_expression(Parser *parser, PatternTerm term)
{
    if (term.kind == PATTERN_CONSTANT)
        return parser_constant(parser, term.constant);
    if (term.kind == PATTERN_VARIABLE)
        return expression_of_variable(term.variable);

    const SparqlFunction *triple = sparql_function_by_keyword(RDF_TEXT("TRIPLE"));
    List *parts = NIL;

    for (int i = 0; i < 3; i++)
        parts = lappend(parts, term_expression(parser, term.parts[i]));
    return make_call(parser, triple, triple->name, parts);
}

static Expression *
parse_primary(Parser *parser)
{
    if (parser_at(parser, RDF_TOKEN_VARIABLE))
        return expression_of_variable(parse_variable(parser));
    if (parser_at_literal(parser))
        return parser_constant(parser, parse_literal(parser));
    if (parser_at_iri(parser))
        return parse_iri_or_call(parser);
    if (parser_at(parser, RDF_TOKEN_WORD))
        return parse_built_in(parser);
    if (parser_at(parser, RDF_TOKEN_OPEN_TRIPLE))
        return term_expression(parser, parse_triple_term(parser, ALLOW_VARIABLES));
    if (!parser_accept(parser, RDF_TOKEN_OPEN_PARENTHESIS))
        parser_expected(parser, "an expression");

    Expression *inner = parse_expression(parser);

    parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
    return inner;
}

static Expression *
parse_unary(Parser *parser)
{
    if (parser_accept(parser, RDF_TOKEN_PLUS))
        return make_operation(EXPRESSION_UNARY_PLUS, list_make1(parse_primary(parser)));
    if (parser_accept(parser, RDF_TOKEN_MINUS))
        return make_operation(EXPRESSION_UNARY_MINUS, list_make1(parse_primary(parser)));
    if (!parser_accept(parser, RDF_TOKEN_NOT))
        return parse_primary(parser);
    parser_descend(parser);

    Expression *operand = parse_unary(parser);

    parser_ascend(parser);
    return negate(operand);
}

static Expression *
parse_product(Parser *parser)
{
    Expression *left = parse_unary(parser);

    while (parser_at(parser, RDF_TOKEN_STAR) || parser_at(parser, RDF_TOKEN_SLASH))
    {
        ExpressionKind kind =
            parser_at(parser, RDF_TOKEN_STAR) ? EXPRESSION_MULTIPLY : EXPRESSION_DIVIDE;

        parser_advance(parser);

        Expression *right = parse_unary(parser);

        left = make_operation(kind, list_make2(left, right));
    }
    return left;
}

/* In "?a -1" the sign is part of the number's token, and that number is added. */
static bool
at_signed_number(const Parser *parser)
{
    return parser_at_literal(parser) && strchr("+-", parser->token.source.data[0]) != NULL;
}

static Expression *
parse_sum(Parser *parser)
{
    Expression *left = parse_product(parser);

    for (;;)
    {
        ExpressionKind kind = EXPRESSION_ADD;

        if (parser_accept(parser, RDF_TOKEN_MINUS))
            kind = EXPRESSION_SUBTRACT;
        else if (!parser_accept(parser, RDF_TOKEN_PLUS) && !at_signed_number(parser))
            return left;

        Expression *right = parse_product(parser);

        left = make_operation(kind, list_make2(left, right));
    }
}

static Expression *
parse_relation(Parser *parser)
{
    Expression *left = parse_sum(parser);

    for (size_t i = 0; i < lengthof(comparisons); i++)
        if (parser_accept(parser, comparisons[i].token))
        {
            Expression *right = parse_sum(parser);

            return make_operation(comparisons[i].kind, list_make2(left, right));
        }

    bool negated = parser_accept_keyword(parser, "NOT");

    if (!negated && !parser_at_keyword(parser, "IN"))
        return left;
    parser_expect_keyword(parser, "IN");
    parser_expect(parser, RDF_TOKEN_OPEN_PARENTHESIS);
    return parser_membership(parser, parse_arguments(parser, list_make1(left)), negated);
}

/* Of a comparison with a constant: the other argument's place. Otherwise -1. */
static int
compared_side(const Expression *expression, ExpressionKind comparison)
{
    if (expression->kind != comparison)
        return -1;
    if (expression->arguments[1]->kind == EXPRESSION_CONSTANT)
        return 0;
    return expression->arguments[0]->kind == EXPRESSION_CONSTANT ? 1 : -1;
}

/* The arguments of an IN for the operands from start on that compare one value with constants. */
static List *
comparison_run(const List *operands, int start, ExpressionKind comparison)
{
    List *run = NIL;

    for (int i = start; i < list_length(operands); i++)
    {
        const Expression *operand = list_nth(operands, i);
        int side = compared_side(operand, comparison);

        query_tick();
        if (side < 0 || (run != NIL && !expressions_agree(linitial(run), operand->arguments[side])))
            break;
        if (run == NIL)
            run = list_make1(operand->arguments[side]);
        run = lappend(run, operand->arguments[1 - side]);
    }
    return run;
}

/*
 * Programs spell a list as ?x = 1 || ?x = 2 ..., or as ?x != 1 && ?x != 2 ... These are how the
 * specification defines IN and NOT IN, which need not try each constant.
 */
static List *
fold_comparisons(Parser *parser, ExpressionKind connective, List *operands)
{
    bool negated = connective == EXPRESSION_AND;
    List *folded = NIL;

    for (int i = 0; i < list_length(operands);)
    {
        List *run = comparison_run(operands, i, negated ? EXPRESSION_NOT_EQUAL : EXPRESSION_EQUAL);

        if (list_length(run) > LEAST_INDEXED_MEMBERS)
        {
            i += list_length(run) - 1;
            folded = lappend(folded, parser_membership(parser, run, negated));
        }
        else
        {
            folded = lappend(folded, list_nth(operands, i++));
            list_free(run);
        }
    }
    list_free(operands);
    return folded;
}

static Expression *
parse_chain(Parser *parser, RdfTokenKind separator, ExpressionKind kind,
            Expression *(*parse_operand)(Parser *) )
{
    Expression *first = parse_operand(parser);

    if (!parser_at(parser, separator))
        return first;

    List *operands = list_make1(first);

    while (parser_accept(parser, separator))
        operands = lappend(operands, parse_operand(parser));
    operands = fold_comparisons(parser, kind, operands);
    return list_length(operands) == 1 ? linitial(operands) : make_operation(kind, operands);
}

static Expression *
parse_conjunction(Parser *parser)
{
    return parse_chain(parser, RDF_TOKEN_AND, EXPRESSION_AND, parse_relation);
}

Expression *
parse_expression(Parser *parser)
{
    parser_descend(parser);

    Expression *expression = parse_chain(parser, RDF_TOKEN_OR, EXPRESSION_OR, parse_conjunction);

    parser_ascend(parser);
    return expression;
}

bool
parser_at_constraint(const Parser *parser)
{
    if (parser_at(parser, RDF_TOKEN_WORD))
        return at_exists(parser) || aggregate_at(parser) >= 0 ||
               sparql_function_by_keyword(parser->token.text) != NULL;
    return parser_at(parser, RDF_TOKEN_OPEN_PARENTHESIS) || parser_at_iri(parser);
}

Expression *
parse_constraint(Parser *parser)
{
    bool at_iri = parser_at_iri(parser);

    if (parser_at(parser, RDF_TOKEN_WORD))
        return parse_built_in(parser);
    if (!parser_at_constraint(parser))
        parser_expected(parser, "\"(\" or a function");

    Expression *constraint = parse_primary(parser);

    if (at_iri && constraint->kind == EXPRESSION_CONSTANT)
        parser_expected(parser, "\"(\"");
    return constraint;
}
