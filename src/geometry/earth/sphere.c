/* sphere.c: nearest places on a sphere, by descending trees of balls around unit vectors. */
#include "graticule.h"

#include "geometry/earth/sphere.h"

#define ARCS_PER_LEAF 8

/* Ends nearer than this to being opposite leave the circle through them to rounding. */
#define ANTIPODAL_CHORD 1e-12

/* A ring this tall that jumps in longitude is as likely a map of the world as of the Pacific. */
#define TALL_RING_DEGREES 90

typedef struct Vector
{
    double x, y, z;
} Vector;

/* A point is an arc without length. */
typedef struct Arc
{
    Vector from, to;
} Arc;

typedef struct Ball
{
    Vector centre;
    double radius;
} Ball;

/* A run of consecutive arcs. Its ball is balls[node], and those of its halves 2 node and next. */
typedef struct ArcRun
{
    const Arc *arcs;
    int count;
    Ball *balls;
    size_t node;
} ArcRun;

/* The best pair so far, and the straight line between them. */
typedef struct Pair
{
    Vector on_a, on_b;
    double chord;
} Pair;

static inline Vector
add_scaled(Vector a, Vector b, double factor)
{
    return (Vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline double
dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector
cross(Vector a, Vector b)
{
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double
chord(Vector a, Vector b)
{
    Vector difference = add_scaled(a, b, -1);

    return sqrt(dot(difference, difference));
}

/* The zero vector stays as it is. */
static Vector
unit(Vector vector)
{
    double length = sqrt(dot(vector, vector));

    return length > 0 ? add_scaled((Vector){0}, vector, 1 / length) : vector;
}

static Vector
vector_of(const double *lon_lat)
{
    double lon = lon_lat[0] * RADIANS_PER_DEGREE;
    double lat = lon_lat[1] * RADIANS_PER_DEGREE;

    return (Vector){cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)};
}

static void
store_lon_lat(Vector vector, double *lon_lat)
{
    lon_lat[0] = atan2(vector.y, vector.x) / RADIANS_PER_DEGREE;
    lon_lat[1] = atan2(vector.z, hypot(vector.x, vector.y)) / RADIANS_PER_DEGREE;
}

/* The pole of an arc's circle. Taking the difference first keeps short arcs accurate. */
static Vector
arc_normal(Arc arc)
{
    return unit(cross(arc.from, add_scaled(arc.to, arc.from, -1)));
}

/* Whether a point of the arc's circle lies between its ends. */
static bool
arc_spans(Arc arc, Vector normal, Vector point)
{
    return dot(cross(arc.from, point), normal) > 0 && dot(cross(point, arc.to), normal) > 0;
}

static Vector
nearest_on_arc(Arc arc, Vector normal, Vector point)
{
    Vector foot = unit(add_scaled(point, normal, -dot(point, normal)));

    if (arc_spans(arc, normal, foot))
        return foot;
    return chord(point, arc.from) <= chord(point, arc.to) ? arc.from : arc.to;
}

static void
consider(Pair *best, Vector on_a, Vector on_b)
{
    if (chord(on_a, on_b) < best->chord)
        *best = (Pair){on_a, on_b, chord(on_a, on_b)};
}

static void
compare_arcs(Pair *best, Arc a, Arc b)
{
    Vector normal_a = arc_normal(a);
    Vector normal_b = arc_normal(b);
    Vector meeting = unit(cross(normal_a, normal_b));

    if (dot(meeting, add_scaled(a.from, a.to, 1)) < 0)
        meeting = add_scaled((Vector){0}, meeting, -1);
    if (arc_spans(a, normal_a, meeting) && arc_spans(b, normal_b, meeting))
        consider(best, meeting, meeting);
    consider(best, a.from, nearest_on_arc(b, normal_b, a.from));
    consider(best, a.to, nearest_on_arc(b, normal_b, a.to));
    consider(best, nearest_on_arc(a, normal_a, b.from), b.from);
    consider(best, nearest_on_arc(a, normal_a, b.to), b.to);
}

static ArcRun
run_half(ArcRun run, int half)
{
    int first_count = run.count / 2;

    return (ArcRun){run.arcs + half * first_count, half ? run.count - first_count : first_count,
                    run.balls, 2 * run.node + half};
}

/* The ball on an arc's chord holds the whole arc. */
static void
fill_balls(ArcRun run)
{
    Ball ball = {{0}, 0};

    CHECK_FOR_INTERRUPTS();
    for (int i = 0; i < run.count; i++)
        ball.centre = add_scaled(ball.centre, add_scaled(run.arcs[i].from, run.arcs[i].to, 1),
                                 0.5 / run.count);
    for (int i = 0; i < run.count; i++)
    {
        Arc arc = run.arcs[i];
        Vector middle = add_scaled(add_scaled((Vector){0}, arc.from, 0.5), arc.to, 0.5);

        ball.radius = fmax(ball.radius, chord(ball.centre, middle) + chord(middle, arc.to));
    }
    run.balls[run.node] = ball;
    for (int half = 0; run.count > ARCS_PER_LEAF && half < 2; half++)
        fill_balls(run_half(run, half));
}

static ArcRun
all_arcs(const Geometry *geometry)
{
    size_t capacity = geometry_points(geometry).count;
    Arc *arcs = palloc_extended(capacity * sizeof(Arc), MCXT_ALLOC_HUGE);
    Ball *balls =
        palloc_extended((4 * capacity / ARCS_PER_LEAF + 4) * sizeof(Ball), MCXT_ALLOC_HUGE);
    ArcRun run = {arcs, 0, balls, 1};
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
    {
        Arc arc = {.to = vector_of(shape_points(path).ordinates)};

        for (int i = path.count > 1; i < path.count; i++)
        {
            arc = (Arc){arc.to, vector_of(points_at(shape_points(path), i))};
            arcs[run.count++] = arc;
        }
    }
    fill_balls(run);
    return run;
}

static double
least_chord(ArcRun a, ArcRun b)
{
    Ball first = a.balls[a.node];
    Ball second = b.balls[b.node];

    return chord(first.centre, second.centre) - first.radius - second.radius;
}

static void
compare_runs(Pair *best, ArcRun a, ArcRun b)
{
    if (best->chord == 0 || least_chord(a, b) >= best->chord)
        return;
    CHECK_FOR_INTERRUPTS();
    if (a.count <= ARCS_PER_LEAF && b.count <= ARCS_PER_LEAF)
    {
        for (int i = 0; i < a.count; i++)
            for (int j = 0; j < b.count; j++)
                compare_arcs(best, a.arcs[i], b.arcs[j]);
        return;
    }

    bool splits_a = b.count <= ARCS_PER_LEAF ||
                    (a.count > ARCS_PER_LEAF && a.balls[a.node].radius > b.balls[b.node].radius);
    ArcRun as[] = {splits_a ? run_half(a, 0) : a, splits_a ? run_half(a, 1) : a};
    ArcRun bs[] = {splits_a ? b : run_half(b, 0), splits_a ? b : run_half(b, 1)};
    int nearer = least_chord(as[1], bs[1]) < least_chord(as[0], bs[0]);

    compare_runs(best, as[nearer], bs[nearer]);
    compare_runs(best, as[!nearer], bs[!nearer]);
}

Nearest
sphere_nearest(const Geometry *a, const Geometry *b)
{
    Pair best = {.chord = INFINITY};
    Nearest nearest;

    compare_runs(&best, all_arcs(a), all_arcs(b));
    nearest.distance =
        2 * atan2(best.chord, chord(best.on_a, add_scaled((Vector){0}, best.on_b, -1)));
    store_lon_lat(best.on_a, nearest.on_a);
    store_lon_lat(best.on_b, nearest.on_b);
    return nearest;
}

static bool
is_pole(const double *lon_lat)
{
    return fabs(lon_lat[1]) == 90;
}

/* Degrees east from one vertex to the next: the short way, but at a pole as they are written. */
static double
edge_sweep(const double *from, const double *to)
{
    return is_pole(from) || is_pole(to) ? to[0] - from[0] : remainder(to[0] - from[0], 360);
}

static bool
leaves_meridian(Points points, int index, double longitude)
{
    return index >= 0 && index < points.count &&
           remainder(points_at(points, index)[0] - longitude, 180) != 0;
}

static bool
edge_is_ambiguous(Points points, int index, bool is_ring, bool is_tall)
{
    const double *from = points_at(points, index);
    const double *to = points_at(points, index + 1);
    double jump = fabs(to[0] - from[0]);

    if (jump + fabs(to[1] - from[1]) < 179)
        return false;
    if (chord(vector_of(from), add_scaled((Vector){0}, vector_of(to), -1)) < ANTIPODAL_CHORD)
        return true;
    if (is_pole(from) || is_pole(to))
        return false;

    /* A path may step across the antimeridian or a pole on its way, but a box would collapse. */
    if (jump == 360 || (jump == 180 && is_ring && !is_tall))
        return !leaves_meridian(points, index - 1, from[0]) &&
               !leaves_meridian(points, index + 2, from[0]);
    return is_tall && jump >= 180;
}

const double *
sphere_ambiguous_edge(Shape path)
{
    Points points = shape_points(path);
    Box box = box_of_points(points);
    bool is_ring = path.type == GEOMETRY_RING;
    bool is_tall = is_ring && box.ymax - box.ymin >= TALL_RING_DEGREES;

    for (int i = 0; i + 1 < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (edge_is_ambiguous(points, i, is_ring, is_tall))
            return points_at(points, i);
    }
    return NULL;
}

typedef struct Winding
{
    int turns;   /* eastwards round the earth's axis */
    double area; /* between the edges and the equator, positive north of it going east */
} Winding;

static Winding
ring_winding(Points ring)
{
    double degrees = 0;
    double area = 0;

    for (int i = 1; i < ring.count; i++)
    {
        const double *from = points_at(ring, i - 1);
        const double *to = points_at(ring, i);
        double sweep = edge_sweep(from, to);
        double first = tan(from[1] * RADIANS_PER_DEGREE / 2);
        double second = tan(to[1] * RADIANS_PER_DEGREE / 2);

        CHECK_FOR_INTERRUPTS();
        degrees += sweep;
        if (is_pole(from) || is_pole(to))
            area += sweep * RADIANS_PER_DEGREE * copysign(1, is_pole(from) ? from[1] : to[1]);
        else
            area += 2 * atan2(tan(sweep * RADIANS_PER_DEGREE / 2) * (first + second),
                              1 + first * second);
    }
    return (Winding){(int) fmax(fmin(rint(degrees / 360), 1), -1), area};
}

bool
sphere_ring_holds_most(Points ring)
{
    Winding winding = ring_winding(ring);

    return winding.turns == 0 && fabs(winding.area) > 2 * M_PI;
}

/* Whether a ring parts a point from the north pole, by its crossings of the meridian between. */
static bool
ring_parts_from_north(Points ring, const Vector *vertices, Vector point)
{
    double place[2];
    bool is_parted = false;

    store_lon_lat(point, place);
    CHECK_FOR_INTERRUPTS();
    for (int i = 1; i < ring.count; i++)
    {
        const double *from = points_at(ring, i - 1);
        const double *to = points_at(ring, i);
        double sweep = edge_sweep(from, to);
        double crossings = ceil((to[0] - place[0]) / 360) - ceil((from[0] - place[0]) / 360) +
                           rint((sweep - (to[0] - from[0])) / 360);

        if (fmod(crossings, 2) == 0)
            continue;
        if (is_pole(from) || is_pole(to))
            is_parted ^= (is_pole(from) ? from[1] : to[1]) > 0;
        else
            is_parted ^= dot(cross(vertices[i - 1], vertices[i]), point) * sweep < 0;
    }
    return is_parted;
}

/* A ring that goes once round a point goes round its antipode too, and holds the nearer one. */
static bool
small_ring_encloses(const Vector *ring, int count, Vector middle, Vector point)
{
    double turning = 0;

    if (dot(middle, point) <= 0)
        return false;
    CHECK_FOR_INTERRUPTS();
    for (int i = 1; i < count; i++)
    {
        Vector from = cross(point, ring[i - 1]);
        Vector to = cross(point, ring[i]);

        turning += atan2(dot(cross(from, to), point), dot(from, to));
    }
    return fabs(turning) > M_PI;
}

/* Sets inside[i] to mark for each of the points that a ring holds. */
static void
mark_enclosed(Points ring, const Vector *points, int count, bool *inside, bool mark)
{
    Vector *vertices = palloc_extended(ring.count * sizeof(Vector), MCXT_ALLOC_HUGE);
    Vector middle = {0};
    double reach = 0;

    for (int i = 0; i < ring.count; i++)
    {
        vertices[i] = vector_of(points_at(ring, i));
        if (i > 0)
            middle = add_scaled(middle, add_scaled(vertices[i], vertices[i - 1], 1),
                                chord(vertices[i], vertices[i - 1]));
    }
    middle = unit(middle);
    for (int i = 0; i < ring.count; i++)
        reach = fmax(reach, chord(middle, vertices[i]));

    Winding winding = ring_winding(ring);
    bool is_small = reach < M_SQRT2 && dot(middle, middle) > 0 &&
                    (winding.turns != 0 || fabs(winding.area) < 2 * M_PI);
    bool holds_north_pole = winding.turns * winding.area > 0;

    for (int i = 0; i < count; i++)
        if (inside[i] != mark &&
            (is_small ? chord(middle, points[i]) <= reach &&
                            small_ring_encloses(vertices, ring.count, middle, points[i])
                      : ring_parts_from_north(ring, vertices, points[i]) != holds_north_pole))
            inside[i] = mark;
    pfree(vertices);
}

bool
sphere_encloses_any(const Geometry *outer, const Geometry *inner)
{
    if (shape_dimension(geometry_shape(outer)) < 2)
        return false;

    size_t capacity = geometry_points(inner).count;
    Vector *starts = palloc_extended(capacity * sizeof(Vector), MCXT_ALLOC_HUGE);
    bool *inside = palloc0(capacity);
    int count = 0;
    ShapeWalk walk;
    Shape shape;

    for (walk_paths(&walk, geometry_shape(inner)); walk_next(&walk, &shape);)
        starts[count++] = vector_of(shape_points(shape).ordinates);
    for (walk_elements(&walk, geometry_shape(outer)); walk_next(&walk, &shape);)
    {
        for (int i = 0; shape.type == GEOMETRY_POLYGON && i < shape.count; i++)
            mark_enclosed(shape_points(shape_part(shape, i)), starts, count, inside, i == 0);
        if (memchr(inside, true, count) != NULL)
            return true;
    }
    return false;
}
