/* match.h: lets a match() take the place of the V() before it, and start where it likes. */
#ifndef GREMLIN_MATCH_H
#define GREMLIN_MATCH_H

#include "gremlin/exec/stage.h"

/*
 * The match() that a V() of all vertices leads to, through nothing but has() steps, if that can
 * find those vertices by itself. Otherwise NULL.
 */
extern Stage *match_after_scan(const Stage *scan);

/* Gives such a match() what the V() was given. */
extern bool match_all_vertices(Stage *stage, Traverser *traverser);

#endif
