/*
 * spill.h: joins a side that does not fit in work_mem, a region at a time.
 *
 * Its rows are sorted along a Hilbert curve and cut into chunks that fit, each of which so covers a
 * small region. A probe waits in a file for the first chunk that it meets, and is then passed on to
 * the next, carrying the mark of whether it has matched.
 */
#ifndef GEOMETRY_JOIN_SPILL_H
#define GEOMETRY_JOIN_SPILL_H

#include "geometry/join/row_tree.h"

typedef struct Spill Spill;

/* Takes the rows that the tree has gathered, and clears it. */
extern Spill *spill_begin(RowTree *tree);

extern void spill_add(Spill *spill, const Row *row);

/* Ends the rows, and returns the number of chunks. No chunk is current yet. */
extern int spill_cut(Spill *spill);

/* Keeps a probe for a chunk after the current one. False if its box meets none of them. */
extern bool spill_pass_on(Spill *spill, const Row *probe);

/* Builds the tree of the next chunk that has probes, or if "all" of the next. False at the end. */
extern bool spill_next_chunk(Spill *spill, RowTree *tree, bool all);

/* The next probe of the current chunk, or NULL. */
extern Row *spill_next_probe(Spill *spill, Arena *arena);

extern void spill_end(Spill *spill);

#endif
