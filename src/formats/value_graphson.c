/* value_graphson.c: values as typed GraphSON 3. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "formats/json_types.h"
#include "formats/value_json.h"
#include "value/property/number.h"

static void
write_member(StringInfo out, const char *before, Value value, const ElementView *view)
{
    appendStringInfoString(out, before);
    value_write_graphson(out, value, view);
}

static void
write_term(StringInfo out, const char *before, TermId term, const ElementView *view)
{
    write_member(out, before, value_read_term(&view->terms, term), view);
}

static void
write_items(StringInfo out, const ValueList *list, const ElementView *view)
{
    appendStringInfoChar(out, '[');
    for (int i = 0; i < list->count; i++)
        write_member(out, i == 0 ? "" : ",", list->items[i], view);
    appendStringInfoChar(out, ']');
}

static void
write_pairs(StringInfo out, const Value *keys, const Value *values, int count,
            const ElementView *view)
{
    appendStringInfoChar(out, '[');
    for (int i = 0; i < count; i++)
    {
        write_member(out, i == 0 ? "" : ",", keys[i], view);
        write_member(out, ",", values[i], view);
    }
    appendStringInfoChar(out, ']');
}

static void
write_tree(StringInfo out, const ValueMap *tree, const ElementView *view)
{
    appendStringInfoChar(out, '[');
    for (int i = 0; i < map_count(tree); i++)
    {
        write_member(out, i == 0 ? "{\"key\":" : ",{\"key\":", map_key(tree, i), view);
        write_member(out, ",\"value\":", tree->values[i], view);
        appendStringInfoChar(out, '}');
    }
    appendStringInfoChar(out, ']');
}

static void
write_path(StringInfo out, ValuePath *path, const ElementView *view)
{
    ValueList *labels = value_list_create(path->objects.count);
    Value no_labels = value_set(set_create(0));

    for (int i = 0; i < path->objects.count; i++)
        value_list_add(labels, value_is_null(path->labels[i]) ? no_labels : path->labels[i]);
    write_member(out, "{\"labels\":", value_list(labels), view);
    write_member(out, ",\"objects\":", value_list(&path->objects), view);
    appendStringInfoChar(out, '}');
}

/* Under each key a vertex has an array of properties, an edge one, and a property a bare value. */
static void
write_properties(StringInfo out, Value element, const ElementView *view)
{
    const ValueMap *properties = element_view_properties(view, element);

    for (int i = 0; i < map_count(properties); i++)
    {
        const ValueList *group = properties->values[i].list;

        write_member(out, i == 0 ? ",\"properties\":{" : ",", map_key(properties, i), view);
        appendStringInfoChar(out, ':');
        if (element.type == VALUE_VERTEX)
            write_items(out, group, view);
        else if (element.type == VALUE_EDGE)
            value_write_graphson(out, group->items[0], view);
        else
            write_term(out, "", group->items[0].property->value, view);
    }
    if (map_count(properties) > 0)
        appendStringInfoChar(out, '}');
}

static void
write_element(StringInfo out, Value element, const ElementView *view)
{
    void *source = view->terms.source;

    write_member(out, "{\"id\":", element_view_id(view, element), view);
    if (element.type == VALUE_VERTEX)
        write_member(out, ",\"label\":", view->vertex_label(source, element.vertex), view);
    else if (element.type == VALUE_EDGE)
    {
        write_term(out, ",\"label\":", element.edge->label, view);
        write_member(out, ",\"inVLabel\":", view->vertex_label(source, element.edge->to), view);
        write_member(out, ",\"outVLabel\":", view->vertex_label(source, element.edge->from), view);
        write_term(out, ",\"inV\":", element.edge->to, view);
        write_term(out, ",\"outV\":", element.edge->from, view);
    }
    else
    {
        write_term(out, ",\"value\":", element.property->value, view);
        write_term(out, ",\"label\":", element.property->key, view);
    }
    write_properties(out, element, view);
    appendStringInfoChar(out, '}');
}

static void
write_scalar(StringInfo out, Value value)
{
    bool quoted = !value_is_number(value) || (value_is_real(value) && !isfinite(value.real));

    if (quoted)
        appendStringInfoChar(out, '"');
    value_print_exact(out, value);
    if (quoted)
        appendStringInfoChar(out, '"');
}

static void
write_content(StringInfo out, Value value, const ElementView *view)
{
    switch (value.type)
    {
        case VALUE_VERTEX:
        case VALUE_EDGE:
        case VALUE_VERTEX_PROPERTY:
            write_element(out, value, view);
            break;
        case VALUE_PROPERTY:
            write_term(out, "{\"key\":", value.property->key, view);
            write_term(out, ",\"value\":", value.property->value, view);
            appendStringInfoChar(out, '}');
            break;
        case VALUE_PATH:
            write_path(out, value.path, view);
            break;
        case VALUE_SET:
        case VALUE_LIST:
            write_items(out, value.list, view);
            break;
        case VALUE_MAP:
            write_pairs(out, value.map->keys.members.items, value.map->values, map_count(value.map),
                        view);
            break;
        case VALUE_TREE:
            write_tree(out, value.map, view);
            break;
        case VALUE_ENTRY:
            write_pairs(out, &value.entry->key, &value.entry->value, 1, view);
            break;
        case VALUE_SUBGRAPH:
            appendStringInfoString(out, "{\"vertices\":");
            write_items(out, &value.subgraph->vertices->members, view);
            appendStringInfoString(out, ",\"edges\":");
            write_items(out, &value.subgraph->edges->members, view);
            appendStringInfoChar(out, '}');
            break;
        default:
            write_scalar(out, value);
    }
}

void
value_write_graphson(StringInfo out, Value value, const ElementView *view)
{
    check_stack_depth();
    query_tick();
    if (value.type == VALUE_STRING || value.type == VALUE_OPAQUE)
    {
        value = value_to_string(value, NULL);
        text_append_json(out, value.string, value.length);
    }
    else if (value.type <= VALUE_BOOLEAN)
        value_print(out, value, NULL);
    else
    {
        appendStringInfoString(out, "{\"@type\":\"");
        appendStringInfoString(out, graphson_type_name(value));
        appendStringInfoString(out, "\",\"@value\":");
        write_content(out, value, view);
        appendStringInfoChar(out, '}');
    }
}
