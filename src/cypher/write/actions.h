/* actions.h: what each clause that writes does for one row. Their expressions are bound ones. */
#ifndef CYPHER_ACTIONS_H
#define CYPHER_ACTIONS_H

#include "cypher/operators/operators.h"
#include "cypher/write/bulk_delete.h"

/* One step of creating a pattern: a node, a relationship, or the value of a named path. */
typedef struct Creation
{
    Span span;
    Variable variable;
    const Expression *path;
    const Expression *properties; /* or NULL */
    List *labels;                 /* of C strings: a node's, or a relationship's one type */
    Variable from;                /* NO_VARIABLE for a node */
    Variable to;
} Creation;

typedef struct WriteAction
{
    RowAction base;
    Execution *execution;
    const Clause *clause;
    List *creations;
    List *changes; /* of Change; for MERGE, those on a match */
    List *on_create;
    List *targets;
    BulkDelete *bulk; /* of those that go together, at the clause's end; or NULL */

    /* For an action with a branch, which gives the variables of base.binds. */
    InputRef *columns;
    TermId *matches; /* each a count and then those */
    int64 capacity;
} WriteAction;

/* Sets the functions of an action from the kind of its clause. Its branch must be prepared. */
extern void write_action_finish(WriteAction *action);

#endif
