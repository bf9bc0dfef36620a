/* coverage.c: window functions over polygons that should meet only along matching edges. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/functions/partition.h"
#include "geometry/geos/task.h"

#if GEOS_AT_LEAST(12)

/* From a collection of the partition's polygons, one with a result for each. */
typedef GEOSGeometry *(*CoverageCall)(const Partition *partition, GeosScope *scope,
                                      const GEOSGeometry *coverage);

static bool
takes_part(const Geometry *geometry)
{
    GeometryType type = geometry_type(geometry);

    return (type == GEOMETRY_POLYGON || type == GEOMETRY_MULTIPOLYGON) &&
           !geometry_is_empty(geometry);
}

/* Rows that take no part, or whose result is empty, stay NULL. */
static void
compute_coverage(Partition *partition, CoverageCall call)
{
    Geometries all = partition->geometries;
    Geometries polygons = {0};

    for (int i = 0; i < all.count; i++)
        if (takes_part(all.items[i]))
            geometries_append(&polygons, check_magnitude(all.items[i]));
    if (polygons.count == 0)
        return;

    GeosScope *scope = geos_begin();
    GEOSGeometry *coverage = geos_from_array(scope, polygons.items, polygons.count);
    GEOSGeometry *results = geos_own(scope, call(partition, scope, coverage));

    for (int i = 0, next = 0; i < all.count; i++)
    {
        if (!takes_part(all.items[i]))
            continue;

        const GEOSGeometry *result = GEOSGetGeometryN_r(geos, results, next++);

        geos_check(result != NULL);
        if (!geos_truth(GEOSisEmpty_r(geos, result)))
            partition->results[i] = (NullableDatum){PointerGetDatum(geometry_from_geos(
                result, geometry_srid(all.items[i]), geometry_axes(all.items[i])))};
    }
    geos_end(scope);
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
invalid_edges_task(const GeosTask *task)
{
    GEOSGeometry *edges = NULL;

    GEOSCoverageIsValid_r(geos, task->input, task->number, &edges);
    return edges;
}

static GEOSGeometry *
invalid_edges(const Partition *partition, GeosScope *scope, const GEOSGeometry *coverage)
{
    return geos_run((GeosTask){invalid_edges_task, coverage, distance_argument(partition, 1)});
}

static GEOSGeometry *
simplify_task(const GeosTask *task)
{
    return GEOSCoverageSimplifyVW_r(geos, task->input, task->number, task->flag);
}

static GEOSGeometry *
simplify(const Partition *partition, GeosScope *scope, const GEOSGeometry *coverage)
{
    bool keeps_boundary = !DatumGetBool(partition_argument(partition, 2));

    return geos_run(
        (GeosTask){simplify_task, coverage, distance_argument(partition, 1), keeps_boundary});
}

#define COVERAGE_FUNCTION(name)                                                                    \
    static void compute_##name(Partition *partition)                                               \
    {                                                                                              \
        compute_coverage(partition, name);                                                         \
    }                                                                                              \
    SQL_FUNCTION(coverage_##name)                                                                  \
    {                                                                                              \
        return partition_result(fcinfo, compute_##name);                                           \
    }

COVERAGE_FUNCTION(invalid_edges)
COVERAGE_FUNCTION(simplify)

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
clean_task(const GeosTask *task)
{
    return GEOSCoverageCleanWithParams_r(geos, task->input, task->other);
}

static GEOSGeometry *
clean(const Partition *partition, GeosScope *scope, const GEOSGeometry *coverage)
{
    int strategy = merge_strategy(TextDatumGetCString(partition_argument(partition, 3)));
    GEOSCoverageCleanParams *parameters =
        geos_own_object(scope, GEOSCoverageCleanParams_create_r(geos), destroy_parameters);

    geos_check(GEOSCoverageCleanParams_setGapMaximumWidth_r(geos, parameters,
                                                            distance_argument(partition, 1)) &&
               GEOSCoverageCleanParams_setSnappingDistance_r(geos, parameters,
                                                             distance_argument(partition, 2)) &&
               GEOSCoverageCleanParams_setOverlapMergeStrategy_r(geos, parameters, strategy));
    return geos_run((GeosTask){clean_task, coverage, .other = parameters});
}

COVERAGE_FUNCTION(clean)

#else

SQL_FUNCTION(coverage_clean)
{
    geos_too_old("ST_CoverageClean", 14);
}

#endif
