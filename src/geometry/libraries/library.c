/* library.c: loads GEOS and PROJ, and finds their functions. */
#include "graticule.h"

#include "geometry/libraries/library.h"

static struct
{
    const char *name;
    void *handle;
} modules[] = {[LIBRARY_GEOS] = {"graticule_geos"}, [LIBRARY_PROJ] = {"graticule_proj"}};

void
library_load(Library library)
{
    if (modules[library].handle == NULL)
        load_external_function(modules[library].name, PG_MAGIC_FUNCTION_NAME_STRING, true,
                               &modules[library].handle);
}

void *
library_function(Library library, const char *name)
{
    library_load(library);

    /* The search of a module takes in the libraries that it is linked to. */
    void *address = lookup_external_function(modules[library].handle, name);

    if (address == NULL)
        fail(ERRCODE_UNDEFINED_FUNCTION, "the library that %s is linked to has no function %s",
             modules[library].name, name);
    return address;
}
