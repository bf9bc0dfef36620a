/* projection.c: reference systems and ST_Transform, through PROJ. */
#include "graticule.h"

#include <proj.h>

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "geometry/builder.h"
#include "geometry/earth/projection.h"

/* Finding a transformation takes PROJ milliseconds, so the latest are kept. */
#define CACHE_SLOTS 64
#define MAX_DEFINITION_LENGTH 65536
#define POINTS_PER_BATCH 4096

typedef struct Transformation
{
    char *from;
    char *to;
    PJ *operation;
} Transformation;

typedef struct KnownSystem
{
    int32 srid;
    const char *authority; /* NULL if PROJ knows no such system */
    ReferenceSystem system;
} KnownSystem;

static PJ_CONTEXT *
proj_context(void)
{
    static PJ_CONTEXT *context;

    if (context == NULL)
    {
        context = proj_context_create();
        if (context == NULL)
            fail(ERRCODE_OUT_OF_MEMORY, "could not start PROJ");
        proj_log_level(context, PJ_LOG_NONE);
        proj_context_set_enable_network(context, false);
    }
    return context;
}

static ReferenceSystem
describe(const PJ *crs)
{
    PJ_CONTEXT *context = proj_context();
    PJ *horizontal = proj_get_type(crs) == PJ_TYPE_COMPOUND_CRS
                         ? proj_crs_get_sub_crs(context, crs, 0)
                         : proj_clone(context, crs);
    ReferenceSystem system = {.ellipsoid = WGS84_ELLIPSOID};

    if (horizontal == NULL)
        return system;

    PJ_TYPE type = proj_get_type(horizontal);
    PJ *axes = proj_crs_get_coordinate_system(context, horizontal);
    PJ *ellipsoid = proj_get_ellipsoid(context, horizontal);
    const char *name = NULL;
    double inverse_flattening;

    system.is_lon_lat = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;

    /* The name and not the direction, since near a pole both axes point north or south. */
    if (axes && proj_cs_get_axis_info(context, axes, 0, &name, NULL, NULL, &system.unit_metres,
                                      NULL, NULL, NULL))
        system.is_north_first = strstr(name, "atitude") != NULL || strcmp(name, "Northing") == 0;
    if (ellipsoid && proj_ellipsoid_get_parameters(context, ellipsoid, &system.ellipsoid.major_axis,
                                                   NULL, NULL, &inverse_flattening))
        system.ellipsoid.flattening = inverse_flattening > 0 ? 1 / inverse_flattening : 0;
    proj_destroy(ellipsoid);
    proj_destroy(axes);
    proj_destroy(horizontal);
    return system;
}

static KnownSystem
look_up(int32 srid)
{
    static const char *const authorities[] = {"EPSG", "ESRI"};
    static KnownSystem cache[CACHE_SLOTS];
    static int next_slot;
    KnownSystem known = {srid};
    char code[12];

    /* The common case opens no database. */
    if (srid == SRID_LON_LAT)
        return (KnownSystem){srid, "EPSG", {true, true, 0, WGS84_ELLIPSOID}};
    for (int i = 0; i < CACHE_SLOTS; i++)
        if (cache[i].srid == srid)
            return cache[i];
    pg_ltoa(srid, code);
    for (size_t i = 0; i < lengthof(authorities) && known.authority == NULL; i++)
    {
        PJ *crs = proj_create_from_database(proj_context(), authorities[i], code, PJ_CATEGORY_CRS,
                                            false, NULL);

        if (crs != NULL)
            known = (KnownSystem){srid, authorities[i], describe(crs)};
        proj_destroy(crs);
    }
    cache[next_slot] = known;
    next_slot = (next_slot + 1) % CACHE_SLOTS;
    return known;
}

bool
reference_system_find(int32 srid, ReferenceSystem *system)
{
    KnownSystem known = look_up(srid);

    *system = known.system;
    return known.authority != NULL;
}

ReferenceSystem
reference_system_require(int32 srid)
{
    ReferenceSystem system;

    if (srid == SRID_UNKNOWN)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("cannot transform from or to the unknown SRID 0"),
                errhint("ST_SetSRID says which system a geometry is in."));
    if (!reference_system_find(srid, &system))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "SRID %d is no EPSG or ESRI code that PROJ knows",
             srid);
    return system;
}

bool
reference_system_from_name(const char *name, size_t length, int32 *srid, bool *is_north_first)
{
    static const struct
    {
        const char *prefix;
        bool has_authority_order;
    } forms[] = {
        {"EPSG:", false},
        {"http://www.opengis.net/gml/srs/epsg.xml#", false},
        {"urn:ogc:def:crs:EPSG:", true},
        {"urn:x-ogc:def:crs:EPSG:", true},
        {"urn:EPSG:geographicCRS:", true},
        {"http://www.opengis.net/def/crs/EPSG/", true},
        {"https://www.opengis.net/def/crs/EPSG/", true},
    };
    const char *code = name + length;
    ReferenceSystem system;

    while (code > name && strchr(":/#", code[-1]) == NULL)
        code--;

    size_t digits = name + length - code;

    *srid = SRID_LON_LAT;
    *is_north_first = false;
    if (digits == strlen("CRS84") && memcmp(code, "CRS84", digits) == 0)
        return true;
    *srid = 0;
    for (size_t i = 0; i < digits; i++)
    {
        if (code[i] < '0' || code[i] > '9' || *srid > SRID_MAX / 10)
            return false;
        *srid = *srid * 10 + (code[i] - '0');
    }
    for (size_t i = 0; i < lengthof(forms); i++)
        if (length > strlen(forms[i].prefix) &&
            pg_strncasecmp(name, forms[i].prefix, strlen(forms[i].prefix)) == 0 &&
            reference_system_find(*srid, &system))
        {
            *is_north_first = forms[i].has_authority_order && system.is_north_first;
            return true;
        }
    return false;
}

/* NULL if PROJ finds none. It lasts until the next call. */
static PJ *
find_operation(const char *from, const char *to)
{
    static Transformation cache[CACHE_SLOTS];
    static int next_slot;

    for (int i = 0; i < CACHE_SLOTS; i++)
        if (cache[i].from && strcmp(cache[i].from, from) == 0 && strcmp(cache[i].to, to) == 0)
            return cache[i].operation;

    Transformation *slot = &cache[next_slot];
    char *names = MemoryContextAlloc(TopMemoryContext, strlen(from) + strlen(to) + 2);

    next_slot = (next_slot + 1) % CACHE_SLOTS;
    if (slot->from != NULL)
        pfree(slot->from);
    proj_destroy(slot->operation);
    *slot = (Transformation){names, stpcpy(names, from) + 1, NULL};
    stpcpy(slot->to, to);

    PJ *operation = proj_create_crs_to_crs(proj_context(), from, to, NULL);

    if (operation != NULL)
        slot->operation = proj_normalize_for_visualization(proj_context(), operation);
    proj_destroy(operation);
    return slot->operation;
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

static char *
srid_definition(int32 srid)
{
    reference_system_require(srid);
    return psprintf("%s:%d", look_up(srid).authority, srid);
}

const Geometry *
geometry_try_reproject(const Geometry *geometry, int32 srid)
{
    int stuck;

    if (geometry_srid(geometry) == srid)
        return geometry;
    if (look_up(geometry_srid(geometry)).authority == NULL || look_up(srid).authority == NULL)
        return NULL;

    PJ *operation = find_operation(srid_definition(geometry_srid(geometry)), srid_definition(srid));

    return operation ? apply_operation(operation, geometry, srid, &stuck) : NULL;
}

static Datum
transform(const Geometry *geometry, const char *from, const char *to, int32 srid)
{
    PJ *operation = find_operation(from, to);
    int stuck = 0;

    if (operation == NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "PROJ finds no transformation from \"%s\" to \"%s\"",
             from, to);

    Geometry *result = apply_operation(operation, geometry, srid, &stuck);

    if (result == NULL)
    {
        const double *point = points_at(geometry_points(geometry), stuck);

        fail(ERRCODE_DATA_EXCEPTION, "cannot transform the point (%g %g) from \"%s\" to \"%s\"",
             point[0], point[1], from, to);
    }
    PG_RETURN_GEOMETRY(result);
}

/*
 * A definition can name grid and init files. Bare names are looked up in PROJ's own folders; a
 * path would let any user have the server open any file.
 */
static bool
names_a_path(const char *definition)
{
    char previous = '=';

    for (const char *next = definition; *next != '\0'; next++)
    {
        if (*next == '\\' || (*next == '/' && strchr("=,@\"'.~", previous) != NULL))
            return true;
        if (!isspace((unsigned char) *next))
            previous = *next;
    }
    return false;
}

static char *
get_definition(FunctionCallInfo fcinfo, int index)
{
    char *definition = text_to_cstring(PG_GETARG_TEXT_PP(index));

    if (strlen(definition) > MAX_DEFINITION_LENGTH)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a reference system's text is limited to %d bytes",
             MAX_DEFINITION_LENGTH);
    if (names_a_path(definition))
        ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                errmsg("a reference system cannot name a file by its path"),
                errhint("Put the file in PROJ's data folder, and give its name alone."));
    return definition;
}

SQL_FUNCTION(transform)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    int32 srid = PG_GETARG_INT32(1);

    if (srid == geometry_srid(geometry) && srid != SRID_UNKNOWN)
        PG_RETURN_GEOMETRY(geometry);
    return transform(geometry, srid_definition(geometry_srid(geometry)), srid_definition(srid),
                     srid);
}

SQL_FUNCTION(transform_to_text)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);

    return transform(geometry, srid_definition(geometry_srid(geometry)), get_definition(fcinfo, 1),
                     SRID_UNKNOWN);
}

SQL_FUNCTION(transform_text_to_text)
{
    return transform(PG_GETARG_GEOMETRY(0), get_definition(fcinfo, 1), get_definition(fcinfo, 2),
                     SRID_UNKNOWN);
}

SQL_FUNCTION(transform_text_to_srid)
{
    return transform(PG_GETARG_GEOMETRY(0), get_definition(fcinfo, 1),
                     srid_definition(PG_GETARG_INT32(2)), PG_GETARG_INT32(2));
}
