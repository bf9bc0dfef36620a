/*
 * route.h: one range of facts for each element: its edges in one direction or its properties,
 * under one name or under all.
 *
 * A route starts by probing the store for each element. Once that has cost as much as reading all
 * its facts in order would, it does so, into arrays that an element's id indexes.
 */
#ifndef GREMLIN_ROUTE_H
#define GREMLIN_ROUTE_H

#include "gremlin/exec/run.h"
#include "store/cursor.h"

typedef enum RouteDetail
{
    DETAIL_COUNT,
    DETAIL_ENDS,
    DETAIL_ALL
} RouteDetail;

/* Some facts of one element. What the detail does not include is not set. */
typedef struct Slice
{
    int64 count;
    const TermId *ends; /* the vertices at the far end, or the values */
    const TermId *ids;
    const TermId *names; /* NULL if the route has a name */
} Slice;

typedef struct Unpacked
{
    TermId base;
    uint64 span;    /* it has the elements from base to just below base + span */
    uint32 *starts; /* in all, of each element's facts; one more entry marks the end */
    Slice all;
    RouteDetail detail;
    const struct Route *route; /* the one that made it, though others like it may use it */
} Unpacked;

/* Zero it and set the first four members. */
typedef struct Route
{
    Run *run;
    TermTag tag;       /* TAG_EDGE_LABEL or TAG_KEY */
    const Value *name; /* NULL for all */
    bool inward;

    TermId predicate;
    uint64 looked_up; /* one more than the graph's version when predicate was looked for */
    FactCursor *cursors[DETAIL_ALL + 1];
    FactCursor *reading; /* NULL if the last slice was all there is */
    int64 probes;
    Unpacked unpacked;
} Route;

extern bool route_probe(Route *route, TermId element, RouteDetail detail, Slice *slice);
extern bool route_continue(Route *route, Slice *slice);

/* The first slice, which for DETAIL_COUNT is the only one. False if there are no facts. */
static inline bool
route_first(Route *route, TermId element, RouteDetail detail, Slice *slice)
{
    const Unpacked *unpacked = &route->unpacked;
    uint64 position = element - unpacked->base;

    if (position >= unpacked->span || detail > unpacked->detail)
        return route_probe(route, element, detail, slice);

    uint32 start = unpacked->starts[position];
    route->reading = NULL;
    slice->count = unpacked->starts[position + 1] - start;
    if (detail >= DETAIL_ENDS)
        slice->ends = unpacked->all.ends + start;
    if (detail == DETAIL_ALL)
    {
        slice->ids = unpacked->all.ids + start;
        slice->names = unpacked->all.names == NULL ? NULL : unpacked->all.names + start;
    }
    return slice->count > 0;
}

/* The next slice, which replaces the last. */
static inline bool
route_next(Route *route, Slice *slice)
{
    return route->reading != NULL && route_continue(route, slice);
}

/* A fact of a slice with DETAIL_ALL. */
static inline Fact
route_fact(const Route *route, TermId element, const Slice *slice, int64 position)
{
    TermId end = slice->ends[position];

    return (Fact){.subject = route->inward ? end : element,
                  .predicate = slice->names == NULL ? route->predicate : slice->names[position],
                  .object = route->inward ? element : end,
                  .extra = slice->ids[position]};
}

/* How many of an element's facts have this far end. */
extern int64 route_count_to(Route *route, TermId element, TermId end);

#endif
