/* validity.c: finds and explains faults in geometries. */
#include "graticule.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"

#include "geometry/geos/task.h"
#include "geometry/operations.h"
#include "geometry/curves/linearize.h"

typedef struct Fault
{
    const char *reason; /* NULL for a valid geometry */
    Geometry *location;
} Fault;

typedef struct ValidityQuestion
{
    const Geometry *geometry;
    int flags;
    char reason[64]; /* empty for a valid geometry */
    bool has_location;
    Axes axes;
    double location[3];
} ValidityQuestion;

static Fault
fault_at(const char *reason, Points points, int index)
{
    return (Fault){reason, geometry_make_point(SRID_UNKNOWN, AXES_XY, points_at(points, index))};
}

/* The faults that keep a geometry from reaching GEOS, in GEOS's words. */
static Fault
find_irregularity(const Geometry *geometry)
{
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
    {
        Points points = shape_points(path);

        for (int i = 0; i < points.count; i++)
            if (!isfinite(points_at(points, i)[0]) || !isfinite(points_at(points, i)[1]))
                return fault_at("Invalid Coordinate", points, i);
        if (path.type == GEOMETRY_RING && !points_are_closed(points))
            return fault_at("Ring is not closed", points, 0);
        if (points.count < type_least_points(path.type))
            return fault_at("Too few points in geometry component", points, 0);
    }
    return (Fault){NULL};
}

static void
ask_validity(void *argument, GeosScope *scope)
{
    ValidityQuestion *question = argument;
    GEOSGeometry *input = geos_from(scope, question->geometry);
    GEOSGeometry *location = NULL;
    char *reason = NULL;

    if (geos_truth(GEOSisValidDetail_r(geos, input, question->flags, &reason, &location)))
        return;
    geos_own(scope, location);
    strlcpy(question->reason, geos_string(scope, reason), sizeof question->reason);

    Points point = geometry_points(
        geometry_from_geos(location, SRID_UNKNOWN, geometry_axes(question->geometry)));

    question->axes = point.axes;
    question->has_location = point.count > 0;
    memcpy(question->location, point.ordinates,
           sizeof(double) * point.count * axes_count(point.axes));
}

static Fault
find_fault(const Geometry *geometry, int flags)
{
    Fault fault = geometry_is_regular(geometry) ? (Fault){NULL} : find_irregularity(geometry);
    ValidityQuestion question = {geometry, flags};

    if (fault.reason != NULL || geometry_is_empty(geometry))
        return fault;
    geos_ask(ask_validity, &question, sizeof question, work_of_first_crossing(geometry));
    if (question.reason[0] == '\0')
        return fault;
    return (Fault){pstrdup(question.reason),
                   question.has_location
                       ? geometry_make_point(SRID_UNKNOWN, question.axes, question.location)
                       : geometry_make_empty(GEOMETRY_POINT, SRID_UNKNOWN, question.axes)};
}

bool
geometry_is_valid(const Geometry *geometry)
{
    return find_fault(geometry, 0).reason == NULL;
}

/* As the C++ library prints it, to 15 digits. */
static char *
describe_location(const Geometry *location)
{
    Points point = geometry_points(location);
    StringInfoData out;

    initStringInfo(&out);
    for (int axis = 0; axis < axes_count(point.axes) && point.count > 0; axis++)
    {
        double value = point.ordinates[axis];

        if (axis > 0)
            appendStringInfoChar(&out, ' ');
        if (isfinite(value))
            appendStringInfo(&out, "%.15g", value);
        else
            appendStringInfoString(&out, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
    }
    return out.data;
}

static Fault
fault_of_arguments(FunctionCallInfo fcinfo)
{
    return find_fault(PG_GETARG_LINEARIZED(0), PG_NARGS() > 1 ? PG_GETARG_INT32(1) : 0);
}

SQL_FUNCTION(is_valid)
{
    Fault fault = fault_of_arguments(fcinfo);

    if (fault.reason != NULL && PG_NARGS() == 1)
        ereport(NOTICE, (errmsg("%s at or near point %s", fault.reason,
                                describe_location(fault.location))));
    PG_RETURN_BOOL(fault.reason == NULL);
}

/* With flags, PostGIS leaves the location out. */
SQL_FUNCTION(is_valid_reason)
{
    Fault fault = fault_of_arguments(fcinfo);
    const char *reason = fault.reason == NULL ? "Valid Geometry" : fault.reason;

    if (fault.reason != NULL && PG_NARGS() == 1)
        reason = psprintf("%s[%s]", reason, describe_location(fault.location));
    PG_RETURN_TEXT_P(cstring_to_text(reason));
}

SQL_FUNCTION(is_valid_detail)
{
    Fault fault = fault_of_arguments(fcinfo);
    bool valid = fault.reason == NULL;
    Datum values[] = {BoolGetDatum(valid), valid ? 0 : CStringGetTextDatum(fault.reason),
                      PointerGetDatum(fault.location)};
    bool nulls[] = {false, valid, valid};
    TupleDesc columns;

    get_call_result_type(fcinfo, NULL, &columns);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}
