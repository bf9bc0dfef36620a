/*
 * hash_file.h: rows of ids on disk, found by a hash with about one read.
 *
 * The rows are sorted by their hashes, and the first hash of each page stays in memory. So a join
 * whose table is on disk still takes its other side a row at a time, and keeps its order.
 */
#ifndef ENGINE_HASH_FILE_H
#define ENGINE_HASH_FILE_H

#include "engine/spill/spool.h"

typedef struct HashFile HashFile;

extern HashFile *hash_file_create(Engine *engine, int width);
extern void hash_file_free(HashFile *file);

/* All rows must be added before the first search. */
extern void hash_file_add(HashFile *file, uint32 hash, const TermId *row);

/* Selects the rows with this hash, in the order that they were added. */
extern void hash_file_search(HashFile *file, uint32 hash);

/* Valid until the next call. NULL at the end. */
extern const TermId *hash_file_next(HashFile *file);

#endif
