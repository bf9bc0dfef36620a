/* arguments.h: checks and conversions that the ST_ functions share. */
#ifndef GEOMETRY_ARGUMENTS_H
#define GEOMETRY_ARGUMENTS_H

#include "utils/array.h"

#include "geometry/builder.h"

typedef struct Geometries
{
    const Geometry **items;
    int count;
    int capacity;
} Geometries;

/* Grows the list in the current memory context. A zeroed list is empty. */
extern void geometries_append(Geometries *list, const Geometry *geometry);

/* The elements that are not NULL, of any type. */
extern Geometries any_geometries_from_array(ArrayType *array);

/* A new list, of what a function makes of each. */
extern Geometries geometries_map(Geometries list, const Geometry *(*convert)(const Geometry *) );

/* Returns its argument. Raises 0A000 for a curve or a surface. */
extern const Geometry *check_simple_types(const Geometry *geometry);

/* The SRID of a list that is not empty. Raises 22023 unless all have the same. */
extern int32 geometries_srid(Geometries list);

/* Every axis that any of them has. */
extern Axes geometries_axes(Geometries list);

/* The first two arguments, which must have one SRID. */
extern void get_geometry_pair(FunctionCallInfo fcinfo, const Geometry **a, const Geometry **b);

/* An argument that must have the given type; otherwise 22023, naming the function. */
extern const Geometry *get_geometry_of_type(FunctionCallInfo fcinfo, int index, GeometryType type);
extern void fail_geometry_type(FunctionCallInfo fcinfo, const char *wanted, const Geometry *given)
    __attribute__((noreturn));

/* A number that must be finite; otherwise 22023, naming it as what. */
extern double get_finite(FunctionCallInfo fcinfo, int index, const char *what);

/* The same, and between 0 and 1. */
extern double get_fraction(FunctionCallInfo fcinfo, int index);

/* Returns its argument. Raises 54000 for ordinates so large that GEOS may overflow and loop. */
extern const Geometry *check_magnitude(const Geometry *geometry);

/* The same for a distance by which ordinates will move. */
extern double check_distance(double distance);

/* These raise 54000 for more than one call may make, or may combine. */
extern void check_generated_points(double count);
extern void check_geometry_count(int64 count);

/* Returns SQL's NULL for C's. */
extern Datum geometry_or_null(FunctionCallInfo fcinfo, const Geometry *geometry);

/* Starts a builder, or makes an empty geometry, with the SRID and axes of another. */
extern void builder_init_like(GeometryBuilder *builder, const Geometry *like);
extern Geometry *empty_like(GeometryType type, const Geometry *like);

/* A point or line with the SRID of another geometry. */
extern Geometry *path_like(GeometryType type, Points points, const Geometry *like);

/* Returns its argument. Raises 22023 if an x or a y is NaN or infinite. */
extern const Geometry *check_finite(const Geometry *geometry);

/* The memory of the aggregate's state. Raises 0A000 outside an aggregate. */
extern MemoryContext aggregate_context(FunctionCallInfo fcinfo);

/* Whether an argument is given, and is not NULL. */
static inline bool
has_argument(FunctionCallInfo fcinfo, int index)
{
    return index < PG_NARGS() && !PG_ARGISNULL(index);
}

/* Returns its argument. Raises 22023 unless it has Z, or M, as asked. */
extern const Geometry *check_axis(const Geometry *geometry, Axes axis);

/* A distance, which cannot be less than zero; otherwise 22023. */
extern double get_reach(FunctionCallInfo fcinfo, int index);

#endif
