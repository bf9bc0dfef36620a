/* module.c: what happens when a backend loads the library. */
#include "graticule.h"

#include "base/settings.h"
#include "engine/sql/scan.h"
#include "geometry/join/planner.h"
#include "geometry/libraries/library.h"
#include "tables/tables.h"

PG_MODULE_MAGIC;

extern PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
    settings_define();
    spatial_joins_install();
    mapped_methods = &table_graph_methods;

    /* A parallel worker is handed plans that it has not made. */
    RegisterCustomScanMethods(&query_scan_methods);

    /* What the postmaster loads, every backend has for nothing. */
    if (process_shared_preload_libraries_in_progress)
    {
        library_load(LIBRARY_GEOS);
        library_load(LIBRARY_PROJ);
    }
}
