/* parse.c: parses the statements on constraints and indexes. */
#include "graticule.h"

#include "cypher/parse/grammar.h"
#include "cypher/schema/parse.h"
#include "cypher/schema/schema.h"
#include "store/model/constraints.h"

/* What follows FOR. */
typedef struct Subject
{
    const char *variable;
    Value label;
    bool is_on_edges;
} Subject;

static Expression *
constant(const Parser *parser, Value value)
{
    return cypher_constant(peek(parser, 0)->span, value);
}

static Clause *
call_of(const ProcedureDef *procedure, Span span, Expression *first, Expression *second)
{
    Clause *clause = cypher_clause(CLAUSE_PROCEDURE);

    clause->procedure = procedure;
    clause->span = span;
    clause->call =
        cypher_named_expression(EXPRESSION_CALL, span, procedure->function.name, first, second);
    return clause;
}

static Expression *
parse_name(Parser *parser)
{
    if (peek(parser, 0)->kind == LEXEME_PARAMETER)
        return cypher_parse_atom(parser);
    return constant(parser, value_cstring(pstrdup(expect_name(parser, "a name"))));
}

static Expression *
parse_new_name(Parser *parser)
{
    bool is_missing = (is_at(parser, 0, "IF") && is_at(parser, 1, "NOT")) ||
                      ((is_at(parser, 0, "FOR") || is_at(parser, 0, "ON")) &&
                       (is_at(parser, 1, "(") || is_at(parser, 1, ":")));

    return is_missing ? constant(parser, value_null()) : parse_name(parser);
}

static bool
take_if_not_exists(Parser *parser)
{
    if (!take_pair(parser, "IF", "NOT"))
        return false;
    expect(parser, "EXISTS");
    return true;
}

static Subject
parse_subject(Parser *parser)
{
    Subject subject = {.is_on_edges = is_at(parser, 1, ")")};

    expect(parser, "(");
    if (subject.is_on_edges)
    {
        expect(parser, ")");
        take(parser, "<");
        expect(parser, "-");
        expect(parser, "[");
    }
    subject.variable = expect_name(parser, "a variable");
    expect(parser, ":");
    subject.label = value_cstring(pstrdup(expect_name(parser, "a label")));
    if (subject.is_on_edges)
    {
        expect(parser, "]");
        expect(parser, "-");
        take(parser, ">");
        expect(parser, "(");
    }
    expect(parser, ")");
    return subject;
}

static ValueList *
parse_keys(Parser *parser, const Subject *subject)
{
    ValueSet *keys = set_create(1);
    bool is_list = take(parser, "(");

    do
    {
        if (is_at_name(parser, 0) && strcmp(peek(parser, 0)->text, subject->variable) != 0)
            parser_fail(parser, SYNTAX_ERROR(UndefinedVariable), "unknown variable \"%s\"",
                        peek(parser, 0)->text);
        expect_name(parser, "a variable");
        expect(parser, ".");
        if (!set_add(keys, value_cstring(pstrdup(expect_name(parser, "a property key")))))
            parser_fail(parser, SYNTAX_ERROR(UnexpectedSyntax), "a key is listed twice");
    } while (is_list && take(parser, ","));
    if (is_list)
        expect(parser, ")");
    return &keys->members;
}

static int
parse_rules(Parser *parser, const Subject *subject)
{
    if (is_at(parser, 0, "::") || is_at(parser, 1, "::") || is_at(parser, 1, "TYPED"))
        parser_fail(parser, UNSUPPORTED, "constraints on a property's type are not supported");
    expect(parser, "IS");
    if (take_pair(parser, "NOT", "NULL"))
        return CONSTRAINT_REQUIRED;
    if (!subject->is_on_edges)
        take(parser, "NODE");
    else if (!take(parser, "RELATIONSHIP"))
        take(parser, "REL");
    if (take(parser, "KEY"))
        return CONSTRAINT_UNIQUE | CONSTRAINT_REQUIRED;
    if (!take(parser, "UNIQUE"))
        fail_expected(parser, "UNIQUE, KEY or NOT NULL");
    return CONSTRAINT_UNIQUE;
}

/* They choose and tune an index. */
static void
skip_options(Parser *parser)
{
    if (take(parser, "OPTIONS"))
        cypher_parse_atom(parser);
}

static Clause *
parse_create_constraint(Parser *parser, int start)
{
    Expression *name = parse_new_name(parser);
    bool may_exist = take_if_not_exists(parser);
    ValueList *definition = value_list_create(DEFINITION_KEYS + 1);

    if (!take(parser, "ON"))
        expect(parser, "FOR");

    Subject subject = parse_subject(parser);

    if (!take(parser, "ASSERT"))
        expect(parser, "REQUIRE");

    ValueList *keys = parse_keys(parser, &subject);

    value_list_add(definition, value_long(parse_rules(parser, &subject)));
    value_list_add(definition, value_boolean(subject.is_on_edges));
    value_list_add(definition, subject.label);
    value_list_add(definition, value_list(keys));
    skip_options(parser);

    Clause *clause = call_of(&schema_create_constraint, span_from(parser, start), name,
                             constant(parser, value_boolean(may_exist)));

    cypher_add_operand(clause->call, constant(parser, value_list(definition)));
    return clause;
}

static void
skip_create_index(Parser *parser, bool is_lookup)
{
    parse_new_name(parser);
    take_if_not_exists(parser);
    if (take_pair(parser, "ON", ":"))
    {
        expect_name(parser, "a label");
        cypher_parse_atom(parser);
        return;
    }
    expect(parser, "FOR");
    if (is_lookup)
    {
        cypher_parse_path(parser);
        expect(parser, "ON");
        take(parser, "EACH");
        cypher_parse_atom(parser);
    }
    else
    {
        Subject subject = parse_subject(parser);

        expect(parser, "ON");
        parse_keys(parser, &subject);
    }
    skip_options(parser);
}

static Clause *
parse_create(Parser *parser, int start)
{
    bool is_lookup = is_at(parser, 0, "LOOKUP");

    if (take(parser, "CONSTRAINT"))
        return parse_create_constraint(parser, start);
    if (is_at(parser, 0, "FULLTEXT") || is_at(parser, 0, "VECTOR"))
        parser_fail(parser, UNSUPPORTED, "full-text and vector indexes are not supported");
    (void) (take(parser, "RANGE") || take(parser, "BTREE") || take(parser, "TEXT") ||
            take(parser, "POINT") || take(parser, "LOOKUP"));
    expect(parser, "INDEX");
    skip_create_index(parser, is_lookup);
    return call_of(&schema_change_index, span_from(parser, start), NULL, NULL);
}

static Clause *
parse_drop(Parser *parser, int start)
{
    bool is_index = take(parser, "INDEX");

    if (!is_index)
        expect(parser, "CONSTRAINT");

    Expression *name = parse_name(parser);
    Expression *may_be_missing = constant(parser, value_boolean(take_pair(parser, "IF", "EXISTS")));

    return is_index
               ? call_of(&schema_change_index, span_from(parser, start), NULL, NULL)
               : call_of(&schema_drop_constraint, span_from(parser, start), name, may_be_missing);
}

static Clause *
parse_show(Parser *parser, int start)
{
    int rules = 0;
    Clause *show;

    if (take(parser, "UNIQUE") || take(parser, "UNIQUENESS"))
        rules = CONSTRAINT_UNIQUE;
    else if (take(parser, "EXIST") || take(parser, "EXISTENCE"))
        rules = CONSTRAINT_REQUIRED;
    else if (take(parser, "KEY"))
        rules = CONSTRAINT_UNIQUE | CONSTRAINT_REQUIRED;
    else
        take(parser, "ALL");
    if (take(parser, "CONSTRAINTS") || take(parser, "CONSTRAINT"))
        show = call_of(&schema_show_constraints, span_from(parser, start),
                       constant(parser, value_long(rules)), NULL);
    else if (rules == 0 && (take(parser, "INDEXES") || take(parser, "INDEX")))
        show = call_of(&schema_show_indexes, span_from(parser, start), NULL, NULL);
    else
        fail_expected(parser, "CONSTRAINTS or INDEXES");
    cypher_parse_yields(parser, show);
    if (show->where == NULL && take(parser, "WHERE"))
        show->where = cypher_parse_expression(parser);
    return show;
}

Query *
cypher_parse_schema(Parser *parser)
{
    int start = next_offset(parser);

    if (take(parser, "DROP"))
        return cypher_query(list_make1(parse_drop(parser, start)));
    if (take(parser, "SHOW"))
    {
        List *clauses = list_make1(parse_show(parser, start));

        return cypher_query(
            is_at(parser, 0, "RETURN") ? lappend(clauses, cypher_parse_clause(parser)) : clauses);
    }

    /* A path may have any name, as in CREATE index = (a)-[:R]->(b). */
    if (is_at(parser, 2, "=") ||
        !(is_at(parser, 1, "CONSTRAINT") || is_at(parser, 1, "INDEX") ||
          (is_at_name(parser, 1) && is_at(parser, 2, "INDEX"))) ||
        !take(parser, "CREATE"))
        return NULL;
    return cypher_query(list_make1(parse_create(parser, start)));
}
