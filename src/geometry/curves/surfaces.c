/* surfaces.c: whether a surface is closed, and the pieces of surfaces and compound curves. */
#include "graticule.h"

#include "utils/float.h"

#include "geometry/curves/surfaces.h"
#include "geometry/functions/arguments.h"

typedef struct SurfaceEdge
{
    const double *ends[2]; /* the lesser first */
} SurfaceEdge;

static int
compare_vertices(const double *a, const double *b)
{
    int order = 0;

    for (int axis = 0; axis < 3 && order == 0; axis++)
        order = float8_cmp_internal(a[axis], b[axis]);
    return order;
}

static int
compare_edges(const void *first, const void *second, void *unused)
{
    const SurfaceEdge *a = first;
    const SurfaceEdge *b = second;
    int order = compare_vertices(a->ends[0], b->ends[0]);

    return order != 0 ? order : compare_vertices(a->ends[1], b->ends[1]);
}

bool
surface_is_closed(Shape surface)
{
    if (!axes_have_z(geometry_axes(surface.geometry)))
        return false;

    SurfaceEdge *edges =
        palloc_extended(shape_all_points(surface).count * sizeof(SurfaceEdge), MCXT_ALLOC_HUGE);
    int count = 0;
    ShapeWalk walk;
    Shape patch;

    for (walk_elements(&walk, surface); walk_next(&walk, &patch);)
    {
        Points shell = shape_points(shape_part(patch, 0));

        for (int i = 1; i < shell.count; i++)
        {
            int order = compare_vertices(points_at(shell, i - 1), points_at(shell, i));

            if (order != 0)
                edges[count++] = (SurfaceEdge){
                    {points_at(shell, i - (order < 0)), points_at(shell, i - (order > 0))}};
        }
    }
    qsort_interruptible(edges, count, sizeof(SurfaceEdge), compare_edges, NULL);

    bool is_closed = count > 0 && count % 2 == 0;

    for (int i = 1; i < count && is_closed; i++)
        is_closed = (compare_edges(&edges[i - 1], &edges[i], NULL) == 0) == (i % 2 == 1);
    pfree(edges);
    return is_closed;
}

static Shape
get_surface(FunctionCallInfo fcinfo)
{
    const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);

    if (!type_has_patches(geometry_type(geometry)))
        fail_geometry_type(fcinfo, "Tin or PolyhedralSurface", geometry);
    return geometry_shape(geometry);
}

static Datum
numbered_part(FunctionCallInfo fcinfo, Shape shape)
{
    int number = PG_GETARG_INT32(1);

    if (number < 1 || number > shape.count)
        PG_RETURN_NULL();
    PG_RETURN_GEOMETRY(geometry_from_shape(shape_part(shape, number - 1)));
}

SQL_FUNCTION(patch_count)
{
    PG_RETURN_INT32(get_surface(fcinfo).count);
}

SQL_FUNCTION(patch_at)
{
    return numbered_part(fcinfo, get_surface(fcinfo));
}

SQL_FUNCTION(curve_count)
{
    Shape shape = geometry_shape(PG_GETARG_ANY_GEOMETRY(0));

    if (shape.type != GEOMETRY_COMPOUNDCURVE)
        PG_RETURN_NULL();
    PG_RETURN_INT32(shape.count);
}

SQL_FUNCTION(curve_at)
{
    Shape shape = geometry_shape(PG_GETARG_ANY_GEOMETRY(0));

    if (shape.type != GEOMETRY_COMPOUNDCURVE)
        PG_RETURN_NULL();
    return numbered_part(fcinfo, shape);
}

SQL_FUNCTION(has_arc)
{
    PG_RETURN_BOOL(geometry_find_type(PG_GETARG_ANY_GEOMETRY(0),
                                      TYPE_BIT(GEOMETRY_CIRCULARSTRING)) != GEOMETRY_RING);
}
