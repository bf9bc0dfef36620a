/* graticule_geos.c: the module that brings GEOS into a backend. See library.h. */
#include "postgres.h"

#include <geos_c.h>

#include "fmgr.h"

PG_MODULE_MAGIC;

/* The linker would leave out a library that nothing refers to. */
extern PGDLLEXPORT __typeof__(&GEOSversion) graticule_geos_reference;
__typeof__(&GEOSversion) graticule_geos_reference = GEOSversion;
