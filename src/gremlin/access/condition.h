/* condition.h: the test of a has() step or one of its kin, and its use of the index. */
#ifndef GREMLIN_CONDITION_H
#define GREMLIN_CONDITION_H

#include "gremlin/access/view.h"
#include "gremlin/exec/stage.h"
#include "gremlin/predicate/predicate.h"
#include "value/id_set.h"

typedef enum ConditionKind
{
    CONDITION_PROPERTY, /* some property under key passes */
    CONDITION_LABEL,
    CONDITION_ID,
    CONDITION_KEY, /* of a property */
    CONDITION_VALUE
} ConditionKind;

typedef struct Condition
{
    Run *run;
    ConditionKind kind;
    Value key;
    Predicate *predicate; /* NULL passes any value */
    bool assured;         /* the scan before it gives only what passes */

    Access *access;
    const ValueList *alternatives; /* of an id or a label that is given outright */
    bool id_as_text;
    IdSet terms; /* those alternatives, for elements of terms_type */
    ValueType terms_type;
    uint64 terms_version;

    int64 probes;   /* of the store, for one element each */
    IdSet *passing; /* once that has become cheaper, every element that passes */
    ValueType passing_type;
} Condition;

/* From a bound step. */
extern Condition *condition_create(Run *run, const Step *step);

extern bool condition_test(Condition *condition, Value value);

/* For a condition on a property: whether a fact with this object is one that passes. */
extern bool condition_passes_term(const Condition *condition, TermId object);

/* The condition of a has() stage or the like; NULL for any other stage. */
extern Condition *stage_condition(const Stage *stage);

/* Where the store keeps the elements that may pass a condition on a property or a label. */
typedef struct Lookup
{
    Condition *condition;
    ValueType type;   /* of the elements */
    TermId predicate; /* of their facts, unless those are edges */
    int range_count;  /* negative if any object may pass */
    TermRange *ranges;
    int64 estimate; /* at least as many as pass, but for a graph over tables a guess */
} Lookup;

/* False if the condition cannot be looked up. Allocates in the current memory context. */
extern bool lookup_prepare(Condition *condition, ValueType type, Lookup *lookup);

/* Whether each element that passes is found by one fact, so that lookup_count is their number. */
extern bool lookup_is_exact(const Lookup *lookup);
extern int64 lookup_count(const Lookup *lookup);

/*
 * Visits each element that passes. If in_order, that is once each and by id. Otherwise it may come
 * several times, unless the lookup is exact. edge is NULL unless it is known without a look-up.
 */
typedef bool (*TermVisitor)(void *context, TermId element, const ValueEdge *edge);
extern bool lookup_each(const Lookup *lookup, bool in_order, TermVisitor visit, void *context);

#endif
