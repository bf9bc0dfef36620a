/* write_system_list.c: a program of the build, which prints the C that system_list.h declares. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <proj.h>
#include <proj_experimental.h>

#include "geometry/earth/system_list.h"

#define SRID_COUNT 1000000
#define MAX_SHIFTS 10000
#define MAX_NAME_SIZE 200

static const char *const authorities[] = {SYSTEM_AUTHORITIES};

/* One of EPSG's transformations to WGS 84 that +towgs84 can express. */
typedef struct Shift
{
    char datum[MAX_NAME_SIZE];
    PJ *transformation;
    double area;     /* of its use, in square degrees */
    double accuracy; /* in metres */
} Shift;

static Shift shifts[MAX_SHIFTS];
static int shift_count;

/* A datum on another meridian has the name of its twin, as in "Tananarive 1925 (Paris)". */
static void
get_datum_name(const PJ *crs, char *name)
{
    PJ *geodetic = proj_crs_get_geodetic_crs(NULL, crs);
    PJ *datum = geodetic != NULL ? proj_crs_get_datum_forced(NULL, geodetic) : NULL;
    PJ *meridian = datum != NULL ? proj_get_prime_meridian(NULL, datum) : NULL;

    snprintf(name, MAX_NAME_SIZE, "%s", datum != NULL ? proj_get_name(datum) : "");

    char *last = strrchr(name, '(');

    if (meridian != NULL && strcmp(proj_get_name(meridian), "Greenwich") != 0 && last != NULL &&
        last > name)
        last[-1] = '\0';
    proj_destroy(meridian);
    proj_destroy(datum);
    proj_destroy(geodetic);
}

static void
add_shift(const char *code, const PJ *wgs84)
{
    PJ *operation = proj_create_from_database(NULL, "EPSG", code, PJ_CATEGORY_COORDINATE_OPERATION,
                                              false, NULL);
    PJ *target = operation != NULL ? proj_get_target_crs(NULL, operation) : NULL;
    double values[7], west, south, east, north;

    if (target != NULL && proj_is_equivalent_to(target, wgs84, PJ_COMP_EQUIVALENT) &&
        proj_coordoperation_get_towgs84_values(NULL, operation, values, 7, false) &&
        proj_get_area_of_use(NULL, operation, &west, &south, &east, &north, NULL))
    {
        Shift *shift = &shifts[shift_count++];
        PJ *source = proj_get_source_crs(NULL, operation);
        double accuracy = proj_coordoperation_get_accuracy(NULL, operation);

        get_datum_name(source, shift->datum);
        shift->transformation = operation;
        shift->area = (east - west + (east < west ? 360 : 0)) * (north - south);
        shift->accuracy = accuracy < 0 ? INFINITY : accuracy;
        proj_destroy(source);
    }
    else
        proj_destroy(operation);
    proj_destroy(target);
}

/* Asking PROJ to search for each datum's shift would take five times as long as all the rest. */
static void
gather_shifts(const PJ *wgs84)
{
    PROJ_STRING_LIST codes =
        proj_get_codes_from_database(NULL, "EPSG", PJ_TYPE_TRANSFORMATION, false);

    for (char **code = codes; code != NULL && *code != NULL && shift_count < MAX_SHIFTS; code++)
        add_shift(*code, wgs84);
    proj_string_list_destroy(codes);
}

/* The most accurate of those that serve nearly as wide an area as any. NULL if there is none. */
static const PJ *
choose_shift(const PJ *crs)
{
    const Shift *best = NULL;
    char datum[MAX_NAME_SIZE];
    double widest = 0;

    get_datum_name(crs, datum);
    for (const Shift *next = shifts; next < shifts + shift_count; next++)
        if (next->area > widest && strcmp(next->datum, datum) == 0)
            widest = next->area;
    for (const Shift *next = shifts; next < shifts + shift_count; next++)
        if (next->area >= 0.7 * widest && (best == NULL || next->accuracy <= best->accuracy) &&
            strcmp(next->datum, datum) == 0)
            best = next;
    return best != NULL ? best->transformation : NULL;
}

/* Returns its offset. */
static int
print_text(const char *text)
{
    static int length;
    int start = length;

    putchar('"');
    for (const char *next = text != NULL ? text : ""; *next != '\0'; next++, length++)
        if (*next == '"' || *next == '\\' || *next == '?')
            printf("\\%c", *next);
        else if (*next < ' ' || *next > '~')
            printf("\\%03o", (unsigned char) *next);
        else
            putchar(*next);
    puts("\\0\"");
    length++;
    return start;
}

/* Clients expect the first version of WKT, which cannot describe every system. */
static int
print_wkt(const PJ *crs)
{
    static const char *const options[] = {"MULTILINE=NO", NULL};
    const char *text = proj_as_wkt(NULL, crs, PJ_WKT1_GDAL, options);

    return print_text(text != NULL ? text : proj_as_wkt(NULL, crs, PJ_WKT2_2019, options));
}

/* This form names few datums, so the others need their shift to WGS 84. */
static int
print_proj_string(const PJ *crs, const PJ *wgs84)
{
    const char *text = proj_as_proj_string(NULL, crs, PJ_PROJ_4, NULL);
    const PJ *shift = text != NULL && strstr(text, "+datum=") == NULL ? choose_shift(crs) : NULL;
    PJ *bound = shift != NULL ? proj_crs_create_bound_crs(NULL, crs, wgs84, shift) : NULL;
    const char *shifted = bound != NULL ? proj_as_proj_string(NULL, bound, PJ_PROJ_4, NULL) : NULL;
    int offset = print_text(shifted != NULL ? shifted : text);

    proj_destroy(bound);
    return offset;
}

/* A system's srid stays 0 until an authority is found to have it. */
static bool
mark_codes(ListedSystem *systems, int authority)
{
    PROJ_STRING_LIST codes =
        proj_get_codes_from_database(NULL, authorities[authority], PJ_TYPE_CRS, true);

    if (codes == NULL)
        return false;
    for (char **code = codes; *code != NULL; code++)
    {
        char *end;
        long srid = strtol(*code, &end, 10);

        if (*end == '\0' && srid > 0 && srid < SRID_COUNT && systems[srid].srid == 0)
            systems[srid] = (ListedSystem){(int) srid, authority};
    }
    proj_string_list_destroy(codes);
    return true;
}

static void
print_texts(ListedSystem *system, const PJ *wgs84)
{
    char code[12];

    snprintf(code, sizeof code, "%d", system->srid);

    PJ *crs = proj_create_from_database(NULL, authorities[system->authority], code, PJ_CATEGORY_CRS,
                                        false, NULL);

    system->wkt = crs != NULL ? print_wkt(crs) : print_text(NULL);
    system->proj = crs != NULL ? print_proj_string(crs, wgs84) : print_text(NULL);
    proj_destroy(crs);
}

int
main(void)
{
    static ListedSystem systems[SRID_COUNT];
    int count = 0;

    proj_log_level(NULL, PJ_LOG_NONE);
    proj_context_set_enable_network(NULL, false);
    for (size_t i = 0; i < sizeof authorities / sizeof *authorities; i++)
        if (!mark_codes(systems, (int) i))
        {
            fputs("could not read PROJ's database\n", stderr);
            return EXIT_FAILURE;
        }

    PJ *wgs84 = proj_create(NULL, "EPSG:4326");

    gather_shifts(wgs84);
    puts("#include \"geometry/earth/system_list.h\"\nconst char system_texts[] =");
    for (int srid = 0; srid < SRID_COUNT; srid++)
        if (systems[srid].srid != 0)
        {
            systems[count] = systems[srid];
            print_texts(&systems[count++], wgs84);
        }
    printf(";\nconst int system_list_length = %d;\nconst ListedSystem system_list[] = {\n", count);
    for (const ListedSystem *next = systems; next < systems + count; next++)
        printf("{%d, %d, %d, %d},\n", next->srid, next->authority, next->wkt, next->proj);
    puts("};");
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
