/* key_sort.h: a stable radix sort of keys, one column at a time. */
#ifndef STORE_KEY_SORT_H
#define STORE_KEY_SORT_H

#include "store/key.h"

/* Two arrays of the same size. A sort leaves its result in keys, and may swap the two. */
typedef struct KeyArray
{
    Key *keys;
    Key *scratch;
    int64 count;
} KeyArray;

/* Keys that are equal in the column keep their order. */
extern void keys_sort_by(KeyArray *array, int column);

/* By every column. */
extern void keys_sort(KeyArray *array);

#endif
