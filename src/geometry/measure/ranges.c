/* ranges.c: the parts of a geometry whose M or Z lies in a range. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"

typedef struct Band
{
    int axis; /* its position in a point */
    double least, greatest;
    double offset;
    Geometries pieces;
} Band;

static bool
is_inside(const Band *band, const double *point)
{
    return point[band->axis] >= band->least && point[band->axis] <= band->greatest;
}

/* Adds the ends of the part of a segment that is in the band. */
static void
clip_segment(const Band *band, Points points, int index, PointList *kept)
{
    const double *ends[] = {points_at(points, index), points_at(points, index + 1)};
    double from = ends[0][band->axis];
    double to = ends[1][band->axis];

    if (!(Max(from, to) >= band->least && Min(from, to) <= band->greatest))
        return;
    for (int i = 0; i < 2; i++)
    {
        const double *point = ends[i];
        double cut[4];

        if (!is_inside(band, point))
        {
            double value = point[band->axis] < band->least ? band->least : band->greatest;

            points_interpolate(points, index, (value - from) / (to - from), cut);
            cut[band->axis] = value;
            point = value == from ? ends[0] : value == to ? ends[1] : cut;
        }
        if (!point_list_ends_with(kept, point))
            point_list_add(kept, point);
    }
}

static void
end_stretch(Band *band, PointList *kept, const Geometry *like)
{
    if (kept->count == 0)
        return;

    const Geometry *piece = path_like(kept->count > 1 ? GEOMETRY_LINESTRING : GEOMETRY_POINT,
                                      point_list_points(kept), like);

    if (band->offset == 0)
        geometries_append(&band->pieces, piece);
    else if (kept->count > 1)
    {
        piece = geometry_offset_curve(piece, band->offset, "");
        for (int i = 1; i <= geometry_member_count(piece); i++)
            geometries_append(&band->pieces, geometry_member(piece, i));
    }
    kept->count = 0;
}

static void
clip_line(Band *band, Shape line)
{
    Points points = shape_points(line);
    PointList kept = {.axes = points.axes};

    for (int i = 0; i + 1 < points.count; i++)
    {
        clip_segment(band, points, i, &kept);
        if (!is_inside(band, points_at(points, i + 1)))
            end_stretch(band, &kept, line.geometry);
    }
    end_stretch(band, &kept, line.geometry);
}

/* The stretches that are kept are joined by straight edges. */
static void
clip_ring(const Rewrite *rewrite, Shape ring, bool is_hole, PointList *kept)
{
    double start[4];

    for (int i = 0; i + 1 < ring.count; i++)
        clip_segment(rewrite->settings, shape_points(ring), i, kept);
    if (kept->count > 0 && !point_list_ends_with(kept, kept->ordinates))
        point_list_add(kept,
                       memcpy(start, kept->ordinates, axes_count(kept->axes) * sizeof(double)));
    if (kept->count < 4)
        kept->count = 0;
}

static void
clip_element(Band *band, Shape element)
{
    if (element.type == GEOMETRY_LINESTRING)
        clip_line(band, element);
    else if (element.type == GEOMETRY_POLYGON)
    {
        const Geometry *polygon =
            geometry_rewrite(geometry_from_shape(element), &(Rewrite){clip_ring, band, true});

        if (!geometry_is_empty(polygon))
            geometries_append(&band->pieces, polygon);
    }
    else if (is_inside(band, shape_points(element).ordinates))
        geometries_append(&band->pieces, geometry_from_shape(element));
}

static Datum
locate_between(FunctionCallInfo fcinfo, Axes axis, double offset)
{
    const Geometry *geometry = check_axis(PG_GETARG_GEOMETRY(0), axis);
    double from = PG_GETARG_FLOAT8(1);
    double to = PG_GETARG_FLOAT8(2);
    Band band = {axis == AXES_XYZ ? 2 : axes_count(geometry_axes(geometry)) - 1, Min(from, to),
                 Max(from, to), offset};
    GeometryType type = type_is_collection(geometry_type(geometry))
                            ? geometry_type(geometry)
                            : type_multi(geometry_type(geometry));
    ShapeWalk walk;
    Shape element;

    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        clip_element(&band, element);
    for (int i = 0; i < band.pieces.count; i++)
    {
        GeometryType wanted = type_multi(geometry_type(band.pieces.items[i]));

        type = (i == 0 && type == GEOMETRY_COLLECTION) || type == wanted ? wanted
                                                                         : GEOMETRY_COLLECTION;
    }
    PG_RETURN_GEOMETRY(geometries_gather(band.pieces, type, geometry));
}

SQL_FUNCTION(locate_between)
{
    return locate_between(fcinfo, AXES_XYM, get_finite(fcinfo, 3, "offset"));
}

SQL_FUNCTION(locate_between_elevations)
{
    return locate_between(fcinfo, AXES_XYZ, 0);
}
