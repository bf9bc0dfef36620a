/* module.c: what happens when a backend loads the library. */
#include "graticule.h"

#include "base/settings.h"

PG_MODULE_MAGIC;

extern PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
    settings_define();
}
