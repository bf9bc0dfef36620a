/* scatter.c: ST_GeneratePoints, random points spread evenly over polygons. */
#include "graticule.h"

#include "common/pg_prng.h"

#include "geometry/functions/library.h"
#include "geometry/relate/planar.h"

/* Points are drawn in the box of a polygon, and kept if they fall inside it. */
#define MAX_EXPECTED_DRAWS 1e9

/* Of the boxes of a polygon and all before it. */
static double *
cumulative_box_areas(Shape polygons, Box *boxes)
{
    double *areas = palloc(polygons.count * sizeof(double));

    for (int i = 0; i < polygons.count; i++)
    {
        boxes[i] = box_of_points(shape_all_points(shape_part(polygons, i)));
        areas[i] = (i > 0 ? areas[i - 1] : 0) +
                   (boxes[i].xmax - boxes[i].xmin) * (boxes[i].ymax - boxes[i].ymin);
    }
    return areas;
}

static int
first_above(const double *values, int count, double value)
{
    int low = 0;

    for (int high = count - 1; low < high;)
        if (values[(low + high) / 2] > value)
            high = (low + high) / 2;
        else
            low = (low + high) / 2 + 1;
    return low;
}

static Geometry *
scatter(Shape polygons, int count, pg_prng_state *random)
{
    Box *boxes = palloc_extended(polygons.count * sizeof(Box), MCXT_ALLOC_HUGE);
    const double *areas = cumulative_box_areas(polygons, boxes);
    double draws_per_point = areas[polygons.count - 1] / shape_area(polygons);
    GeometryBuilder builder;

    if (!(draws_per_point > 0 && draws_per_point * count <= MAX_EXPECTED_DRAWS))
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "the polygons fill too little of their boxes to put so many points in them");
    builder_init(&builder, geometry_srid(polygons.geometry), AXES_XY);
    builder_open(&builder, GEOMETRY_MULTIPOINT);
    for (int64 misses = 0; count > 0; misses++)
    {
        int part =
            first_above(areas, polygons.count, pg_prng_double(random) * areas[polygons.count - 1]);
        double point[2];

        CHECK_FOR_INTERRUPTS();
        point[0] =
            boxes[part].xmin + pg_prng_double(random) * (boxes[part].xmax - boxes[part].xmin);
        point[1] =
            boxes[part].ymin + pg_prng_double(random) * (boxes[part].ymax - boxes[part].ymin);
        if (locate_point(shape_part(polygons, part), point) == LOCATION_INTERIOR)
        {
            builder_add_path(&builder, GEOMETRY_POINT, (Points){point, 1, AXES_XY});
            count--;
            misses = 0;
        }
        else if ((double) misses > 100 * (draws_per_point + 10))
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("no place could be found inside the polygons"),
                    errhint("Repair them with ST_MakeValid."));
    }
    builder_close(&builder);
    return builder_finish(&builder);
}

SQL_FUNCTION(generate_points)
{
    const Geometry *geometry = check_magnitude(check_finite(PG_GETARG_GEOMETRY(0)));
    int count = PG_GETARG_INT32(1);
    pg_prng_state random;

    if (type_multi(geometry_type(geometry)) != GEOMETRY_MULTIPOLYGON &&
        geometry_type(geometry) != GEOMETRY_MULTIPOLYGON)
        fail_geometry_type(fcinfo, "Polygon or MultiPolygon", geometry);
    if (PG_NARGS() > 2 && PG_GETARG_INT32(2) < 1)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the seed must be above zero");
    if (count <= 0 || !(shape_area(geometry_shape(geometry)) > 0))
        PG_RETURN_NULL();
    check_generated_points(count);
    pg_prng_seed(&random, PG_NARGS() > 2 ? (uint64) PG_GETARG_INT32(2)
                                         : pg_prng_uint64(&pg_global_prng_state));
    PG_RETURN_GEOMETRY(
        scatter(geometry_shape(geometry_extract(geometry, GEOMETRY_POLYGON)), count, &random));
}
