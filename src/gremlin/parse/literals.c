/* literals.c: reads arguments: literals, tokens, variables, predicates and nested traversals. */
#include "graticule.h"

#include <math.h>

#include "base/memory_limit.h"
#include "base/text.h"
#include "gremlin/exec/bind.h"
#include "gremlin/parse/grammar.h"
#include "gremlin/predicate/predicate.h"

#define RANGE_LIMIT 1000000

/* The functions that make literals; run.c evaluates them. */
static const struct
{
    const char *name;
    const char *signatures;
} functions[] = {
    {"datetime", "s?"}, {"DateTime", "s?"}, {"UUID", "s?"}, {"geometry", "v"},
    {"single", "x"},    {"list", "x"},      {"set", "x"},
};

void
spelling_consider_functions(Spelling *spelling)
{
    for (int i = 0; predicate_name(i) != NULL; i++)
        spelling_consider(spelling, predicate_name(i));
    for (size_t i = 0; i < lengthof(functions); i++)
        spelling_consider(spelling, functions[i].name);
}

static ValueList *
parse_list(Parser *parser, ValueList *items, int closer, const char *expected)
{
    if (items->count == 0 ? !grammar_accept(parser, closer) : grammar_accept(parser, ','))
    {
        do
            value_list_add(items, parse_value(parser));
        while (grammar_accept(parser, ','));
    }
    else if (items->count == 0)
        return items;
    grammar_expect(parser, closer, expected);
    return items;
}

ValueList *
parse_arguments(Parser *parser)
{
    grammar_expect(parser, '(', "\"(\"");
    return parse_list(parser, value_list_create(2), ')', "\",\" or \")\"");
}

static Value
parse_map_key(Parser *parser)
{
    if (parser->at->kind == LEXEME_NAME && parser->at[1].kind == ':')
        return (parser->at++)->value;
    if (!grammar_accept(parser, '('))
        return parse_value(parser);

    Value key = parse_value(parser);
    grammar_expect(parser, ')', "\")\"");
    return key;
}

/* Reads a list or a map, after its bracket. */
static Value
parse_bracketed(Parser *parser)
{
    if (grammar_accept(parser, ']'))
        return value_list(value_list_create(0));
    if (grammar_accept(parser, ':'))
    {
        grammar_expect(parser, ']', "\"]\"");
        return value_map(map_create(0));
    }

    Value key = parse_map_key(parser);
    if (parser->at->kind != ':')
    {
        ValueList *items = value_list_create(4);

        value_list_add(items, key);
        return value_list(parse_list(parser, items, ']', "\",\" or \"]\""));
    }

    ValueMap *map = map_create(4);
    for (;; key = parse_map_key(parser))
    {
        grammar_expect(parser, ':', "\":\"");

        Value value = parse_value(parser);

        grammar_resolve_entry(parser, &key, &value);
        map_put(map, key, value);
        if (!grammar_accept(parser, ','))
            break;
    }
    grammar_expect(parser, ']', "\",\" or \"]\"");
    return value_map(map);
}

/* Where the last character of a string starts. */
static Size
last_character(Value string, int32 *character)
{
    Size start =
        utf8_skip(string.string, string.length, utf8_count(string.string, string.length) - 1);
    Size position = start;

    *character = utf8_next(string.string, string.length, &position);
    return start;
}

/* 1..3, 1L..3L and 'xa'..'xc' are lists of three. */
static Value
parse_range(Parser *parser, const Lexeme *first)
{
    Value low = first->value;
    Value high = grammar_expect(parser, LEXEME_LITERAL, "the end of the range")->value;
    bool of_strings =
        low.type == VALUE_STRING && high.type == VALUE_STRING && low.length > 0 && high.length > 0;
    bool of_longs = low.type == VALUE_LONG || high.type == VALUE_LONG;
    int32 letters[2] = {0};
    Size prefix = of_strings ? last_character(low, &letters[0]) : 0;

    if (of_strings ? prefix != last_character(high, &letters[1]) ||
                         (letters[0] < 0xD800) != (letters[1] < 0xD800) ||
                         memcmp(low.string, high.string, prefix) != 0
                   : !value_is_integer(low) || !value_is_integer(high))
        fail_syntax(parser->text, first->offset,
                    "a range needs two integers, or strings that differ only at the end,");

    int64 from = of_strings ? letters[0] : low.integer;
    int64 to = of_strings ? letters[1] : high.integer;
    uint64 steps = (uint64) Max(from, to) - (uint64) Min(from, to);
    if (steps >= RANGE_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a range holds at most %d items", RANGE_LIMIT);

    ValueList *items = value_list_create((int) steps + 1);
    StringInfoData text;
    initStringInfo(&text);
    for (int i = 0; i <= (int) steps; i++)
    {
        int64 item = from <= to ? from + i : from - i;

        query_tick();
        if (of_strings)
        {
            resetStringInfo(&text);
            text_append(&text, low.string, prefix);
            utf8_append(&text, (int32) item);
        }
        value_list_add(items, of_strings ? value_copy(value_string(text.data, text.len))
                              : of_longs ? value_long(item)
                                         : value_int((int32) item));
    }
    return value_list(items);
}

static bool
is_predicate_name(const Lexeme *name)
{
    for (int i = 0; predicate_name(i) != NULL; i++)
        if (lexeme_is_name(name, predicate_name(i)))
            return true;
    return false;
}

static bool
is_predicate_family(const Lexeme *name)
{
    return lexeme_is_name(name, "P") || lexeme_is_name(name, "TextP") ||
           lexeme_is_name(name, "Geo");
}

/* not() is a predicate or a step, as its argument is. */
static bool
starts_predicate(const Lexeme *at)
{
    while (lexeme_is_name(at, "not") && at[1].kind == '(')
        at += 2;
    return (is_predicate_family(at) && at[1].kind == '.') ||
           (is_predicate_name(at) && at[1].kind == '(');
}

static Value
parse_call(Parser *parser, const char *signatures, bool is_predicate)
{
    const Lexeme *name = parser->at;
    ValueList *arguments = parse_call_arguments(parser, signatures);
    Call *call = palloc(sizeof(Call));

    *call = (Call){name->value.string, is_predicate, arguments->count, arguments->items};
    return value_opaque(SYNTAX_CALL, call);
}

static const char *
predicate_signatures(const Lexeme *name)
{
    if (lexeme_is_name(name, "not"))
        return "p";
    if (lexeme_is_name(name, "within") || lexeme_is_name(name, "without"))
        return "v*";
    if (lexeme_is_name(name, "between") || lexeme_is_name(name, "inside") ||
        lexeme_is_name(name, "outside") || lexeme_is_name(name, "geoWithinDistance"))
        return "vv";
    return "v";
}

static Value
parse_predicate(Parser *parser)
{
    if (is_predicate_family(parser->at))
        parser->at += 2;
    if (parser->at->kind != LEXEME_NAME)
        grammar_expected(parser, "a predicate");
    if (!lexeme_is_name(parser->at, "not") && !is_predicate_name(parser->at))
    {
        Spelling spelling = spelling_start(parser->at->value.string);

        spelling_consider_functions(&spelling);
        grammar_unknown(parser, parser->at, "predicate", &spelling);
    }

    int first_variable = list_length(parser->variables);
    Value predicate = parse_call(parser, predicate_signatures(parser->at), true);
    while (grammar_accept(parser, '.'))
    {
        bool negates = lexeme_is_name(parser->at, "negate");

        if (!negates && !lexeme_is_name(parser->at, "and") && !lexeme_is_name(parser->at, "or"))
            grammar_expected(parser, "and(), or() or negate()");

        const Call *call = parse_call(parser, negates ? "" : "p", true).opaque;
        if (negates)
            grammar_negate(parser, first_variable, "negate");
        predicate = negates ? predicate_call_make("not", 1, predicate)
                            : predicate_call_make(call->name, 2, predicate, call->arguments[0]);
    }
    return predicate;
}

/* From a name that a parenthesis follows. */
static Value
parse_function_or_chain(Parser *parser)
{
    for (size_t i = 0; i < lengthof(functions); i++)
        if (lexeme_is_name(parser->at, functions[i].name))
        {
            Value value = parse_call(parser, functions[i].signatures, false);
            const Call *call = value.opaque;

            /* A literal that is the same in every call is worked out once. */
            if (functions[i].signatures[0] != 'x' && call->count == 1 &&
                call->arguments[0].type == VALUE_STRING)
                return literal_from_call(call->name, call->arguments, 1);
            return value;
        }
    return value_traversal(parse_chain(parser));
}

/* From the family in a name such as T.id. */
static Value
parse_qualified(Parser *parser)
{
    const Lexeme *family = parser->at;

    parser->at += 2;
    if (lexeme_is_name(family, "Cardinality") && parser->at->kind == LEXEME_NAME &&
        parser->at[1].kind == '(')
        return parse_function_or_chain(parser);

    const Lexeme *name = grammar_expect(parser, LEXEME_NAME, "a name");
    return grammar_constant(parser, family, name);
}

static Value
parse_nested_statement(Parser *parser)
{
    int offset = parser->at->offset;
    Statement *statement = parse_statement(parser);

    if (statement->terminal == NULL)
        ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
                        errmsg("a nested traversal starts with \"g\" at %s",
                               gremlin_position(parser->text, offset)),
                        errhint("Start it with \"__\", or end it with next() or toList().")));
    parser->script->nested = lappend(parser->script->nested, statement);
    return value_opaque(SYNTAX_STATEMENT, statement);
}

static Value
parse_bare_name(Parser *parser)
{
    const Lexeme *name = parser->at++;
    Value literal;

    if (lexeme_is_name(name, "true") || lexeme_is_name(name, "false"))
        literal = value_boolean(lexeme_is_name(name, "true"));
    else if (lexeme_is_name(name, "null"))
        literal = value_null();
    else if (lexeme_is_name(name, "NaN") || lexeme_is_name(name, "Infinity"))
        literal = value_double(lexeme_is_name(name, "NaN") ? NAN : INFINITY);
    else
        return grammar_variable(parser, name);
    grammar_check_not_parameter(parser, name->value.string, name->offset, "the literal");
    return literal;
}

/* Java has two families of tokens inside a class, as in VertexProperty.Cardinality.set. */
static bool
is_outer_class(const Lexeme *name)
{
    return ((lexeme_is_name(name, "VertexProperty") && lexeme_is_name(name + 2, "Cardinality")) ||
            (lexeme_is_name(name, "SackFunctions") && lexeme_is_name(name + 2, "Barrier"))) &&
           name[3].kind == '.';
}

static Value
parse_named(Parser *parser)
{
    const Lexeme *name = parser->at;

    if (starts_predicate(name))
        return parse_predicate(parser);
    if (name[1].kind == '(')
        return parse_function_or_chain(parser);
    if (name[1].kind != '.')
        return parse_bare_name(parser);
    if (lexeme_is_name(name, "g"))
        return parse_nested_statement(parser);
    if (!lexeme_is_name(name, "__"))
    {
        if (is_outer_class(name))
            parser->at += 2;
        return parse_qualified(parser);
    }
    parser->at += 2;
    return value_traversal(parse_chain(parser));
}

/* Groovy's "as Set" and "as List", after a list. */
static Value
parse_conversion(Parser *parser, Value list)
{
    bool is_set = lexeme_is_name(++parser->at, "Set");

    if (!is_set && !lexeme_is_name(parser->at, "List"))
        grammar_expected(parser, "Set or List");
    parser->at++;
    return is_set ? value_set(set_from_list(list.list)) : list;
}

Value
parse_value(Parser *parser)
{
    const Lexeme *first = parser->at;
    Value value;

    query_tick();
    check_stack_depth();
    if (++parser->depth > GREMLIN_NESTING_LIMIT)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX,
             "a Gremlin query may nest at most %d levels deep, at %s", GREMLIN_NESTING_LIMIT,
             gremlin_position(parser->text, first->offset));
    if (first->kind == LEXEME_NAME)
        value = parse_named(parser);
    else if (grammar_accept(parser, LEXEME_LITERAL))
        value = grammar_accept(parser, LEXEME_RANGE) ? parse_range(parser, first) : first->value;
    else if (grammar_accept(parser, '['))
        value = parse_bracketed(parser);
    else if (grammar_accept(parser, '{'))
        value = value_set(
            set_from_list(parse_list(parser, value_list_create(4), '}', "\",\" or \"}\"")));
    else
        grammar_expected(parser, "an argument");
    if (value.type == VALUE_LIST && lexeme_is_name(parser->at, "as"))
        value = parse_conversion(parser, value);
    parser->depth--;
    return value;
}
