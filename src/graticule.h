/* graticule.h: the first include of every source file. */
#ifndef GRATICULE_H
#define GRATICULE_H

#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"

#include "pg_compat.h"

/*
 * Opens the definition of a function that SQL calls. Its symbol is "graticule_" and the name,
 * which keeps it apart from PostGIS's in the same process.
 */
#define SQL_FUNCTION(name)                                                                         \
    extern PGDLLEXPORT Datum graticule_##name(PG_FUNCTION_ARGS);                                   \
    PG_FUNCTION_INFO_V1(graticule_##name);                                                         \
    Datum graticule_##name(PG_FUNCTION_ARGS)

/* Raises an error with a SQLSTATE and a message, for the many errors that need no more. */
#define fail(sqlstate, ...) ereport(ERROR, (errcode(sqlstate), errmsg(__VA_ARGS__)))

#endif
