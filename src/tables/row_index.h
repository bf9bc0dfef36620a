/* row_index.h: finds the number of a row by its element. */
#ifndef TABLES_ROW_INDEX_H
#define TABLES_ROW_INDEX_H

#include "value/id_map.h"

/* Zeroed but for the memory of hashed, it is empty. Each number is a row's plus one. */
typedef struct RowIndex
{
    IdMap hashed;

    /* Once many rows have been read, small whole keys are looked up in an array. */
    TermId first; /* the element whose key is 0 */
    uint32 *by_key;
    uint64 span;
    int64 count;
} RowIndex;

extern uint32 row_index_enter_hashed(RowIndex *index, TermId element, uint32 number);

/* The element's number, which is the one given if it had none. */
static inline uint32
row_index_enter(RowIndex *index, TermId element, uint32 number)
{
    uint64 key = element - index->first;

    if (key >= index->span)
        return row_index_enter_hashed(index, element, number);
    if (index->by_key[key] == 0)
    {
        index->by_key[key] = number;
        index->count++;
    }
    return index->by_key[key];
}

#endif
