/*
 * check.c: compares the result of an overlay with what crossings.h measures.
 *
 * GEOS can misorder edges that leave a node in nearly the same direction, or turn a sliver inside
 * out as it rounds a crossing. It then takes the wrong side of a ring for its inside, and keeps or
 * drops whole faces and lines. Overlays without a polygon, or with points, do not depend on sides.
 */
#include "graticule.h"

#include "geometry/box_tree.h"
#include "geometry/functions/library.h"
#include "geometry/overlay/check.h"
#include "geometry/overlay/crossings.h"
#include "geometry/relate/planar.h"

#define RELATIVE_TOLERANCE 1e-12

#define MAX_TOLERANCE 1e120
#define MIN_TOLERANCE 1e-140

/* The parts that an overlay keeps: of the first operand alone, of the second alone, and of both. */
typedef struct Kept
{
    bool first, second, both;
} Kept;

static const Kept kept_by[] = {
    [OVERLAY_INTERSECTION] = {false, false, true},
    [OVERLAY_UNION] = {true, true, true},
    [OVERLAY_DIFFERENCE] = {true, false, false},
    [OVERLAY_SYMMETRIC_DIFFERENCE] = {true, true, false},
};

/* An overlay of lines with polygons. */
typedef struct LineCheck
{
    const Geometry *lines, *polygons, *result;
    bool keeps_outside, keeps_inside;
    double slack;
    Crossing *crossings;
    size_t count, capacity;
} LineCheck;

#define ST_SORT sort_crossings
#define ST_ELEMENT_TYPE Crossing
#define ST_COMPARE(a, b)                                                                           \
    ((a)->from != (b)->from ? ((a)->from < (b)->from ? -1 : 1)                                     \
                            : ((a)->along > (b)->along) - ((a)->along < (b)->along))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

double
overlay_tolerance(const Geometry *a, const Geometry *b)
{
    return RELATIVE_TOLERANCE * box_magnitude(box_union(geometry_box(a), geometry_box(b)));
}

bool
overlay_can_be_checked(const Geometry *a, const Geometry *b, double grid_size)
{
    double tolerance = overlay_tolerance(a, b);

    return tolerance >= MIN_TOLERANCE && Max(tolerance, grid_size) <= MAX_TOLERANCE;
}

static bool
has_area(const Geometry *result, double area, double slack)
{
    return fabs(shape_area(geometry_shape(result)) - area) <= slack;
}

static bool
areas_are_right(Kept kept, const Geometry *a, const Geometry *b, double slack,
                const Geometry *result)
{
    Measures measures = measure_overlap(a, b);
    double area = kept.first * (measures.size - measures.shared) +
                  kept.second * (measures.area - measures.shared) + kept.both * measures.shared;

    return has_area(result, area, slack * measures.linework);
}

/* Whether any path of a type, a line or a ring, passes within reach of a point. */
static bool
passes_near(Shape shape, GeometryType type, const double *point, double reach)
{
    BoxSearch search;
    Points run;
    int part;

    box_search_begin(&search, shape, box_expand(box_of_point(point), reach));
    while (!type_has_points(shape.type) && box_search_next_part(&search, &part))
        if (passes_near(shape_part(shape, part), type, point, reach))
            return true;
    while (shape.type == type && box_search_next_run(&search, &run))
        for (int i = 1; i < run.count; i++)
            if (segment_nears_box(points_at(run, i - 1), points_at(run, i), search.box) &&
                squared_distance_to_segment(point, points_at(run, i - 1), points_at(run, i)) <=
                    reach * reach)
                return true;
    return false;
}

/* A place on the lines that is on a ring, for all that can be told, may be kept or not. */
static bool
place_is_right(const LineCheck *check, const double *from, const double *to, double along)
{
    Shape polygons = geometry_shape(check->polygons);
    double place[] = {from[0] + along * (to[0] - from[0]), from[1] + along * (to[1] - from[1])};

    if (passes_near(polygons, GEOMETRY_RING, place, 4 * check->slack))
        return true;

    bool is_inside = locate_point(polygons, place) == LOCATION_INTERIOR;

    return passes_near(geometry_shape(check->result), GEOMETRY_LINESTRING, place, check->slack) ==
           (is_inside ? check->keeps_inside : check->keeps_outside);
}

static void
remember_crossing(const Crossing *crossing, void *state)
{
    LineCheck *check = state;

    if (check->count == check->capacity)
    {
        check->capacity *= 2;
        check->crossings = repalloc_huge(check->crossings, check->capacity * sizeof(Crossing));
    }
    check->crossings[check->count++] = *crossing;
}

/* Looks at the middle of each stretch between the crossings of a segment, and moves past them. */
static bool
segment_is_right(const LineCheck *check, const double *from, const double *to,
                 const Crossing **next)
{
    bool has_length = from[0] != to[0] || from[1] != to[1];

    for (double start = 0;; start = (*next)++->along)
    {
        bool is_last = *next == check->crossings + check->count || (*next)->from != from;

        CHECK_FOR_INTERRUPTS();
        if (has_length &&
            !place_is_right(check, from, to, (start + (is_last ? 1 : (*next)->along)) / 2))
            return false;
        if (is_last)
            return true;
    }
}

/* A line that rounding could reduce to a point may be gone. */
static bool
may_collapse(Shape line, double slack)
{
    Box box = shape_rough_box(line);

    return Max(box.xmax - box.xmin, box.ymax - box.ymin) <= 2 * slack;
}

static bool
stretches_are_right(LineCheck *check)
{
    bool is_right = true;
    ShapeWalk walk;
    Shape line;

    check->capacity = 16;
    check->crossings = palloc(check->capacity * sizeof(Crossing));
    find_crossings(check->lines, check->polygons, remember_crossing, check);
    sort_crossings(check->crossings, check->count);

    const Crossing *next = check->crossings;

    for (walk_paths(&walk, geometry_shape(check->lines)); is_right && walk_next(&walk, &line);)
    {
        Points points = shape_points(line);

        for (int i = 1; i < points.count && is_right; i++)
        {
            while (next < check->crossings + check->count && next->from < points_at(points, i - 1))
                next++;
            is_right =
                segment_is_right(check, points_at(points, i - 1), points_at(points, i), &next) ||
                may_collapse(line, check->slack);
        }
    }
    pfree(check->crossings);
    return is_right;
}

static double
length_of_lines(const Geometry *geometry)
{
    double length = 0;
    ShapeWalk walk;
    Shape element;

    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        if (element.type == GEOMETRY_LINESTRING)
            length += points_length(shape_points(element));
    return length;
}

/* The lengths also differ where lines run along a ring or each other, so then it looks closer. */
static bool
lines_are_right(Kept kept, const Geometry *lines, const Geometry *polygons, double slack,
                const Geometry *result)
{
    LineCheck check = {lines, polygons, result, kept.first, kept.both && !kept.second, slack};
    Measures measures = measure_overlap(lines, polygons);
    double length = check.keeps_outside * (measures.size - measures.shared) +
                    check.keeps_inside * measures.shared;

    if (!has_area(result, kept.second * measures.area, slack * measures.linework))
        return false;
    return fabs(length_of_lines(result) - length) <= slack * geometry_points(result).count ||
           stretches_are_right(&check);
}

bool
overlay_is_right(Overlay overlay, const Geometry *a, const Geometry *b, double grid_size,
                 const Geometry *result)
{
    int of_a = shape_dimension(geometry_shape(a));
    int of_b = shape_dimension(geometry_shape(b));
    double slack = overlay_tolerance(a, b) + Max(grid_size, 0);
    Kept kept = kept_by[overlay];

    if (of_a + of_b < 3 || geometry_is_empty(a) || geometry_is_empty(b) ||
        !overlay_can_be_checked(a, b, grid_size))
        return true;
    if (of_a == of_b)
        return areas_are_right(kept, a, b, slack, result);
    return of_a == 1
               ? lines_are_right(kept, a, b, slack, result)
               : lines_are_right((Kept){kept.second, kept.first, kept.both}, b, a, slack, result);
}
