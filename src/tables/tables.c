/* tables.c: the methods through which the store reads a graph over tables. */
#include "graticule.h"

#include "tables/ids.h"
#include "tables/places.h"
#include "tables/scan.h"
#include "tables/tables.h"

const MappedMethods table_graph_methods = {
    .open = mapped_graph_open,
    .list_views = catalog_views,
    .find_term = mapped_find_term,
    .read_term = mapped_read_term,
    .scan_open = mapped_scan_open,
    .scan_close = mapped_scan_close,
    .scan_place = mapped_scan_place,
    .scan_read = mapped_scan_read,
    .scan_count = mapped_scan_count,
    .scan_estimate = mapped_scan_estimate,
    .find_places = mapped_find_places,
    .list_srids = mapped_list_srids,
};
