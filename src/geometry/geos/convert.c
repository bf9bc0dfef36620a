/* convert.c: copies geometries to and from GEOS. */
#include "graticule.h"

#include "geometry/geos/bridge.h"
#include "geometry/layout.h"

static const int geos_types[] = {
    [GEOMETRY_RING] = GEOS_LINEARRING,           [GEOMETRY_POINT] = GEOS_POINT,
    [GEOMETRY_LINESTRING] = GEOS_LINESTRING,     [GEOMETRY_POLYGON] = GEOS_POLYGON,
    [GEOMETRY_MULTIPOINT] = GEOS_MULTIPOINT,     [GEOMETRY_MULTILINESTRING] = GEOS_MULTILINESTRING,
    [GEOMETRY_MULTIPOLYGON] = GEOS_MULTIPOLYGON, [GEOMETRY_COLLECTION] = GEOS_GEOMETRYCOLLECTION,
};

static void
refuse_irregular(const char *problem)
{
    ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("geometry has %s", problem),
                    errhint("Repair it with ST_MakeValid.")));
}

/* The points that GEOS needs added to the end of a path. */
static int
missing_points(GeometryType type, Points points)
{
    if (points.count == 0 || type == GEOMETRY_POINT)
        return 0;
    if (type == GEOMETRY_LINESTRING)
        return points.count == 1;
    return Max(4 - points.count, !points_are_closed(points));
}

static void
check_path(GeometryType type, Points points, int options)
{
    for (int i = 0; i < points.count && !(options & GEOS_ALLOW_NONFINITE); i++)
        if (!isfinite(points_at(points, i)[0]) || !isfinite(points_at(points, i)[1]))
            refuse_irregular("a coordinate that is NaN or infinite");
    if (missing_points(type, points) > 0 && !(options & GEOS_PAD_PATHS))
        refuse_irregular(type == GEOMETRY_RING
                             ? "a ring that is not closed or has fewer than four points"
                             : "a line of one point");
}

static GEOSCoordSequence *
sequence_from_points(Points points, int padding)
{
    bool has_z = axes_have_z(points.axes);
    int count = points.count + padding;

    if (padding == 0 && !axes_have_m(points.axes))
        return GEOSCoordSeq_copyFromBuffer_r(geos, points.ordinates, count, has_z, false);

    size_t width = 2 + has_z;
    double *buffer = palloc_extended(count * width * sizeof(double), MCXT_ALLOC_HUGE);

    for (int i = 0; i < count; i++)
        memcpy(buffer + i * width, points_at(points, i < points.count ? i : 0),
               width * sizeof(double));

    GEOSCoordSequence *sequence = GEOSCoordSeq_copyFromBuffer_r(geos, buffer, count, has_z, false);

    pfree(buffer);
    return sequence;
}

static GEOSGeometry *
geos_from_path(Shape path, int options)
{
    Points points = shape_points(path);

    if (path.type == GEOMETRY_POINT && points.count == 0)
        return GEOSGeom_createEmptyPoint_r(geos);
    if (geometry_is_regular(path.geometry))
        layout_check_points(path);
    else
        check_path(path.type, points, options);

    GEOSCoordSequence *sequence = sequence_from_points(points, missing_points(path.type, points));

    if (sequence == NULL)
        return NULL;
    if (path.type == GEOMETRY_POINT)
        return GEOSGeom_createPoint_r(geos, sequence);
    if (path.type == GEOMETRY_RING)
        return GEOSGeom_createLinearRing_r(geos, sequence);
    return GEOSGeom_createLineString_r(geos, sequence);
}

GEOSGeometry *
geos_collect(GeosScope *scope, GeometryType type, GEOSGeometry **members, int count)
{
    for (int i = count - 1; i >= 0; i--)
        geos_release(scope, members[i]);
    if (type != GEOMETRY_POLYGON)
        return geos_own(scope, GEOSGeom_createCollection_r(geos, geos_types[type], members, count));
    if (count == 0)
        return geos_own(scope, GEOSGeom_createEmptyPolygon_r(geos));
    return geos_own(scope, GEOSGeom_createPolygon_r(geos, members[0], members + 1, count - 1));
}

GEOSGeometry *
geos_from_shape(GeosScope *scope, Shape shape, int options)
{
    CHECK_FOR_INTERRUPTS();
    if (type_has_points(shape.type))
        return geos_own(scope, geos_from_path(shape, options));

    GEOSGeometry **members = palloc(shape.count * sizeof(GEOSGeometry *));
    bool keep_empty = (options & GEOS_KEEP_EMPTY) && shape.type != GEOMETRY_POLYGON;
    int count = 0;

    for (int i = 0; i < shape.count; i++)
    {
        Shape part = shape_part(shape, i);

        if (keep_empty || !shape_is_empty(part))
            members[count++] = geos_from_shape(scope, part, options);
        else if (shape.type == GEOMETRY_POLYGON && i == 0)
            break;
    }

    GEOSGeometry *whole = geos_collect(scope, shape.type, members, count);

    pfree(members);
    return whole;
}

GEOSGeometry *
geos_from(GeosScope *scope, const Geometry *geometry)
{
    return geos_from_shape(scope, geometry_shape(geometry), 0);
}

GEOSGeometry *
geos_from_array(GeosScope *scope, const Geometry *const *geometries, int count)
{
    GEOSGeometry **members = palloc(count * sizeof(GEOSGeometry *));

    for (int i = 0; i < count; i++)
        members[i] = geos_from(scope, geometries[i]);

    GEOSGeometry *whole = geos_collect(scope, GEOMETRY_COLLECTION, members, count);

    pfree(members);
    return whole;
}

static void
add_geos_path(GeometryBuilder *builder, GeometryType type, const GEOSGeometry *source)
{
    builder_open(builder, type);
    if (!geos_truth(GEOSisEmpty_r(geos, source)))
    {
        const GEOSCoordSequence *sequence = GEOSGeom_getCoordSeq_r(geos, source);
        unsigned int count = 0;

        geos_check(sequence != NULL && GEOSCoordSeq_getSize_r(geos, sequence, &count));
        geos_check(GEOSCoordSeq_copyToBuffer_r(geos, sequence, builder_extend(builder, count),
                                               axes_have_z(builder->axes), false));
    }
    builder_close(builder);
}

static GeometryType
type_of_geos(const GEOSGeometry *source)
{
    int id = GEOSGeomTypeId_r(geos, source);

    for (int type = GEOMETRY_POINT; type <= GEOMETRY_COLLECTION; type++)
        if (geos_types[type] == id)
            return (GeometryType) type;
    geos_check(id == GEOS_LINEARRING);
    return GEOMETRY_LINESTRING;
}

void
builder_add_geos(GeometryBuilder *builder, const GEOSGeometry *source)
{
    GeometryType type = type_of_geos(source);

    if (type_has_points(type))
    {
        add_geos_path(builder, type, source);
        return;
    }
    builder_open(builder, type);
    if (type != GEOMETRY_POLYGON)
        for (int i = 0, count = GEOSGetNumGeometries_r(geos, source); i < count; i++)
            builder_add_geos(builder, GEOSGetGeometryN_r(geos, source, i));
    else if (!geos_truth(GEOSisEmpty_r(geos, source)))
    {
        add_geos_path(builder, GEOMETRY_RING, GEOSGetExteriorRing_r(geos, source));
        for (int i = 0, count = GEOSGetNumInteriorRings_r(geos, source); i < count; i++)
            add_geos_path(builder, GEOMETRY_RING, GEOSGetInteriorRingN_r(geos, source, i));
    }
    builder_close(builder);
}

Geometry *
geometry_from_geos(const GEOSGeometry *source, int32 srid, Axes axes)
{
    bool has_z = axes_have_z(axes) && geos_truth(GEOSHasZ_r(geos, source));
    GeometryBuilder builder;

    builder_init(&builder, srid, has_z ? AXES_XYZ : AXES_XY);
    builder_add_geos(&builder, source);
    return builder_finish(&builder);
}
