/* distance.c: how near two geographies are, and the predicates. */
#include "graticule.h"

#include "geometry/builder.h"
#include "geometry/geography/geography.h"

#define STEPS_PER_METRE 1e8

/* The first two arguments of a call. */
typedef struct Pair
{
    Operand a, b;
    ArcTree tree_a, tree_b;
    int32 srid;
} Pair;

Ellipsoid
get_ellipsoid(FunctionCallInfo fcinfo, int index, int32 srid)
{
    Ellipsoid spheroid = ellipsoid_of_srid(srid);

    return PG_NARGS() > index && !PG_GETARG_BOOL(index) ? mean_sphere(spheroid) : spheroid;
}

double
get_distance(FunctionCallInfo fcinfo, int index)
{
    double metres = PG_GETARG_FLOAT8(index);

    if (!(metres >= 0))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "distance must be 0 or more");
    return metres;
}

/* The radius of curvature is least along a meridian at the equator, and greatest at the poles. */
ChordRange
angles_of_metres(double metres, Ellipsoid ellipsoid)
{
    double ratio = 1 - ellipsoid.flattening;
    double angle = metres / ellipsoid.major_axis;

    return (ChordRange){angle * ratio * (1 - 1e-12) - TOUCHING_CHORD,
                        angle / (ratio * ratio) * (1 + 1e-12) + TOUCHING_CHORD};
}

ChordRange
chords_of_metres(double metres, Ellipsoid ellipsoid)
{
    ChordRange angles = angles_of_metres(metres, ellipsoid);

    /* Near the antipode, a chord hardly changes with its angle. */
    return (ChordRange){angles.enough >= M_PI ? 2 : chord_of_angle(angles.enough) * (1 - 1e-15),
                        chord_of_angle(angles.limit) * (1 + 1e-15)};
}

double
geography_metres(const ArcTree *a, const ArcTree *b, const Approach *approach, Ellipsoid ellipsoid)
{
    return round(approach_metres(a, b, approach, ellipsoid) * STEPS_PER_METRE) / STEPS_PER_METRE;
}

/* False if either is empty. */
static inline bool
open_pair(Pair *pair, Datum first, Datum second)
{
    operands_open(&pair->a, &pair->b, first, second);
    pair->srid = geometry_srid(pair->a.head);
    return !operand_is_empty(&pair->a) && !operand_is_empty(&pair->b);
}

static inline void
open_trees(Pair *pair)
{
    arc_tree_open(&pair->tree_a, &pair->a);
    arc_tree_open(&pair->tree_b, &pair->b);
}

/* Whether the stored boxes show two geographies to be over an angle apart, with no trigonometry. */
static inline bool
boxes_are_beyond(Box first, Box second, double radians)
{
    Box a = box_with_bulge(first);
    Box b = box_with_bulge(second);
    double degrees = (radians + 2 * TOUCHING_CHORD) * (1 / RADIANS_PER_DEGREE);
    double direct = Max(a.xmin - b.xmax, b.xmin - a.xmax);
    double round_the_back = 360 - (Max(a.xmax, b.xmax) - Min(a.xmin, b.xmin));
    double least_cosine = 1 - Max(Max(a.ymax, b.ymax), -Min(a.ymin, b.ymin)) / 90;

    return Max(a.ymin - b.ymax, b.ymin - a.ymax) > degrees ||
           (least_cosine > 0 && Min(direct, round_the_back) * least_cosine * M_2_PI > degrees);
}

static bool
get_approach(FunctionCallInfo fcinfo, Pair *pair, Approach *approach)
{
    if (!open_pair(pair, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)))
        return false;
    open_trees(pair);
    return find_approach(&pair->tree_a, &pair->tree_b, ANY_CHORD, approach);
}

SQL_FUNCTION(geography_distance)
{
    Pair pair;
    Approach approach;

    if (!get_approach(fcinfo, &pair, &approach))
        PG_RETURN_NULL();
    PG_RETURN_FLOAT8(geography_metres(&pair.tree_a, &pair.tree_b, &approach,
                                      get_ellipsoid(fcinfo, 2, pair.srid)));
}

SQL_FUNCTION(geography_distance_knn)
{
    Pair pair;
    Approach approach;

    if (!get_approach(fcinfo, &pair, &approach))
        PG_RETURN_NULL();
    PG_RETURN_FLOAT8(approach_metres(&pair.tree_a, &pair.tree_b, &approach,
                                     mean_sphere(ellipsoid_of_srid(pair.srid))));
}

/* Only a distance within about half a percent of the limit needs a geodesic. */
SQL_FUNCTION(geography_within_distance)
{
    double metres = get_distance(fcinfo, 2);
    Pair pair;
    Approach approach;

    if (!open_pair(&pair, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)))
        PG_RETURN_BOOL(false);

    Ellipsoid ellipsoid = get_ellipsoid(fcinfo, 3, pair.srid);

    if (boxes_are_beyond(pair.a.box, pair.b.box, angles_of_metres(metres, ellipsoid).limit))
        PG_RETURN_BOOL(false);

    ChordRange range = chords_of_metres(metres, ellipsoid);

    open_trees(&pair);
    PG_RETURN_BOOL(find_approach(&pair.tree_a, &pair.tree_b, range, &approach) &&
                   (approach.chord <= range.enough ||
                    geography_metres(&pair.tree_a, &pair.tree_b, &approach, ellipsoid) <= metres));
}

/* Opens the trees, unless the two cannot meet. */
static bool
open_if_near(Pair *pair, Datum first, Datum second)
{
    if (!open_pair(pair, first, second) || boxes_are_beyond(pair->a.box, pair->b.box, 0))
        return false;
    open_trees(pair);
    return true;
}

SQL_FUNCTION(geography_intersects)
{
    Pair pair;

    PG_RETURN_BOOL(open_if_near(&pair, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)) &&
                   find_approach(&pair.tree_a, &pair.tree_b, NO_CHORD, &(Approach){0}));
}

static bool
covers(Datum outer, Datum inner)
{
    Pair pair;

    return open_if_near(&pair, outer, inner) && geography_covers(&pair.tree_a, &pair.tree_b);
}

SQL_FUNCTION(geography_covers)
{
    PG_RETURN_BOOL(covers(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)));
}

SQL_FUNCTION(geography_covered_by)
{
    PG_RETURN_BOOL(covers(PG_GETARG_DATUM(1), PG_GETARG_DATUM(0)));
}

/* The nearest place on the first, and for a line then that on the second. */
static Datum
nearest_places(FunctionCallInfo fcinfo, GeometryType type)
{
    Pair pair;
    Approach approach;
    GeometryBuilder builder;
    double ends[4];

    if (!get_approach(fcinfo, &pair, &approach))
        PG_RETURN_NULL();
    spot_lon_lat(&pair.tree_a, approach.on_a, ends);
    spot_lon_lat(&pair.tree_b, approach.on_b, ends + 2);
    if (approach.chord == 0 && approach.on_b.is_vertex && !approach.on_a.is_vertex)
        memcpy(ends, ends + 2, 2 * sizeof(double));
    else if (approach.chord == 0)
        memcpy(ends + 2, ends, 2 * sizeof(double));
    builder_init(&builder, pair.srid, AXES_XY);
    builder_add_path(&builder, type, (Points){ends, type_least_points(type), AXES_XY});
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

SQL_FUNCTION(geography_closest_point)
{
    return nearest_places(fcinfo, GEOMETRY_POINT);
}

SQL_FUNCTION(geography_shortest_line)
{
    return nearest_places(fcinfo, GEOMETRY_LINESTRING);
}
