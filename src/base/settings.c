/* settings.c: defines the graticule.* settings. */
#include "graticule.h"

#include <limits.h>

#include "utils/guc.h"

#include "base/settings.h"

#define MEGABYTES(count) ((count) *1024)

int setting_memory_limit;
int setting_cache_size;
int setting_geometry_cache_size;
int setting_fold_threshold;
int setting_entailment;
bool setting_fast_paths;
bool setting_optimize;

static const struct config_enum_entry entailments[] = {
    {"none", ENTAILMENT_NONE, false},
    {"rdfs", ENTAILMENT_RDFS, false},
    {"geosparql", ENTAILMENT_GEOSPARQL, false},
    {NULL, 0, false},
};

static void
define_size(const char *name, const char *description, int *variable, int kilobytes)
{
    DefineCustomIntVariable(name, description, NULL, variable, kilobytes, 64, MAX_KILOBYTES,
                            PGC_USERSET, GUC_UNIT_KB, NULL, NULL, NULL);
}

static void
define_switch(const char *name, const char *description, bool *variable)
{
    DefineCustomBoolVariable(name, description, NULL, variable, true, PGC_USERSET, 0, NULL, NULL,
                             NULL);
}

void
settings_define(void)
{
    define_size("graticule.memory_limit",
                "Memory that one query, load, export or call into GEOS may use.",
                &setting_memory_limit, MEGABYTES(1024));
    define_size("graticule.cache_size", "Memory for graph blocks and terms in each connection.",
                &setting_cache_size, MEGABYTES(128));
    define_size("graticule.geometry_cache_size", "Memory for geometries in each connection.",
                &setting_geometry_cache_size, MEGABYTES(128));
    define_switch("graticule.fast_paths", "Lets geometry functions answer without GEOS.",
                  &setting_fast_paths);
    define_switch("graticule.optimize", "Lets the Gremlin and SPARQL planners rewrite queries.",
                  &setting_optimize);
    DefineCustomIntVariable(
        "graticule.fold_threshold", "Recent changes that a graph gathers before they are packed.",
        NULL, &setting_fold_threshold, 8192, 1, 1000000, PGC_USERSET, 0, NULL, NULL, NULL);
    DefineCustomEnumVariable("graticule.entailment", "What SPARQL infers at query time.", NULL,
                             &setting_entailment, ENTAILMENT_NONE, entailments, PGC_USERSET, 0,
                             NULL, NULL, NULL);
    MarkGUCPrefixReserved("graticule");
}
