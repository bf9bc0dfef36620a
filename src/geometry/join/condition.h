/* condition.h: the calls that a tree of boxes can help to answer. */
#ifndef GEOMETRY_JOIN_CONDITION_H
#define GEOMETRY_JOIN_CONDITION_H

#include "nodes/primnodes.h"

#include "geometry/relate/planar.h"

typedef enum ConditionKind
{
    CONDITION_BOXES_MEET, /* && */
    CONDITION_ON_BOXES,   /* other operators on boxes, which like && ignore the SRID */
    CONDITION_ON_SHAPES,
    CONDITION_ON_EARTH, /* of geographies, with any distance in metres */
    CONDITION_WITHIN_DISTANCE,
    CONDITION_DISTANCE /* no condition, but what a search for the nearest orders by */
} ConditionKind;

/* A strict function of two geometries, which is false unless their boxes meet or are in reach. */
typedef struct Condition
{
    const char *symbol;
    ConditionKind kind;
    bool empties_match;

    /* If that argument is polygons and the other a point, the Locations for which it holds. */
    uint8 holds_at[2];

    Oid function;
    Expr *arguments[2];
    Expr *distance; /* NULL if there is none */
    Datum option;   /* a constant fourth argument */
    int argument_count;
} Condition;

/* False for any other expression. */
extern bool condition_read(Condition *condition, const Expr *call);

#endif
