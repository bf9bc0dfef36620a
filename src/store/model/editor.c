/* editor.c: changes to elements, as changes to facts. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "store/change.h"
#include "store/cursor.h"
#include "store/model/editor.h"
#include "store/model/labels.h"
#include "store/model/value_terms.h"

Editor
editor_open(Graph *graph, MemoryContext memory, Partition partition)
{
    graph_require_model(graph, MODEL_PROPERTY);
    return (Editor){graph, memory, partition};
}

static char *
printed(const Editor *editor, Value value)
{
    TermReader terms = graph_term_reader(editor->graph);

    return value_to_cstring(value, &terms);
}

FactCursor *
editor_cursor(Editor *editor, FactOrder order)
{
    if (editor->cursors[order] == NULL)
    {
        MemoryContext outer = MemoryContextSwitchTo(editor->memory);

        editor->cursors[order] = cursor_open(editor->graph, order, WANT_ALL);
        MemoryContextSwitchTo(outer);
    }
    return editor->cursors[order];
}

static void
check_name(Value name, const char *what)
{
    if (value_is_null(name))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s can not be null", what);
    if (name.type != VALUE_STRING)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s must be a String, not %s", what,
             value_type_name(name.type));
    if (name.length == 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s can not be empty", what);
    if (name.string[0] == '~')
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s can not be a hidden key: %s", what,
             text_excerpt(name.string, name.length));
}

void
check_label(Value label)
{
    check_name(label, "Label");
}

void
check_key(Value key)
{
    check_name(key, "Property key");
}

static TermId
label_term(Editor *editor, TermTag tag, Value label, const char *fallback)
{
    if (value_is_null(label))
        label = value_cstring(fallback);
    check_label(label);
    return name_add(editor->graph, tag, label.string, label.length);
}

/* The term for a new element, with the type of its id on record. */
static TermId
new_element(Editor *editor, TermTag kind, Value id, const char *what)
{
    Graph *graph = editor->graph;
    Fact fact;

    if (value_is_null(id))
        return element_term_new(graph, kind);

    TermId element = element_term_add_id(graph, kind, id);
    if (element_exists(graph, element))
        fail(ERRCODE_DATA_EXCEPTION, "%s with id already exists: %s", what, printed(editor, id));
    if (!value_is_element(id) && element_id_fact(element, value_term_add(graph, id), &fact))
        graph_add(graph, &fact);
    return element;
}

Value
editor_add_vertex(Editor *editor, Value id, Value label)
{
    TermId name = label_term(editor, TAG_VERTEX_LABEL, label, DEFAULT_VERTEX_LABEL);
    TermId vertex = new_element(editor, TAG_VERTEX, id, "Vertex");

    graph_add_new(editor->graph, &(Fact){{vertex, TERM_LABEL, name}});
    return value_vertex(vertex);
}

Value
editor_add_labelled_vertex(Editor *editor, const Value *labels, int count)
{
    Value vertex;

    if (count > 0)
        vertex = editor_add_vertex(editor, value_null(), labels[0]);
    else
    {
        vertex = value_vertex(element_term_new(editor->graph, TAG_VERTEX));
        graph_add_new(editor->graph, &(Fact){{vertex.vertex, TERM_LABEL, TERM_NO_LABEL}});
    }
    for (int i = 1; i < count; i++)
        editor_add_label(editor, vertex.vertex, labels[i]);
    return vertex;
}

bool
editor_add_label(Editor *editor, TermId vertex, Value label)
{
    check_label(label);
    return vertex_add_label(editor->graph, vertex,
                            name_add(editor->graph, TAG_VERTEX_LABEL, label.string, label.length));
}

bool
editor_remove_label(Editor *editor, TermId vertex, Value label)
{
    check_label(label);

    TermId term = name_find(editor->graph, TAG_VERTEX_LABEL, label.string, label.length);

    return term != TERM_NONE && vertex_remove_label(editor->graph, vertex, term);
}

Value
editor_add_edge(Editor *editor, Value id, Value label, TermId from, TermId to)
{
    TermId name = label_term(editor, TAG_EDGE_LABEL, label, "edge");
    TermId edge = new_element(editor, TAG_EDGE, id, "Edge");

    graph_add_new(editor->graph, &(Fact){{from, name, to, edge}});
    return value_edge(from, name, to, edge);
}

TermId
editor_find_vertex(Editor *editor, Value id)
{
    TermId vertex = element_term_of_id(editor->graph, TAG_VERTEX, id);

    return vertex != TERM_NONE && vertex_exists(editor->graph, vertex) ? vertex : TERM_NONE;
}

/* The fact of an edge or of either kind of property. */
static Fact
fact_of(Value value)
{
    if (value.type == VALUE_EDGE)
        return (Fact){{value.edge->from, value.edge->label, value.edge->to, value.edge->id}};

    const ValueProperty *property = value.property;
    return (Fact){{value_element_term(property->owner), property->key, property->value,
                   value.type == VALUE_VERTEX_PROPERTY ? property->id : TERM_NONE}};
}

void
editor_require_element(Editor *editor, Value element)
{
    if (!value_is_element(element))
        fail(ERRCODE_DATA_EXCEPTION,
             "property() needs a vertex, an edge or a vertex property, not %s",
             value_type_name(element.type));

    Fact fact =
        element.type == VALUE_VERTEX ? (Fact){{element.vertex, TERM_LABEL}} : fact_of(element);
    if (!graph_first(editor->graph, ORDER_SPOX, &fact, element.type == VALUE_VERTEX ? 2 : 4, &fact))
        fail(ERRCODE_DATA_EXCEPTION, "%s with id %s was removed", value_type_name(element.type),
             value_to_cstring(term_value(editor->graph, value_element_term(element)), NULL));
}

static void
set_meta_properties(Editor *editor, Value property, const ValueMap *meta)
{
    for (int i = 0; meta != NULL && i < map_count(meta); i++)
        if (!value_is_token(map_key(meta, i), TOKEN_T_ID))
            editor_set(editor, property, TOKEN_CARDINALITY_SINGLE, map_key(meta, i),
                       meta->values[i], NULL);

    /* The vertex's own partition stays unmarked, and so out of sight. */
    if (editor->partition.holds_properties &&
        !value_same(term_value_peek(editor->graph, property.property->key), editor->partition.key))
        editor_set(editor, property, TOKEN_CARDINALITY_SINGLE, editor->partition.key,
                   editor->partition.name, NULL);
}

void
editor_set(Editor *editor, Value element, Token cardinality, Value key, Value value,
           const ValueMap *meta)
{
    Graph *graph = editor->graph;
    bool of_vertex = element.type == VALUE_VERTEX;

    query_tick();
    check_key(key);

    Fact fact = {{value_element_term(element), name_add(graph, TAG_KEY, key.string, key.length)}};
    if (!of_vertex || cardinality == TOKEN_CARDINALITY_SINGLE)
        properties_remove(graph, fact.subject, fact.predicate);
    if (value_is_null(value))
        return;

    fact.object = value_term_add(graph, value);
    if (!of_vertex)
    {
        graph_add(graph, &fact);
        return;
    }

    Fact found;
    if (cardinality == TOKEN_CARDINALITY_SET && graph_first(graph, ORDER_SPOX, &fact, 3, &found))
        fact = found;
    else
    {
        const Value *id = meta != NULL ? map_find(meta, value_token(TOKEN_T_ID)) : NULL;

        fact.extra =
            new_element(editor, TAG_PROPERTY, id != NULL ? *id : value_null(), "Vertex property");
        graph_add_new(graph, &fact);
    }
    set_meta_properties(editor, value_property(element, fact.predicate, fact.object, fact.extra),
                        meta);
}

void
editor_drop(Editor *editor, Value value)
{
    if (value.type == VALUE_VERTEX)
        vertex_remove(editor->graph, value.vertex);
    else if (value.type == VALUE_EDGE || value_is_property(value))
    {
        Fact fact = fact_of(value);

        if (graph_contains(editor->graph, &fact))
            element_remove(editor->graph, &fact);
    }
    else
        fail(ERRCODE_DATA_EXCEPTION, "The incoming object is not removable: %s",
             printed(editor, value));
}
