/*
 * variables.c: decides whether a bare name is a token or a parameter, and which may not be null.
 *
 * Many tokens are spelt like the obvious name of a parameter: id, label, key, value, from, to. A
 * name starts as a variable, and becomes a token only in a place where that token has a meaning.
 * Neither reading may stand in for the other, since the query would run and be wrong.
 */
#include "graticule.h"

#include "gremlin/parse/grammar.h"
#include "gremlin/parse/signature.h"

/* No signature has a token after so many arguments. */
#define TOKEN_POSITIONS 3

/* Calls that pass whatever their arguments do not match, and a null matches nothing. */
static const char *const negations[] = {
    "hasNot",          "neq",     "none", "not", "notContaining", "notEndingWith", "notRegex",
    "notStartingWith", "without",
};

static ParameterName *
as_variable(Value value)
{
    return value_is_syntax(value, SYNTAX_VARIABLE) ? value.opaque : NULL;
}

static bool
is_parameter(const Parser *parser, const char *name)
{
    return set_find(parser->parameters, value_cstring(name)) >= 0;
}

void
grammar_check_not_parameter(const Parser *parser, const char *name, int offset, const char *meaning)
{
    if (is_parameter(parser, name))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("\"%s\" could be %s or the parameter of that name, at %s", name,
                               meaning, gremlin_position(parser->text, offset)),
                        errhint("Give the parameter another name%s.",
                                strchr(meaning, '.') ? ", or write the token in full" : "")));
}

static void
become_token(const Parser *parser, Value *value, Token token)
{
    const ParameterName *variable = value->opaque;

    grammar_check_not_parameter(parser, variable->name, variable->offset,
                                psprintf("%s.%s", token_family(token), token_name(token)));
    *value = value_token(token);
}

/* For a place in which the tokens from first to last, all of one family, have a meaning. */
static void
expect_tokens(const Parser *parser, Value *value, Token first, Token last)
{
    const ParameterName *variable = as_variable(*value);
    Token token;

    if (variable != NULL && grammar_find_token(token_family(first), variable->name, &token) &&
        token >= first && token <= last)
        become_token(parser, value, token);
}

static void
resolve_key(const Parser *parser, Value *key)
{
    expect_tokens(parser, key, TOKEN_T_LABEL, TOKEN_T_ID);
    expect_tokens(parser, key, TOKEN_DIRECTION_OUT, TOKEN_DIRECTION_IN);
}

void
grammar_resolve_entry(const Parser *parser, Value *key, Value *value)
{
    resolve_key(parser, key);
    if (value_is_token(*key, TOKEN_DIRECTION_OUT) || value_is_token(*key, TOKEN_DIRECTION_IN))
        expect_tokens(parser, value, TOKEN_MERGE_OUT_V, TOKEN_MERGE_IN_V);
}

Value
grammar_variable(Parser *parser, const Lexeme *name)
{
    ParameterName *variable = palloc(sizeof(ParameterName));
    Value value = value_opaque(SYNTAX_VARIABLE, variable);
    Token token;

    *variable = (ParameterName){name->value.string, name->offset};
    parser->variables = lappend(parser->variables, variable);
    if (is_parameter(parser, variable->name))
        return value;

    /* Directions are data to call(), and OUT is no likely name for a parameter that is missing. */
    if (token_find("Direction", variable->name, &token))
        return value_token(token);
    if (parser->has_map_keys)
        resolve_key(parser, &value);
    return value;
}

void
grammar_refuse_null(Value value, const char *user)
{
    if (as_variable(value) != NULL)
        as_variable(value)->needed_by = user;
}

void
grammar_negate(Parser *parser, int first_variable, const char *user)
{
    for (int i = first_variable; i < list_length(parser->variables); i++)
        ((ParameterName *) list_nth(parser->variables, i))->needed_by = user;
    parser->variables = list_truncate(parser->variables, first_variable);
}

static void
resolve_property(const Parser *parser, Value *arguments, int count)
{
    if (count == 0)
        return;
    if (count % 2 == 1 && count > 1)
        expect_tokens(parser, arguments, TOKEN_CARDINALITY_SINGLE, TOKEN_CARDINALITY_SET);
    for (int i = count % 2; i < count; i += 2)
        expect_tokens(parser, &arguments[i], TOKEN_T_LABEL, TOKEN_T_ID);
    if (count == 1 || (count == 2 && arguments[0].type == VALUE_TOKEN &&
                       arguments[0].token >= TOKEN_CARDINALITY_SINGLE))
        grammar_refuse_null(arguments[count - 1], "property");
}

static void
resolve_option(const Parser *parser, Value *arguments)
{
    expect_tokens(parser, arguments, TOKEN_MERGE_ON_CREATE, TOKEN_MERGE_IN_V);
    expect_tokens(parser, arguments, TOKEN_PICK_ANY, TOKEN_PICK_UNPRODUCTIVE);
    grammar_refuse_null(arguments[1], "option");
}

/* These take anything in some place, so their signatures do not tell where tokens belong. */
static void
resolve_by_name(Parser *parser, const Lexeme *name, Value *arguments, int count)
{
    if (lexeme_is_name(name, "property"))
        resolve_property(parser, arguments, count);
    else if (lexeme_is_name(name, "option") && count > 1)
        resolve_option(parser, arguments);
    else if (lexeme_is_name(name, "with") && count == 2)
        expect_tokens(parser, &arguments[1], TOKEN_DIRECTION_OUT, TOKEN_DIRECTION_BOTH);
    else if (lexeme_is_name(name, "typeOf") && count == 1)
        expect_tokens(parser, arguments, TOKEN_GTYPE_BIGDECIMAL, TOKEN_GTYPE_VPROPERTY);
    else if (lexeme_is_name(name, "select") && count == 1)
        parser->has_map_keys |= value_is_token(arguments[0], TOKEN_COLUMN_KEYS);
}

void
grammar_resolve_arguments(Parser *parser, const Lexeme *name, const char *signatures,
                          ValueList *arguments, int first_variable)
{
    for (int i = 0; i < Min(arguments->count, TOKEN_POSITIONS); i++)
    {
        const ParameterName *variable = as_variable(arguments->items[i]);
        Token token;

        if (variable != NULL && grammar_find_token(NULL, variable->name, &token) &&
            signature_takes_token(signatures, arguments, i, token))
            become_token(parser, &arguments->items[i], token);
    }
    resolve_by_name(parser, name, arguments->items, arguments->count);

    /* not(constant(x).is(null)) is the way to ask whether a parameter is null. */
    if (lexeme_is_name(name, "constant"))
        parser->variables = list_truncate(parser->variables, first_variable);
    for (size_t i = 0; i < lengthof(negations); i++)
        if (lexeme_is_name(name, negations[i]))
            grammar_negate(parser, first_variable, negations[i]);
}
