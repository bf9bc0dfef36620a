/*
 * library.h: calls into GEOS and PROJ, which a backend loads only once it needs them.
 *
 * With all that they depend on, they take several times as long to load as a connection's first
 * query takes to run. So this library is not linked to them. Each has a small module that is, and
 * its functions are found by name through that module.
 */
#ifndef GEOMETRY_LIBRARIES_LIBRARY_H
#define GEOMETRY_LIBRARIES_LIBRARY_H

typedef enum Library
{
    LIBRARY_GEOS,
    LIBRARY_PROJ
} Library;

/* Does nothing the second time. After an error, the next call tries again. */
extern void library_load(Library library);

/* Loads the library first. Once it is loaded, the only error is that it lacks the function. */
extern void *library_function(Library library, const char *name);

/* A pointer to a library's function, of the type that its header declares. It is no constant. */
#define LIBRARY_FUNCTION(library, name)                                                            \
    ({                                                                                             \
        static __typeof__(&(name)) address;                                                        \
                                                                                                   \
        if (unlikely(address == NULL))                                                             \
            address = library_function(library, #name);                                            \
        address;                                                                                   \
    })

#endif
