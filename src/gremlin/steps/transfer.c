/* transfer.c: io() and subgraph(), which move graphs or parts of them in and out. */
#include "graticule.h"

#include "formats/format.h"
#include "gremlin/steps/effects.h"
#include "gremlin/steps/steps.h"

static char *
terminated(Value text, const char *what)
{
    if (text.type != VALUE_STRING || memchr(text.string, '\0', text.length) != NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the %s of io() must be a name", what);
    return pnstrdup(text.string, text.length);
}

/* From with(IO.reader, name) or with(IO.writer, name), else from the file's ending. */
static const Format *
io_format(const Step *step, const char *path, bool reads)
{
    const char *ending = strrchr(path, '.');
    const char *name = NULL;
    ListCell *cell;

    foreach (cell, step_modulators(step, "with"))
    {
        const Step *with = lfirst(cell);

        if (with->count == 2 && value_is_text(with->arguments[0], reads ? "~tinkerpop.io.reader"
                                                                        : "~tinkerpop.io.writer"))
            name = terminated(with->arguments[1], "format");
    }
    if (name != NULL ? strcmp(name, "gryo") == 0 : ending != NULL && strcmp(ending, ".kryo") == 0)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "Gryo, a Java serialization format, is not supported");
    if (!reads && ending != NULL && pg_strcasecmp(ending, ".gz") == 0)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "io() cannot write a compressed file");
    return name != NULL ? format_named(name) : format_of_path(path);
}

static bool
io_push(Stage *stage, Traverser *traverser)
{
    const char *path = terminated(stage_argument(stage, 0), "path");
    bool reads = step_modulators(stage->step, "read") != NIL;
    Graph *graph = stage->run->graph;

    if (!stage->step->starts || reads == (step_modulators(stage->step, "write") != NIL))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "io() must follow g, and end in read() or write()");

    const Format *format = io_format(stage->step, path, reads);
    if (reads)
        format_load(format, &(LoadRequest){graph, input_open_file(path)});
    else
    {
        Sink *sink = sink_open_file(path);

        format_export(format, graph, sink);
        sink_close(sink);
    }
    return true;
}

static void
subgraph_create(Stage *stage)
{
    STAGE_STATE(Effect, effect, stage);

    effect_start(effect, stage, value_subgraph());
    if (effect->side_effect->value.type != VALUE_SUBGRAPH || effect->side_effect->read != NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the side effect of subgraph() must be a graph");
}

static bool
subgraph_push(Stage *stage, Traverser *traverser)
{
    const SideEffect *side_effect = ((Effect *) stage->state)->side_effect;
    Value edge = traverser->value;

    if (edge.type != VALUE_EDGE)
        fail(ERRCODE_DATA_EXCEPTION,
             "subgraph() requires Edge input but encountered %s; use an edge step such as outE()",
             value_type_name(edge.type));
    if (side_effect->value.type != VALUE_SUBGRAPH)
        fail(ERRCODE_DATA_EXCEPTION, "the side effect of subgraph() is no longer a graph");

    const ValueSubgraph *subgraph = side_effect->value.subgraph;
    if (set_find(subgraph->edges, edge) < 0)
    {
        MemoryContext outer = MemoryContextSwitchTo(stage->run->memory);

        set_add(subgraph->edges, value_copy(edge));
        set_add(subgraph->vertices, value_vertex(edge.edge->from));
        set_add(subgraph->vertices, value_vertex(edge.edge->to));
        MemoryContextSwitchTo(outer);
    }
    return effect_hold(stage->state, traverser);
}

const StepDef transfer_steps[] = {
    {"io", "s", STEP_START | STEP_SIDE_EFFECT, "read write with", NULL, io_push},
    {"subgraph", "s", STEP_BARRIER | STEP_SIDE_EFFECT, NULL, subgraph_create, subgraph_push,
     .finish = effect_finish, .reset = effect_reset},
    {0},
};
