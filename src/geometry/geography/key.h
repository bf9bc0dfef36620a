/*
 * key.h: the box by which a geography is indexed, and the region that an index searches.
 *
 * Both are in the space around the unit sphere, where the antimeridian and the poles are nothing
 * special and a straight distance is a chord.
 */
#ifndef GEOGRAPHY_KEY_H
#define GEOGRAPHY_KEY_H

#include "geometry/geography/geography.h"

#define OVERLAP_STRATEGY 3
#define REGION_STRATEGY 4

/* Inside out, as EMPTY_BOX is. */
#define EMPTY_SPACE_BOX                                                                            \
    ((SpaceBox){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/* A varlena. It is the places within reach of the box, and of one of the caps if there are any. */
typedef struct Region
{
    int32 vl_len_;
    int32 cap_count;
    double reach;
    SpaceBox box;
    Cap caps[FLEXIBLE_ARRAY_MEMBER]; /* their radii include the reach */
} Region;

extern SpaceBox space_box_of_datum(Datum geography);

static inline bool
space_box_is_empty(const SpaceBox *box)
{
    return !(box->low[0] <= box->high[0]);
}

static inline bool
space_boxes_meet(const SpaceBox *a, const SpaceBox *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->low[axis] > b->high[axis] || b->low[axis] > a->high[axis])
            return false;
    return true;
}

/* Infinite if either is empty. */
static inline double
space_boxes_gap_squared(const SpaceBox *a, const SpaceBox *b)
{
    double total = 0;

    for (int axis = 0; axis < 3; axis++)
    {
        double below = (double) a->low[axis] - b->high[axis];
        double above = (double) b->low[axis] - a->high[axis];
        double gap = Max(below, above);

        gap = Max(gap, 0);
        total += gap * gap;
    }
    return total;
}

/* Detoasts, and checks the size. */
extern const Region *region_from_datum(Datum datum);

extern bool region_meets_box(const Region *region, const SpaceBox *box);

#endif
