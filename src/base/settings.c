/* settings.c: defines the graticule.* settings. */
#include "graticule.h"

#include <limits.h>

#include "utils/guc_tables.h"

#include "base/settings.h"

#define MEGABYTES(count) ((count) *1024)
#define LEAST_SIZE 64

int setting_memory_limit;
int setting_cache_size;
int setting_geometry_cache_size;
int setting_fold_threshold;
int setting_entailment;
int setting_default_graph;
bool setting_fast_paths;
bool setting_optimize;
bool setting_spatial_join;

static int requested_memory_limit;
static int max_memory_limit;

static const struct config_enum_entry default_graphs[] = {
    {"default", DEFAULT_GRAPH_OWN, false},
    {"union", DEFAULT_GRAPH_UNION, false},
    {NULL, 0, false},
};

static const struct config_enum_entry entailments[] = {
    {"none", ENTAILMENT_NONE, false},
    {"rdfs", ENTAILMENT_RDFS, false},
    {"owl", ENTAILMENT_OWL, false},
    {"geosparql", ENTAILMENT_GEOSPARQL, false},
    {NULL, 0, false},
};

static void
define_size(const char *name, const char *description, int *variable, int kilobytes)
{
    DefineCustomIntVariable(name, description, NULL, variable, kilobytes, LEAST_SIZE, MAX_KILOBYTES,
                            PGC_USERSET, GUC_UNIT_KB, NULL, NULL, NULL);
}

static void
define_switch(const char *name, const char *description, bool *variable)
{
    DefineCustomBoolVariable(name, description, NULL, variable, true, PGC_USERSET, 0, NULL, NULL,
                             NULL);
}

static void
assign_memory_limit(int requested, void *extra)
{
    setting_memory_limit = max_memory_limit > 0 ? Min(requested, max_memory_limit) : requested;
}

static void
assign_max_memory_limit(int most, void *extra)
{
    max_memory_limit = most > 0 ? Max(most, LEAST_SIZE) : 0;
    assign_memory_limit(requested_memory_limit, NULL);
}

static bool
is_from_client(const char *name)
{
    int count;
    struct config_generic **settings = settings_list(&count);

    for (int i = 0; i < count; i++)
        if (pg_strcasecmp(settings[i]->name, name) == 0)
            return settings[i]->reset_source == PGC_S_CLIENT;
    return false;
}

/*
 * Until the library is loaded, anyone may set any name. A value that a user gave on connecting is
 * refused now, but it has already displaced the administrator's, so the cap is then the least.
 */
static void
define_memory_limits(void)
{
    const char *name = "graticule.max_memory_limit";
    bool was_given = is_from_client(name);
    static int cap;

    DefineCustomIntVariable("graticule.memory_limit",
                            "Memory that one query, load, export or call into GEOS may use.", NULL,
                            &requested_memory_limit, MEGABYTES(1024), LEAST_SIZE, MAX_KILOBYTES,
                            PGC_USERSET, GUC_UNIT_KB, NULL, assign_memory_limit, NULL);
    DefineCustomIntVariable(name, "The most that graticule.memory_limit counts for; -1 for no cap.",
                            NULL, &cap, -1, -1, MAX_KILOBYTES, PGC_SUSET, GUC_UNIT_KB, NULL,
                            assign_max_memory_limit, NULL);
    if (was_given && !is_from_client(name))
        SetConfigOption(name, "64kB", PGC_SUSET, PGC_S_OVERRIDE);
}

void
settings_define(void)
{
    define_memory_limits();
    define_size("graticule.cache_size", "Memory for graph blocks and terms in each connection.",
                &setting_cache_size, MEGABYTES(128));
    define_size("graticule.geometry_cache_size", "Memory for geometries in each connection.",
                &setting_geometry_cache_size, MEGABYTES(128));
    define_switch("graticule.fast_paths", "Lets geometry functions answer without GEOS.",
                  &setting_fast_paths);
    define_switch("graticule.spatial_join", "Lets the planner join geometries through a tree.",
                  &setting_spatial_join);
    define_switch("graticule.optimize", "Lets the planners of graph queries rewrite them.",
                  &setting_optimize);
    DefineCustomIntVariable(
        "graticule.fold_threshold", "Recent changes that a graph gathers before they are packed.",
        NULL, &setting_fold_threshold, 8192, 1, 1000000, PGC_USERSET, 0, NULL, NULL, NULL);
    DefineCustomEnumVariable("graticule.entailment", "What SPARQL infers at query time.", NULL,
                             &setting_entailment, ENTAILMENT_NONE, entailments, PGC_USERSET, 0,
                             NULL, NULL, NULL);
    DefineCustomEnumVariable("graticule.default_graph", "What SPARQL's default graph holds.", NULL,
                             &setting_default_graph, DEFAULT_GRAPH_OWN, default_graphs, PGC_USERSET,
                             0, NULL, NULL, NULL);
    MarkGUCPrefixReserved("graticule");
}
