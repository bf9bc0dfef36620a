/* signature.c: checks arguments against signatures, and puts signatures into words. */
#include "graticule.h"

#include "gremlin/parse/signature.h"
#include "gremlin/parse/step_def.h"
#include "gremlin/parse/syntax.h"

/* A capital letter stands for the tokens of the family that its word names. */
static const char *const letter_words[128] = {
    ['s'] = "string",    ['n'] = "string",  ['i'] = "integer",     ['d'] = "number",
    ['b'] = "boolean",   ['m'] = "map",     ['v'] = "value",       ['p'] = "predicate",
    ['t'] = "traversal", ['x'] = "any",     ['S'] = "Scope",       ['T'] = "T",
    ['D'] = "Direction", ['O'] = "Order",   ['C'] = "Column",      ['P'] = "Pop",
    ['F'] = "Operator",  ['M'] = "Merge",   ['K'] = "Cardinality", ['U'] = "DT",
    ['G'] = "GType",     ['B'] = "Barrier",
};

static bool
letter_accepts(char letter, Value value)
{
    if (value_is_syntax(value, SYNTAX_TOKEN_PLACE))
        return strcmp(token_family(*(const Token *) value.opaque), letter_words[(int) letter]) == 0;
    if (letter == 'x')
        return true;
    if (letter == 't' || value_is_traversal(value))
        return letter == 't' && value_is_traversal(value);
    if (letter == 'p' || value_is_any_predicate(value))
        return letter == 'p' && value_is_any_predicate(value);
    if (value.type == VALUE_OPAQUE)
        return letter != 'S' && value_holds_syntax(value, SYNTAX_UNBOUND);
    switch (letter)
    {
        case 's':
            return value.type == VALUE_STRING;
        case 'n':
            return value.type == VALUE_STRING || value_is_null(value);
        case 'i':
            return value_is_integer(value);
        case 'd':
            return value_is_number(value);
        case 'b':
            return value.type == VALUE_BOOLEAN;
        case 'm':
            return value.type == VALUE_MAP || value_is_null(value);
        case 'v':
            return !value_holds_syntax(value, SYNTAX_NOT_DATA);
        default:
            return value.type == VALUE_TOKEN &&
                   strcmp(token_family(value.token), letter_words[(int) letter]) == 0;
    }
}

static bool
form_accepts(const char *form, const Value *arguments, int count)
{
    if (*form == '\0' || *form == '|')
        return count == 0;
    if (form[1] == '*')
    {
        for (; !form_accepts(form + 2, arguments, count); arguments++, count--)
            if (count == 0 || !letter_accepts(*form, *arguments))
                return false;
        return true;
    }
    if (form[1] == '?' && form_accepts(form + 2, arguments, count))
        return true;
    return count > 0 && letter_accepts(*form, *arguments) &&
           form_accepts(form + (form[1] == '?' ? 2 : 1), arguments + 1, count - 1);
}

static const char *
next_form(const char *form)
{
    const char *bar = strchr(form, '|');

    return bar == NULL ? NULL : bar + 1;
}

bool
signature_accepts(const char *signatures, const Value *arguments, int count)
{
    for (const char *form = signatures; form != NULL; form = next_form(form))
        if (form_accepts(form, arguments, count))
            return true;
    return false;
}

bool
signature_takes_token(const char *signatures, ValueList *arguments, int position, Token token)
{
    Value given = arguments->items[position];

    arguments->items[position] = value_opaque(SYNTAX_TOKEN_PLACE, &token);

    bool takes = signature_accepts(signatures, arguments->items, arguments->count);

    arguments->items[position] = given;
    return takes;
}

bool
step_arguments_fit(const Step *step)
{
    for (const char *form = step->def->signatures; form != NULL; form = next_form(form))
    {
        int scope = form[0] != 'S' ? 0 : form[1] == '?' ? 2 : 1;

        if (form_accepts(form + scope, step->arguments, step->count))
            return true;
    }
    return false;
}

char *
signature_describe(const char *name, const char *signatures)
{
    StringInfoData out;

    initStringInfo(&out);
    for (const char *form = signatures; form != NULL; form = next_form(form))
    {
        appendStringInfo(&out, "%s%s(", form == signatures ? "" : ", ", name);
        for (const char *letter = form; *letter != '\0' && *letter != '|'; letter++)
        {
            if (*letter == '?' || *letter == '*')
                appendStringInfoString(&out, *letter == '?' ? "?" : "...");
            else
                appendStringInfo(&out, "%s%s", letter == form ? "" : ", ",
                                 letter_words[(int) *letter]);
        }
        appendStringInfoChar(&out, ')');
    }
    return out.data;
}
