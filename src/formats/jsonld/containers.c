/* containers.c: expands a property's value: maps by language, index, id and type, lists and graphs.
 */
#include "graticule.h"

#include "base/memory_limit.h"
#include "formats/jsonld/expand.h"

static Item *
graph_of(Item *item)
{
    Item *graph = item_create(AT_GRAPH, item->source);

    graph->graph = list_make1(item);
    return graph;
}

static bool
is_none(const ActiveContext *active, RdfText key)
{
    return keyword_of(context_expand_iri(active, key, BY_VOCABULARY)) == AT_NONE;
}

static Item *
expand_language_map(Processor *processor, const ActiveContext *active, const TermDefinition *term,
                    const Json *map)
{
    Item *result = item_create(AT_SET, map);

    for (const Json *entry = map->items; entry < map->items + map->count; entry++)
        json_foreach (text, entry)
        {
            query_tick();
            if (text->kind == JSON_NULL)
                continue;
            if (text->kind != JSON_STRING)
                jsonld_fail(processor, text, "invalid language map value", "expected a string");

            Item *value = item_create(AT_VALUE, text);

            value->value = text;
            value->language = is_none(active, entry->key) ? NULL_TEXT : entry->key;
            value->direction = term->has_direction ? term->direction : active->direction;
            result->items = lappend(result->items, value);
        }
    return result;
}

static const ActiveContext *
map_context(Processor *processor, const ActiveContext *active, int container, RdfText key)
{
    if ((container & (AT_ID | AT_TYPE)) && active->previous != NULL)
        active = active->previous;

    const TermDefinition *type = container & AT_TYPE ? context_term(active, key) : NULL;

    return type != NULL && type->scoped.json != NULL
               ? context_apply(processor, active, type->scoped, 0)
               : active;
}

static void
add_index_property(Processor *processor, const ActiveContext *active, RdfText property,
                   const Json *entry, Item *item)
{
    Json *key = palloc(sizeof(Json));

    if (item->has & (AT_VALUE | AT_LIST))
        jsonld_fail(processor, item->source, "invalid value object",
                    "only a node can be indexed by the property \"%s\"",
                    rdf_text_excerpt(property));
    *key = (Json){JSON_STRING, .text = entry->key, .at = entry->at};
    item_add_property(item, context_expand_iri(active, property, BY_VOCABULARY), false,
                      list_make1(expand_scalar(active, property, key)));
}

/* Gives an item what its key in a map says about it. */
static void
apply_key(Processor *processor, const ActiveContext *active, const TermDefinition *term,
          const Json *entry, Item *item)
{
    if (!text_is_null(term->index))
        add_index_property(processor, active, term->index, entry, item);
    else if ((term->container & AT_ID) && !(item->has & AT_ID))
    {
        item->has |= AT_ID;
        item->id = context_expand_iri(active, entry->key, BY_BASE);
    }
    else if ((term->container & AT_TYPE) && !(item->has & AT_VALUE))
        item_add_type(item, context_expand_iri(active, entry->key, BY_VOCABULARY | BY_BASE));
}

static Item *
expand_index_map(Processor *processor, const ActiveContext *active, const TermDefinition *term,
                 const Json *map)
{
    Item *result = item_create(AT_SET, map);

    for (const Json *entry = map->items; entry < map->items + map->count; entry++)
    {
        const ActiveContext *inner = map_context(processor, active, term->container, entry->key);
        ListCell *cell;

        foreach (cell, item_list(expand_element(processor, inner, map->key, entry, true)))
        {
            Item *item = lfirst(cell);

            if ((term->container & AT_GRAPH) && (item->has & ~(AT_ID | AT_INDEX)) != AT_GRAPH)
                item = graph_of(item);
            if (!is_none(active, entry->key))
                apply_key(processor, active, term, entry, item);
            result->items = lappend(result->items, item);
        }
    }
    return result;
}

static Item *
expand_contents(Processor *processor, const ActiveContext *active, const TermDefinition *term,
                const Json *member)
{
    if (keyword_of(term->type) == AT_JSON)
    {
        Item *literal = item_create(AT_VALUE, member);

        literal->value = member;
        item_add_type(literal, term->type);
        return literal;
    }
    if (member->kind == JSON_OBJECT && (term->container & AT_LANGUAGE))
        return expand_language_map(processor, active, term, member);
    if (member->kind == JSON_OBJECT && (term->container & (AT_INDEX | AT_TYPE | AT_ID)))
        return expand_index_map(processor, active, term, member);
    return expand_element(processor, active, member->key, member, false);
}

Item *
expand_property_value(Processor *processor, const ActiveContext *active, const Json *member)
{
    const TermDefinition *term = context_term(active, member->key);

    if (term == NULL)
        return expand_element(processor, active, member->key, member, false);

    Item *value = expand_contents(processor, active, term, member);
    bool makes_list = value != NULL && term->container == AT_LIST && !(value->has & AT_LIST);
    bool makes_graphs = value != NULL && (term->container & ~AT_SET) == AT_GRAPH;
    ListCell *cell;

    if (!makes_list && !makes_graphs)
        return value;

    Item *whole = item_create(makes_list ? AT_LIST : AT_SET, member);

    whole->items = item_list(value);
    if (makes_graphs)
        foreach (cell, whole->items)
            lfirst(cell) = graph_of(lfirst(cell));
    return whole;
}
