/* clearance.c: the least distance from a vertex to another vertex, or to a segment not its own. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/neighbours.h"
#include "geometry/geos/task.h"
#include "geometry/curves/linearize.h"

/* GEOS's search can take quadratic time. */
#define MAX_POINTS_FOR_GEOS 1000

typedef struct Gap
{
    double squared_width;
    Points vertex;
    Points other; /* a vertex or a segment */
} Gap;

typedef struct ClearanceQuestion
{
    const Geometry *geometry;
    double clearance;
} ClearanceQuestion;

/* A segment that ends at the vertex does not count.  Its length is the gap between two vertices
 * that follow each other, which is where the search starts from. */
static void
narrow_gap(Gap *gap, Points vertex, Points other)
{
    const double *last = points_at(other, other.count - 1);

    if (segment_length(vertex.ordinates, other.ordinates) == 0 ||
        segment_length(vertex.ordinates, last) == 0)
        return;

    double squared_width = squared_distance_to_segment(vertex.ordinates, other.ordinates, last);

    if (squared_width < gap->squared_width)
        *gap = (Gap){squared_width, vertex, other};
}

static Gap
find_narrowest_gap(const Geometry *geometry)
{
    Points points = geometry_points(geometry);
    Points *segments = palloc_extended(points.count * sizeof(Points), MCXT_ALLOC_HUGE);
    Box *boxes = palloc_extended(points.count * sizeof(Box), MCXT_ALLOC_HUGE);
    Gap gap = {INFINITY, points_slice(points, 0, 1), points_slice(points, 0, 1)};
    int count = 0;
    Neighbours neighbours;
    ShapeWalk walk;
    Shape path;

    /* Each vertex starts one segment. That of a path's last has no other end. */
    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
        for (int i = 0; i < path.count; i++, count++)
        {
            segments[count] = points_slice(shape_points(path), i, Min(2, path.count - i));
            boxes[count] = box_of_points(segments[count]);
            narrow_gap(&gap, points_slice(shape_points(path), i, 1),
                       points_slice(points, Max(count - 1, 0), 1));
        }
    neighbours_init(&neighbours, boxes, count);
    for (int i = 0; i < count && isnormal(gap.squared_width); i++)
    {
        Points vertex = points_slice(segments[i], 0, 1);
        int near;

        neighbours_find(&neighbours, box_expand(box_of_points(vertex), sqrt(gap.squared_width)));
        while (neighbours_next(&neighbours, &near))
            narrow_gap(&gap, vertex, segments[near]);
    }
    return gap;
}

/* A large geometry is cut down to the two pieces that decide the answer. */
static const Geometry *
clearance_input(const Geometry *geometry)
{
    GeometryBuilder builder;

    if (geometry_points(check_magnitude(geometry)).count <= MAX_POINTS_FOR_GEOS ||
        !geometry_is_regular(geometry))
        return geometry;

    Gap gap = find_narrowest_gap(geometry);

    builder_init_like(&builder, geometry);
    builder_open(&builder, GEOMETRY_COLLECTION);
    builder_add_path(&builder, GEOMETRY_POINT, gap.vertex);
    builder_add_path(&builder, gap.other.count > 1 ? GEOMETRY_LINESTRING : GEOMETRY_POINT,
                     gap.other);
    builder_close(&builder);
    return builder_finish(&builder);
}

static void
ask_clearance(void *argument, GeosScope *scope)
{
    ClearanceQuestion *question = argument;
    GEOSGeometry *input = geos_from(scope, question->geometry);

    geos_check(GEOSMinimumClearance_r(geos, input, &question->clearance) == 0);
}

SQL_FUNCTION(minimum_clearance)
{
    ClearanceQuestion question = {clearance_input(PG_GETARG_LINEARIZED(0))};

    geos_ask(ask_clearance, &question, sizeof question,
             work_of_pairing(geometry_bulk(question.geometry)));
    PG_RETURN_FLOAT8(question.clearance);
}

static GEOSGeometry *
clearance_line_task(const GeosTask *task, GeosScope *scope)
{
    return GEOSMinimumClearanceLine_r(geos, geos_from(scope, task->geometry));
}

SQL_FUNCTION(minimum_clearance_line)
{
    const Geometry *input = clearance_input(PG_GETARG_LINEARIZED(0));

    PG_RETURN_GEOMETRY(
        geos_run((GeosTask){clearance_line_task, input}, work_of_pairing(geometry_bulk(input))));
}
