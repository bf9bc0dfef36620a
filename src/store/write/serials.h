/* serials.h: numbers for new elements and blank nodes, which no two writers share. */
#ifndef STORE_SERIALS_H
#define STORE_SERIALS_H

#include "store/graph_types.h"

/* A number that the graph has never stored before. */
extern uint64 graph_next_serial(Graph *graph);

/* Keeps graph_next_serial above a number that a user has chosen. */
extern void graph_reserve_serial(Graph *graph, uint64 serial);

/* Once the call's row is in the table, or will never be. */
extern void serials_release(Graph *graph);

#endif
