/* spelling.c: finds the known name that a misspelt one was meant to be. */
#include "graticule.h"

#include "utils/formatting.h"
#include "utils/varlena.h"

#include "base/spelling.h"

#define LONGEST_NAME 200

/* Replacing costs as much as a dropped and an added letter, so swapped neighbours come near. */
#define COST_ADD 2
#define COST_REPLACE 3

Spelling
spelling_start(const char *given)
{
    int length = strnlen(given, LONGEST_NAME + 1);

    /* About a third of the letters may be wrong. */
    return (Spelling){given, NULL, length > LONGEST_NAME ? 0 : Min(length, 9) + COST_ADD};
}

void
spelling_consider(Spelling *spelling, const char *name)
{
    if (spelling->distance == 0 || strlen(name) > LONGEST_NAME)
        return;

    char *given = asc_tolower(spelling->given, strlen(spelling->given));
    char *known = asc_tolower(name, strlen(name));
    int distance = varstr_levenshtein(given, strlen(given), known, strlen(known), COST_ADD,
                                      COST_ADD, COST_REPLACE, true);

    if (distance < spelling->distance)
    {
        spelling->nearest = name;
        spelling->distance = distance;
    }
    pfree(given);
    pfree(known);
}

int
errhint_spelling(const Spelling *spelling)
{
    return spelling->nearest ? errhint("Did you mean \"%s\"?", spelling->nearest) : 0;
}
