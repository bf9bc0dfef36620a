/* coverage.c: window functions over polygons that should meet only along matching edges. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/functions/partition.h"
#include "geometry/geos/task.h"

#if GEOS_AT_LEAST(12)

/*
 * The task's other is a Coverage. The call returns a collection with a result for each of its
 * polygons.
 */
typedef struct Coverage
{
    Geometries polygons;
    double snapping_distance;
} Coverage;

static bool
takes_part(const Geometry *geometry)
{
    GeometryType type = geometry_type(geometry);

    return (type == GEOMETRY_POLYGON || type == GEOMETRY_MULTIPOLYGON) &&
           !geometry_is_empty(geometry);
}

static GEOSGeometry *
geos_from_coverage(const GeosTask *task, GeosScope *scope)
{
    Geometries polygons = ((const Coverage *) task->other)->polygons;

    return geos_from_array(scope, polygons.items, polygons.count);
}

static Work
work_of_coverage(Geometries polygons)
{
    Bulk bulk = {0};

    for (int i = 0; i < polygons.count; i++)
        bulk = bulk_add(bulk, geometry_bulk(polygons.items[i]));
    if (!work_is_brief(work_of_pairing(bulk)))
        return work_of_pairing(bulk);

    GeometryBuilder all;

    builder_init(&all, SRID_UNKNOWN, AXES_XY);
    builder_open(&all, GEOMETRY_COLLECTION);
    for (int i = 0; i < polygons.count; i++)
        builder_add_shape(&all, geometry_shape(polygons.items[i]));
    builder_close(&all);

    /* Each crossing makes a face, which is then compared with its neighbours. */
    return work_of_pairing(bulk) + work_of_noding(builder_finish(&all), 0, 10);
}

/* Rows that take no part, or whose result is empty, stay NULL. */
static void
compute_coverage(Partition *partition, GeosTask task, double snapping_distance)
{
    Geometries all = geometries_map(partition->geometries, check_simple_types);
    Coverage coverage = {.snapping_distance = snapping_distance};

    for (int i = 0; i < all.count; i++)
        if (takes_part(all.items[i]))
            geometries_append(&coverage.polygons, check_magnitude(all.items[i]));
    if (coverage.polygons.count == 0)
        return;
    task.geometry =
        geometry_make_empty(GEOMETRY_POINT, SRID_UNKNOWN, geometries_axes(coverage.polygons));
    task.other = &coverage;

    Shape results = geometry_shape(geos_run(task, work_of_coverage(coverage.polygons)));

    geos_check(results.count == coverage.polygons.count);
    for (int i = 0, next = 0; i < all.count; i++)
    {
        if (!takes_part(all.items[i]))
            continue;

        Shape result = shape_part(results, next++);
        GeometryBuilder builder;

        if (shape_is_empty(result))
            continue;
        builder_init(&builder, geometry_srid(all.items[i]),
                     geometry_axes(all.items[i]) & geometry_axes(results.geometry));
        builder_add_shape(&builder, result);
        partition->results[i] = (NullableDatum){PointerGetDatum(builder_finish(&builder))};
    }
}

static double
distance_argument(const Partition *partition, int index)
{
    double distance = DatumGetFloat8(partition_argument(partition, index));

    if (!isfinite(distance))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "argument %d must be a finite number", index + 1);
    return distance;
}

static GEOSGeometry *
invalid_edges_task(const GeosTask *task, GeosScope *scope)
{
    GEOSGeometry *edges = NULL;

    GEOSCoverageIsValid_r(geos, geos_from_coverage(task, scope), task->number, &edges);
    return edges;
}

static void
find_invalid_edges(Partition *partition)
{
    compute_coverage(partition,
                     (GeosTask){invalid_edges_task, .number = distance_argument(partition, 1)}, 0);
}

SQL_FUNCTION(coverage_invalid_edges)
{
    return partition_result(fcinfo, find_invalid_edges);
}

static GEOSGeometry *
simplify_task(const GeosTask *task, GeosScope *scope)
{
    return GEOSCoverageSimplifyVW_r(geos, geos_from_coverage(task, scope), task->number,
                                    task->option);
}

static void
simplify(Partition *partition)
{
    bool keeps_boundary = !DatumGetBool(partition_argument(partition, 2));

    compute_coverage(partition,
                     (GeosTask){simplify_task, .number = distance_argument(partition, 1),
                                .option = keeps_boundary},
                     0);
}

SQL_FUNCTION(coverage_simplify)
{
    return partition_result(fcinfo, simplify);
}

#else

SQL_FUNCTION(coverage_invalid_edges)
{
    geos_too_old("ST_CoverageInvalidEdges", 12);
}

SQL_FUNCTION(coverage_simplify)
{
    geos_too_old("ST_CoverageSimplify", 12);
}

#endif

#if GEOS_AT_LEAST(14)

static int
merge_strategy(const char *name)
{
    static const char *const names[] = {
        [GEOS_MERGE_LONGEST_BORDER] = "MERGE_LONGEST_BORDER",
        [GEOS_MERGE_MAX_AREA] = "MERGE_MAX_AREA",
        [GEOS_MERGE_MIN_AREA] = "MERGE_MIN_AREA",
        [GEOS_MERGE_MIN_INDEX] = "MERGE_MIN_INDEX",
    };

    for (size_t i = 0; i < lengthof(names); i++)
        if (pg_strcasecmp(name, names[i]) == 0)
            return (int) i;
    ereport(
        ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
        errmsg("unknown merge strategy \"%s\"", name),
        errhint("The strategies are %s, %s, %s and %s.", names[0], names[1], names[2], names[3]));
}

static void
destroy_parameters(void *parameters)
{
    GEOSCoverageCleanParams_destroy_r(geos, parameters);
}

static GEOSGeometry *
clean_task(const GeosTask *task, GeosScope *scope)
{
    const Coverage *coverage = task->other;
    GEOSCoverageCleanParams *parameters =
        geos_own_object(scope, GEOSCoverageCleanParams_create_r(geos), destroy_parameters);

    geos_check(GEOSCoverageCleanParams_setGapMaximumWidth_r(geos, parameters, task->number) &&
               GEOSCoverageCleanParams_setSnappingDistance_r(geos, parameters,
                                                             coverage->snapping_distance) &&
               GEOSCoverageCleanParams_setOverlapMergeStrategy_r(geos, parameters, task->option));
    return GEOSCoverageCleanWithParams_r(geos, geos_from_coverage(task, scope), parameters);
}

static void
clean(Partition *partition)
{
    int strategy = merge_strategy(TextDatumGetCString(partition_argument(partition, 3)));

    compute_coverage(
        partition,
        (GeosTask){clean_task, .number = distance_argument(partition, 1), .option = strategy},
        distance_argument(partition, 2));
}

SQL_FUNCTION(coverage_clean)
{
    return partition_result(fcinfo, clean);
}

#else

SQL_FUNCTION(coverage_clean)
{
    geos_too_old("ST_CoverageClean", 14);
}

#endif
