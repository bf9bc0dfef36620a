/* repair.c: makes invalid geometries valid. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/operations.h"
#include "geometry/overlay/twins.h"

typedef struct RepairOptions
{
    enum GEOSMakeValidMethods method;
    bool keep_collapsed;
} RepairOptions;

static void
add_finite_points(GeometryBuilder *builder, Shape shape)
{
    builder_open(builder, shape.type);
    for (int i = 0; i < shape.count; i++)
    {
        if (!type_has_points(shape.type))
            add_finite_points(builder, shape_part(shape, i));
        else if (isfinite(points_at(shape_points(shape), i)[0]) &&
                 isfinite(points_at(shape_points(shape), i)[1]))
            builder_add_point(builder, points_at(shape_points(shape), i));
    }
    builder_close(builder);
}

static const Geometry *
without_nonfinite_points(const Geometry *geometry)
{
    GeometryBuilder builder;

    if (geometry_is_regular(geometry))
        return geometry;
    builder_init(&builder, geometry_srid(geometry), geometry_axes(geometry));
    add_finite_points(&builder, geometry_shape(geometry));
    return builder_finish(&builder);
}

static void
destroy_parameters(void *parameters)
{
    GEOSMakeValidParams_destroy_r(geos, parameters);
}

static GEOSGeometry *
repair_in_geos(GeosScope *scope, const GEOSGeometry *source, RepairOptions options)
{
    GEOSMakeValidParams *parameters =
        geos_own_object(scope, GEOSMakeValidParams_create_r(geos), destroy_parameters);

    GEOSMakeValidParams_setMethod_r(geos, parameters, options.method);
    GEOSMakeValidParams_setKeepCollapsed_r(geos, parameters, options.keep_collapsed);
    return geos_own(scope, GEOSMakeValidWithParams_r(geos, source, parameters));
}

static bool
is_collapsed(Shape ring)
{
    Points points = shape_points(ring);

    for (int i = 1; i < points.count; i++)
        if (points_at(points, i)[0] != points.ordinates[0] ||
            points_at(points, i)[1] != points.ordinates[1])
            return false;
    return true;
}

static bool
starts_collapsed(Shape shape)
{
    ShapeWalk walk;
    Shape path;

    walk_paths(&walk, shape);
    return walk_next(&walk, &path) && path.type == GEOMETRY_RING && is_collapsed(path);
}

/*
 * The linework method nodes the rings by a union with their first point, and fails if that point
 * is all there is of its ring. It treats all rings alike, so the collapsed ones can be put last.
 */
static Shape
with_collapsed_rings_last(Shape shape)
{
    GeometryBuilder builder;
    ShapeWalk walk;
    Shape ring;

    builder_init(&builder, SRID_UNKNOWN, geometry_axes(shape.geometry));
    builder_open(&builder, GEOMETRY_MULTIPOLYGON);
    for (int last = 0; last < 2; last++)
        for (walk_paths(&walk, shape); walk_next(&walk, &ring);)
            if (is_collapsed(ring) == last)
            {
                builder_open(&builder, GEOMETRY_POLYGON);
                builder_add_shape(&builder, ring);
                builder_close(&builder);
            }
    builder_close(&builder);
    return geometry_shape(builder_finish(&builder));
}

static GEOSGeometry *
repair_shape(GeosScope *scope, Shape shape, RepairOptions options)
{
    bool by_linework = options.method == GEOS_MAKE_VALID_LINEWORK;

    if (by_linework && shape.type == GEOMETRY_COLLECTION)
    {
        GEOSGeometry **members = palloc(shape.count * sizeof(GEOSGeometry *));

        for (int i = 0; i < shape.count; i++)
            members[i] = repair_shape(scope, shape_part(shape, i), options);
        return geos_collect(scope, GEOMETRY_COLLECTION, members, shape.count);
    }
    if (by_linework && starts_collapsed(shape))
        shape = with_collapsed_rings_last(shape);

    /* Empty members are safe in what GEOS returns as it is. */
    int keep_empty = by_linework && shape_dimension(shape) == 0 ? GEOS_KEEP_EMPTY : 0;

    return repair_in_geos(scope, geos_from_shape(scope, shape, GEOS_PAD_PATHS | keep_empty),
                          options);
}

static GEOSGeometry *
repair_task(const GeosTask *task, GeosScope *scope)
{
    return geos_release(scope, repair_shape(scope, geometry_shape(task->geometry),
                                            *(const RepairOptions *) task->other));
}

/* Each crossing makes a face, and the faces are overlaid again and again. */
static Work
work_of_repair(const Geometry *geometry)
{
    return work_of_noding(geometry, 0, 10);
}

static Geometry *
repair(const Geometry *geometry, RepairOptions options)
{
    const Geometry *finite = without_nonfinite_points(geometry);

    if (geometry_is_empty(finite) && geometry_is_regular(finite))
        return geometry_copy(finite);

    /* The linework method goes on until no edge is left over, and so finds a lost face again. */
    Geometry *result =
        (options.method == GEOS_MAKE_VALID_LINEWORK ? geos_run : geos_run_minding_twins)(
            (GeosTask){repair_task, finite, .other = &options}, work_of_repair(finite));

    if (!type_is_collection(geometry_type(geometry)) || type_is_collection(geometry_type(result)))
        return result;
    return geometry_extract(result, geometry_type(result));
}

Geometry *
geometry_make_valid(const Geometry *geometry)
{
    return repair(geometry, (RepairOptions){GEOS_MAKE_VALID_LINEWORK, false});
}

static RepairOptions
parse_options(char *words)
{
    RepairOptions options = {GEOS_MAKE_VALID_LINEWORK, false};
    char *rest = NULL;

    for (char *word = strtok_r(words, " ", &rest); word != NULL; word = strtok_r(NULL, " ", &rest))
        if (pg_strcasecmp(word, "method=linework") == 0)
            options.method = GEOS_MAKE_VALID_LINEWORK;
        else if (pg_strcasecmp(word, "method=structure") == 0)
            options.method = GEOS_MAKE_VALID_STRUCTURE;
        else if (pg_strcasecmp(word, "keepcollapsed=true") == 0)
            options.keep_collapsed = true;
        else if (pg_strcasecmp(word, "keepcollapsed=false") == 0)
            options.keep_collapsed = false;
        else
            ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                            errmsg("unknown ST_MakeValid option \"%s\"", word),
                            errhint("The options are method=linework or structure, and "
                                    "keepcollapsed=true or false.")));
    return options;
}

SQL_FUNCTION(make_valid)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);

    PG_RETURN_GEOMETRY(PG_NARGS() > 1
                           ? repair(geometry, parse_options(text_to_cstring(PG_GETARG_TEXT_PP(1))))
                           : geometry_make_valid(geometry));
}

/* NULL if the repair loses a dimension, or makes a mixture of what was none. */
SQL_FUNCTION(clean_geometry)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    const Geometry *valid = geometry_make_valid(geometry);
    bool is_like =
        shape_dimension(geometry_shape(valid)) == shape_dimension(geometry_shape(geometry)) &&
        (geometry_type(valid) != GEOMETRY_COLLECTION ||
         geometry_type(geometry) == GEOMETRY_COLLECTION);

    return geometry_or_null(fcinfo, is_like ? valid : NULL);
}
