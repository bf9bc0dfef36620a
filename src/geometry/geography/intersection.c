/* intersection.c: what two geographies share, found by an overlay on a chart. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"
#include "geometry/geography/chart.h"
#include "geometry/operations.h"

/* The chord of 80 degrees. Farther from its centre, a gnomonic chart loses too many digits. */
#define MAX_GNOMONIC_RADIUS 1.285

/* Six kilometres, over which an arc strays about a metre from straight on a stereographic chart. */
#define SHORT_ARC_RADIANS 1e-3

static bool
trees_meet(const ArcTree *a, const ArcTree *b)
{
    return find_approach(a, b, NO_CHORD, &(Approach){0});
}

/* Leaving out the other members lets a country with distant islands fit on one gnomonic chart. */
static const Geometry *
members_that_meet(const Geometry *geography, const ArcTree *other)
{
    Geometries kept = {0};
    ShapeWalk walk;
    Shape element;
    ArcTree tree;

    if (!type_is_collection(geometry_type(geography)))
        return geography;
    for (walk_elements(&walk, geometry_shape(geography)); walk_next(&walk, &element);)
    {
        arc_tree_build(&tree, geometry_from_shape(element));
        if (trees_meet(&tree, other))
            geometries_append(&kept, tree.geometry);
    }
    return kept.count > 0 ? geometries_collect(kept) : geography;
}

/* Adds to found each vertex below a node that lies on an arc, with how far along it is as its Z. */
static void
find_vertices_on_arc(const Vector *arc, Cap cap, const ArcTree *tree, const ArcNode *node,
                     PointList *found)
{
    if (!caps_meet(cap, node->cap))
        return;
    if (!(node->flags & ARC_LEAF))
    {
        find_vertices_on_arc(arc, cap, tree, arc_node_low(tree, node), found);
        find_vertices_on_arc(arc, cap, tree, arc_node_high(tree, node), found);
        return;
    }
    for (int i = node->low; i <= node->high; i++)
    {
        const double *vertex = points_at(tree->points, i);

        if (arc_passes_through(arc[0], arc[1], tree->vertices[i]))
            point_list_add(found, (double[]){vertex[0], vertex[1],
                                             chord_between(arc[0], tree->vertices[i]) /
                                                 chord_between(arc[0], arc[1])});
    }
}

static int
compare_fractions(const void *a, const void *b)
{
    double first = ((const double *) a)[2];
    double second = ((const double *) b)[2];

    return (first > second) - (first < second);
}

/* Gives a path the vertices of another shape that lie on it, which a chart would round off it. */
static void
add_touching_vertices(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    const ArcTree *other = rewrite->settings;
    Points points = shape_points(path);
    Vector arc[] = {{0}, vector_of(points.ordinates)};
    PointList found = {.axes = AXES_XYZ};

    point_list_add(result, points.ordinates);
    for (int i = 1; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        arc[0] = arc[1];
        arc[1] = vector_of(points_at(points, i));
        found.count = 0;
        find_vertices_on_arc(arc, cap_of_arc(arc[0], arc[1]), other, other->root, &found);
        if (found.count > 1)
            qsort(found.ordinates, found.count, 3 * sizeof(double), compare_fractions);
        for (int j = 0; j < found.count; j++)
        {
            const double *vertex = points_at(point_list_points(&found), j);
            double point[4];

            points_interpolate(points, i - 1, vertex[2], point);
            memcpy(point, vertex, 2 * sizeof(double));
            if (!point_list_ends_with(result, point))
                point_list_add(result, point);
        }
        point_list_add(result, points_at(points, i));
    }
}

static const Geometry *
repaired(const Geometry *flat)
{
    return geometry_is_valid(flat) ? flat : geometry_make_valid(flat);
}

static const Geometry *
overlay_on_chart(const Geometry *a, const Geometry *b)
{
    ArcTree tree_a, tree_b;

    arc_tree_build(&tree_a, a);
    arc_tree_build(&tree_b, b);
    a = geometry_rewrite(a, &(Rewrite){add_touching_vertices, &tree_b});
    b = geometry_rewrite(b, &(Rewrite){add_touching_vertices, &tree_a});

    Cap both = caps_union(tree_a.root->cap, tree_b.root->cap);
    Chart chart = chart_around(CHART_GNOMONIC, both.centre, WGS84_ELLIPSOID);

    if (both.radius > MAX_GNOMONIC_RADIUS)
    {
        chart = chart_of_all(&tree_a, &tree_b, 0);
        a = geography_segmentize(a, SHORT_ARC_RADIANS);
        b = geography_segmentize(b, SHORT_ARC_RADIANS);
    }
    a = chart_project(&chart, a);
    b = chart_project(&chart, b);

    const Geometry *shared = geometry_try_overlay(OVERLAY_INTERSECTION, a, b);

    /* Rings that are valid on the usual map may cross once their edges are arcs. */
    if (shared == NULL)
        shared = geometry_overlay(OVERLAY_INTERSECTION, repaired(a), repaired(b), NO_GRID);
    return chart_unproject(&chart, shared);
}

SQL_FUNCTION(geography_intersection)
{
    const Geometry *a, *b;
    ArcTree tree_a, tree_b;

    get_geometry_pair(fcinfo, &a, &b);

    int dimension = Min(shape_dimension(geometry_shape(a)), shape_dimension(geometry_shape(b)));
    const Geometry *nothing = empty_like((GeometryType) (GEOMETRY_POINT + dimension), a);

    if (geometry_is_empty(a) || geometry_is_empty(b))
        PG_RETURN_GEOMETRY(nothing);
    arc_tree_build(&tree_a, a);
    arc_tree_build(&tree_b, b);
    if (!trees_meet(&tree_a, &tree_b))
        PG_RETURN_GEOMETRY(nothing);
    a = members_that_meet(a, &tree_b);
    b = members_that_meet(b, &tree_a);

    /* On a chart, rounding would move a point off the line that it lies on. */
    const Geometry *points = shape_dimension(geometry_shape(a)) == 0   ? a
                             : shape_dimension(geometry_shape(b)) == 0 ? b
                                                                       : NULL;

    PG_RETURN_GEOMETRY(points != NULL ? geometries_union((Geometries){&points, 1}, NO_GRID)
                                      : overlay_on_chart(a, b));
}
