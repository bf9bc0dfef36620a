/* kmeans.c: ST_ClusterKMeans, by Lloyd's iteration from centres that lie far apart. */
#include "graticule.h"

#include "geometry/curves/linearize.h"
#include "geometry/functions/library.h"
#include "geometry/functions/partition.h"
#include "geometry/space/vector.h"

#define MAX_ITERATIONS 1000
#define NO_CLUSTER (-1)

typedef struct Site
{
    Vector place;
    double weight;
    int row;
    int cluster;
    double gap; /* from its cluster's centre, squared */
} Site;

typedef struct Means
{
    Site *sites;
    int site_count;
    Vector *centres;
    double *weights; /* by cluster */
    int centre_count;
} Means;

/* A point weighs its M. Anything else stands at its centroid, or with Z at its box's centre. */
static Site
site_of(const Geometry *geometry, int row)
{
    Points points = geometry_points(geometry);
    Site site = {vector_at(points, 0), 1, row, NO_CLUSTER, INFINITY};
    Box box = geometry_box(check_magnitude(check_finite(geometry)));

    if (geometry_type(geometry) == GEOMETRY_POINT)
        site.weight = axes_have_m(points.axes) ? points_m(points, 0) : 1;
    else if (axes_have_z(points.axes))
        site.place =
            (Vector){(box.xmin + box.xmax) / 2, (box.ymin + box.ymax) / 2,
                     (points_range(points, 2).least + points_range(points, 2).greatest) / 2};
    else if (!geometry_is_empty(geometry = geometry_centroid(geometry_simplest_types(geometry))))
        site.place = vector_at(geometry_points(geometry), 0);
    if (!(site.weight > 0 && isfinite(site.weight) && isfinite(vector_length(site.place))))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "a point needs a finite Z, and a finite M above zero as its weight");
    return site;
}

/* Moves each site to the nearest of the centres from first on, if that is nearer than its gap. */
static bool
assign_sites(Means *means, int first)
{
    bool has_moved = false;

    for (Site *site = means->sites; site < means->sites + means->site_count; site++)
    {
        CHECK_FOR_INTERRUPTS();
        for (int i = first; i < means->centre_count; i++)
        {
            Vector step = vector_subtract(site->place, means->centres[i]);

            if (vector_dot(step, step) < site->gap || site->cluster == NO_CLUSTER)
            {
                has_moved |= site->cluster != i;
                site->cluster = i;
                site->gap = vector_dot(step, step);
            }
        }
    }
    return has_moved;
}

static void
move_centres(Means *means)
{
    memset(means->weights, 0, means->centre_count * sizeof(double));
    for (const Site *site = means->sites; site < means->sites + means->site_count; site++)
    {
        bool is_first = means->weights[site->cluster] == 0;
        Vector *centre = &means->centres[site->cluster];

        means->weights[site->cluster] += site->weight;
        *centre = is_first ? site->place
                           : vector_between(*centre, site->place,
                                            site->weight / means->weights[site->cluster]);
    }
    for (Site *site = means->sites; site < means->sites + means->site_count; site++)
    {
        Vector step = vector_subtract(site->place, means->centres[site->cluster]);

        site->gap = vector_dot(step, step);
    }
}

static void
settle(Means *means)
{
    move_centres(means);
    for (int i = 0; i < MAX_ITERATIONS && assign_sites(means, 0); i++)
        move_centres(means);
}

static const Site *
loneliest_site(const Means *means)
{
    const Site *found = means->sites;

    for (const Site *site = found; site < means->sites + means->site_count; site++)
        if (site->gap > found->gap)
            found = site;
    return found;
}

/* Adds centres until there are so many, or no site is beyond reach. Returns whether it added any.
 */
static bool
add_centres(Means *means, int most, double reach)
{
    int before = means->centre_count;

    while (means->centre_count < most && loneliest_site(means)->gap > reach * reach)
    {
        means->centres[means->centre_count++] = loneliest_site(means)->place;
        assign_sites(means, means->centre_count - 1);
    }
    return means->centre_count > before;
}

/* The first centre is the site that lies farthest from the first row's. */
static void
find_means(Means *means, int count, double max_radius)
{
    means->centres[means->centre_count++] = means->sites[0].place;
    assign_sites(means, 0);
    means->centres[0] = loneliest_site(means)->place;
    for (int i = 0; i < means->site_count; i++)
        means->sites[i].cluster = NO_CLUSTER;
    assign_sites(means, 0);
    add_centres(means, Min(count, means->site_count), 0);
    do
        settle(means);
    while (max_radius > 0 &&
           add_centres(means, Min(means->site_count, means->centre_count * 5 / 4 + 1), max_radius));
}

static void
compute_means(Partition *partition)
{
    Geometries rows = partition->geometries;
    int count = DatumGetInt32(partition_argument(partition, 1));
    bool has_no_radius;
    Datum max_radius = WinGetFuncArgCurrent(partition->window, 2, &has_no_radius);
    Means means = {palloc_extended(rows.count * sizeof(Site), MCXT_ALLOC_HUGE), 0,
                   palloc(rows.count * sizeof(Vector)), palloc(rows.count * sizeof(double))};

    if (count <= 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the number of clusters must be above zero");
    for (int i = 0; i < rows.count; i++)
    {
        partition->results[i] = (NullableDatum){Int32GetDatum(NO_CLUSTER), false};
        if (!geometry_is_empty(rows.items[i]))
            means.sites[means.site_count++] = site_of(rows.items[i], i);
    }
    if (means.site_count > 0)
        find_means(&means, count, has_no_radius ? 0 : DatumGetFloat8(max_radius));
    for (int i = 0; i < means.site_count; i++)
        partition->results[means.sites[i].row].value = Int32GetDatum(means.sites[i].cluster);
}

SQL_FUNCTION(cluster_kmeans)
{
    Datum cluster = partition_result(fcinfo, compute_means);
    bool has_no_geometry = fcinfo->isnull;

    fcinfo->isnull = false;
    return has_no_geometry ? Int32GetDatum(NO_CLUSTER) : cluster;
}
