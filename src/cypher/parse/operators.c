/* operators.c: parses expressions, from the operator that binds least down to the atoms. */
#include "graticule.h"

#include "cypher/parse/grammar.h"

typedef struct Infix
{
    const char *word;
    ExpressionKind kind;
    int level;
} Infix;

static const Infix connectives[] = {
    {"OR", EXPRESSION_OR}, {"XOR", EXPRESSION_XOR}, {"AND", EXPRESSION_AND}};

static const Infix comparisons[] = {
    {"=", EXPRESSION_EQUAL},
    {"<>", EXPRESSION_NOT_EQUAL},
    {"!=", EXPRESSION_NOT_EQUAL},
    {"<", EXPRESSION_LESS},
    {"<=", EXPRESSION_LESS_OR_EQUAL},
    {">", EXPRESSION_GREATER},
    {">=", EXPRESSION_GREATER_OR_EQUAL},
    {NULL},
};

static const Infix arithmetic[] = {
    {"+", EXPRESSION_ADD, 1},    {"-", EXPRESSION_SUBTRACT, 1},
    {"||", EXPRESSION_CALL, 1},  {"*", EXPRESSION_MULTIPLY, 2},
    {"/", EXPRESSION_DIVIDE, 2}, {"%", EXPRESSION_MODULO, 2},
    {"^", EXPRESSION_POWER, 3},  {NULL},
};

static const Infix *
take_infix(Parser *parser, const Infix *table, int least_level)
{
    for (; peek(parser, 0)->kind == LEXEME_SYMBOL && table->word != NULL; table++)
        if (table->level >= least_level && take(parser, table->word))
            return table;
    return NULL;
}

/* Call it once the right side, which may be NULL, has been read. */
static Expression *
join(const Parser *parser, ExpressionKind kind, Expression *left, Expression *right)
{
    return cypher_expression(kind, span_from(parser, left->span.start), left, right);
}

/* The rarer operators are functions, under names that only a parser would think of. */
static Expression *
join_by_function(const Parser *parser, const char *name, Expression *left, Expression *right)
{
    return cypher_named_expression(EXPRESSION_CALL, span_from(parser, left->span.start), name, left,
                                   right);
}

/* After "[". */
static Expression *
parse_subscript(Parser *parser, Expression *owner)
{
    Expression *from = is_at(parser, 0, "..") ? cypher_constant(owner->span, value_long(0))
                                              : cypher_parse_expression(parser);
    Expression *to = NULL;

    if (take(parser, ".."))
        to = is_at(parser, 0, "]") ? cypher_constant(owner->span, value_long(PG_INT64_MAX))
                                   : cypher_parse_expression(parser);
    expect(parser, "]");

    Expression *result = join(parser, to ? EXPRESSION_SLICE : EXPRESSION_SUBSCRIPT, owner, from);

    if (to != NULL)
        cypher_add_operand(result, to);
    return result;
}

static Expression *
parse_label_test(Parser *parser, Expression *element)
{
    LabelExpression *labels = cypher_parse_labels(parser);
    Expression *test = join(parser, EXPRESSION_LABELS, element, NULL);

    test->labels = labels;
    return test;
}

Expression *
cypher_parse_postfix(Parser *parser)
{
    Expression *result = cypher_parse_atom(parser);

    for (;;)
    {
        if (take(parser, "."))
        {
            const char *key = expect_name(parser, "a property's key");

            result = join(parser, EXPRESSION_PROPERTY, result, NULL);
            result->name = key;
        }
        else if (take(parser, "["))
        {
            cypher_descend(parser);
            result = parse_subscript(parser, result);
            parser->depth--;
        }
        else if (take(parser, ":"))
            return parse_label_test(parser, result);
        else
            return result;
    }
}

static Expression *
parse_signed(Parser *parser)
{
    int start = next_offset(parser);
    bool is_negative = take(parser, "-");

    if (!is_negative && !take(parser, "+"))
        return cypher_parse_postfix(parser);

    /* The least integer has no positive. */
    if (peek(parser, 0)->kind == LEXEME_NUMBER)
    {
        Value number = cypher_parse_number(parser, is_negative);

        return cypher_constant(span_from(parser, start), number);
    }
    cypher_descend(parser);

    Expression *operand = parse_signed(parser);

    parser->depth--;
    return is_negative
               ? cypher_expression(EXPRESSION_NEGATE, span_from(parser, start), operand, NULL)
               : cypher_named_expression(EXPRESSION_CALL, span_from(parser, start), "+", operand,
                                         NULL);
}

static Expression *
parse_arithmetic(Parser *parser, int level)
{
    Expression *left = parse_signed(parser);

    for (const Infix *infix; (infix = take_infix(parser, arithmetic, level)) != NULL;)
    {
        Expression *right = parse_arithmetic(parser, infix->level + 1);

        left = infix->kind == EXPRESSION_CALL ? join_by_function(parser, infix->word, left, right)
                                              : join(parser, infix->kind, left, right);
    }
    return left;
}

static Expression *
parse_type_test(Parser *parser, Expression *left)
{
    List *tests = cypher_parse_type(parser);
    Expression *test = join(parser, EXPRESSION_IS_TYPED, left, NULL);

    test->type_tests = tests;
    return test;
}

/* After IS, and any NOT. */
static Expression *
parse_is(Parser *parser, Expression *left)
{
    static const char *const forms[] = {"NFC", "NFD", "NFKC", "NFKD"};

    if (take(parser, "NULL") || take(parser, "UNKNOWN"))
        return join(parser, EXPRESSION_IS_NULL, left, NULL);
    if (take(parser, "::") || take(parser, "TYPED"))
        return parse_type_test(parser, left);
    if (take(parser, "LABELED"))
        return parse_label_test(parser, left);
    if (is_at(parser, 0, "TRUE") || is_at(parser, 0, "FALSE"))
        return join_by_function(parser, "IS", left, cypher_parse_atom(parser));
    for (size_t i = 0; i < lengthof(forms); i++)
        if (take(parser, "NORMALIZED") || take_pair(parser, forms[i], "NORMALIZED"))
            return join_by_function(parser, "IS NORMALIZED", left,
                                    cypher_constant(left->span, value_cstring(forms[i])));

    /* After NOT a label could be a misspelt NULL, which would silently pass every row. */
    if (is_at(parser, -1, "NOT") || left->kind != EXPRESSION_VARIABLE)
        fail_expected(parser, "NULL, TYPED, LABELED or NORMALIZED");
    return parse_label_test(parser, left);
}

/* NULL if none follows. */
static Expression *
parse_predicate(Parser *parser, Expression *left)
{
    const char *name = take_pair(parser, "STARTS", "WITH") ? "STARTS WITH"
                       : take_pair(parser, "ENDS", "WITH") ? "ENDS WITH"
                       : take(parser, "CONTAINS")          ? "CONTAINS"
                       : take(parser, "=~")                ? "=~"
                                                           : NULL;

    if (name != NULL)
        return join_by_function(parser, name, left, parse_arithmetic(parser, 1));
    if (take(parser, "IN"))
        return join(parser, EXPRESSION_IN, left, parse_arithmetic(parser, 1));
    if (take(parser, "::"))
        return parse_type_test(parser, left);
    if (take_pair(parser, "IS", "NOT"))
        return join(parser, EXPRESSION_NOT, parse_is(parser, left), NULL);
    return take(parser, "IS") ? parse_is(parser, left) : NULL;
}

static Expression *
parse_predicates(Parser *parser)
{
    Expression *left = parse_arithmetic(parser, 1);

    for (Expression *test; (test = parse_predicate(parser, left)) != NULL;)
        left = test;
    return left;
}

Expression *
cypher_parse_test(Parser *parser, Expression *left)
{
    const Infix *infix = take_infix(parser, comparisons, 0);

    return infix != NULL ? join(parser, infix->kind, left, parse_predicates(parser))
                         : parse_predicate(parser, left);
}

/* A copy of what costs nothing to read twice, or else NULL. */
static Expression *
copy_if_plain(const Expression *expression)
{
    if (expression->kind == EXPRESSION_PROPERTY &&
        operand_of(expression, 0)->kind == EXPRESSION_VARIABLE)
        return cypher_named_expression(EXPRESSION_PROPERTY, expression->span, expression->name,
                                       copy_if_plain(operand_of(expression, 0)), NULL);
    if (expression->kind > EXPRESSION_VARIABLE)
        return NULL;
    return memcpy(palloc(sizeof(Expression)), expression, sizeof(Expression));
}

/* After an operator. a < b < c is a < b AND b < c, with b worked out once. */
static Expression *
parse_comparisons(Parser *parser, Expression *left, ExpressionKind kind)
{
    Expression *middle = parse_predicates(parser);
    Expression *first = join(parser, kind, left, middle);
    const Infix *next = take_infix(parser, comparisons, 0);

    if (next == NULL)
        return first;

    Expression *again = copy_if_plain(middle);
    const char *name = again == NULL ? psprintf(" %d", parser->depth) : NULL;

    if (name != NULL)
    {
        again = cypher_named_expression(EXPRESSION_VARIABLE, middle->span, name, NULL, NULL);
        llast(first->operands) = copy_if_plain(again);
    }
    cypher_descend(parser);

    Expression *both =
        join(parser, EXPRESSION_AND, first, parse_comparisons(parser, again, next->kind));

    parser->depth--;
    return name == NULL ? both
                        : cypher_named_expression(EXPRESSION_LET, both->span, name, middle, both);
}

static Expression *
parse_negation(Parser *parser)
{
    int start = next_offset(parser);

    if (take(parser, "NOT"))
    {
        cypher_descend(parser);

        Expression *operand = parse_negation(parser);

        parser->depth--;
        return cypher_expression(EXPRESSION_NOT, span_from(parser, start), operand, NULL);
    }

    Expression *left = parse_predicates(parser);
    const Infix *infix = take_infix(parser, comparisons, 0);

    return infix != NULL ? parse_comparisons(parser, left, infix->kind) : left;
}

static Expression *
parse_connective(Parser *parser, size_t level)
{
    if (level == lengthof(connectives))
        return parse_negation(parser);

    Expression *first = parse_connective(parser, level + 1);
    Expression *all = NULL;

    while (take(parser, connectives[level].word))
    {
        if (all == NULL)
            all = join(parser, connectives[level].kind, first, NULL);
        cypher_add_operand(all, parse_connective(parser, level + 1));
        all->span = span_from(parser, first->span.start);
    }
    return all != NULL ? all : first;
}

Expression *
cypher_parse_expression(Parser *parser)
{
    return parse_connective(parser, 0);
}
