/* read_set.h: the ranges of keys that a writing call has read, to be checked against other writers.
 */
#ifndef STORE_READ_SET_H
#define STORE_READ_SET_H

#include "store/key.h"

typedef struct ReadSet ReadSet;

extern ReadSet *read_set_create(MemoryContext memory);

/* Both ends are included. A call that reads very many ranges has neighbours joined. */
extern void read_set_add(ReadSet *set, TreeId tree, const Key *low, const Key *high);

extern bool read_set_has_tree(const ReadSet *set, TreeId tree);
extern bool read_set_covers(ReadSet *set, TreeId tree, const Key *key);

/* Whether the test holds for every range. */
typedef bool (*RangeTest)(void *context, TreeId tree, const Key *low, const Key *high);
extern bool read_set_all(const ReadSet *set, RangeTest test, void *context);

#endif
