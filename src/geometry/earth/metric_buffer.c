/*
 * metric_buffer.c: buffers of lon/lat geometries, in metres.
 *
 * A small piece is buffered on an azimuthal equidistant map around its own middle, where distances
 * from it are true. A large geometry's buffer is put together from those of short runs of its
 * edges.
 */
#include "graticule.h"

#include "geometry/earth/geodesic.h"
#include "geometry/earth/projection.h"
#include "geometry/earth/vector.h"
#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"
#include "geometry/libraries/proj.h"
#include "geometry/operations.h"

/* Across a piece this wide, the map's scale is true to 1 part in 10,000. */
#define PIECE_DEGREES 2.0

/* Edges on the map are split to this length before they return to lon/lat. */
#define MAP_EDGE_METRES 20000.0

typedef struct LocalMap
{
    struct geod_geodesic earth;
    double lon, lat;
} LocalMap;

static bool
is_small(Box box)
{
    return box.xmax - box.xmin <= PIECE_DEGREES && box.ymax - box.ymin <= PIECE_DEGREES;
}

static void
project_path(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    const LocalMap *map = rewrite->settings;

    for (int i = 0; i < path.count; i++)
    {
        const double *point = points_at(shape_points(path), i);
        double metres;
        double azimuth;

        CHECK_FOR_INTERRUPTS();
        geod_inverse(&map->earth, map->lat, map->lon, point[1], point[0], &metres, &azimuth, NULL);
        point_list_add(result, (double[4]){metres * sin(azimuth * RADIANS_PER_DEGREE),
                                           metres * cos(azimuth * RADIANS_PER_DEGREE)});
    }
}

/* The area inside a ring of the map. Its longitudes run on past 180 degrees, without a jump. */
static const Geometry *
unproject_ring(const LocalMap *map, Points ring)
{
    PointList outline = {.axes = AXES_XY};
    double point[2] = {map->lon};
    GeometryBuilder builder;

    for (int i = 0; i < ring.count; i++)
    {
        const double *place = points_at(ring, i);
        double previous = point[0];

        CHECK_FOR_INTERRUPTS();
        geod_direct(&map->earth, map->lat, map->lon, atan2(place[0], place[1]) / RADIANS_PER_DEGREE,
                    hypot(place[0], place[1]), &point[1], &point[0], NULL);
        point[0] += 360 * rint((previous - point[0]) / 360);
        point_list_add(&outline, point);
    }

    double start[] = {outline.ordinates[0], outline.ordinates[1]};

    /* Only a ring around a pole ends a whole turn from where it began. */
    if (point[0] != start[0])
    {
        point_list_add(&outline, (double[]){point[0], copysign(90, map->lat)});
        point_list_add(&outline, (double[]){start[0], copysign(90, map->lat)});
        point_list_add(&outline, start);
    }
    builder_init(&builder, SRID_UNKNOWN, AXES_XY);
    builder_open(&builder, GEOMETRY_POLYGON);
    builder_add_path(&builder, GEOMETRY_RING, point_list_points(&outline));
    builder_close(&builder);

    const Geometry *area = builder_finish(&builder);

    return geometry_is_valid(area) ? area : geometry_make_valid(area);
}

/* Brings what lies beyond the antimeridian round to the other side. */
static const Geometry *
wrap(const Geometry *area)
{
    Box box = geometry_box(area);
    Geometries parts = {0};

    if (box.xmin >= -180 && box.xmax <= 180)
        return area;
    for (int turn = -2; turn <= 2; turn++)
    {
        Box world = {turn * 360 - 180, -91, turn * 360 + 180, 91};
        Geometry *part = geometry_extract(
            geometry_overlay(OVERLAY_INTERSECTION, area,
                             geometry_make_rectangle(SRID_UNKNOWN, world), NO_GRID),
            GEOMETRY_POLYGON);

        for (size_t i = 0; i < (size_t) geometry_points(part).count; i++)
            geometry_ordinates(part)[2 * i] -= turn * 360;
        geometries_append(&parts, geometry_make_valid(geometry_refresh(part)));
    }
    return geometries_union(parts, NO_GRID);
}

static void
add_piece_buffer(Geometries *areas, const Geometry *piece, double metres)
{
    Box box = geometry_box(piece);
    LocalMap map = {.lon = (box.xmin + box.xmax) / 2, .lat = (box.ymin + box.ymax) / 2};
    ShapeWalk walk;
    Shape polygon;

    geod_init(&map.earth, WGS84_ELLIPSOID.major_axis, WGS84_ELLIPSOID.flattening);

    const Geometry *projected = geometry_rewrite(piece, &(Rewrite){project_path, &map, true});
    const Geometry *buffer =
        geometry_segmentize(geometry_buffer(projected, metres, "quad_segs=16"), MAP_EDGE_METRES);

    for (walk_elements(&walk, geometry_shape(buffer)); walk_next(&walk, &polygon);)
    {
        const Geometry *area = NULL;

        for (int i = 0; i < polygon.count; i++)
        {
            const Geometry *ring = wrap(unproject_ring(&map, shape_points(shape_part(polygon, i))));

            area = i == 0 ? ring : geometry_overlay(OVERLAY_DIFFERENCE, area, ring, NO_GRID);
        }
        geometries_append(areas, area);
    }
}

static void
add_edge_buffers(Geometries *areas, Shape path, double metres)
{
    Points points = shape_points(path);
    int first = 0;

    do
    {
        Box box = box_of_point(points_at(points, first));
        int last = first;

        while (last + 1 < points.count && is_small(box))
            box = box_union(box, box_of_point(points_at(points, ++last)));
        add_piece_buffer(areas,
                         path_like(last > first ? GEOMETRY_LINESTRING : GEOMETRY_POINT,
                                   points_slice(points, first, last - first + 1), path.geometry),
                         metres);
        first = last;
    } while (first + 1 < points.count);
}

const Geometry *
lon_lat_buffer(const Geometry *geometry, double metres)
{
    const Geometry *dense = lon_lat_densify(geometry_with_axes(geometry, SRID_UNKNOWN, AXES_XY));
    const Geometry *result;
    Geometries areas = {0};
    ShapeWalk walk;
    Shape path;

    if (fabs(metres) > MAX_BUFFER_METRES)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a buffer on the ellipsoid is limited to %.0f metres",
             MAX_BUFFER_METRES);
    geometries_append(&areas, empty_like(GEOMETRY_POLYGON, dense));
    if (geometry_is_empty(dense) || metres == 0)
        result = geometry_buffer(geometry, 0, "");
    else if (is_small(geometry_box(dense)))
    {
        add_piece_buffer(&areas, dense, metres);
        result = geometries_union(areas, NO_GRID);
    }
    else
    {
        for (walk_paths(&walk, geometry_shape(dense)); walk_next(&walk, &path);)
            if (metres > 0 || path.type == GEOMETRY_RING)
                add_edge_buffers(&areas, path, fabs(metres));
        result = geometry_overlay(metres > 0 ? OVERLAY_UNION : OVERLAY_DIFFERENCE,
                                  geometry_buffer(dense, 0, ""), geometries_union(areas, NO_GRID),
                                  NO_GRID);
    }
    return geometry_set_srid(geometry_copy(result), geometry_srid(geometry));
}
