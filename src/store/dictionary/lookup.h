/* lookup.h: finds terms among the recent and the packed ones, and changes nothing. */
#ifndef STORE_LOOKUP_H
#define STORE_LOOKUP_H

#include "port/pg_bswap.h"

#include "store/state.h"

/* TERM_NONE if the term is not there. Neither trims the cache, where the probe's bytes may lie. */
extern TermId term_find_recent(const Graph *graph, const TermProbe *probe);
extern TermId term_find(Graph *graph, const TermProbe *probe);

/* Its bytes are valid until the next call into the store. */
extern TermEntry term_by_number(Graph *graph, uint64 number);

/* A triple term is the only one whose bytes hold the ids of others. */
#define TRIPLE_PARTS 3

/* False for any other term. */
static inline bool
triple_term_read(TermEntry term, TermId parts[TRIPLE_PARTS])
{
    if (term.tag != TAG_TRIPLE || term.length != TRIPLE_PARTS * sizeof(TermId))
        return false;
    memcpy(parts, term.data, term.length);
    for (int i = 0; i < TRIPLE_PARTS; i++)
        parts[i] = pg_ntoh64(parts[i]);
    return true;
}

/* Turns parts into the term's bytes, in place. */
static inline TermEntry
triple_term_make(TermId parts[TRIPLE_PARTS])
{
    for (int i = 0; i < TRIPLE_PARTS; i++)
        parts[i] = pg_hton64(parts[i]);
    return (TermEntry){(const char *) parts, TRIPLE_PARTS * sizeof(TermId), TAG_TRIPLE};
}

#endif
