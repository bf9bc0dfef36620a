/* upgrade.h: gives the facts of format 1 the ids that their values have now. */
#ifndef STORE_UPGRADE_H
#define STORE_UPGRADE_H

#include "store/graph_types.h"

/* A reader cannot write, so the changes join the recent ones. The next compaction stores them. */
extern void upgrade_facts(Graph *graph);

#endif
