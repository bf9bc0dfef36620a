/* literals.c: parses numbers, label expressions and the names of types. */
#include "graticule.h"

#include <math.h>

#include "base/text.h"
#include "cypher/parse/grammar.h"
#include "value/scalar/real.h"

/* An underscore may stand before a digit. */
static char *
without_separators(const char *text)
{
    char *digits = pstrdup(text);
    char *out = digits;

    for (; *text != '\0'; text++)
        if (*text != '_' || !isxdigit((unsigned char) text[1]))
            *out++ = *text;
    *out = '\0';
    return digits;
}

static Value
parse_integer(Parser *parser, const char *digits, int base, bool is_negative)
{
    errno = 0;

    uint64 magnitude = strtou64(digits, NULL, base);

    if (errno != 0 || magnitude > (uint64) PG_INT64_MAX + is_negative)
        parser_fail(parser, SYNTAX_ERROR(IntegerOverflow), "the integer is too large");
    return value_long((int64) (is_negative ? 0 - magnitude : magnitude));
}

static bool
has_only(const char *text, const char *digits)
{
    return *text != '\0' && text[strspn(text, digits)] == '\0';
}

Value
cypher_parse_number(Parser *parser, bool is_negative)
{
    const char *text = without_separators(peek(parser, 0)->text);
    Value number;
    double real;

    if (pg_strncasecmp(text, "0x", 2) == 0 && has_only(text + 2, "0123456789abcdefABCDEF"))
        number = parse_integer(parser, text + 2, 16, is_negative);
    else if (strncmp(text, "0o", 2) == 0 && has_only(text + 2, "01234567"))
        number = parse_integer(parser, text + 2, 8, is_negative);
    else if (has_only(text, "0123456789") && (text[0] != '0' || text[1] == '\0'))
        number = parse_integer(parser, text, 10, is_negative);
    else if (strpbrk(text, ".eE") == NULL || !real_parse(text, strlen(text), false, &real))
        parser_fail(parser, SYNTAX_ERROR(InvalidNumberLiteral), "invalid number \"%s\"",
                    text_excerpt(text, strlen(text)));
    else if (isinf(real))
        parser_fail(parser, SYNTAX_ERROR(FloatingPointOverflow), "the number is too large");
    else
        number = value_double(is_negative ? -real : real);
    parser->position++;
    return number;
}

static LabelExpression *
make_labels(LabelKind kind, List *operands)
{
    if (kind >= LABEL_AND && list_length(operands) == 1)
        return linitial(operands);

    LabelExpression *labels = palloc(sizeof(LabelExpression));

    *labels = (LabelExpression){kind, .operands = operands};
    return labels;
}

static LabelExpression *
parse_label_factor(Parser *parser)
{
    LabelExpression *labels;

    cypher_descend(parser);
    if (take(parser, "!"))
        labels = make_labels(LABEL_NOT, list_make1(parse_label_factor(parser)));
    else if (take(parser, "%"))
        labels = make_labels(LABEL_ANY, NIL);
    else if (take(parser, "("))
    {
        labels = cypher_parse_labels(parser);
        expect(parser, ")");
    }
    else if (is_at(parser, 0, "$") || peek(parser, 0)->kind == LEXEME_PARAMETER)
        parser_fail(parser, UNSUPPORTED, "a label or a type cannot be computed");
    else
    {
        labels = make_labels(LABEL_NAME, NIL);
        labels->name = expect_name(parser, "a label or a type");
    }
    parser->depth--;
    return labels;
}

static bool
take_alternative(Parser *parser)
{
    return parser->position != parser->bar && take(parser, "|");
}

LabelExpression *
cypher_parse_labels(Parser *parser)
{
    List *alternatives = NIL;

    do
    {
        List *factors = NIL;

        if (alternatives != NIL)
            take(parser, ":");
        do
            factors = lappend(factors, parse_label_factor(parser));
        while (take(parser, "&") || take(parser, ":"));
        alternatives = lappend(alternatives, make_labels(LABEL_AND, factors));
    } while (take_alternative(parser));
    return make_labels(LABEL_OR, alternatives);
}

#define TYPE_WORDS 4

/* A longer name comes before any that starts it. */
static const struct
{
    const char *words[TYPE_WORDS];
    TypeSet types;
} type_names[] = {
    {{"ANY", "NODE"}, TYPE_NODE},
    {{"ANY", "VERTEX"}, TYPE_NODE},
    {{"ANY", "RELATIONSHIP"}, TYPE_RELATIONSHIP},
    {{"ANY", "EDGE"}, TYPE_RELATIONSHIP},
    {{"ANY", "MAP"}, TYPE_MAP},
    {{"ANY", "VALUE"}, TYPE_ANY},
    {{"ANY"}, TYPE_ANY},
    {{"ARRAY"}, TYPE_LIST},
    {{"BOOL"}, TYPE_BOOLEAN},
    {{"BOOLEAN"}, TYPE_BOOLEAN},
    {{"DATE"}, TYPE_DATE},
    {{"DURATION"}, TYPE_DURATION},
    {{"EDGE"}, TYPE_RELATIONSHIP},
    {{"FLOAT"}, TYPE_FLOAT},
    {{"INT"}, TYPE_INTEGER},
    {{"INTEGER"}, TYPE_INTEGER},
    {{"LIST"}, TYPE_LIST},
    {{"LOCAL", "DATETIME"}, TYPE_LOCAL_DATETIME},
    {{"LOCAL", "TIME"}, TYPE_LOCAL_TIME},
    {{"MAP"}, TYPE_MAP},
    {{"NODE"}, TYPE_NODE},
    {{"NULL"}, 0},
    {{"PATH"}, TYPE_PATH},
    {{"POINT"}, TYPE_GEOMETRY},
    {{"RELATIONSHIP"}, TYPE_RELATIONSHIP},
    {{"SIGNED", "INTEGER"}, TYPE_INTEGER},
    {{"STRING"}, TYPE_STRING},
    {{"TIME", "WITH", "TIME", "ZONE"}, TYPE_TIME},
    {{"TIME", "WITHOUT", "TIME", "ZONE"}, TYPE_LOCAL_TIME},
    {{"TIMESTAMP", "WITH", "TIME", "ZONE"}, TYPE_DATETIME},
    {{"TIMESTAMP", "WITHOUT", "TIME", "ZONE"}, TYPE_LOCAL_DATETIME},
    {{"VARCHAR"}, TYPE_STRING},
    {{"VERTEX"}, TYPE_NODE},
    {{"ZONED", "DATETIME"}, TYPE_DATETIME},
    {{"ZONED", "TIME"}, TYPE_TIME},
};

static TypeSet
parse_type_name(Parser *parser)
{
    int start = parser->position;

    for (size_t i = 0; i < lengthof(type_names); i++)
    {
        int matched = 0;

        while (matched < TYPE_WORDS && type_names[i].words[matched] != NULL &&
               take(parser, type_names[i].words[matched]))
            matched++;
        if (matched == TYPE_WORDS || type_names[i].words[matched] == NULL)
            return type_names[i].types;
        parser->position = start;
    }
    fail_expected(parser, "a type");
}

List *
cypher_parse_type(Parser *parser)
{
    List *tests = NIL;

    cypher_descend(parser);
    do
    {
        TypeTest *test = palloc0(sizeof(TypeTest));

        test->types = parse_type_name(parser);
        if (test->types == TYPE_LIST && take(parser, "<"))
        {
            test->items = cypher_parse_type(parser);
            expect(parser, ">");
        }
        test->is_nullable = !take_pair(parser, "NOT", "NULL") && !take(parser, "!");
        tests = lappend(tests, test);
    } while (take_alternative(parser));
    parser->depth--;
    return tests;
}
