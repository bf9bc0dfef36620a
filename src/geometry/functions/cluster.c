/* cluster.c: ST_ClusterDBSCAN. */
#include "graticule.h"

#include "geometry/functions/neighbours.h"
#include "geometry/functions/partition.h"
#include "geometry/operations.h"

typedef struct Clustering
{
    const Geometry **geometries;
    double reach;
    int core_size; /* the geometries within reach, itself included, that make one a core */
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

static void
compute_clusters(Partition *partition)
{
    int count = partition->geometries.count;
    NullableDatum *clusters = partition->results;
    Clustering clustering = {partition->geometries.items,
                             DatumGetFloat8(partition_argument(partition, 1)),
                             DatumGetInt32(partition_argument(partition, 2))};
    Box *boxes = palloc(count * sizeof(Box));
    int *pending = palloc(count * sizeof(int));
    int cluster_count = 0;
    int unplaced = count;

    if (!(clustering.reach >= 0) || clustering.core_size < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "eps and minpoints cannot be negative");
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
}

SQL_FUNCTION(cluster_dbscan)
{
    return partition_result(fcinfo, compute_clusters);
}
