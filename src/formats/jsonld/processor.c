/* processor.c: the memory and messages of a JSON-LD load, and the contexts that it is given. */
#include "graticule.h"

#include "utils/memutils.h"

#include "formats/jsonld/processor.h"

Processor
processor_begin(const LoadRequest *request)
{
    Processor processor = {
        .load = rdf_load_begin(request),
        .input = request->input,
        .contexts = request->options.contexts,
    };
    MemoryContext outer = MemoryContextSwitchTo(processor.load.memory);

    processor.remote_contexts = map_create(0);
    for (int i = 0; i < LIFETIMES; i++)
        processor.memory[i] =
            AllocSetContextCreate(processor.load.memory, "JSON-LD", ALLOCSET_DEFAULT_SIZES);
    MemoryContextSwitchTo(outer);
    return processor;
}

void
processor_forget(Processor *processor, Lifetime lifetime)
{
    MemoryContextReset(processor->memory[lifetime]);
    processor->memos[lifetime] = NULL;
}

/* A fault in a remote context is reported where the input uses that. */
static TextPosition
position_of(const Processor *processor, const Json *json)
{
    return input_position(processor->input, json->at != NULL ? json->at : processor->at);
}

void
processor_raise(Processor *processor, const Json *json, const char *code, const char *particulars)
{
    input_fail_at(processor->input, position_of(processor, json), "%s%s: %s",
                  processor->scoped_depth > 0 ? "invalid scoped context: " : "", code, particulars);
}

void
processor_note_dropped(Processor *processor, const Json *json, RdfText text, const char *reason)
{
    if (processor->dropped_count++ == 0)
        processor->first_dropped =
            MemoryContextStrdup(processor->memory[FOR_LOAD],
                                psprintf("\"%s\" at line %lld, which %s", rdf_text_excerpt(text),
                                         (long long) position_of(processor, json).line, reason));
}

static RemoteContext *
read_remote_context(Processor *processor, const Json *reference, RdfText iri)
{
    JsonbValue *given =
        processor->contexts == NULL
            ? NULL
            : getKeyJsonValueFromContainer(processor->contexts, iri.data, iri.length, NULL);

    if (given == NULL)
        jsonld_fail(processor, reference, "loading remote context failed",
                    "the server fetches nothing, so pass <%s> in the option \"contexts\"",
                    rdf_text_excerpt(iri));

    RemoteContext *remote = palloc0(sizeof(RemoteContext));
    Json document;

    remote->iri = rdf_text_copy(iri);
    if (json_parse(rdf_text(JsonbToCString(NULL, &JsonbValueToJsonb(given)->root, 0)), &document) &&
        document.kind == JSON_OBJECT)
        remote->context = json_member(&document, "@context");
    if (remote->context == NULL)
        jsonld_fail(processor, reference, "invalid remote context",
                    "<%s> must be an object with the member \"@context\"", rdf_text_excerpt(iri));
    return remote;
}

const RemoteContext *
processor_remote_context(Processor *processor, const Json *reference, RdfText base_url)
{
    RdfText iri = iri_resolve(base_url, reference->text);
    const Value *known = map_find(processor->remote_contexts, value_string(iri.data, iri.length));

    if (known != NULL)
        return known->opaque;

    MemoryContext outer = MemoryContextSwitchTo(processor->memory[FOR_LOAD]);
    RemoteContext *remote = read_remote_context(processor, reference, iri);

    map_put(processor->remote_contexts, value_string(remote->iri.data, remote->iri.length),
            value_opaque(0, remote));
    MemoryContextSwitchTo(outer);
    return remote;
}
