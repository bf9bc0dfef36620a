/* context.c: the Context Processing algorithm. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "formats/jsonld/context.h"
#include "value/scalar/real.h"

#define LAYER_LIMIT 2000
#define REMOTE_DEPTH_LIMIT 32

static const ActiveContext *process(Processor *processor, const ActiveContext *active,
                                    LocalContext local, int flags, const RemoteChain *chain);

static ActiveContext *
layer_create(const Processor *processor, ActiveContext settings, Lifetime lifetime)
{
    ActiveContext *layer = MemoryContextAlloc(processor->memory[lifetime], sizeof(ActiveContext));

    *layer = settings;
    layer->lifetime = lifetime;
    return layer;
}

static ActiveContext *
empty_layer(const Processor *processor, Lifetime lifetime)
{
    RdfText base = processor->load.base_iri;

    return layer_create(processor, (ActiveContext){.base = base.length > 0 ? base : RDF_TEXT("")},
                        lifetime);
}

const ActiveContext *
context_initial(const Processor *processor)
{
    return empty_layer(processor, FOR_LOAD);
}

static bool
has_protected_term(const ActiveContext *active)
{
    for (const ActiveContext *layer = active; layer != NULL && layer->may_have_protected;
         layer = layer->below)
        for (int i = 0; layer->terms != NULL && i < map_count(layer->terms); i++)
        {
            Value name = map_key(layer->terms, i);
            const TermDefinition *term =
                context_term(active, (RdfText){name.string, (int) name.length});

            CHECK_FOR_INTERRUPTS();
            if (term != NULL && term->is_protected)
                return true;
        }
    return false;
}

static const ActiveContext *
apply_null(Processor *processor, const ActiveContext *active, const Json *json, int flags)
{
    if (!(flags & OVERRIDES_PROTECTED) && has_protected_term(active))
        jsonld_fail(processor, json, "invalid context nullification", "some terms are protected");

    ActiveContext *layer = empty_layer(processor, active->lifetime);

    if (flags & DOES_NOT_PROPAGATE)
        layer->previous = active->previous;
    return layer;
}

/*
 * Each node of a type applies that type's context, and each item of an array may name the same
 * remote one. A result is kept as long as both of the things that it was made from.
 */
static const ActiveContext *
process_once(Processor *processor, const ActiveContext *active, LocalContext local, int flags,
             const RemoteChain *chain)
{
    /* A layer that is being defined still changes. */
    if (processor->scoped_depth > 0)
        return process(processor, active, local, flags, chain);

    Lifetime lifetime = Max(active->lifetime, local.lifetime);
    uintptr_t parts[] = {(uintptr_t) active, (uintptr_t) local.json, flags};
    Value key = value_string((const char *) parts, sizeof parts);
    ValueMap **memos = &processor->memos[lifetime];
    const Value *known = *memos != NULL ? map_find(*memos, key) : NULL;

    if (known != NULL)
        return known->opaque;

    const ActiveContext *result = process(processor, active, local, flags, chain);
    MemoryContext outer = MemoryContextSwitchTo(processor->memory[lifetime]);

    if (*memos == NULL)
        *memos = map_create(0);
    map_put(*memos, value_copy(key), value_opaque(0, (void *) result));
    MemoryContextSwitchTo(outer);
    return result;
}

static const ActiveContext *
apply_remote(Processor *processor, const ActiveContext *active, LocalContext reference, int flags,
             const RemoteChain *chain)
{
    const RemoteContext *remote =
        processor_remote_context(processor, reference.json, reference.base_url);
    RemoteChain longer = {remote, chain, chain != NULL ? chain->length + 1 : 1};

    /* A context may be scoped to one of its own terms. */
    for (; chain != NULL && processor->scoped_depth > 0; chain = chain->outer)
        if (chain->remote == remote)
            return active;
    if (longer.length > REMOTE_DEPTH_LIMIT)
        jsonld_fail(processor, reference.json, "context overflow",
                    "remote contexts include each other more than %d deep, or in a circle",
                    REMOTE_DEPTH_LIMIT);
    return process_once(processor, active, (LocalContext){remote->context, remote->iri, FOR_LOAD},
                        flags, &longer);
}

static const Json *
with_import(Processor *processor, LocalContext local)
{
    const Json *reference = json_member(local.json, "@import");

    if (reference == NULL)
        return local.json;
    if (reference->kind != JSON_STRING)
        jsonld_fail(processor, reference, "invalid @import value", "expected an IRI");

    const Json *imported = processor_remote_context(processor, reference, local.base_url)->context;

    if (imported->kind != JSON_OBJECT)
        jsonld_fail(processor, reference, "invalid remote context",
                    "an imported context must be one object");
    if (json_member(imported, "@import") != NULL)
        jsonld_fail(processor, reference, "invalid context entry",
                    "an imported context cannot import another");

    Json *merged = palloc(sizeof(Json));

    *merged = json_merge(imported, local.json);
    return merged;
}

/* A string's text, or null for null. */
static RdfText
text_or_null(Processor *processor, const Json *json, const char *code)
{
    if (json->kind != JSON_STRING && json->kind != JSON_NULL)
        jsonld_fail(processor, json, code, "expected a string or null");
    return json->text;
}

RdfDirection
read_direction(Processor *processor, const Json *json)
{
    if (json->kind != JSON_NULL && !json_is_text(json, "ltr") && !json_is_text(json, "rtl"))
        jsonld_fail(processor, json, "invalid base direction", "expected \"ltr\" or \"rtl\"");
    return rdf_direction_from_name(json->text);
}

static void
set_base(Processor *processor, ActiveContext *layer, const Json *json)
{
    RdfText base = text_or_null(processor, json, "invalid base IRI");

    if (!text_is_null(base) && rdf_reference_problem(layer->base, base) != NULL)
        jsonld_fail(processor, json, "invalid base IRI", "%s",
                    rdf_reference_problem(layer->base, base));
    layer->base = text_is_null(base) ? base : iri_resolve(layer->base, base);
}

static bool
read_flag(Processor *processor, const Json *json, const char *code)
{
    if (!json_is_boolean(json))
        jsonld_fail(processor, json, code, "expected true or false");
    return json->kind == JSON_TRUE;
}

static void
apply_settings(Definer *definer)
{
    Processor *processor = definer->processor;
    ActiveContext *layer = definer->layer;
    const Json *object = definer->local.json;
    const Json *json;
    double version;

    if ((json = json_member(object, "@version")) != NULL &&
        (json->kind != JSON_NUMBER ||
         !real_parse(json->text.data, json->text.length, false, &version) || version != 1.1))
        jsonld_fail(processor, json, "invalid @version value", "expected the number 1.1");
    if ((json = json_member(object, "@base")) != NULL && definer->chain == NULL)
        set_base(processor, layer, json);
    if ((json = json_member(object, "@vocab")) != NULL)
        layer->vocabulary = context_expand_iri(
            layer, text_or_null(processor, json, "invalid vocab mapping"), BY_VOCABULARY | BY_BASE);
    if ((json = json_member(object, "@language")) != NULL)
        layer->language = text_or_null(processor, json, "invalid default language");
    if ((json = json_member(object, "@direction")) != NULL)
        layer->direction = read_direction(processor, json);
    if ((json = json_member(object, "@propagate")) != NULL)
        read_flag(processor, json, "invalid @propagate value");
    if ((json = json_member(object, "@protected")) != NULL)
        definer->protects = read_flag(processor, json, "invalid @protected value");
}

static const ActiveContext *
apply_object(Processor *processor, const ActiveContext *active, LocalContext local, int flags,
             const RemoteChain *chain)
{
    static const int settings = AT_BASE | AT_DIRECTION | AT_IMPORT | AT_LANGUAGE | AT_PROPAGATE |
                                AT_PROTECTED | AT_VERSION | AT_VOCAB;
    ActiveContext *layer = layer_create(processor, *active, Max(active->lifetime, local.lifetime));
    MemoryContext outer = MemoryContextSwitchTo(processor->memory[layer->lifetime]);
    Definer definer = {processor, layer, local, flags, chain};

    if (++layer->layers > LAYER_LIMIT)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "JSON-LD may have at most %d contexts in force at once",
             LAYER_LIMIT);
    definer.local.json = with_import(processor, local);
    layer->below = active;
    layer->terms = map_create(0);
    apply_settings(&definer);
    for (int i = 0; i < definer.local.json->count; i++)
    {
        RdfText key = definer.local.json->items[i].key;

        if (!(keyword_of(key) & settings))
            define_term(&definer, json_find(definer.local.json, key));
    }
    MemoryContextSwitchTo(outer);
    return layer;
}

static const ActiveContext *
process(Processor *processor, const ActiveContext *active, LocalContext local, int flags,
        const RemoteChain *chain)
{
    const Json *propagate =
        local.json->kind == JSON_OBJECT ? json_member(local.json, "@propagate") : NULL;

    check_stack_depth();
    if (propagate != NULL)
        flags = propagate->kind == JSON_FALSE ? flags | DOES_NOT_PROPAGATE
                                              : flags & ~DOES_NOT_PROPAGATE;
    if ((flags & DOES_NOT_PROPAGATE) && active->previous == NULL)
    {
        ActiveContext *copy =
            layer_create(processor, *active, Max(active->lifetime, local.lifetime));

        copy->previous = active;
        active = copy;
    }
    json_foreach (item, local.json)
    {
        LocalContext one = {item, local.base_url, local.lifetime};

        query_tick();
        if (item->kind == JSON_NULL)
            active = apply_null(processor, active, item, flags);
        else if (item->kind == JSON_STRING)
            active = apply_remote(processor, active, one, flags, chain);
        else if (item->kind == JSON_OBJECT)
            active = apply_object(processor, active, one, flags, chain);
        else
            jsonld_fail(processor, item, "invalid local context",
                        "expected an object, an IRI or null");
    }
    return active;
}

const ActiveContext *
context_apply(Processor *processor, const ActiveContext *active, LocalContext local, int flags)
{
    return process_once(processor, active, local, flags, NULL);
}

void
context_check_scoped(const Definer *definer, LocalContext scoped)
{
    definer->processor->scoped_depth++;
    process(definer->processor, definer->layer, scoped, OVERRIDES_PROTECTED, definer->chain);
    definer->processor->scoped_depth--;
}
