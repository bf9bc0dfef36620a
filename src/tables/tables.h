/* tables.h: graphs over tables, as the store reads them. */
#ifndef TABLES_TABLES_H
#define TABLES_TABLES_H

#include "store/mapped.h"

extern const MappedMethods table_graph_methods;

#endif
