/* spool.h: rows of ids in a temporary file, which are all written and then read by number. */
#ifndef ENGINE_SPOOL_H
#define ENGINE_SPOOL_H

#include "engine/engine.h"

typedef struct Spool Spool;

/* It keeps one page in the engine's memory. width is at least 1. */
extern Spool *spool_create(Engine *engine, int width);

extern void spool_free(Spool *spool);

/* Room for the next row, which the caller fills. */
extern TermId *spool_append(Spool *spool);

extern int64 spool_count(const Spool *spool);

/* How many rows are read at once. */
extern int spool_page_rows(const Spool *spool);

/* Valid until the next call. */
extern const TermId *spool_row(Spool *spool, int64 number);

#endif
