/*
 * screen.h: an index of the changes that long transactions have not committed yet.
 *
 * Without it, each call would read again every row of a batch that is open beside it.
 */
#ifndef STORE_SCREEN_H
#define STORE_SCREEN_H

#include "store/state.h"

/* Takes in more such rows, and tells whether all that it has certainly miss what the call read. */
extern bool screen_clears(Graph *graph);

#endif
