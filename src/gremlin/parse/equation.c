/* equation.c: compiles the expressions of math() for a stack machine, and runs them. */
#include "graticule.h"

#include <math.h>

#include "base/memory_limit.h"
#include "base/text.h"
#include "gremlin/parse/equation.h"
#include "value/scalar/real.h"

typedef double (*RealFunction)(double);

/* The binary operations go by their symbols. */
#define PUSH_NUMBER 'n'
#define PUSH_VARIABLE 'v'
#define APPLY 'f'

typedef struct Instruction
{
    char operation;
    union
    {
        double number;
        int variable;
        RealFunction function;
    };
} Instruction;

static double
negate(double number)
{
    return -number;
}

static double
signum(double number)
{
    return (number > 0) - (number < 0);
}

static const struct
{
    const char *name;
    RealFunction function;
} functions[] = {
    {"abs", fabs},  {"acos", acos},   {"asin", asin}, {"atan", atan},     {"cbrt", cbrt},
    {"ceil", ceil}, {"cos", cos},     {"cosh", cosh}, {"exp", exp},       {"floor", floor},
    {"log", log},   {"log10", log10}, {"log2", log2}, {"signum", signum}, {"sin", sin},
    {"sinh", sinh}, {"sqrt", sqrt},   {"tan", tan},   {"tanh", tanh},
};

typedef struct EquationParser
{
    Equation *equation;
    const char *text;
    const char *next;
} EquationParser;

static void parse_sum(EquationParser *parser);

static void
require(const EquationParser *parser, bool holds, const char *expected)
{
    if (!holds)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "in math(\"%s\"), expected %s at character %zu",
             text_excerpt(parser->text, strlen(parser->text)), expected,
             utf8_count(parser->text, parser->next - parser->text) + 1);
}

static void
emit(EquationParser *parser, Instruction instruction)
{
    Equation *equation = parser->equation;

    query_tick();
    equation->code =
        array_grow(equation->code, &equation->capacity, equation->count + 1, sizeof(Instruction));
    equation->code[equation->count++] = instruction;
}

/* Passes over white space, then takes one of the symbols. Zero if another character comes. */
static char
take(EquationParser *parser, const char *symbols)
{
    parser->next += strspn(parser->next, " \t\r\n");
    return *parser->next != '\0' && strchr(symbols, *parser->next) ? *parser->next++ : '\0';
}

static bool
parse_group(EquationParser *parser)
{
    if (!take(parser, "([{"))
        return false;
    parse_sum(parser);
    require(parser, take(parser, ")]}"), "a closing bracket");
    return true;
}

static void
parse_number(EquationParser *parser)
{
    const char *end = parser->next + strspn(parser->next, "0123456789.");
    double number;

    if (end > parser->next && (*end == 'e' || *end == 'E'))
    {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end += strspn(end, "0123456789");
    }
    require(parser, real_parse(parser->next, end - parser->next, false, &number),
            "a number, a variable or a function");
    parser->next = end;
    emit(parser, (Instruction){PUSH_NUMBER, .number = number});
}

static bool
is_letter(char character)
{
    return (pg_ascii_tolower(character) >= 'a' && pg_ascii_tolower(character) <= 'z') ||
           character == '_' || IS_HIGHBIT_SET(character);
}

static void
parse_name(EquationParser *parser)
{
    const char *start = parser->next;

    while (is_letter(*parser->next) || isdigit((uint8) *parser->next))
        parser->next++;

    Value name = value_string(start, parser->next - start);

    for (int i = 0; i < lengthof(functions); i++)
    {
        if (!value_is_text(name, functions[i].name))
            continue;

        /* Without brackets, as in "sin _ + 1", a function takes all that follows. */
        if (!parse_group(parser))
            parse_sum(parser);
        emit(parser, (Instruction){APPLY, .function = functions[i].function});
        return;
    }
    set_add(parser->equation->variables, name);
    emit(parser,
         (Instruction){PUSH_VARIABLE, .variable = set_find(parser->equation->variables, name)});
}

/* A power binds tighter than the sign before it, and groups to the right. */
static void
parse_factor(EquationParser *parser)
{
    char sign = take(parser, "+-");

    check_stack_depth();
    if (sign)
    {
        parse_factor(parser);
        if (sign == '-')
            emit(parser, (Instruction){APPLY, .function = negate});
        return;
    }
    if (is_letter(*parser->next))
        parse_name(parser);
    else if (!parse_group(parser))
        parse_number(parser);
    if (take(parser, "^"))
    {
        parse_factor(parser);
        emit(parser, (Instruction){'^'});
    }
}

static void
parse_chain(EquationParser *parser, const char *symbols, void (*parse_operand)(EquationParser *))
{
    parse_operand(parser);
    for (char symbol; (symbol = take(parser, symbols)) != '\0';)
    {
        parse_operand(parser);
        emit(parser, (Instruction){symbol});
    }
}

static void
parse_product(EquationParser *parser)
{
    parse_chain(parser, "*/%", parse_factor);
}

static void
parse_sum(EquationParser *parser)
{
    parse_chain(parser, "+-", parse_product);
}

Equation *
equation_parse(Value text)
{
    Equation *equation = palloc0(sizeof(Equation));
    const char *terminated = value_to_cstring(text, NULL);
    EquationParser parser = {equation, terminated, terminated};

    equation->variables = set_create(0);
    parse_sum(&parser);
    require(&parser, parser.next == terminated + text.length, "an operator");
    equation->stack = palloc(equation->count * sizeof(double));
    return equation;
}

static double
calculate(char operation, double left, double right)
{
    if ((operation == '/' || operation == '%') && right == 0)
        fail(ERRCODE_DATA_EXCEPTION, "Division by zero!");
    switch (operation)
    {
        case '+':
            return left + right;
        case '-':
            return left - right;
        case '*':
            return left * right;
        case '/':
            return left / right;
        case '%':
            return fmod(left, right);
        default:
            return pow(left, right);
    }
}

double
equation_evaluate(const Equation *equation, const double *variables)
{
    double *stack = equation->stack;
    int depth = 0;

    for (const Instruction *at = equation->code; at < equation->code + equation->count; at++)
    {
        if (at->operation == PUSH_NUMBER)
            stack[depth++] = at->number;
        else if (at->operation == PUSH_VARIABLE)
            stack[depth++] = variables[at->variable];
        else if (at->operation == APPLY)
            stack[depth - 1] = at->function(stack[depth - 1]);
        else
        {
            depth--;
            stack[depth - 1] = calculate(at->operation, stack[depth - 1], stack[depth]);
        }
    }
    return stack[0];
}
