/* changes.h: Cypher's changes to a graph, one element at a time. They count what they do. */
#ifndef CYPHER_CHANGES_H
#define CYPHER_CHANGES_H

#include "cypher/exec/execution.h"

/* labels are C strings. */
extern TermId cypher_create_node(Execution *execution, const List *labels);
extern TermId cypher_create_relationship(Execution *execution, const char *type, TermId from,
                                         TermId to);

/* A null removes it. is_new says that the element is known to have no such property. */
extern void cypher_set_property(Execution *execution, TermId element, Value key, Value value,
                                bool is_new);

/* Sets those of a map, and if asked, removes all others. */
extern void cypher_set_properties(Execution *execution, TermId element, const ValueMap *properties,
                                  bool replaces);

extern void cypher_change_label(Execution *execution, TermId node, const char *label, bool adds);

/* A node, a relationship or a path. A node that still has relationships waits for them to go. */
extern void cypher_delete(Execution *execution, Value target, bool detaches);

extern bool cypher_has_relationships(Execution *execution, TermId node);

/* Removes the nodes that no longer wait. At the statement's end, any other is an error. */
extern void cypher_finish_deleting(Execution *execution, bool ends_statement);

#endif
