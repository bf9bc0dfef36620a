/* template.c: math() and format(), which fill the variables of a text from a traverser's scope. */
#include "graticule.h"

#include "base/text.h"
#include "gremlin/parse/equation.h"
#include "gremlin/steps/accessors.h"
#include "gremlin/steps/steps.h"
#include "value/property/number.h"

/* NULL for "_", which stands for the current object. */
static const Symbol *
variable_name(Stage *stage, Value text)
{
    return value_is_text(text, "_") ? NULL : run_name(stage->run, text);
}

typedef struct Math
{
    Equation *equation;
    ByRing ring;
    const Symbol **names;
    double *numbers;
} Math;

static void
math_create(Stage *stage)
{
    STAGE_STATE(Math, math, stage);

    math->equation = equation_parse(stage_argument(stage, 0));
    math->ring = by_ring_create(stage);

    const ValueList *variables = &math->equation->variables->members;

    math->names = palloc(variables->count * sizeof(Symbol *));
    math->numbers = palloc(variables->count * sizeof(double));
    for (int i = 0; i < variables->count; i++)
        math->names[i] = variable_name(stage, variables->items[i]);
}

/* False if the by() modulator gives nothing. A name that is not in scope is null. */
static bool
math_operand(Child *by, const Symbol *name, Traverser *traverser, Value *operand)
{
    Value selected;

    if (name == NULL)
        return child_first(by, traverser, operand);
    if (!traverser_select(traverser, name, TOKEN_POP_LAST, &selected))
        selected = value_null();
    return child_first_of(by, selected, operand);
}

static bool
math_push(Stage *stage, Traverser *traverser)
{
    Math *math = stage->state;
    const ValueList *variables = &math->equation->variables->members;

    for (int i = 0; i < variables->count; i++)
    {
        Value operand;

        if (!math_operand(by_ring_at(math->ring, i), math->names[i], traverser, &operand))
            return true;
        if (!value_is_number(operand))
            fail(ERRCODE_DATA_EXCEPTION,
                 "The variable %s for math() step must resolve to a Number - it is instead of type "
                 "%s with value %s",
                 value_excerpt(variables->items[i], NULL), value_type_name(operand.type),
                 value_excerpt(operand, &stage->run->terms));
        math->numbers[i] = number_to_double(operand);
    }
    return stage_emit(stage, traverser,
                      value_double(equation_evaluate(math->equation, math->numbers)));
}

/* A %{name}, and the text before it. */
typedef struct Placeholder
{
    Value before;
    const Symbol *name;
    Access *property;
    Child *by; /* for %{_} */
} Placeholder;

typedef struct Format
{
    List *placeholders;
    Value ending;
} Format;

static void
format_create(Stage *stage)
{
    STAGE_STATE(Format, format, stage);
    Value text = stage_argument(stage, 0);
    const char *end = text.string + text.length;
    const char *literal = text.string;
    ByRing ring = by_ring_create(stage);
    int by_count = 0;

    for (const char *at = literal; (at = utf8_find(at, end - at, "%{", 2)) != NULL; at++)
    {
        query_tick();
        if (at > text.string && at[-1] == '%')
            continue;

        const char *close = memchr(at, '}', end - at);

        if (close == NULL)
            break;

        Value name = value_string(at + 2, close - at - 2);
        Placeholder *placeholder = palloc(sizeof(Placeholder));

        *placeholder =
            (Placeholder){value_string(literal, at - literal), variable_name(stage, name)};
        if (placeholder->name == NULL)
            placeholder->by = by_ring_at(ring, by_count++);
        else
            placeholder->property = access_properties(stage->run, &placeholder->name->text, 1);
        if (placeholder->property != NULL)
            access_restrict_for(stage, placeholder->property);
        format->placeholders = lappend(format->placeholders, placeholder);
        at = close;
        literal = close + 1;
    }
    format->ending = value_string(literal, end - literal);
}

typedef struct Printing
{
    StringInfoData out;
    const TermReader *terms;
} Printing;

static bool
print_first(void *context, Value value)
{
    Printing *printing = context;

    value_print(&printing->out, value, printing->terms);
    return false;
}

/* An element's property comes before the scope. False if there is nothing to print. */
static bool
print_placeholder(Printing *printing, const Placeholder *placeholder, Traverser *traverser)
{
    Value value;

    if (placeholder->property != NULL && value_is_element(traverser->value) &&
        !access_each_end(placeholder->property, traverser->value, print_first, printing))
        return true;

    bool found = placeholder->by
                     ? child_first(placeholder->by, traverser, &value)
                     : traverser_select(traverser, placeholder->name, TOKEN_POP_LAST, &value);

    if (!found || value_is_null(value))
        return false;
    print_first(printing, value);
    return true;
}

static bool
format_push(Stage *stage, Traverser *traverser)
{
    const Format *format = stage->state;
    Printing printing = {.terms = &stage->run->terms};
    ListCell *cell;

    initStringInfo(&printing.out);
    foreach (cell, format->placeholders)
    {
        const Placeholder *placeholder = lfirst(cell);

        text_append(&printing.out, placeholder->before.string, placeholder->before.length);
        if (!print_placeholder(&printing, placeholder, traverser))
            return true;
    }
    text_append(&printing.out, format->ending.string, format->ending.length);
    return stage_emit(stage, traverser, value_from_buffer(&printing.out));
}

const StepDef template_steps[] = {
    {"format", "s", STEP_READS_LABELS, "by", format_create, format_push},
    {"math", "s", STEP_READS_LABELS, "by", math_create, math_push},
    {NULL},
};
