/* projection.c: what PROJ's database knows of reference systems. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/earth/projection.h"
#include "geometry/earth/system_list.h"
#include "geometry/earth/vector.h"

/* A look-up in the database takes up to milliseconds, so the latest are kept. */
#define CACHE_SLOTS 64

#define MAX_DEFINITION_LENGTH 65536

static const char *const authorities[] = {SYSTEM_AUTHORITIES};

PJ_CONTEXT *
projection_context(void)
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

PJ *
reference_system_base(const PJ *crs)
{
    PJ_CONTEXT *context = projection_context();
    PJ *base = crs != NULL ? proj_clone(context, crs) : NULL;

    while (base != NULL && (proj_get_type(base) == PJ_TYPE_COMPOUND_CRS ||
                            proj_get_type(base) == PJ_TYPE_BOUND_CRS))
    {
        PJ *whole = base;

        base = proj_get_type(whole) == PJ_TYPE_BOUND_CRS ? proj_get_source_crs(context, whole)
                                                         : proj_crs_get_sub_crs(context, whole, 0);
        proj_destroy(whole);
    }
    return base;
}

static ReferenceSystem
describe(const PJ *crs, const char *authority)
{
    PJ_CONTEXT *context = projection_context();
    PJ *horizontal = reference_system_base(crs);
    ReferenceSystem system = {.authority = authority, .ellipsoid = WGS84_ELLIPSOID};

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

    /* For an angle, PROJ gives the unit in radians. */
    system.is_measurable = system.is_lon_lat
                               ? fabs(system.unit_metres / RADIANS_PER_DEGREE - 1) < 1e-9
                               : type == PJ_TYPE_PROJECTED_CRS;
    if (ellipsoid && proj_ellipsoid_get_parameters(context, ellipsoid, &system.ellipsoid.major_axis,
                                                   NULL, NULL, &inverse_flattening))
        system.ellipsoid.flattening = inverse_flattening > 0 ? 1 / inverse_flattening : 0;
    proj_destroy(ellipsoid);
    proj_destroy(axes);
    proj_destroy(horizontal);
    return system;
}

/* The caller destroys it. NULL if there is none. */
static PJ *
open_system(const char *authority, int32 srid)
{
    char code[12];

    pg_ltoa(srid, code);
    return proj_create_from_database(projection_context(), authority, code, PJ_CATEGORY_CRS, false,
                                     NULL);
}

static ReferenceSystem
look_up(int32 srid)
{
    static struct
    {
        int32 srid;
        ReferenceSystem system;
    } cache[CACHE_SLOTS];
    static int next_slot;
    ReferenceSystem system = {0};

    /* The common cases open no database. */
    if (srid == SRID_UNKNOWN)
        return system;
    if (srid == SRID_LON_LAT)
        return (ReferenceSystem){"EPSG", true, true, true, 0, WGS84_ELLIPSOID};
    for (int i = 0; i < CACHE_SLOTS; i++)
        if (cache[i].srid == srid)
            return cache[i].system;
    for (size_t i = 0; i < lengthof(authorities) && system.authority == NULL; i++)
    {
        PJ *crs = open_system(authorities[i], srid);

        if (crs != NULL)
            system = describe(crs, authorities[i]);
        proj_destroy(crs);
    }
    cache[next_slot].srid = srid;
    cache[next_slot].system = system;
    next_slot = (next_slot + 1) % CACHE_SLOTS;
    return system;
}

bool
reference_system_find(int32 srid, ReferenceSystem *system)
{
    *system = look_up(srid);
    return system->authority != NULL;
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
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("SRID %d is no EPSG or ESRI code that PROJ knows", srid),
                errhint("To define a system of your own, insert it into spatial_ref_sys."));
    return system;
}

/*
 * A definition can name grid and init files. Bare names are looked up in PROJ's own folders; a
 * path would let any user have the server open any file. PROJ finds file names in many places, so
 * a slash may stand only where it neither starts a path nor leaves a folder: before a space, as in
 * "WGS 84 / UTM", inside a word, or in an address.
 */
static bool
names_a_path(const char *definition)
{
    for (const char *next = definition; *next != '\0'; next++)
    {
        bool follows_word = next > definition && !IS_HIGHBIT_SET(next[-1]) &&
                            (isalnum((unsigned char) next[-1]) || next[-1] == ')');

        if (strncmp(next, "://", 3) == 0)
            next += 2;
        else if (*next == '\\' || (*next == '/' && next[1] != ' ' && !follows_word))
            return true;
    }
    return false;
}

void
reference_system_check_text(const char *definition)
{
    if (strlen(definition) > MAX_DEFINITION_LENGTH)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a reference system's text is limited to %d bytes",
             MAX_DEFINITION_LENGTH);
    if (names_a_path(definition))
        ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                errmsg("a reference system cannot name a file by its path"),
                errhint("Put the file in PROJ's data folder, and give its name alone."));
}

bool
reference_system_read(const char *definition, ReferenceSystem *system)
{
    reference_system_check_text(definition);

    PJ *crs = proj_create(projection_context(), definition);
    bool is_system = crs != NULL && proj_is_crs(crs);

    if (is_system)
        *system = describe(crs, NULL);
    proj_destroy(crs);
    return is_system;
}

/* What a name starts with. A version may follow, and the code comes last. */
typedef struct NamePrefix
{
    const char *text;
    const char *authority;
    bool has_authority_order;
} NamePrefix;

static const NamePrefix name_prefixes[] = {
    {"EPSG:", "EPSG", false},
    {"http://www.opengis.net/gml/srs/epsg.xml#", "EPSG", false},
    {"urn:ogc:def:crs:EPSG:", "EPSG", true},
    {"urn:x-ogc:def:crs:EPSG:", "EPSG", true},
    {"urn:EPSG:geographicCRS:", "EPSG", true},
    {"http://www.opengis.net/def/crs/EPSG/", "EPSG", true},
    {"https://www.opengis.net/def/crs/EPSG/", "EPSG", true},
    {"ESRI:", "ESRI", false},
    {"urn:ogc:def:crs:ESRI:", "ESRI", true},
    {"urn:x-ogc:def:crs:ESRI:", "ESRI", true},
    {"http://www.opengis.net/def/crs/ESRI/", "ESRI", true},
    {"https://www.opengis.net/def/crs/ESRI/", "ESRI", true},
};

/* The OGC's names for three of EPSG's systems, with longitude first. */
static const struct
{
    const char *code;
    int32 srid;
} lon_lat_codes[] = {{"CRS84", SRID_LON_LAT}, {"CRS83", 4269}, {"CRS27", 4267}};

static int32
read_code(const char *code, size_t length)
{
    int32 srid = 0;

    for (size_t i = 0; i < length; i++)
    {
        if (code[i] < '0' || code[i] > '9' || srid > SRID_MAX / 10)
            return SRID_UNKNOWN;
        srid = srid * 10 + (code[i] - '0');
    }
    return srid;
}

/* An ESRI code is an SRID only where EPSG does not have it too. */
static bool
code_is_srid(const char *authority, int32 code)
{
    if (strcmp(authority, authorities[0]) == 0)
        return true;

    const char *owner = look_up(code).authority;

    return owner != NULL && strcmp(owner, authority) == 0;
}

static int32
read_name(const char *name, size_t length, bool *has_authority_order)
{
    const char *code = name + length;

    while (code > name && strchr(":/#", code[-1]) == NULL)
        code--;

    size_t code_length = name + length - code;
    int32 srid = read_code(code, code_length);

    *has_authority_order = false;
    for (size_t i = 0; i < lengthof(lon_lat_codes); i++)
        if (code_length == strlen(lon_lat_codes[i].code) &&
            pg_strncasecmp(code, lon_lat_codes[i].code, code_length) == 0)
            return lon_lat_codes[i].srid;
    for (size_t i = 0; i < lengthof(name_prefixes); i++)
    {
        const NamePrefix *prefix = &name_prefixes[i];

        if (length > strlen(prefix->text) &&
            pg_strncasecmp(name, prefix->text, strlen(prefix->text)) == 0)
        {
            *has_authority_order = prefix->has_authority_order;
            return code_is_srid(prefix->authority, srid) ? srid : SRID_UNKNOWN;
        }
    }
    return SRID_UNKNOWN;
}

int32
srid_from_name(const char *name, size_t length)
{
    return read_name(name, length, &(bool){false});
}

bool
reference_system_from_name(const char *name, size_t length, int32 *srid, bool *is_north_first)
{
    bool has_authority_order;

    *srid = read_name(name, length, &has_authority_order);

    ReferenceSystem system = look_up(*srid);

    *is_north_first = has_authority_order && system.is_north_first;
    return system.authority != NULL;
}

char *
srid_name(int32 srid, SystemNameForm form)
{
    const char *authority = look_up(srid).authority;

    if (authority == NULL)
        return NULL;
    if (form == SYSTEM_NAME_URL)
        return psprintf("http://www.opengis.net/def/crs/%s/0/%d", authority, srid);
    return psprintf(form == SYSTEM_NAME_URN ? "urn:ogc:def:crs:%s::%d" : "%s:%d", authority, srid);
}
