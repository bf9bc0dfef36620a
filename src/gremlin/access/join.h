/*
 * join.h: answers V().where(predicate).by(key) from an index, for each traverser that V() is given.
 *
 * The where() compares a property or the id of the scanned element with a label from before the
 * scan, as in V().as('a').V().where(geoWithin('a')).by('at'). It still tests what the index finds.
 */
#ifndef GREMLIN_JOIN_H
#define GREMLIN_JOIN_H

#include "gremlin/access/condition.h"
#include "gremlin/exec/child.h"

typedef struct Join
{
    ValueType type;
    Condition *condition; /* on the scanned element; its predicate changes with each traverser */
    const Predicate *predicate;
    bool conversely; /* the scanned element is the predicate's operand */
    const Symbol *outer;
    const Symbol *own; /* NULL if the where() starts at the traverser's own value */
    Child *outer_by;
} Join;

/* For the create function of V() or E(). NULL if no such where() follows. */
extern Join *join_create(Stage *scan, ValueType type);

/* Finds the elements that may pass, in order. False if there might be limit of them or more. */
extern bool join_partners(Join *join, const Traverser *traverser, int64 limit, IdMap *partners);

#endif
