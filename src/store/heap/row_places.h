/*
 * row_places.h: remembers where in their tables rows were found, to spare searching the index.
 *
 * A place is only a guess: the row may have moved, and another may be there. The backend has one
 * table of them for all its graphs, and none until its cache has been full.
 */
#ifndef STORE_ROW_PLACES_H
#define STORE_ROW_PLACES_H

#include "storage/itemptr.h"

/* Gives the table a size of at most bytes, and returns it. A new size empties it. Raises no error.
 */
extern Size row_places_resize(Size bytes);

extern void row_places_note(Oid table, int64 id, ItemPointerData place);

extern bool row_places_guess(Oid table, int64 id, ItemPointerData *place);

#endif
