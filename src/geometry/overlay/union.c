/* union.c: the union of many geometries, and the polygons that many lines enclose. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/operations.h"
#include "geometry/overlay/elements.h"
#include "geometry/overlay/unary.h"
#include "geometry/curves/linearize.h"

const Geometry *
geometries_union(Geometries list, double grid_size)
{
    if (list.count == 0)
        return NULL;

    const Geometry *highest = list.items[0];
    bool all_empty = true;

    for (int i = 0; i < list.count; i++)
    {
        srid_require_same(geometry_srid(highest), geometry_srid(list.items[i]));
        all_empty &= geometry_is_empty(list.items[i]);
        if (geometry_type(list.items[i]) > geometry_type(highest))
            highest = list.items[i];
    }
    if (all_empty)
        return empty_like(geometry_type(highest), highest);

    const Geometry *result = try_unary_union(list, grid_size);

    if (result == NULL)
        geos_fail();
    return result;
}

SQL_FUNCTION(unary_union)
{
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);

    if (geometry_is_empty(geometry))
        PG_RETURN_GEOMETRY(geometry);
    PG_RETURN_GEOMETRY(
        geometries_union((Geometries){&geometry, 1, 1}, check_grid_size(PG_GETARG_FLOAT8(1))));
}

static GEOSGeometry *
coverage_union_task(const GeosTask *task, GeosScope *scope)
{
    return GEOSCoverageUnion_r(geos, geos_from_elements(scope, task->other));
}

const Geometry *
geometries_coverage_union(Geometries list)
{
    Elements elements = list.count > 0 ? list_elements(list, ANY_DIMENSION) : (Elements){0};

    if (elements.count == 0)
        return NULL;

    const Geometry *like =
        geometry_make_empty(GEOMETRY_POINT, geometry_srid(elements.like), AXES_XY);

    return geos_run((GeosTask){coverage_union_task, like, .other = &elements},
                    work_of_pairing(elements_bulk(elements)));
}

static GEOSGeometry *
polygonize_task(const GeosTask *task, GeosScope *scope)
{
    const GEOSGeometry *all = geos_from_elements(scope, task->other);

    return GEOSPolygonize_r(geos, &all, 1);
}

const Geometry *
geometries_polygonize(Geometries list)
{
    if (list.count == 0)
        return NULL;

    Elements elements = list_elements(list, ANY_DIMENSION);

    return geos_run((GeosTask){polygonize_task, elements.like, .other = &elements},
                    work_of_polygonizing(elements_bulk(elements)));
}
