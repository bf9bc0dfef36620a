/*
 * system_list.h: the built-in rows of spatial_ref_sys.
 *
 * PROJ takes many seconds to write out all its systems, and a search by text needs them all. So
 * the build has write_system_list.c do that once, and links the result into the library.
 */
#ifndef GEOMETRY_SYSTEM_LIST_H
#define GEOMETRY_SYSTEM_LIST_H

/* Where both have a code, the first counts. */
#define SYSTEM_AUTHORITIES "EPSG", "ESRI"

/* The texts are offsets in system_texts, which spares the loader a relocation for each. */
typedef struct ListedSystem
{
    int srid;
    int authority;
    int wkt, proj; /* an empty text where PROJ cannot write that form */
} ListedSystem;

/* In order of SRID. */
extern const ListedSystem system_list[];
extern const int system_list_length;
extern const char system_texts[];

#endif
