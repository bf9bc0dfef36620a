/* arguments.c: checks and conversions that the ST_ functions share. */
#include "graticule.h"

#include "utils/lsyscache.h"

#include "geometry/functions/arguments.h"
#include "geometry/layout.h"

#define MAX_MAGNITUDE 1e100
#define MAX_GEOMETRIES 20000000

/* The most points that a function makes out of a number, such as a length or a segment count. */
#define MAX_GENERATED_POINTS 20000000

void
check_geometry_count(int64 count)
{
    if (count > MAX_GEOMETRIES)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "cannot combine more than %d geometries",
             MAX_GEOMETRIES);
}

void
geometries_append(Geometries *list, const Geometry *geometry)
{
    if (list->count == list->capacity)
    {
        check_geometry_count(list->count + 1);
        list->capacity = Min(Max(8, list->capacity * 2), MAX_GEOMETRIES);

        size_t size = list->capacity * sizeof(Geometry *);

        list->items = list->items ? repalloc(list->items, size) : palloc(size);
    }
    list->items[list->count++] = geometry;
}

Geometries
any_geometries_from_array(ArrayType *array)
{
    Geometries list = {0};
    ArrayIterator iterator = array_create_iterator(array, 0, NULL);
    Datum element;
    bool is_null;

    while (array_iterate(iterator, &element, &is_null))
    {
        CHECK_FOR_INTERRUPTS();
        if (is_null)
            continue;

        const Geometry *geometry = any_geometry_from_datum(element);

        /* The array was detoasted as a whole, so its large elements are as yet unchecked. */
        if (!layout_may_be_in_page(geometry))
            layout_check_parts(geometry);
        geometries_append(&list, geometry);
    }
    array_free_iterator(iterator);
    return list;
}

Geometries
geometries_map(Geometries list, const Geometry *(*convert)(const Geometry *) )
{
    Geometries result = {0};

    for (int i = 0; i < list.count; i++)
        geometries_append(&result, convert(list.items[i]));
    return result;
}

const Geometry *
check_simple_types(const Geometry *geometry)
{
    return geometry_refuse_types(geometry, ~SIMPLE_TYPES);
}

int32
geometries_srid(Geometries list)
{
    int32 srid = geometry_srid(list.items[0]);

    for (int i = 1; i < list.count; i++)
        srid_require_same(srid, geometry_srid(list.items[i]));
    return srid;
}

Axes
geometries_axes(Geometries list)
{
    Axes axes = AXES_XY;

    for (int i = 0; i < list.count; i++)
        axes |= geometry_axes(list.items[i]);
    return axes;
}

void
get_geometry_pair(FunctionCallInfo fcinfo, const Geometry **a, const Geometry **b)
{
    *a = PG_GETARG_GEOMETRY(0);
    *b = PG_GETARG_GEOMETRY(1);
    srid_require_same(geometry_srid(*a), geometry_srid(*b));
}

void
fail_geometry_type(FunctionCallInfo fcinfo, const char *wanted, const Geometry *given)
{
    fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s needs a %s, not a %s",
         get_func_name(fcinfo->flinfo->fn_oid), wanted, geometry_type_name(geometry_type(given)));
}

const Geometry *
get_geometry_of_type(FunctionCallInfo fcinfo, int index, GeometryType type)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(index);

    if (geometry_type(geometry) != type)
        fail_geometry_type(fcinfo, geometry_type_name(type), geometry);
    return geometry;
}

double
get_finite(FunctionCallInfo fcinfo, int index, const char *what)
{
    double number = PG_GETARG_FLOAT8(index);

    if (!isfinite(number))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the %s must be a finite number", what);
    return number;
}

double
get_fraction(FunctionCallInfo fcinfo, int index)
{
    double fraction = get_finite(fcinfo, index, "fraction");

    if (fraction < 0 || fraction > 1)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the fraction must be between 0 and 1, not %g",
             fraction);
    return fraction;
}

const Geometry *
check_magnitude(const Geometry *geometry)
{
    if (geometry_is_regular(geometry) &&
        !box_covers(box_expand((Box){0}, MAX_MAGNITUDE), geometry_box(geometry)))
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "this function takes no coordinate beyond %g",
             MAX_MAGNITUDE);
    return geometry;
}

double
check_distance(double distance)
{
    if (fabs(distance) > MAX_MAGNITUDE)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "this function takes no distance beyond %g",
             MAX_MAGNITUDE);
    return distance;
}

void
check_generated_points(double count)
{
    if (!(count <= MAX_GENERATED_POINTS))
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "this call would generate about %.3g points, and the limit is %d", count,
             MAX_GENERATED_POINTS);
}

Datum
geometry_or_null(FunctionCallInfo fcinfo, const Geometry *geometry)
{
    if (geometry == NULL)
        PG_RETURN_NULL();
    PG_RETURN_GEOMETRY(geometry);
}

void
builder_init_like(GeometryBuilder *builder, const Geometry *like)
{
    builder_init(builder, geometry_srid(like), geometry_axes(like));
}

Geometry *
empty_like(GeometryType type, const Geometry *like)
{
    return geometry_make_empty(type, geometry_srid(like), geometry_axes(like));
}

Geometry *
path_like(GeometryType type, Points points, const Geometry *like)
{
    GeometryBuilder builder;

    builder_init(&builder, geometry_srid(like), points.axes);
    builder_add_path(&builder, type, points);
    return builder_finish(&builder);
}

MemoryContext
aggregate_context(FunctionCallInfo fcinfo)
{
    MemoryContext context;

    if (!AggCheckCallContext(fcinfo, &context))
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "this function serves only as part of an aggregate");
    return context;
}

const Geometry *
check_finite(const Geometry *geometry)
{
    Points points = geometry_points(geometry);

    for (int i = 0; i < points.count && !geometry_is_regular(geometry); i++)
        if (!isfinite(points_at(points, i)[0]) || !isfinite(points_at(points, i)[1]))
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("geometry has a coordinate that is NaN or infinite"),
                    errhint("Repair it with ST_MakeValid."));
    return geometry;
}

const Geometry *
check_axis(const Geometry *geometry, Axes axis)
{
    if (!(geometry_axes(geometry) & axis))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the geometry has no %c",
             axis == AXES_XYZ ? 'Z' : 'M');
    return geometry;
}

double
get_reach(FunctionCallInfo fcinfo, int index)
{
    if (PG_GETARG_FLOAT8(index) < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the distance cannot be less than zero");
    return PG_GETARG_FLOAT8(index);
}
