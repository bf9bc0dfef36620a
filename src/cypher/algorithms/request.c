/* request.c: reads and checks a procedure's map of options. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/algorithms/request.h"

static const struct
{
    const char *name;
    TypeSet types;
} options[] = {
    [OPTION_TYPES] = {"types", TYPE_STRING | TYPE_LIST},
    [OPTION_WEIGHT] = {"weight", TYPE_STRING},
    [OPTION_REVERSE_WEIGHT] = {"reverseWeight", TYPE_STRING},
    [OPTION_DAMPING] = {"damping", TYPE_NUMBER},
    [OPTION_ITERATIONS] = {"iterations", TYPE_INTEGER},
    [OPTION_STRONG] = {"strong", TYPE_BOOLEAN},
    [OPTION_METHOD] = {"method", TYPE_STRING},
    [OPTION_SAMPLES] = {"samples", TYPE_INTEGER},
};

void
request_add_row(Request *request, const Value *columns, int count)
{
    ValueList *row = value_list_create(count);

    query_tick();
    for (int i = 0; i < count; i++)
        value_list_add(row, columns[i]);
    value_list_add(request->rows, value_list(row));
}

Value
request_check_type(const Request *request, Value value, TypeSet types, const char *what)
{
    if ((cypher_type(value) & types) == 0)
        cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue), "%s() takes %s for %s, not %s",
                    request->call->function->name, cypher_type_names(types), what,
                    cypher_type_name(value));
    return value;
}

static void
read_option(Request *request, Value key, Value value)
{
    const FunctionDef *function = request->call->function;
    Spelling nearest = spelling_start(value_excerpt(key, NULL));

    for (size_t i = 0; i < lengthof(options); i++)
    {
        if ((function->variant & 1 << i) == 0)
            continue;
        if (value_is_text(key, options[i].name))
        {
            if (!value_is_null(value))
                request->options[i] =
                    request_check_type(request, value, options[i].types, options[i].name);
            return;
        }
        spelling_consider(&nearest, options[i].name);
    }
    ereport(ERROR, errkind(ARGUMENT_ERROR(InvalidArgumentValue)),
            errmsg("%s() has no option \"%s\"", function->name, nearest.given),
            errhint_spelling(&nearest));
}

const char *
request_text(const Request *request, Option option, const char *usual)
{
    Value value = request->options[option];

    return value_is_null(value) ? usual : value_to_cstring(value, NULL);
}

int
count_at_least(Value value, const char *name, int least)
{
    if (value.integer < least)
        cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue), "%s must be at least %d", name, least);
    return (int) Min(value.integer, PG_INT32_MAX);
}

int
request_count(const Request *request, Option option, int least, int usual)
{
    Value value = request->options[option];

    return value_is_null(value) ? usual : count_at_least(value, options[option].name, least);
}

const ValueList *
one_or_many(Value value)
{
    ValueList *one = value_list_create(1);

    value_list_add(one, value);
    return value.type == VALUE_LIST ? value.list : one;
}

bool
request_read(Request *request, const FunctionCall *call)
{
    int required = call->function->required;
    Value given = call->count > required ? call->arguments[required] : value_null();

    *request = (Request){call, call->execution->graph, .rows = value_list_create(0)};
    for (int i = 0; given.type == VALUE_MAP && i < map_count(given.map); i++)
        read_option(request, map_key(given.map, i), given.map->values[i]);
    request->edges = (EdgeChoice){request_text(request, OPTION_WEIGHT, NULL),
                                  request_text(request, OPTION_REVERSE_WEIGHT, NULL),
                                  .has_labels = !value_is_null(request->options[OPTION_TYPES])};

    const ValueList *types = one_or_many(request->options[OPTION_TYPES]);

    for (int i = 0; request->edges.has_labels && i < types->count; i++)
        request->edges.labels =
            lappend(request->edges.labels,
                    value_to_cstring(
                        request_check_type(request, types->items[i], TYPE_STRING, "a type"), NULL));
    for (int i = 0; i < required; i++)
        if (value_is_null(call->arguments[i]))
            return false;
    return true;
}
