/* transform.c: moves geometries from one reference system to another, through PROJ. */
#include "graticule.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "geometry/builder.h"
#include "geometry/earth/user_systems.h"

/* Finding a transformation takes PROJ milliseconds, so the latest are kept. */
#define CACHE_SLOTS 64
#define POINTS_PER_BATCH 4096

/* A reference system as a caller names it: by its text, or if that is NULL by its SRID. */
typedef struct SystemName
{
    int32 srid;
    char *text;
} SystemName;

/* What the coordinates of a system can stand for. */
typedef enum SystemKind
{
    SYSTEM_HORIZONTAL, /* X and Y are a place, with or without a height */
    SYSTEM_GEOCENTRIC, /* only X, Y and Z together are */
    SYSTEM_LINEAR      /* one axis, of heights or times */
} SystemKind;

typedef struct Transformation
{
    SystemName from, to;
    bool is_known; /* false in a free slot */
    PJ *operation; /* NULL if PROJ finds none */
    SystemKind from_kind, to_kind;
} Transformation;

static bool
same_name(SystemName a, SystemName b)
{
    return a.text == NULL || b.text == NULL ? a.text == b.text && a.srid == b.srid
                                            : strcmp(a.text, b.text) == 0;
}

static const char *
definition_of(SystemName name)
{
    if (name.text != NULL)
        return name.text;
    return psprintf("%s:%d", reference_system_require(name.srid).authority, name.srid);
}

static void
keep_name(SystemName *kept, SystemName name)
{
    char *copy = name.text != NULL ? MemoryContextStrdup(TopMemoryContext, name.text) : NULL;

    if (kept->text != NULL)
        pfree(kept->text);
    *kept = (SystemName){name.srid, copy};
}

/* Destroys the system. */
static SystemKind
kind_of(PJ *crs)
{
    PJ *base = reference_system_base(crs);
    PJ *axes = base ? proj_crs_get_coordinate_system(projection_context(), base) : NULL;
    SystemKind kind = SYSTEM_HORIZONTAL;

    if (axes != NULL && proj_cs_get_axis_count(projection_context(), axes) < 2)
        kind = SYSTEM_LINEAR;
    else if (base != NULL && proj_get_type(base) == PJ_TYPE_GEOCENTRIC_CRS)
        kind = SYSTEM_GEOCENTRIC;
    proj_destroy(axes);
    proj_destroy(base);
    proj_destroy(crs);
    return kind;
}

static bool
kind_holds(SystemKind kind, const Geometry *geometry)
{
    return kind == SYSTEM_HORIZONTAL ||
           (kind == SYSTEM_GEOCENTRIC &&
            (axes_have_z(geometry_axes(geometry)) || geometry_is_empty(geometry)));
}

/* The result lasts until the next call. */
static const Transformation *
find_transformation(SystemName from, SystemName to)
{
    static Transformation cache[CACHE_SLOTS];
    static int next_slot;

    for (int i = 0; i < CACHE_SLOTS; i++)
        if (cache[i].is_known && same_name(cache[i].from, from) && same_name(cache[i].to, to))
            return &cache[i];

    const char *source = definition_of(from);
    const char *target = definition_of(to);
    Transformation *slot = &cache[next_slot];

    next_slot = (next_slot + 1) % CACHE_SLOTS;
    slot->is_known = false;
    keep_name(&slot->from, from);
    keep_name(&slot->to, to);

    PJ *found = proj_create_crs_to_crs(projection_context(), source, target, NULL);

    proj_destroy(slot->operation);
    slot->operation = found ? proj_normalize_for_visualization(projection_context(), found) : NULL;
    slot->from_kind = kind_of(found ? proj_get_source_crs(projection_context(), found) : NULL);
    slot->to_kind = kind_of(found ? proj_get_target_crs(projection_context(), found) : NULL);
    slot->is_known = true;
    proj_destroy(found);
    return slot;
}

/* NULL if a point cannot be moved, and then *stuck is its number. */
static Geometry *
apply_operation(PJ *operation, const Geometry *geometry, int32 srid, int *stuck)
{
    Geometry *result = geometry_set_srid(geometry_copy(geometry), srid);
    Points points = geometry_points(result);
    size_t width = axes_count(points.axes);
    size_t stride = width * sizeof(double);

    for (int first = 0; first < points.count; first += POINTS_PER_BATCH)
    {
        double *batch = geometry_ordinates(result) + first * width;
        size_t count = Min(POINTS_PER_BATCH, points.count - first);
        bool has_z = axes_have_z(points.axes);

        CHECK_FOR_INTERRUPTS();
        proj_errno_reset(operation);
        proj_trans_generic(operation, PJ_FWD, batch, stride, count, batch + 1, stride, count,
                           has_z ? batch + 2 : NULL, stride, has_z ? count : 0, NULL, 0, 0);
        for (size_t i = 0; i < count; i++)
            if (!isfinite(batch[i * width]) || !isfinite(batch[i * width + 1]))
            {
                *stuck = first + (int) i;
                return NULL;
            }
    }
    return geometry_refresh(result);
}

const Geometry *
geometry_try_reproject(const Geometry *geometry, int32 srid)
{
    ReferenceSystem system;
    int stuck;

    if (geometry_srid(geometry) == srid)
        return geometry;
    if (!reference_system_find(geometry_srid(geometry), &system) ||
        !reference_system_find(srid, &system))
        return NULL;

    const Transformation *way =
        find_transformation((SystemName){geometry_srid(geometry)}, (SystemName){srid});

    if (way->operation == NULL || !kind_holds(way->from_kind, geometry) ||
        !kind_holds(way->to_kind, geometry))
        return NULL;
    return apply_operation(way->operation, geometry, srid, &stuck);
}

/* PROJ would pass X and Y through a vertical system, and take a missing Z for zero. */
static void
require_kind_holds(SystemName name, SystemKind kind, const Geometry *geometry)
{
    if (kind == SYSTEM_LINEAR)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("reference system \"%s\" has no horizontal axes", definition_of(name)),
                errhint("To transform heights, use a compound system such as 'EPSG:4326+5703'."));
    if (!kind_holds(kind, geometry))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("reference system \"%s\" is geocentric, and the geometry has no Z",
                       definition_of(name)),
                errhint("ST_Force3D gives a geometry a height."));
}

static Datum
transform(const Geometry *geometry, SystemName from, SystemName to)
{
    const Transformation *way = find_transformation(from, to);
    int stuck = 0;

    if (way->operation == NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "PROJ finds no transformation from \"%s\" to \"%s\"",
             definition_of(from), definition_of(to));
    require_kind_holds(from, way->from_kind, geometry);
    require_kind_holds(to, way->to_kind, geometry);

    Geometry *result = apply_operation(way->operation, geometry, to.srid, &stuck);

    if (result == NULL)
    {
        const double *point = points_at(geometry_points(geometry), stuck);

        fail(ERRCODE_DATA_EXCEPTION, "cannot transform the point (%g %g) from \"%s\" to \"%s\"",
             point[0], point[1], definition_of(from), definition_of(to));
    }
    PG_RETURN_GEOMETRY(result);
}

static SystemName
get_definition(FunctionCallInfo fcinfo, int index)
{
    char *definition = text_to_cstring(PG_GETARG_TEXT_PP(index));

    reference_system_check_text(definition);
    return (SystemName){SRID_UNKNOWN, definition};
}

static SystemName
name_of_srid(int32 srid)
{
    return (SystemName){srid, user_system_definition(srid)};
}

SQL_FUNCTION(transform)
{
    const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);
    int32 srid = PG_GETARG_INT32(1);

    if (srid == geometry_srid(geometry) && srid != SRID_UNKNOWN)
        PG_RETURN_GEOMETRY(geometry);
    return transform(geometry, name_of_srid(geometry_srid(geometry)), name_of_srid(srid));
}

SQL_FUNCTION(transform_to_text)
{
    const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);

    return transform(geometry, name_of_srid(geometry_srid(geometry)), get_definition(fcinfo, 1));
}

SQL_FUNCTION(transform_text_to_text)
{
    return transform(PG_GETARG_ANY_GEOMETRY(0), get_definition(fcinfo, 1),
                     get_definition(fcinfo, 2));
}

SQL_FUNCTION(transform_text_to_srid)
{
    return transform(PG_GETARG_ANY_GEOMETRY(0), get_definition(fcinfo, 1),
                     name_of_srid(PG_GETARG_INT32(2)));
}

/* The result lasts until the next call. A named operation takes X east and Y north too. */
static PJ *
find_pipeline(SystemName name)
{
    static SystemName kept_name;
    static PJ *kept;

    if (kept != NULL && same_name(kept_name, name))
        return kept;
    kept = proj_destroy(kept);
    keep_name(&kept_name, name);

    /* PROJ would take any other text for a name, and spend half a second looking for it. */
    bool is_definition = strstr(name.text, "proj=") != NULL || strpbrk(name.text, ":[") != NULL;
    PJ *found = is_definition ? proj_create(projection_context(), name.text) : NULL;

    if (found == NULL || proj_is_crs(found))
    {
        proj_destroy(found);
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "\"%s\" is not a coordinate operation that PROJ knows", name.text);
    }
    kept = proj_normalize_for_visualization(projection_context(), found);
    if (kept == NULL)
        return kept = found;
    proj_destroy(found);
    return kept;
}

/* Angles are degrees in a geometry, and radians in PROJ's own steps. */
static Datum
run_pipeline(FunctionCallInfo fcinfo, PJ_DIRECTION direction)
{
    Geometry *result =
        geometry_set_srid(geometry_copy(PG_GETARG_ANY_GEOMETRY(0)), PG_GETARG_INT32(2));
    PJ *pipeline = find_pipeline(get_definition(fcinfo, 1));
    double unit_in = proj_angular_input(pipeline, direction) ? proj_torad(1) : 1;
    double unit_out = proj_angular_output(pipeline, direction) ? proj_todeg(1) : 1;
    Points points = geometry_points(result);
    double *point = geometry_ordinates(result);

    for (int i = 0; i < points.count; i++, point += axes_count(points.axes))
    {
        CHECK_FOR_INTERRUPTS();
        proj_errno_reset(pipeline);

        PJ_COORD moved = proj_trans(
            pipeline, direction,
            proj_coord(point[0] * unit_in, point[1] * unit_in, points_z(points, i), HUGE_VAL));

        if (!isfinite(moved.v[0]) || !isfinite(moved.v[1]))
            fail(ERRCODE_DATA_EXCEPTION, "the pipeline cannot transform the point (%g %g)",
                 point[0], point[1]);
        for (int axis = 0; axis < 2 + axes_have_z(points.axes); axis++)
            point[axis] = moved.v[axis] * (axis < 2 ? unit_out : 1);
    }
    PG_RETURN_GEOMETRY(geometry_refresh(result));
}

SQL_FUNCTION(transform_pipeline)
{
    return run_pipeline(fcinfo, PJ_FWD);
}

SQL_FUNCTION(inverse_transform_pipeline)
{
    return run_pipeline(fcinfo, PJ_INV);
}
