/* write_system_list.c: a program of the build, which prints the C that system_list.h declares. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <proj.h>
#include <proj_experimental.h>

#include "geometry/earth/system_list.h"

#define SRID_COUNT 1000000
#define MAX_DATUMS 20000

static const char *const authorities[] = {SYSTEM_AUTHORITIES};

/* A datum's one shift to WGS 84, or NULL. Finding it is by far the slowest step. */
typedef struct Shift
{
    char datum[200];
    PJ *transformation;
} Shift;

static Shift shifts[MAX_DATUMS];
static int shift_count;

static PJ *
find_shift(const PJ *geodetic)
{
    PJ *datum = proj_crs_get_datum_forced(NULL, geodetic);
    Shift wanted = {.transformation = NULL};

    snprintf(wanted.datum, sizeof wanted.datum, "%s", datum != NULL ? proj_get_name(datum) : "");
    proj_destroy(datum);
    for (int i = 0; i < shift_count; i++)
        if (strcmp(shifts[i].datum, wanted.datum) == 0)
            return shifts[i].transformation;

    PJ *bound = proj_crs_create_bound_crs_to_WGS84(NULL, geodetic, NULL);

    if (bound != NULL && proj_get_type(bound) == PJ_TYPE_BOUND_CRS)
        wanted.transformation = proj_crs_get_coordoperation(NULL, bound);
    proj_destroy(bound);
    if (shift_count < MAX_DATUMS)
        shifts[shift_count++] = wanted;
    return wanted.transformation;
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

/* This form names few datums, so it needs the shift to WGS 84 where there is a single one. */
static int
print_proj_string(const PJ *crs, const PJ *wgs84)
{
    PJ *geodetic = proj_crs_get_geodetic_crs(NULL, crs);
    PJ *shift = geodetic != NULL ? find_shift(geodetic) : NULL;
    PJ *bound = shift != NULL ? proj_crs_create_bound_crs(NULL, crs, wgs84, shift) : NULL;
    int offset =
        print_text(proj_as_proj_string(NULL, bound != NULL ? bound : crs, PJ_PROJ_4, NULL));

    proj_destroy(bound);
    proj_destroy(geodetic);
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
