/* service.c: call(), and the services that TinkerGraph offers through it. */
#include "graticule.h"

#include "base/text.h"
#include "gremlin/steps/accessors.h"
#include "gremlin/steps/steps.h"

typedef struct ServiceCall ServiceCall;

typedef struct Service
{
    const char *name;
    bool starts; /* it takes no input */
    const char *parameters;
    bool (*run)(ServiceCall *call);
} Service;

struct ServiceCall
{
    const Service *service;
    List *maps;  /* Children that give parameters */
    List *withs; /* a Child for the value of each with() */
    Access *edges[TOKEN_DIRECTION_BOTH - TOKEN_DIRECTION_OUT + 1];
    Access *properties;
    Access *meta_properties;

    /* Of the call under way. */
    Stage *stage;
    Traverser *traverser;
    ValueMap *parameters;
    Predicate *pattern;
};

static Value
parameter(const ServiceCall *call, const char *name, ValueType type)
{
    const Value *value = map_find(call->parameters, value_cstring(name));

    if (value != NULL && value->type != type)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "parameter \"%s\" of %s must be %s, not %s", name,
             call->service->name, value_type_name(type), value_type_name(value->type));
    return value != NULL ? *value : value_null();
}

static bool
degree_run(ServiceCall *call)
{
    Value given = parameter(call, "direction", VALUE_TOKEN);
    Token direction = value_is_null(given) ? TOKEN_DIRECTION_IN : given.token;
    Value vertex = call->traverser->value;

    if (direction < TOKEN_DIRECTION_OUT || direction > TOKEN_DIRECTION_BOTH)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "parameter \"direction\" must be OUT, IN or BOTH");
    if (vertex.type != VALUE_VERTEX)
        fail(ERRCODE_DATA_EXCEPTION, "%s needs a vertex", call->service->name);

    Access **edges = &call->edges[direction - TOKEN_DIRECTION_OUT];
    if (*edges == NULL)
        *edges = access_edges(call->stage->run, direction, NULL, 0);
    return stage_emit(call->stage, call->traverser, value_long(access_count(*edges, vertex)));
}

static bool
search_property(void *context, Value property)
{
    ServiceCall *call = context;
    const TermReader *terms = &call->stage->run->terms;
    Value text = value_to_string(value_read_term(terms, property.property->value), terms);

    return !predicate_test(call->pattern, text, terms) ||
           stage_emit(call->stage, call->traverser, property);
}

static bool
search_element(void *context, Value element)
{
    return access_each(((ServiceCall *) context)->properties, element, search_property, context);
}

static bool
search_vertex_properties(void *context, Value vertex)
{
    return access_each(((ServiceCall *) context)->meta_properties, vertex, search_element, context);
}

static Predicate *
search_pattern(const ServiceCall *call)
{
    Value regex = parameter(call, "regex", VALUE_STRING);
    bool whole = !value_is_null(regex);
    StringInfoData pattern;

    if (!whole)
        regex = parameter(call, "search", VALUE_STRING);
    if (value_is_null(regex))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "Missing search/regex parameter");
    initStringInfo(&pattern);
    appendStringInfoString(&pattern, whole ? "\\A(?:" : "(?:");
    text_append(&pattern, regex.string, regex.length);
    appendStringInfoString(&pattern, whole ? ")\\z" : ")");
    return predicate_create("regex", &value_string(pattern.data, pattern.len), 1);
}

static bool
search_run(ServiceCall *call)
{
    static const struct
    {
        const char *name;
        ValueType scanned;
        ValueVisitor visit;
    } owners[] = {
        {"Vertex", VALUE_VERTEX, search_element},
        {"Edge", VALUE_EDGE, search_element},
        {"VertexProperty", VALUE_VERTEX, search_vertex_properties},
    };
    Run *run = call->stage->run;
    Value type = parameter(call, "type", VALUE_STRING);
    bool known = false;

    call->pattern = search_pattern(call);
    for (size_t i = 0; i < lengthof(owners); i++)
    {
        if (!value_is_null(type) && !value_is_text(type, owners[i].name))
            continue;
        known = true;
        if (!view_each(run, owners[i].scanned, owners[i].visit, call))
            return false;
    }
    if (!known)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "parameter \"type\" must be Vertex, Edge or VertexProperty");
    return true;
}

static bool list_run(ServiceCall *call);

static const Service services[] = {
    {"--list", true, NULL, list_run},
    {"tinker.search", true,
     "{\"search\":\"a pattern that a value contains\",\"regex\":\"a pattern for a whole value\","
     "\"type\":\"Vertex, Edge or VertexProperty\"}",
     search_run},
    {"tinker.degree.centrality", false, "{\"direction\":\"IN (the default), OUT or BOTH\"}",
     degree_run},
};

static bool
list_run(ServiceCall *call)
{
    Value only = parameter(call, "service", VALUE_STRING);
    bool verbose = parameter(call, "verbose", VALUE_BOOLEAN).boolean;

    for (size_t i = 1; i < lengthof(services); i++)
    {
        const char *text = services[i].name;

        if (!value_is_null(only) && !value_is_text(only, text))
            continue;
        if (verbose)
            text = psprintf("{\"name\":\"%s\",\"params\":%s}", text, services[i].parameters);
        if (!stage_emit(call->stage, call->traverser, value_cstring(text)))
            return false;
    }
    return true;
}

static void
call_create(Stage *stage)
{
    STAGE_STATE(ServiceCall, call, stage);
    Value name =
        stage->step->count > 0 ? stage_argument(stage, 0) : value_cstring(services[0].name);
    ListCell *cell;

    for (size_t i = 0; i < lengthof(services); i++)
        if (value_is_text(name, services[i].name))
            call->service = &services[i];
    if (call->service == NULL)
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("Unrecognized service: %s", text_excerpt(name.string, name.length)),
                        errhint("g.call() lists the services.")));
    if (call->service->starts != stage->step->starts)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "service %s %s start a traversal",
             call->service->name, call->service->starts ? "must" : "cannot");
    call->stage = stage;
    call->properties = access_properties(stage->run, NULL, 0);
    call->meta_properties = access_properties(stage->run, NULL, 0);
    access_restrict_for(stage, call->properties);
    for (int i = 1; i < stage->step->count; i++)
        call->maps = lappend(call->maps, child_create(stage, stage_argument(stage, i)));
    foreach (cell, step_modulators(stage->step, "with"))
    {
        const Step *with = lfirst(cell);

        call->withs =
            lappend(call->withs, child_create(stage, with->count > 1 ? with->arguments[1]
                                                                     : value_boolean(true)));
    }
}

static bool
call_push(Stage *stage, Traverser *traverser)
{
    ServiceCall *call = stage->state;
    ListCell *cell, *with;

    call->traverser = traverser;
    call->parameters = map_create(0);
    foreach (cell, call->maps)
    {
        Value map = child_require(lfirst(cell), traverser);

        if (map.type != VALUE_MAP && !value_is_null(map))
            fail(ERRCODE_DATA_EXCEPTION, "the parameters of call() must be a Map");
        if (map.type == VALUE_MAP)
            map_put_all(call->parameters, map.map);
    }
    forboth (cell, call->withs, with, step_modulators(stage->step, "with"))
        map_put(call->parameters, ((const Step *) lfirst(with))->arguments[0],
                child_require(lfirst(cell), traverser));
    return call->service->run(call);
}

const StepDef service_steps[] = {
    {"call", "|sm?t?", STEP_START, "with", call_create, call_push},
    {0},
};
