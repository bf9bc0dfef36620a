/* intersection.c: what two geographies share, found by an overlay on a chart. */
#include "graticule.h"

#include "geometry/functions/library.h"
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
