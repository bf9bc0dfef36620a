/*
 * path_search.h: finds the nodes that a path reaches from a start, nearest first.
 *
 * The path becomes an automaton with a state for each link, so a search visits a node at most
 * once for each link, however the path nests. It goes only as far as it is asked to.
 */
#ifndef ENGINE_PATH_SEARCH_H
#define ENGINE_PATH_SEARCH_H

#include "engine/operators/operators.h"
#include "engine/row_set.h"

typedef struct PathSearch PathSearch;

extern PathSearch *path_search_create(Engine *engine, const PathPlan *plan, bool backward);

/* Whether the path can have no steps. */
extern bool path_search_is_nullable(const PathSearch *search);

/* Keeps what it has found if the start and the graph are the same as before. */
extern void path_search_start(PathSearch *search, TermId start, TermId graph);

/* The node that is found in this place, counting from 0; TERM_NONE past the last. */
extern TermId path_search_node(PathSearch *search, int64 place);

/*
 * Whether a search reaches a node. opposite, unless NULL, is the same path from the other end. It
 * takes turns with the first search, so the cheaper way decides.
 */
extern bool path_search_reaches(PathSearch *search, TermId node, PathSearch *opposite);

/* Adds to starts, a set of single ids, every node from which the path may lead somewhere. */
extern void path_search_list_starts(PathSearch *search, TermId graph, RowSet *starts);

#endif
