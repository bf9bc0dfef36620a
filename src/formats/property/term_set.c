/* term_set.c: a hash table of 64-bit words of a sparse bitmap. */
#include "graticule.h"

#include "formats/property/term_set.h"

typedef struct TermWord
{
    uint64 number;
    uint64 bits;
    char status;
} TermWord;

#define SH_PREFIX term_words
#define SH_ELEMENT_TYPE TermWord
#define SH_KEY_TYPE uint64
#define SH_KEY number
#define SH_HASH_KEY(table, key) ((uint32) term_hash(key))
#define SH_EQUAL(table, left, right) ((left) == (right))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

TermSet *
term_set_create(MemoryContext memory)
{
    return term_words_create(memory, 16, NULL);
}

bool
term_set_add(TermSet *set, TermId term)
{
    bool found;
    TermWord *word = term_words_insert(set, term / 64, &found);
    uint64 before = found ? word->bits : 0;

    word->bits = before | UINT64CONST(1) << term % 64;
    return word->bits != before;
}

bool
term_set_contains(TermSet *set, TermId term)
{
    const TermWord *word = term_words_lookup(set, term / 64);

    return word != NULL && (word->bits >> term % 64 & 1) != 0;
}
