/* pg_compat.h: every difference between the supported versions of PostgreSQL, 15 to 18. */
#ifndef PG_COMPAT_H
#define PG_COMPAT_H

#if PG_VERSION_NUM < 150000
#error "Graticule needs PostgreSQL 15 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#endif
