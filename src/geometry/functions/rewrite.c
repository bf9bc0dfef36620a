/* rewrite.c: rebuilds a geometry, putting new points in each of its paths. */
#include "graticule.h"

#include "geometry/functions/rewrite.h"

typedef struct Rewriter
{
    const Rewrite *rewrite;
    GeometryBuilder builder;
    PointList path;

    /* The shapes from the root down. Each is opened in the builder only once it is needed. */
    GeometryType types[GEOMETRY_MAX_DEPTH + 3];
    int opened;
} Rewriter;

void
point_list_add(PointList *list, const double *point)
{
    size_t width = axes_count(list->axes);

    if (list->count == list->capacity)
    {
        CHECK_FOR_INTERRUPTS();
        list->capacity = Max(16, list->capacity * 2);

        size_t size = list->capacity * width * sizeof(double);

        list->ordinates = list->ordinates ? repalloc_huge(list->ordinates, size) : palloc(size);
    }
    memcpy(list->ordinates + width * list->count++, point, width * sizeof(double));
}

bool
point_list_ends_with(const PointList *list, const double *point)
{
    for (int axis = 0; list->count > 0 && axis < axes_count(list->axes); axis++)
        if (points_at(point_list_points(list), list->count - 1)[axis] != point[axis])
            return false;
    return list->count > 0;
}

static void
open_down_to(Rewriter *rewriter, int depth)
{
    while (rewriter->opened <= depth)
        builder_open(&rewriter->builder, rewriter->types[rewriter->opened++]);
}

/* Returns whether the shape is in the result. */
static bool
rewrite_shape(Rewriter *rewriter, Shape shape, int depth, bool is_hole)
{
    const Rewrite *rewrite = rewriter->rewrite;

    CHECK_FOR_INTERRUPTS();
    rewriter->types[depth] = shape.type;
    if (depth == 0 || (!rewrite->drop_empty_members && shape.type != GEOMETRY_RING))
        open_down_to(rewriter, depth);
    if (!type_has_points(shape.type))
    {
        bool is_polygon = shape.type == GEOMETRY_POLYGON;

        for (int i = 0; i < shape.count; i++)
            if (!rewrite_shape(rewriter, shape_part(shape, i), depth + 1, is_polygon && i > 0) &&
                is_polygon && i == 0)
                break;
    }
    else if (shape.count > 0)
    {
        rewriter->path.count = 0;
        rewrite->path(rewrite, shape, is_hole, &rewriter->path);
        if (rewriter->path.count > 0)
        {
            open_down_to(rewriter, depth);
            builder_add_points(&rewriter->builder, point_list_points(&rewriter->path));
        }
    }
    if (rewriter->opened <= depth)
        return false;
    builder_close(&rewriter->builder);
    rewriter->opened--;
    return true;
}

Geometry *
geometry_rewrite(const Geometry *geometry, const Rewrite *rewrite)
{
    Rewriter rewriter = {.rewrite = rewrite, .path.axes = geometry_axes(geometry)};

    builder_init_like(&rewriter.builder, geometry);
    rewrite_shape(&rewriter, geometry_shape(geometry), 0, false);
    if (rewriter.path.ordinates != NULL)
        pfree(rewriter.path.ordinates);
    return builder_finish(&rewriter.builder);
}
