/* expand.c: the Expansion algorithm, section 5.1 of JSON-LD 1.1 Processing Algorithms and API. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "formats/jsonld/expand.h"

/* An object that is being expanded. */
typedef struct Expansion
{
    Processor *processor;
    const ActiveContext *active;
    const ActiveContext *for_types; /* as it was before the types' own contexts */
    RdfText property;               /* the key that it stands under, or null */
    bool holds_json;                /* its type is "@json" */
    Item *result;
} Expansion;

static void expand_members(const Expansion *expansion, const Json *object);

Item *
item_create(int has, const Json *source)
{
    Item *item = palloc0(sizeof(Item));

    item->has = has;
    item->source = source;
    return item;
}

List *
item_list(Item *item)
{
    if (item == NULL)
        return NIL;
    return item->has & AT_SET ? item->items : list_make1(item);
}

void
item_add_property(Item *item, RdfText iri, bool is_reverse, List *values)
{
    ItemProperty *property = palloc(sizeof(ItemProperty));

    *property = (ItemProperty){iri, is_reverse, values};
    item->has |= HAS_PROPERTIES;
    item->properties = lappend(item->properties, property);
}

void
item_add_type(Item *item, RdfText type)
{
    item->has |= AT_TYPE;
    item->types = lappend(item->types, memcpy(palloc(sizeof type), &type, sizeof type));
}

static Keyword
keyword_of_key(const ActiveContext *active, RdfText key)
{
    const TermDefinition *term = keyword_of(key) ? NULL : context_term(active, key);

    return keyword_of(term != NULL ? term->iri : key);
}

/* Whether only nodes count under this key, since there is nothing for a value to belong to. */
static bool
is_top(RdfText property)
{
    return text_is_null(property) || keyword_of(property) == AT_GRAPH;
}

Item *
expand_scalar(const ActiveContext *active, RdfText property, const Json *json)
{
    static const TermDefinition plain;
    const TermDefinition *found = context_term(active, property);
    const TermDefinition *term = found != NULL ? found : &plain;
    Keyword coercion = keyword_of(term->type);
    Item *item = item_create(AT_VALUE, json);

    if (json->kind == JSON_STRING && (coercion & (AT_ID | AT_VOCAB)))
    {
        item->has = AT_ID;
        item->id = context_expand_iri(active, json->text,
                                      BY_BASE | (coercion == AT_VOCAB ? BY_VOCABULARY : 0));
        return item;
    }
    item->value = json;
    if (!text_is_null(term->type) && !(coercion & (AT_ID | AT_VOCAB | AT_NONE)))
        item_add_type(item, term->type);
    else if (json->kind == JSON_STRING)
    {
        item->language = term->has_language ? term->language : active->language;
        item->direction = term->has_direction ? term->direction : active->direction;
    }
    return item;
}

static RdfText
require_string(const Expansion *expansion, const Json *json, const char *code)
{
    if (json->kind != JSON_STRING)
        jsonld_fail(expansion->processor, json, code, "expected a string");
    return json->text;
}

static List *
expand_under(const Expansion *expansion, RdfText property, const Json *json)
{
    return item_list(
        expand_element(expansion->processor, expansion->active, property, json, false));
}

static void
require_nodes(const Expansion *expansion, const List *items, const char *code)
{
    ListCell *cell;

    foreach (cell, items)
    {
        const Item *item = lfirst(cell);

        if (item->has & (AT_VALUE | AT_LIST))
            jsonld_fail(expansion->processor, item->source, code,
                        "expected a node, not a value or a list");
    }
}

static void
add_values(const Expansion *expansion, RdfText iri, bool is_reverse, List *values)
{
    if (is_reverse)
        require_nodes(expansion, values, "invalid reverse property value");
    item_add_property(expansion->result, iri, is_reverse, values);
}

static void
expand_types(const Expansion *expansion, const Json *member)
{
    expansion->result->has_type_array |= member->kind == JSON_ARRAY;
    json_foreach (type, member)
    {
        RdfText name = require_string(expansion, type, "invalid type value");

        query_tick();
        item_add_type(expansion->result,
                      context_expand_iri(expansion->for_types, name, BY_VOCABULARY | BY_BASE));
    }
}

static void
expand_reverse(const Expansion *expansion, const Json *member)
{
    if (member->kind != JSON_OBJECT)
        jsonld_fail(expansion->processor, member, "invalid @reverse value", "expected an object");

    const Item *map = expand_element(expansion->processor, expansion->active, RDF_TEXT("@reverse"),
                                     member, false);
    ListCell *cell;

    foreach (cell, map->properties)
    {
        const ItemProperty *property = lfirst(cell);

        add_values(expansion, property->iri, !property->is_reverse, property->items);
    }
}

static void
expand_graph(const Expansion *expansion, const Json *member)
{
    Item *result = expansion->result;

    if (member->kind != JSON_UNREAD)
        result->graph = expand_under(expansion, RDF_TEXT("@graph"), member);
    else
    {
        result->unread_graph = member;
        result->unread_context = expansion->active;
    }
}

/* False if the member is to be passed over. */
static bool
expand_keyword(const Expansion *expansion, Keyword keyword, const Json *member)
{
    Item *result = expansion->result;

    switch (keyword)
    {
        case AT_ID:
            result->id = context_expand_iri(
                expansion->active, require_string(expansion, member, "invalid @id value"), BY_BASE);
            return true;
        case AT_TYPE:
            expand_types(expansion, member);
            return true;
        case AT_GRAPH:
            expand_graph(expansion, member);
            return true;
        case AT_INCLUDED:
            result->included = list_concat(result->included,
                                           expand_under(expansion, RDF_TEXT("@included"), member));
            require_nodes(expansion, result->included, "invalid @included value");
            return true;
        case AT_VALUE:
            if (member->kind > JSON_STRING && !expansion->holds_json)
                jsonld_fail(expansion->processor, member, "invalid value object value",
                            "expected a string, a number, true, false or null");
            result->value = member;
            return true;
        case AT_LANGUAGE:
            result->language = require_string(expansion, member, "invalid language-tagged string");
            return true;
        case AT_DIRECTION:
            require_string(expansion, member, "invalid base direction");
            result->direction = read_direction(expansion->processor, member);
            return true;
        case AT_INDEX:
            result->index = require_string(expansion, member, "invalid @index value");
            return true;
        case AT_LIST:
        case AT_SET:
            if (keyword == AT_LIST && is_top(expansion->property))
                return false;
            result->items = expand_under(expansion, expansion->property, member);
            return true;
        case AT_REVERSE:
            expand_reverse(expansion, member);
            return true;
        default:
            return false;
    }
}

static const ActiveContext *
with_scoped_context(Processor *processor, const ActiveContext *active, const TermDefinition *term,
                    int flags)
{
    return term != NULL && term->scoped.json != NULL
               ? context_apply(processor, active, term->scoped, flags)
               : active;
}

/* The members of a nested object are those of the object around it. */
static void
expand_nested(const Expansion *expansion, const Json *member)
{
    Expansion inner = *expansion;

    check_stack_depth();
    inner.property = member->key;
    inner.active =
        with_scoped_context(inner.processor, inner.active, context_term(inner.active, member->key),
                            OVERRIDES_PROTECTED);
    json_foreach (nested, member)
    {
        bool is_valid = nested->kind == JSON_OBJECT;

        for (int i = 0; is_valid && i < nested->count; i++)
            is_valid = keyword_of_key(inner.active, nested->items[i].key) != AT_VALUE;
        if (!is_valid)
            jsonld_fail(inner.processor, nested, "invalid @nest value",
                        "expected an object of properties");
        expand_members(&inner, nested);
    }
}

static void
expand_member(const Expansion *expansion, const Json *member)
{
    Processor *processor = expansion->processor;
    const TermDefinition *term = context_term(expansion->active, member->key);
    RdfText iri = context_expand_iri(expansion->active, member->key, BY_VOCABULARY);
    Keyword keyword = keyword_of(iri);

    if (keyword != NO_KEYWORD && keyword_of(expansion->property) == AT_REVERSE)
        jsonld_fail(processor, member, "invalid reverse property map", "it cannot hold a keyword");
    if (keyword & expansion->result->has & ~(AT_INCLUDED | AT_TYPE))
        jsonld_fail(processor, member, "colliding keywords", "%s is given twice",
                    rdf_text_excerpt(iri));
    if (keyword == AT_NEST)
        expand_nested(expansion, member);
    else if (keyword != NO_KEYWORD)
        expansion->result->has |= expand_keyword(expansion, keyword, member) ? keyword : 0;
    else if (!text_is_null(iri) && memchr(iri.data, ':', iri.length) != NULL)
    {
        Item *value = expand_property_value(processor, expansion->active, member);

        if (value != NULL)
            add_values(expansion, iri, term != NULL && term->is_reverse, item_list(value));
    }
    else if (term == NULL)
        processor_note_dropped(processor, member, member->key, "no context defines");
}

static void
expand_members(const Expansion *expansion, const Json *object)
{
    for (const Json *member = object->items; member < object->items + object->count; member++)
    {
        query_tick();
        if (keyword_of(member->key) != AT_CONTEXT)
            expand_member(expansion, member);
    }
}

/* A context that does not propagate still holds for a value, and for a mere reference. */
static bool
starts_new_node(const ActiveContext *active, const Json *object)
{
    for (int i = 0; i < object->count; i++)
    {
        Keyword keyword = keyword_of_key(active, object->items[i].key);

        if (keyword == AT_VALUE || (keyword == AT_ID && object->count == 1))
            return false;
    }
    return true;
}

static int
compare_texts(const ListCell *left, const ListCell *right)
{
    return rdf_text_compare(((const Json *) lfirst(left))->text,
                            ((const Json *) lfirst(right))->text);
}

static void
apply_type_contexts(Expansion *expansion, const Json *member)
{
    const ActiveContext *for_types = expansion->for_types;
    List *scoped = NIL;
    ListCell *cell;

    json_foreach (type, member)
    {
        const TermDefinition *term =
            type->kind == JSON_STRING ? context_term(for_types, type->text) : NULL;

        CHECK_FOR_INTERRUPTS();
        expansion->holds_json = keyword_of(term != NULL ? term->iri : type->text) == AT_JSON;
        if (term != NULL && term->scoped.json != NULL)
            scoped = lappend(scoped, (void *) type);
    }
    list_sort(scoped, compare_texts);
    foreach (cell, scoped)
        expansion->active =
            context_apply(expansion->processor, expansion->active,
                          context_term(for_types, ((const Json *) lfirst(cell))->text)->scoped,
                          DOES_NOT_PROPAGATE);
}

static void
enter_contexts(Expansion *expansion, const Json *object, bool is_from_map)
{
    Processor *processor = expansion->processor;
    const ActiveContext *active = expansion->active;
    const TermDefinition *term = context_term(active, expansion->property);
    const Json *own = json_member(object, "@context");

    if (active->previous != NULL && !is_from_map && starts_new_node(active, object))
        active = active->previous;
    active = with_scoped_context(processor, active, term, OVERRIDES_PROTECTED);
    if (own != NULL)
        active =
            context_apply(processor, active,
                          (LocalContext){own, processor->load.base_iri, processor->reading}, 0);
    expansion->active = expansion->for_types = active;
    for (int i = 0; i < object->count; i++)
        if (keyword_of_key(active, object->items[i].key) == AT_TYPE)
            apply_type_contexts(expansion, &object->items[i]);
}

/* NULL if its value is null. */
static Item *
finish_value(Processor *processor, Item *item)
{
    const RdfText *type = item->types != NIL ? linitial(item->types) : NULL;
    bool is_single = type != NULL && !item->has_type_array && list_length(item->types) == 1;

    if ((item->has & ~(AT_DIRECTION | AT_INDEX | AT_LANGUAGE | AT_TYPE | AT_VALUE)) ||
        ((item->has & AT_TYPE) && (item->has & (AT_LANGUAGE | AT_DIRECTION))))
        jsonld_fail(processor, item->source, "invalid value object",
                    "beside @value may stand only @index, and @type or @language and @direction");
    if (is_single && keyword_of(*type) == AT_JSON)
        return item;
    if (item->value->kind == JSON_NULL)
        return NULL;
    if (item->value->kind != JSON_STRING && (item->has & AT_LANGUAGE))
        jsonld_fail(processor, item->value, "invalid language-tagged value", "expected a string");
    if ((item->has & AT_TYPE) &&
        (!is_single || !is_well_formed_iri(*type) || item->value->kind > JSON_STRING))
        jsonld_fail(processor, item->source, "invalid typed value", "its @type must be one IRI");
    return item;
}

static Item *
expand_object(Expansion *expansion, const Json *object, bool is_from_map)
{
    Item *result = expansion->result = item_create(0, object);

    enter_contexts(expansion, object, is_from_map);
    expand_members(expansion, object);

    int others = result->has & ~AT_INDEX;

    if (result->has & AT_VALUE)
        result = finish_value(expansion->processor, result);
    else if ((others & (AT_SET | AT_LIST)) && others != AT_SET && others != AT_LIST)
        jsonld_fail(expansion->processor, object, "invalid set or list object",
                    "only @index may stand beside @set or @list");
    if (result == NULL || result->has == AT_LANGUAGE ||
        (is_top(expansion->property) && (result->has & AT_VALUE)))
        return NULL;
    return result;
}

static Item *
expand_items(Processor *processor, const ActiveContext *active, RdfText property, const Json *array,
             bool is_from_map)
{
    const TermDefinition *term = context_term(active, property);
    Item *result = item_create(AT_SET, array);

    json_foreach (json, array)
    {
        Item *item = expand_element(processor, active, property, json, is_from_map);

        if (item != NULL && (item->has & AT_SET) && term != NULL && term->container == AT_LIST)
            item->has = AT_LIST;
        if (item != NULL)
            result->items = item->has & AT_SET ? list_concat(result->items, item->items)
                                               : lappend(result->items, item);
    }
    return result;
}

Item *
expand_element(Processor *processor, const ActiveContext *active, RdfText property,
               const Json *json, bool is_from_map)
{
    check_stack_depth();
    query_tick();
    processor->at = json->at;
    if (json->kind == JSON_ARRAY)
        return expand_items(processor, active, property, json, is_from_map);
    if (json->kind == JSON_OBJECT)
        return expand_object(&(Expansion){processor, active, .property = property}, json,
                             is_from_map);
    if (json->kind == JSON_NULL || is_top(property))
        return NULL;
    active =
        with_scoped_context(processor, active, context_term(active, property), OVERRIDES_PROTECTED);
    return expand_scalar(active, property, json);
}

List *
jsonld_expand(Processor *processor, const ActiveContext *active, const Json *json)
{
    return item_list(expand_element(processor, active, NULL_TEXT, json, false));
}
