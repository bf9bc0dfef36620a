/*
 * elements.h: reads nodes and relationships.
 *
 * A key with several values is one list. The labels and properties of what the statement has
 * deleted cannot be read, but its id, its type and its ends can.
 */
#ifndef CYPHER_ELEMENTS_H
#define CYPHER_ELEMENTS_H

#include "cypher/exec/execution.h"
#include "store/model/elements.h"

static inline bool
cypher_is_deleted_singly(const Execution *execution, TermId element)
{
    return execution->deleted.count > 0 && id_map_get(&execution->deleted, element) != 0;
}

static inline bool
cypher_is_deleted(const Execution *execution, TermId element)
{
    bool may_be_absent =
        term_is_vertex(element) ? execution->has_removed_nodes : execution->removed_edges != NIL;

    return cypher_is_deleted_singly(execution, element) ||
           (may_be_absent && !element_exists(execution->graph, element));
}

/* Whatever the id, which in a damaged graph may be anything, the result is an element. */
static inline Value
cypher_element(TermId element)
{
    return term_is_edge(element) ? cypher_relationship(element) : value_vertex(element);
}

/* Raises an error if it has been deleted. */
extern void cypher_require_element(const Execution *execution, TermId element);

/* The id, for a row, of the value under a key. */
extern TermId cypher_property_term(Execution *execution, TermId element, TermId key);

/* A new map, which is empty for what has been deleted. */
extern ValueMap *cypher_properties(Execution *execution, TermId element);

/* The properties of an element, or a map as it is. */
extern const ValueMap *cypher_members(Execution *execution, Value owner);

/* owner.name or owner[name]. key is the name's term, or TERM_NONE to have it looked up. */
extern Value cypher_member(Execution *execution, Value owner, Value name, TermId key);

/* A relationship with its type and its ends. */
extern Value cypher_whole_relationship(Execution *execution, TermId id);

/* labels must be a bound copy. */
extern bool cypher_has_labels(Execution *execution, TermId element, const LabelExpression *labels);

/* What id() gives. elementId() is its text. */
extern Value cypher_element_id(Execution *execution, TermId element);

#endif
