/* key.h: facts with their columns rearranged into one order, and the trees that hold them. */
#ifndef STORE_KEY_H
#define STORE_KEY_H

#include "store/fact.h"

/* Each FactOrder is a tree. Two more index the dictionary, and one lists its doubtful terms. */
typedef int TreeId;

#define TREE_TERM_HASHES FACT_ORDERS
#define TREE_SPATIAL (FACT_ORDERS + 1)
#define TREE_SUSPECTS (FACT_ORDERS + 2) /* the numbers of terms that may have fallen out of use */
#define TREE_COUNT (FACT_ORDERS + 3)

typedef struct Key
{
    uint64 part[FACT_COLUMNS];
} Key;

/* A key that was added (weight 1) or removed (weight -1). */
typedef struct Change
{
    Key key;
    int weight;
} Change;

static inline int
key_compare(const Key *left, const Key *right)
{
    for (int i = 0; i < FACT_COLUMNS; i++)
        if (left->part[i] != right->part[i])
            return left->part[i] < right->part[i] ? -1 : 1;
    return 0;
}

static inline Key
key_from_fact(TreeId tree, const TermId *fact)
{
    const uint8 *columns = fact_order_columns[tree];

    return (Key){{fact[columns[0]], fact[columns[1]], fact[columns[2]], fact[columns[3]]}};
}

static inline bool
order_holds(FactOrder order, const TermId *fact)
{
    return order != ORDER_XSPO || fact[FACT_EXTRA] != TERM_NONE;
}

#endif
