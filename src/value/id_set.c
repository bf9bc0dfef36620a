/* id_set.c: sorts ids, and keeps the words of a sparse bitmap in a hash table. */
#include "graticule.h"

#include "value/id_set.h"

#define ST_SORT sort_ids
#define ST_ELEMENT_TYPE TermId
#define ST_COMPARE(a, b) ((*(a) > *(b)) - (*(a) < *(b)))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

int64
ids_sort_distinct(TermId *ids, int64 count)
{
    int64 kept = 0;

    sort_ids(ids, count);
    for (int64 i = 0; i < count; i++)
        if (kept == 0 || ids[i] != ids[kept - 1])
            ids[kept++] = ids[i];
    return kept;
}

typedef struct IdWord
{
    uint64 number;
    uint64 bits;
    char status;
} IdWord;

#define SH_PREFIX id_words
#define SH_ELEMENT_TYPE IdWord
#define SH_KEY_TYPE uint64
#define SH_KEY number
#define SH_HASH_KEY(table, key) ((uint32) term_hash(key))
#define SH_EQUAL(table, left, right) ((left) == (right))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

IdSet *
id_set_create(MemoryContext memory)
{
    return id_words_create(memory, 16, NULL);
}

void
id_set_free(IdSet *set)
{
    id_words_destroy(set);
}

bool
id_set_add(IdSet *set, uint64 id)
{
    bool found;
    IdWord *word = id_words_insert(set, id / ID_WORD_BITS, &found);
    uint64 before = found ? word->bits : 0;

    word->bits = before | UINT64CONST(1) << id % ID_WORD_BITS;
    return word->bits != before;
}

uint64
id_set_word(IdSet *set, uint64 number)
{
    const IdWord *word = id_words_lookup(set, number);

    return word != NULL ? word->bits : 0;
}

bool
id_set_contains(IdSet *set, uint64 id)
{
    return (id_set_word(set, id / ID_WORD_BITS) >> id % ID_WORD_BITS & 1) != 0;
}
