/*
 * buffer.c: the area within so many metres of a geography.
 *
 * A small shape is buffered on a chart around its own middle. A large one is cut into
 * small runs of edges, whose buffers are merged on a chart of the whole.
 */
#include "graticule.h"

#include "utils/builtins.h"
#include "utils/formatting.h"

#include "geometry/earth/geodesic.h"
#include "geometry/functions/library.h"
#include "geometry/geography/chart.h"
#include "geometry/operations.h"

/* Within this chord of its centre, 250 km, a chart is true to 1 part in 1,000. */
#define SMALL_RADIUS 0.04

/* A buffer under 50 km wide adds little to that, so it needs no equidistant chart. */
#define NARROW_RADIANS 0.008

#define SHORTEST_STEP_RADIANS 1e-4

typedef struct Buffering
{
    double metres;
    const char *options;
    Ellipsoid ellipsoid;
    double step; /* the longest edge that may be taken for straight on a chart, as an angle */
} Buffering;

static const Geometry *
buffer_around(const Buffering *buffering, const Geometry *dense, Cap cap, double metres)
{
    bool is_near = cap.radius > 0 && cap.radius <= SMALL_RADIUS &&
                   fabs(metres) < NARROW_RADIANS * buffering->ellipsoid.major_axis;
    Chart chart = chart_around(is_near ? CHART_STEREOGRAPHIC : CHART_EQUIDISTANT, cap.centre,
                               buffering->ellipsoid);
    const Geometry *flat =
        geometry_buffer(chart_project(&chart, dense), metres, buffering->options);

    return chart_unproject(
        &chart, geometry_segmentize(flat, buffering->step * buffering->ellipsoid.major_axis));
}

static void
add_run_buffers(const Buffering *buffering, Shape path, const Chart *chart, Geometries *areas)
{
    Points points = shape_points(path);
    int first = 0;

    do
    {
        Vector start = vector_of(points_at(points, first));
        int last = Min(first + 1, points.count - 1);

        while (last + 1 < points.count &&
               chord_between(start, vector_of(points_at(points, last + 1))) <= SMALL_RADIUS)
            last++;

        const Geometry *run =
            path_like(last > first ? GEOMETRY_LINESTRING : GEOMETRY_POINT,
                      points_slice(points, first, last - first + 1), path.geometry);
        const Geometry *area =
            chart_project(chart, buffer_around(buffering, run, (Cap){start, SMALL_RADIUS},
                                               fabs(buffering->metres)));

        geometries_append(areas, geometry_is_valid(area) ? area : geometry_buffer(area, 0, ""));
        first = last;
    } while (first + 1 < points.count);
}

static const Geometry *
buffer_in_runs(const Buffering *buffering, const ArcTree *tree, const Geometry *dense)
{
    Chart chart = chart_of_all(
        tree, tree, chords_of_metres(fabs(buffering->metres), buffering->ellipsoid).limit);
    const Geometry *inside = geometry_buffer(chart_project(&chart, dense), 0, "");
    Geometries areas = {0};
    ShapeWalk walk;
    Shape path;

    /* The outline is taken from the chart, where a cut at the antimeridian has closed. */
    const Geometry *outline = buffering->metres > 0 ? dense : chart_unproject(&chart, inside);

    geometries_append(&areas, empty_like(GEOMETRY_POLYGON, dense));
    for (walk_paths(&walk, geometry_shape(outline));
         buffering->metres != 0 && walk_next(&walk, &path);)
        add_run_buffers(buffering, path, &chart, &areas);
    return chart_unproject(
        &chart, geometry_overlay(buffering->metres > 0 ? OVERLAY_UNION : OVERLAY_DIFFERENCE, inside,
                                 geometries_union(areas, NO_GRID), NO_GRID));
}

/* With flat ends, sharp corners or one side, the buffers of runs do not add up to the whole. */
static bool
is_round(const char *options)
{
    static const char *const others[] = {"flat",   "butt",  "square", "=mitre",
                                         "=miter", "bevel", "left",   "right"};
    const char *lower = asc_tolower(options, strlen(options));

    for (size_t i = 0; i < lengthof(others); i++)
        if (strstr(lower, others[i]) != NULL)
            return false;
    return true;
}

SQL_FUNCTION(geography_buffer)
{
    const Geometry *geography = PG_GETARG_GEOMETRY(0);
    int32 srid = geometry_srid(geography);
    Buffering buffering = {get_finite(fcinfo, 1, "radius"),
                           PG_NARGS() > 2 ? text_to_cstring(PG_GETARG_TEXT_PP(2)) : "",
                           ellipsoid_of_srid(srid)};
    double angle = fabs(buffering.metres) / buffering.ellipsoid.major_axis;
    double max_angle = MAX_BUFFER_METRES / WGS84_ELLIPSOID.major_axis;
    ArcTree tree;

    if (geometry_is_empty(geography))
        PG_RETURN_GEOMETRY(geometry_make_empty(GEOMETRY_POLYGON, srid, AXES_XY));
    if (angle > max_angle)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a buffer on this ellipsoid is limited to %.0f metres",
             max_angle * buffering.ellipsoid.major_axis);

    /* An edge then strays from its arc by about a thousandth of the radius. */
    buffering.step = angle == 0 ? M_PI : fmax(sqrt(angle) / 10, SHORTEST_STEP_RADIANS);
    arc_tree_build(&tree, geography);

    Cap cap = tree.root->cap;
    const Geometry *dense = geography_segmentize(geometry_with_axes(geography, srid, AXES_XY),
                                                 fmin(buffering.step, SMALL_RADIUS));

    if (cap.radius > SMALL_RADIUS && is_round(buffering.options))
        PG_RETURN_GEOMETRY(buffer_in_runs(&buffering, &tree, dense));
    if (cap.radius == WHOLE_SPHERE_RADIUS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "a geography wider than a hemisphere can have only a round buffer");
    PG_RETURN_GEOMETRY(buffer_around(&buffering, dense, cap, buffering.metres));
}
