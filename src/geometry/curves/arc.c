/* arc.c: centres, boxes and lengths of circular arcs. */
#include "graticule.h"

#include "geometry/curves/arc.h"

/* Below this sine of the angle at the start, a radius would be mostly rounding error. */
#define LEAST_BEND 1e-12

bool
arc_through(const double *start, const double *middle, const double *end, Arc *arc)
{
    double mx = middle[0] - start[0];
    double my = middle[1] - start[1];
    double ex = end[0] - start[0];
    double ey = end[1] - start[1];
    double to_middle = mx * mx + my * my;
    double to_end = ex * ex + ey * ey;
    double cross = mx * ey - my * ex;
    bool is_circle = ex == 0 && ey == 0;

    if (!is_circle && !(fabs(cross) > LEAST_BEND * sqrt(to_middle) * sqrt(to_end)))
        return false;

    double dx = is_circle ? mx / 2 : (to_middle * ey - to_end * my) / (2 * cross);
    double dy = is_circle ? my / 2 : (to_end * mx - to_middle * ex) / (2 * cross);

    *arc = (Arc){start,
                 end,
                 false,
                 {start[0] + dx, start[1] + dy},
                 sqrt(dx * dx + dy * dy),
                 atan2(0 - dy, 0 - dx),
                 cross < 0 ? -2 * M_PI : 2 * M_PI};
    if (!is_circle)
        arc->sweep = copysign(arc_turn_to(arc, end), cross);
    return arc->radius > 0 && isfinite(arc->radius);
}

double
arc_turn_to(const Arc *arc, const double *point)
{
    double turn = atan2(point[1] - arc->centre[1], point[0] - arc->centre[0]) - arc->start_angle;

    if (arc->sweep < 0)
        turn = -turn;
    return turn < 0 ? turn + 2 * M_PI : turn;
}

Box
arc_box(const Arc *arc)
{
    Box box = box_of_segment(arc->start, arc->end);

    for (int side = 0; side < 4 && !arc->is_straight; side++)
    {
        double extreme[] = {arc->centre[0], arc->centre[1]};

        extreme[side % 2] += side < 2 ? -arc->radius : arc->radius;
        if (arc_faces(arc, extreme))
            box = box_union(box, box_of_point(extreme));
    }
    return box;
}

bool
path_next_arc(Shape path, int *next, Arc *arc)
{
    Points points = shape_points(path);
    int first = *next;

    if (first >= Max(points.count - 1, Min(points.count, 1)))
        return false;
    CHECK_FOR_INTERRUPTS();
    if (path.type == GEOMETRY_CIRCULARSTRING && first % 2 == 0 && first + 2 < points.count &&
        arc_through(points_at(points, first), points_at(points, first + 1),
                    points_at(points, first + 2), arc))
        *next += 2;
    else
    {
        *next += 1;
        *arc =
            (Arc){points_at(points, first), points_at(points, Min(*next, points.count - 1)), true};
    }
    return true;
}

Box
box_of_arcs(const Geometry *geometry)
{
    Box box = box_of_points(geometry_points(geometry));
    ShapeWalk walk;
    Shape path;
    Arc arc;

    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
        for (int next = 0;
             path.type == GEOMETRY_CIRCULARSTRING && path_next_arc(path, &next, &arc);)
            box = box_union(box, arc_box(&arc));
    return box;
}

double
length_along_arcs(Shape path)
{
    double length = 0;
    Arc arc;

    for (int next = 0; path_next_arc(path, &next, &arc);)
        length += arc.is_straight ? hypot(arc.end[0] - arc.start[0], arc.end[1] - arc.start[1])
                                  : arc.radius * fabs(arc.sweep);
    return length;
}
