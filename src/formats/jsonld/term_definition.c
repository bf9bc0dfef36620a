/*
 * term_definition.c: the Create Term Definition and IRI Expansion algorithms, which call each
 * other.
 *
 * A layer has an opaque value for each term that it has met, whose tag is a TermState.
 */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "base/memory_limit.h"
#include "formats/jsonld/context.h"

typedef enum TermState
{
    TERM_IN_PROGRESS, /* it has no definition meanwhile */
    TERM_CHECKING,    /* the same, but it may be expanded */
    TERM_IGNORED,
    TERM_DEFINED
} TermState;

#define term_fail(definer, json, code, term, problem)                                              \
    jsonld_fail((definer)->processor, json, code, "\"%s\" " problem, rdf_text_excerpt(term))

static Value
term_key(RdfText term)
{
    return value_string(term.data, term.length);
}

const TermDefinition *
context_term(const ActiveContext *active, RdfText term)
{
    for (; active != NULL && !text_is_null(term); active = active->below)
    {
        const Value *found = active->terms != NULL ? map_find(active->terms, term_key(term)) : NULL;

        if (found != NULL && found->length != TERM_IGNORED)
            return found->opaque;
    }
    return NULL;
}

/* While a layer is being defined, a term may depend on another that comes later in it. */
static const TermDefinition *
look_up(const ActiveContext *active, RdfText term, Definer *definer)
{
    const Json *member = definer != NULL ? json_find(definer->local.json, term) : NULL;

    if (member != NULL)
        define_term(definer, member);
    return context_term(active, term);
}

static RdfText
concatenate(RdfText first, RdfText second)
{
    rdf_check_text_length((int64) first.length + second.length);
    if (first.length > 1024)
        memory_limit_reserve(first.length);

    char *joined = palloc(first.length + second.length);

    memcpy(joined, first.data, first.length);
    memcpy(joined + first.length, second.data, second.length);
    return (RdfText){joined, first.length + second.length};
}

/* The length of what precedes the first colon, unless that is the first character; or else 0. */
static int
prefix_length(RdfText text)
{
    const char *colon = text.length > 1 ? memchr(text.data + 1, ':', text.length - 1) : NULL;

    return colon != NULL ? (int) (colon - text.data) : 0;
}

static bool
has_character(RdfText text, char character)
{
    return memchr(text.data, character, text.length) != NULL;
}

static RdfText
expand_iri(const ActiveContext *active, RdfText value, int flags, Definer *definer)
{
    if (text_is_null(value) || looks_like_keyword(value))
        return keyword_of(value) ? value : NULL_TEXT;

    const TermDefinition *term = look_up(active, value, definer);
    RdfText prefix = {value.data, prefix_length(value)};

    if (term != NULL && ((flags & BY_VOCABULARY) || keyword_of(term->iri)))
        return term->iri;
    if (prefix.length > 0)
    {
        RdfText suffix = rdf_text_after(value, prefix.length + 1);

        if (is_blank_identifier(value) || rdf_text_starts_with(suffix, RDF_TEXT("//")))
            return value;
        term = look_up(active, prefix, definer);
        if (term != NULL && term->is_prefix && !text_is_null(term->iri))
            return concatenate(term->iri, suffix);
        if (iri_is_absolute(value))
            return value;
    }
    if ((flags & BY_VOCABULARY) && !text_is_null(active->vocabulary))
        return concatenate(active->vocabulary, value);
    return flags & BY_BASE ? iri_resolve(active->base, value) : value;
}

RdfText
context_expand_iri(const ActiveContext *active, RdfText value, int flags)
{
    return expand_iri(active, value, flags, NULL);
}

/* Null unless the value is a string. */
static RdfText
expand_member(Definer *definer, const Json *json)
{
    return json->kind == JSON_STRING
               ? expand_iri(definer->layer, json->text, BY_VOCABULARY, definer)
               : NULL_TEXT;
}

static bool
is_iri(RdfText text)
{
    return !text_is_null(text) && iri_is_absolute(text);
}

static void
set_state(Definer *definer, RdfText term, TermState state, const TermDefinition *definition)
{
    map_put(definer->layer->terms, term_key(term), value_opaque(state, (void *) definition));
}

static void
map_to_id(Definer *definer, TermDefinition *definition, RdfText term, const Json *id,
          bool is_simple)
{
    int prefix = prefix_length(term);

    if (id->kind == JSON_NULL)
        return;

    RdfText iri = definition->iri = expand_member(definer, id);

    if (!keyword_of(iri) && !is_iri(iri) && !is_blank_identifier(iri))
        term_fail(definer, id, "invalid IRI mapping", term, "does not stand for an absolute IRI");
    if (keyword_of(iri) == AT_CONTEXT)
        term_fail(definer, id, "invalid keyword alias", term, "cannot stand for @context");
    if ((prefix > 0 && prefix < term.length - 1) || has_character(term, '/'))
    {
        set_state(definer, term, TERM_CHECKING, NULL);
        if (!rdf_text_equal(iri, expand_iri(definer->layer, term, BY_VOCABULARY, definer)))
            term_fail(definer, id, "invalid IRI mapping", term,
                      "is an IRI, and stands for another");
    }
    else if (is_simple && !has_character(term, ':'))
        definition->is_prefix = is_blank_identifier(iri) ||
                                has_character(RDF_TEXT(":/?#[]@"), iri.data[iri.length - 1]);
}

/* For a term that does not say what it stands for. */
static RdfText
own_iri(Definer *definer, const Json *member)
{
    RdfText term = member->key;
    RdfText prefix = {term.data, prefix_length(term)};
    RdfText vocabulary = definer->layer->vocabulary;

    if (prefix.length > 0)
    {
        RdfText suffix = rdf_text_after(term, prefix.length + 1);
        const TermDefinition *found = rdf_text_starts_with(suffix, RDF_TEXT("//"))
                                          ? NULL
                                          : look_up(definer->layer, prefix, definer);

        return found != NULL && !text_is_null(found->iri) ? concatenate(found->iri, suffix) : term;
    }
    if (keyword_of(term) == AT_TYPE)
        return term;
    if (text_is_null(vocabulary))
        term_fail(definer, member, "invalid IRI mapping", term,
                  "has no @id, and there is no @vocab");
    return concatenate(vocabulary, term);
}

static void
map_to_reverse(Definer *definer, TermDefinition *definition, const Json *member,
               const Json *reverse)
{
    const Json *container = json_member(member, "@container");

    if (json_member(member, "@id") != NULL || json_member(member, "@nest") != NULL ||
        (container != NULL && container->kind != JSON_NULL && !json_is_text(container, "@set") &&
         !json_is_text(container, "@index")))
        term_fail(definer, member, "invalid reverse property", member->key,
                  "cannot have @id, @nest, or a @container other than @set and @index");
    definition->is_reverse = true;
    definition->iri = expand_member(definer, reverse);
    if (!is_iri(definition->iri) && !is_blank_identifier(definition->iri))
        term_fail(definer, reverse, "invalid IRI mapping", member->key,
                  "does not reverse an absolute IRI");
}

/* False if the term stands for what may one day be a keyword, and so is to be ignored. */
static bool
define_iri(Definer *definer, TermDefinition *definition, const Json *member)
{
    bool is_simple = member->kind != JSON_OBJECT;
    const Json *id = is_simple ? member : json_member(member, "@id");
    const Json *reverse = is_simple ? NULL : json_member(member, "@reverse");

    if (reverse != NULL ? looks_like_keyword(reverse->text)
                        : id != NULL && looks_like_keyword(id->text) && !keyword_of(id->text))
        return false;
    if (reverse != NULL)
        map_to_reverse(definer, definition, member, reverse);
    else if (id != NULL && (id->kind != JSON_STRING || !rdf_text_equal(id->text, member->key)))
        map_to_id(definer, definition, member->key, id, is_simple);
    else
        definition->iri = own_iri(definer, member);
    return true;
}

static void
define_type(Definer *definer, TermDefinition *definition, RdfText term, const Json *json)
{
    definition->type = expand_member(definer, json);
    if (!(keyword_of(definition->type) & (AT_ID | AT_JSON | AT_NONE | AT_VOCAB)) &&
        !is_iri(definition->type))
        term_fail(definer, json, "invalid type mapping", term,
                  "needs an IRI, @id, @json, @none or @vocab as its @type");
}

static void
define_container(Definer *definer, TermDefinition *definition, RdfText term, const Json *json)
{
    static const int known = AT_GRAPH | AT_ID | AT_INDEX | AT_LANGUAGE | AT_LIST | AT_SET | AT_TYPE;
    bool is_valid = true;

    if (json->kind == JSON_NULL)
        return;
    json_foreach (item, json)
    {
        is_valid &= (keyword_of(item->text) & known) != 0;
        definition->container |= keyword_of(item->text);
    }

    int main = definition->container & ~AT_SET;

    if (!is_valid || definition->container == (AT_LIST | AT_SET) ||
        (pg_popcount32(main) > 1 && main != (AT_GRAPH | AT_ID) && main != (AT_GRAPH | AT_INDEX)))
        term_fail(definer, json, "invalid container mapping", term, "cannot have this @container");
    if (main == AT_TYPE && text_is_null(definition->type))
        definition->type = RDF_TEXT("@id");
    if (main == AT_TYPE && !(keyword_of(definition->type) & (AT_ID | AT_VOCAB)))
        term_fail(definer, json, "invalid type mapping", term, "needs @id or @vocab as its @type");
}

static void
define_index(Definer *definer, TermDefinition *definition, RdfText term, const Json *json)
{
    if (!(definition->container & AT_INDEX) || !is_iri(expand_member(definer, json)))
        term_fail(definer, json, "invalid term definition", term,
                  "needs a property as its @index, and @index as its @container");
    definition->index = json->text;
}

static void
define_scoped_context(Definer *definer, TermDefinition *definition, RdfText term, const Json *json)
{
    definition->scoped = (LocalContext){json, definer->local.base_url, definer->layer->lifetime};
    context_check_scoped(definer, definition->scoped);
}

static void
define_language(Definer *definer, TermDefinition *definition, RdfText term, const Json *json)
{
    if (json->kind != JSON_STRING && json->kind != JSON_NULL)
        term_fail(definer, json, "invalid language mapping", term,
                  "needs a string as its @language");
    definition->has_language = text_is_null(definition->type);
    definition->language = json->text;
}

static void
define_direction(Definer *definer, TermDefinition *definition, RdfText term, const Json *json)
{
    definition->has_direction = text_is_null(definition->type);
    definition->direction = read_direction(definer->processor, json);
}

static void
define_nest(Definer *definer, TermDefinition *definition, RdfText term, const Json *json)
{
    if (json->kind != JSON_STRING || (keyword_of(json->text) & ~AT_NEST))
        term_fail(definer, json, "invalid @nest value", term, "needs a term as its @nest");
    definition->nest = json->text;
}

static void
define_prefix(Definer *definer, TermDefinition *definition, RdfText term, const Json *json)
{
    definition->is_prefix = json->kind == JSON_TRUE;
    if (has_character(term, ':') || has_character(term, '/') ||
        (definition->is_prefix && keyword_of(definition->iri)))
        term_fail(definer, json, "invalid term definition", term, "cannot be a prefix");
    if (!json_is_boolean(json))
        term_fail(definer, json, "invalid @prefix value", term, "needs a boolean as its @prefix");
}

static void
define_protected(Definer *definer, TermDefinition *definition, RdfText term, const Json *json)
{
    if (!json_is_boolean(json))
        term_fail(definer, json, "invalid @protected value", term, "needs a boolean as @protected");
    definition->is_protected = json->kind == JSON_TRUE;
}

/* All but "@id" and "@reverse". Later ones depend on earlier ones. */
static void
define_entries(Definer *definer, TermDefinition *definition, const Json *member)
{
    static const struct
    {
        const char *name;
        void (*define)(Definer *definer, TermDefinition *definition, RdfText term,
                       const Json *json);
    } entries[] = {
        {"@protected", define_protected},    {"@type", define_type},
        {"@container", define_container},    {"@index", define_index},
        {"@context", define_scoped_context}, {"@language", define_language},
        {"@direction", define_direction},    {"@nest", define_nest},
        {"@prefix", define_prefix},
    };
    int known = AT_ID | AT_REVERSE;

    for (size_t i = 0; i < lengthof(entries); i++)
    {
        const Json *json = json_find(member, rdf_text(entries[i].name));

        if (json == NULL)
            continue;
        known |= keyword_of(json->key);
        entries[i].define(definer, definition, member->key, json);
    }
    for (int i = 0; i < member->count; i++)
        if (!(keyword_of(member->items[i].key) & known))
            term_fail(definer, &member->items[i], "invalid term definition", member->items[i].key,
                      "has no meaning in the definition of a term");
}

static bool
is_same_definition(const TermDefinition *a, const TermDefinition *b)
{
    return rdf_text_equal(a->iri, b->iri) && rdf_text_equal(a->type, b->type) &&
           rdf_text_equal(a->index, b->index) && rdf_text_equal(a->nest, b->nest) &&
           a->container == b->container && a->is_prefix == b->is_prefix &&
           a->is_reverse == b->is_reverse && a->has_language == b->has_language &&
           a->has_direction == b->has_direction && rdf_text_equal(a->language, b->language) &&
           a->direction == b->direction &&
           (a->scoped.json != NULL && b->scoped.json != NULL
                ? json_equal(a->scoped.json, b->scoped.json)
                : a->scoped.json == b->scoped.json);
}

/* All that may be said of "@type" is that it is a set, or protected. */
static bool
may_redefine_keyword(const Json *member)
{
    if (keyword_of(member->key) != AT_TYPE || member->kind != JSON_OBJECT)
        return false;

    const Json *container = json_member(member, "@container");

    return member->count > 0 &&
           member->count == (container != NULL && json_is_text(container, "@set")) +
                                (json_member(member, "@protected") != NULL);
}

/* NULL if the term is to be ignored. */
static const TermDefinition *
read_definition(Definer *definer, const Json *member)
{
    RdfText term = member->key;
    const TermDefinition *previous = context_term(definer->layer->below, term);
    TermDefinition *definition = palloc0(sizeof(TermDefinition));

    if (keyword_of(term) && !may_redefine_keyword(member))
        term_fail(definer, member, "keyword redefinition", term, "is a keyword");
    if (!keyword_of(term) && looks_like_keyword(term))
        return NULL;
    if (term.length == 0 ||
        (member->kind != JSON_NULL && member->kind != JSON_STRING && member->kind != JSON_OBJECT))
        term_fail(definer, member, "invalid term definition", term,
                  "must be a name for a string, an object or null");
    definition->is_protected = definer->protects;
    if (!define_iri(definer, definition, member))
        return NULL;
    if (member->kind == JSON_OBJECT)
        define_entries(definer, definition, member);
    if (previous == NULL || !previous->is_protected || (definer->flags & OVERRIDES_PROTECTED))
        return definition;
    if (!is_same_definition(previous, definition))
        term_fail(definer, member, "protected term redefinition", term, "is protected");
    return previous;
}

void
define_term(Definer *definer, const Json *member)
{
    RdfText term = member->key;
    const Value *met = map_find(definer->layer->terms, term_key(term));

    if (met != NULL && met->length == TERM_IN_PROGRESS)
        term_fail(definer, member, "cyclic IRI mapping", term, "is defined by way of itself");
    if (met != NULL)
        return;
    check_stack_depth();
    query_tick();
    set_state(definer, term, TERM_IN_PROGRESS, NULL);

    const TermDefinition *definition = read_definition(definer, member);

    set_state(definer, term, definition != NULL ? TERM_DEFINED : TERM_IGNORED, definition);
    if (definition == NULL)
        return;
    definer->layer->may_have_protected |= definition->is_protected;
    if (definition->is_prefix && is_iri(definition->iri) && definer->processor->scoped_depth == 0)
        rdf_load_prefix(&definer->processor->load, term, definition->iri);
}
