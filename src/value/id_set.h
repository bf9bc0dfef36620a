/* id_set.h: sets of ids, as sorted arrays and as sparse bitmaps. */
#ifndef VALUE_ID_SET_H
#define VALUE_ID_SET_H

#include "value/term.h"

/* Sorts ids and drops repeats. Returns how many are left. */
extern int64 ids_sort_distinct(TermId *ids, int64 count);

#define ID_WORD_BITS 64

/* Takes a few bits a member where ids are close together. */
typedef struct id_words_hash IdSet;

/* The set grows in the context given, and goes with it. */
extern IdSet *id_set_create(MemoryContext memory);
extern void id_set_free(IdSet *set);

/* True if the id is new. */
extern bool id_set_add(IdSet *set, uint64 id);
extern bool id_set_contains(IdSet *set, uint64 id);

/* A bit for each of the ids from number * ID_WORD_BITS on, the first lowest. */
extern uint64 id_set_word(IdSet *set, uint64 number);

#endif
