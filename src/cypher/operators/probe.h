/*
 * probe.h: a condition on one element, as ranges of the store's index.
 *
 * The ranges hold every element that passes, and may hold others, so a filter must follow. That
 * also drops a key with several values, which a probe for one value may find more than once.
 */
#ifndef CYPHER_PROBE_H
#define CYPHER_PROBE_H

#include "cypher/exec/evaluate.h"
#include "cypher/exec/value_index.h"
#include "cypher/functions/points.h"
#include "store/spatial/spatial.h"

typedef enum ProbeKind
{
    PROBE_EQUAL,    /* to first; or if is_list, to any of its items */
    PROBE_IDENTITY, /* the same, of the element itself or of its id */
    PROBE_BETWEEN,  /* first and second, of which either may be NULL */
    PROBE_PRESENT,
    PROBE_MEETS,    /* the box around the geometry first */
    PROBE_NEAR,     /* within second metres of first */
    PROBE_AROUND,   /* points within the distance second of the point first */
    PROBE_BOX,      /* points between the corners first and second */
    PROBE_LABELS,   /* any of those that are the strings of first */
    PROBE_COMPUTED, /* first equals second, which reads only the node, and no other variable */
} ProbeKind;

#define probe_is_spatial(probe) ((probe)->kind >= PROBE_MEETS && (probe)->kind <= PROBE_BOX)

typedef struct Probe
{
    ProbeKind kind;
    TermId key;
    const Expression *first;
    const Expression *second;
    bool is_list;
    TypeSet type;  /* of the element */
    bool is_fixed; /* its ranges hold for every row */
    SpatialSearch *spatial;
    int64 unordered; /* how many values it has sought among those stored in no order */

    /* For PROBE_COMPUTED: the nodes that a branch gives, by what second gives for its rows. */
    Variable element;
    Operator *branch;
    ValueIndex *nodes;

    /* What probe_aim found: ascending ranges of objects, or else of elements. */
    TermRange *ranges;
    int64 count;
    int64 capacity;
    bool may_repeat; /* an element that passes may be found twice */
} Probe;

static inline bool
probe_finds_elements(const Probe *probe)
{
    return probe->kind == PROBE_IDENTITY || probe->kind == PROBE_COMPUTED;
}

/* Where a spatial probe looks. False if only the filter can tell. */
extern bool probe_region(ProbeKind kind, Value first, Value second, PointRegion *region);

/* The variables that must be bound for it. */
extern VariableSet *probe_add_reads(VariableSet *set, const Probe *probe);

/* Works out the ranges for a row, which may be NULL if the expressions read none. */
extern void probe_aim(Probe *probe, Execution *execution, const TermId *row);

/* For choosing among probes: how many facts are in them, or some number above enough. */
extern int64 probe_count(const Probe *probe, Execution *execution, int64 enough);

/* The same with no limit, for a fixed probe, which may drop the ranges that have none. */
extern int64 probe_narrow(Probe *probe, Execution *execution);

/* lookup.c: binds an element to what the rarest of some probes finds for each row. */
extern Operator *index_lookup_create(Execution *execution, Variable element, List *probes);

#endif
