/* search.h: the operator that joins each row with the paths of a program. */
#ifndef CYPHER_SEARCH_H
#define CYPHER_SEARCH_H

#include "cypher/paths/program.h"

typedef struct SearchPlan
{
    PathProgram *program; /* its first stop is given */
    bool is_undirected;   /* all its hops are */
    Selector selector;
    int64 count;
    bool skips_cycles; /* no path may end at its start, unless it has no edge */

    /* On a whole match, once the derived variables, which are Items, are set. */
    List *derived;
    List *conditions;

    VariableSet *reads;
    VariableSet *binds;
} SearchPlan;

extern Operator *path_search_operator(const SearchPlan *plan);

#endif
