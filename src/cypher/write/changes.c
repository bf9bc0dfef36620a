/* changes.c: checks a change against Cypher's rules, and hands it to the store's editor. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "cypher/exec/elements.h"
#include "cypher/exec/value_index.h"
#include "cypher/write/changes.h"
#include "store/model/elements.h"
#include "store/model/value_terms.h"

/* Gremlin keeps the names that start with a tilde for itself. */
static Value
valid_name(Value name)
{
    if (name.length == 0 || name.string[0] == '~')
        cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue),
                    "\"%s\" cannot be a label, a type or a key, since it %s",
                    text_excerpt(name.string, name.length),
                    name.length == 0 ? "is empty" : "starts with \"~\"");
    return name;
}

TermId
cypher_create_node(Execution *execution, const List *labels)
{
    ValueSet *names = set_create(list_length(labels));

    for (int i = 0; i < list_length(labels); i++)
        set_add(names, valid_name(value_cstring(list_nth(labels, i))));
    execution->call->counts.nodes_created++;
    execution->call->counts.labels_added += names->members.count;
    return editor_add_labelled_vertex(&execution->editor, names->members.items,
                                      names->members.count)
        .vertex;
}

TermId
cypher_create_relationship(Execution *execution, const char *type, TermId from, TermId to)
{
    if (from == TERM_NONE || to == TERM_NONE)
        cypher_fail(ERROR_KIND(ERRCODE_NULL_VALUE_NOT_ALLOWED, SemanticError, MissingNode),
                    "cannot create a relationship of type \"%s\", since one of its nodes is null",
                    type);
    if (!term_is_vertex(from) || !term_is_vertex(to))
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "the ends of a relationship must be nodes");
    cypher_require_element(execution, from);
    cypher_require_element(execution, to);
    execution->call->counts.relationships_created++;
    return editor_add_edge(&execution->editor, value_null(), valid_name(value_cstring(type)), from,
                           to)
        .edge->id;
}

/* An integer is stored as narrow as Gremlin would write it. */
static Value
storable(Value value)
{
    if (value.type == VALUE_LONG)
        return value_whole(value.integer);
    if (value_is_null(value) || (cypher_type(value) & (TYPE_MAP | TYPE_ELEMENT | TYPE_PATH)))
        cypher_fail(TYPE_ERROR(InvalidPropertyType), "a property cannot hold %s%s",
                    cypher_type_name(value), value_is_null(value) ? " in a list" : "");
    if (value.type != VALUE_LIST)
        return value;

    ValueList *items = value_list_create(value.list->count);

    check_stack_depth();
    for (int i = 0; i < value.list->count; i++)
        value_list_add(items, storable(value.list->items[i]));
    return value_list(items);
}

void
cypher_set_property(Execution *execution, TermId element, Value key, Value value, bool is_new)
{
    Graph *graph = execution->graph;
    Value stored = value_is_null(value) ? value : storable(value);
    TermId old = is_new ? TERM_NONE
                        : cypher_property_term(execution, element,
                                               name_find(graph, TAG_KEY, key.string, key.length));

    if (value_is_null(value) && old == TERM_NONE)
        return;
    execution->call->counts.properties_set++;

    /* To write the same value again would only give other writers a conflict. */
    if (old != TERM_NONE && !value_is_null(value) && old == value_term_find(graph, stored))
        return;
    editor_set(&execution->editor, cypher_element(element),
               old == TERM_NONE ? TOKEN_CARDINALITY_LIST : TOKEN_CARDINALITY_SINGLE,
               valid_name(key), stored, NULL);
    note_stored_value(execution, key, stored);
}

void
cypher_set_properties(Execution *execution, TermId element, const ValueMap *properties,
                      bool replaces)
{
    const ValueMap *old = replaces ? cypher_properties(execution, element) : NULL;

    cypher_require_element(execution, element);
    for (int i = 0; old != NULL && i < map_count(old); i++)
        if (map_find(properties, map_key(old, i)) == NULL)
            cypher_set_property(execution, element, map_key(old, i), value_null(), false);
    for (int i = 0; i < map_count(properties); i++)
        cypher_set_property(execution, element, map_key(properties, i), properties->values[i],
                            false);
}

void
cypher_change_label(Execution *execution, TermId node, const char *label, bool adds)
{
    UpdateCounts *counts = &execution->call->counts;
    Value name = valid_name(value_cstring(label));

    cypher_require_element(execution, node);
    if (adds)
        counts->labels_added += editor_add_label(&execution->editor, node, name);
    else
        counts->labels_removed += editor_remove_label(&execution->editor, node, name);
}

static void
delete_relationship(Execution *execution, const Fact *fact)
{
    MemoryContext outer = MemoryContextSwitchTo(execution->memory);
    Value edge = value_edge(fact->subject, fact->predicate, fact->object, fact->extra);

    execution->deleted_edges =
        lappend(execution->deleted_edges, unconstify(ValueEdge *, edge.edge));
    *id_map_enter(&execution->deleted, fact->extra) = list_length(execution->deleted_edges);
    MemoryContextSwitchTo(outer);
    editor_drop(&execution->editor, edge);
    execution->call->counts.relationships_deleted++;
}

/* Returns whether the node is left with none. */
static bool
visit_relationships(Execution *execution, TermId node, bool deletes)
{
    for (int incoming = 0; incoming < 2; incoming++)
    {
        FactCursor *cursor = cursor_open(execution->graph, incoming ? ORDER_OPSX : ORDER_SPOX, 0);
        Fact fact = {.subject = node, .object = node};
        bool has_one;

        cursor_seek_range(cursor, &fact, 1, term_tag_range(TAG_EDGE_LABEL));
        while ((has_one = cursor_next_fact(cursor, &fact)) && deletes)
        {
            query_tick();
            delete_relationship(execution, &fact);
        }
        cursor_close(cursor);
        if (has_one)
            return false;
    }
    return true;
}

bool
cypher_has_relationships(Execution *execution, TermId node)
{
    return !visit_relationships(execution, node, false);
}

static void
delete_node(Execution *execution, TermId node, bool detaches)
{
    bool is_known = cypher_is_deleted(execution, node);

    if (visit_relationships(execution, node, detaches))
        editor_drop(&execution->editor, value_vertex(node));
    else if (!is_known)
        value_list_add(execution->connected, value_vertex(node));
    *id_map_enter(&execution->deleted, node) = 1;
    execution->call->counts.nodes_deleted += !is_known;
}

void
cypher_delete(Execution *execution, Value target, bool detaches)
{
    Fact fact;

    if (target.type == VALUE_VERTEX)
        delete_node(execution, target.vertex, detaches);
    else if (target.type == VALUE_EDGE && element_fact(execution->graph, target.edge->id, &fact))
        delete_relationship(execution, &fact);
    else if (target.type == VALUE_PATH)
        for (int parity = 1; parity >= 0; parity--)
            for (int i = parity; i < target.list->count; i += 2)
                cypher_delete(execution, target.list->items[i], detaches);
}

void
cypher_finish_deleting(Execution *execution, bool ends_statement)
{
    ValueList *nodes = execution->connected;
    int kept = ends_statement ? 0 : execution->connected_seen;

    for (int i = kept; i < nodes->count; i++)
    {
        query_tick();
        if (!cypher_has_relationships(execution, nodes->items[i].vertex))
            editor_drop(&execution->editor, nodes->items[i]);
        else
            nodes->items[kept++] = nodes->items[i];
    }
    nodes->count = execution->connected_seen = kept;
    if (ends_statement && kept > 0)
        ereport(
            ERROR,
            errkind(ERROR_KIND(ERRCODE_FOREIGN_KEY_VIOLATION, ConstraintVerificationFailed,
                               DeleteConnectedNode)),
            errmsg("cannot delete node %s, which still has relationships",
                   value_to_cstring(cypher_element_id(execution, nodes->items[0].vertex), NULL)),
            errhint("Delete them too, or use DETACH DELETE."));
}
