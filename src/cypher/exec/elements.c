/* elements.c: the properties, labels and ends of elements, from the store's facts. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "cypher/exec/elements.h"
#include "cypher/exec/removed_edges.h"
#include "cypher/functions/points.h"
#include "cypher/temporal/components.h"
#include "formats/element_view.h"
#include "store/model/labels.h"
#include "store/model/value_terms.h"

void
cypher_require_element(const Execution *execution, TermId element)
{
    if (cypher_is_deleted(execution, element))
        cypher_fail(DELETED_ENTITY, "the %s has been deleted",
                    term_is_vertex(element) ? "node" : "relationship");
}

static int
compare_ages(const void *a, const void *b)
{
    TermId left = ((const Fact *) a)->extra;
    TermId right = ((const Fact *) b)->extra;

    return (left > right) - (left < right);
}

/* The values of a key, in the order in which they were added. */
static TermId
list_of_values(Execution *execution, const Fact *key)
{
    MemoryContext outer = execution_enter(execution);
    FactCursor *cursor = editor_cursor(&execution->editor, ORDER_PSOX);
    ValueList *values = value_list_create(2);
    Fact *facts = NULL;
    int64 capacity = 0;
    int64 count = 0;

    cursor_seek(cursor, key, 2);
    for (Fact fact; cursor_next_fact(cursor, &fact); facts[count++] = fact)
        facts = array_grow(facts, &capacity, count + 1, sizeof(Fact));
    qsort(facts, count, sizeof(Fact), compare_ages);
    for (int64 i = 0; i < count; i++)
        value_list_add(values, execution_value(execution, facts[i].object));

    TermId term = execution_term(execution, value_list(values));

    execution_leave(execution, outer);
    return term;
}

TermId
cypher_property_term(Execution *execution, TermId element, TermId key)
{
    Fact sought = {.subject = element, .predicate = key};
    FactBatch batch;

    if (unlikely(execution->properties == NULL))
    {
        MemoryContext outer = MemoryContextSwitchTo(execution->memory);

        execution->properties = cursor_open(execution->graph, ORDER_PSOX, WANT_OBJECT);
        MemoryContextSwitchTo(outer);
    }
    cypher_require_element(execution, element);
    cursor_seek(execution->properties, &sought, 2);
    if (!cursor_next(execution->properties, &batch))
        return TERM_NONE;

    TermId value = batch.column[FACT_OBJECT][0];

    if (batch.count > 1 || cursor_next(execution->properties, &batch))
        return list_of_values(execution, &sought);
    return execution_stored_term(execution, value);
}

ValueMap *
cypher_properties(Execution *execution, TermId element)
{
    ElementView view = element_view_of_graph(execution->graph);
    ValueMap *properties = element_view_properties(&view, cypher_element(element));

    for (int i = 0; i < map_count(properties); i++)
    {
        ValueList *group = properties->values[i].list;

        for (int j = 0; j < group->count; j++)
            group->items[j] = execution_value(execution, group->items[j].property->value);
        if (group->count == 1)
            properties->values[i] = group->items[0];
    }
    return properties;
}

const ValueMap *
cypher_members(Execution *execution, Value owner)
{
    if (owner.type == VALUE_MAP)
        return owner.map;
    if (!value_is_element(owner))
        cypher_fail(TYPE_ERROR(InvalidArgumentType),
                    "expected a map, a node or a relationship but found %s",
                    cypher_type_name(owner));
    cypher_require_element(execution, value_element_term(owner));
    return cypher_properties(execution, value_element_term(owner));
}

Value
cypher_member(Execution *execution, Value owner, Value name, TermId key)
{
    if (value_is_null(owner))
        return owner;
    if (owner.type == VALUE_MAP)
    {
        const Value *found = map_find(owner.map, name);

        return found != NULL ? *found : value_null();
    }
    if (value_is_temporal(owner))
        return temporal_component(owner, name);
    if (owner.type == VALUE_GEOMETRY)
        return point_component(owner, name);
    if (!value_is_element(owner))
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "%s has no property \"%s\"",
                    cypher_type_name(owner), text_excerpt(name.string, name.length));
    if (key == TERM_NONE)
        key = name_find(execution->graph, TAG_KEY, name.string, name.length);
    return execution_value(execution,
                           cypher_property_term(execution, value_element_term(owner), key));
}

Value
cypher_whole_relationship(Execution *execution, TermId id)
{
    Fact fact;

    if (cypher_is_deleted_singly(execution, id))
        return value_edge_at(
            list_nth(execution->deleted_edges, id_map_get(&execution->deleted, id) - 1));

    bool is_known = element_fact(execution->graph, id, &fact);

    for (int i = 0; !is_known && i < list_length(execution->removed_edges); i++)
        is_known = removed_edges_find(list_nth(execution->removed_edges, i), id, &fact);
    if (!is_known)
        cypher_fail(DELETED_ENTITY, "the relationship has been deleted");
    return value_edge(fact.subject, fact.predicate, fact.object, id);
}

/* type is that of a relationship, or TERM_NONE for a node. */
static bool
matches_labels(Graph *graph, TermId element, TermId type, const LabelExpression *labels)
{
    bool deciding = labels->kind != LABEL_AND;

    check_stack_depth();
    if (labels->kind == LABEL_NAME)
        return type != TERM_NONE
                   ? type == term_retag(labels->term, TAG_EDGE_LABEL)
                   : vertex_has_label(graph, element, term_retag(labels->term, TAG_VERTEX_LABEL));
    if (labels->kind == LABEL_ANY)
        return type != TERM_NONE || term_tag(vertex_label(graph, element)) == TAG_VERTEX_LABEL;
    if (labels->kind == LABEL_NOT)
        return !matches_labels(graph, element, type, linitial(labels->operands));
    for (int i = 0; i < list_length(labels->operands); i++)
        if (matches_labels(graph, element, type, list_nth(labels->operands, i)) == deciding)
            return deciding;
    return !deciding;
}

bool
cypher_has_labels(Execution *execution, TermId element, const LabelExpression *labels)
{
    TermId type = term_is_edge(element) ? cypher_whole_relationship(execution, element).edge->label
                                        : TERM_NONE;

    return matches_labels(execution->graph, element, type, labels);
}

Value
cypher_element_id(Execution *execution, TermId element)
{
    return cypher_value(term_value(execution->graph, element));
}
