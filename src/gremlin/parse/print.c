/* print.c: writes the syntax tree as Gremlin text, for plans and messages. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "gremlin/parse/step_def.h"
#include "gremlin/parse/syntax.h"
#include "gremlin/predicate/predicate.h"

static void print_value(StringInfo out, Value value);
static void step_print(StringInfo out, const Step *step);

static void
print_values(StringInfo out, const char *brackets, const Value *values, int count)
{
    check_stack_depth();
    appendStringInfoChar(out, brackets[0]);
    for (int i = 0; i < count; i++)
    {
        if (i > 0)
            appendStringInfoString(out, ", ");
        print_value(out, values[i]);
    }
    appendStringInfoChar(out, brackets[1]);
}

static void
print_map(StringInfo out, const ValueMap *map)
{
    check_stack_depth();
    appendStringInfoString(out, map_count(map) == 0 ? "[:" : "[");
    for (int i = 0; i < map_count(map); i++)
    {
        if (i > 0)
            appendStringInfoString(out, ", ");
        print_value(out, map_key(map, i));
        appendStringInfoString(out, ": ");
        print_value(out, map->values[i]);
    }
    appendStringInfoChar(out, ']');
}

static void
print_syntax(StringInfo out, Value value)
{
    const Call *call = value.opaque;
    const Statement *statement = value.opaque;

    switch (value.length)
    {
        case SYNTAX_TRAVERSAL:
            traversal_print(out, value.opaque);
            break;
        case SYNTAX_VARIABLE:
            appendStringInfoString(out, ((const ParameterName *) value.opaque)->name);
            break;
        case SYNTAX_CALL:
            appendStringInfoString(out, call->name);
            print_values(out, "()", call->arguments, call->count);
            break;
        case SYNTAX_STATEMENT:
            appendStringInfoString(out, "g.");
            traversal_print(out, statement->traversal);
            appendStringInfoChar(out, '.');
            step_print(out, statement->terminal);
            break;
        default:
            appendStringInfoString(out, "...");
    }
}

static void
print_value(StringInfo out, Value value)
{
    query_tick();
    if (value.type == VALUE_OPAQUE)
        print_syntax(out, value);
    else if (value.type == VALUE_STRING)
        text_append_json(out, value.string, value.length);
    else if (value.type == VALUE_TOKEN)
        appendStringInfo(out, "%s.%s", token_family(value.token), token_name(value.token));
    else if (value_is_collection(value))
        print_values(out, value.type == VALUE_SET ? "{}" : "[]", value.list->items,
                     value.list->count);
    else if (value.type == VALUE_MAP)
        print_map(out, value.map);
    else if (value_is_element(value))
        appendStringInfoString(out, value_type_name(value.type));
    else
        value_print(out, value, NULL);
}

static void
print_call(StringInfo out, const Step *step)
{
    ValueList *arguments = value_list_create(step->count + 1);

    if (step->local)
        value_list_add(arguments, value_token(TOKEN_SCOPE_LOCAL));
    for (int i = 0; i < step->count; i++)
        value_list_add(arguments, step->arguments[i]);
    appendStringInfoString(out, step->def->name);
    print_values(out, "()", arguments->items, arguments->count);
}

static void
step_print(StringInfo out, const Step *step)
{
    ListCell *cell;

    foreach (cell, step->modulators)
        if (((const Step *) lfirst(cell))->leads)
        {
            print_call(out, lfirst(cell));
            appendStringInfoChar(out, '.');
        }
    print_call(out, step);
    foreach (cell, step->modulators)
        if (!((const Step *) lfirst(cell))->leads)
        {
            appendStringInfoChar(out, '.');
            print_call(out, lfirst(cell));
        }
    foreach (cell, step->labels)
    {
        appendStringInfoString(out, ".as");
        print_values(out, "()", lfirst(cell), 1);
    }
}

void
traversal_print(StringInfo out, const Traversal *traversal)
{
    ListCell *cell;

    if (traversal->steps == NIL)
        appendStringInfoString(out, "identity()");
    foreach (cell, traversal->steps)
    {
        if (foreach_current_index(cell) > 0)
            appendStringInfoChar(out, '.');
        step_print(out, lfirst(cell));
    }
}

char *
step_to_cstring(const Step *step)
{
    StringInfoData out;

    initStringInfo(&out);
    step_print(&out, step);
    return out.data;
}
