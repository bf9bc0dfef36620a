/* scan.h: the cursors of a graph over tables, as MappedMethods describes them. */
#ifndef TABLES_SCAN_H
#define TABLES_SCAN_H

#include "store/key.h"
#include "tables/mapping.h"

extern MappedScan *mapped_scan_open(MappedGraph *graph, FactOrder order, int wanted);
extern void mapped_scan_close(MappedScan *scan);
extern void mapped_scan_place(MappedScan *scan, const Key *start, const Key *high, const Key *low);
extern int mapped_scan_read(MappedScan *scan, uint64 *const *columns, int room);
extern int64 mapped_scan_count(MappedScan *scan);
extern int64 mapped_scan_estimate(MappedScan *scan);

#endif
