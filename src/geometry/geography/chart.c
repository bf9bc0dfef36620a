/* chart.c: projects geographies onto charts and back. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/geography/chart.h"
#include "geometry/operations.h"

/* Rounding to this many steps in a degree gives most vertices their own digits back. */
#define STEPS_PER_DEGREE 1e12

/* Near the place that a stereographic chart leaves out, its scale grows without bound. */
#define LEAST_CLEARANCE 0.01

Chart
chart_around(ChartKind kind, Vector centre, Ellipsoid ellipsoid)
{
    Chart chart = {kind, ellipsoid, .centre = centre};

    vector_to_lon_lat(centre, chart.lon_lat);
    chart.east = vector_of((double[]){chart.lon_lat[0] + 90, 0});
    chart.north = vector_cross(centre, chart.east);

    /* The ellipsoid's two radii of curvature there. */
    double squared = ellipsoid.flattening * (2 - ellipsoid.flattening);
    double shrinking = 1 - squared * centre.z * centre.z;

    chart.east_scale =
        (kind == CHART_STEREOGRAPHIC ? 2 : 1) * ellipsoid.major_axis / sqrt(shrinking);
    chart.north_scale = chart.east_scale * (1 - squared) / shrinking;
    return chart;
}

static void
fail_too_large(void)
{
    ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("the result would cover too much of the earth to be one geography"),
            errhint("Work on smaller parts, such as those of ST_Subdivide."));
}

static double
chord_to(const ArcTree *tree, Vector place)
{
    ArcTree point;
    Approach approach;

    arc_tree_of_place(&point, place);
    find_approach(tree, &point, ANY_CHORD, &approach);
    return approach.chord;
}

Chart
chart_of_all(const ArcTree *a, const ArcTree *b, double clearance)
{
    double best = clearance + LEAST_CLEARANCE;
    Vector centre = {0};

    for (int lat = -90; lat <= 90; lat += 30)
        for (int lon = 0; lon < (abs(lat) == 90 ? 1 : 360); lon += 30)
        {
            Vector place = vector_of((double[]){lon, lat});
            double chord = fmin(chord_to(a, place), chord_to(b, place));

            if (chord > best)
            {
                best = chord;
                centre = vector_scale(place, -1);
            }
        }
    if (vector_length(centre) == 0)
        fail_too_large();
    return chart_around(CHART_STEREOGRAPHIC, centre, WGS84_ELLIPSOID);
}

static void
project_point(const Chart *chart, double *point)
{
    if (chart->kind == CHART_EQUIDISTANT)
    {
        Course course = course_between(chart->lon_lat, point, chart->ellipsoid);

        point[0] = course.metres * sin(course.azimuth * RADIANS_PER_DEGREE);
        point[1] = course.metres * cos(course.azimuth * RADIANS_PER_DEGREE);
        return;
    }

    Vector place = vector_of((double[]){is_pole(point)     ? 0
                                        : point[0] == -180 ? 180
                                                           : point[0],
                                        point[1]});
    double depth = vector_dot(place, chart->centre) + (chart->kind == CHART_STEREOGRAPHIC);

    point[0] = vector_dot(place, chart->east) / depth * chart->east_scale;
    point[1] = vector_dot(place, chart->north) / depth * chart->north_scale;
}

static void
unproject_point(const Chart *chart, double *point)
{
    if (chart->kind == CHART_EQUIDISTANT)
        follow_course(
            chart->lon_lat,
            (Course){hypot(point[0], point[1]), atan2(point[0], point[1]) / RADIANS_PER_DEGREE},
            chart->ellipsoid, point);
    else
    {
        Vector across = vector_add_scaled(vector_scale(chart->east, point[0] / chart->east_scale),
                                          chart->north, point[1] / chart->north_scale);
        double height = chart->kind == CHART_GNOMONIC ? 1 : (1 - vector_dot(across, across)) / 2;

        vector_to_lon_lat(vector_add_scaled(across, chart->centre, height), point);
    }
    for (int axis = 0; axis < 2; axis++)
        point[axis] = rint(point[axis] * STEPS_PER_DEGREE) / STEPS_PER_DEGREE + 0.0;
}

static const Geometry *
move_points(const Chart *chart, const Geometry *geometry, void (*move)(const Chart *, double *))
{
    Geometry *moved = geometry_copy(geometry);
    Points points = geometry_points(moved);

    for (size_t i = 0; i < (size_t) points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        move(chart, geometry_ordinates(moved) + i * axes_count(points.axes));
    }
    return geometry_refresh(moved);
}

const Geometry *
chart_project(const Chart *chart, const Geometry *geography)
{
    const Geometry *flat = move_points(chart, geography, project_point);
    GeometryType type = geometry_type(flat);
    Box box = geometry_box(geography);

    if ((type == GEOMETRY_POLYGON || type == GEOMETRY_MULTIPOLYGON) && box.xmin == -180 &&
        box.xmax == 180 && !geometry_is_valid(flat))
        return geometry_extract(geometry_make_valid(flat), GEOMETRY_POLYGON);
    return flat;
}

const Geometry *
chart_unproject(const Chart *chart, const Geometry *flat)
{
    const Geometry *geography = move_points(chart, flat, unproject_point);
    ArcTree tree;

    if (chart->kind == CHART_GNOMONIC || !box_spans_hemisphere(geometry_box(geography)) ||
        geometry_is_empty(geography))
        return geography;
    arc_tree_build(&tree, geography);
    if (chord_to(&tree, vector_scale(chart->centre, -1)) == 0)
        fail_too_large();
    return geography;
}
