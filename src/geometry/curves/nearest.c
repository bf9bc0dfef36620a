/* nearest.c: compares each arc or segment of one geometry with each of another. */
#include "graticule.h"

#include "geometry/curves/arc.h"
#include "geometry/curves/nearest.h"
#include "geometry/functions/library.h"
#include "geometry/relate/planar.h"

typedef struct Piece
{
    Arc arc;
    Box box;
} Piece;

static void
offer(Nearest *best, const double *on_a, const double *on_b)
{
    double distance = segment_length(on_a, on_b);

    if (distance < best->distance)
        *best = (Nearest){distance, {on_a[0], on_a[1]}, {on_b[0], on_b[1]}};
}

/* Where a point falls on a segment's line: 0 at the start and 1 at the end. */
static double
share_along(const Arc *segment, const double *point)
{
    double dx = segment->end[0] - segment->start[0];
    double dy = segment->end[1] - segment->start[1];

    return ((point[0] - segment->start[0]) * dx + (point[1] - segment->start[1]) * dy) /
           (dx * dx + dy * dy);
}

static void
point_between(const double *from, const double *to, double share, double *point)
{
    for (int axis = 0; axis < 2; axis++)
        point[axis] = from[axis] + (to[axis] - from[axis]) * share;
}

/* For a point of the arc's circle or the segment's line. */
static bool
holds(const Arc *arc, const double *point)
{
    return arc->is_straight ? fabs(share_along(arc, point) - 0.5) <= 0.5 : arc_faces(arc, point);
}

static void
project(const Arc *arc, const double *point, double *nearest)
{
    if (arc->is_straight)
        point_between(arc->start, arc->end, share_along(arc, point), nearest);
    else
        point_between(arc->centre, point, arc->radius / segment_length(arc->centre, point),
                      nearest);
    if (!holds(arc, nearest))
        memcpy(nearest,
               segment_length(point, arc->start) <= segment_length(point, arc->end) ? arc->start
                                                                                    : arc->end,
               2 * sizeof(double));
}

/* The two places where the circle of one meets the circle or line of another; NaN if none. */
static void
find_crossings(const Arc *round, const Arc *other, double crossings[2][2])
{
    const double *from = other->is_straight ? other->start : round->centre;
    const double *to = other->is_straight ? other->end : other->centre;
    double length = segment_length(from, to);
    double dx = (to[0] - from[0]) / length;
    double dy = (to[1] - from[1]) / length;
    double share = other->is_straight
                       ? share_along(other, round->centre)
                       : 0.5 + (round->radius - other->radius) * (round->radius + other->radius) /
                                   (2 * length * length);
    double middle[2];

    point_between(from, to, share, middle);

    double offset = segment_length(round->centre, middle);
    double half_chord = sqrt((round->radius - offset) * (round->radius + offset));

    for (int i = 0; i < 2; i++)
    {
        double step = i == 0 ? -half_chord : half_chord;

        crossings[i][0] = middle[0] + step * (other->is_straight ? dx : -dy);
        crossings[i][1] = middle[1] + step * (other->is_straight ? dy : dx);
    }
}

static void
offer_crossings(Nearest *best, const Arc *a, const Arc *b)
{
    double crossings[2][2];

    if (a->is_straight && b->is_straight)
    {
        if (segments_meet(a->start, a->end, b->start, b->end))
        {
            const double *shared =
                segments_meeting_point(a->start, a->end, b->start, b->end, crossings[0]);

            offer(best, shared, shared);
        }
        return;
    }
    find_crossings(a->is_straight ? b : a, a->is_straight ? a : b, crossings);
    for (int i = 0; i < 2; i++)
        if (holds(a, crossings[i]) && holds(b, crossings[i]))
            offer(best, crossings[i], crossings[i]);
}

/* Unless they cross, two are nearest at an end of one, or where one is nearest a centre. */
static void
compare_arcs(Nearest *best, const Arc *a, const Arc *b)
{
    offer_crossings(best, a, b);
    for (int turn = 0; turn < 2; turn++)
    {
        const Arc *own = turn == 0 ? a : b;
        const Arc *other = turn == 0 ? b : a;
        double inner[2], across[2];
        const double *places[] = {own->start, own->end, inner};

        if (!other->is_straight)
            project(own, other->centre, inner);
        for (int i = 0; i < 2 + !other->is_straight; i++)
        {
            project(other, places[i], across);
            offer(best, turn == 0 ? places[i] : across, turn == 0 ? across : places[i]);
        }
    }
}

/* Whether a ray to the right crosses an arc an odd number of times. */
static bool
ray_crosses(const Arc *arc, const double *point)
{
    bool is_odd = (arc->start[1] > point[1]) != (arc->end[1] > point[1]);

    if (arc->is_straight)
        return is_odd && (orientation(arc->start, arc->end, point) > 0) == (arc->end[1] > point[1]);

    /* The arc and its chord enclose a region. A point on the chord counts as just right of it. */
    int side = orientation(arc->start, arc->end, point);

    if (side == 0)
        side = arc->end[1] != arc->start[1] ? (arc->end[1] > arc->start[1] ? -1 : 1)
                                            : (arc->end[0] > arc->start[0] ? 1 : -1);

    bool is_in_region = segment_length(arc->centre, point) < arc->radius &&
                        (fabs(arc->sweep) == 2 * M_PI || (side < 0) == (arc->sweep > 0));

    return (is_odd && (side > 0) == (arc->end[1] > point[1])) != is_in_region;
}

static bool
area_holds(Shape area, const double *point)
{
    bool is_inside = false;
    ShapeWalk walk;
    Shape path;
    Arc arc;

    for (walk_paths(&walk, area); walk_next(&walk, &path);)
        for (int next = 0; path_next_arc(path, &next, &arc);)
            is_inside ^= ray_crosses(&arc, point);
    return is_inside;
}

/* The start of a path of the one that lies in an area of the other, or NULL. */
static const double *
find_start_inside(const Geometry *geometry, const Geometry *areas)
{
    ShapeWalk elements, paths;
    Shape area, path;

    for (walk_paths(&paths, geometry_shape(geometry)); walk_next(&paths, &path);)
    {
        const double *start = shape_points(path).ordinates;

        if (box_covers(geometry_box(areas), box_of_point(start)))
            for (walk_elements(&elements, geometry_shape(areas)); walk_next(&elements, &area);)
                if (shape_dimension(area) == 2 && area_holds(area, start))
                    return start;
    }
    return NULL;
}

static Piece *
list_pieces(const Geometry *geometry, int *count)
{
    Piece *pieces =
        palloc_extended(geometry_points(geometry).count * sizeof(Piece), MCXT_ALLOC_HUGE);
    ShapeWalk walk;
    Shape path;
    Arc arc;

    *count = 0;
    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
        for (int next = 0; path_next_arc(path, &next, &arc);)
            pieces[(*count)++] = (Piece){arc, arc_box(&arc)};
    return pieces;
}

Nearest
nearest_on_arcs(const Geometry *a, const Geometry *b, double enough)
{
    const double *inside = find_start_inside(a, b);
    Nearest best = {INFINITY};
    int a_count, b_count;

    if (inside != NULL || (inside = find_start_inside(b, a)) != NULL)
        return (Nearest){0, {inside[0], inside[1]}, {inside[0], inside[1]}};

    Piece *of_a = list_pieces(a, &a_count);
    Piece *of_b = list_pieces(b, &b_count);

    for (int i = 0; i < a_count && best.distance > Max(enough, 0); i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (!(box_distance_squared(of_a[i].box, geometry_box(b)) <= best.distance * best.distance))
            continue;
        for (int j = 0; j < b_count; j++)
            if (box_distance_squared(of_a[i].box, of_b[j].box) <= best.distance * best.distance)
                compare_arcs(&best, &of_a[i].arc, &of_b[j].arc);
    }
    pfree(of_a);
    pfree(of_b);
    return best;
}
