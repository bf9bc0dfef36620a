/* boundary.c: ST_Boundary, which keeps Z and M and so does without GEOS. */
#include "graticule.h"

#include "geometry/functions/library.h"

typedef struct LineEnd
{
    Points point;
    int position;
} LineEnd;

static int
compare_places(const LineEnd *a, const LineEnd *b)
{
    return memcmp(a->point.ordinates, b->point.ordinates,
                  axes_count(a->point.axes & AXES_XYZ) * sizeof(double));
}

static int
compare_positions(const void *a, const void *b, void *unused)
{
    return ((const LineEnd *) a)->position - ((const LineEnd *) b)->position;
}

static int
compare_ends(const void *a, const void *b, void *unused)
{
    int order = compare_places(a, b);

    return order != 0 ? order : compare_positions(a, b, NULL);
}

/* The boundary of lines is where an odd number of them end. */
static void
add_odd_ends(GeometryBuilder *builder, Shape lines)
{
    size_t capacity = 2 * (size_t) (type_is_collection(lines.type) ? lines.count : 1);
    LineEnd *ends = palloc_extended(capacity * sizeof(LineEnd), MCXT_ALLOC_HUGE);
    int count = 0;
    int kept = 0;
    ShapeWalk walk;
    Shape line;

    for (walk_paths(&walk, lines); walk_next(&walk, &line); count += 2)
    {
        ends[count] = (LineEnd){points_slice(shape_points(line), 0, 1), count};
        ends[count + 1] = (LineEnd){points_slice(shape_points(line), line.count - 1, 1), count + 1};
    }
    qsort_interruptible(ends, count, sizeof(LineEnd), compare_ends, NULL);
    for (int i = 0; i < count; i++)
        if (i + 1 < count && compare_places(&ends[i], &ends[i + 1]) == 0)
            i++;
        else
            ends[kept++] = ends[i];
    qsort_interruptible(ends, kept, sizeof(LineEnd), compare_positions, NULL);
    for (int i = 0; i < kept; i++)
        builder_add_path(builder, GEOMETRY_POINT, ends[i].point);
    pfree(ends);
}

static void
add_boundaries(GeometryBuilder *builder, Shape shape)
{
    ShapeWalk walk;
    Shape ring;

    if (shape.type == GEOMETRY_COLLECTION)
        for (int i = 0; i < shape.count; i++)
            add_boundaries(builder, shape_part(shape, i));
    else if (shape_dimension(shape) == 1)
        add_odd_ends(builder, shape);
    else if (shape_dimension(shape) == 2)
        for (walk_paths(&walk, shape); walk_next(&walk, &ring);)
            builder_add_shape(builder, ring);
}

/* The simplest form of a collection of points and lines: a multi type, or a lone member. */
static const Geometry *
simplest_form(const Geometry *collection)
{
    const Geometry *points = geometry_extract(collection, GEOMETRY_POINT);
    const Geometry *lines = geometry_extract(collection, GEOMETRY_LINESTRING);

    if (!geometry_is_empty(points) && !geometry_is_empty(lines))
    {
        const Geometry *both[] = {simplest_form(points), simplest_form(lines)};

        return geometries_collect((Geometries){both, 2, 2});
    }
    if (geometry_member_count(collection) == 1)
        return geometry_member(collection, 1);
    if (geometry_is_empty(collection))
        return collection;
    return geometry_is_empty(points) ? lines : points;
}

const Geometry *
geometry_boundary(const Geometry *geometry)
{
    static const GeometryType boundary_types[] = {
        [GEOMETRY_POINT] = GEOMETRY_POINT,
        [GEOMETRY_LINESTRING] = GEOMETRY_MULTIPOINT,
        [GEOMETRY_POLYGON] = GEOMETRY_MULTILINESTRING,
        [GEOMETRY_MULTIPOINT] = GEOMETRY_MULTIPOINT,
        [GEOMETRY_MULTILINESTRING] = GEOMETRY_MULTIPOINT,
        [GEOMETRY_MULTIPOLYGON] = GEOMETRY_COLLECTION,
        [GEOMETRY_COLLECTION] = GEOMETRY_COLLECTION,
    };
    Shape shape = geometry_shape(geometry);
    GeometryBuilder builder;

    builder_init_like(&builder, geometry);
    builder_open(&builder, boundary_types[shape.type]);
    add_boundaries(&builder, shape);
    builder_close(&builder);

    const Geometry *boundary = builder_finish(&builder);

    return boundary_types[shape.type] > GEOMETRY_MULTIPOINT ? simplest_form(boundary) : boundary;
}

SQL_FUNCTION(boundary)
{
    PG_RETURN_GEOMETRY(geometry_boundary(PG_GETARG_GEOMETRY(0)));
}
