/* graticule_proj.c: the module that brings PROJ into a backend. See library.h. */
#include "postgres.h"

#include <proj.h>

#include "fmgr.h"

PG_MODULE_MAGIC;

/* The linker would leave out a library that nothing refers to. */
extern PGDLLEXPORT __typeof__(&proj_info) graticule_proj_reference;
__typeof__(&proj_info) graticule_proj_reference = proj_info;
