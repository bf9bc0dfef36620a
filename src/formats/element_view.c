/* element_view.c: shows a property graph's elements to the writers of values. */
#include "graticule.h"

#include "formats/element_view.h"
#include "store/cursor.h"
#include "store/model/elements.h"
#include "store/model/value_terms.h"

static Value
stored_label(void *graph, TermId vertex)
{
    TermId label = vertex_label(graph, vertex);

    /* A traversal may return a vertex that it has dropped. */
    return label == TERM_NONE ? value_cstring(DEFAULT_VERTEX_LABEL) : term_value(graph, label);
}

/* The properties of one key come in the order in which they were added, which their ids keep. */
static int
compare_properties(const void *a, const void *b)
{
    const ValueProperty *left = ((const Value *) a)->property;
    const ValueProperty *right = ((const Value *) b)->property;

    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->id > right->id) - (left->id < right->id);
}

static ValueList *
stored_properties(void *graph, Value element)
{
    FactCursor *cursor = cursor_open(graph, ORDER_SPOX, WANT_ALL);
    ValueList *properties = value_list_create(4);
    Fact fact = {.subject = value_element_term(element)};

    cursor_seek_range(cursor, &fact, 1, term_tag_range(TAG_KEY));
    while (cursor_next_fact(cursor, &fact))
        value_list_add(properties,
                       value_property(element, fact.predicate, fact.object, fact.extra));
    cursor_close(cursor);
    qsort(properties->items, properties->count, sizeof(Value), compare_properties);
    return properties;
}

ElementView
element_view_of_graph(Graph *graph)
{
    return (ElementView){graph_term_reader(graph), stored_label, stored_properties};
}

ValueMap *
element_view_properties(const ElementView *view, Value element)
{
    const ValueList *properties = view->properties(view->terms.source, element);
    ValueMap *by_key = map_create(properties->count);

    for (int i = 0; i < properties->count; i++)
    {
        Value property = properties->items[i];
        bool added;
        Value *group =
            map_slot(by_key, value_read_term(&view->terms, property.property->key), &added);

        if (added)
            *group = value_list(value_list_create(1));
        value_list_add(group->list, property);
    }
    return by_key;
}

Value
element_view_id(const ElementView *view, Value element)
{
    TermId term = value_element_term(element);

    return term == TERM_NONE ? value_null() : value_read_term(&view->terms, term);
}
