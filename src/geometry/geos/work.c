/*
 * work.c: estimates the crossings of linework, from its box trees and a sample of its segments.
 *
 * The costs below were measured on GEOS 3.11 and 3.14, and rounded up.
 */
#include "graticule.h"

#include "base/settings.h"
#include "geometry/box_tree.h"
#include "geometry/geos/work.h"
#include "geometry/relate/planar.h"

/* This leaves a busy machine room to stop within a second. */
#define MAX_BRIEF_WORK 200000.0

/* However low the memory limit, a process is not worth starting for less. */
#define MIN_BRIEF_WORK 1000.0

/* How fast GEOS fills memory. */
#define BYTES_PER_MICROSECOND 250

/* What a pair of segments costs. */
#define CROSSING_WORK 15.0
#define SHARED_END_WORK 4.0
#define SNAP_WORK 1.0
#define NEAR_MISS_WORK 0.05

/* Each segment gives two sides of an outline, whose graph is slower than an overlay's. */
#define OUTLINE_MEETING_WORK 60.0

/*
 * One segment in so many is compared with all that are near it. To cross each other for a second,
 * about a thousand must take part, so the sample will have several. Dearer crossings need a finer
 * one, and so does a small geometry.
 */
#define SAMPLE_STRIDE 128
#define FINE_SAMPLE_STRIDE 16
#define LEAST_SAMPLES 12

/* The cost of two segments whose boxes are within reach, by how they lie. */
typedef struct Rates
{
    Work near, shared_end, crossing;
    Work arcs; /* besides, if each is followed by a whole turn */
} Rates;

typedef struct Census
{
    Rates rates;
    double reach;
    Box window; /* only segments that meet it are sampled */
    const Geometry *others;
    int stride;
    int skip; /* segments before the next sample */
    uint32 random;
    Work work;
} Census;

/* A segment in the sample. */
typedef struct Probe
{
    const double *from, *to;
    Box box;
    Work arcs;
} Probe;

static Work
brief_work(void)
{
    Work by_memory = setting_memory_limit * (1024.0 / BYTES_PER_MICROSECOND);

    return Max(Min(by_memory, MAX_BRIEF_WORK), MIN_BRIEF_WORK);
}

bool
work_is_brief(Work work)
{
    return work <= brief_work();
}

static bool
same_place(const double *a, const double *b)
{
    return a[0] == b[0] && a[1] == b[1];
}

/* The bend at b, as a fraction of a whole turn, or up to 1.6 times that. */
static inline double
turn_at(const double *a, const double *b, const double *c)
{
    double dot = (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]);
    double cross = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]);
    double size = fabs(dot) + fabs(cross);

    return size > 0 ? (1 - dot / size) / 4 : 0.5;
}

/* An outline goes round the end of a path. After a full run, the path goes on unseen. */
static double
turn_after(Points run, int index)
{
    if (index + 2 < run.count)
        return turn_at(points_at(run, index), points_at(run, index + 1), points_at(run, index + 2));
    return run.count == RUN_SEGMENTS + 1 ? 0.25 : 1;
}

static Work
work_of_pair(const Rates *rates, const Probe *probe, const double *c, const double *d)
{
    const double *a = probe->from, *b = probe->to;

    if (a == c || a == d || b == c)
        return 0;
    if (same_place(a, c) || same_place(a, d) || same_place(b, c) || same_place(b, d))
        return rates->shared_end;
    return segments_meet(a, b, c, d) ? rates->crossing : rates->near;
}

static Work
work_of_probe(const Rates *rates, const Probe *probe, Shape shape)
{
    Work work = 0;
    BoxSearch search;
    Points run;
    int part;

    box_search_begin(&search, shape, probe->box);
    while (!type_has_points(shape.type) && box_search_next_part(&search, &part))
        work += rates->near + work_of_probe(rates, probe, shape_part(shape, part));
    while (type_has_points(shape.type) && box_search_next_run(&search, &run))
    {
        size_t step = run.count > 1 ? axes_count(run.axes) : 0;
        const double *from = run.ordinates;

        for (int i = 0; i < segment_count(run); i++, from += step)
            if (segment_nears_box(from, from + step, probe->box))
                work += work_of_pair(rates, probe, from, from + step) +
                        (probe->arcs > 0 ? probe->arcs * turn_after(run, i) : 0);
    }
    return work;
}

/* The gaps vary, so that no regular pattern can fall between the samples. */
static int
next_gap(Census *census)
{
    census->random = census->random * 1664525 + 1013904223;
    return census->stride / 2 + (int) ((census->random >> 16) % census->stride);
}

/* A pair can be found from either of its segments, so each finding counts half. */
static void
sample_run(Census *census, Points run)
{
    for (; census->skip < segment_count(run) && work_is_brief(census->work);
         census->skip += next_gap(census))
    {
        int i = census->skip;
        Probe probe = {points_at(run, i), segment_end(run, i),
                       box_expand(segment_box(run, i), census->reach),
                       census->rates.arcs > 0 ? census->rates.arcs * turn_after(run, i) : 0};

        census->work += 0.5 * census->stride *
                        work_of_probe(&census->rates, &probe, geometry_shape(census->others));
    }
    census->skip = Max(census->skip - segment_count(run), 0);
}

static void
sample_shape(Census *census, Shape shape)
{
    BoxSearch search;
    Points run;
    int part;

    if (type_has_points(shape.type) && shape.count > 0 &&
        (shape.tree == 0 || box_covers(census->window, geometry_box(shape.geometry))))
    {
        sample_run(census, shape_points(shape));
        return;
    }
    box_search_begin(&search, shape, census->window);
    while (!type_has_points(shape.type) && box_search_next_part(&search, &part))
        sample_shape(census, shape_part(shape, part));
    while (type_has_points(shape.type) && box_search_next_run(&search, &run))
        sample_run(census, run);
}

/* Half the work of the pairs that the segments of a geometry in a window make with the others. */
static Work
take_census(const Geometry *geometry, Box window, const Geometry *others, double reach, Rates rates)
{
    double pairs = (double) geometry_points(geometry).count * geometry_points(others).count / 2;
    Work at_worst = pairs * (rates.crossing + rates.arcs);
    int widest = rates.crossing > CROSSING_WORK ? FINE_SAMPLE_STRIDE : SAMPLE_STRIDE;
    int stride =
        Min(widest, Max(geometry_points(geometry).count / LEAST_SAMPLES, 2 * FINE_SAMPLE_STRIDE));
    Census census = {rates, reach, box_expand(window, reach), others, stride, stride / 2};

    /* Callers add up several of these. */
    if (work_is_brief(8 * at_worst))
        return at_worst;
    sample_shape(&census, geometry_shape(geometry));
    return census.work;
}

static Rates
noding_rates(double reach, double weight)
{
    return (Rates){weight * (reach > 0 ? SNAP_WORK : NEAR_MISS_WORK), weight * SHARED_END_WORK,
                   weight * CROSSING_WORK};
}

Work
work_of_own_crossings(const Geometry *geometry, Box window)
{
    return take_census(geometry, window, geometry, 0, noding_rates(0, 1));
}

static Work
crossings_within(const Geometry *geometry, double reach, Rates rates)
{
    return take_census(geometry, geometry_box(geometry), geometry, reach, rates);
}

static Work
crossings_between(const Geometry *a, const Geometry *b, double reach, Rates rates)
{
    /* A census passes over the pair of a segment with itself. */
    Work alike = a == b ? 3 * rates.shared_end * geometry_points(a).count : 0;

    return alike + take_census(a, geometry_box(b), b, reach, rates) +
           take_census(b, geometry_box(a), a, reach, rates);
}

Work
work_of_crossings(const Geometry *a, const Geometry *b)
{
    return crossings_between(a, b, 0, noding_rates(0, 1));
}

/* The whole turns that an outline makes: at the corners, and once round each path. */
static double
count_turns(const Geometry *geometry)
{
    double turns = 0;
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path); turns++)
    {
        Points points = shape_points(path);

        for (int i = 2; i < points.count; i++)
            turns +=
                turn_at(points_at(points, i - 2), points_at(points, i - 1), points_at(points, i));
    }
    return turns;
}

static Work
work_of_graph(Bulk bulk)
{
    return work_of_sorting(bulk) + work_of_locating(bulk, bulk);
}

Work
work_of_noding(const Geometry *geometry, double reach, double weight)
{
    Work work = weight * work_of_graph(geometry_bulk(geometry));

    if (!work_is_brief(work))
        return work;
    return work + crossings_within(geometry, Max(reach, 0), noding_rates(reach, weight));
}

/* GEOS looks for an interrupt in its search, but not as it follows the parts that touch. */
Work
work_of_first_crossing(const Geometry *geometry)
{
    Bulk bulk = geometry_bulk(geometry);
    Work work = work_of_graph(bulk) + bulk.parts * bulk.parts;

    return work_is_brief(work) ? work : work_of_noding(geometry, 0, 1);
}

Work
work_of_overlay(const Geometry *a, const Geometry *b, double reach, double weight)
{
    Work work = weight * work_of_graph(bulk_add(geometry_bulk(a), geometry_bulk(b)));
    Rates rates = noding_rates(reach, weight);
    double points = geometry_bulk(a).points + geometry_bulk(b).points;
    Work at_worst = work + rates.crossing * points * points / 2;

    if (work_is_brief(at_worst) || !work_is_brief(work))
        return at_worst;
    reach = Max(reach, 0);
    return work + crossings_within(a, reach, rates) + crossings_within(b, reach, rates) +
           crossings_between(a, b, reach, rates);
}

/*
 * An outline crosses itself where the geometry meets itself, and where the arcs around near corners
 * do. Arcs that coincide meet at each of their points.
 */
Work
work_of_outline(const Geometry *geometry, double radius, double quadrant_segments)
{
    Work work = 2 * work_of_graph(geometry_bulk(geometry));

    if (!work_is_brief(work) || !geometry_is_regular(geometry))
        return work;

    Rates rates = {10 * NEAR_MISS_WORK, OUTLINE_MEETING_WORK, OUTLINE_MEETING_WORK};
    double turns = radius != 0 ? count_turns(geometry) : 0;
    Work of_arcs = 200 + 13 * quadrant_segments;
    Work of_all_arcs = of_arcs * turns * (turns - 1) / 2;

    work += 4 * quadrant_segments * turns;
    if (work_is_brief(2 * (work + of_all_arcs)))
        return work + of_all_arcs + crossings_within(geometry, 0, rates);
    rates.arcs = of_arcs;
    return work + crossings_within(geometry, 2 * fabs(radius), rates);
}
