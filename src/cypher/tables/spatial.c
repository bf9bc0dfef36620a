/* spatial.c: calls the SQL predicate where the SRIDs are known to agree, and else compares boxes.
 */
#include "graticule.h"

#include "cypher/operators/probe.h"
#include "cypher/tables/spatial.h"
#include "geometry/geometry.h"
#include "geometry/typmod.h"
#include "store/spatial/spatial.h"
#include "tables/values.h"

static bool
geometry_at(const Translation *translation, const Expression *call, int number,
            ColumnOperand *operand)
{
    return column_at(translation, call, number, operand) && operand->column != NULL &&
           column_is_geometry(operand->column);
}

/* A constant of no SRID takes the column's, as in Cypher. NULL if SQL might find that they differ.
 */
static const char *
geometry_in(const Translation *translation, const Expression *call, int number, int32 srid)
{
    ColumnOperand operand;
    Value value;

    if (geometry_at(translation, call, number, &operand))
        return typmod_srid(operand.column->modifier) == srid
                   ? sql_column(operand.alias, operand.column)
                   : NULL;
    if (!constant_at(translation, call, number, &value) || value.type != VALUE_GEOMETRY)
        return NULL;

    Geometry *geometry = geometry_copy((const Geometry *) value.geometry);

    if (geometry_srid(geometry) != srid && geometry_srid(geometry) != SRID_UNKNOWN)
        return NULL;
    return sql_parameter(translation->parameters, geometry_type_oid(),
                         PointerGetDatum(geometry_set_srid(geometry, srid)));
}

static bool
needs_contact(const Expression *call)
{
    return expression_calls(call, "geo.intersects") || expression_calls(call, "geo.within") ||
           expression_calls(call, "geo.contains");
}

const char *
translate_relation(const Translation *translation, const Expression *call)
{
    ColumnOperand operand;

    if (!needs_contact(call) || (!geometry_at(translation, call, 0, &operand) &&
                                 !geometry_at(translation, call, 1, &operand)))
        return NULL;

    int32 srid = typmod_srid(operand.column->modifier);
    const char *first = srid == SRID_UNKNOWN ? NULL : geometry_in(translation, call, 0, srid);
    const char *second = first == NULL ? NULL : geometry_in(translation, call, 1, srid);

    return second == NULL ? NULL
                          : psprintf("graticule.st_%s(%s, %s)",
                                     call->function->name + strlen("geo."), first, second);
}

/* Longitudes a whole turn apart are one place. */
static const char *
meets_region(const Translation *translation, ColumnOperand operand, PointRegion region)
{
    Box boxes[MOST_TURNED_BOXES] = {region.box};
    int count = region.is_on_earth ? spatial_turn_box(region.box, boxes) : 1;
    const char *test = NULL;

    for (int i = 0; i < count; i++)
    {
        const char *meets =
            column_meets_box(translation->parameters, operand.alias, operand.column, boxes[i]);

        test = test == NULL ? meets : psprintf("%s OR %s", test, meets);
    }
    return psprintf("(%s)", test);
}

/* The call's argument at side is the column, and the other gives the region. */
static const char *
narrow_side(const Translation *translation, const Expression *call, int side, ProbeKind kind,
            Value second)
{
    PointRegion region;
    ColumnOperand operand;
    ColumnOperand other;
    Value first;

    if (!geometry_at(translation, call, side, &operand))
        return NULL;
    if (kind == PROBE_MEETS && geometry_at(translation, call, !side, &other))
        return psprintf("%s " SQL_BOXES_MEET " %s", sql_column(operand.alias, operand.column),
                        sql_column(other.alias, other.column));
    if (!constant_at(translation, call, !side, &first) ||
        !probe_region(kind, first, second, &region) || box_is_empty(region.box))
        return NULL;
    return meets_region(translation, operand, region);
}

static const char *
narrow_call(const Translation *translation, const Expression *call, ProbeKind kind, Value second)
{
    const char *test = narrow_side(translation, call, 0, kind, second);

    return test != NULL || kind == PROBE_BOX ? test
                                             : narrow_side(translation, call, 1, kind, second);
}

const char *
narrow_to_boxes(const Translation *translation, const Expression *condition)
{
    ExpressionKind kind = condition->kind;
    bool is_box = expression_calls(condition, "point.withinBBox");
    Value second;

    if (needs_contact(condition))
        return narrow_call(translation, condition, PROBE_MEETS, value_null());
    if (is_box || expression_calls(condition, "geo.withinDistance"))
        return constant_at(translation, condition, 2, &second)
                   ? narrow_call(translation, condition, is_box ? PROBE_BOX : PROBE_NEAR, second)
                   : NULL;
    if (kind < EXPRESSION_LESS || kind > EXPRESSION_GREATER_OR_EQUAL)
        return NULL;

    int lesser = kind >= EXPRESSION_GREATER;
    const Expression *call = operand_of(condition, lesser);
    bool is_of_points = expression_calls(call, "point.distance");

    return (is_of_points || expression_calls(call, "geo.distance")) &&
                   constant_at(translation, condition, !lesser, &second)
               ? narrow_call(translation, call, is_of_points ? PROBE_AROUND : PROBE_NEAR, second)
               : NULL;
}
