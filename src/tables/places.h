/* places.h: spatial searches of a graph over tables, which its columns' own indexes answer. */
#ifndef TABLES_PLACES_H
#define TABLES_PLACES_H

#include "tables/mapping.h"

/* As MappedMethods describes them. */
extern int64 mapped_find_places(MappedGraph *graph, TermId key, Box box, int64 limit,
                                TermId **terms);
extern List *mapped_list_srids(MappedGraph *graph);

#endif
