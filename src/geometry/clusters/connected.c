/* connected.c: clusters of geometries that are linked by being near each other, or by meeting. */
#include "graticule.h"

#include "catalog/pg_type.h"

#include "geometry/functions/neighbours.h"
#include "geometry/functions/partition.h"
#include "geometry/operations.h"
#include "geometry/clusters/connected.h"
#include "geometry/curves/linearize.h"
#include "geometry/functions/library.h"

typedef struct Clustering
{
    const Geometry **geometries;
    double reach;
    int core_size; /* the geometries within reach, itself included, that make one a core */
    bool must_intersect;
    Neighbours neighbours;
} Clustering;

static void
find_near(Clustering *clustering, int index)
{
    neighbours_find(&clustering->neighbours,
                    box_expand(clustering->neighbours.boxes[index], clustering->reach));
}

static bool
are_near(const Clustering *clustering, int a, int b)
{
    if (clustering->must_intersect)
        return geometry_relates(RELATE_INTERSECTS, clustering->geometries[a],
                                clustering->geometries[b]);
    return geometry_within_distance(clustering->geometries[a], clustering->geometries[b],
                                    clustering->reach);
}

static bool
is_core(Clustering *clustering, int index)
{
    int count = 1;
    int other;

    for (find_near(clustering, index);
         count < clustering->core_size && neighbours_next(&clustering->neighbours, &other);)
        count += other != index && are_near(clustering, index, other);
    return count >= clustering->core_size;
}

/* Numbers the clusters from 0, in results that start as NULL. Returns how many there are. */
static int
find_clusters(Geometries geometries, Clustering clustering, NullableDatum *clusters)
{
    int count = geometries.count;
    Box *boxes = palloc(count * sizeof(Box));
    int *pending = palloc(count * sizeof(int));
    int cluster_count = 0;
    int unplaced = count;

    if (!(clustering.reach >= 0) || clustering.core_size < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the distance and the least number of rows cannot be negative");
    clustering.geometries =
        (clustering.must_intersect ? geometries_map(geometries, geometry_linearized) : geometries)
            .items;
    for (int i = 0; i < count; i++)
        boxes[i] = geometry_box(clustering.geometries[i]);
    neighbours_init(&clustering.neighbours, boxes, count);
    for (int seed = 0; seed < count; seed++)
    {
        if (!clusters[seed].isnull || !is_core(&clustering, seed))
            continue;

        int pending_count = 0;

        clusters[seed] = (NullableDatum){Int32GetDatum(cluster_count++), false};
        pending[pending_count++] = seed;
        for (unplaced--; pending_count > 0 && unplaced > 0;)
        {
            int member = pending[--pending_count];
            int other;

            if (!is_core(&clustering, member))
                continue;
            for (find_near(&clustering, member); neighbours_next(&clustering.neighbours, &other);)
                if (clusters[other].isnull && are_near(&clustering, member, other))
                {
                    clusters[other] = clusters[seed];
                    pending[pending_count++] = other;
                    unplaced--;
                }
        }
    }
    return cluster_count;
}

/* ST_ClusterDBSCAN has both further arguments, ST_ClusterWithinWin one, and the intersecting none.
 */
static void
compute_clusters(Partition *partition)
{
    int given = partition->argument_count;

    find_clusters(
        partition->geometries,
        (Clustering){.reach = given > 1 ? DatumGetFloat8(partition_argument(partition, 1)) : 0,
                     .core_size = given > 2 ? DatumGetInt32(partition_argument(partition, 2)) : 1,
                     .must_intersect = given == 1},
        partition->results);
}

SQL_FUNCTION(cluster_dbscan)
{
    return partition_result(fcinfo, compute_clusters);
}

Datum
clusters_as_array(FunctionCallInfo fcinfo, Geometries list, const double *reach)
{
    if (list.count == 0)
        PG_RETURN_NULL();

    NullableDatum *numbers = palloc(list.count * sizeof(NullableDatum));

    geometries_srid(list);
    for (int i = 0; i < list.count; i++)
        numbers[i].isnull = true;

    int count = find_clusters(list,
                              (Clustering){.reach = reach != NULL ? *reach : 0,
                                           .core_size = 1,
                                           .must_intersect = reach == NULL},
                              numbers);
    Geometries *members = palloc0(count * sizeof(Geometries));
    Datum *collections = palloc(count * sizeof(Datum));

    for (int i = 0; i < list.count; i++)
        geometries_append(&members[DatumGetInt32(numbers[i].value)], list.items[i]);
    for (int i = 0; i < count; i++)
        collections[i] =
            PointerGetDatum(geometries_gather(members[i], GEOMETRY_COLLECTION, list.items[0]));
    PG_RETURN_ARRAYTYPE_P(
        construct_array(collections, count, geometry_type_oid(), -1, false, TYPALIGN_DOUBLE));
}

SQL_FUNCTION(cluster_array)
{
    double reach = PG_NARGS() > 1 ? PG_GETARG_FLOAT8(1) : 0;

    return clusters_as_array(fcinfo, any_geometries_from_array(PG_GETARG_ARRAYTYPE_P(0)),
                             PG_NARGS() > 1 ? &reach : NULL);
}
