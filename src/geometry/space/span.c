/*
 * span.c: the least distance in space. No distance is less than its shadow in the plane, so the
 * plane's box trees rule out most pairs.
 */
#include "graticule.h"

#include "geometry/box_tree.h"
#include "geometry/curves/linearize.h"
#include "geometry/functions/library.h"
#include "geometry/operations.h"
#include "geometry/relate/planar.h"
#include "geometry/space/span.h"

/* What rounding may leave of a distance that is zero, as a share of the coordinates. */
#define ROUNDING 4e-15

typedef struct SpaceSearch
{
    PairSearch pairs;
    Span best;
} SpaceSearch;

typedef struct Face
{
    Shape polygon;
    Vector origin, normal;
    int axes[2]; /* of the coordinate plane on which it casts the largest shadow */
    bool is_of_a;
} Face;

static void
offer(SpaceSearch *search, Vector on_a, Vector on_b)
{
    double distance = vector_distance(on_a, on_b);

    if (!(distance < search->best.distance))
        return;
    search->best.distance = distance;
    search->best.on_a = on_a;
    search->best.on_b = on_b;
    search->pairs.reach_squared = distance == 0 ? -1 : distance * distance;
}

static Vector
nearest_on_segment(Vector point, Vector from, Vector to)
{
    return vector_between(from, to, vector_share_nearest(point, from, to));
}

static void
compare_segments(SpaceSearch *search, Vector a, Vector b, Vector c, Vector d)
{
    Vector across = vector_cross(vector_subtract(b, a), vector_subtract(d, c));
    double share = vector_dot(vector_cross(vector_subtract(c, a), vector_subtract(d, c)), across) /
                   vector_dot(across, across);

    offer(search, a, nearest_on_segment(a, c, d));
    offer(search, b, nearest_on_segment(b, c, d));
    offer(search, nearest_on_segment(c, a, b), c);
    offer(search, nearest_on_segment(d, a, b), d);
    if (share > 0 && share < 1)
        offer(search, vector_between(a, b, share),
              nearest_on_segment(vector_between(a, b, share), c, d));
}

static void
compare_runs(PairSearch *pairs, Points a, Points b)
{
    for (int i = 0; i < segment_count(a); i++)
        for (int j = 0; j < segment_count(b); j++)
            if (box_distance_squared(segment_box(a, i), segment_box(b, j)) <= pairs->reach_squared)
                compare_segments((SpaceSearch *) pairs, vector_at(a, i),
                                 vector_at(a, Min(i + 1, a.count - 1)), vector_at(b, j),
                                 vector_at(b, Min(j + 1, b.count - 1)));
}

/* By Newell's method. False for a polygon of no area, which is only its edges. */
static bool
find_plane(Face *face)
{
    Points shell = shape_points(shape_part(face->polygon, 0));
    Vector normal = {0};

    if (shell.count == 0)
        return false;
    face->origin = vector_at(shell, 0);
    for (int i = 1; i + 1 < shell.count; i++)
        normal = vector_add(normal,
                            vector_cross(vector_subtract(vector_at(shell, i), face->origin),
                                         vector_subtract(vector_at(shell, i + 1), face->origin)));

    int dropped = fabs(normal.z) >= Max(fabs(normal.x), fabs(normal.y))
                      ? 2
                      : fabs(normal.y) >= fabs(normal.x);

    face->axes[0] = (dropped + 1) % 3;
    face->axes[1] = (dropped + 2) % 3;
    face->normal = vector_scale(normal, 1 / vector_length(normal));
    return isnormal(vector_length(normal));
}

/* For a point of its plane. */
static bool
face_holds(const Face *face, Vector place)
{
    const double point[] = {place.x, place.y, place.z};
    int u = face->axes[0], v = face->axes[1];
    bool is_inside = false;

    if (u == 0)
        return locate_point(face->polygon, point) != LOCATION_EXTERIOR;
    for (int ring = 0; ring < face->polygon.count; ring++)
    {
        Points points = shape_points(shape_part(face->polygon, ring));

        CHECK_FOR_INTERRUPTS();
        for (int i = 1; i < points.count; i++)
        {
            const double *from = points_at(points, i - 1);
            const double *to = points_at(points, i);

            if ((from[v] > point[v]) != (to[v] > point[v]))
                is_inside ^= point[u] <
                             from[u] + (to[u] - from[u]) * (point[v] - from[v]) / (to[v] - from[v]);
        }
    }
    return is_inside;
}

static void
try_place(SpaceSearch *search, const Face *face, Vector place, double height)
{
    Vector foot = vector_subtract(place, vector_scale(face->normal, height));

    if (fabs(height) < search->best.distance && face_holds(face, foot))
        offer(search, face->is_of_a ? foot : place, face->is_of_a ? place : foot);
}

/* Away from its edges, a face is nearest to a vertex, or where a segment pierces it. */
static void
compare_face(SpaceSearch *search, const Face *face, Shape other)
{
    Box reach = box_expand(shape_rough_box(face->polygon), search->best.distance);
    BoxSearch boxes;
    Points run;
    int part;

    box_search_begin(&boxes, other, reach);
    while (!type_has_points(other.type) && search->best.distance > 0 &&
           box_search_next_part(&boxes, &part))
        compare_face(search, face, shape_part(other, part));
    while (type_has_points(other.type) && box_search_next_run(&boxes, &run))
    {
        double before = 0;

        for (int i = 0; i < run.count; i++)
        {
            double height =
                vector_dot(vector_subtract(vector_at(run, i), face->origin), face->normal);

            try_place(search, face, vector_at(run, i), height);
            if (before * height < 0)
                try_place(search, face,
                          vector_between(vector_at(run, i - 1), vector_at(run, i),
                                         before / (before - height)),
                          0);
            before = height;
        }
    }
}

static void
compare_faces(SpaceSearch *search, const Geometry *geometry, const Geometry *other, bool is_a)
{
    Face face = {.is_of_a = is_a};
    ShapeWalk walk;

    for (walk_elements(&walk, geometry_shape(geometry));
         search->best.distance > 0 && walk_next(&walk, &face.polygon);)
        if (face.polygon.type == GEOMETRY_POLYGON && find_plane(&face))
            compare_face(search, &face, geometry_shape(other));
}

static double
magnitude_in_space(const Geometry *geometry)
{
    OrdinateRange z = points_range(geometry_points(geometry), 2);

    return Max(box_magnitude(geometry_box(geometry)), Max(-z.least, z.greatest));
}

static Span
nearest_in_space(const Geometry *a, const Geometry *b)
{
    SpaceSearch search = {{INFINITY, compare_runs},
                          {INFINITY, .srid = geometry_srid(a), .has_z = true}};

    search_pairs(&search.pairs, a, b);
    compare_faces(&search, a, b, true);
    compare_faces(&search, b, a, false);
    if (search.best.distance < 1 && box_intersects(geometry_box(a), geometry_box(b)) &&
        search.best.distance <= ROUNDING * Max(magnitude_in_space(a), magnitude_in_space(b)))
        search.best.distance = 0;
    return search.best;
}

/* The height of a geometry at a place of its shadow. */
static double
height_at(const Geometry *geometry, const double *place)
{
    OrdinateRange z = points_range(geometry_points(geometry), 2);
    const double ends[] = {place[0], place[1], z.least, place[0], place[1], z.greatest};

    return nearest_in_space(geometry,
                            path_like(GEOMETRY_LINESTRING, (Points){ends, 2, AXES_XYZ}, geometry))
        .on_a.z;
}

bool
span_nearest(const Geometry *a, const Geometry *b, Span *span)
{
    bool a_has_z = axes_have_z(geometry_axes(a));
    bool b_has_z = axes_have_z(geometry_axes(b));
    Nearest flat;

    a = geometry_simplest_types(geometry_refuse_types(a, CURVED_TYPES));
    b = geometry_simplest_types(geometry_refuse_types(b, CURVED_TYPES));
    srid_require_same(geometry_srid(a), geometry_srid(b));
    if (box_is_empty(geometry_box(a)) || box_is_empty(geometry_box(b)))
        return false;
    if (a_has_z && b_has_z)
    {
        *span = nearest_in_space(a, b);
        return true;
    }
    geometry_nearest(a, b, &flat);

    double z = a_has_z ? height_at(a, flat.on_a) : b_has_z ? height_at(b, flat.on_b) : 0;

    *span = (Span){flat.distance,
                   {flat.on_a[0], flat.on_a[1], z},
                   {flat.on_b[0], flat.on_b[1], z},
                   geometry_srid(a),
                   a_has_z || b_has_z};
    return true;
}

Geometry *
span_geometry(const Span *span, GeometryType type)
{
    const double ends[] = {span->on_a.x, span->on_a.y, span->on_a.z,
                           span->on_b.x, span->on_b.y, span->on_b.z};
    GeometryBuilder builder;

    builder_init(&builder, span->srid, span->has_z ? AXES_XYZ : AXES_XY);
    builder_add_path(&builder, type, (Points){ends, type == GEOMETRY_POINT ? 1 : 2, AXES_XYZ});
    return builder_finish(&builder);
}
