/* spelling.h: finds the known name that a misspelt one was meant to be. */
#ifndef VALUE_SPELLING_H
#define VALUE_SPELLING_H

typedef struct Spelling
{
    const char *given;
    const char *nearest; /* NULL until a name comes close enough */
    int distance;
} Spelling;

extern Spelling spelling_start(const char *given);

/* Offers one known name, which must outlive the search. The first of equally near ones wins. */
extern void spelling_consider(Spelling *spelling, const char *name);

/* Inside ereport: adds the hint 'Did you mean "name"?' if there is a nearest name. */
extern int errhint_spelling(const Spelling *spelling);

#endif
